"""What one call to each judge costs, from models.csv or from the user."""

import re
from collections.abc import Collection, Iterable, Mapping

from panelaudit.errors import DataError, UsageError
from panelaudit.warehouse.files import Connection
from panelaudit.wording import listed

_COST = re.compile(r"([$€£¥]?)\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?|\d+,\d+)\s*([$€£¥]?)", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def stored_costs(connection: Connection, collection: str, models: Collection[str]) -> dict[str, float]:
    query = "select model, value from main.model_labels where collection = ? and label = 'cost' order by all"
    cells = {
        model: cell for model, cell in connection.execute(query, [collection]).fetchall() if model in models
    }
    return read_costs(cells, f"{collection}/models.csv")


def given_costs(pairs: Iterable[str], models: Collection[str]) -> dict[str, float]:
    """Reads the values of --cost."""
    cells = {model.strip(): cell.strip() for model, _, cell in (pair.rpartition("=") for pair in pairs)}
    if unknown := [model for model in cells if model not in models]:
        known = listed(sorted(models), 20)
        raise UsageError(f"--cost takes JUDGE=NUMBER, and {unknown[0]!r} is none of {known}")
    try:
        return read_costs(cells, "--cost")
    except DataError as error:
        raise UsageError(error.cause) from None


def read_costs(cells: Mapping[str, str], source: str) -> dict[str, float]:
    costs, signs = {}, set[str]()
    for model, cell in cells.items():
        match = _COST.fullmatch(cell)
        if not match or _MAYBE_THOUSANDS.fullmatch(match[2]):
            cause = f"the cost of {model!r} is {cell!r}; write a number of zero or more, such as 1200 or 0.25"
            raise DataError(cause, source)
        costs[model] = float(match[2].replace(",", "."))
        signs.update(match[1], match[3])
    if len(signs) > 1:
        raise DataError(f"the costs are in several currencies ({', '.join(sorted(signs))}); use one", source)
    return costs
