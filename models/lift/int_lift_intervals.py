"""One row per ladder row with a question: the bootstrap interval of its lift."""

from typing import Any

from panelaudit.inference.frames import LADDER_COUNTS, LADDER_ROW, groups, only_row, schema, to_arrow
from panelaudit.stats.lift import bootstrap_lift
from panelaudit.stats.resampling import stream

COLUMNS = schema(
    text="collection task_class panel coding ranking", integer="quintile n_dropped", double="low high"
)


def model(dbt: Any, session: Any) -> Any:
    settings = only_row(dbt.ref("settings"))
    patterns = dbt.ref("int_lift_patterns").select(*LADDER_ROW, *LADDER_COUNTS, "n_questions")
    rows = (
        key._asdict()
        | bootstrap_lift(
            [found[name] for name in LADDER_COUNTS],
            found["n_questions"],
            settings.n_bootstrap,
            stream(settings.seed, "lift", *key),
        )._asdict()
        for key, found in groups(patterns, LADDER_ROW)
    )
    return to_arrow(rows, COLUMNS)
