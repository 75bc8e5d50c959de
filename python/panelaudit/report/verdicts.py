"""The verdicts in plain words: pure functions from rows of the public tables to plain text.

A row is a mapping in which NULL is None. The text holds users' names as they are, so escape it where it goes.
"""

from collections.abc import Iterable
from typing import Any

from panelaudit.types import RowView
from panelaudit.wording import VERDICTS, percent, plural

FORCED_ZERO = "forced zero: no question there has two correct answers, so no panel could have done better"
TIED_QUINTILE = "tied: its questions are as hard as a neighbouring quintile's, and only a hash parts them"
POPULATION_CAUTION = (
    "The population ranking is made from the answers that it sorts, which darkens its hardest quintile and"
    " flatters its easiest. Judge by the other ranking."
)
NO_OUTSIDE_RANKING = (
    "Ranked by its own answers, any panel is flawless on its easy questions. For a ladder to judge by, add"
    " two models outside the panel, or a difficulty for every question."
)
NO_SHARED_QUESTIONS = "No item has a readable answer from every judge, so there is nothing to judge."

# The paper's four rules, as questions that `pass` answers with yes.
RULES = {
    1: "Is it known how often the members err together?",
    2: "Are there enough questions to judge the hard ones apart?",
    3: "Did each model answer without seeing the others?",
    4: "Does agreement hold at every level of difficulty?",
}
RULE_ANSWERS = {"pass": "yes", "fail": "no", "unknown": "not known"}

# Any other doubt is more than a wide interval, so even a short summary gives its reason.
_PLAIN_DOUBTS = (None, "no_labels", "too_few_labels", "too_few_questions", "too_near")
_BEYOND_LABELS = ("too_few_questions", "too_near")
_COUNTS = ("n_questions", "n_wrong", "n_unlabelled", "n_unresolved", "n_disputed")


def bands(verdicts: Iterable[RowView]) -> list[RowView]:
    """Rows of `agreement_verdict`, with those of one band added up under the band's most votes."""
    merged: dict[tuple[Any, ...], dict[str, Any]] = {}
    for row in verdicts:
        key = tuple(
            row[name] for name in ("collection", "task_class", "panel", "band", "slice_kind", "slice")
        )
        band = merged.setdefault(key, {**row, "votes": row["votes_to"], **dict.fromkeys(_COUNTS, 0)})
        band.update({name: band[name] + row[name] for name in _COUNTS})
    return list(merged.values())


def is_band(row: RowView) -> bool:
    """Whether a row of `bands` covers more than one number of votes."""
    return bool(row["votes_from"] < row["votes"])


def is_surest(row: RowView) -> bool:
    """Whether a row of `bands` is about unanimous answers, or those that a lone judge is surest of."""
    return bool(row["votes"] == row["n_members"] and row["band"] == 1)


def has_grave_doubt(row: RowView) -> bool:
    return row["doubt"] not in _PLAIN_DOUBTS


def verdict_words(row: RowView) -> str:
    """What a row of `agreement_verdict` means for its items."""
    if row["exception"] == "send":
        return VERDICTS["escalate"]
    if row["is_accepted"] and row["verdict"] != "certify":
        return "accept with the rest"
    if row["verdict"] == "inconclusive" and (has_grave_doubt(row) or row["doubt"] in _BEYOND_LABELS):
        return "not shown to be safe"
    return VERDICTS[row["verdict"]]


def overall_rows(verdicts: Iterable[RowView]) -> list[RowView]:
    """One panel's unsliced rows of `agreement_verdict`, the surest first."""
    return sorted((row for row in verdicts if row["slice_kind"] == "all"), key=lambda row: row["band"])


def best_member_flaw(summary: RowView) -> str | None:
    """Why the best member in a row of `panel_summary` is not to be advised."""
    if summary["best_member_hardly_varies"]:
        return "hardly varies"
    return "does not beat a constant" if summary["best_member_beats_constant"] is False else None


def summary_sentences(summary: RowView) -> list[str]:
    """Whether the panel earns its cost, and what to expect of it, from a row of `panel_summary`."""
    sentences = []
    if comparison := summary["majority_against_best"]:
        majority, best = summary["majority_accuracy"], summary["best_member_accuracy"]
        conclusion = {
            "better": "the vote beats it",
            "worse": "that judge alone beats the vote",
            "no_clear_gap": "they are level" if majority == best else "a gap that may be chance",
        }[comparison]
        if flaw := best_member_flaw(summary):
            conclusion = f"that judge {flaw}, so do not use it alone"
        n_all = summary["n_questions"] + summary["n_unlabelled"]
        sentences.append(
            f"The vote is right on {'an estimated ' * bool(summary['n_unlabelled'])}{percent(majority)}"
            f" of {n_all:,} items, and the"
            f" best judge, {summary['best_member']}, on {percent(best)}: {conclusion}."
        )
        if (tiebroken := summary["ties_to_best_accuracy"]) >= majority + 0.001 and not flaw:
            sentences.append(
                f"Tied votes are drawn by lot; given to that judge, they would make it {percent(tiebroken)}."
            )
        if (constant := summary["commonest_gold_accuracy"]) is not None and constant >= majority:
            how = "as well" if percent(constant) == percent(majority) else "better than the vote"
            sentences.append(f"Always giving the commonest answer would do {how}: {percent(constant)}.")
    if summary["n_unlabelled"]:
        sentences.append(_unlabelled_sentence(summary))
    return sentences


def _unlabelled_sentence(summary: RowView) -> str:
    items = plural(summary["n_unlabelled"], "unlabelled item")
    if summary["unlabelled_error_rate"] is None:
        return f"The error on the {items} is unknown: too many are unlike any labelled one."
    rate = percent(summary["unlabelled_error_rate"])
    return f"If none were checked, expect errors on about {rate} of the {items}."
