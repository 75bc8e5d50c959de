"""Lets only queries through, and names the nearest table or column where one is misspelt."""

import difflib
import logging
import re
from collections.abc import Mapping, Sequence

import duckdb
import sqlglot
from sqlglot import exp

from panelaudit.errors import UsageError
from panelaudit.wording import listed

ColumnsByTable = Mapping[str, Sequence[str]]

_QUERIES = (exp.Query, exp.Values, exp.Pivot, exp.Describe, exp.Summarize, exp.Show)
_CHANGES = (exp.DML, exp.DDL, exp.Into, exp.Command)
_ONLY_QUERIES = "only a query is allowed, such as SELECT, FROM or DESCRIBE: the warehouse is opened read-only"

_NO_TABLE = re.compile(r'(Table|Table Function) with name "?(.+?)"? does not exist')
_NO_COLUMN = re.compile(r'(?:Referenced column|does not have a column named|^Binder Error: Column) "(.+?)"')

# sqlglot warns of each statement that it does not know, which is then refused with a message of ours.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


def check_query(query: str) -> None:
    try:
        statements = duckdb.extract_statements(query)
    except duckdb.Error as error:
        raise UsageError(str(error)) from None
    if not statements:
        raise UsageError("the query is empty")
    trees = _parse(query)
    if len(statements) > 1:
        raise UsageError(
            "give one query at a time, and nothing but a query: the warehouse is opened read-only"
        )
    # DuckDB's parser must accept the query too. It decides alone on syntax that sqlglot does not know.
    kind = statements[0].type.name
    is_pivot = kind == "MULTI" and bool(trees)  # DuckDB runs a pivot as several statements
    if (kind != "SELECT" and not is_pivot) or any(map(_is_no_query, trees)):
        raise UsageError(_ONLY_QUERIES)


def explain(error: duckdb.Error, query: str, tables: ColumnsByTable, macros: Sequence[str]) -> str:
    """The message for a query that failed."""
    message = str(error)
    if match := _NO_TABLE.search(message):
        if match[1] == "Table":
            return no_such_table(match[2], list(tables))
        return no_such_table(match[2], macros, "table macro")
    if match := _NO_COLUMN.search(message):
        return _explain_column(match[1], _parse(query), tables) or message
    return message


def no_such_table(name: str, names: Sequence[str], kind: str = "table") -> str:
    hint = _nearest(name, names) or " `panel-audit sql` with no query lists them."
    return f'there is no {kind} "{name}".{hint}'


def _explain_column(column: str, trees: list[exp.Expr], tables: ColumnsByTable) -> str | None:
    named = {table.name.lower() for tree in trees for table in tree.find_all(exp.Table)}
    in_reach = [name for table, names in tables.items() if table.lower() in named for name in names]
    in_reach += [alias.alias for tree in trees for alias in tree.find_all(exp.Alias)]
    if column.lower() in map(str.lower, in_reach) or "" in named:
        # The column is out of scope or may belong to a table macro, so DuckDB's own message is better.
        return None
    elsewhere = [table for table, names in tables.items() if column.lower() in names]
    hint = _nearest(column, in_reach) + f" These tables have one: {listed(elsewhere)}." * bool(elsewhere)
    return f'there is no column "{column}" in the tables of this query.{hint}' if hint else None


def _nearest(name: str, names: Sequence[str]) -> str:
    unique = list(dict.fromkeys(names))
    close = (
        difflib.get_close_matches(name.lower(), unique, n=1) or [n for n in unique if name.lower() in n][:3]
    )
    return f" Did you mean {' or '.join(close)}?" if close else ""


def _parse(query: str) -> list[exp.Expr]:
    try:
        trees = sqlglot.parse(query, read="duckdb")
    except (sqlglot.errors.SqlglotError, RecursionError):
        return []
    return [tree for tree in trees if tree and not isinstance(tree, exp.Semicolon)]


def _is_no_query(tree: exp.Expr) -> bool:
    return not isinstance(tree, _QUERIES) or tree.find(*_CHANGES) is not None
