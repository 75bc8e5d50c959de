"""Failures that a user can mend. The command prints them without a traceback."""

import errno
import shlex
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EPERM)


def place(*parts: object, line: int | None) -> str:
    """The first part is a file, which has lines, or a frame, which names its own `unit`."""
    unit = getattr(parts[0], "unit", "line")
    return ", ".join(map(str, filter(None, (*parts, line and f"{unit} {line}"))))


class Hint:
    """The options that a message points to, by their Python keywords. A value of `...` is left unsaid."""

    def __init__(self, purpose: str = "", /, **options: Any) -> None:
        self.purpose, self.options = purpose, options

    def arguments(self) -> list[str]:
        """The options as the words of a command."""
        words = []
        for name, value in self.options.items():
            flag = "--" + name.replace("_", "-")
            if isinstance(value, Mapping):
                words += [word for pair in value.items() for word in (flag, "=".join(pair))]
            else:
                words += [flag] if value is True or value is ... else [flag, str(value)]
        return words

    def as_flags(self) -> str:
        return shlex.join(self.arguments())

    def as_keywords(self) -> str:
        return ", ".join(
            f"{name}={'' if value is ... else repr(value)}" for name, value in self.options.items()
        )


def leaving_out(field: str) -> Hint:
    return Hint("to leave the column out", map={field: ""})


Spell = Callable[[Hint], str]


def with_hints(text: str, hints: Sequence[Hint], spell: Spell = Hint.as_flags) -> str:
    for hint in hints:
        if not hint.purpose:
            text += f" ({spell(hint)})"
        else:
            start = f"\n{hint.purpose[0].upper()}" if "\n" in text else f"; {hint.purpose[0]}"
            text += f"{start}{hint.purpose[1:]}, give {spell(hint)}"
    return text


class PanelAuditError(Exception):
    """A failure with its cause, and where they are known, its file, its line and the options that mend it."""

    exit_code = 1

    def __init__(
        self, cause: str, file: object = None, line: int | None = None, hints: Sequence[Hint] = ()
    ) -> None:
        super().__init__(cause)
        self.cause, self.file, self.line, self.hints = cause, file, line, hints
        self.spell: Spell = Hint.as_flags

    def __str__(self) -> str:
        message = with_hints(self.cause, self.hints, self.spell)
        return ": ".join(filter(None, (place(self.file, line=self.line), message)))


class DataError(PanelAuditError):
    """The data failed a check."""


class Ambiguity(DataError):
    """The data can be read in several ways. Each hint holds all the options that one reading takes."""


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
