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
    # None stands for the questions that name no category, or no system. They are left out because they could
    # belong to a slice that is.
    name: str | None
    max_votes: int | None = None  # Questions with more votes than this are not left out. None sets no limit.
    # A lone judge's verdicts with more confidence than this are not left out.
    max_confidence: float | None = None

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
    # These are the answers that the calibration certified, if there are fixed options or a scale. None means
    # that any answer is admitted.
    known_answers: list[str] | None = None

    @cached_property
    def _places_by_name(self) -> dict[tuple[str, str | None], list[int]]:
        """An index into `left_out` by kind and name. A search per ballot is too slow with 1,000 answers."""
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
            return f"the policy accepts no item with the answer {shorten(ballot.answer_text or '', 40)}"
        return None


def answer_names(ballot: Ballot) -> set[str | None]:
    """Returns the names that a slice may use for the panel's answer: its text, letter or rounded score."""
    if ballot.median is not None and ballot.case.question.scale:
        return {rounded_score(ballot.median, ballot.case.question.scale)}
    if goes_by_name(ballot.case.question.options):
        return {ballot.answer_text} - {None}  # its key may be the name of another option
    return {ballot.answer_text, ballot.case.usual_letters.get(ballot.answer or "", ballot.answer)} - {None}


def rounded_score(score: float, scale: Collection[float]) -> str:
    """A copy of the SQL function `rules.rounded_score`, so that a decision needs no query."""
    step = Decimal(1).scaleb(math.ceil(math.log10(max(scale) - min(scale))) - 1)
    return f"{float(Decimal(score).quantize(step, ROUND_HALF_UP)) + 0:.15g}"
