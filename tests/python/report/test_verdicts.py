import io

import pytest
from rich.console import Console

import panelaudit
from panelaudit.cli.summary_view import _when_split, show_results
from panelaudit.report import verdicts as words
from panelaudit.wording import lift, percent

VERDICT = {
    "n_members": 3,
    "votes": 3,
    "slice_kind": "all",
    "slice": None,
    "n_questions": 200,
    "verdict": "certify",
    "is_taken_out": False,
    "reason": "Why.",
}
SUMMARY = {
    "n_members": 3,
    "best_member_hardly_varies": False,
    "best_member_beats_constant": True,
    "n_questions": 1000,
    "majority_accuracy": 0.8,
    "best_member": "a",
    "best_member_accuracy": 0.7,
    "best_member_p_value": 0.001,
    "ties_to_best_accuracy": 0.8,
    "commonest_gold_accuracy": 0.5,
    "n_unlabelled": 0,
    "unlabelled_error_rate": None,
}


def test_a_slice_that_fails_is_named_beside_the_verdict_that_it_contradicts():
    rows = [
        VERDICT | {"votes": 2, "verdict": "inconclusive"},
        VERDICT | {"votes": 2, "slice_kind": "category", "slice": "easy"},
        VERDICT,
        VERDICT | {"slice_kind": "category", "slice": "easy"},
        VERDICT | {"slice_kind": "category", "slice": "rare", "verdict": "inconclusive"},
        VERDICT | {"slice_kind": "answer", "slice": "pass", "verdict": "inconclusive", "is_taken_out": True},
        VERDICT | {"votes": 1, "verdict": "inconclusive", "n_questions": 0},
    ]
    rows = [row | dict.fromkeys(("votes_from", "votes_to"), row["votes"]) for row in rows]
    rows = [row | {"band": 4 - row["votes"]} for row in rows]
    assert words.vote_sentences(rows) == [
        "When all 3 agree: trust. Why. But escalate when the answer is pass.",
        "When 2 of 3 agree: not yet known. Why. But trust in easy.",
        "When no two agree: not yet known. Why.",
    ]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, "on 70.0%: the panel beats it."),
        ({"best_member_accuracy": 0.9}, "that model alone beats the panel."),
        ({"best_member_p_value": 0.3}, "a gap that may be chance."),
        ({"best_member_accuracy": 0.8, "best_member_p_value": None}, "they are level."),
        ({"commonest_gold_accuracy": 0.8}, "would do as well: 80.0%."),
        ({"commonest_gold_accuracy": 0.9}, "would do better than the majority: 90.0%."),
        ({"n_unlabelled": 1}, "The error on the 1 unlabelled question is unknown"),
        ({"n_unlabelled": 9, "unlabelled_error_rate": 0.25}, "about 25.0% of the 9 unlabelled questions."),
    ],
)
def test_the_summary_says_only_what_its_row_supports(change, said):
    assert said in words.summary_sentences(SUMMARY | change)[-1]


def test_undefined_and_extreme_figures_are_not_rounded_into_others():
    assert words.summary_sentences(SUMMARY | {"majority_accuracy": None}) == []
    rates = [percent(rate) for rate in (None, 0, 0.0001, 0.9999, 1)]
    assert rates == ["n/a", "0.0%", "<0.1%", ">99.9%", "100.0%"]
    lifts = [(None, False), (None, True), (12.345, False)]
    assert [lift({"lift": value, "lift_is_infinite": flag}) for value, flag in lifts] == [
        "undefined",
        "infinite",
        "12.35",
    ]


def test_the_terminal_shows_both_rankings_with_their_marks(demo_warehouse):
    out = Console(file=io.StringIO(), width=100)
    with panelaudit.open(demo_warehouse) as warehouse:
        show_results(out, warehouse, list(warehouse.collections["collection"]))
        hardest = {
            row["ranking"]: row
            for row in warehouse.rows("lift_ladder")
            if (row["task_class"], row["panel"], row["coding"], row["quintile"])
            == ("choice", "local", "protocol", 1)
        }
    printed = out.file.getvalue()
    line = next(line for line in printed.splitlines() if line.startswith("1 hardest"))
    cell = "{lift:.2f} ({lift_score_low:.2f}–{lift_score_high:.2f})"
    assert f"{cell.format(**hardest['population'])} *" in line
    assert cell.format(**hardest["leave_panel_out"]) in line
    assert all(text in printed for text in ("choice (simulated)", "* forced zero", "= tied", "frontier-west"))


def test_a_large_panels_votes_are_named_in_runs():
    advice = {8: "trust", 7: "escalate", 6: "escalate", 4: "escalate"}
    split = [({"votes": votes, "votes_from": votes, "n_members": 9}, text) for votes, text in advice.items()]
    assert _when_split(split) == "8 of 9: trust. 4 to 7 of 9: escalate"
    assert _when_split(split[1:]) == "escalate"
