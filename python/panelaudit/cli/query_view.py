"""How `panel-audit sql` shows a result to a person."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from rich.cells import cell_len

from panelaudit.cli.terminal import console, table
from panelaudit.warehouse.results import cell_text
from panelaudit.wording import plural, printable

_READABLE_WIDTH = 24  # text may fold down to this width before a table is given up


def show_rows(names: Sequence[str], rows: Iterator[Sequence[Any]], max_rows: int) -> None:
    """A table where it fits the screen, and otherwise each row as a block of lines."""
    out = console()
    shown = list(islice(rows, max_rows or None))
    headers, cells = [printable(name) for name in names], [[_cell(value) for value in row] for row in shown]
    widths = [
        max([cell_len(header), *(min(cell_len(row[i]), _READABLE_WIDTH) for row in cells)])
        for i, header in enumerate(headers)
    ]
    if sum(widths) + 2 * (len(widths) - 1) <= out.width:
        numeric = [i for i in range(len(names)) if any(_is_number(row[i]) for row in shown)]
        grid = table(headers, cells, right=numeric)
        for column, width in zip(grid.columns, widths, strict=True):
            column.min_width = width
            column.no_wrap = width < _READABLE_WIDTH
        out.print(grid)
    else:
        indent = max(map(len, headers))
        for row in cells:
            out.out("".join(f"{name:<{indent}}  {cell}\n" for name, cell in zip(headers, row, strict=True)))
    if next(rows, None) is None:
        out.print(plural(len(shown), "row"), style="dim")
    else:
        out.print(f"The first {len(shown):,} rows. --max-rows 0 or --format csv gives all.", style="dim")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}".rstrip("0").rstrip(".") if 1 <= abs(value) < 1e15 else f"{value:.4g}"
    return "NULL" if value is None else printable(cell_text(value))
