"""The cells of a table that describe an answer: its grade, grader, status, order and confidence."""

import re

from panelaudit.errors import DataError, Hint, leaving_out
from panelaudit.files.cells import is_nothing, number, plain_label, truth
from panelaudit.files.tables import plain_name
from panelaudit.wording import shorten

_REFUSED = ("refused", "refusal", "not_attempted", "not attempted")
_ORDERS = {
    **dict.fromkeys(("ab", "original", "normal", "forward"), False),
    **dict.fromkeys(("ba", "swapped", "flipped", "reverse", "reversed", "backward"), True),
}
_FAILED = ("error", "errored", "timeout", "timed out")


def read_grade(cell: str, column: str) -> str | None:
    if is_nothing(cell):
        return None
    if plain_label(cell) in _REFUSED:
        return "refused"
    is_right = {"c": True, "i": False}.get(plain_label(cell), truth(cell))
    if is_right is None:
        cause = f"{column} is {shorten(cell)}, which is not correct, incorrect or refused"
        raise DataError(
            cause, hints=[Hint("if it holds the golds", map={"gold": column}), leaving_out("grade")]
        )
    return "correct" if is_right else "incorrect"


def read_grader(cell: str) -> str:
    if cell.lower() not in ("string", "model", "human"):
        cause = f"the grader {shorten(cell)} is not string, model or human"
        raise DataError(cause, hints=[leaving_out("grader")])
    return cell.lower()


def says_error(status: str) -> bool:
    return plain_label(status) in _FAILED


def has_error(cell: str) -> bool:
    return not (is_nothing(cell) or truth(cell) is False)


def read_order(cell: str, column: str) -> bool:
    """Whether it says BA."""
    if cell and (swapped := is_swapped(cell, column)) is None:
        raise DataError(f"the order {shorten(cell)} is neither AB nor BA", hints=[leaving_out("order")])
    return bool(cell and swapped)


def is_swapped(cell: str, column: str) -> bool | None:
    """None if the cell names no order."""
    if re.search("swap|flip|revers", plain_name(column)) and truth(cell) is not None:
        return truth(cell)
    return _ORDERS.get(re.sub(r"[\W_]", "", cell.casefold()))


def read_confidence(cell: str, scale: float | None) -> float | None:
    """As 0 to 100."""
    if is_nothing(cell):
        return None
    value = number(cell.removesuffix("%"))
    if value is None:
        raise DataError(f"the confidence {shorten(cell)} is not a number", hints=[leaving_out("confidence")])
    scale = 100 if cell.endswith("%") else scale or 100
    if not 0 <= value <= scale:
        raise DataError(f"the confidence {cell} is outside 0 to {scale:g}")
    return round(value * 100 / scale, 10)


def check_confidence_scale(model: str, highest: float) -> None:
    """Notices a model whose confidences could be on another scale."""
    if 0 < highest <= 10:
        top = next(top for top in (1, 5, 10) if highest <= top)
        hints = [
            Hint(f"if {top} means certain", confidence_scale=top),
            Hint("if they are percentages", confidence_scale=100),
        ]
        raise DataError(f"the confidences of {model} are all between 0 and {top}", hints=hints)
