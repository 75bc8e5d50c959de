"""One row per scope and pair (φ's interval), and per scope, label and metric (its interval and test).

They are one model because both intervals come from the same bootstrap draws.
"""

from typing import Any

from panelaudit.inference.correlation import correlation_rows
from panelaudit.inference.frames import only_row, schema, to_arrow

COLUMNS = schema(
    text="collection task_class scope model_a model_b label metric",
    integer="n_blocks n_models",
    double="low high p_value n_assignments",
    boolean="is_exact",
)


def model(dbt: Any, session: Any) -> Any:
    rows = correlation_rows(
        pairs=dbt.ref("int_pair_correlations"),
        model_bits=dbt.ref("int_model_bits"),
        differences=dbt.ref("int_label_differences"),
        labels=dbt.ref("model_labels"),
        settings=only_row(dbt.ref("settings")),
    )
    return to_arrow(rows, COLUMNS)
