"""One row per panel and pair of formats, unpaired and on twins: the counts, with an interval and a test."""

from typing import Any

from panelaudit.inference.frames import only_row, schema, with_columns
from panelaudit.stats.proportions import bootstrap_difference, bootstrap_paired_difference, mcnemar_exact
from panelaudit.stats.resampling import stream

KEY = ("collection", "task_class", "open_task_class", "panel", "is_paired")
COLUMNS = schema(double="difference_low difference_high p_value")


def infer(row: dict[str, Any], settings: Any) -> dict[str, float | None]:
    draws = settings.n_bootstrap, stream(settings.seed, "format", *(row[name] for name in KEY))
    if row["is_paired"]:
        discordant = row["n_choice_only"], row["n_open_only"]
        interval = bootstrap_paired_difference(*discordant, row["n_choice"], *draws)
        p_value = mcnemar_exact(*discordant)
    else:
        interval = bootstrap_difference(
            row["k_choice"], row["n_choice"], row["k_open"], row["n_open"], *draws
        )
        p_value = None
    return {"difference_low": interval.low, "difference_high": interval.high, "p_value": p_value}


def model(dbt: Any, session: Any) -> Any:
    settings = only_row(dbt.ref("settings"))
    return with_columns(dbt.ref("int_format_counts"), COLUMNS, lambda row: infer(row, settings))
