"""Tables that store records: JSON and JSONL."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from panelaudit import limits
from panelaudit.errors import DataError
from panelaudit.files.json import ITEM, Keys, as_text, read_objects, walk
from panelaudit.files.tables.table import Input, Row, Table, check_columns, column_name, in_blocks
from panelaudit.files.text import open_text

Records = Iterator[tuple[int, Row]]

_WRAPPERS = ("data", "rows", "records", "items", "results", "answers", "questions", "examples", "samples")
_DEEPEVAL_CASES = ("testCases", "conversationalTestCases")
_OPENED: list[Keys] = [
    *((), ("testRunData",), *((name,) for name in (*_WRAPPERS, *_DEEPEVAL_CASES))),
    *(("testRunData", name) for name in _DEEPEVAL_CASES),
]


def read_json(path: Path, encoding: str) -> Table:
    read = _list_items if _is_one_document(path, encoding) else read_objects
    columns: dict[str, None] = {}
    for line, record in read(path, encoding):
        if not record.keys() <= columns.keys():
            columns.update(dict.fromkeys(record))
            check_columns(list(columns), path, line)
    if not columns:
        raise DataError("the table is empty", path)

    def rows() -> Iterator[tuple[int, list[Any]]]:
        for line, record in read(path, encoding):
            if any(cells := [as_cell(record.get(key)) for key in columns]):
                yield line, cells

    names = column_names(columns, path)
    return Table(path, names, lambda: in_blocks(rows()), shaped=names)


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


def _list_items(path: Path, encoding: str) -> Records:
    """The objects of a list, which is the whole file or stands under one key of it."""
    found: Keys | None = None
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
            continue
        keys = tuple(_DEEPEVAL_CASES[0] if key in _DEEPEVAL_CASES else key for key in keys)
        if found not in (None, keys):
            raise DataError("the file holds several lists; save the table's rows as one list", path, line)
        found = keys
        for item in items:
            if columns and isinstance(item, list) and len(item) == len(columns):
                check_columns(columns, path, line)
                item = dict(zip(columns, item, strict=True))
            if not isinstance(item, dict):
                raise DataError("a row is not a JSON object", path, line)
            yield line, item
    if found is None:
        raise DataError('the file holds no list of objects (from pandas, save with orient="records")', path)


def column_names(keys: Iterable[str], path: Input) -> list[str]:
    columns = [column_name(key, index) for index, key in enumerate(keys)]
    check_columns(columns, path, None)
    return columns


def as_cell(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return [as_cell(item) for item in value]
    if isinstance(value, dict):
        return {key: as_cell(item) for key, item in value.items()}
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if type(value) is float:
        # Parquet keeps no spelling, and pandas stores whole numbers as floats in a column with gaps.
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    return as_text(value)
