"""Counts, lists and shares in a sentence."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# The verdicts as a reader sees them.
VERDICTS = {"certify": "accept", "inconclusive": "not enough labels yet", "escalate": "send to a person"}

DEFAULT_TASK_CLASS = "default"  # Items that name no task class get this one, which no message should show.

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str, kept: str = "") -> str:
    """With the control characters spelled out, but for the `kept` ones, so that no terminal obeys them."""
    return _CONTROL.sub(
        lambda found: found[0] if found[0] in kept else found[0].encode("unicode_escape").decode(), text
    )


def plural(number: int, noun: str, nouns: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else nouns or noun + 's'}"


def listed(names: Iterable[str], most: int = 5, total: int | None = None) -> str:
    """`a, b and c`, or `a, b and 7 more`, where `names` may be only the first of `total`."""
    given = list(names)
    n_more = (total or len(given)) - len(given[:most])
    shown = [*given[:most], *[f"{n_more:,} more"] * bool(n_more)]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def counts_in_words(counts: Mapping[str, int]) -> str:
    """Words the `counts` of a manifest, as in `20 questions, 1 model, 20 answers`."""
    return ", ".join(plural(number, nouns.removesuffix("s")) for nouns, number in counts.items())


def task_phrase(task_class: str) -> str:
    """Names a task class in a message, as in "the labels of 'tone'" or "the labels of these items"."""
    return "these items" if task_class == DEFAULT_TASK_CLASS else repr(task_class)


def percent(rate: float | None) -> str:
    """To one decimal. A rate is never rounded to none or all."""
    if rate is None:
        return "n/a"
    if 0 < rate < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= rate < 1 else f"{rate:.1%}"


def lift(row: Mapping[str, Any]) -> str:
    """That of a row of `lift_ladder` or `pooled_lift`."""
    if row["lift_is_infinite"]:
        return "infinite"
    return "undefined" if row["lift"] is None or math.isnan(float(row["lift"])) else f"{row['lift']:,.2f}"


def setting(rate: float) -> str:
    """A rate that the user set, or an axis's tick: 0.1 is 10%."""
    return f"{round(100 * rate, 8):g}%"


def votes_phrase(row: Mapping[str, Any]) -> str:
    """When a row of `agreement_verdict` applies."""
    fewest, most, members = row["votes_from"], row["votes_to"], row["n_members"]
    if members == 1:
        return _lone_phrase(row)
    if fewest == members:
        return "both agree" if members == 2 else f"all {members} agree"
    if most == 1:
        return {2: "the two differ", 3: "no two agree"}.get(members, "the vote is tied")
    if fewest == 1:
        return f"at most {most} of {members} agree"
    return f"{most if fewest == most else f'{fewest} to {most}'} of {members} agree"


def _lone_phrase(row: Mapping[str, Any]) -> str:
    if not row["votes_to"]:
        return "the judge refuses"
    if row["confidence_from"] is None:
        return "the judge gives a verdict" if row["band"] == 1 else "the judge states no confidence"
    ends = dict.fromkeys(f"{row[end]:g}" for end in ("confidence_from", "confidence_to"))
    return f"the judge’s confidence is {' to '.join(ends)}"


def label_caution(summaries: Sequence[Mapping[str, Any]]) -> str | None:
    """Why a task class's unweighted figures may mislead, from its rows of `panel_summary`."""
    if facets := sorted({facet for row in summaries for facet in row["labels_differ_in"]}):
        return (
            f"The labelled items are unlike the rest (by {listed(facets)}),"
            " and each model’s plain accuracy, φ and lift describe those alone."
        )
    if any(row["gold_review"] in ("one_sided", "sampled") for row in summaries):
        return "Only some labels were reviewed, so the corrections may flatter each accuracy, φ and lift."
    return None


def lean_notes(suspects: Iterable[Mapping[str, Any]]) -> list[str]:
    """One for each label that the models lean away from, from rows of `suspect_gold`."""
    notes = (
        f"The models dispute {row['n_same_gold_suspect']:,} of the {row['n_same_gold']:,} items labelled"
        f" “{' or '.join(row['gold'])}”. They lean away from that label, which is no sign that it is wrong."
        for row in suspects
        if row["is_lean"]
    )
    return list(dict.fromkeys(notes))


def shorten(text: str, width: int = 160) -> str:
    """Quoted for a message, with control characters escaped."""
    return repr(text if len(text) <= width else f"{text[: width // 2]}…{text[-width // 2 :]}")


def outdated_caution(collections: Sequence[str]) -> str:
    return (
        f"the figures of {listed(collections, 12)} come from an older method, or were changed since, so a"
        " verdict may no longer hold. `panel-audit build FOLDER --add` builds a collection again."
    )


def labelling_advice(need: Mapping[str, Any]) -> str:
    """Whether to go on labelling, from a row of `label_needs`.

    It does not say which verdicts the labels aim at, since the person who labels must not know that.
    """
    labels = plural(need["labels_needed"] or 0, "more label" if need["n_labels"] else "label")
    if need["status"] == "complete":
        return "Every item has a label."
    if need["purpose"] == "scores":
        return {
            "first": f"About {labels} will give a first estimate of each score.",
            "open": f"About {labels} will narrow the scores as far as is worthwhile.",
            "settled": "The scores are settled, since their ranges are now narrow.",
            "not_worth_it": "More labels would narrow the scores too little to be worth the work.",
        }[need["status"]]
    return {
        "first": f"About {labels} will give a first estimate.",
        "open": f"About {labels} will probably settle what can be accepted.",
        "settled": "It is settled which items can be accepted, and more labels would hardly add to them.",
        "hopeless": "More labels would hardly get anything accepted. The judges must improve first.",
        "not_worth_it": "More labels are not worth the work: it would be about as quick to check the items.",
    }[need["status"]]
