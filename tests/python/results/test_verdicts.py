from hashlib import md5

import pytest
from pytest import approx
from scipy.stats import binomtest

from support.handmade import pick


def statuses(tables, collection):
    return [row["status"] for row in tables.rows("discipline_audit", collection=collection)]


def test_three_judges_are_judged_by_the_kind_of_item_that_is_unlabelled(cases):
    rows = cases.rows("agreement_verdict", collection="three_judges", slice_kind="all")
    assert [pick(row, "votes n_questions n_wrong n_unlabelled verdict") for row in rows] == [
        (2, 50, 25, 2, "escalate"),
        (3, 200, 3, 1000, "inconclusive"),
    ]
    # Only passes are unlabelled, so the 97 flawless fails do not speak for them.
    assert rows[1]["doubt"] == "too_few_labels" and 50 < rows[1]["labels_needed"] < 200
    summary = cases.one("panel_summary", collection="three_judges")
    assert summary["unlabelled_error_rate"] == approx((2 * 25 / 50 + 1000 * 3 / 103) / 1002)
    assert summary["is_mix_shifted"]
    # The 103 unanimous passes stand for 1,103 questions, and the 50 split votes for 52.
    assert summary["majority_accuracy"] == approx(1 - (1103 * 3 / 103 + 26) / 1252)
    assert summary["commonest_gold_accuracy"] == approx((1103 * 100 / 103 + 26) / 1252)
    # 409 of 750 verdicts say "pass", and the 50 split items have one agreeing pair in three.
    by_chance = (409 / 750) ** 2 + (341 / 750) ** 2
    assert summary["fleiss_kappa"] == approx(((200 + 50 / 3) / 250 - by_chance) / (1 - by_chance))


def test_judges_that_always_pass_are_not_certified_and_their_false_passes_show(cases):
    for table in ("agreement_verdict", "escalation_policy"):
        assert "certify" not in {row["verdict"] for row in cases.rows(table, collection="lenient_judges")}
    bad_items = cases.one("consensus_error_by_gold", collection="lenient_judges", gold="fail")
    assert pick(bad_items, "n_questions unanimous_wrong_rate") == (20, 1)


def test_tied_groups_have_one_vote_and_an_answer_beats_refusals(cases):
    is_lot_lost = md5(b"t0B").digest() < md5(b"t0A").digest()
    rows = cases.rows("agreement_verdict", collection="tied_votes", slice_kind="all")
    assert [pick(row, "votes n_questions n_wrong") for row in rows] == [
        (1, 2, is_lot_lost),
        (2, 1, 0),
        (3, 1, 0),
    ]
    row = cases.one("panel_summary", collection="tied_votes")
    assert pick(row, "majority_accuracy ties_to_best_accuracy") == (1 - is_lot_lost / 4, 1)


def test_unresolved_answers_cannot_flatter_a_verdict(cases):
    row = cases.one("agreement_verdict", collection="unresolved_doubts")
    assert pick(row, "n_questions n_wrong n_unresolved verdict") == (500, 0, 150, "inconclusive")
    policies = cases.rows("escalation_policy", collection="unresolved_doubts")
    assert {pick(row, "p_replicated verdict") for row in policies} == {(1, "inconclusive")}


def test_without_labels_nothing_is_concluded(cases):
    rows = cases.rows("agreement_verdict", collection="no_labels")
    assert {pick(row, "n_questions error_rate verdict") for row in rows} == {(0, None, "inconclusive")}
    assert pick(cases.one("panel_summary", collection="no_labels"), "n_unlabelled unlabelled_error_rate") == (
        2,
        None,
    )


@pytest.mark.parametrize(
    ("category", "n_wrong", "n"), [(None, 42, 188), ("natural", 2, 70), ("neighbor", 23, 47)]
)
def test_the_slices_of_llmbar_share_the_five_percent(real, category, n_wrong, n):
    row = real.one("agreement_verdict", collection="llmbar", panel="three-vendors", votes=3, slice=category)
    interval = binomtest(n_wrong, n).proportion_ci(0.99 if category else 0.95, "wilson")
    assert pick(row, "n_wrong n_questions") == (n_wrong, n)
    # A few of the unanimous questions are copies, which widen the interval on all of them a little.
    assert pick(row, "error_low error_high") == approx(tuple(interval), abs=1e-7 if category else 1e-3)


