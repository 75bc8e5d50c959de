"""Measures whether agreement among AI models is evidence."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from panelaudit.warehouse.reader import Warehouse


def open(path: str | PathLike[str] | None = None) -> "Warehouse":
    """A warehouse's tables as DataFrames, read-only: `panelaudit.open("warehouse.duckdb").lift_ladder`.

    The default is $PANEL_AUDIT_WAREHOUSE, or else warehouse.duckdb.
    """
    from panelaudit.warehouse.reader import Warehouse

    return Warehouse(path)
