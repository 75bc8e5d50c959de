"""Tables that store records: JSON and JSONL."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from pathlib import Path
from typing import Any

from panelaudit import limits
from panelaudit.errors import Ambiguity, DataError, Hint, UsageError
from panelaudit.files.json import ITEM, Keys, as_text, read_objects, walk
from panelaudit.files.tables.table import Input, Table, check_columns, column_name, in_blocks, plain_name
from panelaudit.files.text import open_text
from panelaudit.types import Row
from panelaudit.wording import listed

ListedRows = Iterator[tuple[str, int, Row]]  # Each row comes after the name of its list and its line.

_WRAPPERS = ("data", "rows", "records", "items", "results", "answers", "questions", "examples", "samples")
_DEEPEVAL_CASES = ("testCases", "conversationalTestCases")
_OPENED: list[Keys] = [
    *((), ("testRunData",), *((name,) for name in (*_WRAPPERS, *_DEEPEVAL_CASES))),
    *(("testRunData", name) for name in _DEEPEVAL_CASES),
]


def read_json(path: Path, encoding: str, expected: Set[str] = frozenset(), sheet: str | None = None) -> Table:
    """Reads JSON or JSONL. Given several lists, it takes `sheet`, or the one with most `expected` keys."""

    def read() -> ListedRows:
        if _is_one_document(path, encoding):
            return _list_items(path, encoding)
        return (("", line, record) for line, record in read_objects(path, encoding))

    lists: dict[str, dict[str, None]] = defaultdict(dict)
    for name, line, record in read():
        if not record.keys() <= lists[name].keys():
            lists[name].update(dict.fromkeys(record))
            check_columns(list(lists[name]), path, line)
    if not any(lists.values()):
        raise DataError("the table is empty", path)
    chosen = _choose_list(lists, expected, sheet, path)
    columns = lists.pop(chosen)

    def rows() -> Iterator[tuple[int, list[Any]]]:
        for name, line, record in read():
            if name == chosen and any(cells := [as_cell(record.get(key)) for key in columns]):
                yield line, cells

    names = column_names(columns, path)
    notes = [f"the list {chosen!r} was read, and not {listed(map(repr, lists))}"] if lists else []
    return Table(path, names, lambda: in_blocks(rows()), shaped=names, notes=notes)


def _choose_list(
    lists: Mapping[str, Iterable[str]], expected: Set[str], sheet: str | None, path: Path
) -> str:
    if len(lists) == 1:
        return next(iter(lists))
    if sheet is not None and sheet not in lists:
        raise UsageError(f"there is no list {sheet!r}; the lists are {', '.join(lists)}", path)
    fits = {name: len(expected & set(map(plain_name, keys))) for name, keys in lists.items()}
    best = [name for name, fit in fits.items() if fit == max(fits.values())]
    best = [name for name in best if name in _WRAPPERS] or best
    if sheet is None and len(best) > 1:
        readings = [Hint(f"if the rows are in {name}", sheet=name) for name in best]
        raise Ambiguity("the file holds several lists", path, None, readings)
    return sheet or best[0]


def _is_one_document(path: Path, encoding: str) -> bool:
    with open_text(path, encoding) as file:
        lines = (
            text for line in iter(lambda: file.readline(limits.MAX_LINE_BYTES), "") if (text := line.strip())
        )
        first, second = next(lines, ""), next(lines, "")
    if first.startswith("["):
        return True
    if ".jsonl" in path.name.lower() or ".ndjson" in path.name.lower():
        return False
    return not (first.endswith("}") and second.startswith("{"))


def _list_items(path: Path, encoding: str) -> ListedRows:
    """The objects of each list, which is the whole file or stands under a key of it."""
    has_list = False
    parallel: dict[str, list[Any]] = {}  # pandas with orient="list" gives a list for each column.
    columns = None  # MLflow, and pandas with orient="split", list them once and give each row as a list.
    for keys, line, value in walk(path, _OPENED, encoding):
        if (
            keys == ("columns",)
            and isinstance(value, list)
            and not any(isinstance(each, dict) for each in value)
        ):
            columns = list(map(as_text, value))
            continue
        if keys[-1:] == (ITEM,):
            items = [value]
        elif keys[-1:] == ("metricsScores",):  # These are DeepEval's totals.
            continue
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            items = value
        else:
            if len(keys) == 1 and isinstance(value, list) and value:
                parallel[str(keys[0])] = value
            continue
        name = ".".join(_DEEPEVAL_CASES[0] if key in _DEEPEVAL_CASES else key for key in keys if key != ITEM)
        has_list = True
        for item in items:
            if columns and isinstance(item, list) and len(item) == len(columns):
                check_columns(columns, path, line)
                item = dict(zip(columns, item, strict=True))
            if not isinstance(item, dict):
                raise DataError("a row is not a JSON object", path, line)
            yield name, line, item
    if has_list:
        return
    if len(parallel) < 2 or len(set(map(len, parallel.values()))) > 1:
        raise DataError('the file holds no list of objects (from pandas, save with orient="records")', path)
    for cells in zip(*parallel.values(), strict=True):
        yield "", 1, dict(zip(parallel, cells, strict=True))


def column_names(keys: Iterable[str], path: Input) -> list[str]:
    columns = [column_name(key, index) for index, key in enumerate(keys)]
    check_columns(columns, path, None)
    return columns


def as_cell(value: Any) -> Any:
    """Turns a value into text. A list or an object keeps its shape, with texts inside it."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return [as_cell(item) for item in value]
    if isinstance(value, dict):
        return {as_text(key): as_cell(item) for key, item in value.items()}
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if type(value) is float:
        # Parquet keeps no spelling, and pandas stores whole numbers as floats in a column with gaps.
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    return as_text(value)
