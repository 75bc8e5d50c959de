"""Writes decisions.csv: the user's own rows, each with its item's verdict, decision and reason."""

import codecs
import shutil
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from panelaudit.auditing.folder import AuditFolder
from panelaudit.collection.audits import read_record
from panelaudit.errors import PanelAuditWarning
from panelaudit.files.tables.headers import BATTLE_FIELDS, TEXT_FIELDS
from panelaudit.files.writing import written_aside
from panelaudit.importers.write.own_rows import kept_tables
from panelaudit.warehouse.files import Connection, connect, sql_name, sql_text
from panelaudit.warehouse.results import spreadsheet_safe_column

# The rows are kept, since labels that come later change the decisions, and the sheet may be gone by then.
_ROWS, _DIGEST = ".rows", "collection.sha256"
_ADDED = ("verdict", "decision", "why", "final_label")
_DESCRIBED = ("task_class", "question", *TEXT_FIELDS, "system", *BATTLE_FIELDS, "category")
_BATCH_ROWS = 20_000


class _Part(NamedTuple):
    """The rows of one table, and for each `place` among them, from 1, the columns that we add."""

    names: Sequence[str]
    batches: Iterable[Any]
    decisions: pa.Table


@contextmanager
def keeping_rows(folder: AuditFolder, append: bool) -> Iterator[Path]:
    """Gives the folder in which an import is to keep its tables' rows. They count once the import is done."""
    new = folder.path / f"{_ROWS}.new"
    shutil.rmtree(new, ignore_errors=True)  # A killed audit may have left it.
    try:
        if append and _are_rows_current(folder):
            shutil.copytree(folder.path / _ROWS, new)
        new.mkdir(parents=True, exist_ok=True)
        yield new
        (new / _DIGEST).write_text(folder.collection_digest or "")
        shutil.rmtree(folder.path / _ROWS, ignore_errors=True)
        new.rename(folder.path / _ROWS)
    finally:
        shutil.rmtree(new, ignore_errors=True)


def _are_rows_current(folder: AuditFolder) -> bool:
    """Another command may have replaced the collection since, and its ids would then name other rows."""
    stored = folder.path / _ROWS / _DIGEST
    return stored.is_file() and stored.read_text() == folder.collection_digest


def withdraw_decisions(folder: AuditFolder) -> None:
    """A list that outlived a failed build would pass for current. One that holds someone's work is moved."""
    path = folder.decisions
    if path.exists() and (path.name not in read_record(folder.path) or folder.is_changed(path)):
        aside = next(free for n in count(1) if not (free := path.with_stem(f"decisions-yours-{n}")).exists())
        path.rename(aside)
        warnings.warn(
            f"{path} was not as an audit left it, so it is now {aside}", PanelAuditWarning, stacklevel=1
        )
    path.unlink(missing_ok=True)


def write_decisions(folder: AuditFolder, collection: str) -> None:
    """An item is shown by its rows in the first table that has it, or else by a row of its id and texts."""
    tables = kept_tables(folder.path / _ROWS) if _are_rows_current(folder) else []
    with connect(folder.warehouse) as connection:
        connection.execute(
            "create temp table waiting as from item_decisions where collection = ?", [collection]
        )
        parts = [part for rows, items in tables if (part := _of_table(connection, rows, items))]
        parts += filter(None, [_of_the_rest(connection)])
        own = list(dict.fromkeys(name for part in parts for name in part.names))
        added = list(dict.fromkeys(name for part in parts for name in part.decisions.column_names[1:]))
        taken = {name.casefold() for name in own}
        prefix = next(
            each
            for n in count()
            if taken.isdisjoint((each := "audit_" * n) + name.casefold() for name in added)
        )
        names = spreadsheet_safe_column(pa.array([*own, *(prefix + name for name in added)])).to_pylist()
        schema = pa.schema((name, pa.large_string()) for name in names)
        folder.claim(folder.decisions)
        with written_aside(folder.decisions) as aside, aside.open("wb") as file:
            file.write(codecs.BOM_UTF8)  # Excel needs this mark to read UTF-8.
            with pyarrow.csv.CSVWriter(file, schema) as writer:
                for rows, decisions in chain.from_iterable(map(_side_by_side, parts)):
                    columns = [
                        *(_column(rows, name) for name in own),
                        *(_column(decisions, name) for name in added),
                    ]
                    writer.write(pa.table(columns, schema=schema))
    folder.claim(folder.decisions)


def _of_table(connection: Connection, rows: Path, items: Path) -> _Part | None:
    """A table with columns for several criteria gets the decisions of each."""
    connection.register("items", pq.read_table(items))
    found = connection.execute(
        "select distinct criterion from items semi join waiting using (question_id) order by all"
    )
    if not (criteria := [name for (name,) in found.fetchall()]):
        return None
    picks = ", ".join(
        f"any_value({name}) filter (where criterion = {sql_text(criterion)})"
        f" as {sql_name(f'{criterion}_{name}' if criterion else name)}"
        for criterion in criteria
        for name in _ADDED
    )
    decisions = connection.sql(
        f"select place, {picks} from items inner join waiting using (question_id)"
        " group by place order by place"
    ).to_arrow_table()
    connection.execute("delete from waiting where question_id in (select question_id from items)")
    table = pq.ParquetFile(rows)
    return _Part(table.schema_arrow.names, table.iter_batches(_BATCH_ROWS), decisions)


def _of_the_rest(connection: Connection) -> _Part | None:
    rest = connection.sql(
        f"select question_id as id, questions.{', '.join(_DESCRIBED)}, {', '.join(_ADDED)} from waiting"
        " inner join questions using (collection, question_id) order by position, question_id"
    ).to_arrow_table()
    if not len(rest):
        return None
    rows = rest.select([name for name in ("id", *_DESCRIBED) if rest[name].null_count < len(rest)])
    decisions = rest.select(_ADDED).add_column(0, "place", pa.array(range(1, len(rest) + 1)))
    return _Part(rows.column_names, rows.to_batches(_BATCH_ROWS), decisions)


def _side_by_side(part: _Part) -> Iterator[tuple[Any, Any]]:
    """Yields some rows and their decisions. Rows that state no item of this part are passed over."""
    places, n_before = part.decisions["place"].to_numpy(), 0
    for rows in part.batches:
        start, end = places.searchsorted([n_before, n_before + len(rows)], side="right")
        yield rows.take(places[start:end] - n_before - 1), part.decisions.slice(start, end - start)
        n_before += len(rows)


def _column(rows: Any, name: str) -> Any:
    if name not in rows.schema.names:
        return pa.nulls(len(rows), pa.large_string())
    return spreadsheet_safe_column(rows[name].cast(pa.large_string()))
