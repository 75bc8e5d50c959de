"""Parquet files and frames. Rows are numbered from 1, in place of lines."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from panelaudit.errors import DataError
from panelaudit.files.tables.records import as_cell, column_names
from panelaudit.files.tables.table import Block, Frame, Input, Table
from panelaudit.files.text import check_unpacked_size

_BATCH_ROWS = 2**15
_BATCH_BYTES = 2**22


def read_parquet(path: Path) -> Table:
    def read_batches() -> Iterator[Any]:
        with _open(path) as file:
            yield from file.iter_batches(_batch_rows(file), use_threads=False)

    with _open(path) as file:
        return _table(path, file.schema_arrow, read_batches)


def read_frame(frame: Frame) -> Table:
    return _table(frame, frame.rows.schema, lambda: frame.rows.to_batches(_BATCH_ROWS))


def _table(path: Input, schema: Any, read_batches: Callable[[], Iterable[Any]]) -> Table:
    def read_blocks() -> Iterator[Block]:
        first = 1
        for batch in read_batches():
            try:
                columns = [_cells(column) for column in batch.columns]
            except pa.ArrowException as error:
                raise DataError(f"the table is damaged ({error})", path) from None
            kept = np.flatnonzero(np.any([_is_filled(column) for column in columns], axis=0))
            if len(kept) < len(batch):
                columns = [
                    [cells[at] for at in kept] if isinstance(cells, list) else cells.take(kept)
                    for cells in columns
                ]
            yield Block(pa.array(kept + first), columns)
            first += len(batch)

    names = column_names(schema.names, path)
    shaped = [name for name, kind in zip(names, schema.types, strict=True) if _is_shaped(kind)]
    return Table(path, names, read_blocks, header_line=None, shaped=shaped)


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    try:
        with path.open("rb") as stored, pq.ParquetFile(stored, buffer_size=2**20, pre_buffer=False) as file:
            check_unpacked_size(_n_bytes(file), path)
            yield file
    except (pa.ArrowException, OSError) as error:
        raise DataError(f"the Parquet file is damaged ({error})", path) from None


def _n_bytes(file: Any) -> int:
    return sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups))


def _batch_rows(file: Any) -> int:
    return int(np.clip(_BATCH_BYTES * file.metadata.num_rows / max(1, _n_bytes(file)), 1024, _BATCH_ROWS))


def _is_shaped(kind: Any) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_shaped(kind.value_type)
    return pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType)


def _cells(column: Any) -> Any:
    """A list if the cells have shapes, and otherwise an Arrow array of texts."""
    if _is_shaped(column.type):
        return [as_cell(value) for value in column.to_pylist()]
    if pa.types.is_dictionary(column.type):
        return _cells(column.dictionary).take(column.indices).fill_null("")
    if pa.types.is_integer(column.type) or column.type in (pa.string(), pa.large_string(), pa.string_view()):
        column.validate(full=True)  # the reader does not check that texts are UTF-8
        return column.cast(pa.large_string()).fill_null("")
    if pa.types.is_float32(column.type):  # widened directly, 0.1 would be 0.10000000149011612
        column = column.cast(pa.string()).cast(pa.float64())
    # Arrow spells fractions and times in its own way.
    distinct = column.dictionary_encode(null_encoding="encode")
    spelled = [as_cell(value) for value in distinct.dictionary.to_pylist()]
    return pa.array(spelled, pa.large_string()).take(distinct.indices)


def _is_filled(cells: Any) -> Any:
    return list(map(bool, cells)) if isinstance(cells, list) else pc.binary_length(cells).to_numpy() > 0
