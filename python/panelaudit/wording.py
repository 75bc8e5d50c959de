"""Counts, lists and shares in a sentence."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def plural(number: int, noun: str, nouns: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else nouns or noun + 's'}"


def some(names: Iterable[str], most: int = 5, total: int | None = None) -> str:
    """`a, b and 7 more`, where `names` may be only the first of `total`."""
    listed = list(names)
    n_more = (total or len(listed)) - len(listed[:most])
    return ", ".join(listed[:most]) + (f" and {n_more:,} more" if n_more else "")


def setting(rate: float) -> str:
    """A rate that the user set, or an axis's tick: 0.1 is 10%."""
    return f"{round(100 * rate, 8):g}%"


def label_caution(summaries: Sequence[Mapping[str, Any]]) -> str | None:
    """Why a task class's unweighted figures may mislead, from its rows of `panel_summary`."""
    if facets := sorted({facet for row in summaries for facet in row["labels_differ_in"]}):
        return (
            f"The labelled questions are unlike the rest (by {some(facets)}),"
            " and the figures on models, φ and lift describe those alone."
        )
    if any(row["gold_review"] in ("one_sided", "sampled") for row in summaries):
        return (
            "Only some golds were reviewed, so the corrections may flatter the figures on models, φ and lift."
        )
    return None


def lean_notes(suspects: Iterable[Mapping[str, Any]]) -> list[str]:
    """One for each label that the models lean away from, from rows of `suspect_gold`."""
    notes = (
        f"The models dispute {row['n_same_gold_suspect']:,} of the {row['n_same_gold']:,} questions labelled"
        f" “{' or '.join(row['gold'])}”. They lean away from that label, which is no sign of wrong golds."
        for row in suspects
        if row["is_lean"]
    )
    return list(dict.fromkeys(notes))
