"""The process that dbt runs in: `python -m panelaudit.warehouse.dbt_process ARGUMENTS`."""

import gc
import marshal
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType
from typing import Any

from panelaudit.warehouse.parse_cache import TEMPLATES

# dbt makes many objects and few cycles, so the default of 700 has the collector run in vain.
_OBJECTS_PER_COLLECTION = 50_000


def _exit_with_parent() -> None:
    # The parent holds our standard input open and never writes, so the end of it means the parent is gone.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


@contextmanager
def _kept_templates(store: Path) -> Iterator[None]:
    """dbt keeps its parse, but compiles every template again in every run. This keeps them by their text."""
    from dbt_common.clients.jinja import MacroFuzzEnvironment

    compiled: dict[tuple[str, str], CodeType] = {}
    with suppress(OSError, EOFError, ValueError, TypeError):
        compiled.update(marshal.loads(store.read_bytes()))
    compile_anew = MacroFuzzEnvironment.compile

    def compile_once(environment: MacroFuzzEnvironment, source: Any, *more: Any, **options: Any) -> Any:
        if more or options or not isinstance(source, str):
            return compile_anew(environment, source, *more, **options)
        key = type(environment).__name__, str(source)
        if key not in compiled:
            compiled[key] = compile_anew(environment, source)
        return compiled[key]

    MacroFuzzEnvironment.compile = compile_once  # type: ignore[assignment]
    try:
        yield
    finally:
        with suppress(OSError):
            store.write_bytes(marshal.dumps(compiled))


def main() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Importing dbt makes a million lasting objects, which the collector would otherwise scan again and again.
    gc.disable()
    from dbt.cli.main import cli

    gc.freeze()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    gc.enable()
    try:
        with _kept_templates(Path(sys.argv[sys.argv.index("--target-path") + 1], TEMPLATES)):
            cli(prog_name="dbt")
    finally:
        gc.freeze()  # or Python would scan them all as it exits


if __name__ == "__main__":
    main()
