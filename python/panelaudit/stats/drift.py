"""Permutation tests that figures are the same in two collections, corrected for their number.

A unit is a question, or a block of questions. Each test has five counts for each unit: the number of
questions that the figure is defined on, then the four that `METRICS` reads.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from panelaudit.stats.correlation import phi_and_ratio
from panelaudit.stats.lift import lift_of
from panelaudit.stats.resampling import Floats, batches

N_COUNTS = 5
_TIE = 1e-5


class Metric(NamedTuple):
    figure: Callable[[Floats], Floats]
    score: Callable[[Floats], Floats]  # the figure on a scale where it is always finite and nearly normal
    # Metrics that need no labels are grouped into families, each with one share of α.
    family: str | None = None

    @property
    def needs_labels(self) -> bool:
        return self.family is None


class Comparison(NamedTuple):
    """Tests of one metric on one set of questions. The counts are N_COUNTS × tests × units."""

    metric: str
    baseline: Floats
    current: Floats
    is_paired: bool  # unit i holds the same questions on both sides


class Shifts(NamedTuple):
    """The result of each test of a comparison. If a figure is undefined on either side, z and p are NaN."""

    baseline: Floats
    current: Floats
    z: Floats
    p_adjusted: Floats


def _rate(counts: Floats) -> Floats:
    return np.asarray(counts[1] / counts[0])


def _rate_score(counts: Floats) -> Floats:
    return np.asarray(np.arcsin(np.sqrt((counts[1] + 3 / 8) / (counts[0] + 3 / 4))))


METRICS = {
    # Counts: the correct answers.
    "accuracy": Metric(_rate, _rate_score),
    # Counts: the errors of one model, of the other, and of both. The score adds half to each cell of the 2×2.
    "phi": Metric(
        lambda counts: phi_and_ratio(*counts[:4])[0],
        lambda counts: phi_and_ratio(counts[0] + 2, counts[1] + 1, counts[2] + 1, counts[3] + 0.5)[0],
    ),
    # Counts: the unanimous errors.
    "unanimous_error": Metric(_rate, _rate_score),
    # Counts: n_replicated, k_replicated, n_unreplicated, k_unreplicated.
    "lift": Metric(
        lambda counts: lift_of(counts[1:]),
        lambda counts: np.log(lift_of(counts[1:] + np.array([1, 0.5, 1, 0.5])[:, None, None])),
    ),
    # Counts: the questions with one answer, the same answer from a pair, or one number of votes.
    "answer_share": Metric(_rate, _rate_score, "models"),
    "agreement": Metric(_rate, _rate_score, "groups of models"),
    "votes_share": Metric(_rate, _rate_score, "groups of models"),
    # Counts: a model's agreements and pairs of answers, then the other models'. The test is of the gap.
    "mate_agreement": Metric(
        lambda counts: _rate(counts[[2, 1]]),
        lambda counts: counts[1] / np.maximum(counts[2], 1) - counts[3] / np.maximum(counts[4], 1),
        "models",
    ),
    # Counts: the sum of the scores, in thousandths.
    "mean_score": Metric(
        lambda counts: _rate(counts) / 1000, lambda counts: counts[1] / np.maximum(counts[0], 1), "models"
    ),
}
_FAMILIES = {name: metric.family or name for name, metric in METRICS.items()}


def n_draws_for(alpha: float) -> int:
    """Returns enough draws that about a dozen lie beyond each family's critical value."""
    return max(2000, round(12.5 * len(set(_FAMILIES.values())) / alpha)) - 1


