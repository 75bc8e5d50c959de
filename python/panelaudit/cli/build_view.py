"""What `panel-audit build` shows: its progress, then the verdicts and the ladder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from panelaudit.cli.summary_view import show_results
from panelaudit.cli.terminal import console, printable
from panelaudit.warehouse.dbt import OnProgress
from panelaudit.warehouse.reader import Warehouse
from panelaudit.warehouse.user_objects import CatalogObject

_LINES_IN_A_LOG = 10


@contextmanager
def progress(quiet: bool) -> Iterator[OnProgress | None]:
    """A bar on a terminal, and a few plain lines in a log. Both go to standard error."""
    out = console(stderr=True)
    if quiet:
        yield None
    elif out.is_terminal:
        columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
        with Progress(*columns, console=out, transient=True) as bar:
            task = bar.add_task("starting dbt", total=None)
            yield lambda name, number, total: bar.update(
                task, description=name, completed=number - 1, total=total
            )
    else:

        def log(name: str, number: int, total: int) -> None:
            if (number - 1) % -(-total // _LINES_IN_A_LOG) == 0:
                out.print(f"Step {number} of {total}: {name}")

        out.print("Starting dbt")
        yield log


def show_summary(path: Path, kept: Sequence[CatalogObject]) -> None:
    out = console()
    with Warehouse(path) as warehouse:
        show_results(out, warehouse)
    if kept:
        out.print(printable(f"Kept your own {', '.join(map(str, kept))}."))
    out.print(printable(f"The warehouse is {path.absolute()}"), soft_wrap=True, style="bold")
