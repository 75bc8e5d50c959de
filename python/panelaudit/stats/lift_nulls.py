"""The paper's three null models for the number of replicated answers that are right."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import bdtr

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
_QUESTIONS_PER_TABLE_CELL = 30


class Panel(NamedTuple):
    members: Counts  # rows of the task's models × questions matrices
    replicated: Flags  # members × questions
    quintiles: Mapping[
        str, Counts
    ]  # by ranking: each question's quintile, or 0 if the panel has no cell there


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


def permutation_null(
    correct: Flags, panels: Sequence[Panel], strata: Flags, n_draws: int, rng: np.random.Generator
) -> Null:
    """Moves every model's correctness to another question of the stratum, leaving replication where it was.

    `strata` (panels × questions) marks each panel's questions. A question changes places only with those that
    the same panels have, so that no cell is given a grade that does not exist.
    """
    questions = np.flatnonzero(strata.any(axis=0))
    kinds, kind_of, n_of_kind = distinct_columns(strata[:, questions])
    replicated = np.vstack(
        [
            panel.replicated[:, questions] & inside[questions]
            for panel, inside in zip(panels, strata, strict=True)
        ]
    )
    right = correct[np.ix_(np.concatenate([panel.members for panel in panels]), questions)]
    panel_of_cell = np.repeat(np.arange(len(panels)), [len(panel.members) for panel in panels])

    observed = int((replicated & right).sum())
    draws = np.full(n_draws, observed)
    for kind in np.flatnonzero(n_of_kind > 1):
        block = np.ix_(kinds[panel_of_cell, kind], kind_of == kind)
        draws += _shuffled_counts(replicated[block], right[block], n_draws, rng)
        draws -= (replicated[block] & right[block]).sum()
    return summarise(observed, draws)


def _shuffled_counts(replicated: Flags, right: Flags, n_draws: int, rng: np.random.Generator) -> Counts:
    n_questions = right.shape[1]
    replications, _, n_replications = distinct_columns(replicated)
    gradings, _, n_gradings = distinct_columns(right)
    n_cells = len(n_replications) * len(n_gradings)
    if min(len(n_replications), len(n_gradings)) == 1:
        return np.full(n_draws, (replicated & right).sum())
    if n_cells * _QUESTIONS_PER_TABLE_CELL < n_questions:
        from scipy.stats import random_table  # slow to import, and small collections never need it

        # A shuffle only decides how many questions of each replication pattern meet each correctness pattern.
        scores = (replications.T.astype(int) @ gradings.astype(int)).ravel()
        tables = random_table(n_replications, n_gradings, seed=rng)
        sizes = batches(n_draws, n_cells)
        return np.concatenate([tables.rvs(size).reshape(size, -1).astype(int) @ scores for size in sizes])

    # Shuffling is most of the cost, so one shuffle of many questions serves several draws, each rotated by
    # another step. Every draw is still a uniform permutation, and any two are all but uncorrelated.
    fixed, moving = _words(rng.permutation(replicated, axis=1)), _words(right)
    n_steps = min(max(1, n_questions // 20), 100)
    steps = rng.choice(n_questions, n_steps, replace=False)
    counts = []
    for size in batches(-(-n_draws // n_steps), n_questions * n_steps):
        order = rng.permuted(np.broadcast_to(np.arange(n_questions), (size, n_questions)), axis=1)
        overlap = np.zeros((size, n_steps), int)
        for fixed_word, moving_word in zip(fixed, moving, strict=True):
            rotated = sliding_window_view(np.tile(moving_word[order], 2), n_questions, axis=1)[:, steps]
            overlap += np.bitwise_count(np.bitwise_and(rotated, fixed_word, out=rotated)).sum(-1, np.uint32)
        counts.append(overlap.ravel())
    return np.concatenate(counts)[:n_draws]


def _words(flags: Flags) -> Counts:
    """Each column packed into 64-bit words, as words × columns."""
    padded = np.pad(flags.T, ((0, 0), (0, -len(flags) % 64)))
    return np.ascontiguousarray(np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.uint64).T)


def bivariate_null(correct: Flags, panels: Sequence[Panel], strata: Flags, phi: Floats) -> float:
    """The expected count if accuracies and pairwise φ were the whole story."""
    return sum(
        int(inside.sum())
        * replicated_per_question(
            correct[np.ix_(panel.members, inside)].mean(axis=1), phi[np.ix_(panel.members, panel.members)]
        )
        for panel, inside in zip(panels, strata, strict=True)
        if inside.any()
    )


def replicated_per_question(accuracies: Floats, phi: Floats) -> float:
    """How many members are right together with a mate, by Bahadur's expansion cut off after the pairs."""
    spread = np.sqrt(accuracies * (1 - accuracies))
    correlations = np.triu(np.nan_to_num(phi), 1)
    expected = 0.0
    for member, accuracy in enumerate(accuracies):
        alone = np.arange(len(accuracies)) == member
        z = np.divide(alone - accuracies, spread, out=np.zeros_like(spread), where=spread > 0)
        chances = np.where(alone, accuracies, 1 - accuracies)
        right_alone = chances.prod() * (1 + z @ correlations @ z)
        expected += accuracy - np.clip(
            right_alone, max(0, accuracy - accuracies[~alone].sum()), chances.min()
        )
    return float(expected)
