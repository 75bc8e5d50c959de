import json
import shlex
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from panelaudit.cli import main
from panelaudit.cli.commands.check import command
from panelaudit.project import PROJECT_DIR
from panelaudit.quality.config import load_config
from panelaudit.quality.requirements import parse_requirement
from support.planted import plant


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PANEL_AUDIT_WAREHOUSE", str(tmp_path / "mine.duckdb"))


def check(*arguments):
    return CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False)


@pytest.mark.slow
def test_a_replaced_member_fails_against_a_baseline_of_the_same_name(tmp_path):
    plant("weak", Path("new"), name="weekly")
    plant("sound", Path("old"), name="weekly")
    Path("summary.md").write_text("Earlier step.\n")
    condition = "consensus_error: n_questions > 240 where panel = 'first'"
    result = check("new", "--baseline", "old", "--require", condition, "--json", "--summary", "summary.md")
    report = json.loads(result.stdout)

    assert (result.exit_code, report["format"], report["passed"], report["n_errors"]) == (1, 1, False, 3)
    assert report["stages"] == {
        "integrity": "passed",
        "fitness": "passed",
        "drift": "failed",
        "requirements": "failed",
    }
    shift, _, unmet = report["findings"]
    assert (shift["rule"], shift["models"], unmet["rule"]) == (
        "accuracy_shift",
        ["ann"],
        "requirement_failed",
    )
    assert Path("summary.md").read_text("utf-8").startswith("Earlier step.\n## panel-audit check failed")
    assert shift["message"] in Path("summary.md").read_text("utf-8")
    assert shift["message"] in Path(report["data_docs"]).read_text("utf-8")
    assert {path.name for path in tmp_path.iterdir()} == {"new", "old", "summary.md", "data-docs"}

    manual = (PROJECT_DIR / "docs" / "reference" / "checking.md").read_text("utf-8")
    config = load_config()
    for name in [
        *report,
        *shift,
        *report["collection"],
        *report["drift_tests"][0],
        *config.thresholds,
        *config.severities,
    ]:
        assert f"`{name}`" in manual


@pytest.mark.slow
def test_warnings_pass(tmp_path):
    result = check(str(plant("marked-up", Path("new"))), "--no-docs", "--config", _lenient(tmp_path))
    assert result.exit_code == 0
    assert "(constant_answer)" in result.stdout
    assert "[bold]" in result.stdout
    assert result.stdout.startswith("new passed the check: 0 errors, 1 warning\n")
    assert not Path("data-docs").exists()


def _lenient(folder):
    (folder / "check.yml").write_text("fitness: {constant_answer: {error: off}}")
    return "check.yml"


@pytest.mark.slow
def test_the_gate_stops_a_corrupt_collection_and_a_corrupt_baseline():
    with (plant("tiny", Path("new")) / "answers" / "answers.jsonl").open("a") as file:
        file.write("{}\n")
    (plant("tiny", Path("old")) / "panels.csv").unlink()
    result = check("new", "--baseline", "old", "--json")
    report = json.loads(result.stdout)
    assert result.exit_code == 1
    assert [(f["rule"], f["file"]) for f in report["findings"]] == [
        ("hash_mismatch", "answers/answers.jsonl"),
        ("baseline_corrupt", "panels.csv"),
    ]
    assert list(report["stages"].values()) == ["failed", "skipped", "skipped", "skipped"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "no such folder"),
        (["."], "holds 2 collections"),
        (["new", "--baseline", "nowhere"], "no such folder"),
        (["new", "--require", "lift_ladder: lfit > 1"], "Did you mean lift"),
        (["new", "--var", "sead=2"], "did you mean seed"),
        (["new", "--docs", "old/panels.csv"], "needs a folder"),
        (["new", "--summary", "nowhere/summary.md"], "no such folder"),
    ],
)
def test_wrong_use_exits_with_2(arguments, cause):
    plant("tiny", Path("new"))
    plant("tiny", Path("old"))
    result = check(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_the_example_workflow_is_a_valid_use(monkeypatch):
    monkeypatch.chdir(PROJECT_DIR / "examples" / "github-actions")
    steps = yaml.safe_load(Path("check-collection.yml").read_bytes())["jobs"]["check"]["steps"]
    (line,) = (step["run"] for step in steps if "panel-audit check" in step.get("run", ""))
    given = command.make_context("check", shlex.split(line)[2:]).params
    assert given["summary"] == Path("$GITHUB_STEP_SUMMARY")
    assert [parse_requirement(text).table for text in load_config(given["config"]).requirements]
