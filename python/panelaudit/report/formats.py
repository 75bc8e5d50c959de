"""How figures and users' text are written. Undefined is a dash, never a zero."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from panelaudit import wording
from panelaudit.wording import votes_phrase

UNDEFINED = "–"

RANKED_BY = {
    "leave_panel_out": "the models outside the panel",
    "supplied": "the supplied difficulty",
    "population": "all models, the panel included",
}

# What XML forbids, and the marks that would turn the text after them around.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")

# The JSON file spells NaN and the infinities as text.
Number = float | str | None


def visible(text: str) -> str:
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def as_float(value: Number) -> float | None:
    return None if value is None or math.isnan(float(value)) else float(value)


def decimal(value: Number, digits: int = 2) -> str:
    number = as_float(value)
    if number is None:
        return UNDEFINED
    text = "∞" if math.isinf(number) else f"{abs(number):,.{digits}f}"
    return f"−{text}" if round(number, digits) < 0 else text


def rating(value: Number) -> str:
    return decimal(value, 0)


def count(value: Number) -> str:
    return decimal(value, 0)


def of(part: Number, whole: Number) -> str:
    return UNDEFINED if part is None else f"{count(part)} of {count(whole)}"


def percent(value: Number) -> str:
    number = as_float(value)
    # An interval's end at 0 or 1 can miss it by a rounding error.
    return UNDEFINED if number is None else wording.percent(round(number, 12) + 0.0)


def points(value: Number) -> str:
    number = as_float(value)
    return decimal(None if number is None else 100 * number, 1)


def p_value(value: Number) -> str:
    number = as_float(value)
    return "<0.001" if number is not None and number < 0.001 else decimal(number, 3)


def span(low: Number, high: Number, write: Callable[[Number], str] = percent) -> str:
    return "" if as_float(low) is None or as_float(high) is None else f"{write(low)} to {write(high)}"


def votes(row: Mapping[str, Any]) -> str:
    return votes_phrase(row).capitalize()


def quintile(number: int | None) -> str:
    return {None: "pooled", 1: "1 (hardest)", 5: "5 (easiest)"}.get(number, str(number))
