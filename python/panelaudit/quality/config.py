"""The check's settings: defaults.yml, with a user's file laid over it."""

import difflib
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import yaml

from panelaudit import limits
from panelaudit.errors import UsageError
from panelaudit.quality.findings import Severity

DEFAULTS = Path(__file__).with_name("defaults.yml")

_VERSION = 1
_MIN_ALPHA, _MAX_ALPHA = 0.001, 0.5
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
    settings = _Reader(DEFAULTS).read(yaml.safe_load(DEFAULTS.read_bytes()))
    if path:
        settings = _Reader(path).read(settings)
    drift = settings["drift"]
    return Config(
        settings["fitness"],
        drift["alpha"],
        drift["min_shared_rate"],
        drift["severity"],
        tuple(settings["require"]),
    )


class _Reader:
    """Reads YAML's nodes and not its values, so that every complaint has a line."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self, defaults: dict[str, Any]) -> dict[str, Any]:
        if self.path.stat().st_size > limits.MAX_SMALL_FILE_BYTES:
            raise UsageError(
                f"the file is over the limit of {limits.MAX_SMALL_FILE_BYTES:,} bytes", self.path
            )
        try:
            root = yaml.compose(self.path.read_bytes(), yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            raise UsageError(f"the file is not YAML ({error.problem})", self.path, line) from None
        except (yaml.YAMLError, RecursionError):
            raise UsageError("the file is not YAML in UTF-8", self.path) from None
        return defaults if root is None else self._section(root, defaults, ())

    def _section(self, node: yaml.Node, defaults: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
        if keys[:1] == ("fitness",) and len(keys) == 2 and _text(node) in _OFF:
            return dict.fromkeys(defaults)
        if _text(node) == "":
            return defaults
        if not isinstance(node, yaml.MappingNode):
            self._refuse(node, keys, f"give settings such as `{next(iter(defaults))}: ...`")
        given: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key = _text(key_node) or "?"
            if key not in defaults:
                nearest = difflib.get_close_matches(key, defaults, n=1)
                hint = f"did you mean {nearest[0]}?" if nearest else f"there are: {', '.join(defaults)}"
                self._refuse(key_node, (*keys, key), f"no such setting; {hint}")
            if key in given:
                self._refuse(key_node, (*keys, key), "given twice")
            if isinstance(defaults[key], dict):
                given[key] = self._section(value_node, defaults[key], (*keys, key))
            else:
                given[key] = self._value(value_node, (*keys, key))
        return defaults | given

    def _value(self, node: yaml.Node, keys: tuple[str, ...]) -> Any:
        text = _text(node)
        match keys:
            case ("version",):
                if text != str(_VERSION):
                    self._refuse(node, keys, f"this release reads version {_VERSION}")
                return _VERSION
            case ("require",):
                return self._conditions(node, keys)
            case ("drift", "alpha"):
                return self._number(node, keys, _MIN_ALPHA, _MAX_ALPHA)
            case ("drift", "min_shared_rate"):
                return self._number(node, keys, 0, 1)
            case ("drift", "severity", _):
                if text not in ("error", "warning", *_OFF):
                    self._refuse(node, keys, "give error, warning or off")
                return None if text in _OFF else text
            case _:
                high = 10**9 if is_minimum(keys[1]) else 1
                return None if text in _OFF else self._number(node, keys, 0, high)

    def _conditions(self, node: yaml.Node, keys: tuple[str, ...]) -> list[str]:
        conditions = []
        for item in node.value if isinstance(node, yaml.SequenceNode) else [node] * (_text(node) != ""):
            # Without quotes, YAML reads `table: condition` as a mapping.
            parts = item.value[0] if isinstance(item, yaml.MappingNode) and len(item.value) == 1 else [item]
            if not all(isinstance(part, yaml.ScalarNode) for part in parts):
                self._refuse(item, keys, 'give a list of conditions, each as "TABLE: CONDITION"')
            conditions.append(": ".join(part.value for part in parts))
        return conditions

    def _number(self, node: yaml.Node, keys: tuple[str, ...], low: float, high: float) -> float:
        text, number = _text(node) or "", math.nan
        with suppress(ValueError):
            number = float(text[:-1]) / 100 if text.endswith("%") and high <= 1 else float(text)
        if not low <= number <= high:
            self._refuse(node, keys, f"give a number from {low:,} to {high:,}")
        return number

    def _refuse(self, node: yaml.Node, keys: tuple[str, ...], cause: str) -> NoReturn:
        raise UsageError(f"{'.'.join(keys)}: {cause}" if keys else cause, self.path, node.start_mark.line + 1)


def _text(node: yaml.Node) -> str | None:
    return str(node.value).strip().lower() if isinstance(node, yaml.ScalarNode) else None
