import re
from contextlib import nullcontext

import duckdb
import pytest
from click.testing import CliRunner

from panelaudit import Policy
from panelaudit.cli import main
from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import write_jsonl
from panelaudit.decide import labelled
from panelaudit.decide.labelled import Selection, read_warehouse
from panelaudit.project import DEMO_DIR

pytestmark = pytest.mark.slow


def test_agreement_that_nobody_could_grade_counts_as_wrong(tmp_path):
    """Half the agreed answers are right, and the rules cannot settle the others."""
    questions = [{"question_id": n, "task_class": "books", "gold": "Emily Brontë"} for n in range(200)]
    answers = [
        {"question_id": n, "model": model, "answer": "Emily Brontë" if n % 2 else "Anne Brontë"}
        for n in range(200)
        for model in "ab"
    ]
    write_jsonl(tmp_path / "c" / "questions.jsonl", questions)
    write_jsonl(tmp_path / "c" / "answers" / "all.jsonl", answers)
    seal(tmp_path / "c")
    result = CliRunner().invoke(main, ["calibrate", str(tmp_path / "c"), "-o", str(tmp_path / "p.json")])
    assert result.exit_code == 1
    assert "counted as wrong until they get a grade (`panel-audit grade`): 100." in result.stdout
    assert not (tmp_path / "p.json").exists()


@pytest.fixture(scope="module")
def panel(demo_warehouse):
    with duckdb.connect(demo_warehouse, read_only=True) as warehouse:
        return warehouse.sql(
            "select panel from panel_members group by all having count(distinct task_class) = 2 order by 1"
        ).fetchall()[0][0]


@pytest.fixture
def calibrate(demo_warehouse, tmp_path, monkeypatch):
    """Runs the command on the demo, whose warehouse is built once."""
    monkeypatch.setattr(labelled, "temporary_warehouse", lambda *_, **__: nullcontext(demo_warehouse))
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, ["calibrate", str(DEMO_DIR), *arguments])


@pytest.mark.parametrize("task_class", ["choice", "open"])
def test_the_vote_is_the_warehouses(demo_warehouse, panel, task_class):
    with duckdb.connect(demo_warehouse, read_only=True) as warehouse:
        found, _ = read_warehouse(warehouse, Selection(panel, task_class=task_class))
        rows = warehouse.execute(
            "select question_id, votes, is_right from internal.int_panel_questions"
            " where panel = ? and task_class = ? and status = 'graded' and votes > 1",
            [panel, task_class],
        ).fetchall()
    ours = {(e.ballot.case.question_id, e.ballot.votes, e.is_right) for e in found.examples}
    assert len(rows) > 300
    assert set(rows) - ours == set()


def test_a_target_out_of_reach_names_one_that_can_be_met(calibrate, panel, tmp_path):
    options = ("--panel", panel, "--task-class", "choice")
    failed = calibrate(*options, "--max-error", "0.005", "--plot", "curve.svg")
    assert failed.exit_code == 1
    assert [path.name for path in tmp_path.iterdir()] == ["curve.svg"]
    reachable = re.search(r"--max-error (\S+) can be met", failed.stderr)[1]
    assert "Plain unanimity" in calibrate(*options, "--max-error", reachable).stdout
    assert Policy.load("policy.json").max_error == float(reachable)


def test_categories_can_be_ignored(calibrate, panel):
    calibrate("--panel", panel, "--task-class", "choice", "--max-error", "0.4", "--no-category")
    assert Policy.load("policy.json").scope.categories is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "--panel is needed; choose from: "),
        ("--panel nobody", "there is no panel 'nobody'"),
        ("--panel PANEL", "--task-class is needed; choose from: choice, open"),
        ("--panel PANEL --task-class open --scouts nobody", "there is no scout 'nobody'"),
        ("--max-error 10", "must lie between 0 and 1"),
        ("--max-error nan", "must lie between 0 and 1"),
        ("-o absent/policy.json", "no such folder"),
    ],
)
def test_wrong_use(calibrate, panel, arguments, cause):
    result = calibrate(*arguments.replace("PANEL", panel).split())
    assert result.exit_code == 2
    assert cause in result.stderr
