"""A calibrated policy: its file, and its decisions."""

import json
import warnings
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from inspect import isawaitable
from os import PathLike
from pathlib import Path
from typing import Any, Final, Literal, Self

from pydantic import Field, ValidationError

from panelaudit.decide.asking import Costs, Inquiry
from panelaudit.decide.ballots import Ballot, read_ballots
from panelaudit.decide.cases import Case, Replies, make_case
from panelaudit.decide.decisions import AskedDecision, Decision
from panelaudit.decide.drift import moved_acceptance, moved_categories, moved_votes
from panelaudit.decide.reading import Reading, Stored
from panelaudit.decide.score import Scope, Score, features
from panelaudit.decide.slices import Exceptions
from panelaudit.errors import DataError, PanelAuditWarning
from panelaudit.files.json import read_document
from panelaudit.files.writing import written_aside
from panelaudit.rules import rules_digest
from panelaudit.rules.coder import in_batches
from panelaudit.types import RowView

FORMAT: Final = 1
# Older versions cannot invert verdicts and would certify their opposites. A policy that inverts has a format
# of its own, so that they refuse it.
INVERTING_FORMAT: Final = 2
_CASES_AT_ONCE = 5000  # A ballot takes several times the memory of its decision.


class RulesChangedWarning(PanelAuditWarning):
    """The string rules are no longer those that an open-form policy was calibrated with."""


class UncheckedOptionsWarning(PanelAuditWarning):
    """An older policy did not record its options, so it knows them only by their positions."""


class UnnamedTaskClassWarning(PanelAuditWarning):
    """A certified question named no task class, and could belong to another than the policy's."""


class Evidence(Stored):
    """What the calibration saw.

    `n_tested`, `n_certified` and `n_wrong` count labels that were used to test the threshold.
    """

    collection: str
    seed: int
    votes: dict[int, int]  # the number of questions by their votes
    n_fitted: int  # 0 where the votes alone decide
    n_tested: int
    n_certified: int
    n_wrong: int
    coverage: float
    error: float | None = None  # The labels are weighted in this estimate.
    # This counts the questions in each of the commonest categories.
    categories: dict[str, int] = Field(default={})


