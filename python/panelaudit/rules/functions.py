"""The warehouse's stored functions, in a database that dbt did not build."""

import hashlib
import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import duckdb
import pyarrow as pa

from panelaudit.rules.macros import render, render_model

# Each may call those before it.
_RULES = (
    "int_lexicon",
    *(f"int_{part}_functions" for part in ["claim", "choice", "number", "word", "equivalence"]),
)
# The first release laid the same rules out otherwise. Its policies hold the digest of that layout.
_EARLIER_DIGESTS = {"3fce71caa471d223": "fe06c767fc312212"}


def create_functions(connection: duckdb.DuckDBPyConnection) -> None:
    """Creates them in the connection's current database."""
    connection.execute("create schema rules; create schema internal")
    for model in (*_RULES, "int_statistics"):
        connection.execute(render_model(model))


def query(sql: str, **tables: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """Runs it in memory, over tables that are given by their columns."""
    with _database(os.getpid()).cursor() as cursor:
        for name, columns in tables.items():
            cursor.register(name, pa.table(columns))
        return cursor.execute(sql).fetchall()


@cache
def _database(process_id: int) -> duckdb.DuckDBPyConnection:
    """One for each process: a connection does not survive a fork."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    create_functions(connection)
    return connection


@cache
def rules_digest() -> str:
    """A hash that changes when a macro or a seed changes how texts are read or compared."""
    sql = "\n".join([*map(render_model, _RULES), render("{{ key_texts('texts', 'questions') }}")])
    digest = hashlib.sha256(" ".join(re.sub(r"(?m)^\s*--.*", "", sql).split()).encode()).hexdigest()[:16]
    return _EARLIER_DIGESTS.get(digest, digest)
