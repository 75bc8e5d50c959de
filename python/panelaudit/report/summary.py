"""The first screen: some task classes' findings, arranged for the terminal, the notebook and the page."""

import json
import shlex
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from panelaudit.report import overview
from panelaudit.report.advice import MOST_ROWS
from panelaudit.report.data import Choice, read_data
from panelaudit.report.findings import Finding, findings_of, setting, steps
from panelaudit.report.task import Task, tasks_of
from panelaudit.warehouse.reader import Warehouse
from panelaudit.wording import plural, printable

_MOST_IN_FULL = 2  # With more task classes than this, each gets only its decision and its best systems.
_MOST_SHOWN = 12
_SAID_ONCE = ("read", "label", "improve", "read_errors")
_IN_BRIEF = {"best_system", "tied_systems", "outdated", "misread", "ignored_field", "not_blind", "changed"}


class Part(NamedTuple):
    title: str
    findings: Sequence[Finding]
    task: Task | None = None


class Line(NamedTuple):
    text: str
    depth: int = 0
    kind: str = "plain"  # It may also be `title`, `decision`, `command` or `place`.

    def wrapped(self, width: int) -> str:
        """A command or a path stays on one line, so that it can be pasted."""
        margin, text = "  " * self.depth, printable(self.text)
        if self.kind in ("command", "place"):
            return margin + text
        return textwrap.fill(
            text,
            width,
            initial_indent=margin,
            subsequent_indent=margin + "  ",
            break_long_words=False,
            break_on_hyphens=False,
        )


@dataclass(frozen=True)
class Summary:
    parts: Sequence[Part]
    n_more: int = 0  # This many task classes have no room here.

    @property
    def findings(self) -> list[Finding]:
        return [finding for part in self.parts for finding in part.findings]

    def lines(self, warehouse: Path) -> Iterator[Line]:
        """`warehouse` is the file, or an audit's folder. A command that is advised must be given it."""
        for part in self.parts:
            if part.title:
                yield from (Line(""), Line(part.title, kind="title"))
            for finding in part.findings:
                depth = int(bool(part.title))
                yield from [] if part.title else [Line("")]
                yield Line(finding.text, depth, "decision" if finding.is_decision else "plain")
                yield from (Line(detail, depth + 1) for detail in finding.details)
                if finding.labelling is not None:
                    command = label_command if warehouse.is_dir() else export_command
                    yield Line(command(finding, warehouse), depth + 1, "command")
        if self.n_more:
            yield from (
                Line(""),
                Line(f"The warehouse has {plural(self.n_more, 'more task class', 'more task classes')}."),
            )


def export_command(finding: Finding, warehouse: Path | None = None) -> str:
    where = ["-w", str(warehouse)] if warehouse else []
    plan = ["--plan", str(min(finding.numbers["labels_needed"], MOST_ROWS)), "-o", "to-label.xlsx"]
    return shlex.join(["panel-audit", "review", "export", *where, *(finding.labelling or ()), *plan])


def label_command(finding: Finding, folder: Path | str) -> str:
    """An audit has one collection, so the command needs no option for that."""
    options = list(finding.labelling or ())
    return shlex.join(
        ["panel-audit", "label", str(folder), *options[2 * (options[:1] == ["--collection"]) :]]
    )


def read_summary(warehouse: Warehouse, collections: Sequence[str]) -> Summary:
    """The summary that a report of these collections would open with."""
    return summary_of(tasks_of(json.loads(read_data(warehouse, Choice(collections), has_cases=False))))


def summary_of(tasks: Sequence[Task]) -> Summary:
    """Of a history, only the latest collection is described. Its findings say what has changed."""
    current = [task for task in tasks if not task.facts["is_superseded"]]
    shown = {task.key for task in current[:_MOST_SHOWN]}
    by_collection = [list(own) for _, own in groupby(current, lambda task: task.facts["collection"])]
    is_named = len(by_collection) > 1 or len(current) < len(tasks)
    parts = [part for own in by_collection if own[0].key in shown for part in _parts(own, shown, is_named)]
    return Summary(parts, tasks[0].facts["n_current_tasks"] - len(shown))


def _parts(
    tasks: Sequence[Task], shown: Collection[tuple[str, str]], names_collection: bool
) -> Iterator[Part]:
    """Describes one collection. Its opening and its next step also cover the task classes not `shown`."""
    read, collection = setting.what_was_read(tasks), tasks[0].collection
    if names_collection or collection["collected_at"]:
        name = ", ".join(filter(None, (collection["collection"], collection["collected_at"])))
        read = replace(read, text=f"{name}: {read.text}")
    if len(tasks) == 1:
        yield Part(
            "", [read, *(finding for finding in findings_of(tasks[0])[1:] if finding.is_main)], tasks[0]
        )
        return
    yield Part("", [read, overview.overall_decision(tasks), *overview.overall_ranking(tasks)])
    for task in (task for task in tasks if task.key in shown):
        own = [each for each in findings_of(task) if each.is_main and each.code not in _SAID_ONCE]
        yield Part(task.title, own if len(shown) <= _MOST_IN_FULL else _in_brief(own), task)
    yield Part("", list(steps.common_step(tasks)))


def _in_brief(findings: Sequence[Finding]) -> list[Finding]:
    """Keeps the decision with its reasons, and the first line of whatever else may change it."""
    return [
        finding if finding.is_decision else replace(finding, details=())
        for finding in findings
        if finding.is_decision or finding.code in _IN_BRIEF
    ]
