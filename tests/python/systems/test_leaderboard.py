"""Ratings from battles, and what the summary says of them."""

import pytest

from panelaudit.collection.layout import find_collections
from panelaudit.files.tables import read_table
from panelaudit.report.data import Choice
from panelaudit.warehouse.runner import build_tables
from support.battles import (
    battle,
    labelled,
    measure_draws,
    real_battles,
    reference_ratings,
    simulated_battles,
)
from support.handmade import held_open, pick
from support.importing import run
from support.reports import findings, report_of, task_of
from support.trials import write_judged

pytestmark = pytest.mark.slow

STRENGTHS = {"alder": 1.5, "birch": 0.5, "cedar": -0.5, "damson": -1.5}
PLAIN = simulated_battles(STRENGTHS, 1200)
WHOLE = labelled(PLAIN, range(1200))
FLATTERED = simulated_battles(STRENGTHS, 4000, favours={"cedar": 3})


def renamed(items, ending):
    return [item | {side: item[side] + ending for side in ("system_a", "system_b")} for item in items]


def with_options(items, names):
    """`names` gives the new name of A, of B and of the tie, in the order of the new options."""
    return [
        item
        | {"options": list(names.values()), "gold": names[item["gold"]], "said": [names[item["said"][0]]]}
        for item in items
    ]


def texts(is_first_longer):
    return dict(
        zip(("output_a", "output_b"), ("long enough", "short")[:: 1 if is_first_longer else -1], strict=True)
    )


