"""Each step of the rule for what to accept, on a collection in which that step decides."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq

from panelaudit.decide.recommend import Request, recommend
from panelaudit.warehouse.files import connect
from support.handmade import pick, query

SHARES = np.array([0.2, 0.4, 0.6, 0.8])


def evidence(k, n, limit):
    return np.mean(SHARES**k * ((1 - SHARES * limit) / (1 - limit)) ** (n - k), axis=-1)


def bound(k, n, risk):
    return brentq(lambda limit: evidence(k, n, limit) - 1 / risk, 1e-6, 0.45)


def row_of(built, collection, name=None, votes=3):
    return built.one("agreement_verdict", collection=collection, votes=votes, slice=name)


def accepted(built, collection):
    return built.one("acceptance", collection=collection)


@pytest.mark.parametrize(
    ("k", "n", "risk"), [(0, 50, 0.03), (4, 200, 0.03), (30.5, 400, 0.001), (9, 31, 0.4)]
)
def test_the_bound_is_the_smallest_limit_that_passes(built, k, n, risk):
    (row,) = query(built.warehouse, "select internal.least_limit($1 / $2, $2, $3) as bound", k, n, risk)
    assert evidence(k, n, row["bound"] - 1e-8) < 1 / risk <= evidence(k, n, row["bound"])


def test_looking_after_every_label_keeps_within_the_risk(built):
    sql = """select max(k) filter (where internal.evidence(k / n, n, 0.1) >= 1 / 0.03) as most_wrong
             from range(1, 1501) as sizes (n), range(151) as counts (k) where k <= n group by n order by n"""
    most = [-1 if row["most_wrong"] is None else row["most_wrong"] for row in query(built.warehouse, sql)]
    n_wrong = (np.random.default_rng(1).random((3000, 1500)) < 0.1).cumsum(axis=1)
    assert 0.01 < (n_wrong <= most).any(axis=1).mean() <= 0.035


@pytest.mark.parametrize("rate", [0.01, 0.03, 0.05, 0.07])
def test_the_planned_size_passes_about_four_times_in_five(built, rate):
    (row,) = query(built.warehouse, "select ceil(internal.size_to_certify(?, 0.1, 0.03))::int as n", rate)
    n_wrong = np.random.default_rng(1).binomial(row["n"], rate, (4000, 1))
    assert 0.75 < np.mean(evidence(n_wrong, row["n"], 0.1) >= 1 / 0.03) < 0.88


def test_a_band_gets_three_percent_and_its_slices_share_two(built):
    assert row_of(built, "safe")["error_bound"] == approx(bound(4, 200, 0.03))
    assert row_of(built, "safe", "pass")["error_bound"] == approx(bound(2, 100, 0.02 / 2))
    assert row_of(built, "one_good_category", "good")["error_bound"] == approx(bound(0, 200, 0.02 / 2 / 2))
    trio = built.one("agreement_verdict", collection="two_trios", panel="auto-1", slice=None)
    assert trio["error_bound"] == approx(bound(4, 200, 0.03 / 2))


def test_acceptance_quotes_the_certificate(built):
    figures = pick(accepted(built, "safe"), "n_unlabelled n_accepted error_rate error_bound n_acceptable")
    assert figures == approx((960, 800, 0.02, bound(4, 200, 0.03), 1000))


def test_acceptance_counts_what_the_votes_list(built):
    sql = """select collection, task_class, panel, n_accepted,
                 count(*) filter (where is_accepted and status = 'unlabelled') as n_listed,
                 error_rate <= error_bound and error_bound <= max_error as is_within
             from acceptance join panel_votes using (collection, task_class, panel) group by all"""
    rows = query(built.warehouse, sql)
    assert all(row["n_accepted"] == row["n_listed"] for row in rows)
    assert {row["is_within"] for row in rows if row["n_accepted"]} == {True}


def test_labelled_passes_do_not_vouch_for_unlabelled_fails(built):
    row = row_of(built, "passes_labelled")
    assert row["error_high"] < 0.1 < row["error_bound"] and row["doubt"] == "riskier_rest"
    assert "the 70 unlabelled ones are of kinds that are wrong about 33.3% of the time" in row["reason"]
    assert pick(accepted(built, "passes_labelled"), "n_accepted error_rate error_bound") == (0, None, None)


@pytest.mark.parametrize(
    ("collection", "name", "n_accepted", "said"),
    [
        ("bad_fails", "fail", 800, "wrong about 20.0% of the time"),
        ("rare_fails", "fail", 800, "until 10 of them have a label"),
        ("bad_system", "weak", 800, "wrong about 20.0% of the time"),
        ("new_system", "new", 800, "until some of them have a label"),
        ("bad_fails_of_category", "fail", 800, "wrong about 54.5% of the time"),
    ],
)
def test_a_doubtful_slice_is_taken_out_of_a_certified_band(built, collection, name, n_accepted, said):
    assert row_of(built, collection)["verdict"] == "certify"
    (row,) = built.rows("agreement_verdict", collection=collection, is_taken_out=True)
    assert row["slice"] == name and said in row["reason"]
    assert accepted(built, collection)["n_accepted"] == n_accepted


def test_the_figures_are_not_flattered_by_a_system_that_was_taken_out(built):
    assert accepted(built, "bad_system")["error_rate"] == approx(8 / 420)


def test_a_slice_is_accepted_on_its_own_certificate(built):
    assert row_of(built, "one_good_category")["verdict"] == "inconclusive"
    figures = pick(accepted(built, "one_good_category"), "n_accepted error_bound")
    assert figures == (400, row_of(built, "one_good_category", "good")["error_bound"])


def test_the_rule_stops_at_the_first_band_that_is_not_certified(built):
    row = row_of(built, "safe_splits", votes=2)
    assert row["error_bound"] < 0.1 and pick(row, "verdict doubt") == ("inconclusive", "not_reached")
    assert accepted(built, "safe_splits")["n_accepted"] == 0


def test_flawless_judges_whose_answers_each_lack_labels_are_not_turned_down(built):
    assert row_of(built, "thin_answers")["verdict"] == "certify"
    summary = built.one("task_summary", collection="thin_answers")
    assert pick(summary, "decision n_accepted") == ("too_few_labels", 0)
    assert built.one("label_needs", collection="thin_answers", purpose="accept")["status"] == "open"


def test_an_error_near_the_limit_asks_for_no_labels(built):
    row = row_of(built, "near_limit")
    assert pick(row, "doubt labels_needed") == ("too_near", None) and "--max-error" in row["reason"]


@pytest.mark.parametrize(
    ("collection", "facet", "said"),
    [
        ("first_rows", "position", "--random-labels"),
        ("top_of_each", "position", "away from the labelled rows"),
        ("sure_labelled", "confidence", "with low confidence"),
        ("all_but_least_sure", "confidence", "at confidences that no label has"),
        ("half_of_the_surer", "confidence", "at confidences that no label has"),
    ],
)
def test_labels_from_one_stretch_do_not_speak_for_the_rest(built, collection, facet, said):
    row = row_of(built, collection)
    assert row["doubt"] == "unseen" and said in row["reason"]
    assert built.one("panel_summary", collection=collection)["labels_differ_in"] == [facet]
    assert accepted(built, collection)["n_accepted"] == 0


@pytest.mark.parametrize(
    "collection", ["random_rows", "stated_random", "one_text", "short_outputs", "one_output"]
)
def test_random_labels_are_taken_as_they_are(built, collection):
    assert pick(accepted(built, collection), "n_accepted error_bound") == approx((800, bound(4, 200, 0.03)))


@pytest.mark.parametrize(
    "collection", ["thirteen_documents", "thirteen_copied", "thirteen_outputs", "thirteen_instructed"]
)
def test_a_certificate_needs_labels_in_thirty_groups(built, collection):
    row = row_of(built, collection)
    assert pick(row, "doubt error_bound") == ("too_few_groups", approx(3 / 13))
    assert "until 17 more groups" in row["reason"] and 17 <= row["labels_needed"] <= 70


@pytest.mark.parametrize("collection", ["crowded_documents", "giant_document"])
def test_groups_count_by_their_size_and_by_their_share_of_the_labels(built, collection):
    row = row_of(built, collection)
    assert row["doubt"] == "too_few_groups" and "drawn at random from all the groups" in row["reason"]
    assert row["labels_needed"] and accepted(built, collection)["n_accepted"] == 0


def test_random_labels_beside_labelled_stretches_speak_for_the_rest_alone(built):
    row = accepted(built, "top_and_random")
    assert row["n_accepted"] == 2500 and bound(0, 100, 0.03) <= row["error_bound"] < bound(0, 85, 0.03)


def test_whole_documents_that_were_drawn_at_random_are_no_stretch(built):
    assert built.one("panel_summary", collection="forty_documents")["labels_differ_in"] == []
    assert pick(accepted(built, "forty_documents"), "n_accepted error_bound") == approx((600, 3 / 40))


def test_copies_are_told_apart_by_text_metadata_and_not_by_numbers(built):
    sql = "select count(*) as n from questions where collection = 'other_outputs' group by group_id"
    assert [row["n"] for row in query(built.warehouse, sql)] == [2] * 500


@pytest.mark.parametrize(
    ("collection", "n_errors"),
    [("raters_tie", 15), ("reviewers_tie", 15), ("cannot_tell", 15), ("tie_of_others", 30)],
)
def test_a_tie_is_half_an_error_where_the_panel_sides_with_one_half(built, collection, n_errors):
    row = row_of(built, collection, "pass")
    assert pick(row, "n_questions n_wrong n_disputed error_rate") == (
        100,
        2,
        30,
        approx((2 + n_errors) / 130),
    )
    assert pick(accepted(built, collection), "n_unlabelled n_accepted") in {(770, 0), (770, 400)}
    assert not built.rows("panel_votes", collection=collection, answer="pass", is_accepted=True)


def test_scores_are_certified_only_if_they_follow_the_gold(built):
    blind, seeing = row_of(built, "blind_scores"), row_of(built, "seeing_scores")
    assert blind["n_wrong"] == seeing["n_wrong"] == 0
    assert (blind["doubt"], seeing["verdict"]) == ("uncorrelated", "certify")


def test_the_scorecard_weighs_its_labels(built):
    """All 1,000 passes are labelled and right. The 30 labelled fails stand for 100, and a third are wrong."""
    judge = {"collection": "passes_labelled", "judge": "judge-0"}
    row, missed = built.one("judge_quality", **judge), 100 / 3
    by_chance = (1000 * (1000 + missed) + 100 * (100 - missed)) / 1100**2
    assert pick(row, "n_questions accuracy") == (1030, approx(1 - missed / 1100))
    assert row["kappa"] == approx((row["accuracy"] - by_chance) / (1 - by_chance))
    assert row["accuracy_low"] < row["accuracy"] < row["accuracy_high"] < 1020 / 1030
    passes = built.one("class_errors", **judge, gold="pass")
    assert pick(passes, "n_gold n_caught recall") == (1010, 1000, approx(1000 / (1000 + missed)))
    assert passes["recall_high"] - passes["recall_low"] > 0.035


@pytest.mark.parametrize(
    ("collection", "doubt"),
    [("seeing_scores", None), ("blind_scores", "uncorrelated"), ("ranked_ties", "disputed")],
)
def test_the_verdicts_by_difficulty_and_the_search_share_these_doubts(built, collection, doubt):
    assert {row["doubt"] for row in built.rows("escalation_policy", collection=collection)} == {doubt}
    with connect(built.warehouse) as connection:
        (task,) = recommend(connection, Request(), collection)["task_classes"]
    assert (task["rules"][1]["panels"][0]["verdict"] == "certify") == (doubt is None)
