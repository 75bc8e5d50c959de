"""The steps of an audit. Between them, the command shows what has been done."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from panelaudit.auditing.folder import AuditFolder
from panelaudit.collection.manifest import Manifest
from panelaudit.importers.pipeline import import_collection
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.report.data import Choice
from panelaudit.report.output import write_report
from panelaudit.report.summary import Summary, summary_of
from panelaudit.warehouse.build import build_warehouse
from panelaudit.warehouse.dbt import OnProgress, Variables
from panelaudit.warehouse.reader import Warehouse


def import_answers(paths: Sequence[Path], folder: AuditFolder, settings: Settings) -> tuple[Manifest, Tally]:
    folder.check(paths, append=settings.append, force=settings.force)
    # Appending to a reviewed collection must not make the reviews ours to replace.
    is_ours = not (settings.append and folder.is_changed(folder.collection))
    force = settings.force or not settings.append
    imported = import_collection(paths, folder.collection, replace(settings, force=force))
    if is_ours:
        folder.claim(folder.collection)
    return imported


def build_and_report(
    folder: AuditFolder, manifest: Manifest, variables: Variables, on_progress: OnProgress | None = None
) -> Summary:
    """Other collections and users' own tables stay in the warehouse."""
    folder.claim(folder.warehouse, *(path for path in folder.report_files if not path.exists()))
    build_warehouse([folder.collection], folder.warehouse, variables, on_progress, add=True)
    with Warehouse(folder.warehouse) as warehouse:
        written = write_report(warehouse, folder.report, Choice(collections=[manifest["name"]]), force=True)
    folder.claim(*folder.report_files)
    return summary_of(written.page)
