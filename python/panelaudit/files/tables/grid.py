"""Reads the rows under a grid's header, even if the file was cut off or is several joined end to end."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from pathlib import Path

from panelaudit.errors import DataError, PanelAuditWarning, place
from panelaudit.files.tables.table import (
    Block,
    Line,
    Lines,
    Table,
    check_columns,
    column_name,
    find_header,
    first_lines,
    in_blocks,
    plain_name,
    trimmed,
)

_NO_ROW = {"", "```"}  # a fence ends a table that was copied from a chat


def table_of_grid(
    path: Path,
    read_lines: Callable[[], Iterator[Lines]],
    expected: Set[str],
    ends_abruptly: Callable[[], bool] = lambda: False,
) -> Table:
    """`ends_abruptly` tells, once the lines are read, whether the last one lacks its line end."""
    lines = first_lines(line for some in read_lines() for line in zip(*some, strict=True))
    if not lines:
        raise DataError("the table is empty", path)
    at = find_header(lines, expected)
    header_line, header = lines[at]
    # A column with no name counts where it has data.
    names = {
        index: column_name(name, index)
        for index, name in enumerate(header)
        if trimmed(name) or any("".join(cells[index : index + 1]).strip() for _, cells in lines[at + 1 :])
    }
    check_columns(list(names.values()), path, header_line)
    later_headers = _LaterHeaders(header, names, expected)

    def read_blocks() -> Iterator[Block]:
        current, current_line, n_short, is_short = names, header_line, 0, False
        last_line = header_line

        def sifted(lines: Iterable[Line]) -> Iterator[Line]:
            nonlocal current, current_line, n_short, is_short, last_line
            for number, cells in lines:
                if number <= header_line or "".join(cells).strip() in _NO_ROW:
                    continue
                if moved := later_headers.columns_in(cells, path, number):
                    if moved != current:
                        note = f"the header on line {number} has another order, and its rows were read by it"
                        table.notes += [note] * (note not in table.notes)
                    current, current_line = moved, number
                    continue
                n_short += (is_short := len(cells) <= max(current))
                row = dict.fromkeys(table.columns, "")
                for index, cell in enumerate(cells):
                    if index in current:
                        row[current[index]] = cell
                    elif cell.strip():
                        raise DataError(
                            f"cell {index + 1} ({cell[:40]!r}) has no column in the header on line "
                            f"{current_line}; name the column, or quote text that holds the separator",
                            path,
                            number,
                        )
                last_line = number
                yield number, list(row.values())

        for numbers, rows in read_lines():
            if numbers[0] > header_line and (columns := _even_columns(rows, current, later_headers)):
                is_short = False
                yield Block(numbers, [columns.get(name) or [""] * len(rows) for name in table.columns])
            else:
                yield from in_blocks(sifted(zip(numbers, rows, strict=True)))
        if is_short and ends_abruptly():
            cause = (
                "the last row has too few cells and no line end, so the file may be cut off; "
                "if it is whole, end it with a line break"
            )
            if table.refuses_cut_rows and n_short == 1:
                raise DataError(cause, path, last_line)
            warnings.warn(f"{place(path, line=last_line)}: {cause}", PanelAuditWarning, stacklevel=1)

    notes = [f"the header is on line {header_line}; the text above it was skipped"] if at else []
    table = Table(path, list(names.values()), read_blocks, header_line, notes)
    return table


def _even_columns(
    rows: Sequence[list[str]], names: dict[int, str], later_headers: "_LaterHeaders"
) -> dict[str, Sequence[str]] | None:
    """Returns the cells by column, or None if any row is short, long, empty or possibly a header."""
    try:
        columns = list(zip(*rows, strict=True))
    except ValueError:
        return None
    if len(columns) <= max(names) or any(map(later_headers.may_be_in, columns)):
        return None
    if any("".join(cells).strip() for index, cells in enumerate(columns) if index not in names):
        return None
    if not _NO_ROW.isdisjoint(map(str.strip, map("".join, rows))):
        return None
    return {name: columns[index] for index, name in names.items()}


class _LaterHeaders:
    """Recognises the header of a second export in the file, whose columns may be in another order."""

    def __init__(self, header: Sequence[str], names: dict[int, str], expected: Set[str]) -> None:
        self._header, self._names = header, names
        self._own = {plain_name(header[index]): name for index, name in names.items()}
        # One-letter names are left out, since a row of answers may well spell A, B and C.
        self._known = {name for name in (*self._own, *expected) if len(name) > 1}
        words = {*header, *self._known} - {""}
        self._spellings = {each for word in words for each in (word, word.upper(), word.title())}

    def may_be_in(self, cells: Sequence[str]) -> bool:
        return not self._spellings.isdisjoint(cells)

    def columns_in(self, cells: Sequence[str], path: Path, line: int) -> dict[int, str] | None:
        """Where each column stands from here on; None for a row of data."""
        if cells == self._header:
            return self._names
        if not self.may_be_in(cells):
            return None
        given = {index: plain_name(cell[:100]) for index, cell in enumerate(cells) if cell.strip()}
        spelled, own = set(given.values()), self._own.keys() - {""}
        n_known = len(spelled & self._known)
        if len(spelled) < len(given) or not n_known or len(own) < 2:
            return None
        if spelled == own and len(self._own) == len(self._names):
            unnamed = {index: name for index, name in self._names.items() if name == self._own.get("")}
            return unnamed | {index: self._own[name] for index, name in given.items()}
        if spelled >= own or (given.get(0) in self._known and n_known >= max(2, len(given) / 2)):
            raise DataError(
                "this looks like a second header, with other columns than the first; "
                "save the rows from here on as a file of their own",
                path,
                line,
            )
        return None
