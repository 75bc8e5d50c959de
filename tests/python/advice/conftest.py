"""One narrow build of many small collections serves all the tests of this folder."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from panelaudit.warehouse.files import connect
from panelaudit.warehouse.runner import temporary_warehouse
from support import advice
from support.corruption import corrupt

_REAL = Path(__file__).resolve().parents[4] / "shared" / "data" / "collections"


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("advice")
    truth = advice.write_simulated(root)
    for name in ("nine_judges", "clones", "gaps", "tangled", "to_review", "lenient", "lenient_declared"):
        getattr(advice, f"write_{name}")(root / name)
    corrupted = {
        name: corrupt(_REAL / name, root / name, n_questions=2000)
        for name in ("mmlu-pro", "ikp16")
        if _REAL.is_dir()
    }
    tables = ["suspect_gold", "panel_independence", "agreement_verdict", "panel_summary", "judge_quality"]
    with temporary_warehouse(root, [*tables, "build_info", "collection_builds"], {"n_bootstrap": 1}) as path:
        yield SimpleNamespace(root=root, path=path, truth=truth, corrupted=corrupted)


@pytest.fixture
def connection(built):
    with connect(built.path) as opened:
        yield opened
