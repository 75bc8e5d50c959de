"""Writes a query's result as CSV, JSON or Parquet, a batch of rows at a time."""

import csv
import errno
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

import duckdb

from panelaudit.warehouse.files import Connection

ResultRows = Iterable[Sequence[Any]]

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@＝＋－＠]")
_C1 = re.compile(r"[\x80-\x9f]")  # JSON allows these as they are, and some terminals obey them
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def run(connection: Connection, query: str) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    """The columns' names, made distinct, and the rows."""
    result = connection.execute(query)
    names: list[str] = []
    for name, *_ in result.description:
        while name in names:
            name += "_1"
        names.append(name)
    return names, (row for batch in iter(lambda: result.fetchmany(10_000), []) for row in batch)


def spreadsheet_safe(text: str) -> str:
    """An apostrophe goes before text that a spreadsheet would run as a formula. `-5` is no formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def spreadsheet_safe_column(texts: Any) -> Any:
    """`spreadsheet_safe` for an Arrow array. Arrow finds the few cells that need a look."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if not pc.any(
        pc.match_substring_regex(texts, r"^(?:[\t\r\n]|[\s\p{Z}\x0b\x1c-\x1f\x85]*[-=+@＝＋－＠])")
    ).as_py():
        return texts
    distinct = pc.unique(texts).drop_null()
    safe = pa.array(map(spreadsheet_safe, distinct.to_pylist()), texts.type)
    return safe.take(pc.index_in(texts, distinct))


def cell_text(value: Any) -> str:
    """NULL is empty, and a list or struct is JSON."""
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(json_value(value), ensure_ascii=False)
    return "" if value is None else str(json_value(value) if isinstance(value, float) else value)


def json_value(value: Any) -> Any:
    """JSON has no infinity, and null would say "undefined", so it is spelled as text."""
    match value:
        case float() if not math.isfinite(value):
            return json.dumps(value)
        case None | bool() | int() | float() | str():
            return value
        case Decimal():
            return int(value) if value == value.to_integral_value() else float(value)
        case list() | tuple():
            return [json_value(item) for item in value]
        case dict():
            return {str(key): json_value(item) for key, item in value.items()}
    return str(value)


def write_csv(
    names: Sequence[str], rows: ResultRows, file: IO[str], shown: Callable[[str], str] = str
) -> None:
    # Python quotes a lone carriage return only if it is in the line terminator, as it is in the standard's.
    writer = csv.writer(file)
    writer.writerow(shown(spreadsheet_safe(name)) for name in names)
    writer.writerows([shown(spreadsheet_safe(cell_text(value))) for value in row] for row in rows)


def write_json(names: Sequence[str], rows: ResultRows, file: IO[str]) -> None:
    """One array, with an object on each line."""
    file.write("[")
    for number, row in enumerate(rows):
        record = dict(zip(names, map(json_value, row), strict=True))
        text = _C1.sub(lambda found: json.dumps(found[0])[1:-1], json.dumps(record, ensure_ascii=False))
        file.write(f"{',' if number else ''}\n{text}")
    file.write("\n]\n")


def write_parquet(relation: duckdb.DuckDBPyRelation, path: Path) -> None:
    try:
        relation.write_parquet(str(path.absolute()), compression="zstd")
    except duckdb.IOException as error:
        if path.name not in str(error):
            raise
        # The cause ends the message, which DuckDB sometimes wraps in JSON.
        raise OSError(errno.ENOSPC, str(error).rpartition(": ")[2].partition('"')[0]) from None
