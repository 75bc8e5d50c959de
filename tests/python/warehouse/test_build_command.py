"""`panel-audit build`, run for real over a copy of the demo's warehouse."""

import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner

import panelaudit
from panelaudit.cli import main
from panelaudit.collection.manifest import seal
from panelaudit.simulate import Model, Settings, Task, simulate

COMMAND = Path(sys.executable).with_name("panel-audit")


@pytest.fixture
def judges(tmp_path):
    models = [Model("[bold]judge[/]", 0.97), Model("b", 0.7), Model("c\x1b[2J", 0.7)]
    simulate(tmp_path / "judges", Settings(models, [Task(600, n_options=2)], unlabelled_rate=0.3))
    return tmp_path / "judges"


@pytest.fixture
def old(demo_warehouse, tmp_path):
    (tmp_path / "out").mkdir()
    return Path(shutil.copy(demo_warehouse, tmp_path / "out" / "it's ours.duckdb"))


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([COMMAND, "build", *arguments], **pipes, **options)


def wait_until_building(process, warehouse, earlier=()):
    """Returns the file that it builds. A killed build leaves one behind."""
    while not (parts := set(warehouse.parent.glob(".panel-audit-*/part.duckdb")) - set(earlier)):
        assert process.poll() is None
        time.sleep(0.01)
    return parts


@pytest.mark.slow
def test_a_kill_leaves_the_old_warehouse_and_the_next_build_replaces_it(judges, old):
    with duckdb.connect(old) as connection:
        connection.execute("create table notes as select 'mine'")
        connection.execute("create view names as select collection from collections")
    before = old.read_bytes()

    with start(judges, "--warehouse", old) as killed:
        left = wait_until_building(killed, old)
        killed.send_signal(signal.SIGKILL)
    assert old.read_bytes() == before
    assert len(list(old.parent.iterdir())) > 1

    with (
        panelaudit.open(old) as reader,
        start(judges, "-w", old, "--var", "seed=7") as build,
    ):
        wait_until_building(build, old, left)
        second = CliRunner().invoke(main, ["build", "--warehouse", str(old)])
        printed, errors = build.communicate()
        assert list(reader.collections["collection"]) == ["simulated-demo"]
    assert (second.exit_code, "another build" in second.output) == (2, True)
    assert build.returncode == 0, errors
    assert list(old.parent.iterdir()) == [old]

    with panelaudit.open(old) as new:
        (tags,) = new.sql("select tags from duckdb_databases() where path is not null")["tags"]
        assert tags["storage_version"] == "v1.4.0+"  # older clients can still open it
        assert new.sql("from notes, names").values.tolist() == [["mine", "judges"]]
        assert new.sql("select value from build_info where name = 'seed'").values.tolist() == [["7"]]
    printed = " ".join(printed.split())
    for expected in (
        "Simulated data: 600 items",
        "judged by [bold]judge[/]",
        "Accept 96 of the",
        r"c\x1b[2J",
        "Kept your own table notes, view names.",
        f"The warehouse is {old}",
    ):
        assert expected in printed


@pytest.mark.slow
def test_a_failed_gate_names_the_fault_and_changes_nothing(judges, old):
    with (judges / "answers" / "answers.jsonl").open("a") as answers:
        answers.write('{"question_id": "nowhere", "model": "b", "answer": "A"}\n')
    seal(judges)
    before = old.read_bytes()
    with start(judges, "--warehouse", old) as build:
        _, errors = build.communicate()
    assert build.returncode == 1
    assert 'answers/answers.jsonl, line 1801: there is no question "nowhere" [unknown_question]' in errors
    assert (old.read_bytes() == before, list(old.parent.iterdir())) == (True, [old])


@pytest.mark.slow
def test_a_full_disk_changes_nothing(old):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    before = old.read_bytes()
    with start("--warehouse", old, preexec_fn=limit_file_size) as build:
        _, errors = build.communicate()
    assert build.returncode == 1
    assert "there is no room to write" in errors
    assert "Traceback" not in errors
    assert (old.read_bytes() == before, list(old.parent.iterdir())) == (True, [old])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--var", "n_bootstraps=5"], "did you mean n_bootstrap?"),
        (["--var", "seed"], "NAME=VALUE"),
        (["--var", "seed=1.5"], "a whole number"),
        (["--var", "seed=1); drop table x"], "a whole number"),
        (["--var", "seed=1", "--var", "seed=2"], "given twice"),
        (["--var", "min_precision=90"], "from 0 to 1"),
        (["--max-error", "5"], "such as 0.1 for 10% (--max-error)"),
        (["--max-error", "0.05", "--var", "min_precision=0.95"], "give one of them"),
        (["--var", "flip_rate=nan"], "from 0 to 1"),
        (["--var", "n_bootstrap=0"], "from 1 to"),
        (["--var", "apply_reviews=maybe"], "true or false"),
        (["no-such-folder"], "no such folder"),
        (["."], "holds no collection"),
        (["--warehouse", "why?/w.duckdb"], "a path with a ?"),
        (["--warehouse", "."], "not a panel-audit warehouse"),
    ],
)
def test_wrong_use_is_refused_before_any_work(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["build", *arguments])
    assert (result.exit_code, message in result.output, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_being_told_to_stop_ends_with_a_message_and_changes_nothing(old, number):
    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    before = old.read_bytes()
    for seconds in (0, 0.3, 0.8):
        with start("--full-refresh", "--warehouse", old, preexec_fn=heed_ctrl_c) as build:
            wait_until_building(build, old)
            time.sleep(seconds)
            build.send_signal(number)
            _, errors = build.communicate()
        assert (build.returncode, errors) == (128 + number, "Stopped before the end.\n")
        assert (old.read_bytes() == before, list(old.parent.iterdir())) == (True, [old])


@pytest.mark.parametrize("n_bytes", [1_000, 20_000])
def test_a_workbook_on_a_full_disk_ends_with_one_line(demo_warehouse, tmp_path, n_bytes):
    done = subprocess.run(
        [COMMAND, "review", "export", "-w", demo_warehouse],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, n_bytes)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.stderr, list(tmp_path.iterdir())) == ("Error: review.xlsx: File too large\n", [])
