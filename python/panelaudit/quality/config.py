"""The check's settings: defaults.yml, with a user's file laid over it."""

import difflib
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BaseModel, PlainValidator, create_model, model_validator

from panelaudit.files.yaml import Misplaced, read_yaml
from panelaudit.quality.findings import Severity

DEFAULTS = Path(__file__).with_name("defaults.yml")

_OFF = ("off", "false", "no", "none", "null", "~")


@dataclass(frozen=True)
class Config:
    thresholds: Mapping[str, Mapping[Severity, float | None]]  # by fitness rule
    alpha: float
    min_shared_rate: float
    severities: Mapping[str, Severity | None]  # by drift rule
    requirements: tuple[str, ...]


def is_minimum(rule: str) -> bool:
    """Whether a fitness rule's thresholds are counts to reach, and not shares to stay under."""
    return rule.startswith("too_few_")


def load_config(path: Path | None = None) -> Config:
    shape = _shape(yaml.load(DEFAULTS.read_bytes(), yaml.BaseLoader))
    settings = (read_yaml(path, shape, as_text=True) if path else shape()).model_dump()
    drift = settings["drift"]
    return Config(
        settings["fitness"], drift["alpha"], drift["min_shared_rate"], drift["severity"], settings["require"]
    )


class _Section(BaseModel, validate_default=True):
    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if "warning" in cls.model_fields and _word(given) in _OFF:
            return dict.fromkeys(cls.model_fields, "off")
        for key in given if isinstance(given, dict) else ():
            if _word(key) not in cls.model_fields:
                nearest = difflib.get_close_matches(_word(key), cls.model_fields, n=1)
                hint = (
                    f"did you mean {nearest[0]}?" if nearest else f"there are: {', '.join(cls.model_fields)}"
                )
                raise Misplaced(f"is not a known setting; {hint}", key)
        return {_word(key): value for key, value in given.items()} if isinstance(given, dict) else given or {}


def _shape(defaults: dict[str, Any], *keys: str) -> type[_Section]:
    """The settings are those that defaults.yml has."""
    fields: dict[str, Any] = {
        key: (_shape(value, *keys, key), {})
        if isinstance(value, dict)
        else (Annotated[Any, PlainValidator(_reader(*keys, key))], value)
        for key, value in defaults.items()
    }
    return create_model("Settings", __base__=_Section, **fields)


def _reader(*keys: str) -> Callable[[Any], Any]:
    match keys:
        case ("version",):
            return lambda given: _one_of(given, ["1"], "must be 1, as this release reads version 1")
        case ("require",):
            return _conditions
        case ("drift", "severity", _):
            cause = "must be error, warning or off"
            return lambda given: None if _word(given) in _OFF else _one_of(given, ["error", "warning"], cause)
        case ("drift", name):
            return lambda given: _number(given, *((0.001, 0.5) if name == "alpha" else (0, 1)))
    high = 10**9 if is_minimum(keys[1]) else 1
    return lambda given: None if _word(given) in _OFF else _number(given, 0, high)


def _one_of(given: Any, words: list[str], cause: str) -> str:
    if _word(given) not in words:
        raise ValueError(cause)
    return _word(given)


def _conditions(given: Any) -> tuple[str, ...]:
    conditions = []
    for place, item in enumerate(given if isinstance(given, list) else [given] * bool(given)):
        # Without quotes, YAML reads `table: condition` as a mapping.
        parts = [*item, *item.values()] if isinstance(item, dict) and len(item) == 1 else [item]
        if not all(isinstance(part, str) for part in parts):
            raise Misplaced('must be a list of conditions, each as "TABLE: CONDITION"', place)
        conditions.append(": ".join(parts))
    return tuple(conditions)


def _number(given: Any, low: float, high: float) -> float:
    text, number = _word(given), math.nan
    with suppress(ValueError):
        number = float(text[:-1]) / 100 if text.endswith("%") and high <= 1 else float(text)
    if not low <= number <= high:
        raise ValueError(f"must be a number from {low:,} to {high:,}")
    return number


def _word(given: Any) -> str:
    return str(given).strip().lower()
