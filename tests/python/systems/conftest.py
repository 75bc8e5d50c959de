import pytest

from panelaudit.warehouse.dbt import build_or_raise
from support.handmade import held_open
from support.systems import write_systems


@pytest.fixture(scope="session")
def scored(tmp_path_factory):
    root = tmp_path_factory.mktemp("systems")
    warehouse = root / "warehouse.duckdb"
    build_or_raise(write_systems(root / "collections"), warehouse, variables={"apply_reviews": True})
    with held_open(warehouse) as tables:
        yield tables
