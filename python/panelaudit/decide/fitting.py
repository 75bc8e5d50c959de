"""Fits a policy's score, and works out which questions it applies to and which slices it leaves out."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from panelaudit.decide.ballots import Ballot, fewest_votes
from panelaudit.decide.score import SPARSE_PREFIXES, Features, Scope, Score
from panelaudit.decide.slices import Exceptions, Slice
from panelaudit.rules.functions import query
from panelaudit.rules.macros import render
from panelaudit.stats.logistic import fit_logistic

_SPARSE_PRIOR = 0.35  # the spread of a sparse weight, in log-odds; the others have 1
_MAX_NEW_CATEGORY_RATE = 0.05
_MAX_READINGS = 20  # each question may have a tolerance of its own


def scope_of(
    task_class: str,
    ballots: Sequence[Ballot],
    is_fitted: bool,
    has_other_types: bool,
    other_task_classes: Sequence[str],
    has_categories: bool,
) -> Scope:
    """Describes the questions that a policy applies to, from those that it was calibrated on.

    A fitted score may rely on scouts and confidences, so its scope requires those that were always present.
    """
    categories = Counter(ballot.case.category for ballot in ballots)
    # If many categories were seen only once, a new category is normal and is admitted. If no question has a
    # category, categories are not checked at all.
    n_seen_once = sum(count == 1 for count in categories.values())
    admits_any = n_seen_once > _MAX_NEW_CATEGORY_RATE * len(ballots) or set(categories) == {None}
    stated = {
        (voter, ballot.case.answers[voter].confidence is not None)
        for ballot in ballots
        for voter in ballot.keys
        if is_fitted
    }
    questions = (ballot.case.question for ballot in ballots)
    readings = Counter((question.answer_type or "text", question.tolerance) for question in questions)
    commonest = [reading for reading, _ in readings.most_common(_MAX_READINGS)]
    # Each answer type's widest tolerance sets its limit, so it is kept even if it is rare.
    widest = dict(sorted(readings, key=lambda reading: (reading[1] or 0, reading[0])))
    return Scope(
        readings=list(dict.fromkeys([*commonest, *widest.items()])),
        has_other_types=has_other_types,
        task_class=task_class,
        other_task_classes=list(other_task_classes),
        has_categories=has_categories,
        n_options=sorted({ballot.case.question.n_options or 0 for ballot in ballots} - {0}),
        categories=None if admits_any else sorted(categories, key=lambda name: name or ""),
        required_scouts=[
            scout
            for scout in ballots[0].scouts
            if is_fitted and not any(ballot.absent([scout]) for ballot in ballots)
        ],
        required_orders=[
            voter
            for voter in ballots[0].members
            if all(ballot.case.answers[voter].swapped for ballot in ballots)
        ],
        required_confidences=sorted(voter for voter, has in stated if has and (voter, False) not in stated),
    )


def fit_score(rows: Sequence[Features], outcomes: Sequence[float]) -> Score:
    """Fits the logistic score.

    Each outcome is the share of an error, from 0 to 1. A fractional outcome counts partly as right and partly
    as wrong.
    """
    names = sorted({name for row in rows for name in row})
    places = {name: place for place, name in enumerate(names)}
    priors = np.array([_SPARSE_PRIOR if name.startswith(SPARSE_PREFIXES) else 1.0 for name in names])
    cells = [(number, places[name], value) for number, row in enumerate(rows) for name, value in row.items()]
    numbers, columns, values = zip(*cells, strict=True)
    # An extra row with no features counts as 0.1 right and 0.1 wrong. It keeps the fit finite when every
    # answer is right.
    table = csr_array((values * priors[list(columns)], (numbers, columns)), shape=(len(rows) + 1, len(names)))
    errors = np.array(outcomes, float)
    intercept, fitted = fit_logistic(table, np.append(1 - errors, 0.1), np.append(errors, 0.1))
    weights = zip(names, (fitted * priors).round(4).tolist(), strict=True)
    return Score(intercept=round(intercept, 4), weights={name: w for name, w in weights if w})


def votes_score(n_members: int) -> Score:
    """Returns a score that equals votes / (members + 1), so that votes can be used like a fitted score."""
    odds = {votes: votes / (n_members + 1 - votes) for votes in range(fewest_votes(n_members), n_members + 1)}
    return Score(intercept=0, weights={f"votes:{votes}": round(math.log(odds[votes]), 6) for votes in odds})


def exceptions_above(
    cells: Mapping[str, Any], scores: Sequence[float], threshold: float, limit: float, known: Sequence[Slice]
) -> Exceptions:
    """The `known` slices, and those that the audit's rule takes out of the questions above the threshold."""
    judged = query(
        render(Path(__file__).with_name("doubtful.sql")),
        items={**cells, "score": scores},
        chosen={"threshold": [threshold], "max_error": [limit]},
    )
    found = [Slice(kind=kind, name=name) for kind, name, is_taken_out in judged if is_taken_out]
    wholly = {(each.kind, each.name) for each in found}
    left_out = [*found, *(each for each in known if each.name and (each.kind, each.name) not in wholly)]
    for kind in sorted({each.kind for each in left_out} - {"answer"}):
        if not cells[kind].null_count:
            left_out.append(Slice(kind=kind, name=None))
    answers = [name for kind, name, _ in judged if kind == "answer"]
    return Exceptions(left_out=left_out, known_answers=answers or None)
