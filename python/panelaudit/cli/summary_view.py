"""The verdicts and the ladder of a warehouse, short enough for a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from rich.console import Console
from rich.text import Text

from panelaudit.cli.scorecard_view import show_scorecard
from panelaudit.cli.systems_view import show_systems
from panelaudit.cli.terminal import paragraph, table
from panelaudit.report import verdicts as words
from panelaudit.warehouse.files import fetch_rows
from panelaudit.warehouse.reader import Row, Warehouse
from panelaudit.warehouse.scope import TaskRows
from panelaudit.wording import VERDICTS, label_caution, lift, listed, percent, printable, votes_phrase

_MAX_PANELS_IN_PROSE = 3  # in all
_MAX_PANELS_LISTED = 10  # in a task class
_MAX_TASKS = 12
_MAX_LADDERS = 4  # in all, though every task class gets one
_MARKS = {"zero_is_forced": ("*", words.FORCED_ZERO), "is_tied": ("=", words.TIED_QUINTILE)}
_RANKINGS = {"population": "population", "leave_panel_out": "leave panel out", "supplied": "supplied"}


@dataclass
class _Panel:
    """A panel's or pool's rows, by table."""

    name: str
    rows: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))

    def ladder(self, ranking: str) -> dict[int, Row]:
        rows = self.rows["lift_ladder"]
        return {
            row["quintile"]: row for row in rows if (row["coding"], row["ranking"]) == ("protocol", ranking)
        }


def show_results(out: Console, warehouse: Warehouse, collections: Sequence[str]) -> None:
    tasks = _panels_by_task(warehouse, collections)
    simulated = {row["collection"] for row in warehouse.rows("collections") if row["is_simulated"]}
    n_panels = sum(len(panel.rows["panel_summary"]) for panels in tasks.values() for panel in panels)
    issues = warehouse.rows("reading_issues")
    notes: dict[str, None] = {}
    for (collection, task_class), panels in list(tasks.items())[:_MAX_TASKS]:
        title = f"{collection} / {task_class}{' (simulated)' * (collection in simulated)}"
        out.print()
        out.rule(Text(printable(title), style="bold"), align="left")
        for issue in issues:
            if (issue["collection"], issue["task_class"]) == (collection, task_class):
                paragraph(out, f"Warning: {issue['message']}", style="yellow")
        rows = TaskRows(warehouse.connection, collection, task_class)
        show_systems(out, rows)
        show_scorecard(out, rows)
        judged = [panel for panel in panels if panel.rows["panel_summary"]]
        if not judged:
            paragraph(
                out,
                "No panel has members that all answered here. Name one, as in --panel solo=NAME.",
            )
        elif n_panels <= _MAX_PANELS_IN_PROSE:
            for panel in judged:
                _show_in_prose(out, panel)
        else:
            notes |= dict.fromkeys(_show_as_table(out, judged))
        if caution := label_caution([panel.rows["panel_summary"][0] for panel in judged]):
            paragraph(out, caution)
        _show_left_out(out, warehouse, collection, task_class)
        for panel in _broadest(panels)[: max(1, _MAX_LADDERS // len(tasks))]:
            notes |= dict.fromkeys(_show_ladder(out, panel))
    out.print()
    if len(tasks) > _MAX_TASKS:
        paragraph(out, f"{len(tasks) - _MAX_TASKS:,} more task classes are in the warehouse.")
        unseen = {(row["collection"], row["task_class"]) for row in issues} & set(list(tasks)[_MAX_TASKS:])
        if unseen:
            paragraph(out, f"Warning: {len(unseen):,} of them have rows in reading_issues.", style="yellow")
    for note in sorted(notes, key=lambda note: (note[0].isalpha(), note)):
        paragraph(out, note, style="dim")


def _panels_by_task(warehouse: Warehouse, collections: Sequence[str]) -> dict[tuple[str, str], list[_Panel]]:
    connection, among = warehouse.connection, "where list_contains(?, collection)"
    classes = connection.execute(
        f"select distinct collection, task_class from questions {among} order by all", [collections]
    )
    tasks: dict[tuple[str, str], dict[str, _Panel]] = {task: {} for task in classes.fetchall()}
    for name in ("panel_members", "panel_summary", "agreement_verdict", "discipline_audit", "lift_ladder"):
        rows = fetch_rows(connection.execute(f"from {name} {among}", [collections]))
        for row in map(dict, words.bands(rows)) if name == "agreement_verdict" else rows:
            panels = tasks[row["collection"], row["task_class"]]
            panels.setdefault(row["panel"], _Panel(row["panel"])).rows[name].append(row)
    return {task: list(panels.values()) for task, panels in tasks.items()}


def _show_in_prose(out: Console, panel: _Panel) -> None:
    members = [row["model"] for row in panel.rows["panel_members"]]
    paragraph(out, f"Panel {panel.name}: {listed(members)}", style="bold")
    for sentence in (
        *words.vote_sentences(panel.rows["agreement_verdict"]),
        *words.summary_sentences(panel.rows["panel_summary"][0]),
        *words.rule_sentences(panel.rows["discipline_audit"]),
    ):
        paragraph(out, sentence, indent=2)


def _show_as_table(out: Console, panels: Sequence[_Panel]) -> Iterable[str]:
    """Returns the notes that it needs."""
    headers = ["panel", "when all agree", "wrong", "when split", "majority vs best", "rules failed"]
    out.print(table(headers, map(_panel_line, panels[:_MAX_PANELS_LISTED]), right=[2]))
    if len(panels) > _MAX_PANELS_LISTED:
        paragraph(
            out, f"{len(panels) - _MAX_PANELS_LISTED:,} more panels are in the table agreement_verdict."
        )
    for panel in panels[:_MAX_PANELS_LISTED]:
        for row in words.overall_rows(panel.rows["agreement_verdict"])[:1]:
            if words.has_grave_doubt(row):
                paragraph(out, f"{panel.name}, when {votes_phrase(row)}: {row['reason']}")
    named = " ".join(f"{number}: {question}" for number, question in words.RULES.items())
    return [f"Rules, with ? for unknown. {named} The reasons are in agreement_verdict and discipline_audit."]


def _panel_line(panel: _Panel) -> list[str]:
    verdicts = panel.rows["agreement_verdict"]
    unanimous, wrong, split = "never happens" if verdicts else "no questions", "", []
    for row in words.overall_rows(verdicts):
        advice = "; ".join([VERDICTS[row["verdict"]], *words.exceptions(row, verdicts)])
        if words.is_surest(row):
            if words.is_band(row):
                advice = f"{row['votes_from']} or more: {advice}"
            rate = row["error_rate"]
            unanimous, wrong = (
                advice,
                "unknown" if rate is None else f"{percent(rate)} of {row['n_questions']:,}",
            )
        else:
            split.append((row, advice))
    rules = panel.rows["discipline_audit"]
    failed = [
        f"{row['rule']}{'?' * (row['status'] == 'unknown')}" for row in rules if row["status"] != "pass"
    ]
    comparison = words.against_best_member(panel.rows["panel_summary"][0]) or "n/a"
    if flaw := words.best_member_flaw(panel.rows["panel_summary"][0]):
        comparison += f"; best {flaw}"
    return [
        panel.name,
        unanimous,
        wrong,
        _when_split(split),
        comparison,
        " ".join(failed) or ("none" if rules else "n/a"),
    ]


def _when_split(split: Sequence[tuple[words.Row, str]]) -> str:
    """Neighbouring numbers of votes with one advice are named together."""
    runs = [([row for row, _ in run], advice) for advice, run in groupby(split, key=lambda pair: pair[1])]
    if len(runs) == 1:
        return split[0][1]
    if split and split[0][0]["n_members"] == 1:
        return ". ".join(f"{votes_phrase(row)}: {advice}" for row, advice in split)
    phrases = []
    for rows, advice in runs:
        votes = " to ".join(str(votes) for votes in sorted({rows[0]["votes"], rows[-1]["votes_from"]}))
        phrases.append(f"{votes} of {rows[0]['n_members']}: {advice}")
    return ". ".join(phrases)


def _show_left_out(out: Console, warehouse: Warehouse, collection: str, task_class: str) -> None:
    counts = warehouse.connection.execute(
        "select sum(n_unresolved), sum(n_unparsed), sum(n_error) from model_summary"
        " where collection = ? and task_class = ?",
        [collection, task_class],
    ).fetchall()[0]
    kinds = ("unresolved", "unparsed", "failed")
    if left_out := [f"{count:,} {kind}" for count, kind in zip(counts, kinds, strict=True) if count]:
        paragraph(out, f"Answers left out: {listed(left_out)}.")
    for model, accuracy, strict in warehouse.connection.execute(
        "select model, accuracy, strict_accuracy from model_summary where collection = ? and task_class = ?"
        " and accuracy - strict_accuracy >= 0.01 order by accuracy - strict_accuracy desc, model limit 1",
        [collection, task_class],
    ).fetchall():
        change = f"{percent(accuracy)} to {percent(strict)}"
        paragraph(out, f"Counted as wrong, unparsed answers would cost {model} the most: from {change}.")


def _broadest(panels: Sequence[_Panel]) -> list[_Panel]:
    """Pools, and the panels outside them, those with an outside ranking and more answers first."""
    pools = {panel.name for panel in panels if any(row["is_pool"] for row in panel.rows["lift_ladder"])}
    unpooled = [
        panel for panel in panels if not any(row["pool"] in pools for row in panel.rows["panel_members"])
    ]

    def weight(panel: _Panel) -> tuple[bool, int]:
        has_outside_ranking = bool(panel.ladder("leave_panel_out") or panel.ladder("supplied"))
        return has_outside_ranking, sum(row["n_answers"] for row in panel.ladder("population").values())

    return sorted((panel for panel in unpooled if weight(panel)[1]), key=weight, reverse=True)


def _show_ladder(out: Console, panel: _Panel) -> Iterable[str]:
    """Returns the notes that it needs."""
    ladders = {ranking: rows for ranking in _RANKINGS if (rows := panel.ladder(ranking))}
    rankings = list(ladders)[:2]
    headers = ["\nquintile"]
    for ranking in rankings:
        headers += [f"{_RANKINGS[ranking]}:\nright if agreed", "\nlift"]
    lines = [
        [name, *(cell for ranking in rankings for cell in _step(ladders[ranking].get(quintile)))]
        for quintile, name in enumerate(("1 hardest", "2", "3", "4", "5 easiest"), 1)
    ]
    kind = "panel" if panel.rows["panel_members"] else "pool"
    out.print()
    paragraph(out, f"The ladder of the {kind} {panel.name}", style="bold")
    out.print(table(headers, lines, right=[1, 3]))
    shown = [row for ranking in rankings for row in ladders[ranking].values()]
    return [
        "Lift: how many times likelier an answer is to be right when a mate gives it too (95% interval).",
        words.POPULATION_CAUTION if len(rankings) > 1 else words.NO_OUTSIDE_RANKING,
        *(f"{mark} {note}." for flag, (mark, note) in _MARKS.items() if any(row[flag] for row in shown)),
    ]


def _step(row: Row | None) -> tuple[str, str]:
    if row is None:
        return "", ""
    right = (
        f"{percent(row['p_replicated'])} of {row['n_replicated']:,}" if row["n_replicated"] else "none agreed"
    )
    marks = "".join(mark for flag, (mark, _) in _MARKS.items() if row[flag])
    is_defined = row["lift"] is not None or row["lift_is_infinite"]
    interval = f" ({row['lift_score_low']:.2f}–{row['lift_score_high']:.2f})" if is_defined else ""
    return right, f"{lift(row)}{interval.replace('inf', '∞')} {marks}".rstrip()
