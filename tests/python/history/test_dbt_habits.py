"""The project as analytics engineers use it: selections, variables, models of their own, and as a package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import panelaudit
from panelaudit.project import PROJECT_DIR
from support.dbt import copy_project, run_dbt
from support.handmade import Tables, query
from support.history import NAMES, QUICK, build, public_rows
from support.importing import run

pytestmark = pytest.mark.slow

BIN = Path(sys.executable).parent
CONTRACT = {
    "name": "promised",
    "config": {"contract": {"enforced": True}},
    "columns": [{"name": "n", "data_type": "varchar"}],
}


def dbt(*arguments, project=PROJECT_DIR, **variables):
    return run_dbt(
        *arguments, collections="scores", warehouse="w.duckdb", project=project, variables=QUICK | variables
    )


def test_a_run_of_some_models_cannot_leave_a_false_provenance(warehouse):
    before = public_rows(warehouse)
    refused = dbt("build", "--select", "lift_ladder+", min_precision=0.5)
    assert (refused.returncode > 0, "was built with min_precision = 0.9" in refused.stdout) == (True, True)
    assert public_rows(warehouse) == before

    assert dbt("run", "--select", "pooled_lift").returncode == 0
    tables = Tables(warehouse)
    assert {row["kind"] for row in tables.rows("build_info")} == {"variable"}
    assert {(row["method"], row["is_outdated"]) for row in tables.rows("collection_builds")} == {(None, True)}

    assert build(warehouse, "--remove", NAMES[0]).exit_code == 0
    assert "put together from several builds" in dbt("run", "--select", "pooled_lift").stdout


@pytest.mark.parametrize(
    ("variables", "message"),
    [({"min_precision": 90}, "is 90: give a number from 0 to 1"), ({"seed": "1; drop"}, "a whole number")],
)
def test_dbt_itself_checks_the_variables(tmp_path, monkeypatch, variables, message):
    monkeypatch.chdir(tmp_path)
    done = dbt("build", **variables)
    assert (done.returncode > 0, message in done.stdout) == (True, True)


def test_a_users_models_keep_their_contracts_and_their_tables(warehouse):
    project = copy_project(Path("checkout").absolute())
    (project / "models/mine.sql").write_text("select count(*) as n from {{ ref('collections') }}")
    (project / "models/audit/promised.sql").write_text("select 1 as n")
    (project / "models/audit/mine.yml").write_text(yaml.safe_dump({"models": [CONTRACT]}))
    ours = project / "models/coding/model_labels.sql"
    written = ours.read_text()
    ours.write_text(f"select *, 1 as surplus from ({written})")
    done = dbt("run", "--select", "mine", "promised", "model_labels", project=project)
    assert "enforced contract that failed" in done.stdout
    assert (
        "The contract of model_labels is broken: surplus is INTEGER in the table and missing" in done.stdout
    )
    assert (
        "surplus"
        not in query(warehouse, "select list(column_name) as names from (describe model_labels)")[0]["names"]
    )
    assert query(warehouse, "from mine") == [{"n": 3}]

    # An installed copy knows nothing of them, and the checkout's own command builds them.
    assert "Kept your own table mine" in build(warehouse, "scores").words
    assert query(warehouse, "from mine") == [{"n": 3}]
    ours.write_text(written)
    (project / "models/audit/promised.sql").write_text("select '1' as n")
    (project / "models/drift.sql").write_text("select 1 as n")  # the name of a module of our statistics
    shutil.copytree(Path(panelaudit.__file__).parent, project / "python" / "panelaudit")
    command = [
        BIN / "panel-audit",
        "build",
        "scores",
        "-w",
        warehouse,
        *(f"--var={k}={v}" for k, v in QUICK.items()),
    ]
    environment = os.environ | {"PYTHONPATH": str(project / "python")}
    printed = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    assert "Unchanged, and so not built: scores" in printed
    assert query(warehouse, "from mine, promised as p(text)") == [{"n": 1, "text": "1"}]

    (project / "tests/dbt/mine_is_empty.sql").write_text("from {{ ref('mine') }}")
    failed = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (failed.returncode, "mine_is_empty" in failed.stderr) == (1, True)


@pytest.mark.parametrize("source", ["local", "git"])
def test_it_works_as_a_package(warehouse, fresh, source):
    warehouse.unlink()
    package, team = copy_project(Path("package").absolute()), Path("team").absolute()
    if source == "git":
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Sources"], ["tag", "v1"]):
            subprocess.run(["git", "-C", package, *arguments], check=True, capture_output=True)
    entry = {"local": str(package)} if source == "local" else {"git": package.as_uri(), "revision": "v1"}
    schema = "main" if source == "local" else "analytics"
    output = {"type": "duckdb", "path": str(warehouse.absolute()), "schema": schema, "threads": 2}
    files = {
        "dbt_project.yml": {
            "name": "team",
            "profile": "team",
            "flags": {"send_anonymous_usage_stats": False},
        },
        "profiles.yml": {"team": {"target": "dev", "outputs": {"dev": output}}},
        "packages.yml": {"packages": [entry]},
    }
    (team / "models").mkdir(parents=True)
    for name, content in files.items():
        (team / name).write_text(yaml.safe_dump(content))
    (team / "models/int_trusted.sql").write_text(
        "select * from {{ ref('panel_audit', 'agreement_verdict') }}"
    )
    for command in ("deps", "build"):
        done = dbt(command, project=team)
        assert done.returncode == 0, done.stdout
    expected = Tables(fresh).rows("agreement_verdict", collection="scores")
    assert Tables(warehouse).rows(f"{schema}.int_trusted") == expected
    assert Tables(warehouse).one(f"{schema}.build_info", name="method") == Tables(fresh).one(
        "build_info", name="method"
    )
    assert query(warehouse, f"from {schema}.lift(['a', 'b'])")
    assert run("report", "-w", warehouse).exit_code == 0
    assert run("export", "-w", warehouse, "-o", "exported").exit_code == 0
    assert Path("exported/agreement_verdict.parquet").is_file()
    counted = run("sql", f"select count(*) from {schema}.int_trusted", "-w", warehouse, "--format", "csv")
    assert counted.stdout.split()[1:] == [str(len(expected))]
    if source == "git":
        assert "only dbt can build it again" in build(warehouse, "scores").words
    else:
        (team / "models/settings.sql").write_text("select 1 as seed")
        assert "would read yours in its place" in dbt("run", project=team).stdout
