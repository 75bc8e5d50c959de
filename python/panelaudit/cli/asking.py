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
            click.echo(printable(f"{_heading(ambiguity)} Which is it?"), err=True)
            for number, reading in enumerate(ambiguity.hints, 1):
                click.echo(
                    printable(f"  {number}. Take this {reading.purpose} ({reading.as_flags()})"), err=True
                )
            chosen = click.prompt("Your choice", type=click.IntRange(1, len(ambiguity.hints)), err=True)
            status.start()
            return ambiguity.hints[int(chosen) - 1]

        yield ask if sys.stdin.isatty() and sys.stderr.isatty() else None


def with_commands(ambiguity: Ambiguity, arguments: Sequence[str]) -> str:
    """`arguments` are those of the command that was given."""
    # What follows `--` is no option, so the reading's options go before it.
    end = arguments.index("--") if "--" in arguments else len(arguments)
    lines = [_heading(ambiguity)]
    for reading in ambiguity.hints:
        command = shlex.join(["panel-audit", *arguments[:end], *reading.arguments(), *arguments[end:]])
        lines += [f"{reading.purpose[0].upper()}{reading.purpose[1:]}:", f"  {command}"]
    return "\n".join(lines)


def _heading(ambiguity: Ambiguity) -> str:
    return ": ".join(filter(None, (place(ambiguity.file, line=ambiguity.line), ambiguity.cause))) + "."
