"""The commands' runner makes what dbt makes, and fails as cleanly."""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from panelaudit.collection.layout import find_collections
from panelaudit.collection.manifest import read_manifest, write_manifest
from panelaudit.errors import PanelAuditError
from panelaudit.project import DEMO_DIR, PROJECT_DIR
from panelaudit.rules.nodes import nodes_in
from panelaudit.warehouse import runner
from panelaudit.warehouse.runner import build_tables
from panelaudit.warehouse.steps import Step, own_nodes, plan_steps
from support import history
from support.accepting import write_acceptance
from support.battles import labelled, simulated_battles
from support.cases import CASES
from support.chat_server import ChatServer
from support.dbt import copy_project, run_dbt
from support.handmade import lettered, write_collection
from support.judging import write_judged
from support.studies import run, write_study
from support.systems import write_systems
from support.trials import write_judged as write_items

CATALOG = {
    "columns": "select schema_name, table_name, column_index, column_name, data_type, comment"
    " from duckdb_columns() where not internal",
    "tables": "select schema_name, table_name, comment from duckdb_tables()",
    # DuckDB shuffles some lists within a macro each time that it saves the file.
    "macros": "select schema_name, function_name, parameters, comment, list_sort(split(macro_definition, ''))"
    " from duckdb_functions() where not internal",
}
# These say when and how the build was started.
VARYING = {
    "internal.int_build_facts": "from internal.int_build_facts where kind != 'time'",
    "main.collection_builds": "select * exclude (built_at) from collection_builds",
    "staging.settings": "select * exclude (collection_folders) from staging.settings",
}


def contents(warehouse):
    """Every table in every schema, sorted by its exact columns first."""
    with duckdb.connect(warehouse, read_only=True) as connection:
        found = {name: connection.execute(f"{sql} order by all").fetchall() for name, sql in CATALOG.items()}
        for table in (f"{schema}.{name}" for schema, name, _ in found["tables"]):
            rows = connection.sql(VARYING.get(table, f"from {table}"))
            places = sorted(range(len(rows.types)), key=lambda place: "DOUBLE" in str(rows.types[place]))
            found[table] = rows.order(", ".join(f"#{place + 1}" for place in places)).fetchall()
    return found


def is_same(ours, theirs):
    """Sums of floats may differ in their last digits."""
    if ours == theirs or type(ours) is not type(theirs):
        return ours == theirs
    if isinstance(ours, list | tuple):
        return len(ours) == len(theirs) and all(map(is_same, ours, theirs))
    return isinstance(ours, float) and math.isclose(ours, theirs, abs_tol=1e-9)


def planned(tables):
    return {step.node.name for step in plan_steps(tables, {})}


