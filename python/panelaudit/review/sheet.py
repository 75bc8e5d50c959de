"""Writes a review sheet as xlsx or CSV, in which every cell is text."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from panelaudit.errors import UsageError
from panelaudit.files.cells import goes_by_name
from panelaudit.files.tables.headers import TEXT_FIELDS
from panelaudit.files.writing import written_aside
from panelaudit.review.items import UNLABELLED, VERDICTS

CellsByRow = Sequence[Mapping[str, str]]  # Each row maps a column's name to its text.

CRITERION = "criterion"
FURTHER = " (shown)"  # A user's own column gets this suffix, so that its name cannot clash with ours.
# Each column, with its width in a workbook.
COLUMNS = {
    "kind": 13,
    "question_id": 14,
    CRITERION: 16,
    "question": 56,
    **dict.fromkeys(TEXT_FIELDS, 56),
    "options": 36,
    "gold": 24,
    "answer": 28,
    "verdict": 12,
    "new_gold": 24,
    "note": 24,
    "to_do": 42,
    "given_by": 36,
    "item": 32,
}
# Under this key, which is not written as a column, a row lists the choices of its drop-down, one per line.
NAMES = "names"
_NAMES_SHEET = "options"
_TO_FILL = ("verdict", "new_gold", "note")
_MAX_CELL_CHARACTERS = 16_000  # Excel holds 32,767 UTF-16 units, and a character may take two

# What a spreadsheet would run as a formula, or rewrite as a number, a date or a truth value.
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_REWRITTEN = re.compile(
    rf"'*(?:\s*[=+\-@＝＋－＠].*|[\t\r\n].*|\s*(?:true|false)\s*|(?=.*\d)(?:[\d\s.,:/%$€£()+\-etz]|{_MONTH}|[ap]m)++)",
    re.IGNORECASE | re.DOTALL,
)
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def check_target(path: Path, force: bool) -> None:
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise UsageError("the sheet's name must end in .xlsx or .csv", path)
    if not path.parent.is_dir():
        raise UsageError("no such folder", path.parent)
    if path.exists() and not force:
        raise UsageError("the file exists, and may hold someone's work; give another name, or --force", path)


def write_sheet(path: Path, rows: CellsByRow) -> None:
    with written_aside(path) as aside:
        (_write_workbook if path.suffix.lower() == ".xlsx" else _write_csv)(aside, rows)


def guarded(text: str) -> str:
    """CSV has no types. A leading apostrophe is the only way to keep a cell as text."""
    return f"'{text}" if _REWRITTEN.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _REWRITTEN.fullmatch(text) else text


def _columns(rows: CellsByRow) -> list[str]:
    """Returns the sheet's columns. The criterion and each judged text are left out if no row has them."""
    optional = (CRITERION, *TEXT_FIELDS)
    own = [name for name in COLUMNS if name not in optional or any(row.get(name) for row in rows)]
    further = dict.fromkeys(name for row in rows for name in row if name.endswith(FURTHER))
    return [*own[: own.index("options")], *further, *own[own.index("options") :]]


def _cells(row: Mapping[str, str], columns: Sequence[str]) -> list[str]:
    texts = (_NOT_XML.sub("\ufffd", row.get(column, "")) for column in columns)
    return [
        text
        if len(text) <= _MAX_CELL_CHARACTERS
        else f"{text[:_MAX_CELL_CHARACTERS]} [cut: {len(text):,} characters in all]"
        for text in texts
    ]


def _write_csv(path: Path, rows: CellsByRow) -> None:
    # Excel needs the byte-order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(map(guarded, columns := _columns(rows)))
        writer.writerows(map(guarded, _cells(row, columns)) for row in rows)


def _write_workbook(path: Path, rows: CellsByRow) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.active
    sheet.title = "review"
    columns = _columns(rows)
    sheet.append([_NOT_XML.sub("\ufffd", name) for name in columns])
    for cell, column in zip(sheet[1], columns, strict=True):
        cell.font, cell.data_type = Font(bold=True), "s"
        sheet.column_dimensions[cell.column_letter].width = COLUMNS.get(column, COLUMNS["question"])
    wrapped, shaded = Alignment(wrap_text=True, vertical="top"), PatternFill("solid", fgColor="FFF8DC")
    choices = {
        kind: DataValidation(type="list", formula1=f'"{",".join(words)}"', allow_blank=True)
        # An unlabelled row is filled in under new_gold, and needs a verdict only if the person can't tell.
        for kind, words in (VERDICTS | {UNLABELLED: ("disputed",)}).items()
    }
    drop_downs = _name_drop_downs(book, rows)
    for number, row in enumerate(rows, 2):
        if goes_by_name((names := row.get(NAMES, "")).splitlines()):
            pointer = f"One of {len(names.splitlines()):,} names: see the drop-down of new_gold."
            row = {**row, "options": pointer}
        for place, (column, text) in enumerate(zip(columns, _cells(row, columns), strict=True), 1):
            cell = sheet.cell(number, place, text or None)
            cell.alignment = wrapped
            if text:
                cell.data_type = "s"  # openpyxl takes a leading = for a formula
                cell.quotePrefix = guarded(text) != text  # and so would Excel, once the cell is edited
            if column in _TO_FILL:
                cell.number_format, cell.fill = "@", shaded
            if column == "verdict":
                choices[row["kind"]].add(cell)
            if column == "new_gold" and names:
                drop_downs[names].add(cell)
    for kind in sorted({row["kind"] for row in rows}):
        sheet.add_data_validation(choices[kind])
    for drop_down in drop_downs.values():
        sheet.add_data_validation(drop_down)
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = sheet.dimensions
    book.save(path)


def _name_drop_downs(book: Any, rows: CellsByRow) -> dict[str, Any]:
    """Makes a drop-down for each list. One holds only 255 characters, so it points to a hidden sheet."""
    from openpyxl.worksheet.datavalidation import DataValidation

    lists = list(dict.fromkeys(row[NAMES] for row in rows if row.get(NAMES)))
    if not lists:
        return {}
    sheet = book.create_sheet(_NAMES_SHEET)
    sheet.sheet_state = "hidden"
    drop_downs = {}
    for place, names in enumerate(lists, 1):
        own = names.split("\n")
        for number, name in enumerate(sorted(own, key=str.casefold) if goes_by_name(own) else own, 1):
            cell = sheet.cell(number, place, _NOT_XML.sub("\ufffd", name))
            cell.data_type = "s"
        source = f"{_NAMES_SHEET}!${cell.column_letter}$1:${cell.column_letter}${cell.row}"
        drop_downs[names] = DataValidation(type="list", formula1=source, allow_blank=True)
    return drop_downs
