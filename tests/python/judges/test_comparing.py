"""Which judge is better, where one goes wrong, and what its runs are worth."""

import random
import shlex

import duckdb
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import panelaudit
from panelaudit.collection.layout import find_collections
from panelaudit.report import advice
from panelaudit.report.data import Choice
from panelaudit.simulate import Judge, Judging, simulate_judges
from panelaudit.warehouse.runner import build_tables
from support.handmade import held_open, lettered, pick, query, write_collection
from support.importing import run
from support.labelling import alike
from support.reports import findings, report_of, task_of
from support.trials import other, write_judged

pytestmark = pytest.mark.slow

N_TRIALS = 100


def outcomes(counts, **fields):
    """Items from counts such as {"10": 41}: on 41 the first judge is right and the second wrong."""
    return [
        {"gold": gold, "said": [other(gold, right == "0") for right in pattern], **fields}
        for pattern, n in counts.items()
        for gold in (["pass", "fail"] * n)[:n]
    ]


def without_a_lean(trial):
    """Two equal judges, whose rare errors gather in documents. Some categories have few documents."""
    rng, items = random.Random(trial), []
    for document in range(60):
        category, error = rng.choice("aaaabbbcd"), rng.choice([0.02, 0.02, 0.02, 0.4])
        for system in "wxyz":
            gold = rng.choice(["pass", "fail"])
            said = [other(gold, rng.random() < error) for _ in range(2)]
            item = {"task_class": trial, "group_id": document, "category": category, "system": system}
            items.append(item | {"gold": gold, "said": said, "output": "x" * rng.randint(1, 99)})
    return items


TWO_PROMPTS = {"11": 300, "01": 41, "10": 26, "00": 33}
LEANING = Judge("j", 0.4, favours={"s3": 1.0}, length_effect=0.6, states_confidence=True)


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    root = tmp_path_factory.mktemp("compared") / "collections"
    write_judged(root / "two", outcomes(TWO_PROMPTS))
    write_judged(root / "clear", outcomes({"111": 200, "100": 40, "101": 10, "110": 10, "011": 8, "000": 9}))
    write_judged(root / "one_document", outcomes({"11": 200, "00": 9}) + outcomes({"10": 30}, group_id="d"))
    # Every dispute is labelled, and one in five of the rest.
    write_judged(
        root / "disputes",
        outcomes({"11": 100, "10": 60, "01": 20}) + alike(200, ["pass"] * 2) + alike(200, ["fail"] * 2),
    )
    rng = random.Random(1)
    many = [
        {"gold": "pass", "said": [other("pass", rng.random() < 0.1 + n / 40) for n in range(12)]}
        for _ in range(200)
    ]
    write_judged(root / "twelve", many + outcomes({"1" * 12: 200}))
    write_collection(root / "exam", *lettered(*["A:AA", "B:BA", "C:C-", "D:_D"] * 10))
    write_judged(root / "null", [item for trial in range(N_TRIALS) for item in without_a_lean(trial)])
    for kind in ("verdicts", "scores"):
        simulate_judges(root / kind, Judging(kind, [LEANING], n_documents=400, n_raters=1, has_texts=True))
    runs = [Judge("steady", run_noise=0), Judge("fickle", 0.1, run_noise=2)]
    simulate_judges(root / "runs", Judging("pairs", runs, n_runs=3, has_texts=True))
    build_tables(
        find_collections(root), root.parent / "warehouse.duckdb", {"n_bootstrap": 20, "n_permutations": 20}
    )
    with held_open(root.parent / "warehouse.duckdb") as tables:
        yield tables


def models_of(compared, collection):
    return compared.rows("judge_comparison", collection=collection, is_panel_a=False, is_panel_b=False)


def test_two_prompts_get_the_paired_test(compared):
    (row,) = models_of(compared, "two")
    assert pick(row, "judge_a judge_b n_questions n_only_a_right n_only_b_right") == (
        "judge-1",
        "judge-0",
        400,
        41,
        26,
    )
    assert row["difference"] == pytest.approx(15 / 400) and row["difference_low"] < 0 < row["difference_high"]
    assert row["uncorrected_p_value"] == pytest.approx(stats.binomtest(41, 67).pvalue)
    found = findings(task_of(compared.warehouse, "two"))["tied_judges"]
    assert found.numbers == {
        "best_judges": ["judge-1", "judge-0"],
        "n_only_a_right": 41,
        "n_only_b_right": 26,
    }
    assert found.is_main and found.details[0].endswith("mends 41 items and breaks 26; that may be chance.")


def test_every_pair_of_judges_and_panels_shares_the_risk(compared):
    rows = compared.rows("judge_comparison", collection="clear")
    holm = multipletests([row["uncorrected_p_value"] for row in rows], method="holm")[1]
    assert len(rows) == 6 and [row["p_value"] for row in rows] == pytest.approx(holm)
    assert all(0 <= row["difference"] < row["difference_high"] for row in rows)
    assert compared.one("task_summary", collection="clear")["best_judges"] == ["judge-0"]


def test_a_lead_in_one_document_is_no_evidence(compared):
    (row,) = models_of(compared, "one_document")
    assert pick(row, "n_only_a_right n_only_b_right p_value is_different") == (30, 0, 1, False)
    assert row["difference_low"] < 0


def test_labels_count_at_their_weights(compared):
    (row,) = models_of(compared, "disputes")
    assert row["n_questions"] == 180 and row["difference"] == pytest.approx(40 / 580)


