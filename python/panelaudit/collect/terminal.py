"""What the collecting commands print."""

from collections.abc import Iterable, Sequence

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from panelaudit.cli.terminal import console, table


def show_table(headers: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
    """The first column names the row; the others are counts."""
    cells = ([cell if isinstance(cell, str) else f"{cell:,}" for cell in row] for row in rows)
    console().print(table(headers, cells, right=range(1, len(headers))))


def progress_bar() -> Progress:
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    return Progress(*columns, console=console(stderr=True), refresh_per_second=4)
