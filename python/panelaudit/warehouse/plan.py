"""Decides which collections a build makes, which it carries over, and which it drops."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from panelaudit.collection.inventory import list_files, list_manifests
from panelaudit.errors import PanelAuditError, UsageError
from panelaudit.warehouse.holdings import Held, Holdings
from panelaudit.warehouse.method_hash import installed_method
from panelaudit.wording import listed


@dataclass
class Plan:
    built: dict[str, list[Path]] = field(default_factory=dict)  # two folders of one name fail the gate
    unchanged: list[str] = field(default_factory=list)
    # The warehouse holds these, and the request did not name them.
    kept: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)

    @property
    def named(self) -> list[str]:
        return sorted([*self.built, *self.unchanged])

    @property
    def carried(self) -> list[str]:
        return sorted([*self.unchanged, *self.kept])


@dataclass(frozen=True)
class BuildRequest:
    folders: Sequence[Path]
    variables: Mapping[str, Any]  # This holds every variable, including those left at their defaults.
    keeps_others: bool = False
    removed: Collection[str] = ()
    is_full_refresh: bool = False


def make_plan(request: BuildRequest, holdings: Holdings) -> Plan:
    plan, held = Plan(), holdings.collections
    for manifest in list_manifests(request.folders):
        name, folder = manifest["collection"], Path(manifest["folder"])
        if (
            not request.is_full_refresh
            and manifest["is_sound"]
            and name in held
            and held[name].manifest_sha256 == manifest["manifest_sha256"]
            and held[name].method == holdings.method == installed_method()
            and _is_unchanged(held[name], request, name, folder)
        ):
            plan.unchanged.append(name)
        else:
            plan.built.setdefault(name, []).append(folder)
    for name in request.removed:
        if name in plan.named:
            raise UsageError(f"the collection {name!r} is both to be built and to be removed")
        if name not in held:
            there = f"it holds {listed(sorted(held), 20)}" if held else "it holds none"
            raise UsageError(f"--remove: the warehouse has no collection {name!r}; {there}")
    for name in sorted(held.keys() - set(plan.named)):
        (plan.kept if request.keeps_others and name not in request.removed else plan.dropped).append(name)
    if not (plan.built or plan.carried):
        raise UsageError("a warehouse needs a collection, and none would be left; delete the file instead")
    return plan


def _is_unchanged(held: Held, request: BuildRequest, name: str, folder: Path) -> bool:
    # The method's hash leaves out how files are read, which a release may change.
    if held.facts.get(("version", "panel-audit")) != version("panel-audit"):
        return False
    # Readers check the folder that the collection was built from. If that folder has changed, only a rebuild
    # stops their warnings.
    for former in list_manifests(filter(None, [held.folder])):
        if former.get("manifest_sha256", held.manifest_sha256) != held.manifest_sha256:
            return False
    if held.is_checked and all(request.variables.get(key) == value for key, value in held.variables.items()):
        with suppress(PanelAuditError, OSError):  # the gate reports it
            files = list(list_files(name, folder))
            return {(file["file"], file.get("sha256"), file["is_listed"]) for file in files} == held.files
    return False
