"""What is said first of several task classes together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from panelaudit.report.findings import Finding
from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.wording import listed

_MOST_NAMED = 5


@dataclass(frozen=True)
class ScoreSheet:
    """A collection's systems, across its task classes."""

    collection: str
    columns: Sequence[tuple[Task, RowView]]  # Each task class comes with its row on all the items.
    systems: Mapping[str, Mapping[str, RowView]]  # by system, then by task class


def overall_decision(tasks: Sequence[Task]) -> Finding:
    decisions = {task.title: task.summary["decision"] if task.summary else None for task in tasks}
    accepted = [title for title, decision in decisions.items() if decision == "accept"]
    others = [title for title in decisions if title not in accepted]
    if set(decisions.values()) == {None}:
        code, text = "outdated", "These figures are outdated. Build the warehouse again."
    elif all(task.board for task in tasks):
        code, text = "boards", f"The systems are ranked on each of {listed(decisions, _MOST_NAMED)}."
    elif set(decisions.values()) == {"no_labels"}:
        code, text = "no_labels", "There are no labels yet, so nothing can be accepted."
    elif accepted:
        rest = f", but none on {_any(others)}" if others else ""
        code, text = "accept_some", f"Some verdicts can be accepted on {listed(accepted, _MOST_NAMED)}{rest}."
    else:
        code, text = "accept_none", f"Every item needs a person, on {listed(others, _MOST_NAMED)} alike."
    return Finding(code, text, numbers={"task_classes": accepted}, is_decision=True)


def _any(titles: Sequence[str]) -> str:
    first, _, last = listed(titles, _MOST_NAMED).rpartition(" and ")
    return f"{first} or {last}" if first else last


def overall_ranking(tasks: Sequence[Task]) -> Iterator[Finding]:
    """Names the systems that are the best, or tie for it, on every criterion that ranks them."""
    ranking = [task for task in tasks if task.best_systems and task.n_scored_systems > 1]
    ranked = {task.title: task.best_systems for task in ranking}
    if len(ranked) < 2:
        return
    first, *others = ranked.values()
    best = [name for name in first if all(name in leaders for leaders in others)]
    is_all = len(ranked) == tasks[0].facts["n_task_classes"]
    where = "every criterion" if is_all else listed(ranked, _MOST_NAMED)
    if not best:
        code, text = (
            "no_best_system",
            f"No system is among the best on {where}, so choose by the one that matters most.",
        )
    elif all(len(best) == task.n_systems for task in ranking):
        code, text = "tied_systems", "The labels do not yet show any system to be ahead of the others."
    elif len(best) > 1:
        code, text = (
            "tied_systems",
            f"No system is clearly the best. {listed(best, _MOST_NAMED)} could each be, on {where}.",
        )
    else:
        ties = ", or ties for it," * any(len(leaders) > 1 for leaders in ranked.values())
        is_partial = any(task.n_scored_systems < task.n_systems for task in ranking)
        among = ", among those that have a score" * is_partial
        code, text = "best_system", f"{best[0]} is the best system{ties} on {where}{among}."
    yield Finding(code, text, numbers={"best_systems": best})


def score_sheets(tasks: Sequence[Task]) -> list[ScoreSheet]:
    columns: dict[str, list[tuple[Task, RowView]]] = defaultdict(list)
    systems: dict[str, dict[str, dict[str, RowView]]] = defaultdict(lambda: defaultdict(dict))
    for task in tasks:
        collection, task_class = task.key
        whole, *rows = task.leading_scores or [{}]
        if rows:
            columns[collection].append((task, whole))
        for row in rows:
            systems[collection][row["system"]][task_class] = row
    return [ScoreSheet(collection, shown, systems[collection]) for collection, shown in columns.items()]
