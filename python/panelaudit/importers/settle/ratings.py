"""Spells people's labels and scores in the same way as the answers."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from panelaudit.errors import DataError, Hint
from panelaudit.files.cells import is_nothing
from panelaudit.importers.align.alignment import conflict
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.records import option_at, option_index
from panelaudit.importers.scratch import step
from panelaudit.importers.settle.questions import tell_of_mark
from panelaudit.rules.judging import given_scores
from panelaudit.rules.labels import Labels, is_mark, score_in
from panelaudit.wording import listed, plural, shorten, task_phrase

_MIN_ECHOED = 0.2  # At least this share of open-form ratings must equal some model's answer.


def settle_ratings(staging: Staging, labels: Mapping[str, Labels]) -> None:
    """Settles the ratings.

    One that does not fit is an error if raters were expected, and else is left out.
    """
    database, tally = staging.database, staging.tally
    database.build("unsteady_raters")
    database.view("described_ratings")
    for (rater,) in database.rows("select rater from unsteady_raters order by question, rater"):
        tally.warn(f"{rater} differs between the rows of one question, so it is not read as a rater")
    database.build("strange_raters", is_doubtful=not staging.expects_raters, min_echoed=_MIN_ECHOED)
    for task_class, n in database.rows("from strange_raters order by task_class"):
        cause = f"the raters of {task_phrase(task_class)} seldom say what a model says"
        tally.warn(cause, n, Hint("to take them in", raters="A,B,C"))
    kinds = list(database.rows(step("distinct_ratings")))
    spelled = _spellings([kind[:5] for kind in kinds], labels)
    for (*kind, text, run, line, n), spelling in zip(kinds, spelled, strict=True):
        place = staging.place(run, line)
        if spelling is None and is_mark(text):
            tell_of_mark(text, "rating", n, labels.get(kind[0]), tally)
        elif spelling is None:
            wanted = (
                "a score from {:g} to {:g}".format(*json.loads(kind[3])) if kind[3] else "one of the labels"
            )
            if staging.expects_raters:
                raise DataError(f"the rating {shorten(text)} is not {wanted}", staging.paths[run], line)
            tally.warn(f"the rating {shorten(text, 40)} is not {wanted}, and is left out, as in {place}", n)
    database.fill(
        "rating_spellings", ((*kind[:5], spelling) for kind, spelling in zip(kinds, spelled, strict=True))
    )
    database.build("ratings")
    _check_stored(staging, labels)
    if raters := list(
        database.rows("select rater, count(*) from ratings where run > 0 group by 1 order by 1")
    ):
        names = listed(sorted((rater for rater, _ in raters), key=len))
        ratings = plural(sum(n for _, n in raters), "rating")
        tally.note(f"{ratings} by {names}: their mean or majority labels each item that has no gold")


def _spellings(kinds: list[tuple[Any, ...]], labels: Mapping[str, Labels]) -> list[str | None]:
    """Spells each (task class, options, n_options, scale, text) as it is stored, or None for a misfit."""
    on_scales = [(text, json.loads(scale)) for *_, scale, text in kinds if scale]
    scores = iter(given_scores(on_scales))
    has_scores: dict[str, bool] = defaultdict(bool)
    for task_class, *_, text in kinds:
        has_scores[task_class] |= score_in(text) not in (None, 0, 1) and not is_mark(text)
    spelled = []
    for task_class, options, n_options, scale, text in kinds:
        if scale:
            spelled.append(next(scores))
        elif not n_options:
            spelled.append(None if is_nothing(text) else text)
        else:
            if known := labels.get(task_class):
                text = replace(known, gold_is_score=has_scores[task_class]).of_gold(text) or text
            names = json.loads(options or "[]")
            at = option_index(text, names, n_options)
            is_named = known and at is not None and names and option_index(names[at], names) == at
            spelled.append(None if at is None else names[at] if is_named else option_at(at, names))
    return spelled


def _check_stored(staging: Staging, labels: Mapping[str, Labels]) -> None:
    rows = list(staging.database.rows(step("rerated")))
    for row, spelling in zip(rows, _spellings([row[:5] for row in rows], labels), strict=True):
        if spelling != row.text and not is_nothing(row.again):
            stored = (row.text, staging.place(row.run, row.line))
            new = (row.again, staging.place(row.again_run, row.again_line))
            raise DataError(conflict(row.id, f"ratings from {row.rater}", *stored, *new))
