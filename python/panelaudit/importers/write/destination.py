"""Puts a finished collection in its place. Until then the old one is untouched."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from panelaudit.collection.layout import MANIFEST, data_files
from panelaudit.collection.manifest import LOCK, changes_since_sealed, holding
from panelaudit.collection.swap import announce_swap, recover_around, scratch_for, swap
from panelaudit.errors import DataError, Hint, UsageError
from panelaudit.files.writing import naming
from panelaudit.importers.settings import Settings


def check_destination(folder: Path, inputs: Sequence[Path], settings: Settings) -> None:
    recover_around(folder)
    if folder.exists() and not folder.is_dir():
        raise UsageError("this is a file; a collection is a folder", folder)
    if Path.cwd().is_relative_to(folder.resolve()):
        raise UsageError("the collection's folder is replaced whole, so run this from outside it", folder)
    if any((folder / path).parent.is_symlink() for path in data_files(folder) if "/" in path):
        raise UsageError(
            "a folder of the collection is a link, and files behind it are never changed", folder
        )
    is_sealed = (folder / MANIFEST).is_file()
    if data_files(folder, "commitments"):
        raise UsageError(
            "`collect` committed to these answers, and an import can neither join nor replace them. To add a "
            "model, copy the folder, delete the copy's commitments.jsonl and seal it again; "
            "rule 3 is then unknown",
            folder,
        )
    if settings.append:
        if not is_sealed:
            raise UsageError("there is no sealed collection here to append to", folder)
        if changes := changes_since_sealed(folder):
            raise DataError(
                f"the collection has changed since it was sealed ({changes[0]}); seal it first", folder
            )
    elif folder.is_dir() and any(folder.iterdir()):
        if not (is_sealed and data_files(folder, "questions")):
            raise UsageError(
                "the folder holds files and is no collection; name a new or an empty one", folder
            )
        if not settings.force:
            hints = [
                Hint("to add to it", append=True),
                Hint("to replace it, and keep the labels that people added", force=True),
            ]
            raise UsageError("the collection exists", folder, hints=hints)
        replaced = {(folder / path).resolve() for path in data_files(folder)}
        if any(path.resolve() in replaced for path in inputs):
            raise UsageError("the import would replace one of its own input files", folder)


@contextmanager
def replacing(old: Path, folder: Path, keep_data: bool) -> Iterator[Path]:
    """Yields a new folder, which replaces `old` under the name `folder` if the block succeeds.

    Its parent is scratch space. It starts with the files of `old` that are not collection data, or with all
    of them if `keep_data` is set.
    """
    old, folder = old.resolve(), folder.resolve()
    before = _seal_of(old)
    with naming(folder), scratch_for(old) as new:
        if old.exists():
            ignored = shutil.ignore_patterns(LOCK)
            shutil.copytree(old, new, symlinks=True, ignore=ignored, copy_function=_link_or_copy)
            for path in () if keep_data else (MANIFEST, *data_files(new)):
                (new / path).unlink(missing_ok=True)
        new.mkdir(exist_ok=True)
        yield new
        # The lock keeps out a running `grade`, which would write its own manifest over this one. Windows
        # cannot rename a folder that holds an open lock, so `announce_swap` keeps commands out from then on.
        with holding(old) if before else nullcontext():
            if _seal_of(old) != before:
                raise UsageError("another command wrote this collection meanwhile; import again", old)
            announce_swap(new)
        swap(new, old, folder)


def fresh(path: Path) -> Path:
    """Unlinks the path before it is written, since it may be a hard link to a file of the old collection."""
    path.unlink(missing_ok=True)
    return path


def _seal_of(folder: Path) -> bytes | None:
    return (folder / MANIFEST).read_bytes() if (folder / MANIFEST).is_file() else None


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