def find_shifts(comparisons: Sequence[tuple[Comparison, np.random.Generator]], n_draws: int) -> list[Shifts]:
    """Tests each figure for a shift.

    The chance of any false alarm at `p_adjusted` ≤ α is at most α. Within a family, each z is compared with
    the largest |z| of each draw (Westfall and Young's max-T), so correlated tests cost little more than one.
    The families share α equally, so hundreds of φ take no power from a few accuracies. Comparisons on the
    same units should get generators in the same state.
    """
    largest: dict[str, Floats] = {}
    observed = []
    shuffles = _Shuffles(n_draws)
    for comparison, rng in comparisons:
        with np.errstate(divide="ignore", invalid="ignore"):
            figure = METRICS[comparison.metric].figure
            baseline, current = (
                figure(side.sum(axis=-1, dtype=float)) for side in (comparison.baseline, comparison.current)
            )
        is_defined = ~np.isnan(baseline) & ~np.isnan(current)
        z = np.full(len(baseline), np.nan)
        if is_defined.any():
            draws = _standard_draws(comparison, is_defined, shuffles.of(comparison, rng))
            z[is_defined] = draws[:, 0]
            family = _FAMILIES[comparison.metric]
            largest[family] = np.maximum(largest.get(family, 0), np.abs(draws).max(axis=0))
        observed.append((comparison.metric, baseline, current, z))

    shifts = []
    for metric, baseline, current, z in observed:
        ordered = np.sort(largest.get(_FAMILIES[metric], np.zeros(1)))
        p = 1 - np.searchsorted(ordered, np.abs(z) - _TIE) / len(ordered)
        p_adjusted = np.where(np.isnan(z), np.nan, np.minimum(1, len(largest) * p))
        shifts.append(Shifts(baseline, current, z, p_adjusted))
    return shifts


class _Shuffles:
    """Shuffling is most of the work, so comparisons that would draw the same assignments share them."""

    def __init__(self, n_draws: int) -> None:
        self._n_draws, self._state = n_draws, ""
        self._packed: dict[tuple[int, int, bool], list[np.ndarray]] = {}

    def of(self, comparison: Comparison, rng: np.random.Generator) -> Iterator[np.ndarray]:
        if (state := str(rng.bit_generator.state)) != self._state:
            self._state, self._packed = state, {}
        n_baseline, n_current = comparison.baseline.shape[-1], comparison.current.shape[-1]
        if (key := (n_baseline, n_current, comparison.is_paired)) not in self._packed:
            self._packed[key] = [
                np.packbits(each, 1) for each in _assignments(comparison, self._n_draws, rng)
            ]
        return (np.unpackbits(each, 1, n_baseline + n_current) for each in self._packed[key])


def _standard_draws(
    comparison: Comparison, is_defined: np.ndarray, assignments: Iterator[np.ndarray]
) -> Floats:
    """Tests × (1 + draws), each row with mean 0 and variance 1. The first column is what was observed."""
    # Whole numbers under 2²⁴ add up exactly in float32, in whatever order the threads take them.
    units = np.concatenate([comparison.baseline, comparison.current], axis=-1)[:, is_defined]
    totals = units.sum(axis=-1, keepdims=True, dtype=float)
    flat = units.reshape(-1, units.shape[-1]).astype(
        np.float32 if abs(units).sum(axis=-1).max() < 2**24 else float
    )
    score = METRICS[comparison.metric].score
    parts = []
    for is_current in assignments:
        step = max(1, 2**20 // len(flat))
        for start in range(0, len(is_current), step):
            drawn = flat @ is_current[start : start + step].T.astype(flat.dtype)
            current = drawn.reshape(N_COUNTS, units.shape[1], -1).astype(float)
            baseline = totals - current
            # Without this weight, a model with more gaps on one side would seem to shift too often.
            weight = np.sqrt(current[0] * baseline[0] / totals[0])
            parts.append((score(current) - score(baseline)) * weight)
    draws = np.hstack(parts)
    # If the two sides are the same size, the mean is exactly 0, and estimating it would only break ties at
    # random.
    if comparison.baseline.shape != comparison.current.shape:
        draws -= draws.mean(axis=1, keepdims=True)
    spread = draws.std(axis=1, keepdims=True)
    return np.asarray(draws / np.where(spread > 1e-9, spread, np.inf))


def _assignments(comparison: Comparison, n_draws: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Which units count as the current collection's: as observed, then in each draw."""
    n_baseline, n_current = comparison.baseline.shape[-1], comparison.current.shape[-1]
    as_observed = np.arange(n_baseline + n_current) >= n_baseline
    yield as_observed[None]
    for size in batches(n_draws, len(as_observed)):
        if comparison.is_paired:
            is_swapped = rng.integers(2, size=(size, n_current), dtype=bool)
            yield np.hstack([is_swapped, ~is_swapped])
        else:
            yield rng.permuted(np.tile(as_observed, (size, 1)), axis=1)
