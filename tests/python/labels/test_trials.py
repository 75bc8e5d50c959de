"""A few trials of what `benchmarks/labels.py` and the shared checker measure in many."""

import importlib.util
from statistics import mean

import pytest

from panelaudit.warehouse.dbt import temporary_warehouse
from support import trials
from support.handmade import Tables

pytestmark = pytest.mark.slow

VERDICTS = ["+agreement_verdict", "+panel_summary", "+system_scores"]


@pytest.fixture(scope="module")
def real_trials(shared, shared_warehouse, tmp_path_factory):
    spec = importlib.util.spec_from_file_location("label_habits", shared / "tools" / "label_habits.py")
    habits = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(habits)
    habits.N_TRIALS, cases, root = 10, habits.cases(), tmp_path_factory.mktemp("trials")
    habits.prepare(root / "habits", cases)
    lifts = {
        name: trials.write_lift_trials(root / "lifts" / name, shared_warehouse, name, panel, 60, 200)
        for name, panel in (("ikp16", "us"), ("mmlu-pro", "cn"))
    }
    with temporary_warehouse(root / "habits", VERDICTS, {"apply_reviews": True}) as path:
        scores = {row["case"]: row for row in habits.score(path, cases)}
    with temporary_warehouse(root / "lifts", "+pooled_lift", {"n_bootstrap": 1}) as path:
        return scores, {name: trials.lift_coverage(path, name, lift) for name, lift in lifts.items()}


def test_each_habit_on_real_sheets(real_trials):
    scores, _ = real_trials
    assert scores["safe-random"]["score_gain"] >= 1.25
    # Ten trials are too few to hold each case to 95%.
    assert mean(row["score_covered"] for name, row in scores.items() if name != "unsafe-suspects") >= 0.92
    for name, row in scores.items():
        if name.startswith(("unsafe", "lenient")):
            assert row["trusted"] == 0, row
        elif name.startswith("safe"):
            assert row["trusted"] >= 0.9, row
        if name != "unsafe-suspects":
            assert row["covered"] >= 0.9 and row["score_covered"] >= 0.8, row
            assert (
                row["majority_bias"] is None if name == "unsafe-passed" else abs(row["majority_bias"]) < 0.02
            )


def test_the_interval_of_lift_holds_in_a_small_hard_stratum(real_trials):
    assert min(real_trials[1].values()) >= 0.92


def test_the_labels_asked_for_settle_four_verdicts_in_five(tmp_path):
    folder, trial = tmp_path / "budget", {"error": 0.05, "n_labels": 150, "n_trials": 60, "n_items": 1500}
    trials.write_budget_trials(folder, **trial)
    with temporary_warehouse(folder, "+agreement_verdict") as path:
        asked = trials.budgets(path, "budget")
    trials.write_budget_trials(folder, **trial, more=asked)
    with temporary_warehouse(folder, "+agreement_verdict") as path:
        rows = Tables(path).rows("agreement_verdict", votes=3, slice=None)
    settled = [row["verdict"] == "certify" for row in rows if row["task_class"] in asked]
    assert len(settled) >= 15 and sum(settled) >= 0.8 * len(settled)
    assert sorted(asked.values())[len(asked) // 2] < 700
