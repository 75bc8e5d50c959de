"""Opens a user's text file, whatever its encoding, line ends and compression, within the limits."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from panelaudit import limits
from panelaudit.errors import DataError

WESTERN = "cp1252"

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# Read as Windows-1252, other scripts give whole words of accents, and Mac Roman gives signs inside words.
_NOT_WESTERN = re.compile(
    rb"[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]|[a-z][\x83\x86-\x8b\x8e\x9f]|[a-z][\xb1\xb3\xb9\xd5][a-z]"
)
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5\xd0\xd1][\x80-\xbf]|[\xe2-\xe9][\x80-\xbf]{2}")


def check_size(path: Path, limit: int | None = None) -> None:
    limit = limit or limits.MAX_FILE_BYTES
    if path.stat().st_size > limit:
        raise DataError(f"the file is over the limit of {limit:,} bytes", path)


def check_unpacked_size(n_bytes: int, path: Path) -> None:
    """Refuses what unpacks to too much, in all or for its stored size, so that a bomb fails early."""
    if n_bytes > limits.MAX_UNPACKED_BYTES:
        raise DataError(f"the file unpacks to over the limit of {limits.MAX_UNPACKED_BYTES:,} bytes", path)
    if n_bytes > limits.PACKING_RATIO_FROM_BYTES and n_bytes > limits.MAX_PACKING_RATIO * path.stat().st_size:
        raise DataError(
            f"the file unpacks to over the limit of {limits.MAX_PACKING_RATIO} times its size", path
        )


def open_zip(path: Path) -> zipfile.ZipFile:
    check_size(path)
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise DataError(f"the archive is damaged or cut off ({error})", path) from None
    try:
        check_unpacked_size(sum(member.file_size for member in archive.infolist()), path)
    except DataError:
        archive.close()
        raise
    return archive


def is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


class _Unpacking(io.RawIOBase):
    """A gzip stream that stops at the limit: its header does not tell its size."""

    def __init__(self, path: Path) -> None:
        self._path, self._file = path, gzip.GzipFile(path)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        n_bytes = self._file.readinto(buffer)
        check_unpacked_size(self._file.tell(), self._path)
        return n_bytes

    def close(self) -> None:
        self._file.close()
        super().close()


@contextmanager
def open_unpacked(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked if it is gzip, whatever its name says."""
    check_size(path)
    try:
        with io.BufferedReader(_Unpacking(path), 2**18) if is_gzip(path) else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"the gzip stream is damaged or cut off ({error})", path) from None


def detect_encoding(path: Path) -> str:
    """The encoding by its byte-order mark, else UTF-8 where all of it is, else Windows-1252 if plausible."""
    with open_unpacked(path) as file:
        start = file.read(4096)
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if b"\0" in start:
        for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
            if len(high_bytes) / 2 < high_bytes.count(0) > 0.9 * start.count(0):
                return encoding
        if start.count(0) > max(2, len(start) / 500):
            raise DataError("this is not a text file", path)
    line = _first_line_not_utf8(path)
    if line is None:
        return "utf-8"
    for chunk in _chunks(path):
        if _NOT_WESTERN.search(chunk) or _UTF8_LETTER.search(chunk):
            raise DataError(
                "the text is not UTF-8, and its encoding can't be told; save the file as UTF-8", path, line
            )
    return WESTERN


def _chunks(path: Path) -> Iterator[bytes]:
    with open_unpacked(path) as file:
        yield from iter(lambda: file.read(2**20), b"")


def _first_line_not_utf8(path: Path) -> int | None:
    decoder, line = codecs.getincrementaldecoder("utf-8")(), 1
    try:
        for chunk in _chunks(path):
            decoder.decode(chunk)
            line += chunk.count(b"\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object.count(b"\n", 0, error.start)
    return None


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """The file's text, with every kind of line end read as a line feed."""
    encoding = encoding or detect_encoding(path)
    with open_unpacked(path) as file:
        try:
            yield io.TextIOWrapper(file, encoding)
        except UnicodeError as error:
            raise DataError(f"the text is damaged ({error}); save the file as UTF-8", path) from None


def text_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Every line, blank ones too, with its line end."""
    with open_text(path, encoding) as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.MAX_LINE_BYTES + 1), ""), 1):
            if len(line) > limits.MAX_LINE_BYTES:
                raise long_line(path, number)
            # Files that were joined keep their byte-order marks, and DOS tools end one with Ctrl-Z.
            yield "" if line == "\x1a" else line.lstrip("\ufeff")


def long_line(path: Path, line: int | None) -> DataError:
    return DataError(f"the line is over the limit of {limits.MAX_LINE_BYTES:,} bytes", path, line)
