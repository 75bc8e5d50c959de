"""Keeps what is read from the project's files between builds, in the user's cache folder.

Each build works on its own copy and puts it back by a rename, so builds may run at once. The cache only saves
time: where it cannot be read or written, the work is done again.
"""

import hashlib
import json
import os
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from panelaudit.project import PROJECT_DIR

TEMPLATES = "templates.marshal"
_PARSE = "partial_parse.msgpack"
_MAX_ENTRIES = 24


@contextmanager
def cached_parse(target: Path, *settings: str) -> Iterator[None]:
    """Lends `target` the parse made with the same files and `settings`, and keeps what dbt leaves there."""
    entries = {}
    with suppress(OSError, RuntimeError):  # RuntimeError: the user has no home
        # The templates are the same whatever the settings.
        entries = {
            _PARSE: _folder() / f"{_key(settings)}.msgpack",
            TEMPLATES: _folder() / f"{_key(())}.marshal",
        }
    for name, entry in entries.items():
        with suppress(OSError):
            shutil.copyfile(entry, target / name)
    yield
    for name, entry in entries.items():
        with suppress(OSError):
            _store((target / name).read_bytes(), entry)


def remembered(key: str, compute: Callable[[], dict[str, str]]) -> dict[str, str]:
    """What `compute` returns. `key` is a hash of all that it depends on."""
    with suppress(OSError, RuntimeError, ValueError, TypeError):
        return dict(json.loads((_folder() / f"{key}.json").read_bytes()))
    computed = compute()
    with suppress(OSError, RuntimeError):
        _store(json.dumps(computed).encode(), _folder() / f"{key}.json")
    return computed


def _folder() -> Path:
    return user_cache_path("panel-audit", appauthor=False)


def _key(settings: tuple[str, ...]) -> str:
    """Any edit to the project gives a new key, so nothing rests on dbt noticing what the edit touches."""
    files = [
        (str(path), path.stat().st_mtime_ns, path.stat().st_size)
        for folder in ("analyses", "macros", "models", "seeds", "tests/dbt")
        for path in sorted((PROJECT_DIR / folder).rglob("*.*"))
        if "__pycache__" not in path.parts
    ]
    compilers = sys.version, version("jinja2"), version("dbt-common")
    return hashlib.sha256(ascii((str(PROJECT_DIR), settings, files, compilers)).encode()).hexdigest()[:32]


def _store(content: bytes, entry: Path) -> None:
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    aside = entry.with_stem(uuid.uuid4().hex)
    try:
        aside.write_bytes(content)
        aside.replace(entry)
    finally:
        aside.unlink(missing_ok=True)
    for old in sorted(entry.parent.glob(f"*{entry.suffix}"), key=os.path.getmtime)[:-_MAX_ENTRIES]:
        old.unlink()
