"""What the judged systems score, in plain words: pure functions from rows of the public tables."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from panelaudit.files.cells import goes_by_name
from panelaudit.report.verdicts import Row
from panelaudit.rules.labels import label_key
from panelaudit.wording import listed, percent, plural

_MIN_WORTH = 1.1  # under this, the judges save less than one label in ten
_MAX_LEADERS = 4
_MAX_NAMED_OUTCOMES = 6


def by_score(scores: Sequence[Row]) -> list[Row]:
    """All the items first, then the systems from the highest, then those with no estimate."""
    return sorted(
        scores, key=lambda row: (row["system"] is not None, row["estimate"] is None, -(row["estimate"] or 0))
    )


def by_outcome(scores: Sequence[Row], question: Row) -> dict[str, list[Row]]:
    """One panel's rows of `system_scores`. Of two labels, the second is the rest, and is left out.

    Of very many labels, only the commonest few are kept.
    """
    # Four unnamed options are an exam's, and how often the gold is B is no one's score.
    if not question["options"] and (question["n_options"] or 0) > 3:
        return {}
    outcomes: dict[str, list[Row]] = {name: [] for name in question["options"] or ()}
    for score in sorted(scores, key=lambda row: row["outcome"]):
        outcomes.setdefault(score["outcome"], []).append(score)
    kept = [(name, by_score(rows)) for name, rows in outcomes.items() if rows]
    if goes_by_name(question["options"]):
        kept.sort(key=lambda outcome: -(outcome[1][0]["estimate"] or outcome[1][0]["judged"] or 0))
        return dict(kept[:_MAX_NAMED_OUTCOMES])
    if len(kept) == 2:
        return dict(kept[:1])
    # Systems are ranked by the first, and a third label must not turn that into the share that fails.
    return dict(sorted(kept, key=lambda outcome: label_key(outcome[0]) is not True))


def have_news(scores: Sequence[Row]) -> bool:
    """Without systems, and with every item labelled, a score is only the labels' own mean."""
    return any(row["system"] is not None or row["n_labelled"] < row["n_items"] for row in scores)


def heading(outcome: str, panel: str, members: Sequence[str], is_share: bool) -> str:
    what = f"The share of items that are truly “{outcome}”" if is_share else "The true mean score"
    source = members[0] if len(members) == 1 else f"the panel {panel}"
    return f"{what}, from {source} and the labels (95% interval)"


def score_lines(scores: Sequence[Row], n_judges: int, is_share: bool, whole: str = "All items") -> list[str]:
    """A line for each row of `system_scores`. `whole` names the row that is of no one system."""
    return [f"{row['system'] or whole}: {score_sentence(row, n_judges, is_share)}" for row in scores]


def judges_say(n_judges: int) -> str:
    return "the judge says" if n_judges == 1 else "the judges say"


def score_sentence(row: Row, n_judges: int, is_share: bool) -> str:
    """From a row of `system_scores`."""

    def shown(value: float) -> str:
        if not is_share:
            return f"{value:.2f}"
        return f"{value:.0%}" if value in (0, 1) or 0.01 <= value <= 0.99 else percent(value)

    judged = "no verdict" if row["judged"] is None else f"{judges_say(n_judges)} {shown(row['judged'])}"
    labels = plural(row["n_labelled"], "label")
    if row["doubt"] == "too_few_labels":
        return f"{judged}; too few labels of its own to correct that ({row['n_labelled']:,})"
    low, high = row["estimate_low"], row["estimate_high"]
    # The ends are rounded outwards, so that a floor is never seen to hold where it does not.
    span = f"{math.floor(100 * low + 1e-9)} to {math.ceil(100 * high - 1e-9)}"
    if not is_share:
        span = f"{math.floor(100 * low + 1e-9) / 100:.2f} to {math.ceil(100 * high - 1e-9) / 100:.2f}"
    if row["estimate"] is None:
        unseen = f"no label speaks for {percent(row['unseen_rate'])} of the items"
        return f"{judged}; corrected, anywhere from {span}{'%' * is_share}, since {unseen}"
    return f"{judged}; corrected, {shown(row['estimate'])} ({span}), from {labels}"


def difference_sentences(comparisons: Sequence[Row], scores: Sequence[Row]) -> Iterator[str]:
    """From one outcome's rows of `system_comparison`, which may be cut and counted, and `system_scores`."""
    below = defaultdict(set)
    for row in comparisons:
        if row["is_different"]:
            upper, lower = (row["system_a"], row["system_b"])[:: 1 if row["difference"] > 0 else -1]
            below[upper].add(lower)
    if not below:
        if comparisons:
            yield "No two systems differ for sure."
        return
    unshown = sorted({name for upper, lowers in below.items() for name in (upper, *lowers)})
    names = list(dict.fromkeys([*(row["system"] for row in by_score(scores)), *unshown]))
    leaders = defaultdict(list)
    for name in filter(below.__contains__, names):
        leaders[tuple(filter(below[name].__contains__, names))].append(name)
    parts = [
        f"{listed(uppers)} {'is' if len(uppers) == 1 else 'are'} above {listed(lowers)}"
        for lowers, uppers in leaders.items()
    ]
    n_named = sum(map(len, below.values()))
    n_sure, n_pairs = (
        comparisons[0].get("n_different", n_named),
        comparisons[0].get("n_pairs", len(comparisons)),
    )
    if len(parts) > _MAX_LEADERS or n_named < n_sure:
        parts[_MAX_LEADERS:] = ["the rest are in system_comparison"]
    yield f"Different for sure ({n_sure:,} of {plural(n_pairs, 'pair')}): {'; '.join(parts)}."


def label_sentences(scores: Sequence[Row], are_labels_unlike: bool) -> Iterator[str]:
    """What the judges add to the labels, and what is missing, from one outcome's rows of `system_scores`."""
    doubts = {row["doubt"] for row in scores}
    partial = [row for row in scores if row["label_worth"] and row["n_labelled"] < row["n_items"]]
    worths = [row["label_worth"] for row in [row for row in partial if row["system"]] or partial]
    if all(row["n_labelled"] == row["n_items"] for row in scores):
        yield "Every item is labelled, so the judges add nothing to these figures."
    elif worths and are_labels_unlike:
        yield "The labels are no random sample, so their plain mean may mislead. These figures allow for it."
    elif worths and median(worths) < _MIN_WORTH:
        yield "The judges add nothing to the labels here: the labels alone pin these figures down as well."
    elif worths:
        yield f"Beside these judges, a label is worth about {median(worths):.1f} labels alone."
    if "one_sided_review" in doubts:
        yield "Only disputed golds were corrected, which flatters the judges; the intervals span both golds."
    if any(row["estimate"] is None and row["n_labelled"] < row["n_items"] for row in scores):
        yield "A score takes 10 labels, on all kinds of items; `review export --plan N` picks them."
