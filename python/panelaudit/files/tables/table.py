"""A table, and how its header is found in a grid of cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from panelaudit import limits
from panelaudit.errors import DataError

Row = dict[str, Any]
Line = tuple[int, list[str]]

HEADER_SEARCH_ROWS = 50

_FENCE = "```"  # ends a table that was copied from a chat


@dataclass
class Table:
    """Iterating reads the file again and yields each row that is not empty, with its line number."""

    path: Path
    columns: list[str]
    read_rows: Callable[[], Iterator[tuple[int, Row]]]
    header_line: int = 1
    notes: list[str] = field(default_factory=list)  # what the reader assumed, for the user to see

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        return self.read_rows()


def plain_name(column: str) -> str:
    """A header folded for matching: " Question ID", "questionId" and "question-id" are `question_id`."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", "_", unicodedata.normalize("NFKC", column))
    return re.sub(r"[\W_]+", "_", words.casefold()).strip("_")


def trimmed(name: str) -> str:
    return name.replace("\ufeff", "").replace("\u200b", "").strip()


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
    # One expected word in a lower row is more likely to be data, unless the rows above are narrower.
    is_header = named[by_names] > named[by_shape] + 1 or (
        named[by_names] > named[by_shape] and (filled[by_names] > filled[by_shape] or not named[by_shape])
    )
    return by_names if is_header else by_shape


def table_of_grid(path: Path, read_lines: Callable[[], Iterator[Line]], expected: Set[str]) -> Table:
    lines = first_lines(read_lines())
    if not lines:
        raise DataError("the table is empty", path)
    at = find_header(lines, expected)
    header_line, header = lines[at]
    # A column with no name counts where it has data, as the index that pandas and R write does.
    names = {
        index: trimmed(name) or f"column_{index + 1}"
        for index, name in enumerate(header)
        if trimmed(name) or any(_n_filled(cells[index : index + 1]) for _, cells in lines[at + 1 :])
    }
    check_columns(list(names.values()), path, header_line)
    width = len(header)
    unnamed = [index for index in range(width) if index not in names]

    def read_rows() -> Iterator[tuple[int, Row]]:
        for number, cells in read_lines():
            # A header that comes again is from two exports joined.
            if number <= header_line or cells == header or "".join(cells).strip() in ("", _FENCE):
                continue
            cells += [""] * (width - len(cells))
            for index in (*unnamed, *range(width, len(cells))):
                if cells[index].strip():
                    raise DataError(
                        f"cell {index + 1} ({cells[index][:40]!r}) has no column in the header on line "
                        f"{header_line}; name the column, or quote text that holds the separator",
                        path,
                        number,
                    )
            yield number, {name: cells[index] for index, name in names.items()}

    notes = [f"the header is on line {header_line}; the text above it was skipped"] if at else []
    return Table(path, list(names.values()), read_rows, header_line, notes)


def check_columns(columns: Sequence[str], path: Path, line: int | None) -> None:
    if len(columns) > limits.MAX_COLUMNS:
        raise DataError(f"the table is over the limit of {limits.MAX_COLUMNS:,} columns", path, line)
    for name, count in Counter(columns).items():
        if count > 1:
            raise DataError(f"{count} columns are named {name!r}; give each its own name", path, line)


def _n_filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _width(cells: Sequence[str]) -> int:
    return max((index for index, cell in enumerate(cells, 1) if cell.strip()), default=0)
