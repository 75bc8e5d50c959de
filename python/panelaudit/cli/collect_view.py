"""What the collecting commands print."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from panelaudit.cli import terminal


class Printer:
    def __init__(self) -> None:
        self._errors = terminal.console(stderr=True)

    def say(self, text: str) -> None:
        terminal.say(text)

    def notice(self, text: str) -> None:
        self._errors.print(text)

    def counts(self, headers: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
        cells = ([cell if isinstance(cell, str) else f"{cell:,}" for cell in row] for row in rows)
        terminal.console().print(terminal.table(headers, cells, right=range(1, len(headers))))

    def working(self, text: str) -> AbstractContextManager[object]:
        return self._errors.status(text)

    @contextmanager
    def calling(self, n_calls: int) -> Iterator[Callable[[], None]]:
        columns = TextColumn("Calls"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        with Progress(*columns, console=self._errors, refresh_per_second=4) as bar:
            task = bar.add_task("", total=n_calls)
            yield lambda: bar.advance(task)
