from pathlib import Path

import pytest
from hypothesis import settings

from panelaudit.project import DEMO_DIR
from panelaudit.warehouse.dbt import temporary_warehouse

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[3] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and checkers beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the real data in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def shared_warehouse(shared):
    """The path of a warehouse of all the real collections."""
    with temporary_warehouse(shared / "data" / "collections") as path:
        yield path


@pytest.fixture(scope="session")
def demo_warehouse():
    """The path of a warehouse of the simulated demo."""
    with temporary_warehouse(DEMO_DIR) as path:
        yield path
