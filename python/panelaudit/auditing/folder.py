"""Where an audit puts its files, and which of those there it wrote itself."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from panelaudit.collection.layout import MANIFEST
from panelaudit.collection.manifest import changes_since_sealed, sha256_of
from panelaudit.errors import UsageError
from panelaudit.files.writing import written_aside
from panelaudit.report.data import json_path

_RECORD = ".audit.json"  # the hash of each file as an audit last wrote it


def name_for(path: Path) -> str:
    """That of the collection which an audit makes of this file or folder."""
    folder = path if path.name not in ("", "..") else path.resolve()
    name = folder.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    return name.lstrip(". ") or "answers"


def audit_around(collection: Path) -> "AuditFolder | None":
    """The audit that wrote this collection, if one did."""
    return AuditFolder(collection.parent, collection.name) if (collection.parent / _RECORD).exists() else None


@dataclass(frozen=True)
class AuditFolder:
    path: Path
    name: str

    @property
    def collection(self) -> Path:
        return self.path / self.name

    @property
    def warehouse(self) -> Path:
        return self.path / "warehouse.duckdb"

    @property
    def report(self) -> Path:
        return self.path / "report.html"

    @property
    def report_files(self) -> tuple[Path, Path]:
        return self.report, json_path(self.report)

    def check(self, inputs: Sequence[Path], *, append: bool, force: bool) -> None:
        """Refuses to go on where something would be lost. With `force`, later changes to our files may be."""
        if self.path.exists() and not self.path.is_dir():
            raise UsageError("this is a file; an audit writes a folder", self.path)
        if Path(self.name).name != self.name or self.name.startswith(".") or self.collection in self._files:
            raise UsageError(f"a collection cannot be named {self.name!r}; give another with --name")
        for path in inputs:
            if path.is_dir() and self.path.resolve().is_relative_to(path.resolve()):
                raise UsageError(
                    "the next audit would read this one's files; name a folder outside with -o", path
                )
        written = self._written()
        for path in (self.collection, *self._files):
            if path.exists() and path.name not in written:
                raise UsageError("no audit wrote this, so it stays; name another folder with -o", path)
        for path in () if force else self._changed(written):
            if not (append and path == self.collection):
                raise UsageError(
                    "this has changed since the audit wrote it, perhaps by a review. To keep it, name another"
                    " folder with -o, or go on with `build` and `report`. --force replaces it",
                    path,
                )

    def is_changed(self, path: Path) -> bool:
        return path in self._changed(self._written())

    def claim(self, *paths: Path) -> None:
        """Records these as ours, as they are now. One that is yet to be written may then hold anything."""
        written = self._written() | {path.name: self._digest(path) for path in paths}
        with written_aside(self.path / _RECORD) as aside:
            aside.write_text(json.dumps(written, indent=2) + "\n", "utf-8")

    @property
    def _files(self) -> tuple[Path, ...]:
        return self.warehouse, *self.report_files

    def _written(self) -> dict[str, str | None]:
        record = self.path / _RECORD
        try:
            return dict(json.loads(record.read_bytes())) if record.exists() else {}
        except (ValueError, TypeError):
            raise UsageError(
                "no audit wrote this, so it stays; name another folder with -o", record
            ) from None

    def _digest(self, path: Path) -> str | None:
        """The warehouse has none, since a build keeps what users add to it."""
        file = path / MANIFEST if path == self.collection else path
        return sha256_of(file) if file.is_file() and path != self.warehouse else None

    def _changed(self, written: dict[str, str | None]) -> Iterator[Path]:
        for path in (self.collection, *self._files):
            if not (path.exists() and written.get(path.name)):
                continue
            if written[path.name] != self._digest(path) or (path.is_dir() and changes_since_sealed(path)):
                yield path
