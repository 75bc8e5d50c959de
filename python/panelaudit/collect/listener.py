"""How the collecting commands report progress. Warnings go through Python's `warnings` instead."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from panelaudit.errors import PanelAuditWarning


class Listener(Protocol):
    def say(self, text: str) -> None: ...

    def notice(self, text: str) -> None:
        """Reports something about the calls that are under way."""

    def counts(self, headers: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
        """Shows a table of counts, whose first column names the rows."""

    def working(self, text: str) -> AbstractContextManager[object]: ...

    def calling(self, n_calls: int) -> AbstractContextManager[Callable[[], None]]:
        """Shows the progress of the calls, and yields a function to call as each one ends."""


def warn(text: str) -> None:
    warnings.warn(text, PanelAuditWarning, stacklevel=2)
