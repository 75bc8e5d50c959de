"""Where the models of drift run: a scratch database that sees the collections `checked` and `baseline`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import duckdb
import pyarrow as pa

from panelaudit.files.database import open_database
from panelaudit.rules.functions import create_functions
from panelaudit.rules.macros import Rendering
from panelaudit.rules.nodes import project_nodes
from panelaudit.types import Row
from panelaudit.warehouse.files import attach, sql_name, sql_text

# The public tables that the SQL reads, and so all that a check needs built.
TABLES = ("reading_issues", "answer_grid", "model_summary", "panel_members", "questions")


class Built(NamedTuple):
    """A collection within a warehouse."""

    warehouse: Path
    collection: str


class Sides:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self._stored: set[str] = set()

    def store(self, *models: str) -> None:
        """Works these models out once, for all that read them later."""
        for model in models:
            self.connection.execute(f"create table {model} as {self._sql(model)}")
            self._stored.add(model)

    def table(self, model: str) -> pa.Table:
        return self.connection.sql(self._sql(model)).to_arrow_table()

    def rows(self, model: str) -> list[Row]:
        return list(self.table(model).to_pylist())

    def _sql(self, model: str) -> str:
        return Rendering(stored=self._stored).of(project_nodes()[model].path)


@contextmanager
def open_sides(checked: Built, baseline: Built) -> Iterator[Sides]:
    sides = {"checked": checked, "baseline": baseline}
    with (
        tempfile.TemporaryDirectory(prefix="panel-audit-check-") as spill,
        open_database(temp_directory=spill) as connection,
    ):
        catalogs = {built.warehouse: f"{side}_warehouse" for side, built in sides.items()}
        for path, catalog in catalogs.items():
            attach(connection, path, catalog, read_only=True)
        for side, (path, collection) in sides.items():
            connection.execute(f"create schema {side}")
            sources = {table: ("main", table) for table in TABLES} | {"csv_rows": ("staging", "stg_csv_rows")}
            for view, source in sources.items():
                connection.execute(
                    f"create view {side}.{view} as from {sql_name(catalogs[path], *source)}"
                    f" where collection = {sql_text(collection)}"
                )
        create_functions(connection)
        yield Sides(connection)
