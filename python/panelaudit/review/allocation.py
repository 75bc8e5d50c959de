"""Shares a budget of labels among strata. Within one the draw is random, which keeps estimates valid."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

System = tuple[str, str]  # its task class and its name

_MOST_FIRST_LABELS = 10
_WORTH_OF_A_MARGIN = 0.2


class Waiting(NamedTuple):
    question_id: str
    place: int  # in the stratum's random order
    system: str | None
    n_system_lacks: int | None


@dataclass(eq=False)
class Stratum:
    task_class: str
    band: int | None
    n_items: int
    n_labels: int
    n_waiting: int
    waiting: list[Waiting]
    n_drawn: int = 0


@dataclass(frozen=True)
class Demand:
    strata: Sequence[Stratum]
    n_wanted: int
    worth: float


def draw(strata: Sequence[Stratum], demands: Sequence[Demand], budget: int) -> list[tuple[Stratum, Waiting]]:
    """Draws up to `budget` questions to label, serving strata with no label first.

    Systems that need more labels for an estimate get them within each stratum's share.
    """
    n_unseen = sum(stratum.n_labels == 0 < stratum.n_waiting for stratum in strata)
    lacking = _affordable(lacking_systems(strata), budget - n_unseen)
    n_free = budget - lacking.total()
    drawn: list[tuple[Stratum, Waiting]] = []
    for stratum in _in_order_of_need(strata, demands, budget):
        if len(drawn) == budget:
            break
        item = stratum.waiting[stratum.n_drawn]
        system = (stratum.task_class, item.system or "")
        if lacking[system]:
            lacking[system] -= 1
        elif n_free:
            n_free -= 1
        else:
            break
        stratum.n_drawn += 1
        drawn.append((stratum, item))
    return drawn + list(_top_ups(strata, lacking))


def lacking_systems(strata: Sequence[Stratum]) -> Counter[System]:
    """Counts the labels that each system still needs for an estimate, if it has that many items left."""
    n_left = Counter(
        ((stratum.task_class, item.system), item.n_system_lacks)
        for stratum in strata
        for item in stratum.waiting
    )
    return Counter(
        {(task, name): n for ((task, name), n), left in n_left.items() if name and n and 0 < n <= left}
    )


def _affordable(lacking: Counter[System], budget: int) -> Counter[System]:
    """Funds all of a task class's systems or none, since labels on only some would not represent it."""
    by_task: dict[str, Counter[System]] = defaultdict(Counter)
    for system, n in lacking.items():
        by_task[system[0]][system] = n
    funded: Counter[System] = Counter()
    for systems in sorted(by_task.values(), key=Counter.total):
        if funded.total() + systems.total() <= budget:
            funded += systems
    return funded


def _in_order_of_need(strata: Sequence[Stratum], demands: Sequence[Demand], budget: int) -> Iterator[Stratum]:
    """Yields the stratum of each next label. The caller must add the label to the stratum's `n_drawn`."""
    unseen = [stratum for stratum in strata if not stratum.n_labels]
    yield from _evenly(unseen, sum(stratum.n_waiting > 0 for stratum in unseen))
    n_items = sum(stratum.n_items for stratum in strata)
    for stratum in sorted(unseen, key=lambda stratum: -stratum.n_items):
        yield from _evenly([stratum], min(_MOST_FIRST_LABELS, budget * stratum.n_items // n_items // 4))
    # Each demand is listed again for twice the labels, at a lower worth. That leaves a margin in case the
    # error turns out nearer to the limit than it seemed.
    steps = [
        (worth * demand.worth / demand.n_wanted, times * demand.n_wanted, demand.strata)
        for demand in demands
        if demand.n_wanted <= 2 * sum(stratum.n_waiting for stratum in demand.strata)
        for times, worth in ((1, 1), (2, _WORTH_OF_A_MARGIN))
    ]
    for _, n_wanted, part in sorted(steps, key=lambda step: -step[0]):
        yield from _evenly(part, n_wanted)
    yield from _evenly(strata, budget)


def _evenly(strata: Sequence[Stratum], n_wanted: int) -> Iterator[Stratum]:
    """Yields the stratum with the fewest labels per item, until `strata` have `n_wanted` new labels."""

    def entry(at: int) -> tuple[float, int, int]:
        return (strata[at].n_labels + strata[at].n_drawn) / strata[at].n_items, -strata[at].n_items, at

    heap = sorted(entry(at) for at, stratum in enumerate(strata) if stratum.n_drawn < stratum.n_waiting)
    for _ in range(n_wanted - sum(stratum.n_drawn for stratum in strata)):
        if not heap:
            return
        *_rank, at = heapq.heappop(heap)
        yield strata[at]
        if strata[at].n_drawn < strata[at].n_waiting:
            heapq.heappush(heap, entry(at))


def _top_ups(strata: Sequence[Stratum], lacking: Counter[System]) -> Iterator[tuple[Stratum, Waiting]]:
    """Draws the labels that systems still lack.

    They are spread over the strata as the other labels were, because the weights would not fit them
    otherwise.
    """
    left = [(stratum, item) for stratum in strata for item in stratum.waiting[stratum.n_drawn :]]
    left.sort(key=lambda each: (each[1].place - each[0].n_drawn) / (each[0].n_labels + each[0].n_drawn + 1))
    for stratum, item in left:
        if lacking[system := (stratum.task_class, item.system or "")]:
            lacking[system] -= 1
            yield stratum, item
