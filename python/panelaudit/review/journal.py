"""Keeps each label of the labelling page on disk, until the labels are sealed into the collection.

A sealed review can never be taken back, so a label that may yet be undone is kept here instead. The first
line names the collection's digest. Each further line is a review, or takes back an earlier one.
"""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from panelaudit.collection.audits import JOURNAL
from panelaudit.collection.manifest import holding
from panelaudit.collection.rows import json_line
from panelaudit.errors import PanelAuditWarning
from panelaudit.files.json import parse_object
from panelaudit.files.writing import flush, naming
from panelaudit.review import sealing
from panelaudit.review.subjects import ReviewKey, review_key, stored_reviews
from panelaudit.types import Row
from panelaudit.wording import plural

_SECONDS_TO_WAIT = 60


class Journal:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def write(self, row: Row) -> None:
        """Returns once the row is on the disk. After a failed write, nothing of the row is left."""
        line, size = json_line(row), self._file.seek(0, os.SEEK_END)
        try:
            while line:
                line = line[self._file.write(line) :]
            os.fsync(self._file.fileno())
        except OSError:
            self._file.truncate(size)
            raise

    def take_back(self, review: Row) -> None:
        self.write({"question_id": review["question_id"], "reviewer": review["reviewer"], "is_undone": True})


@contextmanager
def new_journal(home: Path, digest: str | None) -> Iterator[Journal]:
    with (home / JOURNAL).open("xb", buffering=0) as file:
        journal = Journal(file)
        journal.write({"format": 1, "collection": digest})
        flush(home)
        yield journal


def seal_journal(home: Path, folder: Path, digest: str | None) -> int:
    """Seals the labels of the journal in `home` into the collection, and returns their number."""
    path = home / JOURNAL
    written_for, reviews = _read(path)
    if reviews and written_for != digest:
        _set_aside(
            path, "the collection was replaced since they were given, so their ids may name other items"
        )
        return 0
    new, n_clashing = [], 0
    if reviews:
        with naming(folder), holding(folder, _SECONDS_TO_WAIT):
            unsealed = sealing.check_seal(folder)
            stored = stored_reviews(folder, skip=unsealed)
            new = [review for key, review in reviews.items() if key not in stored]
            n_clashing = sum(key in stored and stored[key].row != review for key, review in reviews.items())
            if new:
                sealing.add_reviews(folder, new, unsealed)
    if n_clashing:
        _set_aside(
            path, f"on {plural(n_clashing, 'item')}, the same person's label from a sheet stands instead"
        )
    path.unlink(missing_ok=True)
    return len(new)


def _read(path: Path) -> tuple[str | None, dict[ReviewKey, Row]]:
    # A last line without its end was cut off by a kill, and the page never said that it was saved.
    *lines, _ = path.read_bytes().split(b"\n")
    header, *rows = [parse_object(line.decode(), path, at) for at, line in enumerate(lines, 1)] or [{}]
    latest = {review_key(row): row for row in rows}
    return header.get("collection"), {key: row for key, row in latest.items() if not row.get("is_undone")}


def _set_aside(path: Path, cause: str) -> None:
    aside = next(free for n in count(1) if not (free := path.with_stem(f"labels-set-aside-{n}")).exists())
    path.rename(aside)
    message = f"not all the labels from the page could be added: {cause}. They are kept in {aside}"
    warnings.warn(message, PanelAuditWarning, stacklevel=1)
