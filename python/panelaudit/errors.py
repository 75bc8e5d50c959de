"""Failures that a user can mend. The command prints them without a traceback."""

import errno
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EPERM)


def place(*parts: object, line: int | None) -> str:
    return ", ".join(map(str, filter(None, (*parts, line and f"line {line}"))))


class PanelAuditError(Exception):
    """A failure with a cause that the user can act on, and where it is known, a file and a line."""

    exit_code = 1

    def __init__(self, cause: str, file: str | PathLike[str] | None = None, line: int | None = None) -> None:
        self.cause, self.file, self.line = cause, file, line
        super().__init__(": ".join(filter(None, (place(file, line=line), cause))))


class DataError(PanelAuditError):
    """The data failed a check."""


class UsageError(PanelAuditError):
    """The command or function was used wrongly."""

    exit_code = 2


class PanelAuditWarning(UserWarning):
    """Something that the user should know of, though the work goes on. The command prints it."""


@contextmanager
def sending_warnings_to(listener: Callable[[Warning | str], object]) -> Iterator[None]:
    """Within the block, each of our warnings goes to the listener once. Any other takes its usual way."""
    with warnings.catch_warnings(action="always", category=PanelAuditWarning):
        sent, show_other = set(), warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
            if not issubclass(category, PanelAuditWarning):
                show_other(message, category, *place)
            elif str(message) not in sent:
                sent.add(str(message))
                listener(message)

        warnings.showwarning = show  # type: ignore[assignment]
        yield
