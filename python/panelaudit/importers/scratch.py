"""The database in which an import does its work. What does not fit in its share of memory goes to disk.

A step is a file `sql/NAME.sql` that holds one query, and it alone writes the table or view of that name. The
tables that Python fills are declared in each folder's `sql/tables.sql`. A call costs a millisecond or more,
so nothing is asked row by row: a rule in Python runs once for each distinct value, and is joined back.
"""

import os
from collections import defaultdict, namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, cast

import duckdb
import numpy as np
import pyarrow as pa

from panelaudit.errors import PanelAuditError
from panelaudit.files.database import OUT_OF_MEMORY, is_out_of_memory, open_database
from panelaudit.files.text import storable
from panelaudit.rules.coder import in_batches

Fetched = Any  # a query's row, as a named tuple

_Item = TypeVar("_Item")

SQL_FILES = sorted(Path(__file__).parent.glob("*/sql/*.sql"))
_SMALL_BYTES = 2**18  # For an input smaller than this, more threads only add to the cost of each call.
_MAX_THREADS = 4
_MEBIBYTES_PER_THREAD = 128
_FETCHED_ROWS = 2048
_BATCH_ROWS = 10_000
_RULES_ROWS = 100_000


@cache
def step(name: str) -> str:
    return next(path for path in SQL_FILES if path.stem == name).read_text("utf-8")


class Scratch:
    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        folder: Path,
        mebibytes: int,
        worker: Executor,
        n_input_bytes: int,
    ) -> None:
        self.folder, self.n_input_bytes = folder, n_input_bytes
        self._connection, self._worker = connection, worker
        ((allowed,),) = connection.execute(
            "select parse_formatted_bytes(current_setting('memory_limit'))"
        ).fetchall()
        self._most_mebibytes = allowed // 2**20
        self._allow(mebibytes)
        self._parts: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        self._run("\n".join(path.read_text("utf-8") for path in SQL_FILES if path.stem == "tables"))

    def build(self, name: str, **parameters: Any) -> int:
        """Stores the step's rows, and gives their number."""
        return self._run(f"create or replace table {name} as {step(name)}", parameters)

    def view(self, *names: str) -> None:
        self._run("; ".join(f"create or replace view {name} as {step(name)}" for name in names))

    def extend(self, name: str, **parameters: Any) -> None:
        """Adds the step's rows to those that it gave before.

        Most files state few of the fields, and storing the others would double the time. So each set of
        columns is stored in a part of its own, and `name` is a view of the parts.
        """
        self._run(f"create table new_part as {step(name)}", parameters)
        parts, columns = self._parts[name], tuple(self.schema("new_part").names)
        if columns in parts:
            self._run(f"insert into {parts[columns]} from new_part; drop table new_part")
            return
        if not parts:
            self._run(f"alter table {name} rename to {parts.setdefault((), f'{name}_0')}")
        parts[columns] = f"{name}_{len(parts)}"
        union = " union all by name ".join(f"from {part}" for part in parts.values())
        self._run(
            f"alter table new_part rename to {parts[columns]}; create or replace view {name} as {union}"
        )

    def load(self, table: str, rows: pa.Table, is_first: bool = False) -> int:
        """Adds the rows, and any columns that are new. The first rows make the table anew."""
        self._on_worker(lambda: self._connection.register("given", rows))
        if is_first:
            n_rows = self._run(f"create or replace table {table} as from given")
        elif set(rows.column_names) <= set(self.schema(table).names):
            n_rows = self._run(f"insert into {table} by name from given")
        else:
            n_rows = len(rows)
            self._run(f"create or replace table {table} as from {table} union all by name from given")
        self._on_worker(lambda: self._connection.unregister("given"))
        return n_rows

    def fill(self, table: str, rows: Iterable[Sequence[Any]]) -> int:
        """Replaces a declared table's rows with these, and returns how many there are."""
        self.clear(table)
        return self.insert(table, rows)

    def insert(self, table: str, rows: Iterable[Sequence[Any]]) -> int:
        n_rows = 0
        for batch in batched(rows, _BATCH_ROWS):
            schema = self.schema(table)
            columns = dict(zip(schema.names, zip(*batch, strict=True), strict=True))
            n_rows += self.load(table, pa.table(columns, schema))
        return n_rows

    def clear(self, *tables: str) -> None:
        """Unlike `delete`, this gives the rows' memory back."""
        self._run("; ".join(f"create or replace table {table} as from {table} limit 0" for table in tables))

    def hashes(self, texts: pa.Array) -> np.ndarray:
        """Hashes each text to a number. The empty text gets 0."""
        rows = self._connection.from_arrow(pa.table({"text": texts})).project("if(text = '', 0, hash(text))")
        return np.asarray(self._on_worker(rows.to_arrow_table).column(0), np.uint64)

    def as_json(self, texts: pa.Array) -> pa.Array:
        rows = self._connection.from_arrow(pa.table({"text": texts})).project("to_json(text)::varchar")
        return self._with_more_memory(rows.to_arrow_table).column(0).combine_chunks()

    def schema(self, table: str) -> pa.Schema:
        return self._on_worker(lambda: self._connection.table(table).limit(0).to_arrow_table()).schema

    def table(self, sql: str, **parameters: Any) -> pa.Table:
        return self._with_more_memory(lambda: self._connection.sql(sql, params=parameters).to_arrow_table())

    def one(self, sql: str, **parameters: Any) -> Fetched:
        """The first row, or None."""
        rows = self._with_more_memory(
            lambda: self._connection.execute(f"{sql}\nlimit 1", parameters).fetchall()
        )
        return _row_type(self._connection)._make(rows[0]) if rows else None

    def rows(self, sql: str, **parameters: Any) -> Iterator[Fetched]:
        """Streams the query's rows on a cursor of its own, so other statements may run meanwhile."""
        with self._connection.cursor() as cursor:
            rows = self._with_more_memory(
                lambda: cursor.execute(sql, parameters).fetchmany(_FETCHED_ROWS), cursor
            )
            make = _row_type(cursor)._make
            yield from map(make, rows)
            while len(rows) == _FETCHED_ROWS:
                rows = self._on_worker(lambda: cursor.fetchmany(_FETCHED_ROWS), cursor)
                yield from map(make, rows)

    def batches(self, sql: str, **parameters: Any) -> Iterator[pa.RecordBatch]:
        """Streams the query's rows as Arrow batches."""
        with self._connection.cursor() as cursor:
            batches: Iterator[Any] = self._with_more_memory(
                lambda: iter(cursor.sql(sql, params=parameters).to_arrow_reader(_FETCHED_ROWS)), cursor
            )
            while (batch := self._on_worker(lambda: next(batches, None), cursor)) is not None:
                yield batch

    def lines(self, sql: str, **parameters: Any) -> Iterator[bytes]:
        """Streams the texts of the query's first column as chunks of bytes, with no separators."""
        return (joined(batch.column(0)) for batch in self.batches(sql, **parameters))

    def _run(self, sql: str, parameters: dict[str, Any] | None = None) -> int:
        changed = self._with_more_memory(lambda: self._connection.execute(sql, parameters).fetchall())
        return int(changed[0][0]) if changed else 0

    def _with_more_memory(
        self, work: Callable[[], _Item], cursor: duckdb.DuckDBPyConnection | None = None
    ) -> _Item:
        while self._mebibytes < self._most_mebibytes:
            try:
                return self._on_worker(work, cursor)
            except duckdb.OutOfMemoryException:
                # DuckDB holds some thousands of rows at once, however long their texts are.
                self._allow(2 * self._mebibytes)
        return self._on_worker(work, cursor)

    def _allow(self, mebibytes: int) -> None:
        self._mebibytes: int = min(mebibytes, self._most_mebibytes)
        self._connection.execute(f"set memory_limit = '{self._mebibytes}MiB'")

    def _on_worker(self, work: Callable[[], _Item], cursor: duckdb.DuckDBPyConnection | None = None) -> _Item:
        """Runs `work` on the worker thread, since on the main one DuckDB would swallow Ctrl-C and signals."""
        task = self._worker.submit(work)
        try:
            return task.result()
        finally:
            while not task.done():
                (cursor or self._connection).interrupt()
                wait([task], 0.1)


