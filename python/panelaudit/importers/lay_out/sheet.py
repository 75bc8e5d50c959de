"""A table that has been read once into a file of Arrow batches, so that each later pass over it is quick."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.errors import DataError
from panelaudit.files.json import as_text
from panelaudit.files.tables import Table
from panelaudit.files.text import storable
from panelaudit.importers.lay_out.cells import TEXT, Array, Cells
from panelaudit.importers.scratch import Scratch

_BATCH_BYTES = 2**24
_COLUMNS = b"columns"
_MIXER = 1_000_003


class Sheet:
    def __init__(self, table: Table, database: Scratch) -> None:
        self.table, self.path, self.columns = table, table.path, table.columns
        self._database, self.spool = database, database.folder / "sheet.arrow"
        self._shaped, self.n_rows = set(table.shaped), 0
        self._hashes: dict[str, np.ndarray] = {}
        self._spellings: dict[str, Callable[[Cells], Array]] = {}
        schema = self._batch([], [[] for _ in self.columns]).schema
        schema = schema.with_metadata({_COLUMNS: json.dumps(self.columns)})
        with pa.OSFile(bytes(self.spool), "wb") as file, pa.ipc.new_stream(file, schema) as stream:
            for rows in self._read():
                stream.write(rows)
                self.n_rows += len(rows)
        if not self.n_rows:
            raise DataError("the table has a header and no rows", self.path)

    def __iter__(self) -> Iterator[Cells]:
        for cells in spooled_cells(self.spool):
            for column, spell in self._spellings.items():
                cells = cells.with_texts(column, spell(cells))
            yield cells

    def respell(self, column: str, spell: Callable[[Cells], Array]) -> None:
        """Replaces the column's cells by the result of `spell`, in every later pass over the sheet."""
        self._spellings[column] = spell
        self._hashes.pop(column, None)

    def n_distinct(self, columns: Sequence[str], among: np.ndarray | None = None) -> int:
        """The number of rows that differ in these columns. `among` is a mask of the rows that count."""
        hashes = self._hashed(columns)
        return _n_distinct(hashes if among is None else hashes[among])

    def rows_with(self, column: str, texts: Sequence[str]) -> np.ndarray:
        """Returns a mask of the rows whose cell is one of the texts."""
        return np.isin(self._hashed([column]), self._database.hashes(pa.array(texts, TEXT)))

    def is_filled(self, column: str) -> bool:
        return bool(self._hashed([column]).all())

    def count_repeats(self, column: str, key: Sequence[str]) -> tuple[int, int]:
        """Counts the filled cells that repeat an earlier row's key, and those of them with a new value."""
        is_filled = self._hashed([column]) != 0
        n_keys, n_pairs = (self.n_distinct(own, is_filled) for own in (key, [*key, column]))
        return int(is_filled.sum()) - n_keys, n_pairs - n_keys

    def differs(self, column: str, key: Sequence[str]) -> bool:
        """Whether rows with one key differ in the column. An empty cell differs from none."""
        return self.count_repeats(column, key)[1] > 0

    def counts_rows(self, column: str) -> bool:
        """Whether its cells are the rows' places, from 0 or from 1."""
        return any(
            all(cells.text(column).equals(pc.subtract(cells.place, less).cast(TEXT)) for cells in self)
            for less in (0, 1)
        )

    def _hashed(self, columns: Sequence[str]) -> np.ndarray:
        """Hashes each row's cells in these columns to one number. A lone empty cell gets 0."""
        combined = np.zeros(self.n_rows, np.uint64)
        for column in columns:
            if column not in self._hashes:
                self._hashes[column] = np.concatenate(
                    [self._database.hashes(cells.text(column)) for cells in self]
                )
            combined *= _MIXER
            combined += self._hashes[column]
        return combined

    def _read(self) -> Iterator[Any]:
        batches, n_bytes = [], 0
        for lines, columns in self.table.read_blocks():
            batches.append(self._batch(lines, columns))
            n_bytes += batches[-1].get_total_buffer_size()
            if n_bytes > _BATCH_BYTES:
                yield pa.concat_batches(batches)
                batches, n_bytes = [], 0
        if any(batches):
            yield pa.concat_batches(batches)

    def _batch(self, lines: Sequence[int], columns: Sequence[Any]) -> Any:
        numbers = np.arange(lines.start, lines.stop) if isinstance(lines, range) else lines
        batch = {"line": pa.array(numbers, pa.int64())}
        for at, (column, values) in enumerate(zip(self.columns, columns, strict=True)):
            if column in self._shaped:
                batch[f"shape_{at}"] = pa.array([not isinstance(value, str) for value in values], pa.bool_())
                values = [storable(as_text(value)) for value in values]
            is_arrow = isinstance(values, pa.Array)
            batch[f"text_{at}"] = values if is_arrow else pa.array(list(values), pa.large_string())
        return pa.record_batch(batch)


def spooled_columns(spool: Path) -> list[str]:
    with pa.OSFile(bytes(spool)) as file:
        return list(json.loads(pa.ipc.open_stream(file).schema.metadata[_COLUMNS]))


def spooled_cells(spool: Path) -> Iterator[Cells]:
    """The rows of a sheet's file, as they were written."""
    places, n_before = {column: at for at, column in enumerate(spooled_columns(spool))}, 0
    with pa.OSFile(bytes(spool)) as file:
        for rows in pa.ipc.open_stream(file):
            yield Cells(rows.append_column("place", np.arange(len(rows)) + n_before + 1), places)
            n_before += len(rows)


def _n_distinct(numbers: np.ndarray) -> int:
    """Sorting is many times quicker here than `np.unique`, which hashes."""
    return int(np.count_nonzero(np.diff(np.sort(numbers)))) + bool(len(numbers))
