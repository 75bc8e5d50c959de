"""Seals a folder that was made or changed by hand."""

from dataclasses import dataclass
from pathlib import Path

from panelaudit.collection.layout import MANIFEST, SET_ASIDE, data_files, kind_of
from panelaudit.collection.manifest import (
    FORMAT,
    Manifest,
    changes_since_sealed,
    describe,
    guard_line_ends,
    read_manifest,
    write_manifest,
)
from panelaudit.errors import DataError, UsageError

_LOOKS_LIKE_DATA = (".jsonl", ".json", ".gz", ".csv", ".tsv", ".xlsx", ".parquet", ".ndjson")
_KEPT_BESIDE_DATA = (MANIFEST, SET_ASIDE, "study.json", "calls/")  # `collect` writes the last two.


@dataclass(frozen=True)
class Sealing:
    manifest: Manifest
    changes: list[str]  # since the earlier seal
    strays: list[str]  # files that look like data, and that no build reads
    is_written: bool


def seal_by_hand(folder: Path, force: bool, collected_at: str | None = None) -> Sealing:
    """Seals the folder. If an earlier seal no longer fits, the manifest is replaced only with `force`."""
    if not folder.is_dir():
        raise UsageError("no such folder", folder)
    if not data_files(folder, "questions"):
        raise UsageError(
            "there is no questions.jsonl; a collection holds it and answers/*.jsonl, "
            "and `panel-audit import` makes one from logs and tables",
            folder,
        )
    earlier, changes = {}, []
    if (folder / MANIFEST).exists():
        try:
            earlier = read_manifest(folder)
        except DataError as error:
            changes = [f"{MANIFEST} can't be read: {error.cause}"]
    if str(earlier.get("format", FORMAT)) != str(FORMAT):
        raise DataError(f"the format {earlier['format']} is not known to this version", folder / MANIFEST)
    dated = {"collected_at": collected_at} if collected_at else {}
    manifest = {"format": FORMAT, "name": folder.resolve().name, **earlier, **dated, **describe(folder)}
    # A manifest with only a name or a description seals nothing yet.
    if earlier.get("files"):
        changes = changes_since_sealed(folder) + _recounts(earlier, manifest)
    is_new = manifest.keys() != earlier.keys() or manifest.get("collected_at") != earlier.get("collected_at")
    is_written = force if changes else not earlier.get("files") or is_new
    if is_written:
        write_manifest(folder, manifest)
        guard_line_ends(folder)
    return Sealing(manifest, changes, _strays(folder), is_written)


def _recounts(earlier: Manifest, now: Manifest) -> list[str]:
    counts = earlier.get("counts")
    before = dict(counts) if isinstance(counts, dict) else {}
    after = dict(now["counts"])
    for counted, manifest in ((before, earlier), (after, now)):
        for entry in manifest["files"] if isinstance(manifest["files"], list) else ():
            if isinstance(entry, dict):
                counted[f"rows of {entry.get('path')}"] = entry.get("rows")
    return [
        f"{name}: {before.get(name)} before, {n} now"
        for name, n in after.items()
        if before.get(name) != n and (name in before or name in now["counts"])
    ]


def _strays(folder: Path) -> list[str]:
    found = (
        path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.suffix in _LOOKS_LIKE_DATA
    )
    names = (path.as_posix() for path in found if not any(part.startswith(".") for part in path.parts))
    return [name for name in names if not name.startswith(_KEPT_BESIDE_DATA) and not kind_of(name)]
