"""What the user asks `recommend` to look for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from panelaudit.errors import UsageError

MAX_SIZE = 15


@dataclass(frozen=True)
class Request:
    size: int = 3
    budget: float | None = None
    min_coverage: float = 0.25
    min_precision: float | None = None  # None stands for the build's value.
    seed: int | None = None  # None stands for the build's value.
    wants_cheapest: bool = False  # `size` is then the most members.
    costs: Sequence[str] = ()  # These are the values of --cost.

    def __post_init__(self) -> None:
        if not 1 <= self.size <= MAX_SIZE:
            raise UsageError(f"--size must be from 1 to {MAX_SIZE}")
        if self.budget is not None and not 0 <= self.budget < math.inf:
            raise UsageError("--budget must be a number of zero or more")
        for flag, share in (("--min-coverage", self.min_coverage), ("--min-precision", self.min_precision)):
            if share is not None and not 0 <= share <= 1:
                raise UsageError(f"{flag} must be from 0 to 1")