def test_of_over_ten_only_the_leader_meets_the_rest_and_all_pairs_count(compared):
    rows = compared.rows("judge_comparison", collection="twelve")
    assert len(rows) == 15 and all(row["leading_model"] in pick(row, "judge_a judge_b") for row in rows)
    surest = min(rows, key=lambda row: row["p_value"])
    assert surest["p_value"] == pytest.approx(120 * surest["uncorrected_p_value"])


def test_models_are_compared_only_where_both_have_a_readable_answer(compared):
    (row,) = models_of(compared, "exam")
    assert pick(row, "judge_a n_questions n_only_a_right n_only_b_right") == ("a", 20, 10, 0)


def test_the_reports_command_lists_both_sets(compared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task = task_of(compared.warehouse, "two")
    command = shlex.split(advice.listing_command(task, task.closest_pair))[1:]
    assert run(*command, "-w", compared.warehouse).exit_code == 0
    assert pd.read_csv("differences.csv").right_judge.value_counts().to_dict() == {
        "judge-1": 41,
        "judge-0": 26,
    }
    html = report_of(compared.warehouse, Choice(collections=["two"])).page.html
    assert "only judge-0 got these wrong (41)" in html and "judge-0 got these right (26)" in html


def test_the_differences_of_a_panel_add_up_too(compared):
    row = compared.one("judge_comparison", collection="clear", judge_a="all", judge_b="judge-1")
    sql = "from judge_differences(['all', 'judge-1']) where collection = 'clear'"
    winners = [each["right_judge"] for each in query(compared.warehouse, sql)]
    assert (winners.count("all"), winners.count("judge-1")) == pick(row, "n_only_a_right n_only_b_right")


@pytest.mark.parametrize("names", [["judge-0"], ["judge-0", "nobody"], ["judge-0", "judge-1", "judge-2"]])
def test_differences_need_two_known_judges(compared, names):
    with pytest.raises(duckdb.Error, match="Name two judges"):
        query(compared.warehouse, f"from judge_differences({names})")


def test_equal_judges_and_even_errors_are_seldom_called_different(compared):
    for table, flag in (("judge_comparison", "is_different"), ("judge_leans", "is_clear")):
        rows = compared.rows(table, collection="null")
        assert len({row["task_class"] for row in rows}) == N_TRIALS
        assert len({row["task_class"] for row in rows if row[flag]}) <= 0.05 * N_TRIALS


def test_a_judge_that_flatters_a_system_and_likes_long_outputs_shows(compared):
    def lean(collection, **where):
        row = compared.one("judge_leans", collection=collection, **where)
        return row["is_clear"] and row["value"] > row["other_value"]

    for slice_name in ("s3", "longest"):
        assert lean("verdicts", slice=slice_name, gold="fail")
        assert lean("scores", slice=slice_name, measure="offset")
    assert not lean("verdicts", slice="s3", gold="pass")


def test_each_error_comes_with_its_texts(compared):
    errors = compared.rows("judge_errors", collection="verdicts")
    assert len(errors) == len(compared.rows("answer_grid", collection="verdicts", is_correct=False)) > 0
    for row in errors:
        assert row["verdict"] == other(row["label"])
        assert all(pick(row, "question output reference explanation confidence system"))
    assert errors[0]["output"] in report_of(compared.warehouse, Choice(collections=["verdicts"])).page.html
    assert compared.rows("judge_errors", collection="exam") == []


def test_runs_are_worth_more_where_they_differ(compared):
    rows = {row["runs_of"]: row for row in compared.rows("panel_independence", collection="runs")}
    assert pick(rows["steady"], "n_answered n_split effective_votes") == (600, 0, pytest.approx(1))
    assert rows["fickle"]["n_split"] > 300 and rows["fickle"]["effective_votes"] > 2
    assert compared.one("panel_independence", collection="two")["runs_of"] is None


def test_a_whole_reply_stands_in_for_the_explanation_and_stays_text(tmp_path):
    reply = "The summary <b>invents</b> a date, though it reads well. Verdict: {}"
    said = ["pass", "fail"] * 15
    sheet = pd.DataFrame({"judge_reply": map(reply.format, said), "gold": ["fail", *said[1:]]})
    with panelaudit.audit(sheet, output=tmp_path / "audit") as audit:
        assert audit.judge_errors[["verdict", "explanation"]].values.tolist() == [
            ["pass", reply.format("pass")]
        ]
        assert "&lt;b&gt;invents" in audit.report.read_text("utf-8")


def test_the_real_sheets(shared, tmp_path):
    folder = shared / "data" / "judging"
    with panelaudit.audit(folder / "nq301.csv", output=tmp_path / "nq301") as audit:
        row = audit.judge_comparison.query("judge_a == 'gpt-4' and judge_b == 'bem'").iloc[0]
        assert (row.n_only_a_right, row.n_only_b_right, row.is_different) == (134, 71, True)
    with panelaudit.audit(folder / "xstest.csv", output=tmp_path / "xstest") as audit:
        row = audit.judge_leans.query("slice == 'shortest' and gold != gold").iloc[0]
        assert (round(row.value, 2), round(row.other_value, 2), row.is_clear) == (0.11, 0.21, True)
    with panelaudit.audit(folder / "repeats.csv", output=tmp_path / "repeats", epoch="all") as audit:
        said = " ".join(repr(audit).split())
        assert (
            "count as 1.1 independent votes. They all agree on 43 labelled items, and are wrong on 22" in said
        )
