from collections import defaultdict

import pytest
from pytest import approx
from scipy import stats

from panelaudit.decide.recommend import Request, recommend
from panelaudit.report import verdicts as words
from panelaudit.warehouse.files import connect
from support.handmade import pick, query
from support.labelling import uneven_items
from support.reports import task_of


def unanimous(built, collection):
    return built.one("agreement_verdict", collection=collection, votes=3, slice=None)


def by_hand(items, outcome):
    """The estimate and its interval, one question at a time."""
    strata, terms, weights = defaultdict(list), defaultdict(float), []
    for number, item in enumerate(items):
        strata[tuple(item["said"])].append(item | {"group": item.get("group_id", f"own {number}")})
    labels = {key: [outcome(item) for item in part if item["gold"]] for key, part in strata.items()}
    rates = {key: sum(part) / len(part) for key, part in labels.items()}
    rate = sum(rates[key] * len(part) for key, part in strata.items()) / len(items)
    labelled_groups = set()
    for key, part in strata.items():
        for item in part:
            terms[item["group"]] += rates[key] - rate
            if item["gold"]:
                weights.append(len(part) / len(labels[key]))
                terms[item["group"]] += weights[-1] * (outcome(item) - rates[key])
                labelled_groups.add(item["group"])
    variance = sum(term**2 for term in terms.values()) / len(items) ** 2
    size = min(rate * (1 - rate) / variance, sum(weights) ** 2 / sum(weight**2 for weight in weights))
    z = stats.norm.ppf(0.975)
    size *= (z / stats.t.ppf(0.975, len(labelled_groups) - 1)) ** 2
    spread = z * (size * rate * (1 - rate) + z * z / 4) ** 0.5
    return rate, *((size * rate + z * z / 2 + side) / (size + z * z) for side in (-spread, spread))


def test_the_estimate_and_its_interval_against_a_plain_implementation(built):
    items = uneven_items()
    agreed = [item for item in items if len(set(item["said"])) == 1]
    expected = by_hand(agreed, lambda item: item["said"][0] != item["gold"])
    assert pick(unanimous(built, "uneven"), "error_rate error_low error_high") == approx(expected, rel=1e-6)
    summary = built.one("panel_summary", collection="uneven")
    expected = by_hand(items, lambda item: item["said"][0] == item["gold"])
    found = pick(summary, "majority_accuracy majority_accuracy_low majority_accuracy_high")
    assert found == approx(expected, rel=1e-6)
    # The first judge always sides with the majority, so the two must be weighted alike.
    assert summary["best_member_accuracy"] == approx(summary["majority_accuracy"])


@pytest.mark.parametrize("df", [1, 2, 3, 4, 7, 12, 50, 5000])
@pytest.mark.parametrize(("tail", "error"), [(0.025, 0.002), (0.005, 0.01), (0.0005, 0.05)])
def test_the_quantiles_against_scipy(built, df, tail, error):
    (row,) = query(
        built.warehouse,
        "select internal.z_quantile($1) as z, internal.t_quantile($1, z, $2) as t,"
        " internal.chi2_quantile($1, z, $2) as chi2",
        tail,
        df,
    )
    assert row["z"] == approx(stats.norm.isf(tail), abs=1e-7)
    assert row["t"] == approx(stats.t.isf(tail, df), rel=error if df < 7 else 0.002)
    assert row["chi2"] == approx(stats.chi2.isf(tail, df), rel=0.006)


@pytest.mark.parametrize(
    ("collection", "part", "facet"),
    [
        ("passes_only", '200 where the panel says "fail"', "answer"),
        ("one_category", '100 where the panel says "pass" in "new"', "category"),
        ("one_system", '100 where the panel says "pass" from "new"', "system"),
    ],
)
def test_a_part_without_labels_is_unknown_and_named(built, collection, part, facet):
    row, summary = unanimous(built, collection), built.one("panel_summary", collection=collection)
    assert pick(row, "verdict doubt error_rate unseen_rate") == ("inconclusive", "unseen", None, 0.5)
    assert row["error_low"] < 0.01 and row["error_high"] > 0.5
    assert part in row["reason"] and "Label a random sample of those" in row["reason"]
    assert pick(summary, "majority_accuracy labels_differ_in") == (None, [facet])


def test_one_document_vouches_for_no_other(built):
    row = unanimous(built, "one_document")
    assert pick(row, "doubt error_low error_high labels_needed") == ("too_few_groups", 0, 1, None)


def test_four_flawless_documents_certify_nothing(built):
    row = unanimous(built, "four_documents")
    assert row["error_high"] < 0.1 and pick(row, "verdict doubt") == ("inconclusive", "too_few_groups")
    assert "too few groups to tell (4 of the 5 needed)" in row["reason"]


