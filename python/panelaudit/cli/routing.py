"""Carries users' tables to a policy, and its decisions back."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.auditing.readings import in_words
from panelaudit.cli.terminal import warn
from panelaudit.decide import Decision, Policy
from panelaudit.decide.cases import Case, make_case, read_cases
from panelaudit.decide.reading import Reading
from panelaudit.errors import DataError
from panelaudit.files.json import as_text
from panelaudit.files.writing import written_aside
from panelaudit.rules.coder import strings
from panelaudit.wording import listed, printable

if TYPE_CHECKING:
    from panelaudit.importers.tally import Tally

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


@dataclass
class Routed:
    decisions: list[Decision]
    voters: set[str]  # the judges that gave any answer
    tally: "Tally | None" = None  # This says how the tables were read, if there were any.


def route_rows(policy: Policy, questions: Path, answers: Sequence[Path]) -> Routed:
    return _decide(policy, read_cases(questions, answers, set(policy.voters), _reads_question(policy)))


def route_tables(policy: Policy, paths: Sequence[Path], **flags: Any) -> Routed:
    from panelaudit.importers.choosing import Chooser, with_choices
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

    def attempt(own: Settings, is_trial: bool) -> Routed:
        with read_raw(paths, own, _reads_question(policy), is_trial) as (items, tally):
            cases = (make_case(row if "options" in row else usual | row, answers) for row, answers in items)
            return _decide(policy, cases, tally)

    routed, choices = with_choices(attempt, settings, Chooser())
    for text, hint in choices:
        if routed.tally:
            routed.tally.note(text, 0, hint)
    return routed


def _reads_question(policy: Policy) -> bool:
    return not (policy.scope.n_options or (policy.reading and policy.reading.scale))


def _decide(policy: Policy, cases: Iterable[Case], tally: "Tally | None" = None) -> Routed:
    counts = Counter[tuple[str, bool]]()  # by judge, and by whether the answer has a confidence

    def counted() -> Iterator[Case]:
        for case in cases:
            for voter, answer in case.answers.items():
                counts[voter, answer.confidence is not None] += 1
            yield case

    decisions = policy.decide_cases(counted())
    # A forgotten column would have every item scored like the few that had no confidence in calibration.
    weighed = {name.partition(":")[2] for name in policy.score.weights if name.startswith("confidence_")}
    for voter in sorted(weighed.difference(policy.scope.required_confidences)):
        if counts[voter, False] >= _FEWEST_TO_MISS and not counts[voter, True]:
            raise DataError(
                f"the policy goes by the confidence of {voter}, and none of its {counts[voter, False]:,}"
                " answers has one. Add that column, or calibrate a policy without confidences"
            )
    return Routed(decisions, {voter for voter, _ in counts}, tally)


def write_lines(decisions: Sequence[Decision], output: Path | None) -> None:
    lines = (f"{json.dumps(vars(decision))}\n" for decision in decisions)
    if output is None:
        for line in lines:
            click.echo(line, nl=False)
        return
    with written_aside(output) as aside, aside.open("w", encoding="utf-8") as file:
        file.writelines(lines)


def write_csv(decisions: Sequence[Decision], kept_rows: Path, output: Path) -> None:
    """Writes the tables' own rows with their decisions, and then the ids of the items that have no row."""
    import pyarrow.parquet as pq

    from panelaudit.auditing.beside import Part, write_beside
    from panelaudit.importers.write.own_rows import kept_tables

    def texts(field: str) -> Any:
        return strings(as_text(getattr(made, field)) for made in decisions)

    ids, added = texts("question_id"), pa.table({name: texts(field) for name, field in _COLUMNS.items()})
    parts, is_shown = [], pa.repeat(False, len(ids))
    for rows, items in kept_tables(kept_rows):
        stated = pq.read_table(items).sort_by("place")
        places, own_ids = stated["place"], stated["question_id"].cast(ids.type)
        own = added.take(pc.index_in(own_ids, ids)).add_column(0, "place", places)
        parts.append(Part.of_kept(rows, own, has_all_rows=True))
        is_shown = pc.or_(is_shown, pc.is_in(ids, own_ids))
    if not (parts and pc.all(is_shown).as_py()):
        is_left = pc.invert(is_shown)
        parts.append(Part.of_table(pa.table({"question_id": ids.filter(is_left)}), added.filter(is_left)))
    with written_aside(output) as aside:
        write_beside(aside, parts, _with_route_prefix)


def _with_route_prefix(added: Sequence[str], taken: set[str]) -> Sequence[str]:
    while taken.intersection(added):
        added = [f"route_{name}" if name in taken else name for name in added]
    return added


def show_summary(policy: Policy, routed: Routed) -> None:
    decisions, tally = routed.decisions, routed.tally
    for note in [*in_words(tally), *tally.worded(tally.notes)] if tally else ():
        click.echo(f"Note: {printable(note)}", err=True)
    n_certified = sum(decision.is_certified for decision in decisions)
    click.echo(f"Accept {n_certified:,}, and send {len(decisions) - n_certified:,} to a person.", err=True)
    for caution in tally.worded(tally.warnings) if tally else ():
        warn(f"{caution}.")
    if decisions and (silent := set(policy.voters) - routed.voters):
        warn(f"the answers have no row from {listed(sorted(silent), 20)}.")
    if moved := policy.drift(decisions):
        warn(
            f"the mix of items has moved from the calibration's ({moved}), so the guarantee may not "
            "hold; label a random sample of these items and calibrate again."
        )
