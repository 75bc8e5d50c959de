"""Reads CSV and TSV.

The standard library does the parsing. DuckDB's reader gives no line numbers, and its sniffer cannot use the
expected column names to tell the header from title rows above it.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import accumulate, chain, islice
from pathlib import Path

from panelaudit import limits
from panelaudit.errors import DataError
from panelaudit.files.tables.grid import table_of_grid
from panelaudit.files.tables.table import BLOCK_ROWS, Line, Lines, Table, find_header, first_lines, n_expected
from panelaudit.files.text import line_blocks, text_lines

_SEPARATORS = ",\t;|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n?', re.IGNORECASE)
_SAMPLE_LINES = 500


def read_delimited(path: Path, encoding: str, expected: Set[str]) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))
    sample = list(islice(text_lines(path, encoding), _SAMPLE_LINES))
    declared = _DECLARED.fullmatch(sample[0]) if sample else None
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda each: _fit(sample, each, expected))
    header = _header(sample, separator, expected)[0]
    is_padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:] if cell)

    last = "\n"

    def blocks() -> Iterator[list[str]]:
        nonlocal last
        for number, block in enumerate(line_blocks(path, encoding)):
            last = next(filter(None, reversed(block)), last)
            yield ["\n", *block[1:]] if declared and not number else block

    def lines() -> Iterator[str]:
        return chain.from_iterable(blocks())

    # Many programs write tab-separated text with no quoting, so that a quote in it is only a character.
    is_quoted = separator != "\t" or _follows_quoting(lines(), separator, path)
    return table_of_grid(
        path,
        lambda: _parse(lines(), separator, path, is_padded, is_quoted),
        expected,
        lambda: not last.endswith("\n"),
    )


def _parse(
    lines: Iterable[str], separator: str, path: Path, is_padded: bool = False, is_quoted: bool = True
) -> Iterator[Lines]:
    quoting = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_padded, quoting=quoting, strict=True)  # type: ignore[arg-type]
    number, fault = 1, None
    while not fault:
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, BLOCK_ROWS))
        except csv.Error as error:
            fault = error
        if not rows:
            break
        starts: Sequence[int] = range(number, reader.line_num + 2)
        if len(starts) != len(rows) + 1:  # a quoted cell holds a line end
            starts = list(accumulate(("".join(cells).count("\n") + 1 for cells in rows), initial=number))
        yield starts[:-1], rows
        number = starts[-1]
    if "field limit" in str(fault):
        cause = f"a cell is over the limit of {limits.MAX_LINE_BYTES:,} bytes, or a quote is never closed"
        raise DataError(cause, path, number)
    if fault:
        cause = f'a quote is not closed where its cell ends ({fault}); write a quote inside a cell as ""'
        raise DataError(cause, path, number)


def _follows_quoting(lines: Iterable[str], separator: str, path: Path) -> bool:
    try:
        for _ in _parse(lines, separator, path):
            pass
    except DataError:
        return False
    return True


def _header(sample: list[str], separator: str, expected: Set[str]) -> tuple[list[str], list[Line]]:
    """The header and the rows under it, read leniently: the sample may end inside a cell."""
    try:
        lines = first_lines(enumerate(csv.reader(sample, delimiter=separator)))
    except csv.Error:
        lines = []
    if not lines:
        return [], []
    at = find_header(lines, expected)
    return lines[at][1], lines[at + 1 :]


def _fit(sample: list[str], separator: str, expected: Set[str]) -> tuple[int, float, int]:
    """How well a separator explains the file: by the names it finds, then by rows as wide as the header."""
    header, rows = _header(sample, separator, expected)
    n_as_wide = 1 + sum(len(cells) == len(header) for _, cells in rows)
    evenness = n_as_wide / len(sample) if len(header) > 1 else 0
    return n_expected(header, expected), evenness, len(header)
