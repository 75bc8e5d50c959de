"""Makes reports for tests, and opens them in Chromium."""

import json
import shutil
from dataclasses import dataclass
from functools import cached_property

import duckdb

from panelaudit.report.data import Choice, read_data
from panelaudit.report.findings import findings_of
from panelaudit.report.page import Page, render
from panelaudit.report.task import tasks_of
from panelaudit.warehouse.reader import Warehouse


@dataclass
class Report:
    text: str  # the JSON file's

    @cached_property
    def data(self):
        return json.loads(self.text)

    @cached_property
    def page(self) -> Page:
        return render(self.text)

    def svg(self, stem):
        return self.page.figures[stem].svg

    def rows(self, table, **equal):
        return [row for row in self.data["tables"][table] if all(row[key] == equal[key] for key in equal)]


def report_of(warehouse, choice=None, room=None):
    with Warehouse(warehouse) as opened:
        return Report(read_data(opened, choice, room))


def task_of(warehouse, collection):
    """The collection's first task class, free to be changed."""
    return tasks_of(report_of(warehouse, Choice(collections=[collection])).data)[0]


def findings(task):
    return {finding.code: finding for finding in findings_of(task)}


def query(warehouse, sql, *parameters):
    with Warehouse(warehouse) as opened:
        result = opened.connection.execute(sql, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def edited(warehouse, folder, *statements):
    """A copy of the warehouse, after these statements."""
    copy = shutil.copy(warehouse, folder / "warehouse.duckdb")
    with duckdb.connect(copy) as connection:
        for statement in statements:
            connection.execute(statement)
    return copy
