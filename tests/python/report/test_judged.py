"""What the report says of judges, systems and labels, and on its overview."""

import json
import shlex

import pytest

from panelaudit.report import advice, contents, overview
from panelaudit.report.lean import largest_lean
from panelaudit.report.opening import Opening, summarise
from panelaudit.report.task import tasks_of
from support.importing import run


@pytest.fixture
def tasks(judged_report):
    """By collection, free to be changed."""
    return {task.key[0]: task for task in tasks_of(json.loads(judged_report.text))}


def said(task):
    return " ".join(" ".join(finding) for finding in summarise(task).points)


def test_lenient_judges_are_the_headline_and_the_verdict_comes_next(tasks):
    opening = summarise(tasks["lenient"])
    assert opening.headline == "The judges pass nine items in ten, and the gold labels three."
    assert opening.points[0][0] == "Agreement is not enough: even unanimous answers must be checked."
    assert "No judge does better than always answering “fail”, which is right on 70.0%." in said(
        tasks["lenient"]
    )
    assert "No judge" not in said(tasks["verdicts"])
    assert summarise(tasks["scores"]).headline.startswith(
        "The judges give 3.8 of 5 on average, and people about 3.2"
    )


@pytest.mark.parametrize(
    ("judged", "low", "high", "is_large", "words"),
    [
        (0.99, 0.25, 0.35, True, "pass 99.0% of the items, and the gold labels 30.0%"),
        (0.45, 0.25, 0.35, True, "pass 45.0% of the items"),
        (0.45, 0.2, 0.44, False, "pass 45.0% of the items"),
        (0.36, 0.29, 0.31, False, "pass 36.0% of the items"),
        (0.45, 0.1, 0.5, None, None),
        (None, 0.25, 0.35, None, None),
    ],
)
def test_a_lean_is_named_only_beyond_the_interval(tasks, judged, low, high, is_large, words):
    task = tasks["lenient"]
    task.row("system_scores", system=None, outcome="pass").update(
        judged=judged, estimate_low=low, estimate_high=high
    )
    lean = largest_lean(task)
    assert (lean and lean.is_large) == is_large
    assert words is None or words in lean.sentence
    assert summarise(task).headline.startswith("The judges") == bool(is_large)


def test_only_the_judge_that_leans_to_a_slot_is_named(tasks, judged_report):
    assert "The order of a pair sways b." in said(tasks["orders"])
    assert "order of a pair" not in said(tasks["lenient"])
    assert "of 60 pairs shown both ways, it picked the first both times in 60" in judged_report.page.html


@pytest.mark.parametrize(
    ("waiting", "accepted", "of_all", "sentence"),
    [
        (10, 4, 50, "Accept 4 of the 10 unlabelled items, and send 6 to a person."),
        (10, 10, 50, "Accept the 10 unlabelled items."),
        (1, 0, 50, "Send the 1 unlabelled item to a person."),
        (
            0,
            0,
            50,
            "Without their labels, 50 of these 300 items could be accepted, and 250 would go to a person.",
        ),
        (0, 0, 0, "Without their labels, all 300 items would go to a person."),
    ],
)
def test_the_work_in_counts(waiting, accepted, of_all, sentence):
    row = {"n_unlabelled": waiting, "n_accepted": accepted, "n_questions": 300, "n_acceptable": of_all}
    assert advice.workload_sentence(row) == sentence


def test_each_command_for_labelling_runs(tasks, odd_warehouse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task = tasks["verdicts"]
    task.unanimous("all").update(verdict="inconclusive", labels_needed=40)
    task.votes("all")[1].update(verdict="inconclusive", doubt="unseen")
    steps = advice.labelling_steps(task)
    assert [step.what.split(",")[0] for step in steps] == [
        "Label 40 more items",
        "Label 100 items",
        "Look again at the golds that the models dispute most.",
    ]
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


@pytest.mark.parametrize(
    ("verdicts", "headline"),
    [
        (
            "certify escalate partly",
            "In 1 of the 3 task classes, there is a panel whose unanimous answers can be",
        ),
        ("partly partly", "only in some cases, in both task classes."),
        ("escalate escalate escalate", "wrong too often in all 3 task classes."),
        ("escalate inconclusive", "not shown to be safe in either task class."),
    ],
)
def test_the_overviews_headline_counts_the_verdicts(tasks, verdicts, headline):
    openings = [Opening(verdict, "", []) for verdict in verdicts.split()]
    assert headline in overview.headline([tasks["verdicts"]] * len(openings), openings)


def test_the_overview_warns_of_a_best_judge_that_is_no_good(tasks):
    assert "no judge to rely on" not in tasks["verdicts"].standing.finding[1]
    assert tasks["lenient"].standing.finding[1].endswith("it nearly always gives one answer.")
