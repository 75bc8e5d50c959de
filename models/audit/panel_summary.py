"""One row per panel: its totals, with tests against its best member and of the mix of votes."""

from math import isnan
from typing import Any

from panelaudit.inference.frames import schema, with_columns
from panelaudit.stats.proportions import mcnemar_exact, same_mix_p

COLUMNS = schema(
    double="best_member_p_value mix_p_value", boolean="is_mix_shifted", text="majority_against_best"
)
DISCORDANT = ("effective_majority_only", "effective_member_only")


def against_best_member(row: dict[str, Any], p_value: float) -> str | None:
    if row["n_members"] == 1 or None in (row["majority_accuracy"], row["best_member_accuracy"]):
        return None
    if p_value < 0.05:
        return "better" if row["majority_accuracy"] > row["best_member_accuracy"] else "worse"
    return "no_clear_gap"


def p_values(row: dict[str, Any]) -> dict[str, float | str | None]:
    mix_p = same_mix_p(row["labelled_mix"] or [], row["unlabelled_mix"] or [])
    member_p = mcnemar_exact(*(row[name] or 0 for name in DISCORDANT))
    return {
        "best_member_p_value": member_p,
        "majority_against_best": against_best_member(row, member_p),
        "mix_p_value": mix_p,
        "is_mix_shifted": None if isnan(mix_p) else mix_p < 0.05,
    }


def model(dbt: Any, session: Any) -> Any:
    summaries = with_columns(dbt.ref("int_panel_totals"), COLUMNS, p_values)
    return summaries.drop_columns(["labelled_mix", "unlabelled_mix", *DISCORDANT])