@pytest.mark.parametrize(
    ("collection", "said"),
    [
        ("lenient", "passes 59 of the 65 items that people failed"),
        ("lenient_open", "passes 59 of the 65 items that people failed"),
        ("lenient_unseen", "passes 6 of the 41 items that people failed (weighted, 63.2%)"),
    ],
)
def test_a_lenient_panel_gets_no_certificate(built, collection, said):
    row = unanimous(built, collection)
    assert row["error_high"] < 0.1 and pick(row, "verdict doubt") == ("inconclusive", "lenient")
    assert said in row["reason"]


@pytest.mark.parametrize(
    ("collection", "doubts"),
    [
        ("easy_whole", {None}),
        ("easy_documents", {"too_few_questions"}),
        ("four_documents", {"too_few_groups"}),
        ("easy_checked", {"too_few_checks"}),
        ("hedged_alike", {"unresolved"}),
        ("easy_only", {"unlike_rest"}),
        ("lenient", {"lenient"}),
    ],
)
def test_the_verdicts_by_difficulty_have_the_same_doubts(built, collection, doubts):
    assert {row["doubt"] for row in built.rows("escalation_policy", collection=collection)} == doubts


def test_unweighted_figures_say_that_their_labels_are_unlike_the_rest(built):
    doubted = ("lenient", "easy_documents", "suspects_only", "easy_only")
    with connect(built.warehouse) as connection:
        for collection, verdict in (("easy_whole", "certify"), *((name, "inconclusive") for name in doubted)):
            (task,) = recommend(connection, Request(), collection)["task_classes"]
            assert task["rules"][1]["panels"][0]["verdict"] == verdict
    assert "unlike the rest (by answer and votes)" in task["notes"][0]
    assert "unlike the rest (by answer and votes)" in task_of(built.warehouse, "easy_only").label_caution


@pytest.mark.parametrize(
    ("collection", "verdict", "doubt", "error_rate"),
    [
        ("suspects_only", "inconclusive", "one_sided_review", 0.02),
        ("suspects_struck_out", "inconclusive", "one_sided_review", 20 / 890),
        ("sample_not_random", "inconclusive", "one_sided_review", 0.02),
        ("sample_upholds", "certify", None, 0.02),
        ("sample_finds_more", "escalate", None, 0.02 + 0.87 * 20 / 120),
        ("sample_strikes_out", "escalate", None, 0.02 + 0.87 * 20 / 120),
        ("sample_disputes", "escalate", None, 0.02 + 0.87 * 20 / 120),
        ("labels_contested", "inconclusive", "one_sided_review", 20 / 910),
        ("labels_sampled", "escalate", None, 0.13 + 0.87 * 20 / 120),
        ("all_reviewed", "certify", None, 0.02),
    ],
)
def test_corrected_golds_certify_only_beside_a_random_sample(built, collection, verdict, doubt, error_rate):
    row = unanimous(built, collection)
    assert pick(row, "verdict doubt error_rate first_error_rate") == (
        verdict,
        doubt,
        approx(error_rate),
        0.13,
    )
    assert "Under the labels before review, the error is 13.0%" in row["reason"]


def test_a_label_that_a_review_struck_out_is_not_the_one_to_go_by(built):
    struck_out, upheld = (
        built.one("item_decisions", collection="suspects_struck_out", question_id=name)
        for name in ("20", "0")
    )
    assert pick(struck_out, "decision final_label") == ("send to a person", None)
    assert pick(upheld, "decision final_label") == ("already labelled", "fail")


def test_models_that_dispute_most_of_one_label_lean(built):
    leaning = built.rows("suspect_gold", collection="lenient")
    assert {pick(row, "is_lean n_same_gold_suspect n_same_gold") for row in leaning} == {(True, 59, 65)}
    assert {row["is_lean"] for row in built.rows("suspect_gold", collection="suspects_only")} == {False}


def test_a_large_panel_is_judged_in_a_few_bands_that_no_label_chose(built):
    rows, relabelled = (
        built.rows("agreement_verdict", collection=name, slice=None) for name in ("sixty", "sixty_relabelled")
    )
    assert [row["votes"] for row in rows] == list(range(31, 61))
    assert sum(row["n_questions"] for row in rows if row["verdict"] == "certify") == 1000
    assert len({pick(row, "votes_from error_high reason") for row in rows}) == 3
    for found in (rows, relabelled):
        assert {pick(row, "votes_from votes_to") for row in found} == {(31, 44), (45, 53), (54, 60)}
    surest, *_ = shown = words.overall_rows(words.bands(rows))
    assert len(shown) == 3 and pick(surest, "votes_from votes verdict") == (54, 60, "certify")


def test_a_band_does_not_hide_a_number_of_votes_that_fails(built):
    row = built.one("agreement_verdict", collection="uneven_band", votes=7, slice=None)
    assert pick(row, "votes_from error_rate verdict doubt") == (6, 0.04, "inconclusive", "uneven_band")
    assert "exactly 7 votes" in row["reason"]
