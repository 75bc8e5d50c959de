import numpy as np
import pytest
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from scipy import stats
from statsmodels.stats.multitest import multipletests

from panelaudit.report.data import Choice
from support.handmade import pick, query
from support.reports import report_of
from support.systems import ITEMS, RARE_MEANS, SYSTEMS

OUTCOMES = {"scores": "score", "verdicts": "pass"}


def numbers(values):
    return np.array([{"pass": 1, "fail": 0}.get(value, value) for value in values], float)


def golds(collection, system):
    return numbers(item["gold"] for item in ITEMS[collection] if item["system"] == system)


def share(scored, collection, system):
    return scored.one("system_scores", collection=collection, system=system, outcome="pass")


@pytest.mark.parametrize("system", [None, *SYSTEMS])
@pytest.mark.parametrize("kind", OUTCOMES)
def test_the_estimate_agrees_with_ppi_python(scored, kind, system):
    items = [item for item in ITEMS[kind] if system in (None, item["system"])]
    gold = numbers(item["gold"] for item in items)
    said, is_labelled = np.array([np.median(numbers(item["said"])) for item in items]), ~np.isnan(gold)
    data = gold[is_labelled], said[is_labelled], said[~is_labelled]
    (low,), (high,) = ppi_mean_ci(*data, alpha=0.05)
    row = scored.one("system_scores", collection=kind, system=system, outcome=OUTCOMES[kind])
    assert abs(row["estimate"] - ppi_mean_pointestimate(*data)[0]) <= (high - low) / 5
    assert row["estimate_high"] - row["estimate_low"] <= 1.1 * (high - low)
    assert pick(row, "n_items n_labelled") == (len(items), is_labelled.sum())
    assert pick(row, "judged labels_only") == pytest.approx((said.mean(), data[0].mean()))
    assert row["label_worth"] > 1 and row["judged"] > row["estimate_high"]


def test_with_every_label_it_is_students_interval_and_the_paired_test(scored):
    for system in SYSTEMS:
        row = scored.one("system_scores", collection="whole_scores", system=system)
        wanted = stats.ttest_1samp(golds("whole_scores", system), 0).confidence_interval()
        for name in ("estimate", "labels_only"):
            assert pick(row, f"{name}_low {name}_high") == pytest.approx(wanted)
    rows = scored.rows("system_comparison", collection="whole_scores")
    tests = [
        stats.ttest_rel(*(golds("whole_scores", name) for name in pick(row, "system_a system_b")))
        for row in rows
    ]
    for row, test in zip(rows, tests, strict=True):
        assert pick(row, "difference_low difference_high") == pytest.approx(test.confidence_interval())
    holm = multipletests([test.pvalue for test in tests], method="holm")[1]
    assert [row["p_value"] for row in rows] == pytest.approx(holm)
    assert [row["is_different"] for row in rows] == [True, False, True]


def test_labels_alone_give_wilsons_interval(scored):
    labels = golds("verdicts", "poor")[:250]
    wanted = stats.binomtest(int(labels.sum()), 250).proportion_ci(method="wilson")
    assert pick(share(scored, "verdicts", "poor"), "labels_only_low labels_only_high") == pytest.approx(
        wanted
    )


def test_a_system_with_nine_labels_borrows_none(scored):
    row = share(scored, "few", "new")
    assert pick(row, "estimate estimate_low estimate_high doubt") == (None, None, None, "too_few_labels")
    assert row["labels_only"] == pytest.approx(5 / 9)
    assert scored.rows("system_comparison", collection="few") == []


def test_each_system_is_corrected_by_its_own_labels(scored):
    assert pick(share(scored, "fooled", "sly"), "judged estimate") == pytest.approx((1, 0.25))
    assert pick(share(scored, "fooled", "plain"), "judged estimate") == pytest.approx((0.5, 0.5))


