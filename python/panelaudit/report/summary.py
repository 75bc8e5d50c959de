"""The report's first screen, for a terminal or a notebook."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from panelaudit.report import advice, systems
from panelaudit.report.opening import Opening
from panelaudit.report.page import Page, environment
from panelaudit.report.task import Task
from panelaudit.report.verdicts import Finding
from panelaudit.wording import plural, printable

_MOST_IN_FULL = 3  # task classes
_MAX_SYSTEMS = 12


@dataclass(frozen=True)
class Part:
    title: str
    headline: str
    points: Sequence[Finding]
    scores: Sequence[str]  # a heading, and then a line for each system


@dataclass(frozen=True)
class Summary:
    parts: Sequence[Part]
    n_more: int  # task classes that the report has no room for

    def as_text(self, warnings: Sequence[str], notes: Sequence[str], report: Path) -> str:
        lines = [f"Warning: {warning}" for warning in warnings]
        for part in self.parts:
            lines += [
                "",
                part.title,
                part.headline,
                *(f"- {' '.join(point).strip()}" for point in part.points),
            ]
            lines += [*part.scores[:1], *(f"  {line}" for line in part.scores[1:])]
        lines += ["", *self.closing, *(f"Note: {note}" for note in notes), f"The report is {report}"]
        wrap = textwrap.TextWrapper(
            100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
        return "\n".join(wrap.fill(printable(line)) for line in lines).strip()

    def as_html(self, warnings: Sequence[str], notes: Sequence[str], report: Path) -> str:
        template = environment().get_template("notebook.html")
        return template.render(summary=self, warnings=warnings, notes=notes, report=str(report))

    @property
    def closing(self) -> list[str]:
        more = plural(self.n_more, "more task class is", "more task classes are")
        return [f"{more} in the warehouse."] if self.n_more else []


def summary_of(page: Page) -> Summary:
    in_full = len(page.tasks) <= _MOST_IN_FULL
    parts = [_part(task, opening, in_full) for task, opening in zip(page.tasks, page.openings, strict=True)]
    return Summary(parts, page.n_more_tasks)


def _part(task: Task, opening: Opening, in_full: bool) -> Part:
    sizes = f"{plural(task.facts['n_questions'], 'item')}, {plural(task.facts['n_models'], 'model')}"
    title = f"{task.name}{' (simulated)' * task.collection['is_simulated']}: {sizes}"
    if not in_full:
        brief = replace(opening, findings=[work] if (work := advice.best_workload(task)) else [])
        return Part(title, opening.headline, brief.points, [])
    return Part(title, opening.headline, opening.points, list(_scores(task)))


def _scores(task: Task) -> Iterator[str]:
    panel = task.scoring_panel
    for outcome, rows in list(task.scores(panel).items())[:1] if panel else ():
        is_share, members = not task.facts["scale"], task.members(rows[0]["panel"])
        if len(members) > 1 and not any(row["system"] for row in rows):
            return
        yield systems.heading(outcome, rows[0]["panel"], members, is_share)
        yield from systems.score_lines(rows[: _MAX_SYSTEMS + 1], len(members), is_share)
        if len(rows) > _MAX_SYSTEMS + 1:
            yield "The report has more systems."
        yield from systems.difference_sentences(task.rows("system_comparison", panel, outcome=outcome), rows)
