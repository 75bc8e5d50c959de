"""Checks a build's variables against those that dbt_project.yml declares, before any work is done."""

import difflib
import math
from collections.abc import Iterable
from decimal import Decimal
from numbers import Real
from typing import Any

import yaml

from panelaudit.errors import Hint, UsageError
from panelaudit.rules.macros import call
from panelaudit.rules.nodes import project_settings

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def default_variables() -> dict[str, Any]:
    return dict(project_settings()["vars"])


def parse_variables(assignments: Iterable[str], max_error: float | None = None) -> dict[str, Any]:
    """`NAME=VALUE` texts as typed values. `max_error` is another way to give `min_precision`."""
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
    if max_error is not None:
        if "min_precision" in variables:
            raise UsageError("--max-error and the variable min_precision say the same; give one of them")
        if not (isinstance(max_error, Real) and 0 < max_error < 1):
            raise UsageError(
                f"the error limit is {max_error!r}, and must lie between 0 and 1, such as 0.1 for 10%",
                hints=[Hint(max_error=...)],
            )
        variables["min_precision"] = float(1 - Decimal(str(max_error)))
    return variables


def _parse(name: str, text: str, default: Any) -> Any:
    if isinstance(default, bool):
        if text.lower() not in _TRUTHS:
            raise UsageError(f"--var {name}={text}: give true or false")
        return _TRUTHS[text.lower()]
    if name not in (ranges := call("variable_ranges")):  # one that a user added to the project
        return yaml.safe_load(text) if isinstance(default, int | float) else text
    wanted, low, high = ranges[name]
    try:
        value = int(text) if "whole" in wanted else float(text)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise UsageError(
            f"--var {name}={text}: give {wanted} from {low} to {high} (the default is {default})"
        )
    return value
