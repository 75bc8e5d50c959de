"""A few trials of what `benchmarks/labels.py` and the shared checker measure in many."""

import importlib.util
from statistics import mean

import pandas as pd
import pytest

from panelaudit.warehouse.files import connect
from panelaudit.warehouse.runner import temporary_warehouse
from support import trials
from support.handmade import Tables
from support.importing import run

pytestmark = pytest.mark.slow

VERDICTS = ["agreement_verdict", "panel_summary", "system_scores"]


def checker(shared, name):
    spec = importlib.util.spec_from_file_location(name, shared / "tools" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def real_trials(shared, shared_warehouse, tmp_path_factory):
    habits = checker(shared, "label_habits")
    habits.N_TRIALS, cases, root = 10, habits.cases(), tmp_path_factory.mktemp("trials")
    habits.prepare(root / "habits", cases)
    lifts = {
        name: trials.write_lift_trials(root / "lifts" / name, shared_warehouse, name, panel, 60, 200)
        for name, panel in (("ikp16", "us"), ("mmlu-pro", "cn"))
    }
    with temporary_warehouse(root / "habits", VERDICTS, {"apply_reviews": True}) as path:
        scores = {row["case"]: row for row in habits.score(path, cases)}
    with temporary_warehouse(root / "lifts", ["pooled_lift"], {"n_bootstrap": 1}) as path:
        return scores, {name: trials.lift_coverage(path, name, lift) for name, lift in lifts.items()}


def test_each_habit_on_real_sheets(real_trials):
    scores, _ = real_trials
    assert scores["safe-random"]["score_gain"] >= 1.25
    # Ten trials are too few to hold each case to 95%.
    assert mean(row["score_covered"] for name, row in scores.items() if name != "unsafe-suspects") >= 0.92
    for name, row in scores.items():
        # Thirteen labelled documents are too few, however safe the sheet is.
        if name.startswith(("unsafe", "lenient")) or name == "safe-documents":
            assert row["trusted"] == 0, row
        elif name.startswith("safe"):
            assert row["trusted"] >= 0.8, row
        if name != "unsafe-suspects":
            assert row["covered"] >= 0.9 and row["score_covered"] >= 0.8, row
            assert (
                row["majority_bias"] is None if name == "unsafe-passed" else abs(row["majority_bias"]) < 0.02
            )


def test_what_is_accepted_is_within_the_limit_under_each_habit(shared, tmp_path):
    tool, n_trials = checker(shared, "trust_trials"), 6
    cases = tool.cases()
    sheets = {name: tool.trials(name, trial, n_trials) for name, (trial, *_) in cases.items()}
    for name, rows in sheets.items():
        rows.drop(columns=tool.HIDDEN).to_csv(tmp_path / f"{name}.csv", index=False)
        assert run("import", tmp_path / f"{name}.csv", "-o", tmp_path / "c" / name).exit_code == 0
    sql = """select panel, question_id as id, error_bound as bound from panel_votes
             join acceptance using (collection, task_class, panel) where is_accepted and collection = ?"""
    with temporary_warehouse(tmp_path / "c", ["acceptance", "panel_votes"]) as path, connect(path) as db:
        found = {name: tool.figures(rows, db.execute(sql, [name]).df()) for name, rows in sheets.items()}
    # So few trials can hold a case only loosely to its targets, and all the cases together closely.
    for name, (*_, targets) in cases.items():
        assert max(found[name]["false"], found[name]["flattered"]) <= 1 / n_trials, name
        assert found[name]["bad_slice"] <= 2 * targets.get("bad_slice", 1), name
        assert found[name]["accepted"] >= targets.get("accepted", 0) / 2, name
    assert mean(row["false"] for row in found.values()) <= 0.02


def test_the_audit_of_a_real_sheet_with_two_thirds_of_its_labels_hidden(shared, tmp_path):
    sheet = pd.read_csv(shared / "data" / "judging" / "nq301.csv")
    hidden = sheet.sample(frac=2 / 3, random_state=1)
    sheet.assign(gold=sheet.gold.drop(hidden.index)).to_csv(tmp_path / "answers.csv", index=False)
    result = run("audit", tmp_path / "answers.csv", "-o", tmp_path / "audit", "--max-error", "0.2")
    assert result.exit_code == 0, result.output
    tables = Tables(tmp_path / "audit" / "warehouse.duckdb")
    row = tables.one("acceptance")
    votes = pd.DataFrame(tables.rows("panel_votes", status="unlabelled", is_accepted=True))
    truth = hidden.set_index(hidden.id.astype(str)).gold[votes.question_id].to_numpy()
    assert (votes.answer != truth).mean() <= row["error_bound"] <= row["max_error"] == 0.2
    assert f"Accept {len(votes)} of the 988 unlabelled items" in result.output


def test_the_interval_of_lift_holds_in_a_small_hard_stratum(real_trials):
    assert min(real_trials[1].values()) >= 0.92


def test_the_labels_asked_for_settle_four_verdicts_in_five(tmp_path):
    folder, trial = tmp_path / "budget", {"error": 0.05, "n_labels": 150, "n_trials": 60, "n_items": 1500}
    trials.write_budget_trials(folder, **trial)
    with temporary_warehouse(folder, ["agreement_verdict"]) as path:
        asked = trials.budgets(path, "budget")
    trials.write_budget_trials(folder, **trial, more=asked)
    with temporary_warehouse(folder, ["agreement_verdict"]) as path:
        rows = Tables(path).rows("agreement_verdict", votes=3, slice=None)
    settled = [row["verdict"] == "certify" for row in rows if row["task_class"] in asked]
    assert len(settled) >= 15 and sum(settled) >= 0.8 * len(settled)
    assert sorted(asked.values())[len(asked) // 2] < 700
