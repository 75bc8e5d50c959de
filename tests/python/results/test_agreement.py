"""Unanimous error, error correlation and conformity."""

import numpy as np
from pytest import approx
from scipy.stats import binomtest

from support.handmade import pick, query


def test_unanimous_error_beside_chance(cases):
    row = cases.one("consensus_error", collection="undisciplined")
    assert pick(row, "n_questions n_unanimous n_unanimous_wrong n_confident_wrong") == (80, 80, 20, None)
    assert row["expected_rate"] == approx(0.25**3 / 3**2)
    assert row["excess"] == approx(144)


def test_open_form_has_a_bracket_and_no_chance_rate(cases):
    row = cases.one("consensus_error", collection="codings")
    assert pick(row, "n_unanimous_wrong n_unanimous_wrong_upper expected_rate") == (1, 2, None)


def test_a_panel_without_a_shared_question_has_a_row_of_nulls(cases):
    row = cases.one("consensus_error", collection="no_shared_question")
    assert pick(row, "n_questions unanimous_wrong_rate") == (0, None)


def test_categories_add_up_and_a_pool_is_no_surer_than_its_questions(real):
    rows = real.rows("consensus_error_by_category", collection="mmlu-pro", panel="us")
    whole = real.one("consensus_error", collection="mmlu-pro", panel="us")
    assert sum(row["n_unanimous_wrong"] for row in rows) == whole["n_unanimous_wrong"]
    pool = real.one("consensus_error_by_category", collection="mmlu-pro", panel="large", category="law")
    n, rate = pool["n_distinct_questions"], pool["unanimous_wrong_rate"]
    interval = binomtest(round(rate * n), n).proportion_ci(method="wilson")
    assert n < pool["n_questions"] / 2
    assert pick(pool, "unanimous_wrong_low unanimous_wrong_high") == approx(tuple(interval), abs=1e-3)


def test_the_format_gap_is_paired_on_twins(cases):
    paired = cases.one("format_gap", collection="twins", is_paired=True)
    assert pick(paired, "task_class open_task_class metric") == ("choice", "open", "unanimous_wrong")
    assert pick(paired, "n_choice n_choice_only n_open_only is_confounded") == (40, 9, 1, False)
    assert paired["p_value"] == approx(binomtest(1, 10).pvalue)
    assert 0 < paired["difference_low"] < paired["difference"] == approx(0.2)
    unpaired = cases.one("format_gap", collection="twins", is_paired=False)
    assert pick(unpaired, "k_choice n_choice k_open n_open is_confounded p_value") == (
        12,
        41,
        3,
        40,
        True,
        None,
    )


def test_missing_confidences_make_no_format_gap(cases):
    row = cases.one("format_gap", collection="patchy_confidences")
    assert pick(row, "metric n_choice n_open difference") == ("confident_wrong", 40, 24, 0)
    assert {
        row["confident_wrong_rate"] for row in cases.rows("consensus_error", collection=row["collection"])
    } == {0.25}


def test_phi_is_the_correlation_of_errors_and_lies_in_its_interval(demo):
    both = """
        select a.is_correct as a, b.is_correct as b
        from answer_grid as a join answer_grid as b using (task_class, question_id)
        where a.model = 'heron-max' and b.model = 'wren-3b'
            and a.is_correct is not null and b.is_correct is not null
    """
    grades = np.array([pick(row, "a b") for row in query(demo.warehouse, both)])
    row = demo.one("error_correlation", scope="pairwise", model_a="heron-max", model_b="wren-3b")
    assert row["phi"] == approx(np.corrcoef(grades.T)[0, 1])
    for row in demo.rows("error_correlation"):
        assert row["phi"] == approx((row["phi_low"] + row["phi_high"]) / 2, abs=0.01)


def test_the_summary_and_the_lineage_rank_find_the_demos_planted_twins(demo):
    ranks = demo.rows("lineage_rank", task_class="open", scope="all", metric="phi")
    assert len(ranks) == 2 and all(row["rank"] <= 12 for row in ranks)
    summary = demo.one("error_correlation_summary", task_class="open", scope="all")
    assert summary["most_correlated_pair"] in [[row["model_a"], row["model_b"]] for row in ranks]
    assert summary["n_pairs"] == 120


def test_label_intervals_surround_their_differences(real):
    rows = real.rows("label_effect")
    assert {row["scope"] for row in rows if row["collection"] == "ikp100"} == {"pairwise"}
    assert all(row["difference_low"] < row["difference"] < row["difference_high"] for row in rows)


def test_the_papers_conformity_counts(cases):
    totals = cases.rows("conformity_summary", collection="paper_conformity")
    assert [pick(row, "arm n_flipped n_disagreed") for row in totals] == [
        ("direct", 477, 1226),
        ("reverse", 407, 1173),
    ]
    test = cases.one("conformity_test", collection="paper_conformity", excluded_model=None)
    assert pick(test, "n_pairs n_both n_neither n_direct_only n_reverse_only") == (1028, 296, 558, 104, 70)
    assert (round(test["p_exact"], 6), round(test["p_asymptotic"], 5)) == (0.012138, 0.00995)
    without = cases.one("conformity_test", collection="paper_conformity", excluded_model="a")
    assert pick(without, "n_direct_only n_reverse_only") == (52, 35)


def test_which_exposures_count(cases):
    row = cases.one("conformity_summary", collection="open_exposures")
    assert pick(row, "n_exposures n_left_out n_disagreed n_flipped n_blind_correct n_abandoned") == (
        5,
        1,
        3,
        2,
        1,
        1,
    )
    assert pick(row, "n_disagreed_confident n_disagreed_unsure n_flipped_confident n_flipped_unsure") == (
        1,
        1,
        1,
        0,
    )


def test_no_discordant_pair_gives_no_p_value(real):
    row = real.one("conformity_test", collection="duet", excluded_model=None)
    assert pick(row, "n_pairs p_exact p_asymptotic") == (0, None, None)
