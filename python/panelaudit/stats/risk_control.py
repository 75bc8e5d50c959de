"""Chooses a threshold with a bound on the error above it, by fixed-sequence testing.

Each threshold is a hypothesis, "the error above it exceeds the target", with an exact binomial test. The
tests run in an order fixed beforehand and stop at the first hypothesis that is not rejected. They need no
correction, since any false rejection must begin with the first true hypothesis in the order.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from panelaudit.stats.resampling import Floats

CONFIDENCE = 0.95

_N_STEPS = 50


class Step(NamedTuple):
    """The questions at or above a threshold."""

    threshold: float
    n_items: int
    n_labels: int
    n_wrong: int
    error: float  # This is the weighted error in the strata that have labels.
    size: float  # the number of independent random labels that these are worth
    unseen_rate: float = 0
    is_barred: bool = False  # A barred step cannot pass, whatever its error.
    least_bound: float = 0  # The labels come from too few groups to show an error below this.


def fewest_to_certify(max_error: float, level: float) -> int:
    """The number of answers, all right, that show an error of at most `max_error`."""
    return math.ceil(math.log(level) / math.log1p(-max_error))


def thresholds_of(scores: Floats) -> Floats:
    """Returns up to 50 thresholds that split the scores evenly, from the highest down. The last is 0."""
    return np.append(_cuts(np.sort(scores)[::-1])[:-1], 0.0)


def first_to_test(scores: Floats, scale: float, max_error: float, level: float) -> float:
    """The threshold that is likeliest to pass, chosen from other questions than the test's.

    `scores` are those questions' estimated chances of being right, and the test has `scale` times as many.
    Starting at the top would stop the sequence at once: too few questions lie there to show anything.
    """
    ranked = np.sort(scores)[::-1]
    n_above = np.searchsorted(-ranked, -_cuts(ranked), side="right")
    errors = 1 - np.cumsum(ranked)[n_above - 1] / n_above
    n_expected = n_above * scale
    is_enough = n_expected >= min(1.5 * fewest_to_certify(max_error, level), n_expected[-1])
    margins = np.where(is_enough, (max_error - errors) * np.sqrt(n_expected), -np.inf)
    return float(thresholds_of(scores)[margins.argmax()])


def last_safe(steps: Iterable[Step], max_error: float, level: float) -> Step | None:
    """Returns the last step that passes before the first one that fails."""
    safe = None
    for step in steps:
        if step.is_barred or step.least_bound > max_error or _p_value(step, max_error) > level:
            break
        # A lower threshold that adds no question would only let in a kind that was never seen.
        if safe is None or step.n_items > safe.n_items:
            safe = step
    return safe


def _p_value(step: Step, max_error: float) -> float:
    """Returns the binomial's lower tail at the effective size. Strata without labels count as wrong."""
    if step.unseen_rate >= max_error or step.error >= 1 or not step.size:
        return 1
    allowed = (max_error - step.unseen_rate) / (1 - step.unseen_rate)
    return float(betainc(step.size * (1 - step.error), step.size * step.error + 1, 1 - allowed))


def _cuts(ranked: Floats) -> Floats:
    return np.unique(ranked[np.ceil(np.linspace(0, len(ranked), _N_STEPS + 1)[1:]).astype(int) - 1])[::-1]
