"""The answers, categories and systems that a policy escalates whatever their score."""

import math
from collections.abc import Collection
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from pydantic import Field

from panelaudit.decide.ballots import Ballot
from panelaudit.decide.reading import Stored
from panelaudit.wording import shorten


class Slice(Stored):
    kind: Literal["answer", "category", "system"]
    # None stands for the questions with no category, or no system. They could belong to one that is left out.
    name: str | None
    max_votes: int | None = None  # with more votes it is not left out; None is any number

    def holds(self, ballot: Ballot) -> bool:
        if self.max_votes is not None and (ballot.votes or 0) > self.max_votes:
            return False
        if self.kind == "answer":
            return self.name in answer_names(ballot)
        return self.name == (ballot.case.category if self.kind == "category" else ballot.case.system)

    def __str__(self) -> str:
        named = f"the {self.kind} {shorten(self.name, 40)}" if self.name else f"questions with no {self.kind}"
        return named if self.max_votes is None else f"{named} with {self.max_votes} votes or fewer"


class Exceptions(Stored):
    left_out: list[Slice] = Field(default=[])
    # The answers that the calibration certified, where there are fixed options or a scale. None admits any.
    known_answers: list[str] | None = None

    def objection(self, ballot: Ballot) -> str | None:
        for each in self.left_out:
            if each.holds(ballot):
                return f"the policy leaves out {each}"
        if self.known_answers is not None and not answer_names(ballot) & set(self.known_answers):
            return f"no label speaks for the answer {shorten(ballot.answer_text or '', 40)}"
        return None


def answer_names(ballot: Ballot) -> set[str | None]:
    """What a verdict's slice may call the panel's answer: its text or its letter, or the rounded score."""
    if ballot.median is not None and ballot.case.question.scale:
        return {rounded_score(ballot.median, ballot.case.question.scale)}
    return {ballot.answer_text, ballot.case.usual_letters.get(ballot.answer or "", ballot.answer)} - {None}


def rounded_score(score: float, scale: Collection[float]) -> str:
    """A copy of the SQL function `rules.rounded_score`, so that a decision needs no query."""
    step = Decimal(1).scaleb(math.ceil(math.log10(max(scale) - min(scale))) - 1)
    return f"{float(Decimal(score).quantize(step, ROUND_HALF_UP)) + 0:.15g}"
