"""Reads an option's value, as typed on a command line or as given in Python. A wrong one is a ValueError."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from panelaudit import limits
from panelaudit.importers.repeats import ALL

ANSWER_TYPES = ("text", "number", "math", "exact")

Names = str | Iterable[object]
Pairs = str | Iterable[str] | Mapping[str, Names]


def text(given: object) -> str:
    if not isinstance(given, str):
        raise ValueError("give a text")
    return given


def table(given: Any) -> Any:
    """Takes a table as it is, since the command and the Python API each check their own paths and frames."""
    return given


def switch(given: object) -> bool:
    if given not in (True, False):
        raise ValueError("give True or False")
    return bool(given)


def one_of(*choices: str) -> Callable[[Any], str]:
    def read(given: Any) -> str:
        if given not in choices:
            raise ValueError(f"give {' or '.join(map(repr, choices))}")
        return str(given)

    return read


def number(given: Any) -> float:
    if not math.isfinite(value := float(given)):
        raise ValueError("give a finite number")
    return value


def positive(given: Any) -> float:
    if (value := number(given)) <= 0:
        raise ValueError("give a number above 0")
    return value


def distance(given: Any) -> float:
    if (value := number(given)) < 0:
        raise ValueError("give a number from 0")
    return value


def epoch(given: Any) -> int | str:
    if str(given).strip().lower() == ALL:
        return ALL
    with suppress(ValueError):
        if (value := number(given)) >= 1 and value.is_integer():
            return int(value)
    raise ValueError(f"give a whole number from 1, or {ALL}")


def names(given: Names) -> list[str]:
    """Reads a list of names. A text is split at commas, so a name that holds one needs double quotes."""
    if isinstance(given, str):
        given = next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True), [])
    return [name for item in given if (name := str(item).strip())]


def _named(given: Pairs, example: str, last_wins: bool = False) -> dict[str, Names]:
    if isinstance(given, Mapping):
        return {str(name): value for name, value in given.items()}
    pairs: dict[str, Names] = {}
    for text in [given] if isinstance(given, str) else given:
        name, equals, rest = text.partition("=")
        if not (equals and name.strip()):
            raise ValueError(f"{text!r} is not like {example}")
        if name.strip() in pairs and not last_wins:
            raise ValueError(f"{name.strip()} is given twice")
        pairs[name.strip()] = rest.strip()
    return pairs


def panels(given: Pairs) -> dict[str, list[str]]:
    found = {name: names(members) for name, members in _named(given, "NAME=a,b,c").items()}
    for name, members in found.items():
        if not members or len(set(members)) < len(members):
            raise ValueError(f"the panel {name} needs one member or more, each once")
    if len(found) > limits.MAX_PANELS:
        raise ValueError(f"the panels are over the limit of {limits.MAX_PANELS:,}")
    return found


def columns(given: Pairs) -> dict[str, str]:
    if not given:
        return {}
    from panelaudit.files.tables.headers import FIELDS

    if not isinstance(given, Mapping):  # one text may hold several pairs
        between_pairs = rf",\s*(?=(?:{'|'.join(FIELDS)})=)"
        texts = [given] if isinstance(given, str) else given
        given = [pair for text in texts for pair in re.split(between_pairs, text)]
    found = _named(given, "gold=COLUMN", last_wins=True)
    for field in found.keys() - set(FIELDS):
        raise ValueError(f"{field!r} is no field; the fields are {', '.join(FIELDS)}")
    return {
        field: value
        if isinstance(value, str)
        else ("," if field in ("models", "raters", "criteria") else "+").join(names(value))
        for field, value in found.items()
    }


def labels(given: Names) -> list[list[str]]:
    """Returns a list for each label, which holds its name and then its other spellings."""
    found = [[name.strip() for name in label.split("=")] for label in names(given)]
    spelled = [name.casefold() for label in found for name in label]
    if not (2 <= len(found) <= limits.MAX_OPTIONS and all(spelled) and len(set(spelled)) == len(spelled)):
        raise ValueError(f"give 2 to {limits.MAX_OPTIONS} different labels, as in safe=1,unsafe=0")
    return found


def id_pattern(given: str | re.Pattern[str]) -> re.Pattern[str]:
    try:
        pattern = re.compile(given)
    except re.error as error:
        raise ValueError(str(error)) from None
    if not set() < pattern.groupindex.keys() <= {"id", "gold", "model"}:
        raise ValueError("name its groups id, gold or model, as in (?P<id>.+)-gold-(?P<gold>.+)")
    return pattern


def scale(given: Names) -> tuple[float, float]:
    end = r"(-?\d{1,9}(?:\.\d+)?)"
    text = given if isinstance(given, str) else ",".join(names(given))
    match = re.fullmatch(rf"[\s\[]*{end}\s*(?:[-–:,]|\.\.|to)\s*{end}[\s\]]*", text)
    if not match or float(match[1]) >= float(match[2]):
        raise ValueError("give the lowest score and then the highest, as in 1-5")
    return float(match[1]), float(match[2])


def collected_at(given: str | date) -> str:
    try:
        time = datetime.fromisoformat(str(given).strip())
    except ValueError:
        raise ValueError("give a date or a time, such as 2026-03-31 or 2026-03-31T14:00Z") from None
    return time.isoformat().removesuffix("T00:00:00")


def encoding(given: str) -> str:
    try:
        "".encode(given)
    except (LookupError, ValueError):
        raise ValueError(f"{given!r} is no encoding; give one such as cp1251 or shift_jis") from None
    return given
