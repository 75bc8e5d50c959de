"""Shares a budget of labels among strata. Within one the draw is random, which keeps estimates valid."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

_ONE_IN = 5  # One label in this many is drawn from all the strata, and the others from those of the `Aim`.


class Waiting(NamedTuple):
    question_id: str
    place: int  # This is its place in the stratum's random order.
    system: str | None
    n_system_lacks: int | None  # Its system lacks this many labels for a score of its own.


@dataclass(eq=False)
class Stratum:
    band: int | None
    answer: str | None
    n_items: int
    n_labels: int
    n_waiting: int
    waiting: list[Waiting]


class Aim(NamedTuple):
    """The strata that get most of the labels, because labels there may get their items accepted."""

    strata: Sequence[Stratum] = ()
    n_before: int = 0  # This many labels go to all the items first.


def share_out(budget: int, needs: Mapping[str, int], n_waiting: Mapping[str, int]) -> Counter[str]:
    """Splits a budget among task classes by their needs, and any that is left by their waiting items."""
    shares: Counter[str] = Counter()
    for wanted in ({task: min(n, n_waiting[task]) for task, n in needs.items()}, n_waiting):
        left = {task: n - shares[task] for task, n in wanted.items()}
        turns = heapq.merge(*(_turns(task, n) for task, n in left.items()))
        shares.update(task for _, task in islice(turns, budget - shares.total()))
    return shares


def _turns(task: str, n: int) -> Iterator[tuple[float, str]]:
    return (((turn + 0.5) / n, task) for turn in range(n))


def draw(strata: Sequence[Stratum], aim: Aim, budget: int, serves_systems: bool) -> list[Waiting]:
    """Draws up to `budget` of one task class's questions.

    If `serves_systems`, the systems that lack labels for a score get them, provided that the budget covers
    them all. Labels on only some of the systems would not represent the task class.
    """
    lacking = lacking_systems(strata) if serves_systems else Counter()
    n_unseen = sum(stratum.n_labels == 0 < stratum.n_waiting for stratum in strata)
    lacking = lacking if lacking.total() <= budget - n_unseen else Counter()
    n_free, n_drawn, drawn = budget - lacking.total(), Counter[Stratum](), []
    for stratum in islice(_in_order_of_need(strata, aim, n_drawn), budget):
        item = stratum.waiting[n_drawn[stratum]]
        if item.system and lacking[item.system]:
            lacking[item.system] -= 1
        elif n_free:
            n_free -= 1
        else:
            break
        n_drawn[stratum] += 1
        drawn.append(item)
    return drawn + list(_top_ups(strata, n_drawn, lacking))


def lacking_systems(strata: Sequence[Stratum]) -> Counter[str]:
    """Counts the labels that each system still needs for an estimate, if it has that many items left."""
    n_left = Counter((item.system, item.n_system_lacks) for stratum in strata for item in stratum.waiting)
    return Counter({name: n for (name, n), left in n_left.items() if name and n and 0 < n <= left})


def _in_order_of_need(strata: Sequence[Stratum], aim: Aim, n_drawn: Counter[Stratum]) -> Iterator[Stratum]:
    """Yields the stratum of each next label. The caller must count the label in `n_drawn`."""
    everywhere, aimed = _evenly(strata, n_drawn), _evenly(aim.strata, n_drawn)
    for turn in count(-aim.n_before):
        is_aimed = turn >= 0 and turn % _ONE_IN != _ONE_IN - 1
        stratum = (next(aimed, None) if is_aimed else None) or next(everywhere, None)
        if stratum is None:
            return
        yield stratum


def _evenly(strata: Sequence[Stratum], n_drawn: Counter[Stratum]) -> Iterator[Stratum]:
    """Yields the stratum with the fewest labels per item, so one that has no label comes first."""

    def entry(at: int) -> tuple[float, int, int]:
        return (strata[at].n_labels + n_drawn[strata[at]]) / strata[at].n_items, -strata[at].n_items, at

    heap = sorted(map(entry, range(len(strata))))
    while heap:
        top = heapq.heappop(heap)
        stratum = strata[at := top[-1]]
        if n_drawn[stratum] < stratum.n_waiting:
            # The entry is out of date if another draw has taken from this stratum since.
            if top == entry(at):
                yield stratum
            heapq.heappush(heap, entry(at))


def _top_ups(
    strata: Sequence[Stratum], n_drawn: Counter[Stratum], lacking: Counter[str]
) -> Iterator[Waiting]:
    """Draws the labels that systems still lack.

    They are spread over the strata as the other labels were, because the weights would not fit them
    otherwise.
    """
    left = [
        ((item.place - n_drawn[stratum]) / (stratum.n_labels + n_drawn[stratum] + 1), item)
        for stratum in strata
        for item in stratum.waiting[n_drawn[stratum] :]
    ]
    for _, item in sorted(left, key=lambda each: each[0]):
        if item.system and lacking[item.system]:
            lacking[item.system] -= 1
            yield item
