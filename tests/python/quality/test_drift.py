import runpy
from dataclasses import replace

import duckdb
import pytest

from panelaudit.project import PROJECT_DIR
from panelaudit.quality.config import load_config
from panelaudit.quality.drift import _task_findings, check_drift
from panelaudit.quality.findings import DriftTest
from panelaudit.quality.fitness import check_fitness
from panelaudit.quality.sides import Built, open_sides
from panelaudit.stats.drift import METRICS
from support.importing import run

pytestmark = pytest.mark.slow

DEFAULTS = load_config()

# The collection and its baseline, then each finding's rule, and its panel or models.
EXPECTED = {
    ("asked-again", "sound"): [],
    ("other-questions", "sound"): [],
    ("half-shared", "sound"): [],
    ("resaved", "sound"): [],
    ("second-task", "sound"): [],
    ("weak", "sound"): [("accuracy_shift", "ann"), ("lift_shift", "first")],
    ("weak-on-others", "sound"): [("accuracy_shift", "ann"), ("lift_shift", "first")],
    ("weak-on-added", "sound"): [("accuracy_shift", "ann")],
    ("harder-added", "sound"): [("new_questions_differ", "")],
    ("correlated", "sound"): [("phi_shift", "bob cy"), ("lift_shift", "first")],
    ("herded", "sound"): [("unanimous_error_shift", "second"), ("lift_shift", "second")],
    ("reworded", "sound"): [("changed_question", "")],
    ("new-options", "sound"): [("changed_question", "")],
    ("new-gold", "sound"): [("changed_gold", "")],
    ("shuffled", "sound"): [("options_reordered", "")],
    ("shuffled-badly", "sound"): [("changed_gold", "")],
    ("renamed-weak", "sound"): [
        ("accuracy_shift", "ann"),
        ("lift_shift", "first"),
        ("task_class_changed", ""),
    ],
    ("renamed-others", "sound"): [("task_class_changed", "")],
    ("split", "sound"): [("task_class_changed", "")],
    ("sound", "second-task"): [("task_class_gone", "")],
    ("member-gone", "sound"): [("panel_member_gone", "first"), ("model_gone", "fay")],
    ("reseated", "sound"): [("panel_member_gone", "first"), ("panel_changed", "first")],
    ("tiny", "sound"): [("drift_not_tested", "")],
    ("sound", "unlabelled"): [],
    ("week", "judged"): [],
    ("week-inverted", "judged"): [("model_moved", "bob")],
    ("week-careless", "judged"): [("model_moved", "cy")],
    ("week-of-worse-items", "judged"): [("items_changed", "")],
}


def drift(checked, baseline, config=DEFAULTS):
    with open_sides(checked, baseline) as sides:
        return check_drift(sides, config, seed=1)


@pytest.mark.parametrize(("name", "baseline"), EXPECTED)
def test_a_planted_change_trips_its_rule_and_no_other(planted, name, baseline):
    findings = drift(planted(name), planted(baseline)).findings
    assert [(f.rule, f.panel or " ".join(f.models)) for f in findings] == EXPECTED[name, baseline]
    assert all(f.severity == DEFAULTS.severities[f.rule] for f in findings)


def test_every_rule_has_a_planted_change():
    assert {rule for found in EXPECTED.values() for rule, _ in found} == set(DEFAULTS.severities)


def test_with_no_shared_questions_a_fall_of_every_model_is_an_error(planted):
    findings = drift(planted("harder-only"), planted("sound")).findings
    assert sum(f.rule == "accuracy_shift" and "may be the cause" in f.advice for f in findings) == 6


def test_a_week_without_labels_is_fit_only_beside_a_baseline_with_them(planted):
    def errors(baseline):
        n_labels = drift(planted("week"), planted(baseline)).n_baseline_labels
        return [f.rule for f in check_fitness(planted("week"), DEFAULTS, n_labels).findings]

    assert errors("judged") == []
    assert errors("week-careless") == ["too_few_questions"]


def test_findings_use_the_words_of_the_options(planted):
    (moved,) = drift(planted("week-of-worse-items"), planted("judged")).findings
    assert "“pass”" in moved.message
    (constant,) = check_fitness(planted("week-stuck"), DEFAULTS, {"review": 400}).findings
    assert "ann gives one answer (fail)" in constant.message


def test_real_weeks_without_labels_pass_until_a_judge_is_flipped(shared, tmp_path):
    result = run("import", shared / "data" / "ratings" / "framing.csv", "-o", tmp_path / "framing")
    assert result.exit_code == 0
    benchmark = runpy.run_path(str(PROJECT_DIR / "benchmarks" / "drift_without_labels.py"))
    weeks = benchmark["Weeks"](tmp_path / "framing", 500, None)
    unchanged, flipped = benchmark["checked"](weeks, [{}, {"flipped": "gpt-4o"}])
    assert [f.rule for f in unchanged if f.severity == "error"] == []
    assert [(f.rule, f.models) for f in flipped if f.severity == "error"] == [("model_moved", ["gpt-4o"])]


