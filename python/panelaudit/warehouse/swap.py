"""Keeps a new warehouse aside, and swaps it in only when it is whole."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from panelaudit.errors import PanelAuditError, UsageError
from panelaudit.files.writing import flush, locked, naming
from panelaudit.warehouse.files import BUILD_NAME, connect, public_schema
from panelaudit.warehouse.user_objects import copy_user_objects, find_user_objects

# DuckDB replays these into whatever file has the warehouse's name.
_LOG_SUFFIXES = (".wal", ".wal.checkpoint", ".wal.recovery")

State = list[tuple[int, int]]


@contextmanager
def staged(warehouse: Path) -> Iterator[Path]:
    """Yields the path at which to build the next `warehouse`, and locks out other builds meanwhile.

    The path is on the same disk, so that a rename can replace the old file.
    """
    target = warehouse.resolve()
    if "?" in str(target):
        # DuckDB takes the rest for a URL's query, and puts its log in the wrong place.
        raise UsageError("DuckDB cannot write to a path with a ? in it; --warehouse names another", target)
    _check_replaceable(warehouse)
    target.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(target.parent, os.W_OK):
        raise UsageError(
            "this folder cannot be written; choose another place with --warehouse", target.parent
        )
    prefix = f".panel-audit-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]}"
    busy = "another build of this warehouse is running; wait for it, or name another with --warehouse"
    with locked(target.with_name(f"{prefix}.lock"), UsageError(busy, warehouse)):
        for left_by_killed_build in target.parent.glob(f"{prefix}-*"):
            shutil.rmtree(left_by_killed_build, ignore_errors=True)
        with naming(warehouse), tempfile.TemporaryDirectory(prefix=f"{prefix}-", dir=target.parent) as folder:
            yield Path(folder) / BUILD_NAME


def settled_state(warehouse: Path) -> State:
    """Returns the times and sizes by which `swap_in` checks that nobody has written to the file since."""
    warehouse = warehouse.resolve()
    _check_replaceable(warehouse)
    if warehouse.exists() and _logs(warehouse):
        with suppress(PanelAuditError):  # a reader may hold it; the log is then read with the file
            _checkpoint(warehouse)
    return _state(warehouse)


def copy_whole(warehouse: Path, copy: Path) -> None:
    warehouse = warehouse.resolve()
    for file in (warehouse, *_logs(warehouse)):
        shutil.copyfile(file, f"{copy}{file.name.removeprefix(warehouse.name)}")


def carry_user_objects(warehouse: Path, new: Path, *, users_win: bool = False) -> None:
    if theirs := find_user_objects(warehouse, new, users_win):
        spare = new.with_name("old.duckdb")
        copy_whole(warehouse, spare)
        copy_user_objects(theirs, spare, new)
        spare.unlink()


def swap_in(new: Path, warehouse: Path, state: State) -> None:
    """Moves `new` over `warehouse`."""
    warehouse = warehouse.resolve()
    _checkpoint(new)
    flush(new)
    with _writers_kept_out(warehouse):
        if _state(warehouse) != state:
            raise UsageError("another program changed this file just now; build again", warehouse)
        if warehouse.exists():
            shutil.copymode(warehouse, new)
        for log in _logs(warehouse):
            log.unlink()
        new.replace(warehouse)
    with suppress(OSError):  # not every system can flush a folder
        flush(warehouse.parent)


def _check_replaceable(warehouse: Path) -> None:
    if warehouse.exists():
        try:
            with connect(warehouse) as connection:
                if (schema := public_schema(connection)) != "main":
                    raise UsageError(
                        f"dbt put our tables in the schema {schema}, so only dbt can build it again"
                    )
        except UsageError as error:
            raise UsageError(
                f"{error.cause}. It was left as it is; --warehouse names another", warehouse
            ) from None


@contextmanager
def _writers_kept_out(warehouse: Path) -> Iterator[None]:
    """Keeps writers out by holding a reader's lock.

    Windows refuses to replace an open file, so it needs none.
    """
    if warehouse.exists() and os.name != "nt":
        with connect(warehouse):
            yield
    else:
        yield


def _logs(warehouse: Path) -> list[Path]:
    return [log for suffix in _LOG_SUFFIXES if (log := Path(f"{warehouse}{suffix}")).is_file()]


def _state(warehouse: Path) -> State:
    files = [file for file in (warehouse, *_logs(warehouse)) if file.exists()]
    return [(file.stat().st_mtime_ns, file.stat().st_size) for file in files]


def _checkpoint(warehouse: Path) -> None:
    """Moves the log into the file. Closing does that too, but reports no error if the disk is full."""
    with connect(warehouse, read_only=False) as connection:
        try:
            connection.execute("checkpoint")
        except duckdb.Error as error:
            raise PanelAuditError(f"the warehouse could not be written: {error}") from None