class Policy(Stored):
    """Certifies answers so that, with `confidence`, at most `max_error` of those certified are wrong."""

    format: Literal[1, 2]
    panel: str
    members: list[str] = Field(min_length=1)
    scouts: list[str]
    max_error: float = Field(gt=0, lt=1)
    confidence: float
    threshold: float = Field(ge=0, le=1)
    calibration: Evidence
    rules: str
    scope: Scope
    score: Score
    reading: Reading = Reading()
    exceptions: Exceptions = Exceptions()
    costs: dict[str, float] = Field(default={})  # This is the cost of a call to each judge, if it is known.

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        stored = read_document(Path(path))
        if not isinstance(stored, dict) or "threshold" not in stored:
            raise DataError("this is not a policy; `panel-audit calibrate` writes one", path)
        if stored.get("format") not in (FORMAT, INVERTING_FORMAT):
            raise DataError(
                f"the policy has format {stored.get('format')}; this version reads 1 and 2",
                path,
            )
        # The first release recorded no reading. Later ones saved such a policy with a null there.
        if stored.get("reading") is None:
            stored.pop("reading", None)
        try:
            policy = cls.model_validate(stored)
        except ValidationError as error:
            first = error.errors()[0]
            raise DataError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", path) from None
        if not policy.scope.n_options and policy.rules != rules_digest():
            message = f"{path}: the string rules have changed, so the guarantee may not hold; calibrate again"
            warnings.warn(message, RulesChangedWarning, stacklevel=2)
        if policy.scope.n_options and "reading" not in stored:
            message = f"{path}: this policy cannot check the options; keep their order, or calibrate again"
            warnings.warn(message, UncheckedOptionsWarning, stacklevel=2)
        return policy

    def save(self, path: str | PathLike[str]) -> None:
        """Replaces the file in one step, so a running service never reads half a policy."""
        # A policy that was loaded without a reading is saved without one, so that it goes on warning.
        stored = self.model_dump(exclude={"reading"} - self.model_fields_set)
        with written_aside(Path(path)) as aside:
            aside.write_text(json.dumps(stored, indent=2, ensure_ascii=False) + "\n", "utf-8")

    def decide(self, question: RowView | str | None, answers: Replies) -> Decision:
        """`question` is a row of questions.jsonl, or an open-form question's text.

        `answers` maps each model to its text, or to a row with `answer` and `confidence`. A list of rows of
        answers.jsonl does too.
        """
        return self.decide_many([(question, answers)])[0]

    def decide_many(self, questions: Iterable[tuple[RowView | str | None, Replies]]) -> list[Decision]:
        """Decides each (question, answers) pair as `decide` does, but much faster than one call for each."""
        return self.decide_cases(make_case(question, answers) for question, answers in questions)

    def ask(
        self, question: RowView | str | None, call: Callable[[str], Any], costs: Costs | None = None
    ) -> AskedDecision:
        """Decides as `decide` would, but calls the cheapest judge first, and stops once it is settled.

        `call(judge)` gives that judge's reply. If it raises, that counts as a failed call.
        """
        inquiry = Inquiry(self, question, costs)
        while (judge := inquiry.next_judge()) is not None:
            try:
                reply = call(judge)
            except Exception as error:
                inquiry.take_failure(judge, error)
            else:
                inquiry.take_reply(judge, reply)
        return inquiry.decision()

    async def ask_async(
        self,
        question: RowView | str | None,
        call: Callable[[str], Awaitable[Any]],
        costs: Costs | None = None,
    ) -> AskedDecision:
        """As `ask`, for a `call` that is awaited. The replies are read in a thread, to keep the loop free."""
        from asyncio import to_thread

        inquiry = Inquiry(self, question, costs)
        while (judge := await to_thread(inquiry.next_judge)) is not None:
            try:
                reply = call(judge)
                if isawaitable(reply):
                    reply = await reply
            except Exception as error:
                inquiry.take_failure(judge, error)
            else:
                inquiry.take_reply(judge, reply)
        return inquiry.decision()

    def decide_cases(self, cases: Iterable[Case]) -> list[Decision]:
        """Decides the cases a batch at a time. Cases that are alike but for their ids are decided once."""
        decisions = []
        for batch in in_batches(cases, Case.n_characters, _CASES_AT_ONCE):
            keys = [case.likeness() for case in batch]
            distinct = dict(zip(keys, batch, strict=True))
            made = dict(zip(distinct, self.decide_ballots(self.read([*distinct.values()])), strict=True))
            decisions += [made[key].of(case.question_id) for key, case in zip(keys, batch, strict=True)]
        return decisions

    def read(self, cases: Sequence[Case]) -> list[Ballot]:
        """Reads the replies as the calibration's were read, and counts their votes."""
        cases = self.reading.read(cases, completed=self.scope.as_calibrated)
        return read_ballots(cases, self.members, self.scouts)

    def decide_ballots(self, ballots: Sequence[Ballot]) -> list[Decision]:
        decisions = list(map(self.decide_ballot, ballots))
        certified = (each.case for each, made in zip(ballots, decisions, strict=True) if made.is_certified)
        if any(map(self.scope.task_class_is_ambiguous, certified)):
            message = (
                f"questions that name no task class were taken for {self.scope.task_class!r}, though the "
                "calibration's collection had others too. Give each its `task_class`"
            )
            warnings.warn(message, UnnamedTaskClassWarning, stacklevel=3)
        return decisions

    def objection(self, ballot: Ballot) -> str | None:
        """Why the ballot can't be certified, whatever its score."""
        return self.scope.objection(ballot) or self.exceptions.objection(ballot)

    def decide_ballot(self, ballot: Ballot) -> Decision:
        score, reason = None, self.objection(ballot)
        if reason is None:
            score = self.score.of(features(ballot))
            reason = self._evidence(ballot, score)
        return Decision(
            ballot.case.question_id,
            "certify" if score is not None and score >= self.threshold else "escalate",
            ballot.answer,
            reason,
            ballot.votes,
            score,
            ballot.answer_text,
            ballot.case.category,
        )

    @property
    def voters(self) -> list[str]:
        return [*self.members, *self.scouts]

    @property
    def min_votes(self) -> int | None:
        """The fewest votes that the policy certifies, or None if it uses a fitted score."""
        return None if self.calibration.n_fitted else round(self.threshold * (len(self.members) + 1))

    def _evidence(self, ballot: Ballot, score: float) -> str:
        is_alone = len(self.members) == 1
        who = self.members[0] if is_alone else f"{ballot.votes} of {len(self.members)} members"
        if self.min_votes and is_alone:
            return f"{who} says so; the policy takes its word"
        if self.min_votes:
            return f"{who} agree; the policy asks for {self.min_votes}"
        if self.scouts:
            who += f" and {len(ballot.backers.intersection(self.scouts))} of {len(self.scouts)} scouts"
        says = "says so" if is_alone and not self.scouts else "agree"
        verb = "reaches" if score >= self.threshold else "is below"
        return f"{who} {says}; the score {score:g} {verb} {self.threshold:g}"

    def drift(self, decisions: Iterable[Decision]) -> str | None:
        """How the mix of votes or of categories has moved from the calibration's. None if neither has."""
        seen, made = self.calibration, list(decisions)
        counted, n_before = [each for each in made if each.votes], sum(seen.votes.values())
        moved = [moved_votes(seen.votes, Counter(each.votes or 0 for each in counted))]
        if any(isinstance(each, AskedDecision) and not {*self.members} <= {*each.asked} for each in made):
            # Where `ask` stopped early the votes are unknown, so the share that is accepted stands in.
            counted = [each for each in made if not (isinstance(each, AskedDecision) and each.failures)]
            moved = [moved_acceptance(seen.coverage, n_before, [each.is_certified for each in counted])]
        moved.append(moved_categories(seen.categories, n_before, Counter(each.category for each in counted)))
        return "; ".join(filter(None, moved)) or None
