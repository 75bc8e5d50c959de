"""The null that keeps each question's number of right answers and each model's, and redraws who was right."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from panelaudit.stats.lift_nulls import Panel
from panelaudit.stats.resampling import Counts, Flags

MAX_QUESTIONS = 2000
# Each sweep leaves about a quarter of the excess similarity between any two models, so this many leave almost
# none.
_FIRST_SWEEPS, _SWEEPS_PER_DRAW = 30, 2
# Small matrices are redrawn in several chains at once, since a call of numpy's costs more than its work.
_MAX_CHAINS, _CELLS_AT_ONCE = 20, 2**17


class Selection(NamedTuple):
    observed: Counts  # ladders × quintiles
    draws: Counts  # draws × ladders × quintiles
    quintiles: Counts  # ladders × the questions used, as observed
    is_subsample: bool


def selection_draws(
    correct: Flags,
    graded: Flags,
    ladders: Sequence[tuple[Panel, str]],
    n_draws: int,
    rng: np.random.Generator,
) -> Selection:
    """k_replicated by quintile for each (panel, ranking). Questions come in the order that breaks ties."""
    n_questions = correct.shape[1]
    used = np.linspace(0, n_questions - 1, min(n_questions, MAX_QUESTIONS)).round().astype(int)
    counter = _Counter(correct[:, used], graded[:, used], ladders, used)
    (observed,), (quintiles,) = counter.count(correct[None, :, used])
    redrawn = redraw(correct[:, used], graded[:, used], n_draws, rng)
    draws = np.vstack([counter.count(batch)[0] for batch in redrawn])
    return Selection(observed, draws, quintiles, len(used) < n_questions)


def redraw(correct: Flags, graded: Flags, n_draws: int, rng: np.random.Generator) -> Iterator[Flags]:
    """Batches of matrices with the same row and column sums and missing cells, by the curveball algorithm."""
    states, graded = correct[None].copy(), np.ascontiguousarray(graded)
    for _ in range(_FIRST_SWEEPS):
        _trade(states, graded, rng)
    n_chains = min(_MAX_CHAINS, max(1, _CELLS_AT_ONCE // correct.size))
    states = states.repeat(n_chains, axis=0)
    for n_made in range(0, n_draws, n_chains):
        for _ in range(_SWEEPS_PER_DRAW):
            _trade(states, graded, rng)
        yield states[: n_draws - n_made].copy()


def _trade(states: Flags, graded: Flags, rng: np.random.Generator) -> None:
    """Pairs off each chain's models. Each pair reshuffles the questions that just one of them got right."""
    n_chains, n_models, n_questions = states.shape
    order = rng.random((n_chains, n_models)).argsort()
    chains, half = np.arange(n_chains)[:, None], n_models // 2
    ones, others = order[:, :half], order[:, half : 2 * half]
    first, second = states[chains, ones], states[chains, others]
    differs = first ^ second
    in_play = differs & graded[ones] & graded[others]
    n_held = (first & in_play).sum(axis=-1, dtype=np.int32)
    # The first model takes the questions with the highest random keys. A key's low bits hold its question's
    # position, so no two keys tie.
    lots = (
        rng.bit_generator.random_raw((first.size + 1) // 2).view(np.uint32)[: first.size].reshape(first.shape)
    )
    lots <<= n_questions.bit_length()
    lots |= np.arange(1, n_questions + 1, dtype=np.uint32)
    lots *= in_play
    lowest = np.sort(lots)[chains, np.arange(half), -np.maximum(n_held, 1)]
    taken = (lots >= lowest[..., None]) & (n_held > 0)[..., None]
    first = first & ~in_play | taken
    states[chains, ones], states[chains, others] = first, first ^ differs


class _Counter:
    """Counts right replicated answers by quintile, ranking again where that depends on who was right."""

    def __init__(
        self, correct: Flags, graded: Flags, ladders: Sequence[tuple[Panel, str]], used: Counts
    ) -> None:
        self.members = np.zeros((len(ladders), len(correct)), np.float32)
        for row, (panel, _) in zip(self.members, ladders, strict=True):
            row[panel.members] = 1
        self.frozen = np.array([panel.quintiles[ranking][used] for panel, ranking in ladders])
        self.moving = np.flatnonzero([ranking == "leave_panel_out" for _, ranking in ladders])
        n_outside = graded.sum(axis=0) - self.members[self.moving] @ graded
        self.by_place = np.array([_ntile(n, len(used)) for n in (n_outside > 0).sum(axis=1)], np.int8)
        # A score is a ratio of two counts. Its rank among all such ratios is quicker to sort.
        denominators, which = np.unique(n_outside, return_inverse=True)
        with np.errstate(invalid="ignore", divide="ignore"):
            scores = np.arange(len(correct) + 1) / denominators[:, None]
        distinct, ranks = np.unique(scores.ravel(), return_inverse=True)  # NaN, for no score, sorts last
        self.ranks = ranks.astype(np.min_scalar_type(len(distinct)))
        self.if_none_inside = which.reshape(n_outside.shape) * (len(correct) + 1) + correct.sum(axis=0)

    def count(self, correct: Flags) -> tuple[Counts, Counts]:
        """`correct` is draws × models × questions."""
        inside = (self.members @ correct.astype(np.float32)).astype(np.int16)
        quintiles = np.repeat(self.frozen[None].astype(np.int8), len(correct), axis=0)
        if self.moving.size:
            ranks = self.ranks.take(self.if_none_inside - inside[:, self.moving])
            ranked = np.empty(ranks.shape, np.int8)
            np.put_along_axis(ranked, np.argsort(ranks, kind="stable"), self.by_place, axis=-1)
            quintiles[:, self.moving] = ranked * (self.frozen[self.moving] > 0)
        inside *= inside > 1
        counts = [(inside * (quintiles == quintile)).sum(axis=-1, dtype=np.int32) for quintile in range(1, 6)]
        return np.stack(counts, axis=-1).astype(int), quintiles


def _ntile(n_ranked: int, n_places: int) -> Counts:
    """The quintile of each place, as SQL's ntile(5) deals them; 0 past the ranked ones."""
    sizes = n_ranked // 5 + (np.arange(5) < n_ranked % 5)
    return np.pad(np.repeat(np.arange(1, 6), sizes), (0, n_places - n_ranked))
