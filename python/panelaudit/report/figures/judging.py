"""What the judged systems score, and how well each judge follows the gold."""

from collections.abc import Sequence
from functools import partial

from panelaudit.report import formats, scorecard, systems
from panelaudit.report.figures.forest import DIAMOND, DOT, Block, Line, Mark, Point, forest, round_ticks
from panelaudit.report.figures.sheet import INK, NORMAL, VERMILION, Chart, fitted
from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.wording import plural, setting

_JUDGED = Mark(DIAMOND.shape, VERMILION, is_hollow=True)
_MOST_RATINGS = 30


def scores(task: Task, rows: Sequence[RowView]) -> Chart:
    """From one panel's and outcome's rows of `system_scores`."""
    scale = task.facts["scale"]
    write = formats.decimal if scale else formats.percent
    lines = [
        Line(
            row["system"] or "All items",
            [Point.of(row, "estimate"), Point(row["judged"], mark=_JUDGED)],
            write(row["estimate"]),
            plural(row["n_labelled"], "label"),
        )
        for row in rows
    ]
    ticks = round_ticks(lines, "{:g}".format, *scale) if scale else round_ticks(lines, setting, 0, 1)
    panel = rows[0]["panel"]
    says = systems.judges_say(len(task.members(panel)))
    key = [("corrected, with 95% interval", DOT), (f"what {says}", _JUDGED)]
    measure = "Mean score" if scale else f"Share that is “{fitted(rows[0]['outcome'], NORMAL, 120)}”"
    block, note = Block(measure, lines, ticks, key), task.cut_note("system_scores", "scores", panel)
    return forest(f"What {says}, and what the labels show", f"{task.caption} · {panel}", block, note=note)


def ratings(task: Task, rows: Sequence[RowView]) -> Chart:
    """From one panel's and league's rows of `leaderboard`, of which the first are drawn."""
    shown = rows[:_MOST_RATINGS]
    lines = [
        Line(
            row["system"],
            [Point.of(row, "rating"), Point(row["judged_rating"], mark=_JUDGED)],
            formats.rating(row["rating"]),
            plural(row["n_labelled"], "label"),
        )
        for row in shown
    ]
    panel = rows[0]["panel"]
    says = systems.judges_say(len(task.members(panel)))
    key = [("corrected, with 95% interval", DOT), (f"what {says}", _JUDGED)]
    block = Block("Rating", lines, round_ticks(lines, formats.rating, 950, 1050), key)
    note = f"the first {len(shown)} of {len(rows):,}" * (len(shown) < len(rows))
    return forest(f"What {says}, and what the labels show", f"{task.caption} · {panel}", block, note=note)


def judges(task: Task, rows: Sequence[RowView]) -> Chart:
    """From rows of `judge_quality`."""
    measure, of_panel = scorecard.measure_of(rows), Mark("s", INK)
    lines = [
        Line(
            row["judge"],
            [Point.of(row, measure, of_panel if row["is_panel"] else DOT)],
            formats.decimal(row[measure]),
            plural(row["n_questions"], "item"),
        )
        for row in rows
    ]
    key: list[tuple[str, Mark | None]] = [("a judge, with 95% interval", DOT), ("chance", None)]
    if any(row["is_panel"] for row in rows):
        key.insert(1, ("a panel", of_panel))
    ticks = round_ticks(lines, partial(formats.decimal, digits=2), 0, 1)
    block = Block("Cohen’s κ" if measure == "kappa" else "Rank correlation", lines, ticks, key, reference=0)
    note = f"the best {len(rows)}" * (len(rows) < len(task.judges))
    return forest("How well each judge follows the labels", task.caption, block, note=note)
