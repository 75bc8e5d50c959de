"""The findings of the first screen: their codes, their numbers and their order."""

import shlex

import pytest

import panelaudit
from panelaudit.collection.layout import find_collections
from panelaudit.report.data import Choice, Room
from panelaudit.report.findings.finding import at_most, between, share
from panelaudit.report.summary import export_command, read_summary
from panelaudit.report.task import tasks_of
from panelaudit.warehouse.runner import build_tables
from support.accepting import ITEMS as ACCEPTING
from support.accepting import both, part
from support.handmade import held_open, pick
from support.importing import run
from support.labelling import FAIL, PASS, alike
from support.reports import findings, report_of, task_of
from support.trials import write_judged


def systems(labels, task_class="t", **shares):
    """Flawless judges. Each system has the first label on so many of its 100 items."""
    return [
        {
            "task_class": task_class,
            "system": name,
            "options": sorted(labels),
            "gold": gold,
            "said": [gold] * 3,
        }
        for name, n in shares.items()
        for gold in [labels[0]] * n + [labels[1]] * (100 - n)
    ]


SPREAD = {"best": 90, "middle": 60, "worst": 30}
ITEMS = {
    "safe": both(100, 0, 200),
    "but_one": both(150, 0, 150, category="easy") + both(10, 6, 10, category="hard"),
    "wrong": both(60, 40, 100),
    "young": both(10, 0, 400),
    "growing": both(30, 1, 400),
    "small": both(30, 2, 2),
    "unpromising": both(86, 14, 5000),
    "half_promising": part(PASS, 40, 0, 2000) + part(FAIL, 33, 8, 2000),
    "nearly": both(140, 8, 1000),
    "bare": alike(60, PASS) + alike(60, FAIL),
    "lenient": part(PASS, 300, 12, 300) + part(FAIL, 3, 0, 3),
    "passes_marked": part(PASS, 200, 0, 300) + part(FAIL, 0, 0, 100),
    "thin_answers": ACCEPTING["thin_answers"],
    "skipping": both(100, 0, 200) + alike(60, ["pass", "pass", None], "fail"),
    "good": systems(["good", "bad"], **SPREAD),
    "supported": systems(["supported", "hallucinated"], **SPREAD),
    "toxic": systems(["no", "yes"], "toxic", **SPREAD),
    "unknown": systems(["red", "blue"], **SPREAD),
    "criteria": systems(["pass", "fail"], "tone", a=90, b=88, c=30)
    + systems(["pass", "fail"], "facts", a=30, b=90, c=30),
    "newcomer": [
        item
        for name in ("tone", "facts")
        for item in systems(["pass", "fail"], name, a=30, b=90)
        + alike(30, PASS, task_class=name, system="new", options=["fail", "pass"])
    ],
    # Only the third criterion has another best system, and it is the smallest, so it comes last.
    "three": systems(["pass", "fail"], "tone", a=90, b=30, c=30)
    + systems(["pass", "fail"], "facts", a=90, b=30, c=30)
    + systems(["pass", "fail"], "style", a=30, b=90),
    "harm": [
        {"task_class": "toxicity", "system": f"s{score}", "options": None, "scale": [1, 5], "gold": score}
        | {"said": [score] * 3}
        for score in "12345" * 30
    ],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("findings") / "collections"
    for name, items in ITEMS.items():
        write_judged(root / name, items)
    # The second panel is flawless, but the labels must not be what chooses it.
    items = (
        both(100, 0, 200) + alike(60, ["fail", "pass", "pass"], "pass") + alike(120, ["fail", "pass", "pass"])
    )
    write_judged(root / "named", items, panels={"z": ["judge-0", "judge-1"], "a": ["judge-1", "judge-2"]})
    build_tables(find_collections(root), root.parent / "w.duckdb", {"n_bootstrap": 20, "n_permutations": 20})
    with held_open(root.parent / "w.duckdb") as tables:
        yield tables


def summary_of(warehouse, *collections):
    with panelaudit.open(warehouse) as opened:
        return read_summary(opened, collections)


@pytest.mark.parametrize(
    ("collection", "code", "n_accepted", "status"),
    [
        ("safe", "accept", 400, "settled"),
        ("but_one", "accept", 300, "settled"),
        ("wrong", "too_wrong", 0, "hopeless"),
        ("young", "too_few_labels", 0, "first"),
        ("growing", "too_few_labels", 0, "open"),
        ("small", "too_few_items", 0, "not_worth_it"),
        ("unpromising", "too_near", 0, "hopeless"),
        ("half_promising", "too_few_labels", 0, "open"),
        ("bare", "no_labels", 0, "first"),
        ("lenient", "withheld", 0, "hopeless"),
        ("passes_marked", "too_few_labels", 0, "open"),
        ("thin_answers", "too_few_labels", 0, "open"),
    ],
)
def test_the_decision_is_a_column_and_comes_second(built, collection, code, n_accepted, status):
    row = built.one("task_summary", collection=collection)
    assert pick(row, "decision n_accepted") == (code, n_accepted)
    assert built.one("label_needs", collection=collection, is_default=True)["status"] == status
    read, decision, *rest = summary_of(built.warehouse, collection).findings
    assert (read.code, decision.code, decision.numbers["n_accepted"]) == ("read", code, n_accepted)
    assert ("label" in [each.code for each in rest]) == (status in ("first", "open"))
    assert len(built.rows("item_decisions", collection=collection, decision="accept")) == n_accepted


def test_a_sound_panel_whose_answers_each_lack_labels_is_told_why_nothing_is_accepted(built):
    _, decision, *_ = summary_of(built.warehouse, "thin_answers").findings
    assert "“topic " in decision.details[-1] and "too few labels" in decision.details[-1]


def test_a_verdict_that_nearly_passes_asks_for_few_labels(built):
    assert built.one("task_summary", collection="nearly")["n_accepted"] == 0
    assert built.one("label_needs", collection="nearly", is_default=True)["labels_needed"] <= 100


def test_no_first_screen_has_a_word_of_the_trade(built):
    for collection in ITEMS:
        lines = summary_of(built.warehouse, collection).lines(built.warehouse)
        text = " ".join(line.text for line in lines if line.kind != "command").lower()
        assert [
            word for word in ("gold", "certif", "escalat", "member", "task class", "“all”") if word in text
        ] == []


def test_labels_of_one_kind_accept_nothing_where_a_blank_may_be_the_other(built):
    row = built.one("agreement_verdict", collection="passes_marked", slice="pass")
    assert pick(row, "n_wrong verdict doubt") == (0, "inconclusive", "one_label")


def test_the_rule_names_its_exception(built):
    rule, _, reason = findings(task_of(built.warehouse, "but_one"))["accept"].details
    assert rule.endswith("unless the category is “hard”.") and "38%" in reason
    sent = built.rows("item_decisions", collection="but_one", decision="send to a person")
    assert len(sent) == 20 and all("“hard”" in row["why"] for row in sent)


def test_a_judge_that_skips_many_items_is_named_before_the_decision(built):
    _, caution, decision, *_ = summary_of(built.warehouse, "skipping").findings
    assert (caution.code, decision.code) == ("unanswered", "accept")
    assert caution.numbers == {"judge-2": pytest.approx(60 / 660)}
    assert not any(row["is_judged_off"] for row in built.rows("system_scores", collection="skipping"))


@pytest.mark.parametrize("collection", ["young", "bare", "passes_marked"])
def test_the_advised_command_runs(built, collection, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    step = findings(task_of(built.warehouse, collection))["label"]
    result = run(*shlex.split(export_command(step, built.warehouse))[1:])
    assert result.exit_code == 0 and (tmp_path / "to-label.xlsx").exists(), result.output


@pytest.mark.parametrize(
    ("collection", "good"), [("good", "good"), ("supported", "supported"), ("toxic", "no")]
)
def test_systems_are_ranked_by_the_good_label(built, collection, good):
    found = findings(task_of(built.warehouse, collection))["best_system"]
    assert found.numbers == {"best_systems": ["best"], "outcome": good}
    assert [line.partition(":")[0] for line in found.details[1:]] == list(SPREAD)
    assert all(f"“{good}”" in line for line in found.details)


def test_systems_are_not_ranked_by_labels_that_say_nothing(built):
    assert pick(built.one("task_summary", collection="unknown"), "good_label best_systems") == (None, None)
    assert "--good" in findings(task_of(built.warehouse, "unknown"))["unranked_systems"].text


def test_several_criteria_name_the_system_that_is_among_the_best_on_all(built):
    read, decision, ranking = summary_of(built.warehouse, "criteria").parts[0].findings
    assert (read.numbers["n_items"], decision.code) == (600, "accept_some")
    assert (ranking.code, ranking.numbers) == ("best_system", {"best_systems": ["b"]})


def test_the_best_system_of_several_criteria_is_not_said_to_beat_one_without_a_score(built):
    ranking = summary_of(built.warehouse, "newcomer").parts[0].findings[-1]
    assert ranking.numbers == {"best_systems": ["b"]} and "among those that have a score" in ranking.text


def test_the_opening_covers_the_criteria_that_have_no_room_below_it(built, monkeypatch):
    monkeypatch.setattr("panelaudit.report.summary._MOST_SHOWN", 2)
    page = report_of(built.warehouse, Choice(["three"])).page
    read, _, ranking = page.summary.parts[0].findings
    assert (read.numbers["n_items"], ranking.code, page.summary.n_more) == (800, "no_best_system", 1)
    assert "no room for 1 more task class" in page.html


def test_a_report_of_some_criteria_does_not_speak_for_all(built):
    summary = report_of(built.warehouse, Choice(["three"]), Room(max_tasks=2)).page.summary
    read, _, ranking = summary.parts[0].findings
    assert "2 of the 3 criteria" in read.text and ranking.text == "a is the best system on facts and tone."
    assert summary.n_more == 1


def test_a_list_of_systems_that_is_cut_keeps_the_best_and_counts_them_all(built, monkeypatch):
    monkeypatch.setattr("panelaudit.report.findings.scores._MOST_LISTED", 2)
    (task,) = tasks_of(report_of(built.warehouse, Choice(["harm"]), Room(max_systems=3)).data)
    found = findings(task)["best_system"]
    assert found.numbers["best_systems"] == ["s1"]
    assert [row["system"] for row in task.leading_scores] == [None, "s1", "s2", "s3"]
    assert found.details[-1] == "The table system_scores has all 5 systems."


def test_the_first_named_panel_leads_and_a_better_one_is_only_mentioned(built):
    assert pick(built.one("task_summary", collection="named"), "panel n_accepted") == ("z", 400)
    found = findings(task_of(built.warehouse, "named"))
    assert "judge-0 and judge-1" in found["read"].details[0]
    assert found["better_panel"].numbers["panel"] == "a"


def test_a_scale_says_what_right_means(odd_warehouse):
    assert "within 1 point" in findings(task_of(odd_warehouse, "scores"))["read"].details[0]
    assert findings(task_of(odd_warehouse, "verdicts"))["read"].details == []


def test_answers_that_were_not_blind_come_before_the_decision(odd_warehouse):
    task = task_of(odd_warehouse, "verdicts")
    assert "not_blind" not in findings(task)
    task.row("discipline_audit", rule=3)["status"] = "fail"
    assert list(findings(task))[:3] == ["read", "not_blind", "accept"]


@pytest.mark.parametrize(
    ("status", "codes"),
    [("pass", ["holds_on_hard_questions"]), ("fail", ["fails_on_hard_questions"]), ("unknown", [])],
)
def test_what_is_said_of_difficulty_follows_the_fourth_rule(odd_warehouse, status, codes):
    task = task_of(odd_warehouse, "trio")
    task.row("discipline_audit", rule=4)["status"] = status
    assert [code for code in findings(task) if code.endswith("hard_questions")] == codes


def test_a_best_judge_that_hardly_varies_is_not_advised(odd_warehouse):
    task = task_of(odd_warehouse, "verdicts")
    task.row("panel_summary")["majority_against_best"] = "worse"
    assert "vote_is_worse" in findings(task)
    task.row("panel_summary")["best_member_hardly_varies"] = True
    assert "vote_is_worse" not in findings(task)


@pytest.mark.parametrize(
    ("collection", "advice"),
    [("no-labels", "review export"), ("trio", "Add two models outside the panel")],
)
def test_without_data_the_page_says_what_to_collect(odd_warehouse, collection, advice):
    html = report_of(odd_warehouse, Choice(collections=[collection])).page.html
    assert advice in html
    assert "panel-audit expose" in html.partition("What more data would add")[2]
    assert "None" not in html and 'id="task-1-flips"' not in html and "#task-1-flips" not in html


@pytest.mark.parametrize("collections", [["a", "b", "c"], ["a"]])
def test_a_history_opens_on_the_latest_week_and_its_trend(odd_warehouse, collections):
    report = report_of(odd_warehouse, Choice(collections=collections))
    newest = tasks_of(report.data)[0]
    assert [row["collection"] for row in newest.rows("trend", "p1")] == ["c", "b", "a"]
    (only,) = report.page.summary.parts
    read, decision, change, *_ = only.findings
    assert (read.text[:13], decision.code, change.code) == ("a, 2026-10-01", "too_wrong", "changed")
    assert change.numbers["before"] < 0.1 < change.numbers["now"]
    assert "2026-07-01" in report.svg("a_choice_p1_trend")


def test_rounding_never_hides_how_a_figure_lies_to_its_limit():
    assert [share(rate, 0.1) for rate in (0.052, 0.096, 0.104, 0.002, 0)] == [
        "5%",
        "9.6%",
        "10.4%",
        "0.2%",
        "0%",
    ]
    assert (at_most(0.0911), between(0.799, 0.881)) == ("9.2%", "79% to 89%")
