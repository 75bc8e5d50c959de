"""Keeps dbt's parsed project between builds, in the user's cache folder.

Each build works on its own copy and puts it back by a rename, so builds may run at once. The cache only saves
time: where it cannot be read or written, dbt parses the project again.
"""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from panelaudit.project import PROJECT_DIR

_PARSED = "partial_parse.msgpack"
_MAX_ENTRIES = 12


@contextmanager
def cached_parse(target: Path, *settings: str) -> Iterator[None]:
    """Lends `target` the parse made with the same files and `settings`, and keeps what dbt leaves there."""
    entry = None
    with suppress(OSError, RuntimeError):  # RuntimeError: the user has no home
        entry = user_cache_path("panel-audit", appauthor=False) / f"{_key(settings)}.msgpack"
        shutil.copyfile(entry, target / _PARSED)
    yield
    if entry:
        with suppress(OSError):
            _store(target / _PARSED, entry)


def _key(settings: tuple[str, ...]) -> str:
    """Any edit to the project gives a new key, so nothing rests on dbt noticing what the edit touches."""
    files = [
        (str(path), path.stat().st_mtime_ns, path.stat().st_size)
        for folder in ("analyses", "macros", "models", "seeds", "tests/dbt")
        for path in sorted((PROJECT_DIR / folder).rglob("*.*"))
        if "__pycache__" not in path.parts
    ]
    return hashlib.sha256(ascii((str(PROJECT_DIR), settings, files)).encode()).hexdigest()[:32]


def _store(parsed: Path, entry: Path) -> None:
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    aside = entry.with_name(f"{uuid.uuid4().hex}.msgpack")
    try:
        shutil.copyfile(parsed, aside)
        aside.replace(entry)
    finally:
        aside.unlink(missing_ok=True)
    for old in sorted(entry.parent.glob("*.msgpack"), key=os.path.getmtime)[:-_MAX_ENTRIES]:
        old.unlink()