def test_severities_come_from_the_settings(planted):
    severities = {**DEFAULTS.severities, "panel_member_gone": "warning", "model_gone": None}
    findings = drift(
        planted("member-gone"), planted("sound"), replace(DEFAULTS, severities=severities)
    ).findings
    assert [(f.rule, f.severity, f.models) for f in findings] == [("panel_member_gone", "warning", ["cy"])]


@pytest.mark.parametrize(
    ("severities", "shifts", "rule", "is_told"),
    [
        ({}, {"mean_score": "a"}, "model_moved", False),
        ({"accuracy_shift": "warning"}, {"mean_score": "a"}, "model_moved", True),
        ({"accuracy_shift": None}, {"mean_score": "a"}, "model_moved", True),
        ({"accuracy_shift": "warning", "model_moved": "warning"}, {"mean_score": "a"}, "model_moved", False),
        ({}, {"mean_score": "abc"}, "items_changed", False),
        ({"accuracy_shift": None}, {"mean_score": "abc"}, "items_changed", True),
        (
            {"accuracy_shift": "warning", "items_changed": "error"},
            {"mean_score": "abc"},
            "items_changed",
            True,
        ),
        ({}, {"phi": "a"}, "phi_shift", False),
        ({"accuracy_shift": "warning"}, {"phi": "a"}, "phi_shift", True),
    ],
)
def test_only_a_finding_as_severe_stands_in_for_another(severities, shifts, rule, is_told):
    tests = [
        DriftTest(
            metric, "t", None, [model], True, 500, 500, 0.8, 0.5, -9 * (model in moved), 0, model in moved
        )
        for metric, moved in ({"accuracy": "a"} | shifts).items()
        for model in "abc"
    ]
    sizes = {"n_sources": 500, "n_shared": 500, "n_baseline": 500}
    config = replace(DEFAULTS, severities={**DEFAULTS.severities, **severities})
    assert (rule in [found.rule for found in _task_findings(tests, sizes, config)]) == is_told


def test_automatic_panels_are_compared_with_the_members_of_the_baseline(planted):
    new, old = planted("automatic-again"), planted("automatic")
    with duckdb.connect(old.warehouse, read_only=True) as connection:
        seats = (
            "select panel, list(model order by model) from panel_members where collection = ? group by all"
        )
        new_seats, old_seats = (
            dict(connection.execute(seats, [x.collection]).fetchall()) for x in (new, old)
        )
    assert new_seats != old_seats
    findings, tests, _ = drift(new, old)
    assert findings == []
    assert {test.panel: test.models for test in tests if test.metric == "lift"} == old_seats


def test_the_figures_are_those_of_the_public_tables(demo_warehouse):
    demo = Built(demo_warehouse, "simulated-demo")
    findings, tests, _ = drift(demo, demo)
    assert findings == []
    assert {(test.z, test.p_adjusted) for test in tests} == {(0, 1)}
    with duckdb.connect(demo_warehouse, read_only=True) as connection:
        public = connection.execute(
            """
            select 'accuracy', task_class, model, accuracy from model_summary
            union all
            select 'phi', task_class, model_a || ' ' || model_b, phi
            from error_correlation where scope = 'pairwise'
            union all
            select 'unanimous_error', task_class, panel, unanimous_wrong_rate from consensus_error
            union all
            select 'lift', task_class, panel, lift from pooled_lift where coding = 'protocol' and not is_pool
            """
        ).fetchall()
    tested = {
        (test.metric, test.task_class, test.panel or " ".join(test.models)): test.current
        for test in tests
        if METRICS[test.metric].needs_labels
    }
    assert tested == pytest.approx({row[:3]: row[3] for row in public})


def test_real_samples_pass_until_a_member_is_replaced(shared):
    benchmark = runpy.run_path(str(PROJECT_DIR / "benchmarks" / "drift_false_alarms.py"))
    source = benchmark["Source"](shared / "data" / "collections" / "mmlu-pro")
    swaps = [None, None, None, ("gpt-4o", "Llama-2-13b-hf")]
    *unchanged, replaced = benchmark["compare_samples"](source, "null", 300, True, swaps)
    assert [found.findings for found in unchanged] == [[], [], []]
    assert [f.models for f in replaced.findings if f.rule == "accuracy_shift"] == [["gpt-4o"]]
    assert all("gpt-4o" in f.models for f in replaced.findings)
