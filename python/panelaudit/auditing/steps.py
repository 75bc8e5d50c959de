"""The steps of an audit. Their caller holds the folder, and between them shows what has been done."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace

from panelaudit.auditing.decisions import keeping_rows, withdraw_decisions, write_decisions
from panelaudit.auditing.folder import AuditFolder
from panelaudit.collection.audits import CHOICES, JOURNAL, audited_names
from panelaudit.collection.inventory import list_manifests
from panelaudit.collection.layout import data_files, holds_added_labels
from panelaudit.errors import Ambiguity, Hint
from panelaudit.files.tables import Input
from panelaudit.importers.choosing import Chooser
from panelaudit.importers.pipeline import import_collection
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.report.data import Choice
from panelaudit.report.output import write_report
from panelaudit.report.summary import Line, Summary
from panelaudit.review import journal
from panelaudit.warehouse.build import build_warehouse
from panelaudit.warehouse.reader import Warehouse
from panelaudit.warehouse.runner import OnProgress, Variables
from panelaudit.warehouse.scope import build_settings
from panelaudit.warehouse.variables import default_variables


def import_answers(
    paths: Sequence[Input],
    folder: AuditFolder,
    settings: Settings,
    ask: Callable[[Ambiguity], Hint] | None = None,
) -> Tally:
    seal_page_labels(folder)
    folder.check(paths, append=settings.append, force=settings.force)
    # Appending to a collection that someone changed must not make the changes ours to replace.
    is_ours = not (settings.append and folder.is_changed(folder.collection))
    settings = replace(settings, force=settings.force or not settings.append)
    with keeping_rows(folder, settings.append) as rows:
        settings, chooser = replace(settings, kept_rows=rows), Chooser(ask, folder.path / CHOICES)
        with folder.claiming_collection() if is_ours else nullcontext():
            _, tally = import_collection(paths, folder.collection, settings, folder.replaced, chooser)
    # Audits did not always replace a collection of another name, so the folder may hold several.
    for name in audited_names(folder.path):
        if name != folder.name and any(map(holds_added_labels, data_files(folder.path / name))):
            tally.warn(
                f"the labels in {folder.path / name} are not used", 0, Hint("to audit with those", name=name)
            )
    return tally


def build_and_report(
    folder: AuditFolder, variables: Variables, on_progress: OnProgress | None = None
) -> Summary:
    """Earlier audits' collections leave the warehouse. Users' own collections and tables stay."""
    _build(folder, variables, on_progress)
    return _report(folder)


def refresh(
    folder: AuditFolder, variables: Variables, on_progress: OnProgress | None = None
) -> Summary | None:
    """As `build_and_report`, but a report that someone has edited stays as it is, and there is no summary."""
    _build(folder, variables, on_progress)
    return None if any(map(folder.is_changed, folder.report_files)) else _report(folder)


def read_variables(folder: AuditFolder) -> Variables:
    """The variables of the audit's last build, or None if the warehouse lacks its collection."""
    if folder.warehouse.exists():
        with Warehouse(folder.warehouse) as warehouse:
            if any(row["collection"] == collection_name(folder) for row in warehouse.rows("collections")):
                settings = build_settings(warehouse.connection, collection_name(folder))
                return {name: settings.get(name, default) for name, default in default_variables().items()}
    return None


def seal_page_labels(folder: AuditFolder) -> int:
    """Seals the labelling page's labels into the collection, if any are waiting, and returns their number."""
    if not (folder.path / JOURNAL).exists():
        return 0
    earlier = AuditFolder(folder.path, folder.replaced.name)
    return journal.seal_journal(folder.path, earlier.collection, earlier.collection_digest)


def _build(folder: AuditFolder, variables: Variables, on_progress: OnProgress | None) -> None:
    seal_page_labels(folder)
    withdraw_decisions(folder)
    folder.claim(folder.warehouse, *(path for path in folder.report_files if not path.exists()))
    earlier = set(audited_names(folder.path)) - {collection_name(folder)}
    build_warehouse(
        [folder.collection], folder.warehouse, variables, on_progress, add=True, superseded=earlier
    )
    folder.forget_earlier_collections()
    write_decisions(folder, collection_name(folder))


def _report(folder: AuditFolder) -> Summary:
    with Warehouse(folder.warehouse) as warehouse:
        written = write_report(
            warehouse, folder.report, Choice(collections=[collection_name(folder)]), force=True
        )
    folder.claim(*folder.report_files)
    return written.page.summary


def first_screen(summary: Summary, folder: AuditFolder) -> list[Line]:
    """The summary's lines, and then where the audit's files are."""
    decisions, report = (shlex.quote(str(path)) for path in (folder.decisions, folder.report))
    return [
        *summary.lines(folder.path),
        Line(""),
        Line(f"Each item’s decision is in {decisions}", kind="place"),
        Line(f"The report is {report}", kind="place"),
    ]


def collection_name(folder: AuditFolder) -> str:
    (manifest,) = list_manifests([folder.collection])
    return str(manifest["collection"])
