"""Changes a collection all at once or not at all, one command at a time."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from panelaudit.collect import registration
from panelaudit.collect.hashing import fingerprint
from panelaudit.collection.layout import MANIFEST
from panelaudit.collection.manifest import Manifest, describe, holding, read_manifest, write_manifest
from panelaudit.collection.rows import read_jsonl
from panelaudit.errors import UsageError
from panelaudit.files.writing import flush, naming
from panelaudit.types import Row

_STAGING = ".collect.part"
_STAGED = ".collect.ready"


@contextmanager
def exclusive(collection: Path, *, is_dry_run: bool = False) -> Iterator[None]:
    """Holds the collection, and first completes a change that a kill cut short."""
    if is_dry_run:
        yield
        return
    with naming(collection), holding(collection):
        _move_in(collection)
        yield


@contextmanager
def changing(collection: Path, manifest: Manifest) -> Iterator[Path]:
    """Yields a folder for new files, then moves them into the collection and seals them in the manifest.

    Other files keep their earlier hashes, so an edit made meanwhile is not sealed along with them.
    """
    staging = collection / _STAGING
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    yield staging
    added = describe(staging)
    files = {entry["path"]: entry for entry in (*manifest.get("files", ()), *added["files"])}
    counts = manifest.get("counts", added["counts"])
    write_manifest(staging, {**manifest, "counts": counts, "files": [files[path] for path in sorted(files)]})
    for path in _files_in(staging):
        flush(path)
    staging.rename(collection / _STAGED)
    _move_in(collection)


def _move_in(collection: Path) -> None:
    staged = collection / _STAGED
    if not staged.is_dir():
        return
    for path in sorted(_files_in(staged), key=lambda path: path.name == MANIFEST):
        target = collection / path.relative_to(staged)
        target.parent.mkdir(exist_ok=True)
        path.replace(target)
    shutil.rmtree(staged)


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


@contextmanager
def sealed(collection: Path, *, is_dry_run: bool = False) -> Iterator[Manifest]:
    """Holds a finished collection, and gives its manifest."""
    if not (collection / MANIFEST).is_file() and not (collection / _STAGED).is_dir():
        is_started = (collection / registration.FILE).exists()
        cause = (
            "its blind answers are not closed; finish `collect` first" if is_started else "is no collection"
        )
        raise UsageError(f"{cause} (there is no {MANIFEST})", collection)
    with exclusive(collection, is_dry_run=is_dry_run):
        yield read_manifest(collection)


def name_of(manifest: Manifest) -> str:
    return str(manifest.get("name", "")).strip()


def own_file(collection: Path, kind: str, name: str) -> tuple[str, list[Row]]:
    """The file that takes one grader's or arm's rows, and the rows that it has now."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
    stem = name if plain == name else f"{plain}-{fingerprint(name)[:8]}".lstrip("-")
    for file in (f"{kind}/{stem}.jsonl.gz", f"{kind}/{stem}.jsonl"):
        if (collection / file).is_file():
            return file, [row for _, row in read_jsonl(collection / file)]
    return file, []
