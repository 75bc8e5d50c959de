"""Streams rows from and to a collection's files."""

import csv
import gzip
import io
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from panelaudit import limits
from panelaudit.collection.layout import data_files
from panelaudit.errors import DataError

Row = dict[str, Any]

_BOM = b"\xef\xbb\xbf"


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


@contextmanager
def open_unpacked(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked if it is gzip, whatever its name says."""
    try:
        with gzip.open(path) if is_gzip(path) else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"the gzip stream is damaged or cut off ({error})", path) from None


def read_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number."""
    with open_unpacked(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.MAX_LINE_BYTES + 1), b""), 1):
            if len(line) > limits.MAX_LINE_BYTES:
                raise DataError(
                    f"the line is over the limit of {limits.MAX_LINE_BYTES:,} bytes", path, number
                )
            if text := line.removeprefix(_BOM).strip():
                yield number, text


def read_jsonl(path: Path) -> Iterator[tuple[int, Row]]:
    """Each JSON object of a file, with its line number."""
    for number, line in read_lines(path):
        try:
            row = json.loads(line.decode())
        except UnicodeDecodeError:
            raise DataError("the text is not UTF-8; save the file as UTF-8", path, number) from None
        except (ValueError, RecursionError) as error:
            raise DataError(f"the line is not a JSON object ({error})", path, number) from None
        if not isinstance(row, dict):
            raise DataError("the line is not a JSON object", path, number)
        yield number, row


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
            text.writelines(json.dumps(row, ensure_ascii=False, allow_nan=False) + "\n" for row in rows)


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