def every_feature(root):
    for write in (write_judged, write_systems, write_acceptance):
        write(root / write.__name__)
    battles = simulated_battles({"alder": 1, "birch": 0, "cedar": -1}, 600, favours={"cedar": 1})
    write_items(
        root / "battles",
        labelled([item | {"group_id": at // 2} for at, item in enumerate(battles)], range(0, 600, 3)),
    )
    for name in ("codings", "every_grade", "open_exposures", "reviewed", "twins", "as_tools_save_it"):
        CASES[name](root / name)
    for folder in list(root.glob("write_*/*")):
        name = f"{folder.parent.name}-{folder.name}"
        write_manifest(folder, read_manifest(folder) | {"name": name})
        folder.rename(root / name)
    shutil.copytree(DEMO_DIR, root / "demo")
    formulas = [{"question_id": "q", "task_class": "t", "gold": "1/2", "answer_type": "math"}]
    write_collection(
        root / "formulas", formulas, [{"question_id": "q", "model": "a", "answer": r"\sqrt{1/4}"}]
    )
    with ChatServer(lambda _: "Paris") as server:
        run("collect", write_study(root.parent, server.url), "-o", root / "collected")
    return root


@pytest.mark.slow
@pytest.mark.parametrize(
    ("write", "variables"),
    [
        (lambda _: DEMO_DIR, {}),
        (every_feature, history.QUICK | {"apply_reviews": True, "min_precision": 0.8}),
        # It has no reviews, ratings or exposures, so the runner skips the steps that read them.
        (lambda root: history.write(root / "scores"), history.QUICK),
    ],
    ids=["demo", "every feature", "few features"],
)
def test_it_makes_the_tables_that_dbt_makes(tmp_path, write, variables):
    collections = write(tmp_path / "collections")
    done = run_dbt(
        *("build", "--exclude-resource-type", "unit_test"),
        collections=collections,
        warehouse=tmp_path / "dbt.duckdb",
        variables=variables,
    )
    assert done.returncode == 0, done.stdout
    build_tables(find_collections(collections), tmp_path / "runner.duckdb", variables)
    ours, theirs = contents(tmp_path / "runner.duckdb"), contents(tmp_path / "dbt.duckdb")
    assert [name for name in ours | theirs if not is_same(ours.get(name), theirs.get(name))] == []
    if write is every_feature:
        assert [name for name, rows in ours.items() if not rows] == ["main.data_issues"]

    results = json.loads((tmp_path / "target" / "run_results.json").read_bytes())["results"]
    ids = (result["unique_id"].split(".") for result in results)
    ran = {name for kind, _, name, *_ in ids if kind in ("model", "seed", "test")}
    assert planned(None) == ran


def test_a_step_is_skipped_only_for_tables_that_are_built_before_it():
    for name, node in own_nodes().items():
        if sources := node.config["meta"].get("empty_without"):
            assert set(sources) <= planned([name])


@pytest.fixture
def small(tmp_path):
    return write_collection(tmp_path / "small", *lettered("A:AB", "B:BB"))


def test_progress_names_each_stage_in_order(small, tmp_path):
    heard = []
    build_tables([small], tmp_path / "w.duckdb", history.QUICK, lambda *report: heard.append(report))
    stages, n_done, totals = zip(*heard, strict=True)
    order = [*runner._STAGES, "saving the tables"]
    assert list(stages) == sorted(stages, key=order.index) and "deciding what to accept" in stages
    assert list(n_done) == list(range(n_done[0], totals[0] + 1))


def test_a_failure_stops_the_steps_that_are_running(small, tmp_path, monkeypatch):
    queries = {
        "int_statistics": "select count(*) from range(1e15::bigint)",
        "int_lexicon": "select error('no')",
    }
    steps = [Step(own_nodes()[name], {}, set(), f"{sql};") for name, sql in queries.items()]
    monkeypatch.setattr(runner, "plan_steps", lambda *_: steps)
    with pytest.raises(PanelAuditError, match=r"the build failed:\n.*no \(in int_lexicon\)"):
        build_tables([small], tmp_path / "w.duckdb")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "edit", "message"),
    [
        ("coding/model_labels", "select *, 1 as surplus from ({})", "The contract of model_labels is broken"),
        ("coding/model_summary", "from ({}), range(2) select * exclude (range)", "(in keys_are_unique)"),
    ],
)
def test_it_holds_the_contracts_and_runs_the_data_tests(small, tmp_path, model, edit, message):
    project = copy_project(tmp_path / "checkout")
    shutil.copytree(Path(runner.__file__).parents[1], project / "python" / "panelaudit")
    file = project / "models" / f"{model}.sql"
    file.write_text(edit.format(file.read_text()))
    command = [sys.executable, "-c", "from panelaudit.cli import main; main()", "build", small]
    done = subprocess.run(command, cwd=project / "python", capture_output=True, text=True, check=False)
    assert (done.returncode, message in done.stderr) == (1, True), done.stderr


def test_a_build_needs_no_dbt(small, tmp_path):
    """So it works on a Python on which dbt does not."""
    script = "import sys; sys.modules['dbt'] = None; from panelaudit.cli import main; main()"
    command = [sys.executable, "-c", script, "build", small, "--quiet"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_project_needs_no_symlink():
    assert not (PROJECT_DIR / "profiles.yml").is_symlink()


def test_a_users_broken_yaml_is_named(tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "mine.yml").write_text("models:\n  - name: a\n columns: [")
    with pytest.raises(PanelAuditError, match=r"mine\.yml, line 3: this is not YAML"):
        nodes_in(tmp_path)
