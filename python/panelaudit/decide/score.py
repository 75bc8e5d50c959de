"""Scores how likely a panel's answer is to be right, and says which questions the score applies to."""

import math
from collections.abc import Mapping
from dataclasses import replace

from pydantic import Field

from panelaudit.decide.ballots import Ballot, score_of
from panelaudit.decide.cases import Case
from panelaudit.decide.reading import Stored
from panelaudit.rules.coder import ANSWER_TYPES, Question
from panelaudit.wording import shorten

Features = dict[str, float]

# There are many of these and each is seen seldom, so the fit shrinks them harder.
SPARSE_PREFIXES = ("category:", "unanimous_in:", "option:")


def features(ballot: Ballot) -> Features:
    """Returns the features of a ballot, which must have a leader. Policies store these names."""
    case, backers, found = ballot.case, ballot.backers, answer_features(ballot)
    for voter in (*ballot.members, *ballot.scouts):
        if voter in ballot.keys:
            stance = "agrees" if voter in backers else "differs"
            found |= voter_features(voter, stance, case.answers[voter].confidence)
        else:
            found |= voter_features(voter, "refuses" if voter in ballot.refusers else "absent")
    rivals = [len(group - backers) for voter, group in ballot.allies.items() if voter not in backers]
    found["rival_mates"] = max(rivals, default=1) - 1.0
    if ballot.median is not None and case.question.scale:
        low, high = case.question.scale
        quarters = [4 * (score_of(key) - low) / (high - low) for key in ballot.keys.values()]
        found["spread"] = max(quarters) - min(quarters)
    return found


def answer_features(ballot: Ballot) -> Features:
    """Those that follow from the question, the panel's answer and its votes."""
    case, found = ballot.case, {f"votes:{ballot.votes}": 1.0}
    if case.category is not None:
        found[f"category:{case.category}"] = 1.0
        found[f"unanimous_in:{case.category}"] = float(ballot.votes == len(ballot.members))
    if case.question.n_options:
        found[f"option:{case.usual_letters.get(ballot.answer or '', ballot.answer)}"] = 1.0
        found["chance"] = 2 / case.question.n_options
    if ballot.median is not None and case.question.scale:
        low, high = case.question.scale
        found[f"quarter:{round(4 * (ballot.median - low) / (high - low))}"] = 1.0
    return found


def voter_features(voter: str, stance: str, confidence: float | None = None) -> Features:
    stated = {} if confidence is None else {f"confidence_{stance}:{voter}": (confidence - 75) / 25}
    return {f"{stance}:{voter}": 1.0} | stated


class Score(Stored):
    intercept: float
    weights: dict[str, float]

    def of(self, found: Mapping[str, float]) -> float:
        """Computes the score, rounded so that the same evidence meets a threshold on every machine."""
        return round(0.5 + 0.5 * math.tanh((self.intercept + self.weigh(found)) / 2), 6)

    def weigh(self, found: Mapping[str, float]) -> float:
        """What these features add to the score, in log-odds."""
        return math.fsum(self.weights.get(name, 0.0) * value for name, value in found.items())


