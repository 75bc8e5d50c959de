"""Failures that a user can mend. The command prints them without a traceback."""

from os import PathLike


class PanelAuditError(Exception):
    """A failure with a cause that the user can act on, and where it is known, a file and a line."""

    exit_code = 1

    def __init__(self, cause: str, file: str | PathLike[str] | None = None, line: int | None = None) -> None:
        self.cause, self.file, self.line = cause, file, line
        place = ", ".join(part for part in (file and str(file), line and f"line {line}") if part)
        super().__init__(f"{place}: {cause}" if place else cause)


class DataError(PanelAuditError):
    """The data failed a check."""


class UsageError(PanelAuditError):
    """The command or function was used wrongly."""

    exit_code = 2


class PanelAuditWarning(UserWarning):
    """Something that the user should know of, though the work goes on. The command prints it."""
