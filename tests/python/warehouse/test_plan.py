from importlib.metadata import version

import pytest

from panelaudit.collection.inventory import list_files, list_manifests
from panelaudit.warehouse.holdings import Held, Holdings
from panelaudit.warehouse.method_hash import installed_method
from panelaudit.warehouse.plan import BuildRequest, make_plan
from support.advice import write_gaps


@pytest.mark.parametrize(("release", "unchanged"), [(version("panel-audit"), ["c"]), ("0.0.1", [])])
def test_what_another_release_built_is_built_again(tmp_path, release, unchanged):
    write_gaps(folder := tmp_path / "c")
    (manifest,) = list_manifests([folder])
    files = {(file["file"], file.get("sha256"), file["is_listed"]) for file in list_files("c", folder)}
    facts = {("method", "method"): installed_method(), ("version", "panel-audit"): release}
    holdings = Holdings(
        {"c": Held(manifest["manifest_sha256"], folder, facts, files, False, True)}, installed_method()
    )
    plan = make_plan(BuildRequest([folder], {}), holdings)
    assert (plan.unchanged, plan.named) == (unchanged, ["c"])
