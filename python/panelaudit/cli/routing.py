"""Carries users' tables to a policy, and its decisions back."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from panelaudit.auditing.readings import in_words
from panelaudit.cli.terminal import warn
from panelaudit.decide import Decision, Policy
from panelaudit.decide.cases import Case, make_case
from panelaudit.decide.reading import Reading
from panelaudit.errors import DataError
from panelaudit.files.json import as_text
from panelaudit.files.writing import written_aside
from panelaudit.types import Row
from panelaudit.warehouse.results import spreadsheet_safe
from panelaudit.wording import listed, printable

if TYPE_CHECKING:
    from panelaudit.importers.raw import Raw

_FEWEST_TO_MISS = 20

# Each column that is added to a CSV holds this field of a decision.
_COLUMNS = {
    "decision": "decision",
    "panel_answer": "answer",
    "panel_answer_text": "answer_text",
    "reason": "reason",
    "votes": "votes",
    "score": "score",
}


def read_tables(policy: Policy, paths: Sequence[Path], **flags: Any) -> "Raw[Case]":
    from panelaudit.importers.choosing import Chooser, Works, with_choices
    from panelaudit.importers.raw import read_raw
    from panelaudit.importers.repeats import ALL, runs_by_judge
    from panelaudit.importers.settings import Settings

    reading, n_options = policy.reading or Reading(), policy.scope.n_options
    voters = policy.voters
    runs = runs_by_judge(voters)
    settings = Settings(
        **flags | ({"epoch": ALL} if runs else {}),
        scale=reading.scale,
        pass_at=next((each.pass_at for each in reading.spellings if each.pass_at is not None), None),
        expected_models=[*voters, *runs],
        expected_task_class=policy.scope.task_class,
        expected_columns=reading.columns,
    )

    # A table of bare letters does not say how many there are.
    usual = {"n_options": n_options[0]} if len(n_options) == 1 else {}

    def as_case(row: Row, answers: list[Row]) -> Case:
        return make_case(row if "options" in row else usual | row, answers)

    def attempt(own: Settings, is_trial: bool) -> "Raw[Case]":
        raw = read_raw(paths, own, as_case, has_question=not (n_options or reading.scale))
        if is_trial:
            raise Works
        return raw

    raw, choices = with_choices(attempt, settings, Chooser())
    for text, hint in choices:
        raw.tally.note(text, 0, hint)
    return raw


def require_confidences(policy: Policy, cases: Sequence[Case]) -> None:
    """A forgotten column would have every item scored like the few that had no confidence in calibration."""
    weighed = {name.partition(":")[2] for name in policy.score.weights if name.startswith("confidence_")}
    for voter in sorted(weighed.difference(policy.scope.required_confidences)):
        answers = [case.answers[voter] for case in cases if voter in case.answers]
        if len(answers) >= _FEWEST_TO_MISS and all(answer.confidence is None for answer in answers):
            raise DataError(
                f"the policy goes by the confidence of {voter}, and none of its {len(answers):,} answers has"
                " one. Add that column, or calibrate a policy without confidences"
            )


def write_decisions(decisions: Sequence[Decision], raw: "Raw[Case] | None", output: Path | None) -> None:
    lines = (f"{json.dumps(vars(decision))}\n" for decision in decisions)
    if output is None:
        for line in lines:
            click.echo(line, nl=False)
        return
    with written_aside(output) as aside:
        if output.suffix.lower() == ".csv":
            _write_csv(aside, decisions, raw)
        else:
            with aside.open("w", encoding="utf-8") as file:
                file.writelines(lines)


def _write_csv(path: Path, decisions: Sequence[Decision], raw: "Raw[Case] | None") -> None:
    own, rows = (
        ["question_id"],
        (({"question_id": made.question_id}, at) for at, made in enumerate(decisions)),
    )
    if raw and raw.tables:
        own = list(dict.fromkeys(column for table in raw.tables for column in table.columns))
    added = list(_COLUMNS)
    while {name.casefold() for name in own} & set(added):
        added = [f"route_{name}" if name in map(str.casefold, own) else name for name in added]
    # Excel needs the byte-order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(spreadsheet_safe, [*own, *added]))
        for row, at in raw.table_rows() if raw and raw.tables else rows:
            made = [None if at is None else getattr(decisions[at], name) for name in _COLUMNS.values()]
            writer.writerow(spreadsheet_safe(as_text(cell)) for cell in (*map(row.get, own), *made))


def show_summary(
    policy: Policy, cases: Sequence[Case], decisions: Sequence[Decision], raw: "Raw[Case] | None"
) -> None:
    for note in [*in_words(raw.tally), *raw.tally.worded(raw.tally.notes)] if raw else ():
        click.echo(f"Note: {printable(note)}", err=True)
    n_certified = sum(decision.is_certified for decision in decisions)
    click.echo(f"Accept {n_certified:,}, and send {len(decisions) - n_certified:,} to a person.", err=True)
    for caution in raw.tally.worded(raw.tally.warnings) if raw else ():
        warn(f"{caution}.")
    if cases and (silent := set(policy.voters).difference(*(case.answers for case in cases))):
        warn(f"the answers have no row from {listed(sorted(silent), 20)}.")
    if moved := policy.drift(decisions):
        warn(
            f"the mix of items has moved from the calibration's ({moved}), so the guarantee may not "
            "hold; label a random sample of these items and calibrate again."
        )
