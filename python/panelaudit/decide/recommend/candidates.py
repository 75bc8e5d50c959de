"""The models that a panel may be drawn from, and the panel of different vendors."""

from collections.abc import Sequence

import numpy as np

from panelaudit.stats.resampling import Counts, Floats

MAX_PAIR_BYTES = 512 * 2**20


def shortlist(by_accuracy: Counts, costs: Floats, size: int, n_questions: int) -> Counts:
    """Keeps as many models as the pairwise arrays have memory for: the most accurate, and the cheapest."""
    room = max(2 * size, int((MAX_PAIR_BYTES / (n_questions / 4 + 16)) ** 0.5))
    if len(by_accuracy) <= room:
        return np.sort(by_accuracy)
    cheapest = by_accuracy[np.argsort(costs[by_accuracy], kind="stable")[:size]]
    return np.union1d(by_accuracy[: room - size], cheapest)


def of_different_vendors(by_accuracy: Counts, vendors: Sequence[str | None], size: int) -> list[int] | None:
    """The most accurate model of each of the leading vendors; None where there are too few vendors."""
    best: dict[str, int] = {}
    for model in by_accuracy.tolist():
        if vendor := vendors[model]:
            best.setdefault(vendor.casefold(), model)
    return sorted(list(best.values())[:size]) if len(best) >= size else None
