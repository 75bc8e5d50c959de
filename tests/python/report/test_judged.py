"""What the report says of judges, systems and labels."""

import json
import shlex

import pytest

from panelaudit.report import advice, contents
from panelaudit.report.task import tasks_of
from support.importing import run
from support.reports import findings


@pytest.fixture
def tasks(judged_report):
    """By collection, free to be changed."""
    return {task.key[0]: task for task in tasks_of(json.loads(judged_report.text))}


def test_lenient_judges_are_called_out_beside_the_decision(tasks):
    found = findings(tasks["lenient"])
    assert list(found)[:3] == ["read", "too_wrong", "score_is_off"]
    assert [found["score_is_off"].numbers[name] for name in ("judged", "estimate")] == pytest.approx(
        [0.9, 0.3]
    )
    assert found["no_better_than_constant"].numbers == {"answer": "fail", "accuracy": pytest.approx(0.7)}
    assert not {"score_is_off", "no_better_than_constant"} & findings(tasks["verdicts"]).keys()
    assert findings(tasks["scores"])["score_is_off"].numbers["judged"] == pytest.approx(3.8, abs=0.05)


def test_only_the_judge_that_leans_to_a_slot_is_named(tasks, judged_report):
    assert findings(tasks["orders"])["order_sways"].numbers == {"judges": ["b"]}
    assert "order_sways" not in findings(tasks["lenient"])
    assert "of 60 pairs shown both ways, it picked the first both times in 60" in judged_report.page.html


@pytest.mark.parametrize(
    ("waiting", "accepted", "of_all", "said"),
    [(10, 4, 50, "4 of the 10 unlabelled"), (1, 0, 0, "nothing"), (0, 0, 50, "50 of these 300")],
)
def test_the_work_in_counts(waiting, accepted, of_all, said):
    row = {"n_unlabelled": waiting, "n_accepted": accepted, "n_questions": 300, "n_acceptable": of_all}
    assert said in advice.workload_sentence(row)


def test_each_command_for_labelling_runs(tasks, odd_warehouse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task = tasks["verdicts"]
    for need in task.rows("label_needs"):
        need.update(status="open", labels_needed=40)
    steps = advice.labelling_steps(task)
    sheets = {step.command.split()[-1] for step in steps}
    assert sheets == {"accept.xlsx", "scores.xlsx", "second-look.xlsx"}
    for step in steps:
        result = run(*shlex.split(step.command)[1:], "-w", odd_warehouse)
        assert result.exit_code == 0, result.output
    assert len(list(tmp_path.glob("*.xlsx"))) == 3


def test_no_label_is_asked_for_where_none_is_left_or_the_judges_only_lean(tasks):
    assert advice.labelling_steps(tasks["lenient"]) == []


def test_a_section_is_either_there_or_listed_as_missing(tasks):
    for name, section, gap in (
        ("scores", "systems", "A corrected score"),
        ("orders", "judges", "Position bias"),
    ):
        assert section in contents.sections(tasks[name])
        assert not any(what.startswith(gap) for what, _ in contents.missing(tasks[name]))
    assert "systems" not in contents.sections(tasks["orders"])
    assert any(what.startswith("A corrected score") for what, _ in contents.missing(tasks["orders"]))


def test_a_best_judge_that_is_no_good_comes_with_a_warning(tasks):
    assert len(findings(tasks["verdicts"])["tied_judges"].details) == 1
    assert (
        findings(tasks["lenient"])["tied_judges"].details[-1].endswith("it nearly always gives one answer.")
    )
