"""Where a table can be read in several ways: asks on a terminal, and elsewhere prints a command for each."""

import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from panelaudit.errors import Ambiguity, Hint, place
from panelaudit.wording import printable

Ask = Callable[[Ambiguity], Hint]


@contextmanager
def importing() -> Iterator[Ask | None]:
    """Shows that an import is at work, and gives the way to ask the user, if there is one to ask."""
    from panelaudit.cli.terminal import console

    with console(stderr=True).status("Importing") as status:

        def ask(ambiguity: Ambiguity) -> Hint:
            status.stop()
            click.echo(printable(f"{_heading(ambiguity)} Which reading should be taken?"), err=True)
            for number, reading in enumerate(ambiguity.hints, 1):
                click.echo(printable(f"  {number}. {_purpose(reading)} ({reading.as_flags()})"), err=True)
            if (chosen := _number_up_to(len(ambiguity.hints))) is None:
                raise ambiguity
            status.start()
            return ambiguity.hints[chosen - 1]

        yield ask if sys.stdin.isatty() and sys.stderr.isatty() else None


def _number_up_to(last: int) -> int | None:
    """None at the end of the input. Click's prompt would not tell that from Ctrl-C."""
    numbers = {str(number): number for number in range(1, last + 1)}
    while True:
        click.echo(f"Type a number from 1 to {last}: ", nl=False, err=True)
        line = b""
        try:
            line = sys.stdin.buffer.readline()
        finally:
            if not line.endswith(b"\n"):
                click.echo(err=True)
        if not line or (typed := line.decode(errors="replace").strip()) in numbers:
            return numbers[typed] if line else None


def with_commands(ambiguity: Ambiguity, arguments: Sequence[str]) -> str:
    """`arguments` are those of the command that was given."""
    # What follows `--` is no option, so the reading's options go before it.
    end = arguments.index("--") if "--" in arguments else len(arguments)
    lines = [_heading(ambiguity)]
    for reading in ambiguity.hints:
        words = ["panel-audit", *arguments[:end], *reading.arguments(), *arguments[end:]]
        lines += [f"{_purpose(reading)}:", f"  {' '.join(map(_quoted, words))}"]
    return "\n".join(map(printable, lines))


def _quoted(word: str) -> str:
    """A header may hold a line break, which is never printed as it is. Bash and zsh read this form."""
    if printable(word) == word:
        return shlex.quote(word)
    return "$'" + printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'"


def _purpose(reading: Hint) -> str:
    return reading.purpose[:1].upper() + reading.purpose[1:]


def _heading(ambiguity: Ambiguity) -> str:
    return ": ".join(filter(None, (place(ambiguity.file, line=ambiguity.line), ambiguity.cause))) + "."
