import io

import pytest
from rich.console import Console

import panelaudit
from panelaudit.cli.ladder_view import show_ladders
from panelaudit.report import verdicts as words
from panelaudit.report.summary import read_summary
from panelaudit.wording import lift, percent

SUMMARY = {
    "n_members": 3,
    "best_member_hardly_varies": False,
    "best_member_beats_constant": True,
    "n_questions": 1000,
    "majority_accuracy": 0.8,
    "best_member": "a",
    "best_member_accuracy": 0.7,
    "majority_against_best": "better",
    "ties_to_best_accuracy": 0.8,
    "commonest_gold_accuracy": 0.5,
    "n_unlabelled": 0,
    "unlabelled_error_rate": None,
}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, "on 70.0%: the vote beats it."),
        ({"majority_against_best": "worse"}, "that judge alone beats the vote."),
        ({"majority_against_best": "no_clear_gap"}, "a gap that may be chance."),
        ({"best_member_accuracy": 0.8, "majority_against_best": "no_clear_gap"}, "they are level."),
        ({"commonest_gold_accuracy": 0.8}, "would do as well: 80.0%."),
        ({"commonest_gold_accuracy": 0.9}, "would do better than the vote: 90.0%."),
        ({"n_unlabelled": 1}, "The error on the 1 unlabelled item is unknown"),
        ({"n_unlabelled": 9, "unlabelled_error_rate": 0.25}, "about 25.0% of the 9 unlabelled items."),
    ],
)
def test_the_summary_says_only_what_its_row_supports(change, said):
    assert said in words.summary_sentences(SUMMARY | change)[-1]


def test_undefined_and_extreme_figures_are_not_rounded_into_others():
    assert words.summary_sentences(SUMMARY | {"majority_against_best": None}) == []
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
        summary = read_summary(warehouse, list(warehouse.collections["collection"]))
        show_ladders(out, [part.task for part in summary.parts if part.task])
        hardest = {
            row["ranking"]: row
            for row in warehouse.rows("lift_ladder")
            if (row["task_class"], row["panel"], row["coding"], row["quintile"])
            == ("choice", "local", "protocol", 1)
        }
    printed = out.file.getvalue()
    choice = printed.partition("choice: the ladder of the pool local")[2]
    line = next(line for line in choice.splitlines() if line.startswith("1 hardest"))
    cell = "{lift:.2f} ({lift_score_low:.2f}–{lift_score_high:.2f})"
    assert f"{cell.format(**hardest['population'])} *" in line
    assert cell.format(**hardest["leave_panel_out"]) in line
    assert all(text in printed for text in ("Simulated data", "* forced zero", "= tied"))
