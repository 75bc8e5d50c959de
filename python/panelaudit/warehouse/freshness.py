"""Notices figures that no longer stand: the collection's files have changed, or the method has."""

import shlex
import warnings
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from panelaudit.collection.audits import WAREHOUSE, audited_collection, audited_names
from panelaudit.collection.inventory import list_manifests
from panelaudit.errors import PanelAuditError, PanelAuditWarning
from panelaudit.warehouse.files import Connection
from panelaudit.warehouse.reader import Warehouse
from panelaudit.wording import outdated_caution


def moved_on(warehouse: Warehouse) -> dict[str, str]:
    """The collections that were sealed anew since the build, each with what to say of it.

    One whose folder is gone, or holds another collection now, has not moved on: a history outlives its files.
    """
    built = warehouse.connection.execute(
        "select collection, folder, built.manifest_sha256 from main.collections as built"
        " inner join staging.stg_manifests using (collection) order by all"
    ).fetchall()
    path, found = warehouse.path, {}
    for name, folder, sha256 in built:
        with suppress(PanelAuditError, OSError):
            # An audit's folder may have been moved, and its latest collection may have another name.
            is_audited = path.name == WAREHOUSE and name in audited_names(path.parent)
            latest = audited_collection(path.parent) if is_audited else None
            (now,) = list_manifests([latest or Path(folder)])
            if now.get("manifest_sha256", sha256) != sha256 and (latest or now["collection"] == name):
                build = shlex.join(["panel-audit", "build", folder, "--add", "-w", str(path)])
                advice = "Run the audit again." if latest else f"Build it again: {build}"
                found[name] = f"the collection {name} has changed since this warehouse was built. {advice}"
    return found


def outdated(connection: Connection) -> list[str]:
    found = connection.execute("select collection from main.collection_builds where is_outdated order by all")
    return [name for (name,) in found.fetchall()]


def warn_of_stale(warehouse: Warehouse, collections: Collection[str] = ()) -> None:
    """Of these collections, or else of all."""
    cautions = [text for name, text in moved_on(warehouse).items() if name in (collections or [name])]
    if names := [name for name in outdated(warehouse.connection) if name in (collections or [name])]:
        cautions.append(outdated_caution(names))
    for caution in cautions:
        warnings.warn(caution, PanelAuditWarning, stacklevel=3)
