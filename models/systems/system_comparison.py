"""One row per panel, outcome and pair of systems: their difference, tested with the other pairs in mind."""

from typing import Any

from panelaudit.inference.comparisons import compared_systems


def model(dbt: Any, session: Any) -> Any:
    return compared_systems(dbt.ref("int_system_differences"))
