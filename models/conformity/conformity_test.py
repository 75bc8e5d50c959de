"""One row per task class, and one without each model: McNemar's test of direct against reverse."""

from typing import Any

from panelaudit.inference.frames import schema, with_columns
from panelaudit.stats.proportions import mcnemar_asymptotic, mcnemar_exact


def p_values(row: dict[str, Any]) -> dict[str, float]:
    discordant = row["n_direct_only"], row["n_reverse_only"]
    return {"p_exact": mcnemar_exact(*discordant), "p_asymptotic": mcnemar_asymptotic(*discordant)}


def model(dbt: Any, session: Any) -> Any:
    pairs = dbt.ref("int_conformity_pairs").select("collection, task_class, excluded_model, columns('^n_')")
    return with_columns(pairs, schema(double="p_exact p_asymptotic"), p_values)
