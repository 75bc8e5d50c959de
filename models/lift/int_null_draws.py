"""One row per panel or pool, ranking, quintile and null model: what k_replicated would be under it."""

from typing import Any

from panelaudit.inference.frames import only_row, schema, to_arrow
from panelaudit.inference.lift_nulls import null_rows

COLUMNS = schema(
    text="collection task_class panel ranking null_model",
    integer="quintile observed n_questions n_draws",
    double="expected null_low null_high p_value",
    boolean="is_subsample",
)


def model(dbt: Any, session: Any) -> Any:
    rows = null_rows(
        ladder=dbt.ref("int_lift_counts").filter("coding = 'protocol' and ranking != 'pooled'"),
        rankings=dbt.ref("int_panel_rankings"),
        model_bits=dbt.ref("int_model_bits"),
        panel_bits=dbt.ref("int_panel_bits"),
        correlations=dbt.ref("int_pair_correlations").filter("scope = 'pairwise'"),
        settings=only_row(dbt.ref("settings")),
    )
    return to_arrow(rows, COLUMNS)
