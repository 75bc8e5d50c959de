"""Gives a task class the scale that was asked for, and notices scores that came without one."""

import json
from collections.abc import Collection, Sequence

from panelaudit.errors import Ambiguity, DataError, Hint, UsageError
from panelaudit.files.cells import number
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.records import scale_text
from panelaudit.importers.scratch import step
from panelaudit.rules.judging import given_scores
from panelaudit.rules.labels import is_mark, score_in
from panelaudit.wording import listed, shorten

_MIN_SHARE = 0.8  # of the answers that are small numbers
_USUAL_SCALES = ((0, 1), (1, 5), (0, 5), (1, 10), (0, 10), (0, 100))


def settle_scales(staging: Staging) -> None:
    database, tally, asked = staging.database, staging.tally, scale_text(staging.settings.scale)
    has_scales = bool(asked or database.one("from stated_kinds where scale is not null"))
    database.build("class_scales", scale=asked, tolerance=staging.settings.tolerance, has_scales=has_scales)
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
            cause = f"a scale is for scores, but the questions of {row.task_class!r} have options"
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
    """Matched exactly, a 4 beside a 5 is as wrong as a 1, and a judge that never varies can come first."""
    database, settings, tally = staging.database, staging.settings, staging.tally
    if settings.pass_at is not None or settings.is_open_form or settings.labels:
        return
    # A score has a digit, in some script.
    texts = database.rows(
        "select distinct left(text, 50) from said where regexp_matches(text, '[0-9[:^ascii:]]')"
    )
    scores = ((text, score) for (text,) in texts if (score := score_in(text)) is not None)
    if not database.fill("scores", scores):
        return
    if found := list(database.rows(step("score_like_classes"), min_share=_MIN_SHARE)):
        lowest, highest = min(row.lowest for row in found), max(row.highest for row in found)
        if staging.has_verdicts and any(row.task_class not in labels for row in found):
            # Scores such as 3.67 or 85 are seldom equal, so nearly all would count as wrong.
            scales = [f"{low}-{high}" for low, high in _USUAL_SCALES if low <= lowest and highest <= high]
            readings = [
                Hint(f"if they are scores from {scale.replace('-', ' to ')}", scale=scale)
                for scale in scales[:2]
            ]
            readings.append(Hint("if a number is right only where it equals the gold", open_form=True))
            raise Ambiguity(f"the answers look like scores ({lowest:g} to {highest:g})", hints=readings)
        tally.warn(
            f"the answers of {listed(repr(row.task_class) for row in found)} look like scores ({lowest:g} to "
            f"{highest:g}), and are right only if they equal the gold",
            0,
            Hint("to state their range", scale="LOW-HIGH"),
            Hint("to state the lowest that passes", pass_at="SCORE"),
        )
