"""One row per model that judged pairs in both orders: the test of its lean to one slot."""

from typing import Any

from panelaudit.inference.frames import schema, with_columns
from panelaudit.stats.proportions import mcnemar_exact


def tested(row: dict[str, Any]) -> dict[str, float | bool]:
    """The models of a task class share the 5%."""
    p_value = mcnemar_exact(row["n_first"], row["n_second"])
    return {"p_value": p_value, "is_leaning": p_value < 0.05 / row["n_models"]}


def model(dbt: Any, session: Any) -> Any:
    columns = schema(double="p_value", boolean="is_leaning")
    return with_columns(dbt.ref("int_slot_counts"), columns, tested).drop_columns("n_models")
