"""The null that keeps each question's number of right answers and each model's, and redraws who was right."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from panelaudit.stats.lift_nulls import Panel
from panelaudit.stats.resampling import Counts, Flags, batches

MAX_QUESTIONS = 2000
# A sweep leaves about a quarter of any two models' special likeness, so these leave next to none.
_FIRST_SWEEPS, _SWEEPS_PER_DRAW = 30, 2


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
    sizes = batches(n_draws, 16 * len(used) * max(len(correct), len(ladders)))
    draws = np.vstack([counter.count(np.array(list(islice(redrawn, size))))[0] for size in sizes])
    return Selection(observed, draws, quintiles, len(used) < n_questions)


def redraw(correct: Flags, graded: Flags, n_draws: int, rng: np.random.Generator) -> Iterator[Flags]:
    """Matrices with the same row and column sums and the same missing cells, by the curveball algorithm."""
    state, graded = correct.copy(), np.ascontiguousarray(graded)
    for draw in range(n_draws):
        for _ in range(_SWEEPS_PER_DRAW if draw else _FIRST_SWEEPS):
            _trade(state, graded, rng)
        yield state.copy()


def _trade(state: Flags, graded: Flags, rng: np.random.Generator) -> None:
    """Pairs the models off. Each pair deals out again the questions that just one of the two got right."""
    n_models, n_questions = state.shape
    order = np.arange(n_models)
    rng.shuffle(order)
    pairs = order[: n_models // 2 * 2].reshape(2, -1)
    hands, are_graded = state.take(pairs, axis=0), graded.take(pairs, axis=0)
    first, differs = hands[0].ravel(), hands[0] ^ hands[1]
    (places,) = (differs & are_graded[0] & are_graded[1]).ravel().nonzero()
    # Shuffling whole words is several times faster than shuffling bytes.
    cards = first.take(places).astype(np.intp)
    for start, end in pairwise(places.searchsorted(np.arange(0, first.size + 1, n_questions)).tolist()):
        rng.shuffle(cards[start:end])
    first[places] = cards.astype(bool)
    np.bitwise_xor(hands[0], differs, out=hands[1])
    state[pairs] = hands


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