@contextmanager
def scratch_database(folder: Path, n_input_bytes: int) -> Iterator[Scratch]:
    """Opens a scratch database, which spills to `folder` when memory is short."""
    n_threads = 1 if n_input_bytes < _SMALL_BYTES else min(os.cpu_count() or 1, _MAX_THREADS)
    mebibytes = _MEBIBYTES_PER_THREAD * max(2, n_threads)
    config: dict[str, Any] = {
        "python_enable_replacements": False,
        "temp_directory": storable(str(folder)),
        "threads": n_threads,
    }
    folder.mkdir()
    try:
        with open_database(**config) as connection, ThreadPoolExecutor(1) as worker:
            yield Scratch(connection, folder, mebibytes, worker, n_input_bytes)
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        if is_out_of_memory(error):
            raise PanelAuditError(OUT_OF_MEMORY) from None
        cause = str(error).partition("\n")[0]
        raise PanelAuditError(f"the import's scratch space failed ({cause})", folder.parent.parent) from None


def joined(texts: pa.StringArray) -> bytes:
    """The texts' bytes, one after another. Arrow stores them that way, so nothing is copied."""
    _, offsets, characters = texts.buffers()
    start, end = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
    return cast(bytes, characters[start:end])


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def batches_for_rules(rows: Iterable[Fetched]) -> Iterator[list[Fetched]]:
    """Batches rows for the string rules. Each call has a fixed cost, so the batches are large."""
    return in_batches(rows, lambda row: sum([len(cell) for cell in row if type(cell) is str]), _RULES_ROWS)


def _row_type(cursor: duckdb.DuckDBPyConnection) -> Any:
    return _named_tuple(tuple(column[0] for column in cursor.description))


@lru_cache(maxsize=256)
def _named_tuple(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names, rename=True)
