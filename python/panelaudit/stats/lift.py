"""The uncertainty of lift: from the choice of questions, and from a grader's mistakes.

Counts come in the order n_replicated, k_replicated, n_unreplicated, k_unreplicated.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from panelaudit.stats.draws import Draws
from panelaudit.stats.resampling import Counts, Floats, Interval, percentile_interval, resample_sums


class Sensitivity(NamedTuple):
    k_replicated_median: float
    k_replicated_low: float
    k_replicated_high: float
    k_replicated_min: float
    lift_median: float
    lift_low: float
    lift_high: float
    lift_under_one_rate: float
    n_dropped_draws: int


def bootstrap_lift(patterns: Sequence[Counts], n_questions: Counts, draws: Draws) -> Interval:
    """`patterns` holds the four counts of each pattern, and `n_questions` how many questions show it."""
    return percentile_interval(
        lift_of(resample_sums(np.array(patterns, float), draws.resamples(n_questions)))
    )


def flip_grades(
    counts: Sequence[int],
    changes: tuple[Counts, Counts],
    n_answers: Counts,
    flip_rate: float,
    n_draws: int,
    rng: np.random.Generator,
) -> Sensitivity:
    """Flips each of `n_answers` grades at random; `changes` is what a flip adds to the two k counts."""
    flipped = rng.binomial(n_answers, flip_rate, size=(n_draws, len(n_answers)))
    draws = np.repeat(np.array(counts, float)[:, None], n_draws, axis=1)
    draws[[1, 3]] += np.array(changes) @ flipped.T
    k_replicated, lifts = draws[1], lift_of(draws)
    defined = lifts[~np.isnan(lifts)]
    k_range, lift_range = percentile_interval(k_replicated), percentile_interval(lifts)
    return Sensitivity(
        float(np.median(k_replicated)),
        k_range.low,
        k_range.high,
        float(k_replicated.min()),
        float(np.median(defined)) if defined.size else np.nan,
        lift_range.low,
        lift_range.high,
        float(np.mean(defined < 1)) if defined.size else np.nan,
        lift_range.n_dropped,
    )


def lift_of(counts: Floats) -> Floats:
    n_replicated, k_replicated, n_unreplicated, k_unreplicated = counts
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray((k_replicated / n_replicated) / (k_unreplicated / n_unreplicated))
