"""The null that keeps each question's number of right answers and each model's, and redraws who was right."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from panelaudit.stats.lift_nulls import Panel
from panelaudit.stats.resampling import Counts, Flags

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
    observed, quintiles = counter.count(correct[:, used])
    redrawn = redraw(correct[:, used], graded[:, used], n_draws, rng)
    draws = np.array([counter.count(matrix)[0] for matrix in redrawn])
    return Selection(observed, draws, quintiles, len(used) < n_questions)


def redraw(correct: Flags, graded: Flags, n_draws: int, rng: np.random.Generator) -> Iterator[Flags]:
    """Matrices with the same row and column sums and the same missing cells, by the curveball algorithm."""
    state = correct.copy()
    for draw in range(n_draws):
        for _ in range(_SWEEPS_PER_DRAW if draw else _FIRST_SWEEPS):
            _trade(state, graded, rng)
        yield state.copy()


def _trade(state: Flags, graded: Flags, rng: np.random.Generator) -> None:
    """Pairs the models off. Each pair deals out again the questions that just one of the two got right."""
    first, second = rng.permutation(len(state))[: len(state) // 2 * 2].reshape(2, -1)
    hands = state[first]
    contested = (hands ^ state[second]) & graded[first] & graded[second]
    places = np.flatnonzero(contested)
    # Shuffling whole words is several times faster than shuffling bytes.
    cards = hands.ravel()[places].astype(np.intp)
    start = 0
    for end in np.cumsum(np.count_nonzero(contested, axis=1)).tolist():
        rng.shuffle(cards[start:end])
        start = end
    hands.ravel()[places] = cards
    state[second] ^= hands ^ state[first]
    state[first] = hands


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
        self.n_right = correct.sum(axis=0)
        self.n_outside = graded.sum(axis=0) - self.members[self.moving] @ graded
        self.by_place = np.array([_ntile(n, len(used)) for n in (self.n_outside > 0).sum(axis=1)])

    def count(self, correct: Flags) -> tuple[Counts, Counts]:
        inside = self.members @ correct
        quintiles = self.frozen.astype(np.intp)
        if self.moving.size:
            with np.errstate(invalid="ignore"):
                scores = (
                    self.n_right - inside[self.moving]
                ) / self.n_outside  # NaN, for no score, sorts last
            ranked = np.empty_like(self.by_place)
            np.put_along_axis(ranked, np.argsort(scores, axis=1, kind="stable"), self.by_place, axis=1)
            quintiles[self.moving] = ranked * (self.frozen[self.moving] > 0)
        bins = quintiles + 6 * np.arange(len(quintiles))[:, None]
        counts = np.bincount(bins.ravel(), (inside * (inside > 1)).ravel(), 6 * len(quintiles))
        return counts.reshape(-1, 6)[:, 1:].astype(int), quintiles


def _ntile(n_ranked: int, n_places: int) -> Counts:
    """The quintile of each place, as SQL's ntile(5) deals them; 0 past the ranked ones."""
    sizes = n_ranked // 5 + (np.arange(5) < n_ranked % 5)
    return np.pad(np.repeat(np.arange(1, 6), sizes), (0, n_places - n_ranked))
