"""Times a dbt build or a function, for the benchmarks in this folder."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from panelaudit.project import PROJECT_DIR


class Build(NamedTuple):
    seconds: float
    peak_gb: float
    start_seconds: float  # imports, parsing and dbt's own files: all but the nodes
    seconds_by_node: dict[str, float]  # two nodes run at a time, so these overlap

    def slowest(self, n: int = 6) -> str:
        nodes = sorted(self.seconds_by_node.items(), key=lambda node: -node[1])
        parts = [("dbt's start", self.start_seconds), *nodes[:n]]
        return ", ".join(f"{name} {seconds:.1f}" for name, seconds in parts)


def dbt_build(project: Path, collections: Path, scratch: Path, **environment: str) -> Build:
    """A bare `dbt build` into a new file."""
    scratch.mkdir(parents=True, exist_ok=True)
    (scratch / "warehouse.duckdb").unlink(missing_ok=True)
    command = [Path(sys.executable).with_name("dbt"), "build", "--profiles-dir", PROJECT_DIR]
    environment |= {
        "PANEL_AUDIT_COLLECTIONS": str(collections),
        "PANEL_AUDIT_WAREHOUSE": str(scratch / "warehouse.duckdb"),
        "DBT_TARGET_PATH": str(scratch),
        "DBT_LOG_PATH": str(scratch),
    }
    started = time.perf_counter()
    with (scratch / "output.txt").open("w") as output:
        process = subprocess.Popen(command, cwd=project, env=os.environ | environment, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit((scratch / "output.txt").read_text()[-3000:])
    run = json.loads((scratch / "run_results.json").read_text())
    by_node = {node["unique_id"].split(".", 2)[2]: node["execution_time"] for node in run["results"]}
    peak_gb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return Build(seconds, peak_gb, seconds - run["elapsed_time"], by_node)


def command_seconds(scratch: Path, *arguments: object) -> float:
    """The seconds that `panel-audit` takes in a new folder under `scratch`."""
    command = [Path(sys.executable).with_name("panel-audit"), *map(str, arguments)]
    folder = tempfile.mkdtemp(dir=scratch)
    return best_seconds(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True), 1)


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(repeats))


def show_ratio(
    work: str, seconds: float, beside: float, most: float | None = None, aim: float | None = None
) -> None:
    ratio = seconds / beside
    targets = [
        f"{name} {limit}: {'met' if ratio <= limit else 'MISSED'}"
        for name, limit in [("at most", most), ("aim", aim)]
        if limit
    ]
    outcome = f" ({'; '.join(targets)})" if targets else ""
    print(f"{work}: {seconds:.1f} s / {beside:.1f} s = {ratio:.2f}{outcome}", flush=True)


def show_speedup(work: str, seconds: float, beside: float, least: float) -> None:
    outcome = "met" if beside / seconds >= least else "MISSED"
    print(f"{work}: {beside:.1f} s / {seconds:.3f} s = {beside / seconds:.0f} (at least {least}: {outcome})")
