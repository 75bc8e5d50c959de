"""Writes decisions.csv: the user's own rows, each with its item's verdict, decision and reason."""

import shutil
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq

from panelaudit.auditing.beside import Part, write_beside
from panelaudit.auditing.folder import AuditFolder
from panelaudit.collection.audits import read_record
from panelaudit.errors import PanelAuditWarning
from panelaudit.files.tables.headers import BATTLE_FIELDS, TEXT_FIELDS
from panelaudit.files.writing import written_aside
from panelaudit.importers.write.own_rows import kept_tables
from panelaudit.warehouse.files import Connection, connect, sql_name, sql_text

# The rows are kept, since labels that come later change the decisions, and the sheet may be gone by then.
_ROWS, _DIGEST = ".rows", "collection.sha256"
_ADDED = ("verdict", "decision", "why", "final_label")
_DESCRIBED = ("task_class", "question", *TEXT_FIELDS, "system", *BATTLE_FIELDS, "category")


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
        folder.claim(folder.decisions)
        with written_aside(folder.decisions) as aside:
            write_beside(aside, parts, _with_free_prefix)
    folder.claim(folder.decisions)


def _with_free_prefix(added: Sequence[str], taken: set[str]) -> list[str]:
    prefixed = (["audit_" * n + name for name in added] for n in count())
    return next(names for names in prefixed if taken.isdisjoint(map(str.casefold, names)))


def _of_table(connection: Connection, rows: Path, items: Path) -> Part | None:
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
    return Part.of_kept(rows, decisions)


def _of_the_rest(connection: Connection) -> Part | None:
    rest = connection.sql(
        f"select question_id as id, questions.{', '.join(_DESCRIBED)}, {', '.join(_ADDED)} from waiting"
        " inner join questions using (collection, question_id) order by position, question_id"
    ).to_arrow_table()
    if not len(rest):
        return None
    rows = rest.select([name for name in ("id", *_DESCRIBED) if rest[name].null_count < len(rest)])
    return Part.of_table(rows, rest.select(_ADDED))