@pytest.mark.parametrize(("collection", "unseen"), [("passes_only", 1 / 2), ("one_systems_passes", 2 / 3)])
def test_items_that_no_label_speaks_for_could_be_anything(scored, collection, unseen):
    row = share(scored, collection, "s")
    assert pick(row, "estimate estimate_high doubt") == (None, 1, "unseen")
    assert row["unseen_rate"] == pytest.approx(unseen) and row["estimate_low"] < 1 - unseen


def test_items_that_the_judges_failed_on_still_count(scored):
    assert pick(share(scored, "unanswered", "s"), "n_items judged estimate") == (120, 1, 0.5)


def test_a_few_equal_labels_are_not_certainty(scored):
    assert scored.one("system_scores", collection="all_fives", system="s")["estimate_low"] < 4.7
    assert pick(share(scored, "one_document", "s"), "estimate_low estimate_high") == (0, 1)


def test_other_systems_failures_do_not_rule_out_a_flawless_one(scored):
    row = share(scored, "flawless", "s")
    assert row["estimate"] < 1 == row["estimate_high"]


def test_a_one_sided_review_lifts_no_floor_and_proves_no_difference(scored):
    row = share(scored, "one_sided", "s")
    assert pick(row, "estimate doubt") == (1, "one_sided_review") and row["estimate_low"] < 0.7
    row = scored.one("system_comparison", collection="one_sided", outcome="pass")
    assert row["difference"] == pytest.approx(0.3) and not row["is_different"]


def test_systems_join_the_strata_only_for_what_the_votes_do_not_explain(scored):
    def strata_by(collection):
        sql = "from internal.int_label_mix where collection = ?"
        return query(scored.warehouse, sql, collection)[0]["strata_by"]

    assert not strata_by("disputes") and strata_by("new_system") == ["system"]


def test_two_peoples_scores_on_a_sheet_are_averaged(scored):
    row = scored.one("questions", collection="two_reviewers", question_id="0")
    assert pick(row, "gold n_ratings") == (["4.5"], 2)


@pytest.mark.parametrize("table", ["system_scores", "system_comparison"])
def test_the_order_of_the_items_changes_nothing(scored, table):
    first, second = (
        [row | {"collection": ""} for row in scored.rows(table, collection=name)]
        for name in ("whole_scores", "shuffled")
    )
    assert first == second != []


@pytest.mark.parametrize(
    ("collection", "said", "unsaid"),
    [
        ("fooled", "sly: 25% “pass” (", "Every item"),
        ("verdicts", "more “pass” than poor", "add nothing"),
        ("few", "new: too few labels of its own (9); the judges say 92%", "clearly differ"),
        ("coin", "The judges add nothing to the labels", "a label is worth"),
        ("passes_only", "s: anywhere from", "a label is worth"),
        ("whole_scores", "Every item is labelled", "--plan"),
        ("unlabelled", "--plan", "is clearly"),
    ],
)
def test_the_page_says_what_the_rows_support(scored, collection, said, unsaid):
    html = report_of(scored.warehouse, Choice(collections=[collection])).page.html
    assert said in html and unsaid not in html


def test_a_rare_low_score_that_no_label_met_is_allowed_for(scored):
    rows = scored.rows("system_scores", collection="rare_ones", system="erratic")
    flawless = [row["estimate_low"] for row in rows if row["estimate"] == 5]
    assert len(flawless) >= 5 and flawless == pytest.approx([1 + 4 * 0.025 ** (1 / 25)] * len(flawless))
    assert sum(row["estimate_low"] > RARE_MEANS["erratic"] for row in rows) <= 4
    pairs = scored.rows("system_comparison", collection="rare_ones")
    assert len(pairs) == 100 and not any(row["is_different"] and row["difference"] > 0 for row in pairs)
    assert sum(row["difference_low"] > RARE_MEANS["erratic"] - RARE_MEANS["steady"] for row in pairs) <= 4
