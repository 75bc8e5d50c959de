"""How far the judges' own figure for all the items lies from the one that the labels give."""

from dataclasses import dataclass

from panelaudit.report.task import Task
from panelaudit.report.verdicts import Row
from panelaudit.wording import percent

# As shares of the scale: the gap itself, and what is left of it at the nearer end of the interval.
_LARGE, _LARGE_AT_LEAST = 0.1, 0.05
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_PASS, _FAIL = ("pass", "passes"), ("fail", "fails")
_VERBS = {"pass": _PASS, "passed": _PASS, "fail": _FAIL, "failed": _FAIL}


@dataclass(frozen=True)
class Lean:
    row: Row  # of `system_scores`
    size: float
    is_large: bool
    sentence: str


def largest_lean(task: Task) -> Lean | None:
    """None unless the judges' figure lies outside the corrected one's interval."""
    panel, scale = task.scoring_panel, task.facts["scale"]
    width = scale[1] - scale[0] if scale else 1
    leans = []
    for row, *_ in task.scores(panel).values() if panel else ():
        if row["judged"] is None or row["estimate"] is None:
            continue
        size = abs(row["judged"] - row["estimate"]) / width
        at_least = max(row["judged"] - row["estimate_high"], row["estimate_low"] - row["judged"]) / width
        if at_least > 0:
            is_large = size >= _LARGE and at_least >= _LARGE_AT_LEAST
            leans.append(Lean(row, size, is_large, _sentence(task, row)))
    return max(leans, key=lambda lean: lean.size, default=None)


def _sentence(task: Task, row: Row) -> str:
    judged, true = row["judged"], row["estimate"]
    judges = "The judges" if task.facts["n_panels"] == 1 else f"The judges of “{row['panel']}”"
    lone = task.lone_judges.get(row["panel"])
    judges = lone or judges
    # Nothing but ratings shows that people gave the labels.
    labels = "people" if task.rows("rater_agreement", is_panel=False) else "the gold labels"
    labels += " about" * (row["n_labelled"] < row["n_items"])
    if scale := task.facts["scale"]:
        digits = next((n for n in (1, 2) if round(judged, n) != round(true, n)), 3) + (
            scale[1] - scale[0] <= 1
        )
        return (
            f"{judges} {'gives' if lone else 'give'} {judged:.{digits}f} of {scale[1]:g} on average,"
            f" and {labels} {true:.{digits}f}."
        )
    verbs = _VERBS.get(row["outcome"].lower(), (f"say “{row['outcome']}” to", f"says “{row['outcome']}” to"))
    verb = verbs[bool(lone)]
    ours, theirs = round(10 * judged), round(10 * true)
    if abs(ours - theirs) >= 3 and min(ours, theirs) > 0 and max(ours, theirs) < 10:
        items = f"{_NUMBERS[ours - 1]} {'item' if ours == 1 else 'items'} in ten"
        return f"{judges} {verb} {items}, and {labels} {_NUMBERS[theirs - 1]}."
    return f"{judges} {verb} {percent(judged)} of the items, and {labels} {percent(true)}."
