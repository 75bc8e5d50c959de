"""A folder that is audited again shows the latest sheet, with every label, or says that it does not."""

import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import panelaudit
from panelaudit.auditing.folder import AuditFolder
from panelaudit.auditing.steps import import_answers
from panelaudit.collection.rows import read_kind
from panelaudit.errors import PanelAuditWarning, UsageError
from panelaudit.importers.settings import Settings
from support.history import QUICK
from support.importing import run

pytestmark = pytest.mark.slow

FLAGS = [f"--var={name}={value}" for name, value in QUICK.items()]
MOVED_ON = "has changed since this warehouse was built"


def write_sheet(name, n_items, output="Reply"):
    labels = ("pass", "fail")
    lines = [
        f"{n},Item {n},{output} {n},{','.join([labels[n % 2]] * 3)},{labels[n % 2] * (n % 3 > 0)}"
        for n in range(n_items)
    ]
    Path(name).write_text("\n".join(["id,question,output,a,b,c,gold", *lines]) + "\n")


def succeeds(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result


def values(query):
    return succeeds("sql", query, "-w", "A", "--format", "csv").stdout.split()[1:]


def filled_sheet(name, n_rows=5):
    succeeds("review", "export", "-w", "A", "--plan", n_rows, "-o", name)
    sheet = pd.read_csv(name, dtype=str).assign(new_gold="pass")
    sheet.to_csv(name, index=False)
    return set(sheet["question_id"])


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home := tmp_path_factory.mktemp("audited"))
        write_sheet("v1.csv", 150)
        write_sheet("v2.csv", 180)
        result = succeeds("audit", "v1.csv", "-o", "A", "--max-error", "0.2", *FLAGS)
    assert "int_" not in result.stderr
    return home


