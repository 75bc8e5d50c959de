"""Finds the best panel: among all of them where that is quick, else by swapping one member at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice
from typing import NamedTuple

import numpy as np

from panelaudit.decide.recommend.answers import Bits
from panelaudit.decide.recommend.voting import Tally, tally
from panelaudit.stats.proportions import wilson
from panelaudit.stats.resampling import Counts, Floats

# Work is panels × members² × (words + 4).
MAX_EXHAUSTIVE_WORK = 1_500_000_000
N_RANDOM_STARTS = 20

_BATCH_PANELS = 2**16


@dataclass(frozen=True)
class Objective:
    rule: str
    min_precision: float
    min_coverage: float
    budget: float | None
    wants_cheapest: bool = False

    def merits(self, counts: Tally, n_questions: int, costs: Floats) -> list[Floats | Counts]:
        """Returns the keys that rank the panels, most important first. Lower is better."""
        n_doubted = counts.n_wrong + counts.n_unknown
        quality = [-counts.n_right, n_doubted]
        if self.rule == "majority" and not self.wants_cheapest:
            return [*quality, costs]
        _, error_high = wilson(n_doubted, counts.n_right + n_doubted)
        return [
            # Below the floor only coverage counts, so that accepting almost nothing cannot win.
            -np.minimum(counts.n_accepted / n_questions, self.min_coverage),
            np.maximum(np.nan_to_num(error_high, nan=1), 1 - self.min_precision),
            *([costs, *quality] if self.wants_cheapest else [*quality, costs]),
        ]


class Found(NamedTuple):
    standing: tuple[float, ...]  # lower is better
    members: tuple[int, ...]


class Searched(NamedTuple):
    standing: tuple[float, ...]
    members: tuple[int, ...]
    n_tried: int
    is_exhaustive: bool


def total_cost(costs: Floats, panels: Counts) -> Floats:
    """Rounded to twelve digits, so that 0.1 and 0.2 fit a budget of 0.3. NaN where a cost is unknown."""
    total = costs[panels].sum(axis=-1)
    scale = 10.0 ** (11 - np.floor(np.log10(np.where(total > 1e-200, total, 1))))
    return np.asarray(np.round(total * scale) / scale)


class Search:
    def __init__(self, bits: Bits, costs: Floats, objective: Objective) -> None:
        self.bits, self.costs, self.objective = bits, costs, objective
        self.n_models = len(costs)
        self.n_tried = 0

    def best(self, size: int, starts: Sequence[Sequence[int]], rng: np.random.Generator) -> Searched:
        """Finds the best panel of `size`. If none fits the budget, it is the cheapest, and ranks last."""
        self.n_tried = 0
        work = (
            math.comb(self.n_models, size)
            * size**2
            * (self.bits.n_words * (4 if self.bits.scores else 1) + 4)
        )
        if work <= MAX_EXHAUSTIVE_WORK:
            found = min(self._best_of(panels) for panels in self._all_panels(size))
            return Searched(*found, self.n_tried, True)
        cheapest = np.argsort(self.costs, kind="stable")[:size]
        drawn = (rng.choice(self.n_models, size, replace=False) for _ in range(N_RANDOM_STARTS))
        visited: set[tuple[int, ...]] = set()
        climbed = [
            self._climb(np.sort(start), visited) for start in chain(map(np.array, starts), [cheapest], drawn)
        ]
        return Searched(*min(climbed), self.n_tried, False)

    def _all_panels(self, size: int) -> Iterator[Counts]:
        panels = combinations(range(self.n_models), size)
        while len(batch := np.fromiter(chain.from_iterable(islice(panels, _BATCH_PANELS)), np.int64)):
            yield batch.reshape(-1, size)

    def _climb(self, start: Counts, visited: set[tuple[int, ...]]) -> Found:
        found = self._best_of(start[None])
        while found.members not in visited:
            visited.add(found.members)
            outsiders = np.setdiff1d(np.arange(self.n_models), found.members)
            swapped = np.tile(found.members, (len(start), len(outsiders), 1))
            for seat in range(len(start)):
                swapped[seat, :, seat] = outsiders
            found = min(found, self._best_of(np.sort(swapped.reshape(-1, len(start)))))
        return found

    def _best_of(self, panels: Counts) -> Found:
        costs = np.nan_to_num(total_cost(self.costs, panels), nan=np.inf)
        if self.objective.budget is not None:
            fits = costs <= self.objective.budget
            if not fits.any():
                # These panels rank after any that fits the budget. The cheapest is the nearest to fitting.
                return Found((1, float(costs.min())), tuple(panels[costs.argmin()].tolist()))
            panels, costs = panels[fits], costs[fits]
        self.n_tried += len(panels)
        counts = tally(self.bits, panels, self.objective.rule)
        standings = self.objective.merits(counts, self.bits.n_questions, costs)
        first = np.lexsort(standings[::-1])[0]
        return Found((0, *(float(values[first]) for values in standings)), tuple(panels[first].tolist()))
