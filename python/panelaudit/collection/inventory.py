"""The facts about a collection's files that the gate judges. Nothing here decides what is a fault."""

import codecs
import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from panelaudit import limits
from panelaudit.collection.layout import (
    CSV_COLUMNS,
    MANIFEST,
    data_files,
    is_foreign,
    kind_of,
)
from panelaudit.collection.manifest import (
    FORMAT,
    GOOD_LABELS,
    RANDOM_LABELS,
    Manifest,
    on_line_ends,
    read_manifest,
    sha256_of,
)
from panelaudit.errors import DataError, PanelAuditError
from panelaudit.files.tables import plain_name, read_table
from panelaudit.files.text import is_gzip, open_unpacked
from panelaudit.types import Row

_CHUNK_BYTES = 2**20
_STRAY_RETURN = re.compile(rb"\r[^\r\n]")


def list_manifests(folders: Iterable[Path]) -> list[Row]:
    """One row for each collection's folder."""
    rows = [_manifest_row(folder) for folder in folders]
    n_named = Counter(row["collection"] for row in rows)
    return [
        {**row, "is_sound": row["format"] == str(FORMAT) and n_named[row["collection"]] == 1} for row in rows
    ]


def list_files(collection: str, folder: Path) -> Iterator[Row]:
    """One row for each file that the manifest lists, and for each data file that it does not."""
    listed = set()
    for entry in _typed(read_manifest(folder).get("files"), list) or []:
        entry = _typed(entry, dict) or {}
        file = _typed(entry.get("path"), str)
        file = file and posixpath.normpath(file.replace("\\", "/"))
        row = {
            "collection": collection,
            "file": file,
            "kind": file and kind_of(file),
            "is_listed": True,
            "listed_sha256": (_typed(entry.get("sha256"), str) or "").lower() or None,
            "listed_rows": _count(entry.get("rows")),
            "is_sound": False,
        }
        if file and file not in listed:
            row |= _inspect(folder, file, row["listed_sha256"])
            if row["is_sound"] and is_foreign(folder, file):
                row |= {"kind": None, "is_passed_over": True}
        listed.add(file)
        yield row

    # A file one folder too deep would otherwise be passed over without a word.
    kinds = ("answers", "exposures", "grades", "reviews")
    strays = (path.relative_to(folder) for kind in kinds for path in (folder / kind).glob("*/**/*.jsonl*"))
    hidden_aside = (
        path.as_posix() for path in strays if not any(part.startswith(".") for part in path.parts)
    )
    # A manifest that lists no ratings may have been sealed before they were data.
    has_ratings = any(file and kind_of(file) == "ratings" for file in listed)
    rated = {path.relative_to(folder).as_posix() for path in folder.glob("ratings/**/[!.]*.jsonl*")}
    found = {*data_files(folder), *hidden_aside}
    for file in sorted((found | rated) - listed):
        is_passed_over = file not in found or (kind_of(file) == "ratings" and not has_ratings)
        row = {"collection": collection, "file": file, "is_listed": False, "is_sound": False}
        yield row | {"is_passed_over": is_passed_over}


