"""Votes on a scale for many panels at once.

A panel answers with its median, and its votes are the most scores that lie within one tolerance of each
other.
"""

from dataclasses import dataclass

import numpy as np

from panelaudit.stats.resampling import Counts, Flags, Floats

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Scores:
    """`given` and `offsets` are models × questions. NaN is a missing score, or a missing gold."""

    given: Floats
    offsets: Floats
    is_right: Flags
    tolerance: Floats  # Each question has its own tolerance.

    def of(self, models: Counts, questions: slice) -> "Scores":
        grids = (self.given[models, questions], self.offsets[models, questions])
        return Scores(*grids, self.is_right[models, questions], self.tolerance[questions])


def median_vote(scores: Scores, panels: Counts, needed: int) -> tuple[Flags, Flags, Flags, Flags]:
    """Accepted, right, wrong and unknown, as panels × questions. The median is of those who answered."""
    given, window = scores.given[panels], scores.tolerance + _ROUNDING
    ordered = np.sort(given, axis=1)  # NaN sorts last
    size, n_seen = panels.shape[1], np.count_nonzero(~np.isnan(given), axis=1)
    votes = np.minimum(n_seen, 1)
    for n in range(2, size + 1):
        votes[(ordered[:, n - 1 :] - ordered[:, : size - n + 1] <= window).any(axis=1)] = n
    holders = given == _median(ordered, n_seen)[:, None]
    is_near = abs(_median(np.sort(scores.offsets[panels], axis=1), n_seen)) <= window
    is_upheld = 2 * (holders & scores.is_right[panels]).sum(axis=1) > holders.sum(axis=1)
    is_right, accepted = np.where(holders.any(axis=1), is_upheld, is_near), votes >= needed
    could_mislead = ~accepted & (votes + size - n_seen >= needed) & ~is_right
    return accepted, accepted & is_right, accepted & ~is_right, could_mislead


def _median(ordered: Floats, n_seen: Counts) -> Floats:
    middles = np.stack([np.maximum(n_seen - 1, 0) // 2, n_seen // 2], axis=1)
    return np.asarray(np.take_along_axis(ordered, middles, axis=1).mean(axis=1))
