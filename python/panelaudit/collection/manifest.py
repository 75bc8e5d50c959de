"""Reads and writes the manifest that seals a collection."""

import hashlib
import json
import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from panelaudit import limits
from panelaudit.collection.layout import CSV_COLUMNS, MANIFEST, data_files, kind_of
from panelaudit.collection.swap import is_being_swapped
from panelaudit.errors import DataError, UsageError
from panelaudit.files.json import as_text, read_objects
from panelaudit.files.tables import read_table
from panelaudit.files.text import check_size
from panelaudit.files.writing import locked, naming, written_aside

FORMAT = 1
LOCK = ".collect.lock"
SPELLINGS = "imported_labels"  # the key under which `import` records how it turned replies into labels
COLUMNS = "imported_columns"  # the key under which it records what it took each column for
FORMER_NAMES = "former_names"  # the key that lists the collections that this one has replaced
GOOD_LABELS = "good_labels"  # the key that names the labels, or the ends of scales, that are the good ones
RANDOM_LABELS = "random_labels"  # the key that states that labels which lie together were drawn at random

Manifest = dict[str, Any]


class Written(NamedTuple):
    """What its writer knows of a JSONL file."""

    n_rows: int
    models: Collection[str] = ()


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise DataError("there is no manifest; `panel-audit seal` writes one", path)
    check_size(path, limits.MAX_SMALL_FILE_BYTES)
    try:
        manifest = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise DataError(f"the manifest is not JSON ({error.msg})", path, error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise DataError(f"the manifest is not JSON ({error})", path) from None
    if not isinstance(manifest, dict):
        raise DataError("the manifest is not a JSON object", path)
    return manifest


def describe(folder: Path, written: Mapping[Path, Written] | None = None) -> Manifest:
    """The `counts` and `files` of a folder as it is now. What was just `written` is not parsed again."""
    counts = {"questions": 0, "models": 0, "answers": 0}
    models: set[str] = set()
    files = []
    for path in data_files(folder):
        kind, n_rows = kind_of(path), 0
        if written and (known := written.get(folder / path)):
            n_rows = known.n_rows
            models.update(known.models)
        elif kind in CSV_COLUMNS:
            check_size(folder / path, limits.MAX_SMALL_FILE_BYTES)
            n_rows = sum(1 for _ in read_table(folder / path, CSV_COLUMNS[kind]))
        else:
            for _, row in read_objects(folder / path, "utf-8"):
                n_rows += 1
                if kind == "answers" and (name := as_text(row.get("model"))).strip():
                    models.add(name)
                if len(models) > limits.MAX_MODELS:
                    raise DataError(f"the models are over the limit of {limits.MAX_MODELS:,}", folder / path)
        if kind in counts:
            counts[kind] += n_rows
        files.append({"path": path, "sha256": sha256_of(folder / path), "rows": n_rows})
    return {"counts": {**counts, "models": len(models)}, "files": files}


def changes_since_sealed(folder: Path, is_ignored: Callable[[str], bool] = lambda _: False) -> list[str]:
    """Each data file that was added, removed or changed."""
    entries = read_manifest(folder).get("files")
    listed = {
        posixpath.normpath(as_text(entry.get("path")).replace("\\", "/")): as_text(
            entry.get("sha256")
        ).lower()
        for entry in (entries if isinstance(entries, list) else ())
        if isinstance(entry, dict)
    }
    present = data_files(folder)
    changes = [f"{path} was added" for path in present if path not in listed and not is_ignored(path)]
    for path, sha256 in listed.items():
        if is_ignored(path):
            continue
        # A manifest may also list files that are no data, such as a licence.
        is_inside = not (posixpath.isabs(path) or path.startswith("..") or "\0" in path)
        if not (is_inside and (folder / path).is_file()):
            changes.append(f"{path} was removed")
        elif sha256_of(folder / path) != sha256:
            changes.append(
                f"{path} was changed" + " in its line ends" * bool(on_line_ends(folder / path, sha256))
            )
    return changes


def on_line_ends(path: Path, sealed_sha256: str | None) -> str | None:
    """What to do about a file that would have its sealed hash with other line ends."""
    hashes = {"LF": hashlib.sha256(), "CRLF": hashlib.sha256()}
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            hashes["LF"].update(bare := chunk.replace(b"\r", b""))
            hashes["CRLF"].update(bare.replace(b"\n", b"\r\n"))
    for line_end, found in hashes.items():
        if found.hexdigest() == sealed_sha256:
            return (
                f"only its line ends differ from the {line_end} that was sealed, as after a Git checkout "
                "with core.autocrlf; commit a .gitattributes that says `* -text` in the collection, "
                "and check it out again"
            )
    return None


def guard_line_ends(folder: Path) -> None:
    """Git may otherwise convert them at a checkout, and so break the seal."""
    with suppress(FileExistsError), naming(folder), (folder / ".gitattributes").open("xb") as file:
        file.write(b"# The manifest holds the hashes of these bytes.\n* -text\n")


@contextmanager
def holding(folder: Path, wait_seconds: float = 0) -> Iterator[None]:
    """Without it, two commands at once would each write a manifest that lacks the other's files."""
    busy = UsageError(
        "another import, collect, grade, expose or review import is at work on this collection", folder
    )
    # Taking the lock would make the folder anew if an import had just moved it away.
    if is_being_swapped(folder):
        raise busy
    with locked(folder / LOCK, busy, wait_seconds):
        if is_being_swapped(folder):
            raise busy
        yield


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with written_aside(folder / MANIFEST) as aside:
        aside.write_bytes(manifest_bytes(manifest))


def manifest_bytes(manifest: Manifest) -> bytes:
    return (json.dumps(manifest, indent=2, ensure_ascii=False) + "\n").encode("utf-8", "backslashreplace")


def seal(folder: Path, written: Mapping[Path, Written] | None = None, /, **fields: Any) -> Manifest:
    """Seals the files as they are now. An earlier manifest's other keys stay, unless `fields` sets them."""
    earlier = read_manifest(folder) if (folder / MANIFEST).is_file() else {}
    manifest = {"format": FORMAT, "name": folder.resolve().name, **earlier, **fields}
    manifest |= describe(folder, written)
    guard_line_ends(folder)
    write_manifest(folder, manifest)
    return manifest
