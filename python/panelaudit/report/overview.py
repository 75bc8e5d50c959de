"""What the report says first where it holds several task classes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from panelaudit.report.opening import Opening
from panelaudit.report.task import Task
from panelaudit.report.verdicts import Row


@dataclass(frozen=True)
class ScoreSheet:
    """A collection's systems, across its task classes."""

    collection: str
    columns: Sequence[tuple[Task, Row]]  # each with its row on all the items
    systems: Mapping[str, Mapping[str, Row]]  # by system, then by task class


def headline(tasks: Sequence[Task], openings: Sequence[Opening]) -> str:
    verdicts, total = Counter(opening.verdict for opening in openings), len(openings)
    every = "both task classes" if total == 2 else f"all {total} task classes"

    def where(number: int) -> str:
        return every if number == total else f"{number} of the {total} task classes"

    anywhere = f"{'either' if total == 2 else 'any'} task class"
    if not any(task.juries for task in tasks):
        if n_accepting := verdicts["certify"] + verdicts["partly"]:
            some = "some of " * bool(verdicts["partly"])
            return f"In {where(n_accepting)}, {some}the judge’s verdicts can be accepted."
        return f"The judge’s verdicts are not shown to be safe in {anywhere}."
    if verdicts["certify"]:
        return f"In {where(verdicts['certify'])}, there is a panel whose unanimous answers can be trusted."
    if verdicts["partly"]:
        return f"Agreement can be trusted only in some cases, in {where(verdicts['partly'])}."
    if verdicts["escalate"] == total:
        return f"Unanimous answers are wrong too often in {every}."
    return f"Unanimous answers are not shown to be safe in {anywhere}."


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
