"""The paper's three null models for the number of replicated answers that are right."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr

from panelaudit.stats.draws import Draws
from panelaudit.stats.resampling import (
    Counts,
    Flags,
    Floats,
    batches,
    distinct_columns,
    percentile_interval,
    sampled_p,
)

# A cell of a random table costs about as much as moving this many questions.
_QUESTIONS_PER_TABLE_CELL = 300


class Panel(NamedTuple):
    members: Counts  # rows of the task's models × questions matrices
    replicated: Flags  # members × questions
    # For each ranking, this holds each question's quintile, or 0 if the panel has no cell there.
    quintiles: Mapping[str, Counts]


class Null(NamedTuple):
    expected: float
    null_low: float
    null_high: float
    p_value: float


def summarise(observed: int, draws: Counts, is_two_sided: bool = False) -> Null:
    p_value = sampled_p(draws <= observed)
    if is_two_sided:
        p_value = min(1.0, 2 * min(p_value, sampled_p(draws >= observed)))
    interval = percentile_interval(draws.astype(float))
    return Null(float(draws.mean()), interval.low, interval.high, p_value)


def base_rate_null(k_replicated: int, n_replicated: int, p_unreplicated: float) -> Null:
    """Replicated answers are right no more often than the others, each on its own."""
    expected = n_replicated * p_unreplicated
    reach = int(3 * expected**0.5) + 3  # both ends are within three standard deviations
    near = np.arange(max(0, int(expected) - reach), min(n_replicated, int(expected) + reach) + 1)
    low, high = near[np.searchsorted(bdtr(near, n_replicated, p_unreplicated), [0.025, 0.975])]
    return Null(expected, float(low), float(high), float(bdtr(k_replicated, n_replicated, p_unreplicated)))


def permutation_null(correct: Flags, panels: Sequence[Panel], strata: Flags, draws: Draws) -> Null:
    """Moves every model's correctness to another question of the stratum, leaving replication where it was.

    `strata` (panels × questions) marks each panel's questions. A question changes places only with those that
    the same panels have, so that no cell is given a grade that does not exist.
    """
    observed, counts = 0, np.zeros(draws.n, int)
    for sharing, questions in _blocks(panels, strata):
        fixed = np.concatenate([panel.replicated.take(questions, axis=1) for panel in sharing])
        moving = correct[np.concatenate([panel.members for panel in sharing])[:, None], questions]
        in_place = int(np.count_nonzero(fixed & moving))
        observed += in_place
        if not (_varies(fixed) and _varies(moving)):
            counts += in_place
        elif draws.are_shared(len(questions)):
            scores = (fixed.T.astype(np.float32) @ moving.astype(np.float32)).astype(np.int32)
            counts += draws.shuffled_sums(scores)
        else:
            counts += _shuffled_counts(fixed, moving, draws.n, draws.rng)
    return summarise(observed, counts)


def _blocks(panels: Sequence[Panel], strata: Flags) -> Iterator[tuple[Sequence[Panel], Counts]]:
    """Yields each set of panels, with the questions that exactly those panels have."""
    questions = np.flatnonzero(strata.any(axis=0))
    if len(panels) == 1:
        yield panels, questions
        return
    kinds, kind_of, _ = distinct_columns(strata[:, questions])
    for kind, has_it in enumerate(kinds.T.tolist()):
        yield list(compress(panels, has_it)), questions[kind_of == kind]


def _varies(flags: Flags) -> bool:
    return bool((flags != flags[:, :1]).any())


def _shuffled_counts(replicated: Flags, right: Flags, n_draws: int, rng: np.random.Generator) -> Counts:
    n_questions = right.shape[1]
    if n_questions > 2 * 2 * _QUESTIONS_PER_TABLE_CELL:  # Below this, not even a 2 × 2 table would be faster.
        replications, _, n_replications = distinct_columns(replicated)
        gradings, _, n_gradings = distinct_columns(right)
        n_cells = len(n_replications) * len(n_gradings)
        if n_cells * _QUESTIONS_PER_TABLE_CELL < n_questions:
            from scipy.stats import random_table  # slow to import, and small collections never need it

            # A shuffle matters only through how many questions of each replication pattern it pairs with each
            # pattern of correctness, so that table is drawn directly.
            scores = (replications.T.astype(int) @ gradings.astype(int)).ravel()
            tables = random_table(n_replications, n_gradings, seed=rng)
            drawn = (tables.rvs(size).reshape(size, -1) for size in batches(n_draws, n_cells))
            return np.concatenate([cells.astype(int) @ scores for cells in drawn])

    # Shuffling is most of the cost, so one shuffle of many questions serves several draws, each rotated by
    # another step. Every draw is still a uniform permutation, and any two are all but uncorrelated.
    fixed = rng.permutation(replicated, axis=1)
    n_steps = min(max(1, n_questions // 20), 100)
    steps = rng.choice(n_questions, n_steps, replace=False)
    rotated = list(_words(np.packbits(fixed, axis=0), np.arange(n_questions) - steps[:, None]))
    moving = np.packbits(right, axis=0)
    counts = []
    for size in batches(-(-n_draws // n_steps), n_questions * n_steps):
        orders = np.empty((size, n_questions), np.intp)
        orders[:] = np.arange(n_questions)
        overlap = np.zeros((size, n_steps), int)
        for ours, theirs in zip(
            rotated, _words(moving, rng.permuted(orders, axis=1, out=orders)), strict=True
        ):
            overlap += np.einsum("dsw->ds", np.bitwise_count(theirs[:, None] & ours), dtype=int)
        counts.append(overlap.ravel())
    return np.concatenate(counts)[:n_draws]


def _words(packed: Counts, orders: Counts) -> Iterator[Counts]:
    """Each row of bytes in each of the orders, eight bytes to a word."""
    n_orders, n_bytes = orders.shape
    for row in packed:
        words = np.zeros((n_orders, -(-n_bytes // 8)), np.uint64)
        words.view(np.uint8)[:, :n_bytes] = row.take(orders)
        yield words


def bivariate_null(correct: Flags, members: Counts, quintiles: Counts, phi: Floats) -> Floats:
    """A panel's expected count in each quintile, if accuracies and pairwise φ were the whole story."""
    strata = quintiles == np.arange(1, 6)[:, None]
    sizes, right = strata.sum(axis=1), correct[members]
    n_right = np.array([np.count_nonzero(right[:, inside], axis=1) for inside in strata])
    accuracies = n_right / np.maximum(sizes, 1)[:, None]
    return np.asarray(sizes * replicated_per_question(accuracies, phi[members[:, None], members]))


def replicated_per_question(accuracies: Floats, phi: Floats) -> Floats:
    """How many members are right together with a mate, by Bahadur's expansion cut off after the pairs.

    The members are the last axis of `accuracies`.
    """
    # Row m is the outcome in which member m alone is right.
    alone, each = np.eye(len(phi), dtype=bool), accuracies[..., None, :]
    spread = np.sqrt(each * (1 - each))
    z = (alone - each) / np.where(spread > 0, spread, np.inf)
    chances = np.where(alone, each, 1 - each)
    right_alone = chances.prod(axis=-1) * (1 + (z @ np.triu(np.nan_to_num(phi), 1) * z).sum(axis=-1))
    least = np.maximum(0, accuracies - np.where(alone, 0, each).sum(axis=-1))
    return np.asarray((accuracies - np.clip(right_alone, least, chances.min(axis=-1))).sum(axis=-1))
