"""P-values for a family of differences."""

import numpy as np
from scipy.special import stdtr

from panelaudit.stats.resampling import Floats


def two_sided_p(t: Floats, df: Floats) -> Floats:
    """Without a degree of freedom there is no evidence, and p is 1."""
    return np.where(df >= 1, 2 * stdtr(np.maximum(df, 1), -abs(t)), 1.0)


def holm(p_values: Floats, n_in_family: int | None = None) -> Floats:
    """Applies Holm's correction. Tests of the family that are not among these count as having a p of 1."""
    order = np.argsort(p_values)
    n_left = (n_in_family or len(order)) - np.arange(len(order))
    corrected = np.empty_like(p_values)
    corrected[order] = np.maximum.accumulate(p_values[order] * n_left)
    return np.minimum(corrected, 1)
