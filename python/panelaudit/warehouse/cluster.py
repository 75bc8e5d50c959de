"""Builds collections on the workers of a Dask cluster, which see the same files under the same paths."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from panelaudit.collection.layout import CSV_COLUMNS
from panelaudit.errors import PanelAuditError, UsageError
from panelaudit.files.text import detect_encoding
from panelaudit.warehouse.files import BUILD_NAME
from panelaudit.warehouse.method_hash import installed_method
from panelaudit.warehouse.runner import OnProgress, Variables, build_tables

# Each build has a fixed cost of some seconds, so one part holds several collections. Each worker still gets
# several parts, so that losing a worker loses little work.
_PARTS_PER_WORKER = 3
_SECONDS_TO_WAIT = 30


def build_parts(
    scheduler: str,
    collections: Mapping[str, Sequence[Path]],
    scratch: Path,
    variables: Variables,
    on_progress: OnProgress | None,
) -> list[Path]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise UsageError("--scheduler needs Dask: pip install 'panel-audit[cluster]'") from None
    try:
        client = Client(scheduler, timeout=_SECONDS_TO_WAIT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"no Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_TO_WAIT)
        except TimeoutError:
            raise UsageError(f"the scheduler at {scheduler} has no worker") from None
        groups = list(collections.values())
        n_parts = min(len(groups), _PARTS_PER_WORKER * len(client.nthreads()))
        shares = [[folder for group in groups[part::n_parts] for folder in group] for part in range(n_parts)]
        _warn_of_encodings([folder for group in groups for folder in group])
        method = installed_method()
        futures = client.map(_work, shares, scratch=scratch, variables=variables, method=method, pure=False)
        try:
            for number, future in enumerate(as_completed(futures, loop=client.loop), 1):
                future.result()
                if on_progress:
                    on_progress("building on the cluster", number, n_parts)
        except KilledWorker:
            raise PanelAuditError(
                "one part ended every worker that took it; memory may have run out"
            ) from None
        except (OSError, ImportError) as error:
            raise PanelAuditError(f"the cluster could not build: {error}") from None
        return list(client.gather(futures))


def _work(folders: Sequence[Path], scratch: Path, variables: Variables, method: str) -> Path:
    if installed_method() != method:
        raise UsageError("a worker has another version of panel-audit; install the same on every machine")
    for folder in (scratch, *folders):
        if not folder.is_dir():
            raise UsageError("a worker does not see this folder; all need the same file system", folder)
    # A folder for each attempt, since a worker that was taken for lost may still be writing.
    part = Path(tempfile.mkdtemp(dir=scratch), BUILD_NAME)
    build_tables(folders, part, variables)
    return part


def _warn_of_encodings(folders: Sequence[Path]) -> None:
    """Warns about CSV encodings on this machine, since nobody would see the workers' warnings."""
    for folder in folders:
        for kind in CSV_COLUMNS:
            with suppress(OSError, PanelAuditError):  # the gate reports it
                detect_encoding(folder / f"{kind}.csv")
