"""Chooses a score threshold with a bound on the error above it, by fixed-sequence testing.

Each threshold is a hypothesis, "the error above it exceeds the target", and has an exact binomial test.
Tested in an order fixed beforehand, and stopped at the first that stands, they need no correction: a false
rejection must begin with the first true hypothesis in the order, whose test has its own level.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

Floats = NDArray[np.float64]

CONFIDENCE = 0.95

# Steps after the first are held to less than the 5% allowed. Without this margin the threshold ends so near
# the target that a finite batch of new questions often passes it.
_LATER_LEVEL = 0.03
_N_STEPS = 50


def fewest_to_certify(max_error: float) -> int:
    """The number of answers, all right, that show an error of at most `max_error`."""
    return math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-max_error))


def testing_order(scores: Floats, scale: float, max_error: float) -> Floats:
    """Thresholds from the one likeliest to pass down to 0, chosen from other questions than the test's.

    `scores` are those questions' estimated chances of being right, and the test has `scale` times as many.
    Starting at the top would stop the sequence at once: too few questions lie there to show anything.
    """
    ranked = np.sort(scores)[::-1]
    steps = np.unique(ranked[np.ceil(np.linspace(0, len(ranked), _N_STEPS + 1)[1:]).astype(int) - 1])[::-1]
    n_above = np.searchsorted(-ranked, -steps, side="right")
    errors = 1 - np.cumsum(ranked)[n_above - 1] / n_above
    n_expected = n_above * scale
    is_enough = n_expected >= min(1.5 * fewest_to_certify(max_error), n_expected[-1])
    margins = np.where(is_enough, (max_error - errors) * np.sqrt(n_expected), -np.inf)
    return np.append(steps[:-1], 0.0)[margins.argmax() :]


def lowest_safe_threshold(
    order: Floats, scores: Floats, is_wrong: NDArray[np.bool_], max_error: float
) -> float | None:
    """The last of `order` that passes. Equal scores are on one side of every threshold."""
    safe = None
    for threshold in order:
        wrong = is_wrong[scores >= threshold]
        level = 1 - CONFIDENCE if safe is None else _LATER_LEVEL
        if not len(wrong) or bdtr(int(wrong.sum()), len(wrong), max_error) > level:
            break
        safe = float(threshold)
    return safe
