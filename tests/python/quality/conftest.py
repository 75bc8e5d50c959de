import pytest

from panelaudit.quality import integrity
from panelaudit.quality.sides import Built
from support.planted import PLANTED, plant


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """Gives each collection of support.planted by name, all from one build."""
    folder = tmp_path_factory.mktemp("planted")
    for name in PLANTED:
        plant(name, folder / "collections" / name)
    warehouse = folder / "built" / "warehouse.duckdb"
    assert integrity.build(folder / "collections", warehouse, None) == []
    return lambda name: Built(warehouse, name)
