"""Checks a build's variables against those that dbt_project.yml declares, before any work is done."""

import difflib
import math
from collections.abc import Iterable
from typing import Any

import yaml

from panelaudit.errors import UsageError
from panelaudit.project import PROJECT_DIR

_MAX_DRAWS = 1_000_000
_RANGES: dict[str, tuple[type, int, int]] = {
    "seed": (int, 0, 2**63 - 1),
    "n_bootstrap": (int, 1, _MAX_DRAWS),
    "n_permutations": (int, 1, _MAX_DRAWS),
    "n_flip_draws": (int, 1, _MAX_DRAWS),
    "n_selection_draws": (int, 1, _MAX_DRAWS),
    "flip_rate": (float, 0, 1),
    "confidence_threshold": (float, 0, 100),
    "min_category_size": (int, 1, 2**31 - 1),
    "min_precision": (float, 0, 1),
}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def default_variables() -> dict[str, Any]:
    return dict(yaml.safe_load((PROJECT_DIR / "dbt_project.yml").read_bytes())["vars"])


def parse_variables(assignments: Iterable[str]) -> dict[str, Any]:
    """`NAME=VALUE` texts as typed values."""
    defaults = default_variables()
    variables: dict[str, Any] = {}
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise UsageError(f"--var {assignment}: write NAME=VALUE, such as min_precision=0.95")
        if name not in defaults:
            nearest = difflib.get_close_matches(name, defaults, n=1)
            hint = f"did you mean {nearest[0]}?" if nearest else f"there are: {', '.join(defaults)}"
            raise UsageError(f"--var {name}: no such variable; {hint}")
        if name in variables:
            raise UsageError(f"--var {name}: given twice")
        variables[name] = _parse(name, text, defaults[name])
    return variables


def _parse(name: str, text: str, default: Any) -> Any:
    if isinstance(default, bool):
        if text.lower() not in _TRUTHS:
            raise UsageError(f"--var {name}={text}: give true or false")
        return _TRUTHS[text.lower()]
    if not isinstance(default, int | float):
        return text
    kind, low, high = _RANGES.get(name, (type(default), 0, 2**31 - 1))
    try:
        value = kind(text)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        wanted = "a whole number" if kind is int else "a number"
        raise UsageError(
            f"--var {name}={text}: give {wanted} from {low} to {high} (the default is {default})"
        )
    return value
