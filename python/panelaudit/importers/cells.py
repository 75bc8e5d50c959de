"""Numbers, truth values and scores, as people and tools spell them."""

import re
import unicodedata
from typing import Any

from panelaudit.errors import DataError
from panelaudit.importers.records import shorten
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.jsonfiles import as_text

# The two sides of a verdict, in the order in which their words are preferred as names.
VERDICT_PAIRS = (
    ("pass", "fail"),
    ("yes", "no"),
    ("correct", "incorrect"),
    ("true", "false"),
    ("passed", "failed"),
    ("right", "wrong"),
    ("wahr", "falsch"),
    ("vrai", "faux"),
    ("verdadero", "falso"),
    ("ja", "nein"),
    ("oui", "non"),
    ("y", "n"),
    ("t", "f"),
    ("✓", "✗"),
    ("✅", "❌"),
    ("1", "0"),
)
_TRUTH = {word: word == yes for yes, no in VERDICT_PAIRS for word in (yes, no)}
_NUMBER = re.compile(r"[+-]?(?:\d{1,20}(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_NOTHING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?"}


def number(text: str) -> float | None:
    """A number with a decimal point or comma; None for anything else."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def plain_label(text: str) -> str:
    """A label without case and wrapping: `**PASS.**` is `pass`, and `1.0` is `1`."""
    label = " ".join(text.casefold().split()).lstrip("*_`\"'([ ").rstrip("*_`\"')].! ")
    return re.sub(r"^(\d+)[.,]0+$", r"\1", label)


def truth(text: str) -> bool | None:
    return _TRUTH.get(plain_label(text))


def is_nothing(text: str) -> bool:
    """Whether a cell says that there is no value. Never asked of an answer, which may be `NA`."""
    return text.strip().casefold() in _NOTHING


def grade_of(score: Any, settings: Settings, tally: Tally) -> str | None:
    """The grade that a tool's score stands for; None where it gave none."""
    text = as_text(score)
    if is_nothing(text):
        return None
    value = number(text)
    if value is None:
        if (is_true := truth(text)) is None:
            raise DataError(f"the score {shorten(text)} is no grade; choose another with --metric")
        return "correct" if is_true else "incorrect"
    if settings.correct_at is not None:
        return "correct" if value >= settings.correct_at else "incorrect"
    if not 0 <= value <= 1:
        raise DataError(
            f"the score {text} is outside 0 to 1; say from which score it is right with --correct-at"
        )
    if 0 < value < 1:
        tally.warn("a partial score counts as incorrect; --correct-at sets the bar", 1)
    return "correct" if value == 1 else "incorrect"
