"""Numbers, truth values, lists and options, as people and tools spell them."""

import ast
import json
import re
import unicodedata
import warnings
from collections.abc import Sequence
from contextlib import suppress
from string import ascii_uppercase
from typing import Any

from panelaudit import limits
from panelaudit.errors import DataError, leaving_out
from panelaudit.files.json import as_text
from panelaudit.wording import shorten

# These are the options' keys, in order. A test checks that they match `rules.option_key`.
OPTION_KEYS: tuple[str, ...] = (
    *ascii_uppercase,
    *(f"#{place}" for place in range(len(ascii_uppercase) + 1, limits.MAX_OPTIONS + 1)),
)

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
_MAY_BE_WHOLE = re.compile(r"-?\d(?:[.,]\d+)?e\+0[01]")  # A spreadsheet's scientific format writes this.
# Chinese and Japanese keyboards type Latin letters in a wide form, and word processors have their own minus.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("−"): ord("-")}
_LEVELS = {"very easy": 0, "easy": 1, "medium": 2, "moderate": 2, "hard": 3, "difficult": 3, "very hard": 4}
_NOTHING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?"}


def number(text: str) -> float | None:
    """A number with a decimal point or comma; None for anything else."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def plain_label(text: str) -> str:
    """A label without case and wrapping: `**PASS.**` is `pass`, and `1.0` and `1E+00` are `1`."""
    label = (
        " ".join(unicodedata.normalize("NFC", text).translate(_NARROW).casefold().split())
        .lstrip("*_`\"'([ ")
        .rstrip("*_`\"')].! ")
    )
    if _MAY_BE_WHOLE.fullmatch(label) and (value := number(label)) is not None and value.is_integer():
        return str(int(value))
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", label)


def truth(text: str) -> bool | None:
    return _TRUTH.get(plain_label(text))


def is_nothing(text: str) -> bool:
    """Whether a cell says that there is no value. Never asked of an answer, which may be `NA`."""
    return text.strip().casefold() in _NOTHING


def split_votes(text: str) -> list[str]:
    """Splits votes such as `yes;no;yes`, `4|5` or `4, 5`. A comma between two digits is a decimal comma."""
    return [vote.strip() for vote in re.split(r"[;|]|(?<!\d),|,(?!\d)", text)]


def read_list(cell: Any, quoted_only: bool = False) -> list[Any] | None:
    """Reads a list, which may be written in a cell as JSON or as Python prints it.

    Since `[1, 2]` may be one answer, `quoted_only` accepts only written lists of quoted texts.
    """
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
        gaps = r"(?<=[^,\[\s]['\"])\s+(?=['\"])" if re.search("['\"]", text) else r"(?<=[\w.])\s+(?=[\w-])"
        return list(ast.literal_eval(re.sub(gaps, ", ", text)))
    return None


def read_options(cells: Sequence[Any]) -> list[str]:
    """Reads the options from one cell each, or from a single cell that lists them."""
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
        re.match(rf"\(?{letter}[.):]\s+", each, re.I)
        for letter, each in zip(ascii_uppercase, options, strict=False)
    ]
    if len(marks) == len(options) and all(marks):
        return [option[mark.end() :] for option, mark in zip(options, marks, strict=True) if mark]
    return options


def option_index_of(key: str) -> int:
    """The index of the option that has this key, from 0."""
    return int(key[1:]) - 1 if key.startswith("#") else ascii_uppercase.index(key)


def goes_by_name(options: Sequence[str] | None) -> bool:
    """Whether the options are too many to letter, and so are matched by name. See `rules.goes_by_name`."""
    return len(options or ()) > len(ascii_uppercase)


def written_option(key: str, options: Sequence[str] | None) -> str:
    """Returns the option's key, or its text if the key would be read as another option's name."""
    if options and goes_by_name(options) and key.lower() in map(plain_label, options):
        return options[option_index_of(key)]
    return key


def read_scale(value: Any) -> tuple[float, float] | None:
    """A question's `scale`; None if it is not a lower and a higher number."""
    match [number(as_text(end)) for end in value] if isinstance(value, list) else None:
        case [float(low), float(high)] if low < high:
            return low, high
    return None


def read_difficulty(cell: str) -> float | None:
    if is_nothing(cell):
        return None
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell.strip()):
        raise DataError(
            f"in the difficulty {cell}, the comma may mark decimals or thousands; use a point or none"
        )
    value = _LEVELS.get(plain_label(cell), number(plain_label(cell).removeprefix("level").removesuffix("%")))
    if value is None:
        raise DataError(f"the difficulty {shorten(cell)} is not a number", hints=[leaving_out("difficulty")])
    return float(value)
