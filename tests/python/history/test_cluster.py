"""A real Dask scheduler and two workers on loopback."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from support.history import NAMES, QUICK, build, public_rows

pytestmark = pytest.mark.slow

BIN = Path(sys.executable).parent


@contextmanager
def running(*arguments):
    with subprocess.Popen([BIN / "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]) as process:
        try:
            yield psutil.Process(process.pid)
        finally:
            process.kill()


def wait_for(find):
    for _ in range(1200):
        if found := find():
            return found
        time.sleep(0.1)
    raise AssertionError("it never came")


def is_building(worker):
    return any(file.path.endswith("warehouse.duckdb") for file in worker.open_files())


def test_a_worker_is_killed_and_the_cluster_gives_the_same_tables(warehouse, fresh):
    warehouse.unlink()
    listing, local = Path("scheduler.json"), ("--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:
        stack.enter_context(running("scheduler", "--port", "0", "--scheduler-file", listing, *local))
        address = json.loads(wait_for(lambda: listing.exists() and listing.read_text()))["address"]
        workers = [
            stack.enter_context(running("worker", address, "--nthreads", "1", "--no-nanny", *local))
            for _ in "12"
        ]
        command = [BIN / "panel-audit", "build", *NAMES, "-w", warehouse, "--scheduler", address]
        command += [f"--var={name}={value}" for name, value in QUICK.items()]
        building = stack.enter_context(ThreadPoolExecutor()).submit(
            subprocess.run, command, capture_output=True, text=True, timeout=600
        )
        wait_for(lambda: building.done() or list(Path().glob(".panel-audit-*/*/warehouse.duckdb")))
        next(worker for worker in workers if is_building(worker)).kill()
        done = building.result()
    assert done.returncode == 0, done.stderr
    assert public_rows(warehouse) == public_rows(fresh)
    assert list(Path().glob(".panel-audit-*")) == []


def test_a_wrong_address_changes_nothing(warehouse):
    before = warehouse.read_bytes()
    result = build(warehouse, *NAMES, "--full-refresh", "--scheduler", "nonsense://127.0.0.1")
    assert (result.exit_code, "no Dask scheduler answers" in result.words) == (2, True)
    assert warehouse.read_bytes() == before
