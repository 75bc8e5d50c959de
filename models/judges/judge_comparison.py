"""One row per pair of judges: whether one is right more often than the other, on the same questions."""

from typing import Any

from panelaudit.inference.comparisons import compared_judges


def model(dbt: Any, session: Any) -> Any:
    return compared_judges(dbt.ref("int_judge_contests"))
