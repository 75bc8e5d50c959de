"""Where the check's SQL runs: a scratch database that sees one collection as `checked`, one as `baseline`."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import jinja2
import pyarrow as pa

from panelaudit.project import PROJECT_DIR
from panelaudit.rules.macros import render as render_rule
from panelaudit.warehouse.files import sql_name, sql_text

Row = dict[str, Any]

# The public tables that the SQL reads, and so all that a check needs built.
TABLES = ("answer_grid", "model_summary", "panel_members", "questions")


class Built(NamedTuple):
    """A collection within a warehouse."""

    warehouse: Path
    collection: str


class Sides:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def run(self, script: str) -> None:
        """Runs sql/SCRIPT.sql, in which the dbt project's macros can be called."""
        self.connection.execute(_render(script))

    def table(self, script: str) -> pa.Table:
        return self.connection.sql(_render(script)).to_arrow_table()

    def rows(self, script: str) -> list[Row]:
        return list(self.table(script).to_pylist())


@contextmanager
def open_sides(checked: Built, baseline: Built | None = None) -> Iterator[Sides]:
    sides = {"checked": checked} | ({"baseline": baseline} if baseline else {})
    with (
        tempfile.TemporaryDirectory(prefix="panel-audit-check-") as spill,
        duckdb.connect(config={"temp_directory": spill, "autoinstall_known_extensions": False}) as connection,
    ):
        connection.execute("set enable_progress_bar = false")
        catalogs = {built.warehouse: f"{side}_warehouse" for side, built in sides.items()}
        for path, catalog in catalogs.items():
            connection.execute(f"attach {sql_text(str(path))} as {catalog} (read_only)")
        for side, (path, collection) in sides.items():
            connection.execute(f"create schema {side}")
            # Only the rows of panels.csv tell a declared panel from an automatic one.
            sources = {table: ("main", table) for table in TABLES} | {"csv_rows": ("staging", "stg_csv_rows")}
            for view, source in sources.items():
                connection.execute(
                    f"create view {side}.{view} as from {sql_name(catalogs[path], *source)}"
                    f" where collection = {sql_text(collection)}"
                )
        connection.execute(_render("plain"))
        yield Sides(connection)


class _Returned(Exception):
    """How dbt's `return` leaves a macro."""


def _return(value: Any) -> None:
    raise _Returned(value)


def _as_in_dbt(macro: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return macro(*arguments, **keywords)
        except _Returned as returned:
            return returned.args[0]

    return call


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("sql")),
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
    )
    macros: dict[str, Any] = {"return": _return, "equivalence": partial(render_rule, "equivalence")}
    for file in ("grades.sql", "panels/cells.sql", "panels/consensus.sql"):
        module = environment.from_string((PROJECT_DIR / "macros" / file).read_text("utf-8"))
        exported = vars(module.make_module(macros, shared=True))
        macros |= {name: _as_in_dbt(macro) for name, macro in exported.items() if callable(macro)}
    environment.globals.update(macros)
    return environment


@cache
def _render(script: str) -> str:
    return _environment().get_template(f"{script}.sql").render()
