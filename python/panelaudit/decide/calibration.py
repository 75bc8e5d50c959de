"""Finds a policy by two routes, which share the 5%: a threshold on the votes alone, or on a fitted score.

The votes need no fitting, so every label tests them. The score's weights, its scope and the order of its
tests come from one part of the questions, which is what makes the other part a fair sample.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from panelaudit.decide.ballots import Ballot
from panelaudit.decide.fitting import fit_score, scope_of, votes_score
from panelaudit.decide.policy import FORMAT, Evidence, Policy
from panelaudit.decide.reading import Reading
from panelaudit.decide.score import Scope, Score, features
from panelaudit.errors import DataError, UsageError
from panelaudit.rules import rules_digest
from panelaudit.rules.coder import strings
from panelaudit.rules.functions import query
from panelaudit.rules.macros import render
from panelaudit.stats.risk_control import (
    CONFIDENCE,
    Step,
    fewest_to_certify,
    first_to_test,
    last_safe,
    thresholds_of,
)

_FIT_SHARE = 0.35  # the score has few weights to learn, while the test gains from every question
_ERRORS_TRIED = [step / 200 for step in range(1, 101)]
# The votes' part of the 5%. With few labels a score seldom wins, and with many it nearly always does.
_VOTES_LEVELS = (0.04, 0.01)
_MANY_LABELS = 1000


@dataclass(frozen=True)
class Example:
    ballot: Ballot  # no member is missing
    is_right: bool | None  # false too where nobody could grade the panel's answer; None without a label
    stratum: str = ""  # these three as in the estimator
    layer: str | None = "own"
    group_id: str | None = None


@dataclass(frozen=True)
class Labelled:
    collection: str
    task_class: str
    panel: str
    examples: Sequence[Example]
    unlabelled: Sequence[Example] = ()  # they weigh the labels
    reading: Reading = field(default_factory=Reading)
    lenient_votes: int = 0  # with so many votes or fewer, the panel is lenient
    other_task_classes: Sequence[str] = ()
    has_categories: bool = True  # even where they are not used


class _Route(NamedTuple):
    scope: Scope
    score: Score
    steps: list[Step]
    n_items: int
    n_fitted: int  # labels; 0 for the votes


class Calibration:
    def __init__(self, labelled: Labelled, seed: int = 1) -> None:
        self.labelled, self._seed = labelled, seed
        if not any(map(_is_agreed, labelled.examples)):
            raise DataError(
                f"no error level can be met: {len(labelled.examples):,} labelled questions have an answer "
                f"from every member of {labelled.panel!r}, and on none of those do two agree"
            )
        self.votes_level = _VOTES_LEVELS[len(labelled.examples) >= _MANY_LABELS]
        everything = (*labelled.examples, *labelled.unlabelled)
        self._has_other_types = any(each.ballot.case.other_type for each in everything)
        self._votes = self._votes_route()
        first, second = self._parts()
        agreed = [example for example in first if _is_agreed(example) and example.is_right is not None]
        self._fitted: _Route | None = None
        if agreed:
            rows = [features(example.ballot) for example in agreed]
            score = fit_score(rows, [bool(example.is_right) for example in agreed])
            scope = self._scope(first, is_fitted=True)
            self._fitted_scores = np.array([score.of(found) for found in rows])
            steps = self._steps(scope, score, second, thresholds_of(self._fitted_scores).tolist())
            n_fitted = sum(example.is_right is not None for example in first)
            self._fitted = _Route(scope, score, steps, len(second), n_fitted)

    def _scope(self, examples: Sequence[Example], is_fitted: bool) -> Scope:
        labelled, ballots = self.labelled, [each.ballot for each in examples]
        others, has_categories = labelled.other_task_classes, labelled.has_categories
        return scope_of(
            labelled.task_class, ballots, is_fitted, self._has_other_types, others, has_categories
        )

    def _votes_route(self) -> _Route:
        everything = [*self.labelled.examples, *self.labelled.unlabelled]
        scope = self._scope(self.labelled.examples, is_fitted=False)
        n_members = len(everything[0].ballot.members)
        score = votes_score(n_members)
        thresholds = [score.of({f"votes:{votes}": 1}) for votes in range(2, n_members + 1)]
        return _Route(scope, score, self._steps(scope, score, everything, thresholds), len(everything), 0)

    def _parts(self) -> tuple[list[Example], list[Example]]:
        """The labels to fit on, and all the questions of the other part. A group is never split."""
        places = sorted(map(self._place, self.labelled.examples))
        cut = places[min(round(len(places) * _FIT_SHARE), len(places) - 1)]
        first = [each for each in self.labelled.examples if self._place(each) < cut]
        everything = (*self.labelled.examples, *self.labelled.unlabelled)
        second = [each for each in everything if self._place(each) >= cut]
        return sorted(first, key=lambda each: (self._place(each), each.ballot.case.question_id)), second

    def _place(self, example: Example) -> bytes:
        """By hash, so that neither the files' order nor the labels choose a question's part."""
        name = example.group_id or example.ballot.case.question_id
        return hashlib.sha256(f"{self._seed}:{name}".encode()).digest()

    def _steps(
        self, scope: Scope, score: Score, examples: Sequence[Example], thresholds: Sequence[float]
    ) -> list[Step]:
        ballots = [each.ballot for each in examples]
        items = {
            "score": [-1.0 if scope.objection(ballot) else score.of(features(ballot)) for ballot in ballots],
            "stratum": strings(each.stratum for each in examples),
            "layer": strings(each.layer for each in examples),
            "group_id": strings(each.group_id for each in examples),
            "outcome": pa.array(
                [None if each.is_right is None else 1 - each.is_right for each in examples], pa.int32()
            ),
            "is_unanimous": [ballot.votes == len(ballot.members) for ballot in ballots],
            "is_barred": [(ballot.votes or 0) <= self.labelled.lenient_votes for ballot in ballots],
        }
        sql = render(Path(__file__).with_name("steps.sql"))
        return [Step(*row) for row in query(sql, items=items, thresholds={"threshold": thresholds})]

    def policy(self, max_error: float) -> Policy | None:
        """Of those that pass, the one that certifies most. None where the data can't show so low an error."""
        if not 0 < max_error < 1:
            raise UsageError(f"the error must be a fraction between 0 and 1, not {max_error}")
        passed = [(route, step) for route, step in self._tests(max_error) if step]
        if not passed:
            return None
        route, step = max(passed, key=lambda pair: pair[1].n_items / pair[0].n_items)
        labelled = self.labelled
        ballots = [each.ballot for each in (*labelled.examples, *labelled.unlabelled)]
        evidence = Evidence(
            collection=labelled.collection,
            seed=self._seed,
            votes=dict(sorted(Counter(ballot.votes for ballot in ballots if ballot.votes).items())),
            n_fitted=route.n_fitted,
            n_tested=len(labelled.examples) - route.n_fitted,
            n_certified=step.n_labels,
            n_wrong=step.n_wrong,
            coverage=round(step.n_items / route.n_items, 4),
            error=round(step.error, 6),
        )
        return Policy(
            format=FORMAT,
            panel=labelled.panel,
            members=list(ballots[0].members),
            scouts=list(ballots[0].scouts) if route.n_fitted else [],
            max_error=max_error,
            confidence=CONFIDENCE,
            threshold=step.threshold,
            calibration=evidence,
            rules=rules_digest(),
            scope=route.scope,
            score=route.score,
            reading=labelled.reading,
        )

    def _tests(self, max_error: float) -> Iterator[tuple[_Route, Step | None]]:
        # In a large panel, the highest votes may have too few labels to pass even without an error.
        fewest = fewest_to_certify(max_error, self.votes_level)
        steps = [step for step in self._votes.steps if step.n_labels >= fewest]
        yield self._votes, last_safe(steps, max_error, self.votes_level)
        if route := self._fitted:
            level, scale = 1 - CONFIDENCE - self.votes_level, len(self.labelled.examples) / route.n_fitted - 1
            first = first_to_test(self._fitted_scores, scale, max_error, level)
            yield (
                route,
                last_safe([step for step in route.steps if step.threshold <= first], max_error, level),
            )

    def curve(self) -> list[Policy]:
        """The policy for each error level that can be met, in steps of half a point up to 50%."""
        return [policy for max_error in _ERRORS_TRIED if (policy := self.policy(max_error))]

    def unanimity(self) -> Step | None:
        """What certifying whatever all members agree on would come to, where a label speaks for it."""
        n_members = len(self.labelled.examples[0].ballot.members)
        top = self._votes.score.of({f"votes:{n_members}": 1})
        return next((step for step in self._votes.steps if step.threshold == top and step.n_labels), None)

    @property
    def n_items(self) -> int:
        return self._votes.n_items


def _is_agreed(example: Example) -> bool:
    return (example.ballot.votes or 0) >= 2
