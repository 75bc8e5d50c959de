"""Notices figures that no longer stand: the collection's files have changed, or the method has."""

import shlex
import warnings
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from panelaudit.collection.audits import JOURNAL, WAREHOUSE, audited_collection, audited_names
from panelaudit.collection.inventory import list_manifests
from panelaudit.errors import PanelAuditError, PanelAuditWarning
from panelaudit.warehouse.files import Connection
from panelaudit.warehouse.reader import Warehouse
from panelaudit.wording import outdated_caution


class Source(NamedTuple):
    """Where a collection of the warehouse lies now."""

    folder: Path
    is_audited: bool
    has_moved_on: bool  # it was sealed anew since the build


def sources(warehouse: Warehouse) -> dict[str, Source]:
    """Finds each collection's folder. A collection is left out if its folder is gone or holds another."""
    built = warehouse.connection.execute(
        "select collection, folder, built.manifest_sha256 from main.collections as built"
        " inner join staging.stg_manifests using (collection) order by all"
    ).fetchall()
    home, found = warehouse.path.parent, {}
    for name, recorded, sha256 in built:
        with suppress(PanelAuditError, OSError):
            # An audit's latest collection may have another name.
            is_audited = warehouse.path.name == WAREHOUSE and name in audited_names(home)
            folder = (audited_collection(home) if is_audited else None) or _where_now(Path(recorded), home)
            (now,) = list_manifests([folder])
            if "manifest_sha256" in now and (is_audited or now["collection"] == name):
                found[name] = Source(folder, is_audited, now["manifest_sha256"] != sha256)
    return found


def moved_on(warehouse: Warehouse) -> dict[str, str]:
    """Returns a warning for each collection that has changed since the build."""
    cautions = {}
    for name, source in sources(warehouse).items():
        if source.has_moved_on:
            build = shlex.join(
                ["panel-audit", "build", str(source.folder), "--add", "-w", str(warehouse.path)]
            )
            advice = "Run the audit again." if source.is_audited else f"Build it again: {build}"
            cautions[name] = f"the collection {name} has changed since this warehouse was built. {advice}"
    return cautions


def _where_now(recorded: Path, home: Path) -> Path:
    """Finds a collection's folder, which may have been moved along with the warehouse's folder `home`."""
    nearby = (home.joinpath(*recorded.parts[start:]) for start in range(1, len(recorded.parts)))
    return next((folder for folder in (recorded, *nearby) if folder.is_dir()), recorded)


def outdated(connection: Connection) -> list[str]:
    found = connection.execute("select collection from main.collection_builds where is_outdated order by all")
    return [name for (name,) in found.fetchall()]


def warn_of_stale(warehouse: Warehouse, collections: Collection[str] = ()) -> None:
    """Warns of these collections, or of all if none is named."""
    wanted = collections or [row["collection"] for row in warehouse.rows("collections")]
    cautions = [text for name, text in moved_on(warehouse).items() if name in wanted]
    if names := [name for name in outdated(warehouse.connection) if name in wanted]:
        cautions.append(outdated_caution(names))
    if warehouse.path.name == WAREHOUSE and (home := warehouse.path.parent).joinpath(JOURNAL).exists():
        label = shlex.join(["panel-audit", "label", str(home)])
        cautions.append(
            "this audit lacks the latest labels from the labelling page. Press Finish there or, if the"
            f" page is gone, open it again first: {label}"
        )
    for caution in cautions:
        warnings.warn(caution, PanelAuditWarning, stacklevel=3)
