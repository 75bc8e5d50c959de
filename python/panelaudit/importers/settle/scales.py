"""Gives a task class the scale that was asked for, and notices scores that came without one."""

import json
from collections.abc import Collection, Mapping, Sequence
from math import ceil, floor

from panelaudit.errors import Ambiguity, DataError, Hint, UsageError
from panelaudit.files.cells import number
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.records import scale_text
from panelaudit.importers.scratch import Fetched, Scratch, step
from panelaudit.rules.judging import given_scores
from panelaudit.rules.labels import is_mark, score_in
from panelaudit.wording import listed, shorten, task_phrase

_MIN_SHARE = 0.8  # A task class looks like scores if this share of its answers are small numbers.
_FINEST_WHOLE = 10  # Whole scores up to this are few enough to be matched exactly.
_LEAST_REACH = 0.6  # Scores that stay under this share of a scale may be on another.
_USUAL_SCALES = ((0, 1), (0, 2), (1, 3), (0, 3), (1, 4), (0, 4), (1, 5), (0, 5), (1, 10), (0, 10), (0, 100))


def settle_scales(staging: Staging) -> None:
    database, tally, asked = staging.database, staging.tally, scale_text(staging.settings.scale)
    has_scales = bool(asked or database.one("from stated_kinds where scale is not null"))
    has_scales |= bool(database.one("from guessed_scales"))
    database.build(
        "class_scales",
        scale=asked,
        tolerance=staging.settings.tolerance,
        has_scales=has_scales,
        unscored=sorted(staging.unscored),
    )
    database.view("scaled_kinds", "labelled_kinds")
    for row in database.rows("from class_scales"):
        if asked and row.is_sealed and asked != row.stored_scale:
            which = "another" if row.stored_scale else "no"
            cause = f"the collection's task class {row.task_class!r} has {which} scale"
            hints = [
                Hint("to import everything again", force=True),
                Hint("to name another class", task_class="NAME"),
            ]
            raise UsageError(cause, hints=hints)
        if asked and row.has_options:
            cause = f"a scale is for scores, but the questions of {task_phrase(row.task_class)} have options"
            raise UsageError(cause, hints=[Hint(scale=...)])
        if not row.has_options:
            tally.note("the answers are scores from {:g} to {:g}".format(*json.loads(row.new_scale)))
            _check_golds(staging, row.task_class, json.loads(row.new_scale))
    if has_scales and (n := database.one(step("graded_scores"))[0]):
        tally.note("logged grades are left out, as a score is graded by its distance", n)


def _check_golds(staging: Staging, task_class: str, ends: Sequence[float]) -> None:
    golds = list(staging.database.rows(step("scale_golds"), task_class=task_class))
    texts = [" | ".join(json.loads(row.gold)) for row in golds]
    for row, text, score in zip(golds, texts, given_scores([(text, ends) for text in texts]), strict=True):
        if score is None and not is_mark(text):
            cause = "the gold {} is not a score from {:g} to {:g}".format(shorten(text), *ends)
            raise DataError(cause, staging.paths[row.run], row.line)


def is_off_scale_mark(gold: str, ends: Sequence[float]) -> bool:
    return is_mark(gold) and not ((value := number(gold)) is not None and ends[0] <= value <= ends[1])


def notice_scores(staging: Staging, labels: Collection[str]) -> None:
    """Notices scores that came without a scale, and guesses one or warns.

    If scores are matched exactly, a 4 against a gold of 5 is as wrong as a 1, and a judge that never varies
    can rank first.
    """
    database, settings, tally = staging.database, staging.settings, staging.tally
    if settings.pass_at is not None or settings.is_open_form or settings.labels:
        return
    # Only a text with a digit can be a score, and any non-ASCII character might be a digit.
    texts = database.rows(
        "select distinct left(text, 50) from said where regexp_matches(text, '[0-9[:^ascii:]]')"
    )
    scores = ((text, score) for (text,) in texts if (score := score_in(text)) is not None)
    if not database.fill("scores", scores):
        return
    found = list(database.rows(step("score_like_classes"), min_share=_MIN_SHARE))
    if staging.has_verdicts and (
        fine := _fine_scores(database, [row for row in found if row[0] not in labels])
    ):
        _guess_scales(staging, fine)
        found = [row for row in found if row.task_class not in fine]
    if found:
        lowest, highest = min(row.lowest for row in found), max(row.highest for row in found)
        tally.warn(
            f"the answers of {listed(task_phrase(row.task_class) for row in found)} look like scores "
            f"({lowest:g} to {highest:g}), and are right only if they equal the label",
            0,
            Hint("to state their range", scale="LOW-HIGH"),
            Hint("to state the lowest that passes", pass_at="SCORE"),
        )


def _fine_scores(database: Scratch, classes: Sequence[Fetched]) -> dict[str, tuple[float, float]]:
    """The range of each task class with scores such as 3.67 or 85, which are seldom exactly equal."""
    values = {row.task_class: {row.lowest_score, row.highest} for row in classes}
    if not values:
        return {}
    has_fractions = {row.task_class for row in classes if row.has_fractions}
    golds = ((name, json.loads(gold)[0]) for name, gold, _ in database.rows(step("said_golds")))
    for name, text, *_ in (*golds, *database.rows(step("said_ratings"))):
        if name in values and not is_mark(text) and (score := score_in(text)) is not None:
            values[name].add(score)
    return {
        name: (min(own), max(own))
        for name, own in values.items()
        if name in has_fractions or max(own) > _FINEST_WHOLE or any(value % 1 for value in own)
    }


def _guess_scales(staging: Staging, ranges: Mapping[str, tuple[float, float]]) -> None:
    """Takes the narrowest usual scale that holds the scores, since it has the strictest tolerance."""
    fitting = {
        name: [(low, high) for low, high in _USUAL_SCALES if low <= lowest and highest <= high]
        for name, (lowest, highest) in ranges.items()
    }
    for name, scales in fitting.items():
        lowest, highest = ranges[name]
        if not (staging.has_scores and scales and highest > _LEAST_REACH * scales[0][1]):
            readings = [
                Hint(f"if they are scores from {low} to {high}", scale=f"{low}-{high}")
                for low, high in dict.fromkeys([*scales[:2], (floor(lowest), ceil(highest))])
            ]
            readings.append(Hint("if a number is right only where it equals the gold", open_form=True))
            raise Ambiguity(f"the answers look like scores ({lowest:g} to {highest:g})", hints=readings)
    staging.database.fill("guessed_scales", ((name, scale_text(own[0])) for name, own in fitting.items()))
    hints = Hint("to state another range", scale="LOW-HIGH"), Hint("to be stricter", tolerance="DISTANCE")
    staging.tally.note("a score is right within a quarter of its range, which the values suggest", 0, *hints)
    settle_scales(staging)
