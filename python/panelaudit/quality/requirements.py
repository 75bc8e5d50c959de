"""A team's own bar: `TABLE: CONDITION [where ROWS]`, which must be true of every row, and of one at least."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import sqlglot
from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from panelaudit.errors import UsageError
from panelaudit.files.database import open_database
from panelaudit.quality.findings import Finding
from panelaudit.warehouse.files import attach, sql_name
from panelaudit.warehouse.queries import explain, no_such_table
from panelaudit.warehouse.steps import own_nodes
from panelaudit.wording import listed, plural

_EXAMPLE = "consensus_error: unanimous_wrong_rate <= 0.05 where panel = 'judges'"
_MAX_ROWS_SHOWN = 20
_REFUSED = (
    (
        (exp.Query, exp.Table, exp.DML, exp.DDL, exp.Command),
        "it may read only its own table's row: no subquery",
    ),
    ((exp.AggFunc, exp.Window), "it is tested on each row by itself: no aggregate or window function"),
    ((exp.Star, exp.Columns, exp.Placeholder, exp.Parameter, exp.PositionalColumn), "name each column"),
    ((exp.Rand, exp.Uuid), "it must give the same answer every time"),
)


class _Table(NamedTuple):
    types: dict[str, str]  # by column
    key: list[str]


@dataclass(frozen=True)
class Requirement:
    text: str
    table: str
    condition: str  # SQL, written anew from the parsed tree
    rows: str
    columns: Sequence[str]  # those that the condition reads

    @property
    def outcomes(self) -> str:
        return f"select *, ({self.condition}) as _holds from {sql_name(self.table)} where ({self.rows})"


def parse_requirement(text: str) -> Requirement:
    """Finds wrong use without any data, by trying the condition on an empty table of the same columns."""
    name, colon, rest = text.partition(":")
    table = name.strip().lower()
    if not colon or not table.isidentifier() or not rest.strip():
        raise _refusal(text, f'write a table, a colon and a condition, such as "{_EXAMPLE}"')
    if table not in _public_tables():
        raise _refusal(text, no_such_table(table, list(_public_tables())))
    condition, *rows = (_parse_part(text, part) for part in _split_at_where(text, rest))
    types = _public_tables()[table].types
    named = dict.fromkeys(column.name.lower() for column in condition.find_all(exp.Column, bfs=False))
    requirement = Requirement(
        text,
        table,
        condition.sql("duckdb"),
        rows[0].sql("duckdb") if rows else "true",
        [column for column in named if column in types],
    )
    with _sealed(requirement) as connection:
        columns = ", ".join(f"{sql_name(column)} {kind}" for column, kind in types.items())
        connection.execute(f"create table {sql_name(table)} ({columns})")
        for part in (requirement.condition, requirement.rows):
            kind = connection.sql(f"select ({part}) from {sql_name(table)} where ({part}) is null").types[0]
            if str(kind) != "BOOLEAN":
                raise _refusal(text, f"{part} is not true or false; compare it with something")
    return requirement


def check_requirement(requirement: Requirement, warehouse: Path) -> list[Finding]:
    table = _public_tables()[requirement.table]
    key = [column for column in table.key if column != "collection"]
    shown = list(dict.fromkeys([*key, *requirement.columns])) or ["collection"]
    with _sealed(requirement, warehouse) as connection:
        n_by_outcome = dict(
            connection.execute(
                f"select _holds, count(*) from ({requirement.outcomes}) group by all"
            ).fetchall()
        )
        n_rows = sum(n_by_outcome.values())
        findings = [] if n_rows else [_no_rows(requirement, connection)]
        for outcome in (False, None):
            if n_failed := n_by_outcome.get(outcome):
                offenders = connection.execute(
                    f"select {', '.join(map(sql_name, shown))} from ({requirement.outcomes})"
                    f" where _holds is not distinct from ? order by all limit {_MAX_ROWS_SHOWN}",
                    [outcome],
                ).fetchall()
                rows = [dict(zip(shown, map(_plain, row), strict=True)) for row in offenders]
                findings.append(_unmet(requirement, outcome is None, rows, n_failed, n_rows))
    return findings


@cache
def _public_tables() -> dict[str, _Table]:
    return {
        name: _Table(
            {column: each["data_type"] for column, each in node.columns.items()}, node.config["meta"]["key"]
        )
        for name, node in own_nodes().items()
        if node.schema == "main" and "key" in node.config["meta"]
    }


def _split_at_where(text: str, sql: str) -> list[str]:
    try:
        tokens = sqlglot.tokenize(sql, read="duckdb")
    except sqlglot.errors.SqlglotError:
        raise _refusal(text, "a quote or a comment is not closed") from None
    depth = 0
    for token in tokens:
        depth += (token.token_type == TokenType.L_PAREN) - (token.token_type == TokenType.R_PAREN)
        if token.token_type == TokenType.WHERE and depth == 0:
            return [sql[: token.start], sql[token.end + 1 :]]
    return [sql]


def _parse_part(text: str, sql: str) -> exp.Expr:
    try:
        trees = [tree for tree in sqlglot.parse(sql, read="duckdb") if tree]
    except (sqlglot.errors.SqlglotError, RecursionError):
        trees = []
    for kinds, cause in _REFUSED:
        if any(tree.find(*kinds) for tree in trees):
            raise _refusal(text, cause)
    if len(trees) != 1 or not isinstance(trees[0], exp.Condition):
        raise _refusal(text, f'"{sql.strip()}" is not one SQL condition; an example is "{_EXAMPLE}"')
    # In DuckDB 0/0 is NaN, which is greater than every number, and would pass any lower bound.
    for division in list(trees[0].find_all(exp.Div, exp.Mod)):
        division.set("expression", exp.Nullif(this=division.expression, expression=exp.Literal.number(0)))
    return trees[0]


@contextmanager
def _sealed(requirement: Requirement, warehouse: Path | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that can reach no file, and on which a failure is the condition's fault."""
    with open_database() as connection:
        if warehouse:
            attach(connection, warehouse, "built", read_only=True)
            connection.execute("use built")
        connection.execute("set enable_external_access = false")
        try:
            yield connection
        except duckdb.Error as error:
            columns = {name: list(table.types) for name, table in _public_tables().items()}
            cause = explain(error, requirement.outcomes, columns, ()).split("\n\nLINE")[0]
            raise _refusal(requirement.text, cause) from None


