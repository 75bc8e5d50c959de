"""The permutation test of whether models that share a label are more alike than others."""

import sys
from collections.abc import Iterator
from itertools import combinations
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from panelaudit.stats.resampling import Counts, Floats, batches, sampled_p

MAX_EXACT_ASSIGNMENTS = 100_000
_TIE = 1e-12


class LabelTest(NamedTuple):
    p_value: float
    n_assignments: float
    is_exact: bool
    n_models: int


def permute_labels(matrix: Floats, codes: Counts, n_draws: int, rng: np.random.Generator) -> LabelTest:
    """`matrix` holds each pair's value, NaN where undefined; `codes` each model's label, -1 for none."""
    by_label = np.argsort(codes, kind="stable")[np.count_nonzero(codes < 0) :]
    matrix, codes = matrix[np.ix_(by_label, by_label)], codes[by_label]
    sizes = np.unique(codes, return_counts=True)[1].tolist()
    n_assignments = factorial(len(codes)) // prod(map(factorial, sizes))
    is_exact = n_assignments <= MAX_EXACT_ASSIGNMENTS

    # An assignment is pictured as a seating, in which the labels stay with the seats and the models move.
    same_a, same_b = np.nonzero(np.triu(codes[:, None] == codes, 1))
    all_pairs = matrix[np.triu_indices(len(codes), 1)]
    total, n_defined = np.nansum(all_pairs), np.count_nonzero(~np.isnan(all_pairs))

    def differences(seatings: Counts) -> Floats:
        values = matrix[seatings[:, same_a], seatings[:, same_b]]
        same, n_same = np.nansum(values, axis=1), np.count_nonzero(~np.isnan(values), axis=1)
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.where(n_same < n_defined, same / n_same - (total - same) / (n_defined - n_same), np.nan)

    seats = np.arange(len(codes))
    seatings = _all_seatings(sizes) if is_exact else rng.permuted(np.tile(seats, (n_draws, 1)), axis=1)
    drawn = np.concatenate([differences(part) for part in _split(seatings, len(same_a))])
    observed = differences(seats[None])[0]
    hits = drawn[~np.isnan(drawn)] >= observed - _TIE
    p_value = np.nan if np.isnan(observed) else float(hits.mean()) if is_exact else sampled_p(hits)
    as_double = float(n_assignments) if n_assignments < sys.float_info.max else np.inf
    return LabelTest(p_value, as_double, is_exact, len(codes))


def _all_seatings(sizes: list[int]) -> Counts:
    """Every way to deal the models into groups of these sizes, the first group's members first."""
    n_models = sum(sizes)
    if len(sizes) == 1:
        return np.arange(n_models, dtype=np.int16)[None]
    chosen = np.array(list(combinations(range(n_models), sizes[0])), np.int16)
    is_left = np.ones((len(chosen), n_models), bool)
    np.put_along_axis(is_left, chosen, False, axis=1)
    left = np.nonzero(is_left)[1].astype(np.int16).reshape(len(chosen), -1)
    rest = _all_seatings(sizes[1:])
    return np.hstack([np.repeat(chosen, len(rest), axis=0), left[:, rest].reshape(-1, left.shape[1])])


def _split(seatings: Counts, cells_each: int) -> Iterator[Counts]:
    yield from np.split(seatings, np.cumsum(list(batches(len(seatings), cells_each)))[:-1])
