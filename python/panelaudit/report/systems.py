"""What the judged systems score, in plain words: pure functions from rows of the public tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from panelaudit.files.cells import goes_by_name
from panelaudit.types import RowView
from panelaudit.wording import listed, plural

MIN_WORTH = 1.1  # under this, the judges save less than one label in ten
_MAX_LEADERS = 4
_MAX_NAMED_OUTCOMES = 6


def _in_order(scores: Sequence[RowView], direction: int) -> list[RowView]:
    """All the items come first. The systems follow from the best, or by name where the `direction` is 0."""

    def order(row: RowView) -> tuple[bool, bool, float, str]:
        estimate = row["estimate"] if direction else 0
        return row["system"] is not None, estimate is None, -direction * (estimate or 0), row["system"] or ""

    return sorted(scores, key=order)


def by_outcome(
    scores: Sequence[RowView], facts: RowView, summary: RowView | None
) -> dict[str, list[RowView]]:
    """Sorts one panel's rows of `system_scores` by outcome, the task class's own outcome first.

    Of two labels, the second is only the rest, and is left out. Of very many, the commonest few are kept.
    """
    # Four unnamed options are an exam's, and how often the gold is B is no one's score.
    if not facts["options"] and (facts["n_options"] or 0) > 3:
        return {}
    first, good = (summary["outcome"], summary["good_label"]) if summary else (None, None)
    outcomes: dict[str, list[RowView]] = {name: [] for name in facts["options"] or ()}
    for score in sorted(scores, key=lambda row: row["outcome"]):
        outcomes.setdefault(score["outcome"], []).append(score)
    direction = facts["direction"]
    kept = [(name, _in_order(rows, direction * (name == first))) for name, rows in outcomes.items() if rows]
    if goes_by_name(facts["options"]):
        kept.sort(key=lambda outcome: -(outcome[1][0]["estimate"] or outcome[1][0]["judged"] or 0))
        return dict(sorted(kept, key=lambda outcome: outcome[0] != good)[:_MAX_NAMED_OUTCOMES])
    kept.sort(key=lambda outcome: outcome[0] != first)
    return dict(kept[:1] if len(kept) == 2 else kept)


def have_news(scores: Sequence[RowView]) -> bool:
    """Without systems, and with every item labelled, a score is only the labels' own mean."""
    return any(row["system"] is not None or row["n_labelled"] < row["n_items"] for row in scores)


def judges_say(n_judges: int) -> str:
    return "the judge says" if n_judges == 1 else "the judges say"


def difference_sentences(comparisons: Sequence[RowView], scores: Sequence[RowView]) -> Iterator[str]:
    """Says which systems clearly differ, from one outcome's `system_comparison` and `system_scores`."""
    below = defaultdict(set)
    for row in comparisons:
        if row["is_different"]:
            upper, lower = (row["system_a"], row["system_b"])[:: 1 if row["difference"] > 0 else -1]
            below[upper].add(lower)
    if not below:
        if comparisons:
            yield "No two systems clearly differ."
        return
    unshown = sorted({name for upper, lowers in below.items() for name in (upper, *lowers)})
    names = list(dict.fromkeys([*(row["system"] for row in scores), *unshown]))
    leaders = defaultdict(list)
    for name in filter(below.__contains__, names):
        leaders[tuple(filter(below[name].__contains__, names))].append(name)
    outcome = comparisons[0]["outcome"]
    more = "a higher mean score" if outcome == "score" else f"more “{outcome}”"
    parts = [
        f"{listed(uppers)} {'has' if len(uppers) == 1 else 'have'} {more} than {listed(lowers)}"
        for lowers, uppers in leaders.items()
    ]
    n_named = sum(map(len, below.values()))
    n_sure, n_pairs = comparisons[0]["n_different"], comparisons[0]["n_pairs"]
    if len(parts) > _MAX_LEADERS or n_named < n_sure:
        parts[_MAX_LEADERS:] = ["the rest are in system_comparison"]
    yield f"{n_sure:,} of {plural(n_pairs, 'pair')} of systems clearly differ: {'; '.join(parts)}."


def label_sentences(scores: Sequence[RowView], are_labels_unlike: bool) -> Iterator[str]:
    """What the judges add to the labels, and what is missing, from one outcome's rows of `system_scores`."""
    doubts = {row["doubt"] for row in scores}
    partial = [row for row in scores if row["label_worth"] and row["n_labelled"] < row["n_items"]]
    worths = [row["label_worth"] for row in [row for row in partial if row["system"]] or partial]
    if all(row["n_labelled"] == row["n_items"] for row in scores):
        yield "Every item is labelled, so the judges add nothing to these figures."
    elif worths and are_labels_unlike:
        yield "The labels are no random sample, so their plain mean may mislead. These figures allow for it."
    elif worths and median(worths) < MIN_WORTH:
        yield "The judges add nothing to the labels here: the labels alone pin these figures down as well."
    elif worths:
        yield f"Beside these judges, a label is worth about {median(worths):.1f} labels alone."
    if "one_sided_review" in doubts:
        yield "Only disputed labels were corrected, which flatters the judges. The ranges hold for both sets."
    if any(row["estimate"] is None and row["n_labelled"] < row["n_items"] for row in scores):
        yield "A score takes 10 labels, on all kinds of items; `review export --plan N` picks them."
