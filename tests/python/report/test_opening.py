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
        row["is_taken_out"] = False


def findings(task):
    return " ".join(" ".join(finding).strip() for finding in summarise(task).points)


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
    task.row("agreement_verdict", "local-west", votes=3, slice="books")["is_taken_out"] = True
    assert summarise(task).headline.endswith("all 7 panels, with exceptions.")
    assert "When all 3 agree, the panel “local-west” must be escalated in “books”." in findings(task)
    assert next(iter(task.slices("local-west", "category"))) == "books"


def test_one_good_category_is_no_general_trust(task):
    set_verdicts(task, "escalate")
    task.row("agreement_verdict", "local-west", votes=2, slice="books")["verdict"] = "certify"
    assert summarise(task).headline == "Agreement can be trusted only in some cases."
    assert "When 2 of 3 agree, the panel “local-west” can be trusted in “books”." in findings(task)


@pytest.mark.parametrize(
    ("two", "one", "said"),
    [
        (
            "escalate",
            "escalate",
            "Escalate when members disagree. The panel’s answer is then wrong 20.0% to 70.0%",
        ),
        ("inconclusive", "inconclusive", "Whether a split vote can be trusted is not yet known."),
        (
            "inconclusive",
            "escalate",
            "must be escalated: their answer is wrong 70.0% of the time. The verdict on",
        ),
        ("certify", "escalate", "Some answers short of unanimous can be trusted for all 7 panels."),
    ],
)
def test_what_is_said_of_split_votes_follows_their_verdicts(task, two, one, said):
    for votes, verdict, rate in ((2, two, 0.2), (1, one, 0.7)):
        for row in task.rows("agreement_verdict", votes=votes):
            row.update(verdict=verdict, error_rate=rate)
    assert said in findings(task)
    assert ("Escalate when members disagree" in findings(task)) == (two == one == "escalate")


def test_a_range_of_errors_says_which_panels_it_covers(task):
    assert "When all members agree" in findings(task)
    task.unanimous("local-west")["error_rate"] = None
    assert "When all members of 6 of the 7 panels agree" in findings(task)


@pytest.mark.parametrize(
    ("statuses", "said"),
    [
        (["pass"] * 7, "holds at every level"),
        (["pass"] * 6 + ["unknown"], "hard questions is not yet known for 1 of the 7 panels"),
        (["unknown"] * 5 + ["fail"] * 2, "wrong too often for 2 of the 7 panels"),
        (["pass"] * 6 + [None], None),
    ],
)
def test_what_is_said_of_difficulty_follows_the_fourth_rule(task, statuses, said):
    for row, status in zip(task.rows("discipline_audit", rule=4), statuses, strict=True):
        row["status"] = status
    assert (said or "") in findings(task)
    assert ("holds at every level" in findings(task)) == (set(statuses) == {"pass"})


def test_luck_is_named_only_among_many_panels_of_which_one_is_trusted(task):
    for n_panels, verdict, is_said in (
        (19, "certify", False),
        (20, "escalate", False),
        (20, "certify", True),
    ):
        task.facts["n_panels"] = n_panels
        set_verdicts(task, "escalate", verdict)
        assert ("some pass by luck" in findings(task)) == is_said


def test_the_labels_are_doubted_only_for_more_than_a_wide_interval(task):
    set_verdicts(task, "escalate")
    for doubt, is_said in (("too_few_labels", False), ("lenient", True)):
        task.unanimous("local-west").update(verdict="inconclusive", doubt=doubt)
        assert ("cannot vouch for the unanimous answers of 1 of the 7" in findings(task)) == is_said


def test_a_best_member_that_hardly_varies_is_not_advised(task):
    for row in task.rows("panel_summary"):
        row.update(best_member_accuracy=1.0, best_member_p_value=0.001, best_member_hardly_varies=True)
    assert "no judge to use alone for all 7 panels" in findings(task)
    assert "alone beats the majority" not in findings(task)


def test_answers_that_were_not_blind_come_first(task):
    assert "not blind" not in findings(task)
    task.row("discipline_audit", rule=3)["status"] = "fail"
    assert findings(task).startswith("The answers were not blind.")


@pytest.mark.parametrize(
    ("best", "p_value", "said"),
    [
        (0.0, 0.001, "The majority beats the best member for all 7 panels."),
        (1.0, 0.001, "The best member alone beats the majority for all 7 panels. That counts tied votes"),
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
        ("no-labels", "Nothing can be trusted yet", "Give some questions a gold answer"),
        ("trio", "", "Add two models outside the panel"),
    ],
)
def test_without_data_it_says_what_to_collect(odd_warehouse, collection, headline, advice):
    report = report_of(odd_warehouse, Choice(collections=[collection]))
    assert f"<h1>{headline}" in report.page.html
    assert advice in report.page.html
    assert "panel-audit expose" in report.page.html.partition("What more data would add")[2]
    assert "None" not in report.page.html and "No data" not in report.page.html
    assert 'id="task-1-flips"' not in report.page.html and "#task-1-flips" not in report.page.html


def test_the_newest_collection_opens_the_report_with_its_trend(odd_warehouse):
    report = report_of(odd_warehouse, Choice(collections=["a", "b", "c"]))
    newest = tasks_of(report.data)[0]
    assert newest.facts["collection"] == "a"
    assert [row["collection"] for row in newest.rows("trend", "p1")] == ["c", "b", "a"]
    assert "“p1” were trusted on 2026-08-01, and are to be escalated here." in findings(newest)
    assert "2026-07-01" in report.svg("a_choice_p1_trend")
