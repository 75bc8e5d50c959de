"""Finds the collection and the warehouse in an audit's folder, so that a command can take the folder."""

import json
from pathlib import Path

from panelaudit.errors import UsageError

RECORD = ".audit.json"  # the hash of each file as an audit last wrote it
CHOICES = "choices.json"  # what the user answered where a table could be read in several ways
JOURNAL = "unsealed-labels.jsonl"  # the labels from the labelling page that have not joined the collection
FILES = ("warehouse.duckdb", "report.html", "report.json", "decisions.csv")
WAREHOUSE, REPORT, REPORT_JSON, DECISIONS = FILES


def read_record(folder: Path) -> dict[str, str | None]:
    """Empty for any other folder."""
    record = folder / RECORD
    try:
        return dict(json.loads(record.read_bytes())) if record.exists() else {}
    except (ValueError, TypeError):
        raise UsageError("no audit wrote this, so it stays; name another folder with -o", record) from None


def audited_names(folder: Path) -> list[str]:
    """The collections that audits wrote here, the latest last."""
    return [name for name in read_record(folder) if is_collection_name(name)]


def is_collection_name(name: str) -> bool:
    return Path(name).name == name and not name.startswith(".") and name not in ("", CHOICES, *FILES)


def audited_collection(folder: Path) -> Path | None:
    """The latest audit's collection."""
    return next((folder / name for name in reversed(audited_names(folder)) if (folder / name).is_dir()), None)


def warehouse_at(path: Path) -> Path:
    """The path itself, unless it is an audit's folder."""
    return path / WAREHOUSE if (path / RECORD).is_file() else path
