import pytest

from panelaudit.collection.layout import find_collections
from panelaudit.warehouse.runner import build_tables
from support.cases import write_cases
from support.handmade import held_open


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    """Every case, built on one thread from a path that needs quoting."""
    root = tmp_path_factory.mktemp("cases") / "l'été [1] model=x"
    warehouse = write_cases(root / "collections").parent / "warehouse.duckdb"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PANEL_AUDIT_THREADS", "1")
        build_tables(find_collections(root / "collections"), warehouse)
    with held_open(warehouse) as tables:
        yield tables


@pytest.fixture(scope="session")
def real(shared_warehouse):
    with held_open(shared_warehouse) as tables:
        yield tables


@pytest.fixture(scope="session")
def demo(demo_warehouse):
    with held_open(demo_warehouse) as tables:
        yield tables
