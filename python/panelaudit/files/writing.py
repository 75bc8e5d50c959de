"""Writes a file whole or not at all, and keeps two commands from writing at once."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from panelaudit.errors import CANNOT_WRITE, UsageError

_HIDDEN = re.compile(r"(^|[/\\])\.(panel-audit-|collect\.|reviews\.)")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Makes a failed write in the block name `path`, if it would name no file or a hidden one of ours."""
    try:
        yield
    except OSError as error:
        if error.errno in CANNOT_WRITE and (not error.filename or _HIDDEN.search(str(error.filename))):
            error.filename = path
        raise


@contextmanager
def written_aside(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path` if the block ends well. A link is replaced, not followed."""
    if path.exists() and not path.is_file():
        raise UsageError("this is not a regular file", path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with naming(path), tempfile.TemporaryDirectory(prefix=".panel-audit-", dir=path.parent) as folder:
        aside = Path(folder) / "new"
        yield aside
        aside.replace(path)


def flush(path: Path) -> None:
    """Waits until a file or a folder is on the disk."""
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def locked(lock_file: Path, if_taken: UsageError, wait_seconds: float = 0) -> Iterator[None]:
    lock = FileLock(lock_file)
    try:
        with naming(lock_file.parent):
            lock.acquire(wait_seconds)
    except Timeout:
        raise if_taken from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock_file.unlink()  # safe while it is held: filelock rejects a lock on a file that has no name
        lock.release()
