"""Measures whether agreement among AI models is evidence."""

from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from panelaudit.decide import Policy
    from panelaudit.warehouse.reader import Warehouse

__all__ = ["Policy", "open"]


def open(path: str | PathLike[str] | None = None) -> "Warehouse":
    """A warehouse's tables as DataFrames, read-only: `panelaudit.open("warehouse.duckdb").lift_ladder`.

    The default is $PANEL_AUDIT_WAREHOUSE, or else warehouse.duckdb.
    """
    from panelaudit.warehouse.reader import Warehouse

    return Warehouse(path)


def __getattr__(name: str) -> Any:
    """`Policy` is imported on first use, so that the command starts quickly."""
    if name == "Policy":
        from panelaudit.decide import Policy

        return Policy
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
