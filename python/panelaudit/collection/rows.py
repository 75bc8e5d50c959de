"""Streams rows from and to a collection's files."""

import csv
import gzip
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from panelaudit.collection.layout import data_files
from panelaudit.files.json import as_text, read_objects
from panelaudit.types import Row

_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
_PLAIN_START = re.compile(r'\{"question_id": "([^"\\]*)"')
_TEXT_FIELDS = {
    *("question_id", "task_class", "twin_id", "group_id", "system", "category", "gold", "options"),
    *("model", "answer", "answer_key", "shown", "reviewer", "swapped_answer", "rater", "rating"),
    *("system_a", "system_b"),
}


def _spelled(value: Any) -> Any:
    return as_text(value) if isinstance(value, int | float) else value


def read_jsonl(path: Path, is_wanted: Callable[[str], object] = bool) -> Iterator[tuple[int, Row]]:
    """Each object and its line. A number that is an id or an answer becomes its spelling: 1.50 is "1.50"."""
    for number, row in read_objects(path, "utf-8", is_wanted):
        for name, value in row.items():
            if type(value) is not str and name in _TEXT_FIELDS:
                row[name] = [_spelled(item) for item in value] if isinstance(value, list) else _spelled(value)
        yield number, row


def read_kind(folder: Path, kind: str) -> Iterator[Row]:
    """The rows of all a collection's JSONL files of one kind, such as `answers`."""
    for path in data_files(folder, kind):
        yield from (row for _, row in read_jsonl(folder / path))


def read_about(folder: Path, files: Iterable[str], question_ids: Collection[str]) -> Iterator[Row]:
    """The files' rows about these questions. A line that plainly starts with another id is not parsed."""

    def may_be_wanted(line: str) -> bool:
        start = _PLAIN_START.match(line)
        return not start or start[1] in question_ids

    for file in files if question_ids else ():
        rows = (row for _, row in read_jsonl(folder / file, may_be_wanted))
        yield from (
            row for row in rows if isinstance(name := row.get("question_id"), str) and name in question_ids
        )


def ids_mentioning(folder: Path, files: Iterable[str], text: str) -> set[str]:
    """The question ids of the lines that hold the text. Few lines need parsing."""
    ids = set()

    def needs_parsing(line: str) -> bool:
        if text in line and (start := _PLAIN_START.match(line)):
            ids.add(start[1])
            return False
        return text in line

    parsed = [row for file in files for _, row in read_jsonl(folder / file, needs_parsing)]
    return ids | {as_text(row.get("question_id")) for row in parsed}


def write_jsonl(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    write_lines(path, map(json_line, rows))


def json_line(row: Mapping[str, Any]) -> bytes:
    # backslashreplace writes a lone surrogate as its JSON escape.
    return (_ENCODER.encode(row) + "\n").encode("utf-8", "backslashreplace")


def write_lines(path: Path, lines: Iterable[bytes]) -> None:
    """Gzipped if the name ends in `.gz`. Equal lines give equal bytes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as stored:
        packed = gzip.GzipFile("", "wb", 6, stored, mtime=0) if path.suffix == ".gz" else stored
        with io.BufferedWriter(packed) as file:  # type: ignore[arg-type]
            file.writelines(lines)


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
