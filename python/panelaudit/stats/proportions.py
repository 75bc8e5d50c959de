"""Comparisons of two rates. An undefined result is NaN."""

from collections.abc import Sequence

import numpy as np
from scipy.special import betainc, chdtrc, ndtri

from panelaudit.stats.resampling import Counts, Floats, Interval, percentile_interval


def wilson(k: Counts, n: Counts) -> tuple[Floats, Floats]:
    """The ends of the 95% Wilson interval, for counts that never pass through SQL."""
    z = ndtri(0.975)
    with np.errstate(invalid="ignore"):
        spread = z * np.sqrt(k * (n - k) / n + z * z / 4)
    centre, width = k + z * z / 2, n + z * z
    return np.clip((centre - spread) / width, 0, 1), np.clip((centre + spread) / width, 0, 1)


def mcnemar_exact(n_first_only: float, n_second_only: float) -> float:
    """The two-sided binomial test on the discordant pairs. Weighted counts need not be whole."""
    fewer, more = sorted((n_first_only, n_second_only))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else np.nan


def paired_interval(n_first_only: Floats, n_second_only: Floats, n_pairs: Floats) -> tuple[Floats, Floats]:
    """The 95% interval of the first rate less the second, on the same questions (Bonett and Price 2012).

    One question is added on each side, so that two judges who never differed are not certainly equal.
    """
    first, second = (n_first_only + 1) / (n_pairs + 2), (n_second_only + 1) / (n_pairs + 2)
    margin = ndtri(0.975) * np.sqrt((first + second - (first - second) ** 2) / (n_pairs + 2))
    return np.maximum(first - second - margin, -1), np.minimum(first - second + margin, 1)


def mcnemar_asymptotic(n_first_only: int, n_second_only: int) -> float:
    """χ² on one degree of freedom, with no continuity correction."""
    n_discordant = n_first_only + n_second_only
    return float(chdtrc(1, (n_first_only - n_second_only) ** 2 / n_discordant)) if n_discordant else np.nan


def same_mix_p(first: Sequence[int], second: Sequence[int]) -> float:
    """Pearson's χ² test that two sets of counts over the same kinds come from one mix."""
    counts = np.array([first, second], float)
    counts = counts[:, counts.any(axis=0)]
    if not counts.any(axis=1).all():
        return np.nan
    if counts.shape[1] == 1:
        return 1.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return float(chdtrc(counts.shape[1] - 1, ((counts - expected) ** 2 / expected).sum()))


def bootstrap_difference(
    k_first: int, n_first: int, k_second: int, n_second: int, n_draws: int, rng: np.random.Generator
) -> Interval:
    """The first rate less the second, on separate questions."""
    first = rng.binomial(n_first, k_first / n_first, n_draws) / n_first
    second = rng.binomial(n_second, k_second / n_second, n_draws) / n_second
    return percentile_interval(first - second)


def bootstrap_paired_difference(
    n_first_only: int, n_second_only: int, n_pairs: int, n_draws: int, rng: np.random.Generator
) -> Interval:
    """The first rate less the second, on the same questions."""
    counts = np.array([n_first_only, n_second_only, n_pairs - n_first_only - n_second_only])
    drawn = rng.multinomial(n_pairs, counts / n_pairs, n_draws)
    return percentile_interval((drawn[:, 0] - drawn[:, 1]) / n_pairs)
