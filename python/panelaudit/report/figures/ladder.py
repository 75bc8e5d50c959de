"""The ladder of one ranking: how often answers are right in each quintile, and below that, the lift."""

import math
from collections.abc import Sequence

from panelaudit import wording
from panelaudit.report import formats
from panelaudit.report.figures.forest import DIAMOND, DOT, RING, Block, Line, Point, forest, round_ticks
from panelaudit.report.figures.sheet import Chart
from panelaudit.report.task import Task
from panelaudit.types import RowView


def ladder(task: Task, panel: str, ranking: str) -> Chart:
    pooled = task.rows("pooled_lift", panel, coding="protocol")
    every_ranking = task.rows("lift_ladder", panel, coding="protocol")
    rows = [row for row in every_ranking if row["ranking"] == ranking] + pooled
    blocks = _precisions(rows, 1 - task.allowed_error), _lifts(rows, _round_lifts(every_ranking + pooled))
    return forest(f"Ranked by {formats.RANKED_BY[ranking]}", f"{task.caption} · {panel}", *blocks)


def _name(row: RowView) -> str:
    return formats.quintile(row.get("quintile")) + ", tied" * bool(row.get("is_tied"))


def _precisions(rows: Sequence[RowView], needed: float) -> Block:
    lines = [
        Line(
            _name(row),
            [
                Point(row["p_replicated"], row["p_low_clustered"], row["p_high_clustered"], DOT, -0.17),
                Point.of(row, "p_unreplicated", DIAMOND, 0.17),
            ],
            formats.of(row["k_replicated"], row["n_replicated"]),
            f"lone: {formats.of(row['k_unreplicated'], row['n_unreplicated'])}",
        )
        for row in rows
    ]
    key = [("replicated", DOT), ("lone", DIAMOND), (f"{wording.setting(needed)} needed", None)]
    return Block("Answers that are right", lines, round_ticks(lines, wording.setting, 0, 1), key, needed)


def _round_lifts(rows: Sequence[RowView]) -> list[float]:
    """Round values that span every finite lift above zero, and parity."""
    values = (
        formats.as_float(row[name]) for row in rows for name in ("lift", "lift_score_low", "lift_score_high")
    )
    finite = [0.5, 2, *(value for value in values if value and math.isfinite(value))]
    for multiples in ((1, 2, 5), (1, 3), (1,)):
        round_values = [multiple * 10.0**power for power in range(-9, 10) for multiple in multiples]
        first = max(value for value in round_values if value <= min(finite))
        last = min(value for value in round_values if value >= max(finite))
        ticks = [value for value in round_values if first <= value <= last]
        if len(ticks) <= 6:
            break
    return ticks


def _lifts(rows: Sequence[RowView], ticks: Sequence[float]) -> Block:
    lowest, highest = math.log(ticks[0]), math.log(ticks[-1])
    gap = (highest - lowest) / 6

    def place(value: formats.Number) -> float | None:
        """Zero and infinity have no place on a log scale, so each lies past its end."""
        lift = formats.as_float(value)
        if lift is None:
            return None
        return lowest - gap if lift == 0 else highest + gap if math.isinf(lift) else math.log(lift)

    lines = []
    for row in rows:
        ends = row["lift_score_low"], row["lift_score_high"]
        lift = math.inf if row["lift_is_infinite"] else row["lift"]
        is_forced = row["zero_is_forced"]
        point = Point(place(lift), place(ends[0]), place(ends[1]), RING if is_forced else DOT)
        note = "forced zero" if is_forced else formats.span(*ends, formats.decimal)
        lines.append(Line(_name(row), [point], wording.lift(row), note))
    labels = {lowest - gap: "0", **{math.log(tick): f"{tick:g}" for tick in ticks}, highest + gap: "∞"}
    key = [("lift, with 95% interval", DOT), ("agreement adds nothing", None)]
    return Block("Lift, on a log scale", lines, labels, key, reference=0)
