"""Reads and writes the manifest that seals a collection."""

import csv
import hashlib
import json
from pathlib import Path
from typing import Any

from panelaudit import limits
from panelaudit.collection.layout import MANIFEST, data_files, kind_of
from panelaudit.collection.rows import read_jsonl
from panelaudit.errors import DataError

FORMAT = 1

Manifest = dict[str, Any]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise DataError("there is no manifest; `panel-audit seal` writes one", path)
    if path.stat().st_size > limits.MAX_SMALL_FILE_BYTES:
        raise DataError(f"the file is over the limit of {limits.MAX_SMALL_FILE_BYTES:,} bytes", path)
    try:
        manifest = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise DataError(f"the manifest is not JSON ({error.msg})", path, error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise DataError(f"the manifest is not JSON ({error})", path) from None
    if not isinstance(manifest, dict):
        raise DataError("the manifest is not a JSON object", path)
    return manifest


def describe(folder: Path) -> Manifest:
    """The `counts` and `files` of a folder as it is now."""
    counts = {"questions": 0, "models": 0, "answers": 0}
    models: set[str] = set()
    files = []
    for path in data_files(folder):
        kind, n_rows = kind_of(path), 0
        if kind in ("models", "panels"):
            with (folder / path).open(encoding="utf-8-sig", newline="") as file:
                n_rows = sum(1 for _ in csv.DictReader(file))
        else:
            for _, row in read_jsonl(folder / path):
                n_rows += 1
                if kind == "answers" and row.get("model") is not None:
                    models.add(str(row["model"]))
        if kind in counts:
            counts[kind] += n_rows
        files.append({"path": path, "sha256": sha256_of(folder / path), "rows": n_rows})
    return {"counts": {**counts, "models": len(models)}, "files": files}


def write_manifest(folder: Path, manifest: Manifest) -> None:
    aside = folder / f".{MANIFEST}.part"
    aside.write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    aside.replace(folder / MANIFEST)


def seal(folder: Path, **fields: Any) -> Manifest:
    """Seals the files as they are now. An earlier manifest's other keys stay, unless `fields` sets them."""
    earlier = read_manifest(folder) if (folder / MANIFEST).is_file() else {}
    manifest = {"format": FORMAT, "name": folder.resolve().name, **earlier, **fields, **describe(folder)}
    write_manifest(folder, manifest)
    return manifest