def test_no_labels_are_asked_for_where_none_is_left(real):
    assert {row["labels_needed"] for row in real.rows("agreement_verdict", collection="mmlu-pro")} == {None}
    near = real.one("agreement_verdict", collection="mmlu-pro", panel="us", votes=3, slice=None)
    assert near["doubt"] == "too_near" and "too near the limit" in near["reason"]
    few = real.one("agreement_verdict", collection="llmbar", panel="three-vendors", votes=3, slice="natural")
    assert few["doubt"] == "too_few_questions" and "Nothing is left to label" in few["reason"]


def test_unread_answers_counted_as_wrong_change_a_models_place(real):
    row = real.one("model_summary", collection="mmlu-pro", model="Qwen1.5-72B-Chat")
    assert pick(row, "accuracy strict_accuracy") == approx((0.579, 0.472), abs=5e-4)


def test_the_best_judge_of_llmbar_beats_the_majority(real):
    row = real.one("panel_summary", collection="llmbar", panel="three-vendors")
    assert row["best_member_accuracy"] > row["majority_accuracy_high"]
    assert row["best_member_p_value"] < 0.001


def test_a_high_lift_on_mostly_wrong_answers_is_no_certificate(real):
    row = real.one("escalation_policy", collection="ikp16", panel="frontier", quintile=1)
    assert row["lift"] > 2
    assert pick(row, "ranking verdict") == ("leave_panel_out", "escalate")


def test_each_rule_can_pass_and_fail(cases):
    assert statuses(cases, "disciplined") == ["pass", "pass", "unknown", "pass"]
    assert statuses(cases, "undisciplined") == ["fail"] * 4
    assert statuses(cases, "three_judges")[2:] == ["unknown", "unknown"]
    assert "quintile 1, 2 " in cases.one("discipline_audit", collection="undisciplined", rule=4)["evidence"]


def test_the_papers_figures_stand_beside_the_users(cases):
    row = cases.one("paper_comparison", collection="paper_conformity", figure="direct_reverse_p_value")
    assert row["value"] == approx(row["paper_value"], abs=1e-6)
    assert cases.one("paper_comparison", collection="one_model", figure="lift_q1")["value"] is None


@pytest.mark.parametrize(
    ("collection", "figure", "subject", "published"),
    [
        ("ikp16", "open_unanimous_error", "us", (None, 0.003, 0.049)),
        ("ikp16", "open_unanimous_error", "us-local", (None, 0.015, 0.046)),
        ("ikp16", "lift_q2", "frontier", (0.82, 0.51, 1.21)),
        ("ikp16", "lift_q2", "cn-local", (0.94, None, None)),
        ("ikp16", "phi_max", "frontier", (0.395, None, None)),
        ("ikp16", "phi_max", "all", (0.728, None, None)),
        ("ikp16", "phi_max", "local", (None, None, None)),
        ("ikp16", "phi_mean_within_tier", "local", (0.35, None, None)),
        ("ikp100", "phi_max", "pairwise", (0.728, None, None)),
        ("mmlu-pro", "choice_unanimous_error", "us", (None, 0.04, 0.079)),
    ],
)
def test_like_stands_beside_like(real, collection, figure, subject, published):
    row = real.one("paper_comparison", collection=collection, figure=figure, subject=subject)
    assert pick(row, "paper_value paper_low paper_high") == published


def test_a_tiers_mean_is_over_its_pairs_on_the_questions_that_all_share(real):
    pairs = real.rows("error_correlation", collection="ikp16", scope="all", tier_a="local", tier_b="local")
    row = real.one("paper_comparison", collection="ikp16", figure="phi_mean_within_tier", subject="local")
    assert len(pairs) == 21 and row["value"] == approx(sum(pair["phi"] for pair in pairs) / 21)
