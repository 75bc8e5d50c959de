"""Opens a user's text file, whatever its encoding, line ends and compression, within the limits."""

import gzip
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from pathlib import Path
from typing import IO, cast

from panelaudit import limits
from panelaudit.errors import DataError, PanelAuditWarning

_WESTERN = "cp1252"
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_legacy: ContextVar[str | None] = ContextVar("legacy", default=None)


class EncodingGuessWarning(PanelAuditWarning):
    """A file is not Unicode, and its encoding was not named."""


def check_size(path: Path, limit: int | None = None) -> None:
    limit = limit or limits.MAX_FILE_BYTES
    if path.stat().st_size > limit:
        raise DataError(f"the file is over the limit of {limit:,} bytes", path)


def check_unpacked_size(n_bytes: int, path: Path) -> None:
    """Refuses a file that unpacks to too many bytes, or to too many times its size, as a zip bomb does."""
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


@contextmanager
def legacy_encoding(name: str | None) -> Iterator[None]:
    """Within the block, files that are not Unicode are read in this encoding."""
    token = _legacy.set(name)
    try:
        yield
    finally:
        _legacy.reset(token)


def detect_encoding(path: Path) -> str:
    """Detects a Unicode encoding, or else assumes Windows-1252, since legacy ones cannot be told apart."""
    import chardet

    with open_unpacked(path) as file:
        chunks = iter(lambda: file.read(2**16), b"")
        sample = next(chunks, b"")
        if sample.isascii():
            sample += next((chunk for chunk in chunks if not chunk.isascii()), b"")
        sample += file.read(3)  # the rest of a character that the chunk cut
    if sample.count(0) <= 2:  # in a short file, colour codes or a stray NUL would pass for binary or UTF-16
        sample = re.sub(rb"[\x00-\x08\x0e-\x1f]", b" ", sample)
    found = chardet.detect(sample, include_encodings=(*_UNICODE, _WESTERN), compat_names=False)["encoding"]
    if found != _WESTERN:
        return found or "utf-8"
    if not _legacy.get() and (word := re.search(rb"\w{0,20}[\x80-\xff][\w\x80-\xff]{0,20}", sample)):
        shown = word[0].decode(_WESTERN, "replace")
        message = f"{path} is not Unicode, and was read as Windows-1252, as in {shown!r}."
        warnings.warn(f"{message} If that looks wrong, save it as UTF-8.", EncodingGuessWarning, stacklevel=2)
    return _legacy.get() or _WESTERN


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """The file's text, with every kind of line end read as a line feed."""
    encoding = encoding or detect_encoding(path)
    with open_unpacked(path) as file:
        try:
            yield io.TextIOWrapper(file, encoding)
        except UnicodeError:
            raise _undecodable(path, encoding) from None


def _undecodable(path: Path, encoding: str) -> DataError:
    with open_unpacked(path) as file, io.TextIOWrapper(file, encoding, "replace") as text:
        lines = iter(lambda: text.readline(limits.MAX_LINE_BYTES), "")
        line = next((number for number, line in enumerate(lines, 1) if "\ufffd" in line), None)
    return DataError(f"the text is not {encoding.upper()}; save the file as UTF-8", path, line)


def text_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Every line, blank ones too, with its line end."""
    return chain.from_iterable(line_blocks(path, encoding))


def line_blocks(path: Path, encoding: str | None = None) -> Iterator[list[str]]:
    """Yields the file's lines in lists, which is much quicker than yielding each one."""
    n_lines = 0
    with open_text(path, encoding) as file:
        while text := file.read(2**14) + file.readline(limits.MAX_LINE_BYTES + 1):
            lines = io.StringIO(text).readlines()
            n_lines += len(lines)
            if len(lines[-1]) > limits.MAX_LINE_BYTES:
                cause = f"the line is over the limit of {limits.MAX_LINE_BYTES:,} bytes"
                raise DataError(cause, path, n_lines)
            # Files that were joined keep their byte-order marks, and DOS tools end one with Ctrl-Z.
            if lines[-1] == "\x1a":
                lines[-1] = ""
            yield [line.lstrip("\ufeff") for line in lines] if "\ufeff" in text else lines


def storable(text: str) -> str:
    """Replaces lone surrogates, which a cut-off reply may end in and UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