@pytest.fixture(autouse=True)
def home(audited, tmp_path, monkeypatch):
    """A copy, so the folder has moved since its audit."""
    shutil.copytree(audited, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_labels_go_in_at_once_and_outlive_an_audit_under_another_name():
    first = filled_sheet("first.csv")
    assert "The report is" in succeeds("review", "import", "first.csv", "A", "--reviewer", "r").stdout
    assert values("select n_reviews from collections") == ["5"]
    assert values("select value from build_info where name = 'min_precision'") == ["0.8"]
    assert '"n_reviews":5' in Path("A/report.json").read_text("utf-8")
    assert not first & filled_sheet("second.csv")

    succeeds("import", "v1.csv", "-o", "mine")
    succeeds("build", "mine", "--add", "-w", "A", *FLAGS)
    succeeds("report", "-w", "A", "-o", "A/report.html")
    Path("A/v1/notes.txt").write_text("mine")
    assert "kept 5 labels" in succeeds("audit", "v2.csv", "-o", "A", *FLAGS).stdout
    assert values("select collection, n_questions, n_reviews from collections order by all") == [
        "mine,150,0",
        "v2,180,5",
    ]
    assert (Path("A/v1").exists(), Path("A/v2/notes.txt").read_text()) == (False, "mine")


@pytest.mark.parametrize(
    ("output", "message"), [("Reply", "reviews added: 5"), ("Other reply", "has changed since")]
)
def test_a_sheet_that_was_out_during_an_audit_fits_only_the_same_outputs(output, message):
    filled_sheet("plan.csv")
    write_sheet("v2.csv", 180, output)
    import_answers([Path("v2.csv")], AuditFolder(Path("A"), "v2"), Settings())
    assert message in run("review", "import", "plan.csv", "A", "--reviewer", "r").output


@pytest.mark.parametrize("name", ["v1", "v2"])
def test_after_an_audit_that_failed_every_reader_says_so(name):
    import_answers([Path("v2.csv")], AuditFolder(Path("A"), name), Settings())
    for command in (["sql", "select 1"], ["report"], ["export", "-o", "tables"]):
        assert MOVED_ON in succeeds(*command, "-w", "A").stderr
    assert "These figures are outdated." in Path("report.html").read_text("utf-8")
    refused = run("review", "export", "-w", "A/warehouse.duckdb")
    assert (refused.exit_code, MOVED_ON in refused.stderr, Path("review.xlsx").exists()) == (1, True, False)
    with pytest.warns(PanelAuditWarning, match=MOVED_ON):
        panelaudit.open("A").close()


def test_a_plain_warehouse_notices_new_reviews_and_outlives_its_files(monkeypatch):
    succeeds("import", "v1.csv", "-o", "before/c")
    succeeds("build", "before/c", "-w", "before/warehouse.duckdb", *FLAGS)
    monkeypatch.chdir(Path("before").rename("moved"))
    succeeds("review", "export", "--plan", "5", "-o", "plan.csv")
    pd.read_csv("plan.csv", dtype=str).assign(new_gold="pass").to_csv("plan.csv", index=False)
    succeeds("review", "import", "plan.csv", "c", "--reviewer", "r")
    assert "panel-audit build c --add" in succeeds("sql", "select 1").stderr
    shutil.rmtree("c")
    assert succeeds("sql", "select 1").stderr == ""


def test_commands_that_take_a_collection_take_the_folder():
    succeeds("import", "v2.csv", "-o", "A/mine")
    assert "Nothing has changed in" in succeeds("seal", "A").stdout
    assert "v1: 100 labelled items" in run("calibrate", "A").stdout
    assert '"name": "v1"' in run("check", "A", "--baseline", "A", "--json", "--no-docs").stdout


def test_a_build_in_the_folder_says_that_the_report_is_behind():
    assert (
        "A/report.html and decisions.csv are older" in succeeds("build", "A", "-w", "A", "-q", *FLAGS).stderr
    )


def test_a_second_audit_is_kept_out_until_the_first_has_ended():
    with AuditFolder(Path("A"), "v1").held():
        second = run("audit", "v2.csv", "-o", "A")
        with pytest.raises(UsageError, match="is at work here"):
            panelaudit.audit("v2.csv", output="A")
    assert (second.exit_code, "is at work here" in second.stderr) == (2, True)


KILLED = """
import os, pathlib, sys
from panelaudit.cli import main
rename = pathlib.Path.rename
def die(path, target):
    rename(path, target)
    if path.name == sys.argv[1]:
        os._exit(9)
pathlib.Path.rename = die
main(sys.argv[2:])
"""


@pytest.mark.parametrize("last_moved", ["v1", "new", "part.duckdb"])
def test_a_killed_audit_does_not_stop_the_next(last_moved):
    filled_sheet("plan.csv")
    succeeds("review", "import", "plan.csv", "A", "--reviewer", "r")
    command = [sys.executable, "-c", KILLED, last_moved, "audit", "v2.csv", "-o", "A", *FLAGS]
    assert subprocess.run(command, capture_output=True, check=False).returncode == 9
    succeeds("audit", "v2.csv", "-o", "A", *FLAGS)
    assert len(list(read_kind(Path("A/v2"), "reviews"))) == 5
    assert values("select collection from collections") == ["v2"]
    assert sorted(path.name for path in Path("A").iterdir()) == [
        ".audit.json",
        ".rows",
        "decisions.csv",
        "report.html",
        "report.json",
        "v2",
        "warehouse.duckdb",
    ]


def test_a_refusal_leaves_a_notebook_its_lock():
    with duckdb.connect("A/warehouse.duckdb"):
        with pytest.raises(UsageError, match="this program has the file open for writing"):
            panelaudit.open("A")
        other = [sys.executable, "-c", "import duckdb; duckdb.connect('A/warehouse.duckdb')"]
        assert b"lock" in subprocess.run(other, capture_output=True, check=False).stderr


def test_open_sees_the_new_audit_while_an_old_connection_is_alive():
    with duckdb.connect("A/warehouse.duckdb", read_only=True) as old:
        panelaudit.audit("v2.csv", output="A", variables=QUICK).close()
        with panelaudit.open("A") as new:
            seen = [
                each.sql("select collection from collections").fetchall() for each in (old, new.connection)
            ]
    assert seen == [[("v1",)], [("v2",)]]
