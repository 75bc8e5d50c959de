"""Puts a table's rows in the scratch table `cells`, under column names of our own."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from panelaudit import limits
from panelaudit.errors import DataError
from panelaudit.files.json import as_text
from panelaudit.files.tables import Table
from panelaudit.files.text import storable
from panelaudit.importers.formats.table_layout import Layout
from panelaudit.importers.records import to_json
from panelaudit.importers.scratch import Row
from panelaudit.importers.staging import Staging

_BATCH_BYTES = 2**24


class Cells:
    """Gives the SQL for a row's cells. Each row also has its `number` in the import, and its `line`."""

    def __init__(self, table: Table, layout: Layout, staging: Staging) -> None:
        self.table, self.layout, self._staging = table, layout, staging
        self._places = {column: at for at, column in enumerate(table.columns)}
        self._kept = layout.fields.get("metadata", [])
        read = Layout({**layout.fields, "metadata": []}, layout.models).used()
        self._read = [column for column in table.columns if column in read]
        self._shaped = set(table.shaped) & layout.used()
        self.n_before, self.n_rows = staging.n_numbered, 0
        self._load()

    def text(self, column: str | None) -> str:
        """Trimmed. A list or an object is its JSON."""
        return "''" if column is None else f"text_{self._places[column]}"

    def has_shape(self, column: str | None) -> str:
        return f"shape_{self._places[column]}" if column in self._shaped else "false"

    def filled(self, column: str | None) -> str:
        """`text`, in which an empty list or object is nothing."""
        text = self.text(column)
        is_empty = f"{self.has_shape(column)} and strlen({text}) = 2"
        return f"case when {is_empty} then '' else {text} end" if column in self._shaped else text

    def joined(self, field: str, separator: str) -> str:
        texts = [self.text(column) for column in self.layout.fields.get(field, ())] or ["''"]
        parts = ", ".join(f"nullif({text}, '')" for text in texts)
        return f"concat_ws('{separator}', {parts})" if len(texts) > 1 else texts[0]

    def refuse(self, rows: str, cause: str) -> None:
        """Stops at the first of the `rows`, if there are any."""
        if found := self._staging.database.one(f"select line from {rows} order by number"):
            raise self.fault(cause, found)

    def fault(self, cause: str, row: Row) -> DataError:
        return DataError(cause, self.table.path, row.line)

    def _load(self) -> None:
        database = self._staging.database
        columns = [f"{self.text(column)} varchar" for column in self._read]
        columns += [f"{self.has_shape(column)} boolean" for column in self._shaped]
        columns += [f"whole_{self._places[column]} varchar" for column in self._kept]
        database.fill("cells", ", ".join(["number bigint, line bigint", *columns]), ())
        batches, n_bytes = [], 0
        for lines, cells in self.table.read_blocks():
            batches.append(self._batch(lines, cells))
            n_bytes += batches[-1].get_total_buffer_size()
            if n_bytes > _BATCH_BYTES:
                self._append(batches)
                batches, n_bytes = [], 0
        self._append(batches)
        self._staging.n_numbered += self.n_rows
        if self._kept:
            self._gather_metadata()

    def _batch(self, lines: Sequence[int], cells: Sequence[Any]) -> Any:
        numbers = np.arange(lines.start, lines.stop) if isinstance(lines, range) else lines
        batch = {"line": pa.array(numbers, pa.int64())}
        for column in dict.fromkeys([*self._read, *self._kept]):
            values = cells[at := self._places[column]]
            if column in self._shaped:
                batch[f"shape_{at}"] = pa.array([not isinstance(value, str) for value in values], pa.bool_())
                values = [storable(as_text(value)) for value in values]
            batch[f"whole_{at}"] = (
                values if isinstance(values, pa.Array) else pa.array(list(values), pa.large_string())
            )
        return pa.record_batch(batch)

    def _append(self, batches: list[Any]) -> None:
        if not batches:
            return
        rows = pa.Table.from_batches(batches).combine_chunks()
        columns = dict(zip(rows.column_names, rows.columns, strict=True))
        for column in self._read:
            whole = f"whole_{self._places[column]}"
            texts = columns[whole] if column in self._kept else columns.pop(whole)
            columns[self.text(column)] = pc.utf8_trim(texts, _white_space())
        columns["number"] = np.arange(len(rows)) + self.n_before + self.n_rows + 1
        self.n_rows += self._staging.database.append("cells", pa.table(columns))

    def _gather_metadata(self) -> None:
        """Puts the column `metadata`, a JSON object, in place of the cells that are only kept."""
        database, most = self._staging.database, limits.MAX_TEXT_CHARACTERS
        wholes = {column: f"whole_{self._places[column]}" for column in self._kept}
        members = ", ".join(
            f"case when {self.has_shape(column)} then ? || {whole}"
            f" when {whole} != '' then ? || json_text({whole}) end"
            for column, whole in wholes.items()
        )
        database.create(
            "cells",
            f"select * exclude ({', '.join(wholes.values())}),"
            f" nullif('{{' || concat_ws(', ', {members}) || '}}', '{{}}') as metadata from cells",
            [f"{to_json(column)}: " for column in wholes for _ in range(2)],
        )
        if "metadata" in self._shaped and "metadata" in wholes:
            own = database.rows(f"select distinct metadata from cells where {self.has_shape('metadata')}")
            database.fill(
                "opened", "given varchar, opened varchar", ((text, _opened(text)) for (text,) in own)
            )
            database.run("update cells set metadata = opened from opened where metadata = given")
        is_long = f"strlen(metadata) > {most} and length(metadata) > {most}"
        if n := database.run(f"update cells set metadata = null where {is_long}"):
            self._staging.tally.warn(f"metadata of over {most:,} characters is not kept", n)

    @property
    def metadata(self) -> str:
        return "metadata" if self._kept else "null::varchar"


def cell_of(text: str, has_shape: bool) -> Any:
    """The cell as the table's reader gave it."""
    return json.loads(text) if has_shape else text


def _opened(text: str) -> str | None:
    """An object in a column `metadata` is not nested under that name again."""
    cells = json.loads(text)
    return to_json(cells.pop("metadata") | cells if isinstance(cells["metadata"], dict) else cells)


@cache
def _white_space() -> str:
    """What `str.strip` takes off."""
    return "".join(filter(str.isspace, map(chr, range(0x3001))))
