"""One build, with reviews applied, holds the collections of all this folder's tests."""

import pytest

from panelaudit.warehouse.runner import temporary_warehouse
from support.accepting import write_acceptance
from support.handmade import held_open
from support.labelling import write_all


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("labels")
    write_all(root)
    write_acceptance(root)
    with temporary_warehouse(root, variables={"apply_reviews": True}) as path, held_open(path) as tables:
        yield tables
