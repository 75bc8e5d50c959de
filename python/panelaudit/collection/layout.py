"""Which files of a folder belong to a collection."""

import re
from contextlib import suppress
from pathlib import Path

from panelaudit.collection.swap import recover_around
from panelaudit.errors import DataError, UsageError
from panelaudit.files.json import read_objects

MANIFEST = "manifest.json"
SET_ASIDE = "labels-set-aside.jsonl"  # people's labels that an import could not keep; no build reads it
# These come from the sheet that the collection was made from. What is appended goes to other files.
SHEET_ANSWERS, SHEET_RATINGS = "answers/import-1.jsonl", "ratings/import-1.jsonl"
LABEL_KINDS = ("reviews", "ratings", "grades")
CSV_COLUMNS = {"models": ("model",), "panels": ("panel", "model")}

_DATA_FILE = re.compile(
    r"(questions|commitments)\.jsonl(?:\.gz)?"
    r"|(answers|exposures|grades|reviews|ratings)/[^/.][^/]*\.jsonl(?:\.gz)?"
    r"|(models|panels)\.csv",
    re.IGNORECASE,
)


def kind_of(path: str) -> str | None:
    """What a path inside a collection holds (`questions`, `answers`, `panels`...); None if it is no data."""
    match = _DATA_FILE.fullmatch(path)
    return next(filter(None, match.groups())).lower() if match else None


def holds_added_labels(path: str) -> bool:
    """Whether a file holds labels that came after the import, and so must outlive the next one."""
    return kind_of(path) in LABEL_KINDS and path != SHEET_RATINGS


def data_files(folder: Path, kind: str | None = None) -> list[str]:
    """The data files that are present, as sorted paths relative to the folder."""
    found = (path.relative_to(folder).as_posix() for pattern in ("*", "*/*") for path in folder.glob(pattern))
    return sorted(
        path
        for path in found
        if kind_of(path) and kind in (None, kind_of(path)) and (folder / path).is_file()
        if not is_foreign(folder, path)
    )


def is_foreign(folder: Path, path: str) -> bool:
    """Whether a file in `ratings/` holds something else. Users may have had that folder before we read it."""
    if kind_of(path) == "ratings":
        with suppress(DataError):
            for _, row in read_objects(folder / path, "utf-8"):
                return len(row.keys() & {"question_id", "rater", "rating"}) < 2
    return False


def find_collections(root: Path) -> list[Path]:
    """The folder itself if it is a collection, else the collections directly in it, sealed or not."""
    recover_around(root)
    if not root.is_dir():
        raise UsageError("no such folder; give a collection's folder, or a folder of collections", root)
    if _is_collection(root):
        return [root]
    found = [
        path for path in sorted(root.iterdir()) if not path.name.startswith(".") and _is_collection(path)
    ]
    if not found:
        raise UsageError(f"holds no collection: there is no {MANIFEST} in it or in its folders", root)
    return found


def _is_collection(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() or bool(
        data_files(folder, "questions") and data_files(folder, "answers")
    )
