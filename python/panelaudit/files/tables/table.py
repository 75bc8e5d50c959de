"""A table, and how its header is found in a grid of cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from panelaudit import limits
from panelaudit.errors import DataError
from panelaudit.types import Row

Line = tuple[int, list[str]]
Lines = tuple[Sequence[int], Sequence[list[str]]]  # the numbers of some lines, and the cells of each

HEADER_SEARCH_ROWS = 50
BLOCK_ROWS = 500  # few enough to stay in the processor's cache


class Block(NamedTuple):
    """Some rows: their line numbers, and each column's cells, as a sequence or as an Arrow array of texts."""

    lines: Sequence[int]
    columns: Sequence[Any]


@dataclass(frozen=True, eq=False)
class Frame:
    """An Arrow table that is read in the place of a file."""

    name: str
    rows: Any
    unit = "row"

    def __str__(self) -> str:
        return self.name


Input = Path | Frame


@dataclass
class Table:
    """Iterating reads the file again and yields each row that is not empty, with its line number."""

    path: Input
    columns: list[str]
    read_blocks: Callable[[], Iterator[Block]]
    header_line: int | None = 1  # Parquet has none
    notes: list[str] = field(default_factory=list)  # what the reader assumed, for the user to see
    nested: Sequence[str] = ()  # the columns that are paths into others
    shaped: Sequence[str] = ()  # the columns in which a cell may be a list or an object
    # For an export, this maps a column to its criterion and to the name that the column rules use.
    parts: Mapping[str, tuple[str | None, str]] = field(default_factory=dict)
    # For an export, this maps some fields to the columns that are known to hold them.
    known: Mapping[str, str] = field(default_factory=dict)
    # If this is false, a cut-off last row is only a warning, since a sealed file must keep opening.
    refuses_cut_rows: bool = False

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        for lines, columns in self.read_blocks():
            for start in range(0, len(lines), BLOCK_ROWS):
                parts = (column[start : start + BLOCK_ROWS] for column in (lines, *columns))
                cells = (part.tolist() if hasattr(part, "tolist") else part for part in parts)
                for line, *row in zip(*cells, strict=True):
                    yield line, dict(zip(self.columns, row, strict=True))


def in_blocks(rows: Iterator[tuple[int, Sequence[Any]]]) -> Iterator[Block]:
    while some := list(islice(rows, BLOCK_ROWS)):
        lines, cells = zip(*some, strict=True)
        yield Block(lines, list(zip(*cells, strict=True)))


@lru_cache(maxsize=4096)
def plain_name(column: str) -> str:
    """A header folded for matching: " Question ID", "questionId" and "question-id" are `question_id`."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", "_", unicodedata.normalize("NFKC", column))
    return re.sub(r"[\W_]+", "_", words.casefold()).strip("_")


def trimmed(name: str) -> str:
    return name.replace("\ufeff", "").replace("\u200b", "").strip()


def column_name(name: str, index: int) -> str:
    """Names a column, using its position if it has no name, as with the index that pandas and R write."""
    return trimmed(name) or f"column_{index + 1}"


def first_lines(lines: Iterable[Line]) -> list[Line]:
    return list(islice((line for line in lines if _n_filled(line[1])), HEADER_SEARCH_ROWS))


def n_expected(cells: Sequence[str], expected: Set[str]) -> int:
    return len(expected & {plain_name(cell) for cell in cells if len(cell) < 100})


def find_header(lines: Sequence[Line], expected: Set[str]) -> int:
    """The index of the header: the first row that is as wide as the data, unless names point elsewhere."""
    widths = [_width(cells) for _, cells in lines]
    usual = Counter(reversed(widths)).most_common(1)[0][0]
    filled = [_n_filled(cells) for _, cells in lines]
    named = [n_expected(cells, expected) for _, cells in lines]
    least = min(2, max(filled))
    wide = [i for i in range(len(lines)) if widths[i] >= usual and filled[i] >= least]
    by_shape = next((i for i in wide if not lines[i][1][0].startswith("# ")), 0)
    by_names = max(range(len(lines)), key=lambda i: (named[i], filled[i] >= least))
    if by_names < by_shape:
        # The last columns of the data may have no name; a title such as "Model: x" is no header.
        is_header = named[by_names] > named[by_shape] and (named[by_names] > 1 or filled[by_names] >= least)
        return by_names if is_header else by_shape
    if filled[by_names] <= filled[by_shape] and _is_data(lines[by_names][1], lines[by_shape + 1 :]):
        return by_shape
    # One expected word in a lower row is more likely to be data, unless the rows above are narrower.
    is_header = named[by_names] > named[by_shape] + 1 or (
        named[by_names] > named[by_shape] and (filled[by_names] > filled[by_shape] or not named[by_shape])
    )
    return by_names if is_header else by_shape


def _is_data(cells: Sequence[str], lines: Sequence[Line]) -> bool:
    """Whether a row shares cells with other rows. A verdict such as `correct` can look like a header."""
    others = [other for _, other in lines if other != cells]
    return any(
        cell.strip() and cell == own for other in others for cell, own in zip(cells, other, strict=False)
    )


def check_columns(columns: Sequence[str], path: Input, line: int | None) -> None:
    if len(columns) > limits.MAX_COLUMNS:
        raise DataError(f"the table is over the limit of {limits.MAX_COLUMNS:,} columns", path, line)
    for name, count in Counter(columns).items():
        if count > 1:
            raise DataError(f"{count} columns are named {name!r}; give each its own name", path, line)


def _n_filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _width(cells: Sequence[str]) -> int:
    return max((index for index, cell in enumerate(cells, 1) if cell.strip()), default=0)
