"""Writes the chained log of salted hashes. The gate verifies it, in macros/gate/commitment_findings.sql."""

import hashlib
import secrets
from pathlib import Path

from panelaudit.collect.hashing import now
from panelaudit.collection.layout import data_files
from panelaudit.collection.rows import read_kind
from panelaudit.types import Row

FILE = "commitments.jsonl"
VERSION = "1"

_LINKED = ("kind", "version", "at", "question_id", "model", "arm", "digest")
_HIDDEN = {
    "answer": (
        "salt",
        "question_id",
        "model",
        "answer",
        "confidence",
        "status",
        "grade",
        "grader",
        "answer_key",
    ),
    "exposure": ("salt", "question_id", "model", "arm", "shown", "answer", "confidence"),
}


def hash_fields(*fields: str | float | None) -> str:
    """Each field is written as its length in bytes, a colon and its text; one that is absent as a dash."""
    encoded = (None if field is None else str(field).encode() for field in fields)
    return hashlib.sha256(
        b"".join(b"-" if text is None else b"%d:%b" % (len(text), text) for text in encoded)
    ).hexdigest()


class CommitmentLog:
    def __init__(self, rows: list[Row], file: str = FILE) -> None:
        self.rows, self.file = rows, file

    @classmethod
    def open(cls, registration_sha256: str, at: str) -> "CommitmentLog":
        log = cls([])
        log._append(kind="open", version=VERSION, at=at, digest=registration_sha256)
        return log

    @classmethod
    def read(cls, collection: Path) -> "CommitmentLog | None":
        files = data_files(collection, "commitments")
        return cls(list(read_kind(collection, "commitments")), files[0]) if files else None

    @property
    def blind_close(self) -> Row:
        """The row that closed the blind answers."""
        return next(row for row in self.rows if row["kind"] == "close")

    def commit(self, kind: str, row: Row, at: str) -> Row:
        """Logs an answer or an exposure, and returns it with the salt that reveals it."""
        salted = {**row, "salt": secrets.token_hex(16)}
        key = {name: row[name] for name in ("question_id", "model", "arm") if name in row}
        self._append(kind=kind, at=at, **key, digest=hash_fields(*map(salted.get, _HIDDEN[kind])))
        return salted

    def close(self) -> None:
        # A study may be resumed on a machine whose clock is behind.
        self._append(kind="close", at=max(now(), *(row["at"] for row in self.rows)))

    def _append(self, **row: str) -> None:
        previous = self.rows[-1]["link"] if self.rows else None
        self.rows.append({**row, "link": hash_fields(previous, *map(row.get, _LINKED))})
