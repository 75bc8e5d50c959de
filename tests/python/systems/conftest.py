import pytest

from panelaudit.collection.layout import find_collections
from panelaudit.warehouse.runner import build_tables
from support.handmade import held_open
from support.systems import write_systems


@pytest.fixture(scope="session")
def scored(tmp_path_factory):
    root = tmp_path_factory.mktemp("systems")
    warehouse = root / "warehouse.duckdb"
    build_tables(
        find_collections(write_systems(root / "collections")), warehouse, variables={"apply_reviews": True}
    )
    with held_open(warehouse) as tables:
        yield tables
