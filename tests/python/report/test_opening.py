import json

import pytest

from panelaudit.report.data import Choice
from panelaudit.report.opening import summarise
from panelaudit.report.task import tasks_of
from support.reports import report_of


@pytest.fixture
def task(demo_report):
    """The demo's open-form task class, free to be changed."""
    return tasks_of(json.loads(demo_report.text))[0]


def set_verdicts(task, everywhere, unanimous=None):
    for row in task.rows("agreement_verdict"):
        row["verdict"] = unanimous if unanimous and row["votes"] == 3 else everywhere


def findings(task):
    return " ".join(" ".join(finding) for finding in summarise(task).findings)


@pytest.mark.parametrize(
    ("unanimous", "headline"),
    [
        ("certify", "Unanimous answers can be trusted from all 7 panels."),
        ("inconclusive", "Agreement has not been shown to be safe to trust."),
        ("escalate", "Agreement is not enough: even unanimous answers must be checked."),
    ],
)
def test_the_headline_follows_the_verdicts(task, unanimous, headline):
    set_verdicts(task, "escalate", unanimous)
    assert summarise(task).headline == headline


def test_one_bad_category_qualifies_the_headline(task):
    set_verdicts(task, "escalate", "certify")
    task.row("agreement_verdict", "local-west", votes=3, slice="books")["verdict"] = "escalate"
    assert summarise(task).headline.endswith("all 7 panels, with exceptions.")
    assert "When all 3 agree, the panel “local-west” must be escalated in “books”." in findings(task)
    assert next(iter(task.slices("local-west", "category"))) == "books"


def test_one_good_category_is_no_general_trust(task):
    set_verdicts(task, "escalate")
    task.row("agreement_verdict", "local-west", votes=2, slice="books")["verdict"] = "certify"
    assert summarise(task).headline == "Agreement can be trusted only in some cases."
    assert "When 2 of 3 agree, the panel “local-west” can be trusted in “books”." in findings(task)


def test_answers_that_were_not_blind_come_first(task):
    assert "not blind" not in findings(task)
    task.row("discipline_audit", rule=3)["status"] = "fail"
    assert findings(task).startswith("The answers were not blind.")


@pytest.mark.parametrize(
    ("best", "p_value", "said"),
    [
        (0.0, 0.001, "The majority beats the best member for all 7 panels."),
        (1.0, 0.001, "The best member alone beats the majority for all 7 panels, counting tied votes"),
        (0.0, 0.2, "The majority does not clearly beat the best member."),
    ],
)
def test_the_best_member(task, best, p_value, said):
    for row in task.rows("panel_summary"):
        row.update(best_member_accuracy=best, best_member_p_value=p_value)
    assert said in findings(task)


@pytest.mark.parametrize(
    ("collection", "headline", "advice"),
    [
        ("one-model", "There is no panel to audit.", "A correlation needs two models"),
        ("no-labels", "Nothing can be trusted yet", "Give some questions a gold answer"),
        ("trio", "", "Add two models outside the panel"),
    ],
)
def test_without_data_it_says_what_to_collect(odd_warehouse, collection, headline, advice):
    report = report_of(odd_warehouse, Choice(collections=[collection]))
    assert f"<h1>{headline}" in report.page.html
    assert advice in report.page.html
    assert "panel-audit expose" in report.page.html
    assert "None" not in report.page.html


def test_the_newest_collection_opens_the_report_with_its_trend(odd_warehouse):
    report = report_of(odd_warehouse)
    newest = tasks_of(report.data)[0]
    assert newest.facts["collection"] == "a"
    assert [row["collection"] for row in newest.rows("trend", "p1")] == ["c", "b", "a"]
    assert "“p1” were trusted on 2026-08-01, and are to be escalated here." in findings(newest)
    assert "2026-07-01" in report.page.figures["a_choice_p1_trend.svg"]
