"""A task class's judges in plain words: pure functions from rows of the public tables to plain text."""

from collections.abc import Collection, Iterator, Sequence

from panelaudit.report.verdicts import Row
from panelaudit.wording import listed, percent, plural

_CLASSES = {"fail": "failures", "failed": "failures", "pass": "passes", "passed": "passes", "tie": "ties"}
_SIGNIFICANCE = 0.05
_LOW_ALPHA = 0.2
_MOST_UNSEEN = 0.05
_MOST_LABELS_NAMED = 3


def is_judging(question: Row, biases: Sequence[Row]) -> bool:
    """Four unnamed options are an exam's, and no judge's labels."""
    return bool(question["scale"] or question["options"] or biases or question["n_options"] == 2)


def distinct_judges(judges: Sequence[Row], lone_panels: Collection[str]) -> list[Row]:
    """The rows of `judge_quality`, less those of the panels that only repeat their one member."""
    return [row for row in judges if not (row["is_panel"] and row["judge"] in lone_panels)]


def measure_of(judges: Sequence[Row]) -> str:
    """The column of `judge_quality` that ranks these rows."""
    return "kappa" if judges[0]["mean_offset"] is None else "spearman"


def judge_name(row: Row) -> str:
    return f"{row['judge']}{' (panel)' * row['is_panel']}"


def weakness(judge: Row, classes: Sequence[Row]) -> str:
    """The label that it catches least, from rows of `class_errors`; on a scale, how far off it is."""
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


def catch_sentences(judge: Row, classes: Sequence[Row], tolerance: float | None) -> Iterator[str]:
    """How many of the items with each label a row of `judge_quality` catches. Of many, the weakest labels."""
    if judge["unseen_rate"] > _MOST_UNSEEN:
        unseen = percent(judge["unseen_rate"])
        yield f"What it catches is unknown: {unseen} of the items are unlike any labelled one."
    elif (offset := judge["mean_offset"]) is not None:
        near = _with_interval(judge, "accuracy")
        yield f"Its score is within {tolerance:g} of people’s on {near} of the items."
        yield f"On average it is {abs(offset):.2f} {'higher' if offset > 0 else 'lower'}."
    else:
        own = [row for row in classes if judge_name(row) == judge_name(judge) and row["recall"] is not None]
        for row in sorted(own, key=lambda row: (row["recall_high"], row["gold"]))[:_MOST_LABELS_NAMED]:
            # Where labels are weighted, the share differs from the plain count's.
            is_plain = percent(row["recall"]) == percent(row["n_caught"] / row["n_gold"])
            share = _with_interval(row, "recall")
            yield (
                f"Of the {plural(row['n_gold'], 'item')} that people labelled “{row['gold']}”,"
                f" it caught {row['n_caught']:,}"
                + (f": {share}." if is_plain else f", which suggests {share} of all such items.")
            )


def _with_interval(row: Row, name: str) -> str:
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return percent(row[name]) + ("" if low is None else f" ({percent(low)} to {percent(high)})")


def quality_sentences(judges: Sequence[Row]) -> Iterator[str]:
    """From the models' rows of `judge_quality`, the best first."""
    best = judges[0]
    if best["unseen_rate"] > _MOST_UNSEEN:
        unseen = percent(best["unseen_rate"])
        yield f"These figures leave out {unseen} of the items, which are unlike any labelled one."
    if best[measure_of(judges)] is None and len(judges) > 1:
        yield "The judges cannot be ranked, since their answers or the golds never vary."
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


def rater_sentences(agreements: Sequence[Row], tests: Sequence[Row], judges: Sequence[Row]) -> Iterator[str]:
    """From rows of `rater_agreement`, `replacement_test` and `judge_quality`."""
    raters = next((row for row in agreements if not row["is_panel"]), None)
    if raters is None:
        return
    if raters["alpha"] is None:
        yield "The raters' own agreement is unknown: no question has two ratings, or all ratings are equal."
    else:
        panels = [row for row in agreements if row["is_panel"] and row["alpha"] is not None]
        members = [f"the members of {row['among']} at {row['alpha']:.2f}" for row in panels]
        yield (
            f"The {raters['n_raters']:,} raters agree with each other at {raters['alpha']:.2f} "
            f"(Krippendorff's alpha; 0 is chance){'; ' * bool(members)}{listed(members, 3)}."
        )
    if not judges:
        return
    if not tests:
        yield "To test whether a judge can stand in for a rater takes 30 questions that two people rated."
        return
    flat = {judge_name(row) for row in judges if row["hardly_varies"]}
    if varying := [row for row in tests if judge_name(row) not in flat]:
        nearest = max(varying, key=lambda row: row["advantage"])
        yield (
            f"The nearest judge, {judge_name(nearest)}, is at least as near to the other raters as a rater is"
            f" on {percent(nearest['advantage'])} of the questions."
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


def leaning_judges(biases: Sequence[Row]) -> list[Row]:
    """The rows of `position_bias` that show a lean, the surest first. The models share the 5%."""
    tested = (row for row in biases if row["p_value"] is not None)
    leaning = (row for row in tested if row["p_value"] < _SIGNIFICANCE / len(biases))
    return sorted(leaning, key=lambda row: row["p_value"])


def order_sentences(biases: Sequence[Row]) -> Iterator[str]:
    leaning = leaning_judges(biases)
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
