"""The cells of a table that are more than text: options, grades, confidences, difficulties."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from panelaudit.errors import DataError
from panelaudit.importers.cells import is_nothing, number, plain_label, truth
from panelaudit.importers.records import LETTERS, shorten
from panelaudit.jsonfiles import as_text

_LEVELS = {"very easy": 0, "easy": 1, "medium": 2, "moderate": 2, "hard": 3, "difficult": 3, "very hard": 4}
_REFUSED = ("refused", "refusal", "not_attempted", "not attempted")
_FAILED = ("error", "errored", "timeout", "timed out")


def read_list(cell: Any, quoted_only: bool = False) -> list[Any] | None:
    """A list, or one written into a cell as JSON or as Python prints it. `[1, 2]` may also be an answer."""
    if isinstance(cell, list):
        return cell
    text = as_text(cell).strip()
    if not re.match(r"\[\s*['\"]" if quoted_only else r"\[", text) or not text.endswith("]"):
        return None
    with suppress(ValueError, RecursionError):
        return list(json.loads(text, parse_float=str))
    with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # NumPy prints no commas, and Python would join such neighbours into one string.
        return list(ast.literal_eval(re.sub(r"(?<=[^,\[\s]['\"])\s+(?=['\"])", ", ", text)))
    return None


def read_options(cells: Sequence[Any]) -> list[str]:
    """From a column for each option, or from one cell that lists them."""
    listed = list(cells)
    if len(cells) == 1:
        cell = cells[0]
        if isinstance(cell, dict):
            listed = cell["text"] if isinstance(cell.get("text"), list) else list(cell.values())
        elif (found := read_list(cell)) is not None:
            listed = found
        else:
            listed = cell.split(next((mark for mark in "\n|;" if mark in cell.strip()), "\n"))
    options = [as_text(option).strip() for option in listed]
    while options and not options[-1]:
        options.pop()
    if len(options) == 1:
        raise DataError(f"{shorten(options[0])} is one option; part them with | or write a JSON list")
    # Letters before the texts would make the same options differ once they are shuffled.
    marks = [
        re.match(rf"\(?{letter}[.):]\s+", each, re.I) for letter, each in zip(LETTERS, options, strict=False)
    ]
    if len(marks) == len(options) and all(marks):
        return [option[mark.end() :] for option, mark in zip(options, marks, strict=True) if mark]
    return options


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


def read_difficulty(cell: str) -> float | None:
    if is_nothing(cell):
        return None
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell.strip()):
        raise DataError(
            f"in the difficulty {cell}, the comma may mark decimals or thousands; use a point or none"
        )
    value = _LEVELS.get(plain_label(cell), number(plain_label(cell).removeprefix("level").removesuffix("%")))
    if value is None:
        raise DataError(f"the difficulty {shorten(cell)} is not a number; --map difficulty= leaves it out")
    return float(value)


class Confidences:
    """Reads confidences as 0 to 100, and notices a model whose own could be on another scale."""

    def __init__(self, scale: float | None) -> None:
        self._scale = scale
        self._highest: dict[str, float] = {}

    def read(self, cell: str, model: str) -> float | None:
        if is_nothing(cell):
            return None
        value = number(cell.removesuffix("%"))
        if value is None:
            raise DataError(
                f"the confidence {shorten(cell)} is not a number; --map confidence= leaves it out"
            )
        scale = 100 if cell.endswith("%") else self._scale or 100
        if not 0 <= value <= scale:
            raise DataError(f"the confidence {cell} is outside 0 to {scale:g}")
        if not cell.endswith("%"):
            self._highest[model] = max(value, self._highest.get(model, 0))
        return round(value * 100 / scale, 10)

    def check_scale(self, path: Path) -> None:
        for model, highest in self._highest.items():
            if self._scale is None and 0 < highest <= 10:
                top = next(top for top in (1, 5, 10) if highest <= top)
                raise DataError(
                    f"the confidences of {model} are all between 0 and {top}; give --confidence-scale {top} "
                    f"if {top} means certain, or --confidence-scale 100 if they are percentages",
                    path,
                )
