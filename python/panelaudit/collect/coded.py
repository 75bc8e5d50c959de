"""Asks the warehouse about one collection. The gate runs first, so no money is spent on a broken one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from panelaudit.collect.listener import Listener
from panelaudit.files.database import open_database
from panelaudit.rules.functions import add_math_parser
from panelaudit.rules.macros import render_model
from panelaudit.types import Row
from panelaudit.warehouse.files import fetch_rows
from panelaudit.warehouse.runner import temporary_warehouse

_SQL = Path(__file__).with_name("sql")


class CodedCollection:
    def __init__(self, connection: duckdb.DuckDBPyConnection, name: str) -> None:
        self.connection, self._name = connection, name

    def query(self, file: str, **parameters: Any) -> list[Row]:
        """Runs a file of sql/."""
        sql = (_SQL / f"{file}.sql").read_text("utf-8")
        return fetch_rows(self.connection.execute(sql, {"collection": self._name, **parameters}))

    def exposure_plan(self, wrong_answers: pa.Table, seed: str, n_questions: int) -> list[Row]:
        connection = self.connection.register("wrong_answers", wrong_answers)
        connection.execute("set variable seed = ?", [seed]).execute(
            "set variable n_questions = ?", [n_questions]
        )
        return fetch_rows(connection.execute(render_model("int_exposure_plan")))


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
