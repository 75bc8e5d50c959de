"""One row per panel: its totals, with tests against its best member and of the mix of votes."""

from math import isnan
from typing import Any

from panelaudit.inference.frames import schema, with_columns
from panelaudit.stats.proportions import mcnemar_exact, same_mix_p

COLUMNS = schema(double="best_member_p_value mix_p_value", boolean="is_mix_shifted")
DISCORDANT = ("effective_majority_only", "effective_member_only")


def p_values(row: dict[str, Any]) -> dict[str, float | None]:
    mix_p = same_mix_p(row["labelled_mix"] or [], row["unlabelled_mix"] or [])
    return {
        "best_member_p_value": mcnemar_exact(*(row[name] or 0 for name in DISCORDANT)),
        "mix_p_value": mix_p,
        "is_mix_shifted": None if isnan(mix_p) else mix_p < 0.05,
    }


def model(dbt: Any, session: Any) -> Any:
    summaries = with_columns(dbt.ref("int_panel_totals"), COLUMNS, p_values)
    return summaries.drop_columns(["labelled_mix", "unlabelled_mix", *DISCORDANT])
