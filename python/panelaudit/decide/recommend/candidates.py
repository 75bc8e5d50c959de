"""The models that a panel may be drawn from, their costs, and the panel of different vendors."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from panelaudit.errors import DataError
from panelaudit.stats.resampling import Counts, Floats

MAX_PAIR_BYTES = 512 * 2**20

_COST = re.compile(r"([$€£¥]?)\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?|\d+,\d+)\s*([$€£¥]?)", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def read_costs(models: Sequence[str], cells: Mapping[str, str], collection: str) -> Floats:
    """Each model's cost from its cell in models.csv; NaN where it has none."""
    costs, signs = np.full(len(models), np.nan), set[str]()
    file = f"{collection}/models.csv"
    for place, model in enumerate(models):
        if model not in cells:
            continue
        match = _COST.fullmatch(cells[model])
        if not match or _MAYBE_THOUSANDS.fullmatch(match[2]):
            raise DataError(
                f"the cost of {model!r} is {cells[model]!r}; "
                "write a number of zero or more, such as 1200 or 0.25",
                file,
            )
        costs[place] = float(match[2].replace(",", "."))
        signs.update(match[1], match[3])
    if len(signs) > 1:
        raise DataError(f"the costs are in several currencies ({', '.join(sorted(signs))}); use one", file)
    return costs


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
