"""Streams rows from and to a collection's files."""

import codecs
import csv
import gzip
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from panelaudit import limits
from panelaudit.collection.layout import data_files
from panelaudit.errors import DataError
from panelaudit.jsonfiles import as_text, parse_object
from panelaudit.textfiles import is_gzip as is_gzip
from panelaudit.textfiles import long_line
from panelaudit.textfiles import open_unpacked as open_unpacked

Row = dict[str, Any]

_TEXT_FIELDS = {
    *("question_id", "task_class", "twin_id", "group_id", "category", "gold", "options"),
    *("model", "answer", "answer_key", "shown", "reviewer"),
}
_CHUNK_BYTES = 2**18


def read_line_batches(path: Path) -> Iterator[tuple[int, list[bytes]]]:
    """The lines, some thousands at a time, with the number of each batch's first."""
    number = 1
    with open_unpacked(path) as file:
        while chunk := file.read(_CHUNK_BYTES):
            chunk += file.readline(limits.MAX_LINE_BYTES + 1)
            lines = chunk.splitlines()
            if len(lines[-1]) > limits.MAX_LINE_BYTES:
                raise long_line(path, number + len(lines) - 1)
            if codecs.BOM_UTF8 in chunk:
                lines = [line.removeprefix(codecs.BOM_UTF8) for line in lines]
            yield number, lines
            number += len(lines)


def read_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number."""
    for first, lines in read_line_batches(path):
        yield from ((number, text) for number, line in enumerate(lines, first) if (text := line.strip()))


def parse_row(line: bytes, path: Path, number: int) -> Row:
    """A number that is an id or an answer becomes the text that spells it: 1.50 is "1.50"."""
    try:
        row = parse_object(line.decode(), path, number)
    except UnicodeDecodeError:
        raise DataError("the text is not UTF-8; save the file as UTF-8", path, number) from None
    for name, value in row.items():
        if type(value) is not str and name in _TEXT_FIELDS:
            row[name] = [_spelled(item) for item in value] if isinstance(value, list) else _spelled(value)
    return row


def _spelled(value: Any) -> Any:
    return as_text(value) if isinstance(value, int | float) else value


def read_jsonl(path: Path) -> Iterator[tuple[int, Row]]:
    """Each JSON object of a file, with its line number."""
    return ((number, parse_row(line, path, number)) for number, line in read_lines(path))


def read_kind(folder: Path, kind: str) -> Iterator[Row]:
    """The rows of all a collection's JSONL files of one kind, such as `answers`."""
    for path in data_files(folder, kind):
        yield from (row for _, row in read_jsonl(folder / path))


def write_jsonl(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    """Writes the rows, gzipped if the name ends in `.gz`. Equal rows give equal bytes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as stored:
        packed = gzip.GzipFile("", "wb", 6, stored, mtime=0) if path.suffix == ".gz" else stored
        # backslashreplace writes a lone surrogate as its JSON escape.
        with io.TextIOWrapper(packed, "utf-8", "backslashreplace", newline="\n") as text:
            encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
            text.writelines(encode(row) + "\n" for row in rows)


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
