"""Replaces a collection's folder by two renames, and mends what a kill before the second one leaves."""

import hashlib
import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from panelaudit.errors import PanelAuditWarning, UsageError
from panelaudit.files.writing import locked

_PREFIX = ".panel-audit-import-"
_N_DIGITS = 12


@contextmanager
def scratch_for(folder: Path) -> Iterator[Path]:
    """Where to make the folder that will replace `folder`. Its parent is scratch space on the same disk."""
    scratch = _scratch_of(folder)
    with _holding(scratch, folder):
        _clear(scratch)
        scratch.mkdir()
        try:
            yield scratch / "new"
        finally:
            _clear(scratch)


def announce_swap(new: Path) -> None:
    """Makes `is_being_swapped` true for the folder, until the scratch space is cleared."""
    new.with_name("old").mkdir()


def is_being_swapped(folder: Path) -> bool:
    return (_scratch_of(folder.resolve()) / "old").exists()


def swap(new: Path, old: Path, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    if old.exists():
        old.rename(new.with_name("old") / old.name)
    new.rename(folder)


def recover_around(path: Path) -> None:
    """Undoes the killed imports of `path`, its neighbours and the collections in it."""
    with suppress(OSError, ValueError, RuntimeError):  # the command itself reports a bad path
        for parent in (path.resolve().parent, path):
            for scratch in parent.glob(_PREFIX + "?" * _N_DIGITS):
                # The import may still be running, or we may lack permission.
                with suppress(UsageError, OSError), _holding(scratch, path):
                    for folder in _clear(scratch):
                        _warn(
                            f"an import into {folder} was killed; the collection is back as it was before it"
                        )
            # The first release did not record the folder's name.
            for old in parent.glob(_PREFIX + "?" * 8 + "/old"):
                _warn(
                    f"a killed import left a collection in {old}; move it back if it is missing, or delete it"
                )


def _scratch_of(folder: Path) -> Path:
    nearest = next((parent for parent in folder.parents if parent.exists()), folder)
    digest = hashlib.sha256(os.fsencode(folder.relative_to(nearest))).hexdigest()
    return nearest / f"{_PREFIX}{digest[:_N_DIGITS]}"


def _holding(scratch: Path, folder: Path) -> AbstractContextManager[None]:
    busy = UsageError("another import is at work on this collection", folder)
    return locked(scratch.with_name(f"{scratch.name}.lock"), busy)


def _clear(scratch: Path) -> list[Path]:
    """Removes the scratch space. If the new folder never got to its place, the old one goes back there."""
    restored = []
    for old in scratch.glob("old/*") if (scratch / "new").exists() else ():
        folder = scratch.parent / old.name
        try:
            old.rename(folder)
        except OSError:
            _warn(f"an import into {folder} was cut short, and left the earlier collection in {old}")
            return []
        restored.append(folder)
    shutil.rmtree(scratch, ignore_errors=True)
    return restored


def _warn(text: str) -> None:
    warnings.warn(text, PanelAuditWarning, stacklevel=1)