ITEMS = {
    "whole": WHOLE,
    "flattered": labelled(FLATTERED, range(800)),
    "unlabelled": labelled(FLATTERED, ()),
    "unbeaten": WHOLE + [battle("oak", name, "A") for name in STRENGTHS] * 10,
    "two_tiers": WHOLE
    + [battle("oak", "yew", side) for side in "AB"] * 10
    + [battle("oak", "alder", "A")] * 20,
    "apart": WHOLE + renamed(labelled(simulated_battles({"x": 1, "y": 0}, 200), range(200)), "-new"),
    "newcomer": labelled(PLAIN, range(400)) + [battle("oak", "alder", said=side) for side in "AB"] * 4,
    "one_system_labelled": labelled(
        PLAIN, [at for at, item in enumerate(PLAIN) if item["system_a"] == "alder" or at % 10 == 0]
    ),
    "copied": [item | {"group_id": at} for at, item in enumerate(WHOLE) for _ in range(4)],
    "turned_options": with_options(WHOLE, {"tie": "tie", "B": "second", "A": "first"}),
    "tiers": with_options(WHOLE, {"A": "tier_1", "B": "tier_2", "tie": "both_bad"}),
    "judge_failed": [item | {"said": [None if "alder" in item.values() else item["gold"]]} for item in WHOLE],
    "crowd": [battle(f"x-{at}", f"y-{at}", "A") for at in range(1001)],
    "strict_order": [battle(f"s{at:02}", f"s{at + 1:02}", said="A") for at in range(30)] * 20,
    "no_sides": [battle("x", "y", "win") | {"options": ["win", "lose"]}] * 20,
    "first_slot": [item | {"said": [item["gold"], "A"]} for item in WHOLE],
    "wordy": [
        {
            "options": ["A", "B"],
            "gold": "AB"[at % 2],
            "said": ["A" if at % 4 < 2 else "B"],
            **texts(at % 4 < 2),
        }
        for at in range(200)
    ],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("battles") / "collections"
    for name, items in ITEMS.items():
        write_judged(root / name, items)
    build_tables(find_collections(root), root.parent / "w.duckdb", {"n_bootstrap": 20, "n_permutations": 20})
    with held_open(root.parent / "w.duckdb") as tables:
        yield tables


def column(built, collection, name):
    return {row["system"]: row[name] for row in built.rows("leaderboard", collection=collection)}


def found(built, collection):
    return findings(task_of(built.warehouse, collection))


@pytest.mark.parametrize("collection", ["whole", "turned_options", "tiers", "copied"])
def test_with_every_label_the_ratings_are_a_logistic_regressions(built, collection):
    assert column(built, collection, "rating") == pytest.approx(reference_ratings(WHOLE), abs=0.05)
    judged = reference_ratings(WHOLE, lambda item: item["said"][0])
    assert column(built, collection, "judged_rating") == pytest.approx(judged, abs=0.05)


def test_copies_in_one_group_do_not_narrow_the_intervals(built):
    assert column(built, "copied", "rating_low") == pytest.approx(
        column(built, "whole", "rating_low"), abs=0.05
    )


def test_the_board_comes_first_and_names_the_settled_places(built):
    _, board, *others = found(built, "whole").values()
    assert (board.code, board.is_decision, board.numbers["settled"]) == ("best_system", True, list(STRENGTHS))
    assert not any(each.is_decision for each in others)
    assert built.one("task_summary", collection="whole")["best_systems"] == ["alder"]


def test_the_labels_correct_a_system_that_the_judge_flatters(built):
    judged, rows = (
        column(built, "flattered", "judged_rating"),
        built.rows("leaderboard", collection="flattered"),
    )
    assert max(judged, key=judged.get) == "cedar"
    truth = reference_ratings(FLATTERED)
    assert all(row["rating_low"] < truth[row["system"]] < row["rating_high"] for row in rows)
    assert found(built, "flattered")["judges_are_off"].numbers["overrated"] == ["cedar"]


def test_a_judge_that_failed_on_one_system_does_not_seem_to_overrate_the_others(built):
    assert column(built, "judge_failed", "judged_rating")["alder"] is None
    assert set(column(built, "judge_failed", "judged_bias").values()) == {None}


def test_a_judge_that_never_contradicts_itself_still_gives_an_order(built):
    judged = column(built, "strict_order", "judged_rating")
    assert sorted(judged, key=judged.get, reverse=True) == sorted(judged)


def test_too_many_systems_are_reported_and_not_fitted(built):
    assert built.rows("leaderboard", collection="crowd") == []
    assert "over 1000" in found(built, "crowd")["ignored_field"].details[0]


def test_without_labels_there_is_only_the_judges_own_board(built):
    assert set(column(built, "unlabelled", "rating").values()) == {None}
    own = found(built, "unlabelled")
    assert own["unchecked_board"].numbers["order"][0] == "cedar"
    assert own["label"].numbers["purpose"] == "scores" and not own["no_labels"].is_main


@pytest.mark.parametrize(("collection", "doubts"), [("unbeaten", {"oak"}), ("two_tiers", {"oak", "yew"})])
def test_an_unbeaten_system_has_no_rating_and_moves_no_other(built, collection, doubts):
    ratings = column(built, collection, "rating")
    assert {name: ratings[name] for name in STRENGTHS} == pytest.approx(column(built, "whole", "rating"))
    assert found(built, collection)["unrated_systems"].numbers == dict.fromkeys(doubts, "one_sided")
    judged = column(built, collection, "judged_rating")
    assert judged["alder"] + 400 < judged["oak"] < 4000
    alder = built.one("leaderboard", collection=collection, system="alder")
    assert pick(alder, "rank_low rank_high") == (1, 1 + len(doubts))


def test_systems_that_never_met_are_ranked_apart(built):
    rows = built.rows("leaderboard", collection="apart", league=2)
    assert {row["system"]: row["rank_high"] for row in rows} == {"x-new": 1, "y-new": 2}
    assert sum(row["rating"] for row in rows) == pytest.approx(2000)
    assert found(built, "apart")["never_met"].numbers == {"n_leagues": 2}


def test_a_system_with_few_labels_has_only_a_judged_rating(built):
    row = built.one("leaderboard", collection="newcomer", system="oak")
    assert pick(row, "rating doubt") == (None, "too_few_labels") and row["judged_rating"] > 1000


def test_labels_that_favour_one_systems_battles_give_no_ratings(built):
    assert set(column(built, "one_system_labelled", "doubt").values()) == {"uneven_labels"}
    assert set(column(built, "one_system_labelled", "rating").values()) == {None}
    assert "uneven_labels" in found(built, "one_system_labelled")


def test_options_that_name_no_side_are_reported_and_not_guessed(built):
    assert built.rows("leaderboard", collection="no_sides") == []
    assert "leaderboard" in found(built, "no_sides")["ignored_field"].details[0]


def test_a_judge_that_picks_the_first_or_the_longer_output_is_named(built):
    assert found(built, "first_slot")["prefers_first"].numbers == {"judge": "judge-1", "rate": 1}
    assert found(built, "wordy")["prefers_longer"].numbers == {"judge": "judge-0", "rate": 1}
    leaning = {row["collection"] for row in built.rows("pair_leans", is_leaning=True)}
    assert leaning <= {"first_slot", "wordy", "unbeaten"} and "prefers_first" not in found(built, "wordy")


def test_the_page_draws_both_ratings(built):
    page = report_of(built.warehouse, Choice(["apart"])).page
    assert len([name for name in page.figures if "_ratings_" in name]) == 2 and "y-new" in page.html


def test_a_plan_draws_battles_at_random(built, tmp_path):
    flags = ("--collection", "unlabelled", "--plan", 400, "-o", tmp_path / "s.csv")
    assert run("review", "export", "-w", built.warehouse, *flags).exit_code == 0
    drawn = [FLATTERED[int(row["question_id"].lstrip("'"))] for _, row in read_table(tmp_path / "s.csv")]
    for side in ("A", "B", "tie"):
        n_drawn, n_all = (sum(item["said"] == [side] for item in own) for own in (drawn, FLATTERED))
        assert n_drawn == pytest.approx(n_all / 10, abs=2)


@pytest.mark.parametrize(("strengths", "n_labels"), [({"old": 0, "new": 0.4}, 20), (STRENGTHS, 80)])
def test_the_intervals_hold_with_few_labels_and_a_biased_judge(tmp_path, strengths, n_labels):
    items = simulated_battles(strengths, 600, favours={next(iter(strengths)): 1.5})
    result = measure_draws(tmp_path / "draws", items, n_labels, 80, draws_at_once=80)
    assert result["rated"] > 0.6 and result["covered"] >= 0.92 and result["ranks_covered"] >= 0.95


def test_the_arena(shared, tmp_path):
    items = real_battles(shared / "data" / "judging" / "arena.csv", ["gpt-4"])
    result = measure_draws(tmp_path / "draws", items, 1000, 10)
    assert result["covered"] >= 0.92 and result["half_width"] < 75 and result["ranks_covered"] >= 0.95
