"""The database in which an import does its work. What does not fit in its share of memory goes to disk.

A call costs a millisecond or more, so nothing is asked row by row. A rule that is written in Python is run
once for each distinct value, and its results are joined back.
"""

import os
import re
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib.resources import files
from itertools import count, islice
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import numpy as np
import pyarrow as pa

from panelaudit.errors import PanelAuditError
from panelaudit.files.database import open_database
from panelaudit.files.text import storable

Parameters = Sequence[Any] | Mapping[str, Any]
Row = Any  # a named tuple

_Item = TypeVar("_Item")

_CHANGE = re.compile(r"\s*(?:update|insert into|delete from) (\w+)")
_SMALL_BYTES = 2**18  # on so little, more threads only add to the cost of each call
_MAX_THREADS = 4
_MEBIBYTES_PER_THREAD = 128
_MAX_DOUBLINGS = 6
_FETCHED_ROWS = 2048
_BATCH_ROWS = 10_000
_RULES_ROWS = 100_000
_RULES_CHARACTERS = 12_000_000


class Scratch:
    def __init__(self, connection: duckdb.DuckDBPyConnection, mebibytes: int, worker: Executor) -> None:
        self._connection, self._mebibytes, self._worker = connection, mebibytes, worker
        self._parts: dict[str, str] = {}  # of each narrow table, the one that holds its stored columns
        self._part_names = (f"part_{n}" for n in count())

    def run(self, sql: str, parameters: Parameters = ()) -> int:
        """Gives the number of rows that were changed."""
        if (change := _CHANGE.match(sql)) and change[1] in self._parts:
            self._restore(change[1], f"from {change[1]}")
        changed = self._with_room(lambda: self._connection.execute(sql, parameters).fetchall())
        return int(changed[0][0]) if changed else 0

    def create(self, table: str, sql: str, parameters: Parameters = ()) -> int:
        """Stores the query's rows, and gives their number."""
        if table in self._parts:
            return self._restore(table, sql, parameters)
        return self.run(f"create or replace table {table} as {sql}", parameters)

    def drop(self, *tables: str) -> None:
        self.run("; ".join(f"drop table if exists {table}" for table in tables))

    def one(self, sql: str, parameters: Parameters = ()) -> Row:
        """The first row, or None."""
        rows = self._with_room(lambda: self._connection.execute(f"{sql} limit 1", parameters).fetchall())
        return _row_type(self._connection)._make(rows[0]) if rows else None

    def rows(self, sql: str, parameters: Parameters = ()) -> Iterator[Row]:
        """Other statements may run while these are read."""
        with self._connection.cursor() as cursor:
            rows = self._with_room(lambda: cursor.execute(sql, parameters).fetchmany(_FETCHED_ROWS), cursor)
            make = _row_type(cursor)._make
            yield from map(make, rows)
            while len(rows) == _FETCHED_ROWS:
                rows = self._aside(lambda: cursor.fetchmany(_FETCHED_ROWS), cursor)
                yield from map(make, rows)

    def lines(self, sql: str) -> Iterator[bytes]:
        """The texts of the query's one column, end to end."""
        with self._connection.cursor() as cursor:
            batches = iter(self._with_room(lambda: cursor.sql(sql).to_arrow_reader(_FETCHED_ROWS), cursor))
            while (batch := self._aside(lambda: next(batches, None), cursor)) is not None:
                _, offsets, characters = batch.column(0).buffers()  # Arrow holds them end to end already
                start, end = np.frombuffer(offsets, np.int32)[[0, len(batch)]]
                yield characters[start:end]

    def fill(self, table: str, columns: str, rows: Iterable[Sequence[Any]]) -> int:
        """Makes a table of the rows, and gives their number."""
        self.run(f"create or replace table {table} ({columns})")
        return self.insert(table, rows)

    def insert(self, table: str, rows: Iterable[Sequence[Any]]) -> int:
        n_rows = 0
        for batch in batched(rows, _BATCH_ROWS):
            schema = self._aside(
                lambda: self._connection.sql(f"from {table} limit 0").to_arrow_table()
            ).schema
            columns = dict(zip(schema.names, zip(*batch, strict=True), strict=True))
            n_rows += self.append(table, pa.table(columns, schema))
        return n_rows

    def append(self, table: str, rows: pa.Table) -> int:
        self._aside(lambda: self._connection.register("given", rows))
        n_rows = self.run(f"insert into {table} by name from given")
        self._aside(lambda: self._connection.unregister("given"))
        return n_rows

    def extend(
        self, table: str, sql: str, constants: Mapping[str, object], parameters: Parameters = ()
    ) -> None:
        """Adds the query's rows. A column that it lacks has its SQL in `constants`, or is null.

        Most files state few of the fields, and storing the others would double the time. So a table's first
        rows stay narrow, behind a view, until something changes them.
        """
        self.create(part := next(self._part_names), sql, parameters)
        self._extend(table, part, part, constants)

    def move(self, source: str, table: str, constants: Mapping[str, object]) -> None:
        """`extend` with all the rows of `source`, which is left empty."""
        part, rows = self._parts.pop(source, None), next(self._part_names)
        self.run(f"alter {'view' if part else 'table'} {source} rename to {rows}")
        self.create(source, f"from {rows} limit 0")
        self._extend(table, rows, part or rows, constants)

    def empty(self, table: str) -> None:
        self.create(table, f"from {table} limit 0")

    def _extend(self, table: str, rows: str, part: str, constants: Mapping[str, object]) -> None:
        given, wanted = (self._aside(partial(self._connection.table, name)) for name in (rows, table))
        columns = ", ".join(
            f"{name if name in given.columns else constants.get(name, 'null')}::{kind} as {name}"
            for name, kind in zip(wanted.columns, wanted.types, strict=True)
        )
        if table in self._parts or self.one(f"from {table}"):
            self.run(f"insert into {table} select {columns} from {rows}")
            self.drop(part)
        else:
            self.run(f"drop table {table}; create view {table} as select {columns} from {rows}")
            self._parts[table] = part

    def _restore(self, table: str, sql: str, parameters: Parameters = ()) -> int:
        """Makes an ordinary table of a narrow one, with the query's rows."""
        n_rows, part = self.create("whole", sql, parameters), self._parts.pop(table)
        self.run(f"drop view {table}; drop table {part}; alter table whole rename to {table}")
        return n_rows

    def _with_room(self, work: Callable[[], _Item], cursor: duckdb.DuckDBPyConnection | None = None) -> _Item:
        for _ in range(_MAX_DOUBLINGS):
            try:
                return self._aside(work, cursor)
            except duckdb.OutOfMemoryException:
                # DuckDB holds some thousands of rows at once, however long their texts are.
                self._mebibytes *= 2
                self._connection.execute(f"set memory_limit = '{self._mebibytes}MiB'")
        return self._aside(work, cursor)

    def _aside(self, work: Callable[[], _Item], cursor: duckdb.DuckDBPyConnection | None = None) -> _Item:
        """On the main thread, DuckDB would swallow what Ctrl-C or a signal's handler raises."""
        task = self._worker.submit(work)
        try:
            return task.result()
        finally:
            while not task.done():
                (cursor or self._connection).interrupt()
                wait([task], 0.1)


