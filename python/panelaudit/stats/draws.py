"""The random draws of one row of a table.

Making draws is most of the cost of a small sample, so small samples of one size share theirs. Each row's
draws are as random as its own would be, and depend on no other row.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from panelaudit.stats.resampling import Counts, count_batches, resample_counts, stream

# With these limits, a cache holds at most 130 MB.
_MAX_SHARED_QUESTIONS, _MAX_SHARED_CELLS, _SIZES_KEPT = 255, 2**19, 128


class Draws:
    def __init__(self, n: int, seed: int, *key: object) -> None:
        self.n, self.seed, self.key = n, seed, key
        self._n_shuffled = 0

    @cached_property
    def rng(self) -> np.random.Generator:
        return stream(self.seed, *self.key)

    def are_shared(self, n_questions: int) -> bool:
        return n_questions <= _MAX_SHARED_QUESTIONS and n_questions * self.n <= _MAX_SHARED_CELLS

    def resamples(self, n_questions: Counts) -> Iterator[Counts]:
        """How often each pattern comes up in each bootstrap sample, in batches of draws × patterns."""
        ends = np.concatenate([[0], n_questions.cumsum()])
        if not self.are_shared(ends[-1]):
            yield from count_batches(n_questions, self.n, self.rng)
            return
        before = _drawn_before(self.seed, self.n, int(ends[-1])).take(ends, axis=0)
        yield (before[1:] - before[:-1]).T

    def shuffled_sums(self, scores: Counts) -> Counts:
        """In each shared shuffle, the sum of `scores[question, the question that takes its place]`."""
        sums = scores.take(_shuffles(self.seed, self.n, len(scores))).sum(axis=0, dtype=scores.dtype)
        # A row may add up several of these sums. Later ones are permuted, or they would all be correlated.
        self._n_shuffled += 1
        return self.rng.permutation(sums) if self._n_shuffled > 1 else sums


@lru_cache(_SIZES_KEPT)
def _drawn_before(seed: int, n_draws: int, n_questions: int) -> Counts:
    """Returns places × draws: how many of the resampled questions lie before each place."""
    counts = resample_counts(np.ones(n_questions, int), n_draws, stream(seed, "resample", n_questions))
    before = np.zeros((n_questions + 1, n_draws), np.uint8)
    before[1:] = counts.cumsum(axis=1).T
    return before


@lru_cache(_SIZES_KEPT)
def _shuffles(seed: int, n_draws: int, n_questions: int) -> Counts:
    """Returns questions × draws. Each draw is a permutation, as flat indexes into a square table."""
    places = np.arange(n_questions)
    orders = stream(seed, "shuffle", n_questions).permuted(np.tile(places, (n_draws, 1)), axis=1)
    return np.ascontiguousarray((orders + places * n_questions).T, np.uint16)
