"""A task class's judges in plain words: pure functions from rows of the public tables to plain text."""

from collections.abc import Iterator, Sequence

from panelaudit.types import RowView
from panelaudit.wording import listed, percent, plural

_CLASSES = {"fail": "failures", "failed": "failures", "pass": "passes", "passed": "passes", "tie": "ties"}
_LOW_ALPHA = 0.2
MOST_UNSEEN = 0.05  # If more of the items are unlike any labelled one, a judge's figures get a caution.


def measure_of(judges: Sequence[RowView]) -> str:
    """The column of `judge_quality` that ranks these rows."""
    return "kappa" if judges[0]["mean_offset"] is None else "spearman"


def judge_name(row: RowView) -> str:
    return f"{row['judge']}{' (panel)' * row['is_panel']}"


def weakness(judge: RowView, classes: Sequence[RowView]) -> str:
    """Names the label that the judge catches least. On a scale, it says how far off the judge is."""
    if judge["mean_offset"] is not None:
        return f"{judge['mean_distance']:.2f} off, {judge['mean_offset']:+.2f} on average"
    own = [row for row in classes if judge_name(row) == judge_name(judge) and row["n_gold"]]
    if not own:
        return ""
    worst = min(own, key=lambda row: (row["recall"], -row["n_gold"]))
    name = _CLASSES.get(worst["gold"].lower(), f"“{worst['gold']}”")
    if percent(worst["recall"]) != percent(worst["n_caught"] / worst["n_gold"]):
        return f"catches about {percent(worst['recall'])} of {name}"
    return f"catches {worst['n_caught']:,} of {worst['n_gold']:,} {name}"


def quality_sentences(judges: Sequence[RowView]) -> Iterator[str]:
    """From the models' rows of `judge_quality`, the best first."""
    best = judges[0]
    if best["unseen_rate"] > MOST_UNSEEN:
        unseen = percent(best["unseen_rate"])
        yield f"These figures leave out {unseen} of the items, which are unlike any labelled one."
    if best[measure_of(judges)] is None and len(judges) > 1:
        yield "The judges cannot be ranked, since their answers or the labels never vary."
    if weak := [row for row in judges if not row["beats_constant"] and row["constant_answer"]]:
        who = "No judge does" if len(weak) == len(judges) > 1 else None
        who = who or f"{listed(row['judge'] for row in weak)} {'does' if len(weak) == 1 else 'do'} no"
        constant = (
            f"“{weak[0]['constant_answer']}”, which is right on {percent(weak[0]['constant_accuracy'])}"
        )
        yield f"{who} better than always answering {constant}."
    if flat := [
        f"{row['judge']} ({percent(row['same_answer_rate'])})" for row in judges if row["hardly_varies"]
    ]:
        yield f"Nearly always the same answer, so of no use whatever the accuracy: {listed(flat)}."


def rater_sentences(
    agreements: Sequence[RowView], tests: Sequence[RowView], judges: Sequence[RowView]
) -> Iterator[str]:
    """From rows of `rater_agreement`, `replacement_test` and `judge_quality`."""
    raters = next((row for row in agreements if not row["is_panel"]), None)
    if raters is None:
        return
    if raters["alpha"] is None:
        yield "The raters' own agreement is unknown: no item has two ratings, or all ratings are equal."
    else:
        panels = [row for row in agreements if row["is_panel"] and row["alpha"] is not None]
        members = [f"the judges of “{row['among']}” at {row['alpha']:.2f}" for row in panels]
        yield (
            f"The {raters['n_raters']:,} raters agree with each other at {raters['alpha']:.2f} "
            f"(Krippendorff's alpha; 0 is chance){'; ' * bool(members)}{listed(members, 3)}."
        )
    if not judges:
        return
    if not tests:
        yield "To test whether a judge can stand in for a rater takes 30 items that two people rated."
        return
    flat = {judge_name(row) for row in judges if row["hardly_varies"]}
    if varying := [row for row in tests if judge_name(row) not in flat]:
        nearest = max(varying, key=lambda row: row["advantage"])
        yield (
            f"The nearest judge, {judge_name(nearest)}, is at least as near to the other raters as a rater is"
            f" on {percent(nearest['advantage'])} of the items."
        )
    needed: dict[str, float] = {}
    for row in sorted(tests, key=lambda row: (row["epsilon"], -row["advantage"])):
        if row["can_stand_in"] and judge_name(row) not in flat:
            needed.setdefault(judge_name(row), row["epsilon"])
    if not needed:
        yield f"No judge{' that varies' * bool(flat)} is shown to be able to stand in for a rater."
        return
    by_handicap = [
        f"with a handicap of {epsilon:g}, {listed(name for name in needed if needed[name] == epsilon)}"
        for epsilon in dict.fromkeys(needed.values())
    ]
    caution = ""
    if (raters["alpha"] or 0) < _LOW_ALPHA:
        caution = " That says little, since the raters hardly agree."
    elif not any(row["beats_constant"] for row in judges if judge_name(row) in needed):
        caution = " That says little, since a constant answer is right as often."
    yield f"Can stand in for a rater: {'; '.join(by_handicap)}.{caution}"


def order_sentences(biases: Sequence[RowView]) -> Iterator[str]:
    leaning = sorted((row for row in biases if row["is_leaning"]), key=lambda row: row["p_value"])
    for row in leaning[:5]:
        slots = sorted([(row["n_first"], "first"), (row["n_second"], "second")], reverse=True)
        (most, slot), (fewest, other) = slots
        yield (
            f"{row['model']} leans to the {slot} slot: of {plural(row['n_pairs'], 'pair')} shown both ways,"
            f" it picked the {slot} both times in {most:,}, and the {other} in {fewest:,}."
        )
    if len(leaning) > 5:
        yield f"{len(leaning) - 5:,} more lean to a slot; see position_bias."
    if len(biases) > len(leaning):
        yield f"No {'other ' * bool(leaning)}judge shows a clear lean to one slot."