@contextmanager
def scratch_database(folder: Path, inputs: Iterable[Path]) -> Iterator[Scratch]:
    """`folder` is where it may spill."""
    is_small = sum(path.stat().st_size for path in inputs) < _SMALL_BYTES
    n_threads = 1 if is_small else min(os.cpu_count() or 1, _MAX_THREADS)
    mebibytes = _MEBIBYTES_PER_THREAD * max(2, n_threads)
    config: dict[str, Any] = {
        "python_enable_replacements": False,
        "temp_directory": storable(str(folder)),
        "threads": n_threads,
        "memory_limit": f"{mebibytes}MiB",
    }
    folder.mkdir()
    try:
        with open_database(**config) as connection, ThreadPoolExecutor(1) as worker:
            database = Scratch(connection, mebibytes, worker)
            database.run(files(__package__).joinpath("staging.sql").read_text())
            yield database
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        cause = str(error).partition("\n")[0]
        raise PanelAuditError(f"the import's scratch space failed ({cause})", folder.parent.parent) from None


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def in_turns(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Batches for the string rules, for which each call has a fixed cost, and holds all its texts."""
    batch, n_characters = [], 0
    for row in rows:
        batch.append(row)
        n_characters += sum([len(cell) for cell in row if type(cell) is str])
        if len(batch) >= _RULES_ROWS or n_characters > _RULES_CHARACTERS:
            yield batch
            batch, n_characters = [], 0
    if batch:
        yield batch


def _row_type(cursor: duckdb.DuckDBPyConnection) -> Any:
    return _named_tuple(tuple(column[0] for column in cursor.description))


@lru_cache(maxsize=256)
def _named_tuple(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names, rename=True)
