"""Writes the rows of the user's own tables as one CSV file, with our columns beside them."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from panelaudit.importers.lay_out.sheet import spooled_cells, spooled_columns
from panelaudit.warehouse.results import spreadsheet_safe_column

# This renames our columns so that they differ from the user's, whose names it gets in lower case.
Namer = Callable[[Sequence[str], set[str]], Sequence[str]]

_BATCH_ROWS = 20_000


class Part(NamedTuple):
    """The rows of one table, and for each `place` among them, from 1, the columns that we add."""

    names: Sequence[str]
    batches: Iterable[Any]
    added: pa.Table  # Its first column is `place`, in order.
    has_all_rows: bool = False  # Otherwise, a row is passed over if `added` lacks its place.

    @classmethod
    def of_kept(cls, rows: Path, added: pa.Table, has_all_rows: bool = False) -> Self:
        names = spooled_columns(rows)
        batches = (pa.table(list(map(cells.whole, names)), names) for cells in spooled_cells(rows))
        return cls(names, batches, added, has_all_rows)

    @classmethod
    def of_table(cls, rows: pa.Table, added: pa.Table) -> Self:
        """`added` has a row for each of `rows`, and no places yet."""
        places = pa.array(range(1, len(rows) + 1), pa.int64())
        return cls(rows.column_names, rows.to_batches(_BATCH_ROWS), added.add_column(0, "place", places))


def write_beside(path: Path, parts: Sequence[Part], name_added: Namer) -> None:
    own = list(dict.fromkeys(name for part in parts for name in part.names))
    added = list(dict.fromkeys(name for part in parts for name in part.added.column_names[1:]))
    names = [*own, *name_added(added, {name.casefold() for name in own})]
    schema = pa.schema(
        (name, pa.large_string()) for name in spreadsheet_safe_column(pa.array(names)).to_pylist()
    )
    tables = (
        pa.table(
            [*(_column(rows, name) for name in own), *(_column(ours, name) for name in added)], schema=schema
        )
        for part in parts
        for rows, ours in _side_by_side(part)
    )
    with path.open("wb") as file, ThreadPoolExecutor(1) as reader:
        file.write(codecs.BOM_UTF8)  # Excel needs this mark to read UTF-8.
        with pyarrow.csv.CSVWriter(file, schema) as writer:
            # The next rows are read while these are written.
            coming = reader.submit(next, tables, None)
            while (table := coming.result()) is not None:
                coming = reader.submit(next, tables, None)
                writer.write(table)


def _side_by_side(part: Part) -> Iterator[tuple[Any, Any]]:
    places, n_before = part.added["place"].to_numpy(), 0
    for rows in part.batches:
        start, end = places.searchsorted([n_before, n_before + len(rows)], side="right")
        at, ours = places[start:end] - n_before - 1, part.added.slice(start, end - start)
        if len(ours) == len(rows):
            yield rows, ours
        elif part.has_all_rows:
            yield rows, ours.take(pc.index_in(np.arange(len(rows)), pa.array(at)))
        else:
            yield rows.take(at), ours
        n_before += len(rows)


def _column(rows: Any, name: str) -> Any:
    if name not in rows.schema.names:
        return pa.nulls(len(rows), pa.large_string())
    return spreadsheet_safe_column(rows[name].cast(pa.large_string()))
