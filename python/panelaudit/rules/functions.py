"""The warehouse's stored functions, in a database that dbt did not build."""

import hashlib
import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from duckdb.func import FunctionNullHandling

from panelaudit.files.database import open_database
from panelaudit.rules.macros import render, render_model
from panelaudit.rules.maths.keys import math_key

_MAX_PREPARED_ROWS = 200

# These models are run in order, since a function may call only those that are stored before it.
_RULES = (
    "int_lexicon",
    *(f"int_{part}_functions" for part in ["reply", "claim", "choice", "number", "word", "value"]),
    "int_score_functions",
    "int_order_functions",
    "int_value_relation",
    "int_equivalence_functions",
)


def create_functions(connection: duckdb.DuckDBPyConnection) -> None:
    """Creates the stored functions in the connection's current database."""
    connection.execute("create schema rules; create schema internal")
    for model in (*_RULES, "int_statistics"):
        connection.execute(render_model(model))


def add_math_parser(connection: duckdb.DuckDBPyConnection) -> None:
    """Adds the function `math_key`, which the macros `code_texts` and `key_texts` call."""
    connection.create_function(
        "math_key", math_key, ["varchar"], "varchar", null_handling=FunctionNullHandling.SPECIAL
    )


def query(sql: str, **tables: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """Runs a query in memory, over tables that are given by their columns."""
    with _database(os.getpid()).cursor() as cursor:
        for name, columns in tables.items():
            cursor.register(name, pa.table(columns))
        return cursor.execute(sql).fetchall()


def repeated_query(sql: str, **tables: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """Like `query`, but keeps the plan for the next call with a few rows. Any thread may call it."""
    given = {name: pa.table(columns) for name, columns in tables.items()}
    if max(table.num_rows for table in given.values()) > _MAX_PREPARED_ROWS:
        return query(sql, **tables)
    # More threads would each set the whole plan up again.
    database = _database(os.getpid(), n_threads=1)
    idle = _idle_cursors(database, sql)
    try:
        cursor = idle.pop()
    except IndexError:
        cursor = _prepared(database.cursor(), sql, given)
    cursor.begin()
    for name, table in given.items():
        cursor.from_arrow(table).insert_into(name)
    rows = cursor.execute("execute statement").fetchall()
    cursor.rollback()
    idle.append(cursor)
    return rows


def _prepared(
    cursor: duckdb.DuckDBPyConnection, sql: str, tables: Mapping[str, pa.Table]
) -> duckdb.DuckDBPyConnection:
    for name, table in tables.items():
        cursor.register(f"first_{name}", table)
        cursor.execute(f"create temp table {name} as from first_{name} limit 0")
    # An optimised plan rests on the tables' statistics, so DuckDB would make it anew on every call.
    return cursor.execute(f"pragma disable_optimizer; prepare statement as {sql}")


@cache
def _idle_cursors(database: duckdb.DuckDBPyConnection, sql: str) -> list[duckdb.DuckDBPyConnection]:
    return []


@cache
def _database(process_id: int, n_threads: int | None = None) -> duckdb.DuckDBPyConnection:
    """Each process gets its own database, since a connection does not survive a fork."""
    connection = open_database()
    if n_threads:
        connection.execute(f"set threads = {n_threads}")
    create_functions(connection)
    add_math_parser(connection)
    return connection


@cache
def rules_digest() -> str:
    """A hash that changes when a macro, a seed or the maths changes how texts are read or compared."""
    sql = "\n".join([*map(render_model, _RULES), render("{{ key_texts('texts', 'questions') }}")])
    sql += "".join(path.read_text("utf-8") for path in sorted(Path(__file__).with_name("maths").glob("*.py")))
    return hashlib.sha256(" ".join(re.sub(r"(?m)^\s*--.*", "", sql).split()).encode()).hexdigest()[:16]