class Scope(Stored):
    """What the score was fitted on. Any other question is unlike the calibration's, and is escalated."""

    task_class: str
    n_options: list[int]  # empty for open form
    categories: list[str | None] | None  # None means that any category is admitted.
    required_scouts: list[str]
    required_confidences: list[str]
    required_orders: list[str] = Field(default=[])  # the voters who always judged in both orders
    # These are the (answer type, tolerance) pairs of the calibration's open-form questions, commonest first.
    readings: list[tuple[str, float | None]] = Field(default=[("text", None)])
    # This says whether the calibration's collection had `answer_type` values that we do not know. It is true
    # by default, because old policies did not record this.
    has_other_types: bool = True
    other_task_classes: list[str] = Field(default=[])  # The calibration's collection also had these.
    # This says whether the task class had categories, even if the calibration ignored them.
    has_categories: bool = True

    def task_class_is_ambiguous(self, case: Case) -> bool:
        """Returns whether the question could belong to another task class of the calibration's collection."""
        return bool(self.other_task_classes) and not case.task_class and case.category != self.task_class

    def as_calibrated(self, question: Question) -> Question:
        """Fills in the calibration's answer type and tolerance where the question does not state them."""
        if question.scale:
            question = replace(question, answer_type=None)
        alike = (each for each in self.readings if question.answer_type in (None, each[0]))
        answer_type, tolerance = next(alike, (question.answer_type, None))
        tolerance = tolerance if question.tolerance is None else question.tolerance
        return replace(question, answer_type=answer_type, tolerance=tolerance)

    def objection(self, ballot: Ballot) -> str | None:
        """Why the ballot can't be certified, whatever its score."""
        case, n_options = ballot.case, ballot.case.question.n_options
        if case.task_class and case.task_class != self.task_class:
            return f"the policy is for the task class {self.task_class!r}, not {case.task_class!r}"
        if self.task_class_is_ambiguous(case) and self._reads_as_task_class(case.category):
            return (
                f"the policy is for the task class {self.task_class!r}, and the question names none but has "
                f"the category {shorten(case.category or '', 40)}"
            )
        if case.unknown:
            return case.unknown
        if bool(n_options) != bool(self.n_options):
            return f"the policy is for questions {'with' if self.n_options else 'without'} options"
        if not n_options and (misread := self._answer_type_objection(case)):
            return misread
        if missing := ballot.absent(ballot.members):
            return f"no readable answer from {', '.join(missing)}"
        if not ballot.has_answer:
            return (
                "every member refused"
                if ballot.refusers >= set(ballot.members)
                else "no answer leads with two votes"
            )
        if missing := ballot.absent(self.required_scouts):
            return f"no readable answer from the scout {', '.join(missing)}"
        stating = [voter for voter in self.required_confidences if voter in ballot.keys]
        if missing := [voter for voter in stating if case.answers[voter].confidence is None]:
            return f"no confidence from {', '.join(missing)}"
        if missing := [
            voter
            for voter in self.required_orders
            if voter in ballot.keys and not case.answers[voter].swapped
        ]:
            return f"no verdict in the order BA from {', '.join(missing)}"
        if n_options and n_options not in self.n_options:
            return f"the score was fitted on no question with {n_options} options"
        if self.categories is not None and case.category not in self.categories:
            which = "without a category" if case.category is None else f"of the category {case.category!r}"
            return f"the score was fitted on no question {which}"
        return None

    def _reads_as_task_class(self, category: str | None) -> bool:
        """Returns whether a category probably names another task class.

        A sheet's categories may have been imported as task classes, and later sheets can bring new ones.
        """
        if category is None or category in (self.categories or ()):
            return False
        return category in self.other_task_classes or not self.has_categories

    def _answer_type_objection(self, case: Case) -> str | None:
        """Says how an open-form question's answer type or tolerance differs from the calibration's."""
        question, answer_type = case.question, case.question.answer_type or "text"
        # A build reads an unknown answer type as text. Such a question passes only if the calibration also
        # had unknown types and was mostly text.
        if case.other_type and not (
            question.scale or (self.has_other_types and self.readings[0][0] == "text")
        ):
            return f"the answer type {shorten(case.other_type, 40)} is none of {', '.join(ANSWER_TYPES)}"
        tolerances = [tolerance for name, tolerance in self.readings if name == answer_type]
        if not tolerances:
            return f"the score was fitted on no question of the answer type {answer_type}"
        if question.scale and question.tolerance not in tolerances:
            return f"the score was fitted on no question with the tolerance {question.tolerance:g}"
        widest = max(tolerance or 0 for tolerance in tolerances)
        if answer_type in ("number", "math") and (question.tolerance or 0) > widest:
            return f"the score was fitted on no question with a tolerance above {widest:g}"
        return None
