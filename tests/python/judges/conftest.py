import pytest

from panelaudit.warehouse.dbt import build_or_raise
from support.handmade import held_open
from support.judging import write_judged


@pytest.fixture(scope="session")
def judged(tmp_path_factory):
    root = tmp_path_factory.mktemp("judged")
    build_or_raise(write_judged(root / "collections"), root / "warehouse.duckdb")
    with held_open(root / "warehouse.duckdb") as tables:
        yield tables
