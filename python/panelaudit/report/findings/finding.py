"""One thing that a reader should know, and the way that its figures are written."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from panelaudit.wording import percent

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


@dataclass(frozen=True)
class Finding:
    code: str  # This says what kind of finding it is, for programs and tests.
    text: str
    details: Sequence[str] = ()
    numbers: Mapping[str, Any] = field(default_factory=dict)  # These are the figures behind the words.
    is_main: bool = True  # A finding that would not change what the reader does is kept off the first screen.
    is_decision: bool = False  # It says what to do with the items, and is the headline.
    labelling: Sequence[str] | None = None  # If it advises labelling, these options say what to label.


def in_words(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else f"{number:,}"


def share(rate: float, limit: float | None = None) -> str:
    """A whole percentage, unless that would hide how it lies to none, to all, or to the `limit`."""
    whole = round(100 * rate)
    is_blurred = whole in (0, 100, limit and round(100 * limit)) and abs(100 * rate - whole) > 1e-9
    return percent(rate) if is_blurred else f"{whole}%"


def at_most(rate: float) -> str:
    """A bound is rounded up, so that it still holds."""
    return f"{math.ceil(1000 * rate - 1e-9) / 10:g}%"


def between(low: float, high: float, scale: Sequence[float] | None = None) -> str:
    """The ends are rounded outwards, so that a floor is never seen to hold where it does not."""
    least, most = math.floor(100 * low + 1e-9), math.ceil(100 * high - 1e-9)
    return f"{least / 100:.2f} to {most / 100:.2f}" if scale else f"{least}% to {most}%"
