"""The cells of a table that describe an answer: its grade, grader, status, order and confidence."""

import re
from collections.abc import Collection

from panelaudit.errors import Ambiguity, DataError, Hint, leaving_out
from panelaudit.files.cells import is_nothing, number, plain_label, truth
from panelaudit.files.tables import plain_name
from panelaudit.wording import shorten

_FEWEST_FRACTIONS = 3
_REFUSED = ("refused", "refusal", "not_attempted", "not attempted")
_ORDERS = {
    **dict.fromkeys(("ab", "original", "normal", "forward"), False),
    **dict.fromkeys(("ba", "swapped", "flipped", "reverse", "reversed", "backward"), True),
}
_FAULT = re.compile(
    r"pars|json|time.?out|timed out|rate.?limit|error|exception|\b[45]\d\d\b|could not|unable|invalid|quota",
    re.I,
)
_OPENS_WITH_FAULT = re.compile(
    r"\W*(?:(?:(?:api|judge|pars(?:e|ing)|json)[ _]?)(?:error|fail\w*)|error ?:"
    r"|error (?:code|calling|parsing|during)"
    r"|(?:failed|unable|could not) (?:to )?(?:parse|extract score|score model))",
    re.I,
)
_FAILED = re.compile(
    r"(?:(?:api|parse|parsing|judge|http)[ _-])?error(?:ed)?|time[d]?[ _-]?out|rate[ _-]?limit(?:ed)?"
)


def read_grade(cell: str, column: str) -> str | None:
    if is_nothing(cell):
        return None
    if plain_label(cell) in _REFUSED:
        return "refused"
    is_right = {"c": True, "i": False, "agree": True, "disagree": False}.get(plain_label(cell), truth(cell))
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
    return bool(_FAILED.fullmatch(plain_label(status)))


def is_failure(error: str, answer: str, are_errors_faults: bool) -> bool:
    """Returns whether the call failed. Some tools also use `error` to say why an answer is wrong."""
    if is_nothing(error) or truth(error) is False:
        return False
    is_fallback = truth(answer) is False or number(answer) in (0, -1)
    return not answer or are_errors_faults or (is_fallback and bool(truth(error) or _FAULT.search(error)))


def tells_of_failure(explanation: str) -> bool:
    return bool(_OPENS_WITH_FAULT.match(explanation))


def read_order(cell: str, column: str) -> bool:
    """Returns whether the cell says that the order was BA."""
    if cell and (swapped := is_swapped(cell, column)) is None:
        raise DataError(f"the order {shorten(cell)} is neither AB nor BA", hints=[leaving_out("order")])
    return bool(cell and swapped)


def is_swapped(cell: str, column: str) -> bool | None:
    """Returns whether the cell names the swapped order, or None if it names no order."""
    if re.search("swap|flip|revers", plain_name(column)) and truth(cell) is not None:
        return truth(cell)
    return _ORDERS.get(re.sub(r"[\W_]", "", cell.casefold()))


def read_confidence(cell: str, scale: float | None) -> float | None:
    """Reads a confidence and converts it to a percentage."""
    if is_nothing(cell):
        return None
    value = number(cell.removesuffix("%"))
    if value is None:
        raise DataError(f"the confidence {shorten(cell)} is not a number", hints=[leaving_out("confidence")])
    scale = 100 if cell.endswith("%") else scale or 100
    if not 0 <= value <= scale:
        raise DataError(f"the confidence {cell} is outside 0 to {scale:g}")
    return round(value * 100 / scale, 10)


def check_confidence_scale(model: str, confidences: Collection[float]) -> None:
    """Notices a model whose distinct confidences could be on another scale, or on two."""
    highest, small = max(confidences), [each for each in confidences if 0 < each <= 10]
    if highest > 10 and len(small) >= _FEWEST_FRACTIONS and max(small) <= 1:
        hints = [Hint("if they are all percentages", confidence_scale=100), leaving_out("confidence")]
        cause = f"some confidences of {model} run from 0 to 1, and others to 100; put them on one scale"
        raise Ambiguity(cause, hints=hints)
    if 0 < highest <= 10:
        top = next(top for top in (1, 5, 10) if highest <= top)
        hints = [
            Hint(f"if {top} means certain", confidence_scale=top),
            Hint("if they are percentages", confidence_scale=100),
            leaving_out("confidence"),
        ]
        raise Ambiguity(f"the confidences of {model} are all between 0 and {top}", hints=hints)
