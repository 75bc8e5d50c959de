import pytest

from panelaudit.collection.layout import find_collections
from panelaudit.warehouse.runner import build_tables
from support.handmade import held_open
from support.judging import write_judged


@pytest.fixture(scope="session")
def judged(tmp_path_factory):
    root = tmp_path_factory.mktemp("judged")
    build_tables(find_collections(write_judged(root / "collections")), root / "warehouse.duckdb")
    with held_open(root / "warehouse.duckdb") as tables:
        yield tables
