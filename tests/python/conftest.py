import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from panelaudit.project import DEMO_DIR
from panelaudit.warehouse.files import BUILD_NAME
from panelaudit.warehouse.runner import temporary_warehouse

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[3] / "shared"
SLOWEST_FOLDERS = (
    "history",
    "docs",
    "decide",
    "results",
    "labels",
    "rules",
    "importers",
    "warehouse",
    "report",
    "auditing",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share their builds, so they go to one worker. The slowest folders go first.

    The importers' tests share nothing, and are too many for one worker.

    A test that needs a browser, or a build of all the real data, is slow, marked or not.
    """
    places = {name: place for place, name in enumerate(SLOWEST_FOLDERS)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(places)))
    for item in items:
        folder = item.path.parent.name
        item.add_marker(pytest.mark.xdist_group(item.path.stem if folder == "importers" else folder))
        if {"browser", "shared_warehouse"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and checkers beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the real data in ../shared is absent")
    return SHARED


def built_once(tmp_path_factory, collections):
    """Whichever worker comes first builds it for all."""
    root = tmp_path_factory.getbasetemp()
    folder = (root.parent if "PYTEST_XDIST_WORKER" in os.environ else root) / f"built-{collections.name}"
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / BUILD_NAME).exists():
            with temporary_warehouse(collections) as path:
                shutil.move(path, folder)
    return folder / BUILD_NAME


@pytest.fixture(scope="session")
def shared_warehouse(shared, tmp_path_factory):
    """The path of a warehouse of all the real collections. Open it read-only."""
    return built_once(tmp_path_factory, shared / "data" / "collections")


@pytest.fixture(scope="session")
def demo_warehouse(tmp_path_factory):
    """The path of a warehouse of the simulated demo. Open it read-only."""
    return built_once(tmp_path_factory, DEMO_DIR)


# Playwright holds an event loop while it lives, which must not outlast these tests.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no chromium on PATH")
    quiet = "disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    quiet += " disable-sync"
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=[f"--{flag}" for flag in quiet.split()]
        )
        yield launched
        launched.close()
