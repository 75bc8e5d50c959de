"""Measures whether agreement among AI models is evidence."""

from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING, Any

from panelaudit.errors import DataError, PanelAuditError, UsageError

if TYPE_CHECKING:
    from panelaudit.api import audit
    from panelaudit.decide import Policy
    from panelaudit.warehouse.reader import Warehouse

__all__ = ["DataError", "PanelAuditError", "Policy", "UsageError", "audit", "open"]

# Imported on first use, so that the command starts quickly.
_MODULES = {"Policy": "panelaudit.decide", "audit": "panelaudit.api"}


def open(path: str | PathLike[str] | None = None) -> "Warehouse":
    """A warehouse's tables as DataFrames, read-only: `panelaudit.open("warehouse.duckdb").lift_ladder`.

    The path may be an audit's folder. The default is $PANEL_AUDIT_WAREHOUSE, or else warehouse.duckdb.
    """
    from panelaudit.warehouse.freshness import warn_of_stale
    from panelaudit.warehouse.reader import Warehouse

    warehouse = Warehouse(path)
    warn_of_stale(warehouse)
    return warehouse


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(_MODULES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
