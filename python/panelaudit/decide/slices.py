"""The answers, categories and systems that a policy escalates whatever their score."""

import math
from collections import defaultdict
from collections.abc import Collection
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import Literal

from pydantic import Field

from panelaudit.decide.ballots import Ballot
from panelaudit.decide.reading import Stored
from panelaudit.files.cells import goes_by_name
from panelaudit.wording import shorten


class Slice(Stored):
    kind: Literal["answer", "category", "system"]
    # None stands for the questions with no category, or no system. They could belong to one that is left out.
    name: str | None
    max_votes: int | None = None  # with more votes it is not left out; None is any number
    max_confidence: float | None = None  # likewise, for a lone judge's confidence

    def covers(self, ballot: Ballot) -> bool:
        """Whether the panel is too unsure of a question in this slice."""
        if self.max_confidence is not None:
            confidence = ballot.case.answers[ballot.members[0]].confidence
            return round(confidence or 0, 9) <= self.max_confidence
        return self.max_votes is None or (ballot.votes or 0) <= self.max_votes

    def __str__(self) -> str:
        named = f"the {self.kind} {shorten(self.name, 40)}" if self.name else f"questions with no {self.kind}"
        if self.max_confidence is not None:
            return f"{named} with a confidence of {self.max_confidence:g} or less"
        return named if self.max_votes is None else f"{named} with {self.max_votes} votes or fewer"


class Exceptions(Stored):
    left_out: list[Slice] = Field(default=[])
    # The answers that the calibration certified, where there are fixed options or a scale. None admits any.
    known_answers: list[str] | None = None

    @cached_property
    def _places_by_name(self) -> dict[tuple[str, str | None], list[int]]:
        """Each slice's places in `left_out`. With a thousand answers, a search per ballot is too slow."""
        places: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        for place, each in enumerate(self.left_out):
            places[each.kind, each.name].append(place)
        return dict(places)

    def objection(self, ballot: Ballot) -> str | None:
        names = answer_names(ballot)
        own = [("category", ballot.case.category), ("system", ballot.case.system)]
        own += [("answer", name) for name in names]
        for place in sorted(place for name in own for place in self._places_by_name.get(name, ())):
            each = self.left_out[place]
            if each.covers(ballot):
                return f"the policy leaves out {each}"
        if self.known_answers is not None and not any(name in self.known_answers for name in names):
            return f"no label speaks for the answer {shorten(ballot.answer_text or '', 40)}"
        return None


def answer_names(ballot: Ballot) -> set[str | None]:
    """What a verdict's slice may call the panel's answer: its text or its letter, or the rounded score."""
    if ballot.median is not None and ballot.case.question.scale:
        return {rounded_score(ballot.median, ballot.case.question.scale)}
    if goes_by_name(ballot.case.question.options):
        return {ballot.answer_text} - {None}  # its key may be the name of another option
    return {ballot.answer_text, ballot.case.usual_letters.get(ballot.answer or "", ballot.answer)} - {None}


def rounded_score(score: float, scale: Collection[float]) -> str:
    """A copy of the SQL function `rules.rounded_score`, so that a decision needs no query."""
    step = Decimal(1).scaleb(math.ceil(math.log10(max(scale) - min(scale))) - 1)
    return f"{float(Decimal(score).quantize(step, ROUND_HALF_UP)) + 0:.15g}"
