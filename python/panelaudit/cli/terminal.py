"""Prints to the terminal. Users' text is shown as it is: never as markup, never as an escape sequence."""

import sys
from collections.abc import Iterable, Sequence
from io import TextIOWrapper

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from panelaudit.wording import printable

_WIDTH_OF_A_PIPE = 110


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    width = None if stream.isatty() else _WIDTH_OF_A_PIPE
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def say(text: str, style: str = "") -> None:
    """One line, unwrapped, so that a log can be searched for it."""
    console().print(printable(text), style=style, soft_wrap=True)


def warn(text: str) -> None:
    console(stderr=True).print(f"Warning: {printable(text)}", style="yellow", soft_wrap=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], *, right: Iterable[int] = ()) -> Table:
    """`right` numbers the columns that are aligned right. A cell that is too wide folds."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    aligned = set(right)
    for number, header in enumerate(headers):
        grid.add_column(
            Text(printable(header, "\n")), justify="right" if number in aligned else "left", overflow="fold"
        )
    for row in rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    return grid
