"""What the report says first where it holds several task classes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from panelaudit.report import formats, scorecard
from panelaudit.report.opening import Opening
from panelaudit.report.task import Task
from panelaudit.report.verdicts import Row


@dataclass(frozen=True)
class ScoreSheet:
    """A collection's systems, across its task classes."""

    collection: str
    columns: Sequence[tuple[Task, Row]]  # each with its row on all the items
    systems: Mapping[str, Mapping[str, Row]]  # by system, then by task class


def headline(openings: Sequence[Opening]) -> str:
    verdicts, total = Counter(opening.verdict for opening in openings), len(openings)
    every = "both task classes" if total == 2 else f"all {total} task classes"

    def where(number: int) -> str:
        return every if number == total else f"{number} of the {total} task classes"

    if verdicts["certify"]:
        return f"In {where(verdicts['certify'])}, there is a panel whose unanimous answers can be trusted."
    if verdicts["partly"]:
        return f"Agreement can be trusted only in some cases, in {where(verdicts['partly'])}."
    if verdicts["escalate"] == total:
        return f"Unanimous answers are wrong too often in {every}."
    return f"Unanimous answers are not shown to be safe in {'either' if total == 2 else 'any'} task class."


def best_judge(task: Task) -> tuple[str, str] | None:
    """Its name, and the figure that makes it the best."""
    judges = [row for row in task.judges if not row["is_panel"]]
    if not judges:
        model = task.facts["best_model"]
        return None if model is None else (model, f"right on {formats.percent(task.facts['best_accuracy'])}")
    best, measure = judges[0], scorecard.measure_of(judges)
    if best[measure] is None:
        return None
    figure = f"{'κ' if measure == 'kappa' else 'rank correlation'} {formats.decimal(best[measure])}"
    if best["hardly_varies"]:
        return best["judge"], f"{figure}, but it nearly always gives one answer"
    return best["judge"], figure + ", but no more accurate than a constant answer" * (
        not best["beats_constant"]
    )


def score_sheets(tasks: Sequence[Task]) -> list[ScoreSheet]:
    columns: dict[str, list[tuple[Task, Row]]] = defaultdict(list)
    systems: dict[str, dict[str, dict[str, Row]]] = defaultdict(lambda: defaultdict(dict))
    for task in tasks:
        collection, task_class = task.key
        whole, *rows = next(iter(task.scores(panel).values())) if (panel := task.scoring_panel) else [{}]
        if rows:
            columns[collection].append((task, whole))
        for row in rows:
            systems[collection][row["system"]][task_class] = row
    return [ScoreSheet(collection, shown, systems[collection]) for collection, shown in columns.items()]
