"""The commands that read a warehouse of judges."""

import json
import shutil
from itertools import combinations

import numpy as np
import pytest

from panelaudit.collection.rows import read_kind, write_csv
from panelaudit.decide.labelled import Selection, read_warehouse
from panelaudit.decide.recommend.answers import load_answers
from panelaudit.decide.recommend.figures import outcomes
from panelaudit.files.tables import read_table
from panelaudit.report.data import Choice
from panelaudit.report.verdicts import summary_sentences
from panelaudit.rules.macros import render
from panelaudit.warehouse.files import connect
from support.importing import run
from support.reports import report_of


def scorecard(judged, collection):
    return report_of(judged.warehouse, Choice(collections=[collection])).page.html


def test_the_scorecard_names_the_best_the_flat_and_the_leaning(judged):
    assert judged.one("task_summary", collection="scores")["best_judges"] == ["sharp"]
    scores = scorecard(judged, "scores")
    assert "whatever the accuracy: flat" in scores and "with a handicap of 0.1, sharp" in scores
    assert [row["model"] for row in judged.rows("position_bias", collection="pairs", is_leaning=True)] == [
        "kind"
    ]
    assert "kind leans to the first slot" in scorecard(judged, "pairs")
    assert "Items on which people tie" in scorecard(judged, "raters")


def test_a_best_member_that_a_constant_matches_is_not_advised(judged):
    summary = judged.one("panel_summary", collection="lenient")
    assert "does not beat a constant, so do not use it alone" in summary_sentences(summary)[0]


def recommended(judged, collection, size):
    result = run("recommend", "-w", judged.warehouse, "--collection", collection, "--size", size, "--json")
    return json.loads(result.output)["task_classes"][0]


def test_recommend_advises_no_judge_that_hardly_varies_or_fails_the_constant(judged):
    advice = recommended(judged, "scores", 3)
    assert any("one answer: flat" in note for note in advice["notes"])
    assert all("flat" not in panel["models"] for rule in advice["rules"] for panel in rule["panels"][:2])
    assert {rule["finding"] for rule in recommended(judged, "scores", 4)["rules"]} == {"no_panel"}
    findings = {rule["finding"] for rule in recommended(judged, "lenient", 2)["rules"]}
    assert findings == {"no_better_than_constant"}


@pytest.mark.parametrize("size", [2, 3, 4])
def test_the_searchs_median_vote_is_the_warehouses(judged, size):
    with connect(judged.warehouse) as connection:
        answers = load_answers(connection, "scores", "quality", 1)
        for members in combinations(range(4), size):
            votes = connection.execute(
                "with members as (select 'scores' as collection, 'quality' as task_class, 'p' as panel,"
                f" unnest(?) as model, {size} as n_members),"
                + render("cells as ({{ panel_cells('members', 'answer_grid') }})")
                + render(" select votes, is_right from ({{ panel_questions('cells') }})")
                + " join questions using (collection, question_id)"
                + " order by md5('1:' || group_id), question_id",
                [[answers.models[member] for member in members]],
            ).fetchnumpy()
            for rule, needed in (("majority", size // 2 + 1), ("unanimity", size)):
                accepted, right, _, unknown = outcomes(answers, list(members), slice(None), rule)
                assert np.array_equal(accepted, votes["votes"] >= needed) and not unknown.any()
                assert np.array_equal(right, accepted & votes["is_right"])


def test_a_score_comes_back_through_a_review_sheet(judged, tmp_path):
    folder = shutil.copytree(judged.warehouse.parent / "collections" / "gold_off_scale", tmp_path / "c")
    sheet = tmp_path / "sheet.csv"
    run("review", "export", "-w", judged.warehouse, "--collection", "gold_off_scale", "-o", sheet)
    (row,) = (row for _, row in read_table(sheet) if row["kind"] == "unlabelled")
    assert row["options"] == "A score from 1 to 5"
    for gold, exit_code in (("6", 1), ("4,5", 0)):
        write_csv(sheet, list(row), [row | {"new_gold": gold}])
        assert run("review", "import", sheet, folder, "--reviewer", "r").exit_code == exit_code
    assert [review["gold"] for review in read_kind(folder, "reviews")] == ["4.5"]


@pytest.mark.parametrize("collection", ["scores", "pairs"])
def test_the_routers_vote_is_the_warehouses(judged, collection):
    with connect(judged.warehouse) as connection:
        labelled, _ = read_warehouse(connection, Selection(), collection)
        rows = connection.execute(
            "select question_id, votes, coalesce(rules.score_text(rules.score_of(answer_key)), answer_key)"
            " from internal.int_panel_questions where collection = ? and votes > 1",
            [collection],
        ).fetchall()
    ballots = [each.ballot for each in labelled.examples if each.ballot.votes > 1]
    assert sorted((each.case.question_id, each.votes, each.answer) for each in ballots) == sorted(rows) != []


def test_recommend_splits_between_groups(judged):
    with connect(judged.warehouse) as connection:
        n_choosing = load_answers(connection, "scores", "quality", 1).n_choosing
        groups = connection.execute(
            "select group_id from questions where collection = 'scores' order by md5('1:' || group_id)"
        ).fetchall()
    assert set(groups[:n_choosing]).isdisjoint(groups[n_choosing:]) and 2 * n_choosing == len(groups)
