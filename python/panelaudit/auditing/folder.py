"""Where an audit puts its files, and which of those there it wrote itself."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from panelaudit.collection import audits
from panelaudit.collection.layout import MANIFEST, holds_added_labels
from panelaudit.collection.manifest import changes_since_sealed, manifest_bytes, read_manifest, sha256_of
from panelaudit.collection.swap import recover_around
from panelaudit.errors import DataError, Hint, UsageError
from panelaudit.files.tables import Frame, Input
from panelaudit.files.writing import locked, written_aside
from panelaudit.report.signature import is_as_written

_ELSEWHERE = Hint("to write to another folder", output="FOLDER")


def name_for(path: Input) -> str:
    """That of the collection which an audit makes of this file, folder or frame."""
    if isinstance(path, Frame):
        return path.name
    folder = path if path.name not in ("", "..") else path.resolve()
    name = folder.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    return name.lstrip(". ") or "answers"


def audit_around(collection: Path) -> "AuditFolder | None":
    """The audit whose collection this is, if there is one."""
    is_audited = audits.audited_collection(collection.parent) == collection
    return AuditFolder(collection.parent, collection.name) if is_audited else None


def folder_for(path: Path, name: str, *, append: bool) -> "AuditFolder":
    """Where an audit goes. One that appends adds to the earlier audit's collection, whatever its name."""
    earlier = audits.audited_collection(path) if append and not (path / name).exists() else None
    return AuditFolder(path, earlier.name if earlier else name)


@dataclass(frozen=True)
class AuditFolder:
    path: Path
    name: str

    @property
    def collection(self) -> Path:
        return self.path / self.name

    @property
    def warehouse(self) -> Path:
        return self.path / audits.WAREHOUSE

    @property
    def report(self) -> Path:
        return self.path / audits.REPORT

    @property
    def decisions(self) -> Path:
        return self.path / audits.DECISIONS

    @property
    def collection_digest(self) -> str | None:
        """It changes when the collection does, but not when people add labels to it."""
        return _digest(self.collection)

    @property
    def report_files(self) -> tuple[Path, Path]:
        return self.report, self.path / audits.REPORT_JSON

    @property
    def replaced(self) -> Path:
        """The collection whose place this audit's takes."""
        earlier = None if self.collection.exists() else audits.audited_collection(self.path)
        return earlier or self.collection

    @contextmanager
    def held(self, wait_seconds: float = 0) -> Iterator[None]:
        """Keeps other audits out. A folder that was made for the block is removed if it stays empty."""
        if self.path.exists() and not self.path.is_dir():
            raise UsageError("this is a file; an audit writes a folder", self.path)
        made = [folder for folder in (self.path, *self.path.parents) if not folder.exists()]
        busy = UsageError("another audit, or `label`, is at work here; wait for it to end", self.path)
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with locked(self.path / ".panel-audit-audit.lock", busy, wait_seconds):
                recover_around(self.path)
                yield
        finally:
            with suppress(OSError):
                for folder in made:
                    folder.rmdir()

    def check(self, inputs: Sequence[Input], *, append: bool, force: bool) -> None:
        """Refuses to go on where something would be lost. With `force`, later changes to our files may be."""
        if not audits.is_collection_name(self.name):
            raise UsageError(f"a collection cannot be named {self.name!r}", hints=[Hint(name=...)])
        for path in inputs:
            if (
                isinstance(path, Path)
                and path.is_dir()
                and self.path.resolve().is_relative_to(path.resolve())
            ):
                raise UsageError("the next audit would read this one's files", path, hints=[_ELSEWHERE])
        written = audits.read_record(self.path)
        for path in (self.collection, self.warehouse, *self.report_files):
            if path.exists() and path.name not in written:
                raise UsageError("no audit wrote this, so it stays", path, hints=[_ELSEWHERE])
        for path in self.report_files if append else (self.replaced, *self.report_files):
            if not force and self.is_changed(path):
                replace = Hint("to replace it, and keep the labels that people added", force=True)
                raise UsageError(
                    "this has changed since the audit wrote it", path, hints=[_ELSEWHERE, replace]
                )

    def is_changed(self, path: Path) -> bool:
        """Whether someone has changed it in a way that the next audit would undo."""
        recorded = audits.read_record(self.path).get(path.name)
        if not (recorded and path.exists()):
            return False
        if path.is_dir():
            return recorded != _digest(path) or bool(changes_since_sealed(path, holds_added_labels))
        return recorded != _digest(path) and not is_as_written(path)

    def claim(self, *paths: Path) -> None:
        """Records these as ours, as they are now. One that is yet to be written may then hold anything."""
        self._record({path.name: _digest(path) for path in paths})

    @contextmanager
    def claiming_collection(self) -> Iterator[None]:
        """Whatever the block makes of the collection is ours, even if the process is killed in it."""
        record, before = audits.read_record(self.path), _digest(self.collection)
        self._record({self.name: None})
        try:
            yield
        except BaseException:
            if _digest(self.collection) == before:
                self._write(record)
            raise
        self.claim(self.collection)

    def forget_earlier_collections(self) -> None:
        gone = [name for name in audits.audited_names(self.path) if not (self.path / name).exists()]
        self._write(
            {name: digest for name, digest in audits.read_record(self.path).items() if name not in gone}
        )

    def _record(self, digests: Mapping[str, str | None]) -> None:
        others = {
            name: digest for name, digest in audits.read_record(self.path).items() if name not in digests
        }
        self._write({**others, **digests})

    def _write(self, record: Mapping[str, str | None]) -> None:
        if record:
            with written_aside(self.path / audits.RECORD) as aside:
                aside.write_text(json.dumps(record, indent=2) + "\n", "utf-8")
        else:
            (self.path / audits.RECORD).unlink(missing_ok=True)


def _digest(path: Path) -> str | None:
    """What users may add has no part in it: labels in a collection, and anything in the warehouse."""
    if (path / MANIFEST).is_file():
        with suppress(DataError, KeyError, TypeError):
            manifest = read_manifest(path)
            manifest["files"] = [
                entry for entry in manifest["files"] if not holds_added_labels(entry["path"])
            ]
            return hashlib.sha256(manifest_bytes(manifest)).hexdigest()
    return sha256_of(path) if path.is_file() and path.name != audits.WAREHOUSE else None
