"""Reads a warehouse. `panelaudit.open` returns this class."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import duckdb

from panelaudit.collection.audits import warehouse_at
from panelaudit.errors import UsageError
from panelaudit.project import default_warehouse
from panelaudit.types import Row
from panelaudit.warehouse.files import BUILD_NAME, Connection, connect, fetch_rows, public_schema, sql_name
from panelaudit.warehouse.holdings import FACTS

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str | None


class Warehouse:
    """The tables of the schema `main`, read-only: `warehouse.lift_ladder` is a DataFrame.

    It goes on reading the build that it opened, even after a new one has replaced the file.
    A file in another layout, such as an earlier release's, is read through a temporary copy in today's.
    """

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self.path = warehouse_at(default_warehouse() if path is None else Path(path).expanduser())
        with ExitStack() as stack:
            self.connection = stack.enter_context(connect(self.path, is_for_users=True))
            if not _has_todays_layout(self.connection):
                from panelaudit.warehouse.migration import migrate

                copy = Path(stack.enter_context(TemporaryDirectory(prefix="panel-audit-")), BUILD_NAME)
                migrate(self.path, copy, users_win=True)
                self.connection.close()
                self.connection = stack.enter_context(connect(copy, is_for_users=True))
            self._opened = stack.pop_all()

    @cached_property
    def tables(self) -> dict[str, str | None]:
        """Each table's description, by name."""
        listed = self.connection.execute(
            "select table_name, table_comment from information_schema.tables"
            " where table_catalog = current_database() and table_schema = 'main' order by table_name"
        )
        return dict(listed.fetchall())

    @cached_property
    def columns(self) -> dict[str, list[Column]]:
        """Each table's columns, by the table's name."""
        columns: dict[str, list[Column]] = {table: [] for table in self.tables}
        for table, *column in self.connection.execute(
            "select table_name, column_name, data_type, comment from duckdb_columns() where not internal"
            " and database_name = current_database() and schema_name = 'main' order by column_index"
        ).fetchall():
            columns[table].append(Column(*column))
        return columns

    @cached_property
    def macros(self) -> dict[str, list[str]]:
        """Each table macro's parameters, by its name."""
        listed = self.connection.execute(
            "select function_name, parameters from duckdb_functions() where function_type = 'table_macro'"
            " and database_name = current_database() and schema_name = 'main' order by function_name"
        )
        return dict(listed.fetchall())

    def sql(self, query: str, parameters: Any = None) -> "DataFrame":
        """A query's result. `parameters` fill its `?` or `$name` placeholders."""
        with self.checked(query):
            return self.connection.execute(query, parameters).df()

    def rows(self, table: str) -> list[Row]:
        """A table as dictionaries of plain values, in which NULL is None."""
        return fetch_rows(self.connection.execute(f"from {sql_name('main', table)}"))

    @contextmanager
    def checked(self, query: str) -> Iterator[None]:
        """Refuses anything but a query, and turns its failure in the block into a UsageError."""
        from panelaudit.warehouse.queries import check_query, explain

        check_query(query)
        try:
            yield
        except duckdb.ConnectionException:
            raise UsageError("the warehouse has been closed", self.path) from None
        except duckdb.Error as error:
            names = {table: [column.name for column in columns] for table, columns in self.columns.items()}
            raise UsageError(explain(error, query, names, list(self.macros))) from None

    def close(self) -> None:
        self._opened.close()

    def __getitem__(self, table: str) -> "DataFrame":
        return self.sql(f"select * from {sql_name(table)}")

    def __getattr__(self, table: str) -> "DataFrame":
        if table.startswith("_") or table in ("connection", "path", "tables"):
            raise AttributeError(table)
        try:
            return self[table]
        except UsageError as error:
            raise AttributeError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return f"<Warehouse {self.path}: {', '.join(self.tables)}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _has_todays_layout(connection: Connection) -> bool:
    with suppress(duckdb.CatalogException):
        built_by = connection.execute(
            f"select value from {FACTS} where collection is null and name = 'panel-audit'"
        )
        return built_by.fetchall() == [(version("panel-audit"),)] and public_schema(connection) == "main"
    return False
