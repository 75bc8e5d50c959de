"""Builds the dbt project's tables in a new file, without dbt. A test checks that they equal dbt's."""

import os
import re
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import jinja2
import yaml

from panelaudit.collection.layout import find_collections
from panelaudit.errors import DataError, PanelAuditError, UsageError, place
from panelaudit.files.database import OUT_OF_MEMORY, open_database
from panelaudit.project import PROJECT_DIR
from panelaudit.rules.macros import render
from panelaudit.types import Row
from panelaudit.warehouse.files import BUILD_NAME, CATALOG, Connection, connect, fetch_rows, sql_text
from panelaudit.warehouse.schedule import run_steps
from panelaudit.warehouse.steps import Step, own_nodes, plan_steps
from panelaudit.wording import plural

Variables = Mapping[str, Any] | None
OnProgress = Callable[[str, int, int], None]  # It is called with the stage, the steps done and the total.

# The stages are listed in order, each with the project folders that it covers.
_STAGES = {
    "reading the files": ("seeds", "functions", "rules", "staging"),
    "checking the files": ("gate",),
    "grading answers": ("coding",),
    "counting votes": ("difficulty",),
    "measuring shared errors": ("correlation", "consensus", "conformity", "lift"),
    "scoring judges and systems": ("labels", "judges", "systems"),
    "deciding what to accept": ("audit",),
    "checking the results": ("dbt",),
}
_MAX_FINDINGS_SHOWN = 50
_ADVICE = {
    "No space left|File too large|Disk quota": "there is no room to write the warehouse",
    "Out of Memory|MemoryError": OUT_OF_MEMORY,
}


def build_tables(
    folders: Sequence[Path],
    path: Path,
    variables: Variables = None,
    on_progress: OnProgress | None = None,
    tables: Iterable[str] | None = None,
) -> None:
    """Builds `tables` and all that they read, or else every table. A failed gate is a DataError."""
    named = {"collection_folders": [str(folder.resolve()) for folder in folders]}
    steps = plan_steps(tables, {**(variables or {}), **named})
    profile = _profile()
    try:
        with _new_database(path, profile["config_options"]) as database:
            run_steps(steps, database, profile["threads"], partial(_report_stage, on_progress))
            database.execute("checkpoint")
    except PanelAuditError:
        raise
    except Exception as error:
        raise _gate_error(path) or PanelAuditError(explain_failure(error)) from error


@contextmanager
def temporary_warehouse(
    collections: Path, tables: Iterable[str] | None = None, variables: Variables = None
) -> Iterator[Path]:
    """The path of a warehouse that is built for the block and removed after it."""
    with tempfile.TemporaryDirectory(prefix="panel-audit-") as folder:
        warehouse = Path(folder) / BUILD_NAME
        build_tables(find_collections(collections), warehouse, variables, tables=tables)
        yield warehouse


def gate_faults(warehouse: Path, most: int) -> tuple[list[Row], int]:
    """The first rows of `data_issues` in what a failed build left, and how many more there are."""
    with suppress(duckdb.Error, UsageError), connect(warehouse) as connection:
        ((total,),) = connection.execute("select count(*) from main.data_issues").fetchall()
        faults = fetch_rows(connection.execute("from main.data_issues order by rowid limit ?", [most]))
        return faults, total - len(faults)
    return [], 0


def explain_failure(error: Exception) -> str:
    detail = " ".join([str(error) or type(error).__name__, *getattr(error, "__notes__", ())])
    advice = next((advice for sign, advice in _ADVICE.items() if re.search(sign, detail)), "the build failed")
    return f"{advice}:\n{detail}"


def _profile() -> dict[str, Any]:
    template = jinja2.Template((PROJECT_DIR / "profiles.yml").read_text("utf-8"))
    return dict(yaml.safe_load(template.render(env_var=os.environ.get))["panel_audit"]["outputs"]["local"])


@contextmanager
def _new_database(path: Path, options: Mapping[str, Any]) -> Iterator[Connection]:
    # Work that needs more memory spills beside the file.
    with open_database(**options, temp_directory=f"{path}.tmp") as database:
        if threads := os.environ.get("PANEL_AUDIT_THREADS"):
            database.execute(f"set threads = {sql_text(threads)}")
        # The file is thrown away if the build is cut short, so it needs no log to recover from.
        database.execute(f"attach {sql_text(path)} as {CATALOG} (recovery_mode no_wal_writes); use {CATALOG}")
        for schema in sorted({node.schema for node in own_nodes().values()}):
            database.execute(f"create schema if not exists {schema}")
        yield database.execute(render("{{ record_own_objects() }}"))


def _report_stage(on_progress: OnProgress | None, left: Collection[Step], n_steps: int) -> None:
    """Reports progress. Stages overlap, so it names the first one that has a step left."""
    if on_progress:
        open_folders = {step.node.path.parent.name for step in left}
        stages = (stage for stage, folders in _STAGES.items() if open_folders.intersection(folders))
        on_progress(next(stages, "saving the tables"), n_steps - len(left), n_steps)


def _gate_error(warehouse: Path) -> DataError | None:
    faults, n_more = gate_faults(warehouse, _MAX_FINDINGS_SHOWN)
    if not faults:
        return None
    lines = [f"the data did not pass the gate ({plural(len(faults) + n_more, 'finding')}):"]
    for fault in faults:
        where = place(fault["collection"], fault["file"], line=fault["line"])
        lines.append(f"  {where}: {fault['message']} [{fault['rule']}]")
    if n_more:
        lines.append(f"  and {n_more:,} more")
    return DataError("\n".join(lines))
