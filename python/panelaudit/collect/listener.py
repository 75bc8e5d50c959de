"""How the collecting commands tell what they are doing. Warnings go through Python's own."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from panelaudit.errors import PanelAuditWarning


class Listener(Protocol):
    def say(self, text: str) -> None: ...

    def notice(self, text: str) -> None:
        """Something about the calls that are under way."""

    def counts(self, headers: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
        """The first column names the row."""

    def working(self, text: str) -> AbstractContextManager[object]: ...

    def calling(self, n_calls: int) -> AbstractContextManager[Callable[[], None]]:
        """Gives what to call as each one ends."""


def warn(text: str) -> None:
    warnings.warn(text, PanelAuditWarning, stacklevel=2)