def read_csv_rows(path: Path, kind: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and the filled cells of each row of models.csv or panels.csv."""
    table = read_table(path, expect=CSV_COLUMNS[kind])
    for line, row in table:
        cells = {plain_name(column): str(value or "").strip() for column, value in row.items()}
        yield line, {column: value for column, value in cells.items() if value}


def _manifest_row(folder: Path) -> Row:
    row: Row = {"collection": folder.name, "folder": str(folder), "format": None}
    try:
        manifest = read_manifest(folder)
    except DataError as error:
        return row | {"fault": error.cause, "fault_line": error.line}
    name = str(_typed(manifest.get("name"), (str, int)) or "").strip()
    return (
        row
        | _declared(manifest)
        | {
            "collection": name or folder.name,
            "has_name": bool(name),
            "manifest_sha256": sha256_of(folder / MANIFEST),
        }
    )


def _declared(manifest: Manifest) -> Row:
    counts = _typed(manifest.get("counts"), dict) or {}
    protocol = _typed(manifest.get("protocol"), dict)
    return {
        "format": None if manifest.get("format") is None else str(manifest["format"]).removesuffix(".0"),
        "description": _typed(manifest.get("description"), str),
        "collected_at": _typed(manifest.get("collected_at"), str),
        "is_simulated": manifest.get("simulated") is True,
        "has_random_labels": manifest.get(RANDOM_LABELS) is True,
        "good_labels": json.dumps(_typed(manifest.get(GOOD_LABELS), list) or []),
        "protocol": protocol and json.dumps(protocol),
        "is_blind_declared": _typed((protocol or {}).get("blind"), bool),
        "has_files": isinstance(manifest.get("files"), list),
        **{f"n_{name}": _count(counts.get(name)) for name in ("questions", "models", "answers")},
    }


def _typed(value: Any, wanted: type | tuple[type, ...]) -> Any:
    if isinstance(value, str):
        value = value.encode(errors="replace").decode()  # Arrow refuses half a surrogate pair
    return value if isinstance(value, wanted) and value != {} else None


def _count(value: Any) -> int | None:
    if isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value):
        return int(value)
    return int(value) if type(value) in (int, float) and 0 <= value < 2**63 and value == int(value) else None


def _inspect(folder: Path, file: str, listed_sha256: str | None) -> Row:
    path = folder / file
    if "\0" in file or Path(file).is_absolute() or not path.resolve().is_relative_to(folder.resolve()):
        return {"is_inside": False}
    facts: Row = {"is_inside": True, "is_present": path.is_file(), "path": str(path)}
    if not facts["is_present"]:
        return facts
    kind = kind_of(file)
    try:
        limit = limits.MAX_SMALL_FILE_BYTES if kind in CSV_COLUMNS else limits.MAX_FILE_BYTES
        if path.stat().st_size > limit:
            raise DataError(f"the file is over the limit of {limit:,} bytes")
        facts["sha256"] = sha256_of(path)
        if facts["sha256"] != listed_sha256:
            return facts | {"fault": on_line_ends(path, listed_sha256)}
        if kind in CSV_COLUMNS:
            facts["n_csv_rows"] = sum(1 for _ in read_csv_rows(path, kind))
        elif kind:
            facts |= {"is_gzip": is_gzip(path), **_check_text(path)}
    except PanelAuditError as error:
        return facts | {"fault": error.cause, "fault_line": error.line}
    except OSError as error:
        return facts | {"fault": f"the file cannot be read ({error.strerror})"}
    return facts | {"is_sound": True}


def _check_text(path: Path) -> Row:
    """Finds what would crash the SQL reader, and what it needs: the line ends and a bound on a line."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    line_bytes, longest, n_bytes, has_returns = 0, 0, 0, False
    with open_unpacked(path) as file:
        while True:
            chunk = file.read(_CHUNK_BYTES)
            try:
                decoder.decode(chunk, final=not chunk)
            except UnicodeDecodeError as error:
                line = _line_at(path, n_bytes) + error.object.count(b"\n", 0, error.start)
                raise DataError("the text is not UTF-8; save the file as UTF-8", path, line) from None
            if not chunk:
                return {"longest_line": longest + 2 * _CHUNK_BYTES, "has_returns": has_returns}
            has_returns = has_returns or b"\r" in chunk
            if has_returns and (stray := _STRAY_RETURN.search(chunk)):
                line = _line_at(path, n_bytes + stray.start())
                raise DataError("a line ends in a bare carriage return; save with LF or CRLF", path, line)
            if n_bytes + len(chunk) > limits.MAX_UNPACKED_BYTES:
                raise DataError(f"the file unpacks to over the limit of {limits.MAX_UNPACKED_BYTES:,} bytes")
            # Only a line that runs on from the chunk before can be longer than a chunk.
            end = chunk.find(b"\n")
            line_bytes += len(chunk) if end < 0 else end
            if line_bytes > limits.MAX_LINE_BYTES:
                line = _line_at(path, n_bytes)
                raise DataError(f"the line is over the limit of {limits.MAX_LINE_BYTES:,} bytes", path, line)
            longest = max(longest, line_bytes)
            if end >= 0:
                line_bytes = len(chunk) - chunk.rfind(b"\n") - 1
            n_bytes += len(chunk)


def _line_at(path: Path, offset: int) -> int:
    """Counted only for an error, since counting takes longer than the checks."""
    with open_unpacked(path) as file:
        sizes = (min(_CHUNK_BYTES, offset - start) for start in range(0, offset, _CHUNK_BYTES))
        return 1 + sum(file.read(size).count(b"\n") for size in sizes)
