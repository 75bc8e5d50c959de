"""The cells of a table that describe an answer: its grade, grader, status and confidence."""

from panelaudit.errors import DataError
from panelaudit.files.cells import is_nothing, number, plain_label, truth
from panelaudit.wording import shorten

_REFUSED = ("refused", "refusal", "not_attempted", "not attempted")
_FAILED = ("error", "errored", "timeout", "timed out")


def read_grade(cell: str, column: str) -> str | None:
    if is_nothing(cell):
        return None
    if plain_label(cell) in _REFUSED:
        return "refused"
    is_right = {"c": True, "i": False}.get(plain_label(cell), truth(cell))
    if is_right is None:
        raise DataError(
            f"{column} is {shorten(cell)}, which is not correct, incorrect or refused; if the column holds "
            f"something else, say so as in --map gold={column}, or leave it out with --map grade="
        )
    return "correct" if is_right else "incorrect"


def read_grader(cell: str) -> str:
    if cell.lower() not in ("string", "model", "human"):
        raise DataError(
            f"the grader {shorten(cell)} is not string, model or human; --map grader= leaves it out"
        )
    return cell.lower()


def says_error(status: str) -> bool:
    return plain_label(status) in _FAILED


def read_confidence(cell: str, scale: float | None) -> float | None:
    """As 0 to 100."""
    if is_nothing(cell):
        return None
    value = number(cell.removesuffix("%"))
    if value is None:
        raise DataError(f"the confidence {shorten(cell)} is not a number; --map confidence= leaves it out")
    scale = 100 if cell.endswith("%") else scale or 100
    if not 0 <= value <= scale:
        raise DataError(f"the confidence {cell} is outside 0 to {scale:g}")
    return round(value * 100 / scale, 10)


def check_confidence_scale(model: str, highest: float) -> None:
    """Notices a model whose confidences could be on another scale."""
    if 0 < highest <= 10:
        top = next(top for top in (1, 5, 10) if highest <= top)
        raise DataError(
            f"the confidences of {model} are all between 0 and {top}; give --confidence-scale {top} "
            f"if {top} means certain, or --confidence-scale 100 if they are percentages"
        )
