"""When the report says what, on task classes whose few rows are written out here."""

import pytest

from panelaudit.report.contents import missing
from panelaudit.report.task import Task

FACTS = {
    "collection": "c",
    "task_class": "t",
    "is_choice": True,
    "options": ["A", "B"],
    "n_options": 2,
    "scale": None,
    "n_with_category": 9,
    "n_models": 3,
}
# Rows with which nothing is missing.
TABLES = {
    "panels": [{"panel": "p", "is_pool": False}],
    "panel_members": [{"model": "a"}, {"model": "b"}],
    "agreement_verdict": [{"slice_kind": "all", "band": 1, "confidence_from": 50}],
    "judge_errors": [{"explanation": "why"}],
    "panel_summary": [{"n_questions": 9}],
    "system_scores": [{"system": "s"}],
    "rater_agreement": [{"is_panel": False}],
    "lift_ladder": [{"ranking": "population"}, {"ranking": "supplied"}],
    "consensus_error": [{"n_with_confidence": 9}],
    "error_correlation": [{"phi": 0.0, "phi_residual": 0.0, "n_questions": 9}],
    "shared_correlation": [{"phi": 0.0, "n_questions": 9}],
    "conformity_test": [{"n_pairs": 9}],
    **{name: [{}] for name in ("acceptance", "position_bias", "label_effect", "format_gap", "conformity")},
    **{name: [{}] for name in ("grader_sensitivity", "review_agreement", "trend")},
}
UNGRADED = {"panel_summary": [{"n_questions": 0}]}
NO_PHI = {"error_correlation": [{"phi": None, "phi_residual": None, "n_questions": 0}]}
EXAM = {"options": None, "n_options": 4, "position_bias": []}
OPEN = {"is_choice": False, "options": None, "n_options": None, "position_bias": []}
ALONE = {"panel_members": [{"model": "a"}]}
SCALE = OPEN | {"scale": [1, 5]}

# For each line: the change that calls for it, and then further changes under which it would be no help.
GAPS = {
    "Verdicts": [{"panels": [], "panel_summary": []}],
    "Verdicts, and errors by difficulty": [UNGRADED, {"panels": []}],
    "Which verdicts to accept": [UNGRADED | ALONE],
    "Which verdicts to accept, by how sure the judge is": [
        ALONE | {"agreement_verdict": []},
        {"panel_members": TABLES["panel_members"]},
    ],
    "Why a judge erred": [{"judge_errors": [{"explanation": None}]}, {"judge_errors": []}],
    "Whether another prompt or judge is better": [{"n_models": 1}, EXAM],
    "How many items to accept": [{"acceptance": []}, UNGRADED],
    "A corrected score for each judged system": [{"system_scores": [{"system": None}]}, EXAM],
    "Whether a judge can stand in for a person": [{"rater_agreement": [{"is_panel": True}]}, EXAM],
    "Position bias": [{"position_bias": []}, EXAM, SCALE, {"options": ["pass", "fail"]}],
    "Verdicts by difficulty": [{"lift_ladder": [{"ranking": "population"}]}, UNGRADED, ALONE],
    "Verdicts by topic": [{"n_with_category": 0}],
    "How many unanimous errors were confident": [{"consensus_error": [{"n_with_confidence": 0}]}, UNGRADED],
    "Whether models fail together": [NO_PHI, {"n_models": 1}],
    "Which models are look-alikes": [
        {"error_correlation": [{"phi": 0.0, "phi_residual": None, "n_questions": 9}]},
        NO_PHI,
    ],
    "The paper’s heatmap": [{"shared_correlation": [{"phi": None, "n_questions": 0}]}, NO_PHI],
    "Whether models of one vendor or lineage err together": [{"label_effect": []}, NO_PHI],
    "Whether fixed options lure a panel": [{"format_gap": []}, UNGRADED, SCALE, ALONE],
    "Whether models give in to each other": [{"conformity": []}, {"n_models": 1}],
    "Whether a wrong answer pulls as hard as the right one": [
        {"conformity_test": [{"n_pairs": 0}]},
        {"conformity": []},
    ],
    "What a grading model’s mistakes would change": [
        OPEN | {"grader_sensitivity": []},
        UNGRADED,
        EXAM | {"is_choice": True},
        SCALE,
    ],
    "Second opinions on grades and labels": [{"review_agreement": []}, UNGRADED],
    "A trend": [{"trend": []}, UNGRADED],
}


def task_of(facts, tables):
    task = Task(facts, {"is_simulated": False}, {}, [])
    task.tables.update(tables)
    task.by_panel.update({(name, "p"): rows for name, rows in tables.items()})
    return task


def missing_after(changes):
    facts = {name: changes.get(name, value) for name, value in FACTS.items()}
    tables = {name: changes.get(name, rows) for name, rows in TABLES.items()}
    return [what for what, _ in missing(task_of(facts, tables))]


@pytest.mark.parametrize("complete", [{}, EXAM, OPEN, SCALE])
def test_with_all_the_data_nothing_is_missing(complete):
    assert missing_after(complete) == []


@pytest.mark.parametrize("line", GAPS)
def test_a_line_is_shown_for_its_own_gap_and_only_where_it_would_help(line):
    gap, *others = GAPS[line]
    assert missing_after(gap) == [line]
    for other in others:
        assert line not in missing_after(gap | other)
