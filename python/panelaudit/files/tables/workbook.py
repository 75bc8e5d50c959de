"""Excel workbooks."""

import datetime
import re
import warnings
import zipfile
import zlib
from collections.abc import Container, Iterator, Set
from contextlib import closing, contextmanager
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from panelaudit.errors import DataError, PanelAuditWarning, UsageError
from panelaudit.files.tables.grid import table_of_grid
from panelaudit.files.tables.table import BLOCK_ROWS, Line, Lines, Table, first_lines, n_expected
from panelaudit.files.text import open_zip
from panelaudit.wording import listed, plural

_BOOK = "xl/workbook.xml"
_PADDED = re.compile(r"(0+)(?:\.(0+))?")
_ESCAPED = re.compile(r"_x(00[01][0-9A-F])_")  # how the file format writes a control character
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, IndexError, SyntaxError, TypeError, ValueError)


def read_workbook(path: Path, expected: Set[str], sheet: str | None) -> Table:
    with open_zip(path) as archive:
        if not any(name.startswith("xl/") and name.endswith(".xml") for name in archive.namelist()):
            raise DataError("this archive is no xlsx workbook; unpack it, or save it as xlsx or CSV", path)
        settings = archive.read(_BOOK) if _BOOK in archive.namelist() else b""
    with _open(path) as book:
        names = [each.title for each in book.worksheets]
        fits = {
            each.title: max(n_expected(cells, expected) for _, cells in lines)
            for each in book.worksheets
            if each.sheet_state == "visible" and (lines := first_lines(_lines(each)))
        }
    if sheet is not None and sheet not in names:
        raise UsageError(f"there is no sheet {sheet!r}; the sheets are {', '.join(names)}", path)
    if sheet is None and not fits:
        raise DataError("the table is empty", path)
    chosen = sheet or max(fits, key=fits.__getitem__)
    unknown = _uncalculated(path, chosen, bool(re.search(b'fullCalcOnLoad="(1|true)"', settings)))
    if unknown:
        warnings.warn(
            f"{path}: {plural(len(unknown), 'formula')} ({listed(unknown, 3)}) had no stored value, and no "
            "answer or gold was read there; open the workbook in a spreadsheet and save it",
            PanelAuditWarning,
            stacklevel=1,
        )

    def read_lines() -> Iterator[Lines]:
        with _open(path) as book:
            lines = _lines(book[chosen], unknown)
            while some := dict(islice(lines, BLOCK_ROWS)):
                yield list(some), list(some.values())

    table = table_of_grid(path, read_lines, expected)
    if sheet is None and len(fits) > 1:
        others = ", ".join(repr(name) for name in fits if name != chosen)
        table.notes.append(f"the sheet {chosen!r} was read, and not {others}")
    return table


@contextmanager
def _open(path: Path, values: bool = True) -> Iterator[Any]:
    import openpyxl

    # It warns of styles and extensions that it does not keep; none of them is data.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        with path.open("rb") as file, closing(openpyxl.load_workbook(file, True, data_only=values)) as book:
            yield book
    except _DAMAGE as error:
        raise DataError(f"the workbook is damaged ({error})", path) from None


def _uncalculated(path: Path, sheet: str, awaits_calculation: bool) -> dict[str, None]:
    """Finds formula cells with no real value: openpyxl writes none for a formula, and XlsxWriter writes 0."""
    with _open(path, values=False) as book:
        formulas = {cell.coordinate for row in _rows(book[sheet]) for cell in row if cell.data_type == "f"}
    if not formulas:
        return {}
    with _open(path) as book:
        return dict.fromkeys(
            cell.coordinate
            for row in _rows(book[sheet])
            for cell in row
            if cell.data_type == "n" and (cell.value is None or (awaits_calculation and cell.value == 0))
            if getattr(cell, "coordinate", None) in formulas
        )


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs store a wrong size, which would cut the sheet short
    return sheet.iter_rows()


def _lines(sheet: Any, unknown: Container[str] = ()) -> Iterator[Line]:
    for number, row in enumerate(_rows(sheet), 1):
        yield (
            number,
            ["" if cell.value == 0 and cell.coordinate in unknown else _as_shown(cell) for cell in row],
        )


def _as_shown(cell: Any) -> str:
    """A cell as its author sees it (`85%`, `007`, `1.50`), but never rounded."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value).replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return str(value)
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")  # Excel keeps 15 digits
    if cell.number_format.endswith("%"):
        return f"{(number * 100).normalize():f}%"
    if padded := _PADDED.fullmatch(cell.number_format):
        whole, _, fraction = f"{number:f}".partition(".")
        return f"{whole.zfill(len(padded[1]))}.{fraction.ljust(len(padded[2] or ''), '0')}".rstrip(".")
    return f"{number:f}"
