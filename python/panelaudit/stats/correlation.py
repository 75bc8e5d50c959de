"""The bootstrap over questions for every pair's φ, and for the differences that labels make to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from panelaudit.stats.draws import Draws
from panelaudit.stats.resampling import (
    Counts,
    Flags,
    Floats,
    Interval,
    distinct_columns,
    order_statistics,
    percentile_interval,
)

METRICS = ("phi", "phi_ratio")

# Past these sizes, fixed blocks of questions are drawn in place of single ones.
_MAX_PAIR_UNITS, _MAX_PATTERNS = 3_000_000, 12_000
_MIN_BLOCKS, _MAX_BLOCKS = 200, 1000


class PhiDraws(NamedTuple):
    low: Floats  # for each pair, in the order of itertools.combinations
    high: Floats
    differences: list[dict[str, Interval]]  # for each labelling, by metric
    n_blocks: int | None  # None where single questions were drawn


def bootstrap_phi(wrong: Flags, graded: Flags, labellings: Sequence[Counts], draws: Draws) -> PhiDraws:
    """`wrong` and `graded` are models × questions, in random order. In a labelling, -1 is no label."""
    n_models = len(wrong)
    units, n_each, n_blocks = _units(np.vstack([wrong, graded]), n_models * (n_models - 1) // 2)
    wrong_bits, graded_bits = units[:n_models], units[n_models:]
    weights = np.vstack([counts.astype(np.float32) for counts in draws.resamples(n_each)])

    def totals(bits: Counts) -> Floats:
        # Whole numbers under 2²⁴ add up exactly in float32, in whatever order the threads take them.
        return np.asarray(np.bitwise_count(bits).sum(axis=-1, dtype=np.float32) @ weights.T)

    # Where no answer is missing, only the count of shared errors depends on the pair.
    margins = totals(units[: n_models + 1]) if graded.all() else None
    # For each labelling and metric: the sum and count of defined values, over same-label and other pairs.
    sums = np.zeros((len(labellings), len(METRICS), 2, 2, draws.n))
    ends = []
    for a in range(n_models - 1):
        wrong_a, graded_a, wrong_b, graded_b = (
            wrong_bits[a],
            graded_bits[a],
            wrong_bits[a + 1 :],
            graded_bits[a + 1 :],
        )
        if margins is None:
            n, n_a, n_b = totals(graded_a & graded_b), totals(wrong_a & graded_b), totals(graded_a & wrong_b)
        else:
            n, n_a, n_b = margins[-1], margins[a], margins[a + 1 : -1]
        metrics = phi_and_ratio(n, n_a, n_b, totals(wrong_a & wrong_b))
        ends.append(order_statistics(metrics[0]))
        if labellings:
            sides = np.array([_sides(codes[a], codes[a + 1 :]) for codes in labellings], float)
            is_defined = ~np.isnan(metrics[0])
            sums[:, :, 1] += (sides @ is_defined)[:, None]
            for index, values in enumerate(metrics):
                sums[:, index, 0] += sides @ np.where(is_defined, values, 0)

    with np.errstate(invalid="ignore"):
        means = sums[:, :, 0] / sums[:, :, 1]
    differences = [
        {
            metric: percentile_interval((same - other).round(10))
            for metric, (same, other) in zip(METRICS, rows, strict=True)
        }
        for rows in means
    ]
    low, high = np.hstack(ends)
    return PhiDraws(low, high, differences, n_blocks)


def _units(flags: Flags, n_pairs: int) -> tuple[Counts, Counts, int | None]:
    """Returns the units to resample as rows × units × bytes, their counts, and any number of blocks."""
    patterns, _, n_questions = distinct_columns(flags)
    affordable = max(_MIN_BLOCKS, min(_MAX_PATTERNS, _MAX_PAIR_UNITS // n_pairs))
    size = flags.shape[1] // min(affordable, _MAX_BLOCKS)
    if len(n_questions) <= affordable or size == 1:
        return np.ascontiguousarray(patterns).view(np.uint8)[..., None], n_questions, None
    blocks = np.pad(flags, ((0, 0), (0, -flags.shape[1] % size))).reshape(len(flags), -1, size)
    return np.packbits(blocks, axis=-1), np.ones(blocks.shape[1], int), blocks.shape[1]


def phi_and_ratio(n: Floats, n_a: Floats, n_b: Floats, n_both: Floats) -> tuple[Floats, Floats]:
    n, n_a, n_b = n.astype(float), n_a.astype(float), n_b.astype(float)
    by_chance = n_a * n_b
    excess = n * n_both - by_chance
    with np.errstate(invalid="ignore"):
        return excess / np.sqrt(by_chance * (n - n_a) * (n - n_b)), excess / (
            n * np.minimum(n_a, n_b) - by_chance
        )


def _sides(code: int, others: Counts) -> tuple[Flags, Flags]:
    are_labelled = (code >= 0) & (others >= 0)
    return are_labelled & (others == code), are_labelled & (others != code)
