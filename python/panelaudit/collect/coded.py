"""Asks the warehouse about one collection. The gate runs first, so no money is spent on a broken one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from panelaudit.collect.listener import Listener
from panelaudit.files.database import open_database
from panelaudit.rules.functions import add_math_parser
from panelaudit.rules.macros import render
from panelaudit.types import Row
from panelaudit.warehouse.files import fetch_rows
from panelaudit.warehouse.runner import temporary_warehouse

_SQL = Path(__file__).with_name("sql")


class CodedCollection:
    def __init__(self, connection: duckdb.DuckDBPyConnection, name: str) -> None:
        self.connection, self._name = connection, name

    def query(self, file: str, **parameters: Any) -> list[Row]:
        """Runs a file of sql/, in which the string rules can be called as in dbt."""
        sql = render(_SQL / f"{file}.sql")
        return fetch_rows(self.connection.execute(sql, {"collection": self._name, **parameters}))


@contextmanager
def coded_collection(
    folder: Path, name: str, tables: Sequence[str], listener: Listener
) -> Iterator[CodedCollection]:
    with (
        listener.working("Checking the collection and applying the string rules"),
        temporary_warehouse(folder, tables) as warehouse,
        open_database(warehouse, read_only=True) as connection,
    ):
        add_math_parser(connection)
        yield CodedCollection(connection, name)
