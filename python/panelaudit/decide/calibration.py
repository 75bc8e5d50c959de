"""Finds a policy by two routes: a threshold on the votes alone, or a threshold on a fitted score.

The routes share the 5% chance that the guarantee fails. The votes need no fitting, so every label is used to
test them. The score's weights, its scope and the order of its tests come from one part of the questions, so
the other part is a fair sample to test it on.
Doubtful slices are taken out after the test, since the labels that chose them would flatter what is left.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from panelaudit.decide.examples import Example, Labelled, as_cells
from panelaudit.decide.fitting import exceptions_above, fit_score, scope_of, votes_score
from panelaudit.decide.policy import FORMAT, INVERTING_FORMAT, Evidence, Policy
from panelaudit.decide.score import Scope, Score, features
from panelaudit.decide.slices import Exceptions, Slice
from panelaudit.errors import DataError, UsageError
from panelaudit.rules import rules_digest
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
# The votes route gets this much of the 5%, first with few labels and then with many. A fitted score seldom
# wins with few labels, and nearly always wins with many.
_VOTES_LEVELS = (0.04, 0.01)
_MANY_LABELS = 1000
# A fitted score uses up all the error allowed, so about half of its slices lie just over the limit. A slice
# is therefore judged against this multiple of the limit.
_SCORE_DOUBT_FACTOR = 2
_MAX_CATEGORIES_KEPT = 200  # The policy stores this many categories for the drift test.


class _Route(NamedTuple):
    scope: Scope
    score: Score
    steps: list[Step]
    n_items: int
    n_fitted: int  # The number of labels that the score was fitted on. It is 0 for the votes route.


class _Choice(NamedTuple):
    route: _Route
    step: Step
    exceptions: Exceptions
    coverage: float


class Calibration:
    def __init__(self, labelled: Labelled, seed: int = 1) -> None:
        self.labelled, self._seed = labelled, seed
        if not any(each.ballot.has_answer for each in labelled.examples):
            raise DataError(
                f"no error level can be met: {len(labelled.examples):,} labelled questions have an answer "
                f"from every member of {labelled.panel!r}, but none has one that could be accepted"
            )
        self.votes_level = _VOTES_LEVELS[len(labelled.examples) >= _MANY_LABELS]
        self._has_other_types = any(each.ballot.case.other_type for each in labelled.everything)
        self._all_scores: dict[int, list[float]] = {}  # The key is the route's `n_fitted`.
        self._votes = self._votes_route()
        first, second = self._parts()
        agreed = [example for example in first if example.ballot.has_answer and example.is_right is not None]
        self._fitted: _Route | None = None
        if agreed:
            rows = [features(example.ballot) for example in agreed]
            score = fit_score(rows, [example.outcome or 0 for example in agreed])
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
        everything = self.labelled.everything
        scope = self._scope(self.labelled.examples, is_fitted=False)
        n_members = len(everything[0].ballot.members)
        score = votes_score(n_members)
        thresholds = [score.of({votes: 1}) for votes in score.weights]
        return _Route(scope, score, self._steps(scope, score, everything, thresholds), len(everything), 0)

    def _parts(self) -> tuple[list[Example], list[Example]]:
        """Splits the questions into labelled ones to fit on and the part to test on. A group stays whole."""
        places = sorted(map(self._split_key, self.labelled.examples))
        cut = places[min(round(len(places) * _FIT_SHARE), len(places) - 1)]
        first = [each for each in self.labelled.examples if self._split_key(each) < cut]
        second = [each for each in self.labelled.everything if self._split_key(each) >= cut]
        return sorted(first, key=lambda each: (self._split_key(each), each.ballot.case.question_id)), second

    def _split_key(self, example: Example) -> bytes:
        """Orders questions by a hash, so that neither file order nor labels decide a question's part."""
        name = example.group_id or example.ballot.case.question_id
        return hashlib.sha256(f"{self._seed}:{name}".encode()).digest()

    def _steps(
        self, scope: Scope, score: Score, examples: Sequence[Example], thresholds: Sequence[float]
    ) -> list[Step]:
        ballots = [each.ballot for each in examples]
        items = as_cells(examples) | {
            "score": _scores(scope, score, examples),
            "is_unanimous": [ballot.votes == len(ballot.members) for ballot in ballots],
            "is_barred": [(ballot.votes or 0) <= self.labelled.lenient_votes for ballot in ballots],
        }
        sql = render(Path(__file__).with_name("steps.sql"))
        return [Step(*row) for row in query(sql, items=items, thresholds={"threshold": thresholds})]

    def policy(self, max_error: float) -> Policy | None:
        """Returns the policy that certifies most among those that pass their test.

        Returns None if the data cannot show so low an error.
        """
        if not 0 < max_error < 1:
            raise UsageError(f"the error must be a fraction between 0 and 1, not {max_error}")
        # Each route keeps out the slices that were taken out before it: first the audit's, and then, for the
        # fitted score, those of the votes route.
        left_out = list(self.labelled.taken_out) if max_error <= self.labelled.audited_error else []
        choices = []
        for route, step in self._tests(max_error):
            if step:
                limit = max_error * (_SCORE_DOUBT_FACTOR if route.n_fitted else 1)
                choices.append(self._choice(route, step, limit, left_out))
                left_out = choices[-1].exceptions.left_out
        best = max(choices, key=lambda choice: choice.coverage, default=None)
        if best is None or not best.coverage:
            return None
        route, step, labelled = best.route, best.step, self.labelled
        ballots = [each.ballot for each in labelled.everything]
        categories = Counter(sorted(ballot.case.category for ballot in ballots if ballot.case.category))
        evidence = Evidence(
            collection=labelled.collection,
            seed=self._seed,
            votes=dict(sorted(Counter(ballot.votes for ballot in ballots if ballot.votes).items())),
            n_fitted=route.n_fitted,
            n_tested=len(labelled.examples) - route.n_fitted,
            n_certified=step.n_labels,
            n_wrong=step.n_wrong,
            coverage=round(best.coverage, 4),
            error=round(step.error, 6),
            categories=dict(categories.most_common(_MAX_CATEGORIES_KEPT)),
        )
        return Policy(
            format=INVERTING_FORMAT if labelled.reading.inverts else FORMAT,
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
            exceptions=best.exceptions,
            costs=dict(labelled.costs),
        )

    def _choice(self, route: _Route, step: Step, limit: float, left_out: Sequence[Slice]) -> _Choice:
        """Takes the `left_out` slices, and those doubtful at `limit`, out of a step that passed its test."""
        everything = self.labelled.everything
        if route.n_fitted not in self._all_scores:
            self._all_scores[route.n_fitted] = _scores(route.scope, route.score, everything)
        scores = self._all_scores[route.n_fitted]
        exceptions = exceptions_above(self._cells, scores, step.threshold, limit, left_out)
        above = [each for each, score in zip(everything, scores, strict=True) if score >= step.threshold]
        n_kept = sum(exceptions.objection(each.ballot) is None for each in above)
        return _Choice(route, step, exceptions, step.n_items / route.n_items * n_kept / len(above))

    @cached_property
    def _cells(self) -> dict[str, Any]:
        return as_cells(self.labelled.everything)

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

    def curve(self, above: float = 0) -> Iterator[Policy]:
        """The policy for each error level that can be met, in steps of half a point up to 50%."""
        return filter(None, (self.policy(max_error) for max_error in _ERRORS_TRIED if max_error > above))

    def unanimity(self) -> Step | None:
        """Returns the result of certifying every unanimous answer, or None if none of them has a label."""
        n_members = len(self.labelled.examples[0].ballot.members)
        top = self._votes.score.of({f"votes:{n_members}": 1})
        return next((step for step in self._votes.steps if step.threshold == top and step.n_labels), None)

    @property
    def plain_rule(self) -> str:
        """The name that messages use for the rule that `unanimity` measures."""
        is_alone = len(self.labelled.examples[0].ballot.members) == 1
        return "taking every verdict" if is_alone else "plain unanimity"

    @property
    def n_items(self) -> int:
        return self._votes.n_items


def _scores(scope: Scope, score: Score, examples: Sequence[Example]) -> list[float]:
    """Scores each example. One outside the scope gets -1, which is below every threshold."""
    return [-1.0 if scope.objection(each.ballot) else score.of(features(each.ballot)) for each in examples]
