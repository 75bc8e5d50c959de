"""One row per ladder row with a model-given grade: its figures when some of those grades are flipped."""

from typing import Any

from panelaudit.inference.frames import LADDER_COUNTS, LADDER_ROW, groups, only_row, schema, to_arrow
from panelaudit.stats.lift import flip_grades
from panelaudit.stats.resampling import stream

COLUMNS = schema(
    text="collection task_class panel coding ranking",
    integer="quintile n_dropped_draws",
    double="k_replicated_median k_replicated_low k_replicated_high k_replicated_min "
    "lift_median lift_low lift_high lift_under_one_rate",
)


def model(dbt: Any, session: Any) -> Any:
    settings = only_row(dbt.ref("settings"))
    ladder = dbt.ref("int_lift_counts").filter("ranking != 'pooled'").select(*LADDER_ROW, *LADDER_COUNTS)
    patterns = dbt.ref("int_flip_patterns").join(ladder, ", ".join(LADDER_ROW))
    rows = (
        key._asdict()
        | flip_grades(
            [found[name][0] for name in LADDER_COUNTS],
            (found["replicated_change"], found["unreplicated_change"]),
            found["n_answers"],
            settings.flip_rate,
            settings.n_flip_draws,
            stream(settings.seed, "flips", *key),
        )._asdict()
        for key, found in groups(patterns, LADDER_ROW)
    )
    return to_arrow(rows, COLUMNS)