def _refusal(text: str, cause: str) -> UsageError:
    return UsageError(f'in the condition "{text}": {cause}')


def _no_rows(requirement: Requirement, connection: duckdb.DuckDBPyConnection) -> Finding:
    is_empty = not connection.execute(f"from {sql_name(requirement.table)} limit 1").fetchall()
    return Finding(
        "requirements",
        "requirement_no_rows",
        "error",
        f'"{requirement.text}": ' + ("the table is empty" if is_empty else "no row matches the `where`"),
        "A condition that was tested on nothing is not met. Check the names after `where`, and that the"
        " collection holds the data that this table is made from.",
        details={
            "requirement": requirement.text,
            "table": requirement.table,
            "n_rows": 0,
            "n_failed": 0,
            "rows": [],
        },
    )


def _unmet(
    requirement: Requirement, is_null: bool, rows: Sequence[dict[str, Any]], n_failed: int, n_rows: int
) -> Finding:
    described = [f"({', '.join(f'{name} = {_shown(value)}' for name, value in row.items())})" for row in rows]
    return Finding(
        "requirements",
        "requirement_null" if is_null else "requirement_failed",
        "error",
        f'"{requirement.text}" is {"NULL" if is_null else "false"} for {n_failed:,} of'
        f" {plural(n_rows, 'row')}: {listed(described, most=3, total=n_failed)}",
        "An undefined figure meets no bar. Add the data that it lacks, or leave those rows out with `where`."
        if is_null
        else "The collection is below your bar, or has too few labels to show that it is above. "
        "If the bar is for some rows only, name them with `where`.",
        details={
            "requirement": requirement.text,
            "table": requirement.table,
            "n_rows": n_rows,
            "n_failed": n_failed,
            "rows": rows,
        },
    )


def _plain(value: Any) -> Any:
    """A value that JSON can hold."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    is_plain = (
        value is None or isinstance(value, str | int) or (isinstance(value, float) and abs(value) < 1e308)
    )
    return value if is_plain else str(value)


def _shown(value: Any) -> str:
    return "NULL" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)[:80]
