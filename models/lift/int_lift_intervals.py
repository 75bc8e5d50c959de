"""One row per ladder row with a question: the bootstrap interval of its lift."""

from typing import Any

from panelaudit.inference.frames import only_row, schema, to_arrow
from panelaudit.inference.lift import interval_rows

COLUMNS = schema(
    text="collection task_class panel coding ranking", integer="quintile n_dropped", double="low high"
)


def model(dbt: Any, session: Any) -> Any:
    return to_arrow(interval_rows(dbt.ref("int_lift_patterns"), only_row(dbt.ref("settings"))), COLUMNS)
