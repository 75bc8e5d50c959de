"""The paper's ladder in a terminal, for the task classes in which models answer questions."""

from collections.abc import Iterator, Sequence

from rich.console import Console

from panelaudit.cli.terminal import table
from panelaudit.report import verdicts as words
from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.wording import lift, percent, printable

_MAX_LADDERS = 4
_MARKS = {"zero_is_forced": ("*", words.FORCED_ZERO), "is_tied": ("=", words.TIED_QUINTILE)}
_RANKINGS = {"population": "population", "leave_panel_out": "leave panel out", "supplied": "supplied"}


def show_ladders(out: Console, tasks: Sequence[Task]) -> None:
    notes: dict[str, None] = {}
    for task in tasks:
        for panel in _broadest(task)[: max(1, _MAX_LADDERS // len(tasks))]:
            notes |= dict.fromkeys(_show_ladder(out, task, panel))
    if notes:
        out.print()
    for note in sorted(notes, key=lambda note: (note[0].isalpha(), note)):
        out.print(printable(note), style="dim")


def _ladder(task: Task, panel: str, ranking: str) -> dict[int, RowView]:
    return {
        row["quintile"]: row for row in task.rows("lift_ladder", panel, coding="protocol", ranking=ranking)
    }


def _broadest(task: Task) -> list[str]:
    """The pools, and the panels outside them. Those with an outside ranking and more answers come first."""
    pooled = {name for row in task.detailed for name in row["pooled_panels"] or () if row["is_pool"]}

    def weight(panel: str) -> tuple[bool, int]:
        n_answers = sum(row["n_answers"] for row in _ladder(task, panel, "population").values())
        return len(task.rankings(panel)) > 1, n_answers

    panels = sorted(row["panel"] for row in task.detailed if row["panel"] not in pooled)
    return sorted((panel for panel in panels if weight(panel)[1]), key=weight, reverse=True)


def _show_ladder(out: Console, task: Task, panel: str) -> Iterator[str]:
    """Yields the notes that the ladder needs."""
    ladders = [
        (name, rows) for ranking, name in _RANKINGS.items() if (rows := _ladder(task, panel, ranking))
    ][:2]
    headers = [
        "\nquintile",
        *(text for name, _ in ladders for text in (f"{name}:\nright if agreed", "\nlift")),
    ]
    lines = [
        [name, *(cell for _, rows in ladders for cell in _step(rows.get(quintile)))]
        for quintile, name in enumerate(("1 hardest", "2", "3", "4", "5 easiest"), 1)
    ]
    out.print()
    kind = "panel" if task.members(panel) else "pool"
    out.print(printable(f"{task.caption}: the ladder of the {kind} {panel}"), style="bold")
    out.print(table(headers, lines, right=[1, 3]))
    if task.label_caution:
        yield task.label_caution
    yield (
        "Lift: how many times likelier an answer is to be right when another model gives it too"
        " (95% interval)."
    )
    yield words.POPULATION_CAUTION if len(ladders) > 1 else words.NO_OUTSIDE_RANKING
    shown = [row for _, rows in ladders for row in rows.values()]
    yield from (f"{mark} {note}." for flag, (mark, note) in _MARKS.items() if any(row[flag] for row in shown))


def _step(row: RowView | None) -> tuple[str, str]:
    if row is None:
        return "", ""
    right = (
        f"{percent(row['p_replicated'])} of {row['n_replicated']:,}" if row["n_replicated"] else "none agreed"
    )
    marks = "".join(mark for flag, (mark, _) in _MARKS.items() if row[flag])
    is_defined = row["lift"] is not None or row["lift_is_infinite"]
    # The report's rows spell infinity as a text, which `float` reads.
    interval = (
        f" ({float(row['lift_score_low']):.2f}–{float(row['lift_score_high']):.2f})" if is_defined else ""
    )
    return right, f"{lift(row)}{interval.replace('inf', '∞')} {marks}".rstrip()
