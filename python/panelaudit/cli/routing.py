"""Reads users' tables or rows in the way that a policy needs, and has the policy decide them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from panelaudit.decide import Decision, Policy
from panelaudit.decide.case_files import read_cases
from panelaudit.decide.cases import Case, make_case
from panelaudit.errors import DataError

if TYPE_CHECKING:
    from panelaudit.importers.tally import Tally

_FEWEST_TO_MISS = 20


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

    reading, n_options = policy.reading, policy.scope.n_options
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
    return not (policy.scope.n_options or policy.reading.scale)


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
