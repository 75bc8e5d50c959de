"""What all the resampling shares: random streams, draws over patterns, intervals and p-values."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

_BATCH_CELLS = 2**22
# One binomial draw costs about as much as drawing this many single questions.
_QUESTIONS_PER_BINOMIAL = 8


class Interval(NamedTuple):
    low: float
    high: float
    n_dropped: int


def stream(seed: int, *key: object) -> np.random.Generator:
    """A generator that depends on the seed and the key alone."""
    digest = hashlib.sha256(json.dumps([seed, *key]).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


def batches(n_draws: int, cells_per_draw: int) -> Iterator[int]:
    """Splits the draws so that memory stays bounded."""
    size = max(1, _BATCH_CELLS // max(1, cells_per_draw))
    for start in range(0, n_draws, size):
        yield min(size, n_draws - start)


def distinct_columns(flags: Flags) -> tuple[Flags, Counts, Counts]:
    """Returns the distinct columns, each column's index among them, and how often each occurs."""
    packed = np.ascontiguousarray(np.packbits(flags, axis=0).T)
    keys = packed.view(np.uint8 if packed.shape[1] == 1 else f"V{packed.shape[1]}").ravel()
    _, first, which, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    return flags[:, first], which, counts


def resample_counts(n_questions: Counts, n_draws: int, rng: np.random.Generator) -> Counts:
    """Draws the questions with replacement; returns how often each pattern came up, as draws × patterns."""
    total, n_patterns = int(n_questions.sum()), len(n_questions)
    if total > _QUESTIONS_PER_BINOMIAL * n_patterns:
        return rng.multinomial(total, n_questions / total, size=n_draws)
    drawn = np.repeat(np.arange(n_patterns), n_questions).take(rng.integers(total, size=(n_draws, total)))
    drawn += np.arange(n_draws)[:, None] * n_patterns
    return np.bincount(drawn.ravel(), minlength=n_draws * n_patterns).reshape(n_draws, n_patterns)


def count_batches(n_questions: Counts, n_draws: int, rng: np.random.Generator) -> Iterator[Counts]:
    """`resample_counts`, a batch of draws at a time."""
    for size in batches(n_draws, _QUESTIONS_PER_BINOMIAL * len(n_questions)):
        yield resample_counts(n_questions, size, rng)


def resample_sums(values: Floats, resamples: Iterable[Counts]) -> Floats:
    """The bootstrap totals of each row of `values` (quantities × patterns), as quantities × draws."""
    return np.hstack([values @ counts.T.astype(float) for counts in resamples])


def order_statistics(draws: Floats) -> tuple[Floats, Floats]:
    """The 2.5% and 97.5% points along the last axis. They may be infinite; NaN draws don't count."""
    ordered = np.sort(draws, axis=-1)  # NaN sorts last
    n_valid = np.count_nonzero(~np.isnan(ordered), axis=-1, keepdims=True)
    outside = np.maximum(n_valid - 1, 0) // 40
    low = np.take_along_axis(ordered, outside, axis=-1)
    high = np.take_along_axis(ordered, n_valid - 1 - outside, axis=-1)
    return low[..., 0], high[..., 0]


def percentile_interval(draws: Floats) -> Interval:
    """`order_statistics` of one set of draws."""
    ordered, n_dropped = np.sort(draws), int(np.count_nonzero(np.isnan(draws)))
    last = len(draws) - n_dropped - 1
    outside = max(last, 0) // 40
    return Interval(float(ordered[outside]), float(ordered[last - outside]), n_dropped)


def sampled_p(is_hit: Flags) -> float:
    """The observed result counts as one draw, so the p-value is never zero."""
    return (1 + int(is_hit.sum())) / (1 + len(is_hit))
