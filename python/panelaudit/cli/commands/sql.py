import os
import shutil
import stat
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from panelaudit.cli.options import UserPath, warehouse_option
from panelaudit.errors import PanelAuditWarning, UsageError
from panelaudit.wording import printable

if TYPE_CHECKING:
    from panelaudit.warehouse.reader import Warehouse

_FORMATS = ("table", "csv", "json", "parquet")


@click.command("sql")
@click.argument("query", required=False)
@warehouse_option
@click.option(
    "--format",
    "format_",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="[default: by the ending of --output, or table]",
)
@click.option("--output", "-o", type=UserPath(dir_okay=False), help="Write to this file.")
@click.option(
    "--max-rows",
    type=click.IntRange(0),
    default=100,
    show_default=True,
    help="The rows that the table format shows; 0 is all. Other formats give every row.",
)
def command(
    query: str | None, warehouse: Path, format_: str | None, output: Path | None, max_rows: int
) -> None:
    """Run a read-only query on the warehouse.

    With no QUERY, list the tables; the first five are the ones to start from. With a table's name, list its
    columns. With -, read the query from standard input.

    \b
      panel-audit sql "select judge, label, verdict, count(*) from judgments group by all"
      panel-audit sql "from lift_ladder" -o ladder.csv
    """
    from panelaudit.warehouse.freshness import warn_of_stale
    from panelaudit.warehouse.listing import listing_query
    from panelaudit.warehouse.reader import Warehouse

    format_ = format_ or (output.suffix[1:].lower() if output else "table")
    if output and format_ not in _FORMATS[1:]:
        raise UsageError("--output needs --format csv, json or parquet, or a name that ends so", output)
    if format_ == "parquet" and not output and sys.stdout.isatty():
        raise UsageError("Parquet is not text; give --output FILE")
    if query == "-":
        query = sys.stdin.read().removeprefix("\ufeff")
    with Warehouse(warehouse) as opened:
        if output and output.exists() and output.samefile(warehouse):
            raise UsageError("--output names the warehouse itself", output)
        warn_of_stale(opened)
        if listing := listing_query(opened, query):
            query, max_rows = listing, 0
        with opened.checked(query or ""):
            _answer(opened, query or "", format_, output and output.resolve(), max_rows)


def _answer(warehouse: "Warehouse", query: str, format_: str, output: Path | None, max_rows: int) -> None:
    from panelaudit.files.writing import written_aside
    from panelaudit.warehouse import results

    if format_ == "parquet":
        with written_aside(output) if output else _copied_to_stdout() as path:
            results.write_parquet(warehouse.connection.sql(query), path)
        return
    names, rows = results.run(warehouse.connection, query)
    if format_ == "table":
        from panelaudit.cli.query_view import show_rows

        show_rows(names, rows, max_rows)
        return
    write = results.write_csv if format_ == "csv" else results.write_json
    if output:
        with written_aside(output) as path, path.open("w", encoding="utf-8", newline="") as file:
            write(names, rows, file)
    elif format_ == "csv" and not _goes_to_a_file():
        results.write_csv(names, rows, _utf8_stdout(), _for_a_terminal)
    else:
        write(names, rows, _utf8_stdout())


def _goes_to_a_file() -> bool:
    """A pipe mostly ends in a terminal or a log."""
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False


def _for_a_terminal(text: str) -> str:
    shown = printable(text, "\t\n\r")
    if shown != text:
        warnings.warn(
            "control characters are spelled out; --output keeps them", PanelAuditWarning, stacklevel=1
        )
    return shown


@contextmanager
def _copied_to_stdout() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="panel-audit-") as folder:
        yield Path(folder, "result")
        with Path(folder, "result").open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)


def _utf8_stdout() -> IO[str]:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    return sys.stdout
