"""Opens an audit for labelling, and keeps its batches coming."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from panelaudit.auditing.folder import AuditFolder
from panelaudit.auditing.steps import collection_name, read_variables, refresh, seal_page_labels
from panelaudit.errors import PanelAuditError, UsageError
from panelaudit.labelling.batches import Batch, Batches, scratch_folder
from panelaudit.labelling.cards import Card
from panelaudit.labelling.desk import Desk, is_overlapped
from panelaudit.review import sealing
from panelaudit.review.columns import choose_columns
from panelaudit.review.journal import new_journal
from panelaudit.warehouse.files import Connection
from panelaudit.warehouse.freshness import moved_on, outdated
from panelaudit.warehouse.reader import Warehouse
from panelaudit.warehouse.runner import OnProgress
from panelaudit.warehouse.scope import build_settings, task_classes

_MOST_SECOND_LABELS = 2000  # At most this many of the earlier labels get a second one after each start.


@dataclass(frozen=True)
class Options:
    purpose: str | None = None
    task_class: str | None = None
    overlap: float = 0
    show: Collection[str] = ()
    hide: Collection[str] = ()


@dataclass(frozen=True)
class Start:
    batches: Batches
    first: Batch
    overlap: float
    labelled_once: list[tuple[Card, str]]
    n_recovered: int  # A killed server had left this many labels unsealed.


def prepare(audit: AuditFolder, options: Options, on_progress: OnProgress | None = None) -> Start:
    """Brings the audit up to date, and works out the first batch. The caller holds the folder."""
    n_recovered = seal_page_labels(audit)
    # A collection that could not take the labels at the end must not be labelled at all.
    sealing.refuse_unsealed(audit.collection, sealing.check_seal(audit.collection))
    if (variables := read_variables(audit)) is None:
        raise UsageError("the last audit here did not finish; run it again", audit.path)
    name = collection_name(audit)
    with Warehouse(audit.warehouse) as warehouse:
        is_stale = name in moved_on(warehouse) or name in outdated(warehouse.connection)
    if is_stale:
        refresh(audit, variables, on_progress)
    with Warehouse(audit.warehouse) as warehouse:
        connection = warehouse.connection
        scope = {
            "collection": name,
            "task_classes": [task for _, task in task_classes(connection, name, options.task_class)],
            "seed": build_settings(connection, name)["seed"],
            "include_reviewed": False,
        }
        columns = choose_columns(connection, audit.collection, name, options.show, options.hide)
        batches = Batches(audit, scope, options.purpose, columns, variables)
        labelled_once = _labelled_once(connection, batches, options.overlap)
        return Start(batches, batches.read(connection), options.overlap, labelled_once, n_recovered)


@contextmanager
def open_desk(start: Start) -> Iterator[Desk]:
    """Seals the labels when the block ends. After a failure they wait in the journal for the next command."""
    audit = start.batches.audit
    with scratch_folder(audit) as scratch, new_journal(audit.path, audit.collection_digest) as journal:
        desk = Desk(journal, start.first, start.overlap, start.labelled_once)
        builder = threading.Thread(target=_build_batches, args=(desk, start.batches, scratch))
        builder.start()
        try:
            yield desk
        finally:
            desk.close()
            builder.join()
    seal_page_labels(audit)


def _build_batches(desk: Desk, batches: Batches, scratch: Path) -> None:
    for reviews, n_changes in desk.reviews_when_due():
        try:
            desk.take_batch(batches.after(reviews, scratch), n_changes)
        except (PanelAuditError, OSError) as error:
            desk.take_trouble(str(error))


def _labelled_once(connection: Connection, batches: Batches, overlap: float) -> list[tuple[Card, str]]:
    if not overlap:
        return []
    found = connection.execute(
        Path(__file__).with_name("labelled_once.sql").read_text("utf-8"),
        {name: batches.scope[name] for name in ("collection", "task_classes")},
    )
    firsts = [row for row in found.fetchall() if is_overlapped(row[0], overlap)][:_MOST_SECOND_LABELS]
    cards = batches.cards(connection, [question_id for question_id, _ in firsts])
    return [(cards[question_id], reviewer) for question_id, reviewer in firsts]
