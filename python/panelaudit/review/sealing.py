"""Adds one file of reviews to a sealed collection. No other file or entry of the manifest changes."""

import re
from collections.abc import Sequence
from pathlib import Path

from panelaudit.collection.inventory import list_files
from panelaudit.collection.layout import MANIFEST
from panelaudit.collection.manifest import FORMAT, describe, read_manifest, sha256_of, write_manifest
from panelaudit.collection.rows import write_jsonl
from panelaudit.errors import DataError
from panelaudit.files.writing import flush
from panelaudit.types import Row

_ADDED = re.compile(r"reviews/review-([0-9a-f]{12})\.jsonl")


def check_seal(folder: Path) -> list[str]:
    """Refuses a broken seal. Returns the files of imports that were killed before they could seal."""
    manifest = read_manifest(folder)
    if str(manifest.get("format")) != str(FORMAT) or not isinstance(manifest.get("files"), list):
        raise broken(folder, MANIFEST, f"this is not a manifest of format {FORMAT}")
    listed_rows, unsealed = {}, []
    for file in list_files(folder.name, folder):
        name = file["file"] or MANIFEST
        if file["is_sound"]:
            listed_rows[name] = file["listed_rows"]
        elif not file["is_listed"] and _is_named_by_its_hash(folder, name):
            unsealed.append(name)
        else:
            raise broken(folder, name, _fault(file))
    present = describe(folder)
    for entry in present["files"]:
        if listed_rows.get(entry["path"], entry["rows"]) != entry["rows"]:
            raise broken(
                folder,
                entry["path"],
                f"the file has {entry['rows']:,} rows, unlike its entry in the manifest",
            )
    counts = manifest.get("counts")
    for name, count in present["counts"].items():
        if not isinstance(counts, dict) or counts.get(name) != count:
            raise broken(folder, MANIFEST, f"the files hold {count:,} {name}, unlike the manifest's counts")
    return unsealed


def add_reviews(folder: Path, reviews: Sequence[Row], unsealed: Sequence[str]) -> Path:
    """The file is named by its hash, so the same import finishes one that was cut short."""
    if not (folder / "reviews").resolve().is_relative_to(folder.resolve()):
        raise DataError("the folder is a link that leaves the collection", folder / "reviews")
    aside = folder / ".reviews.part"
    try:
        write_jsonl(aside, reviews)
        flush(aside)
        sha256 = sha256_of(aside)
        name = f"reviews/review-{sha256[:12]}.jsonl"
        refuse_unsealed(folder, [other for other in unsealed if other != name])
        manifest = read_manifest(folder)
        manifest["files"].append({"path": name, "sha256": sha256, "rows": len(reviews)})
        (folder / "reviews").mkdir(exist_ok=True)
        try:
            aside.replace(folder / name)
            write_manifest(folder, manifest)
        except BaseException:
            if name not in unsealed and read_manifest(folder) != manifest:
                (folder / name).unlink(missing_ok=True)
            raise
    finally:
        aside.unlink(missing_ok=True)
    return folder / name


def refuse_unsealed(folder: Path, unsealed: Sequence[str]) -> None:
    if unsealed:
        cause = (
            "an import was cut short before it sealed this file; import its sheet again, or remove the file"
        )
        raise DataError(cause, folder / unsealed[0])


def broken(folder: Path, file: str, cause: str) -> DataError:
    return DataError(f"the collection's seal is broken, so nothing was imported: {cause}", folder / file)


def _is_named_by_its_hash(folder: Path, file: str) -> bool:
    match = _ADDED.fullmatch(file)
    return match is not None and sha256_of(folder / file).startswith(match[1])


def _fault(file: Row) -> str:
    if not file["is_listed"]:
        return "the manifest does not list this file"
    if "is_inside" not in file:
        return "an entry of the manifest has no path, or repeats one"
    if not file["is_inside"]:
        return "the path leaves the collection"
    if not file["is_present"]:
        return "the file is missing"
    return file.get("fault") or "the file has changed since it was sealed"
