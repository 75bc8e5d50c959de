"""People's labels and scores: spelled as the answers are, and written out."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from panelaudit.errors import DataError
from panelaudit.files.cells import is_nothing
from panelaudit.importers.alignment import conflict
from panelaudit.importers.records import LETTERS, option_index
from panelaudit.importers.scratch import Scratch
from panelaudit.importers.staging import Staging
from panelaudit.importers.tally import Tally
from panelaudit.rules.judging import given_scores
from panelaudit.rules.labels import Labels, score_in
from panelaudit.wording import listed, plural, shorten

_RATED = "ratings join asked using (question) join kinds using (kind)"
_MIN_ECHOED = 0.2  # of open-form ratings, those that a model gave too


def settle_ratings(staging: Staging, labels: Mapping[str, Labels]) -> None:
    """A rating that does not fit is an error where raters were expected, and is otherwise left out."""
    database, settings, tally = staging.database, staging.settings, staging.tally
    if not database.one("from ratings"):
        return
    for (rater,) in database.rows(
        "select rater from ratings semi join again using (question, rater) where run > 0"
        " group by rater order by min(question), rater"
    ):
        database.run("delete from ratings where run > 0 and rater = ?", [rater])
        tally.warn(f"{rater} differs between the rows of one question, so it is not read as a rater")
    if not settings.expects_raters:
        _drop_strangers(database, tally)
    kinds = list(
        database.rows(f"""
            select task_class, options, n_options, scale, text,
                arg_min(run, position), arg_min_null(line, position), count(*)
            from {_RATED} where run > 0 group by 1, 2, 3, 4, 5 order by 1, 2 nulls first, 3 nulls first, 4, 5
        """)
    )
    spelled = _spellings([kind[:5] for kind in kinds], labels)
    for (*kind, text, run, line, n), spelling in zip(kinds, spelled, strict=True):
        place = staging.place(run, line)
        if spelling is None and is_nothing(text):
            tally.note(f"the rating {text!r} means that there is none", n)
        elif spelling is None:
            wanted = (
                "a score from {:g} to {:g}".format(*json.loads(kind[3])) if kind[3] else "one of the labels"
            )
            if settings.expects_raters:
                raise DataError(f"the rating {shorten(text)} is not {wanted}", staging.paths[run], line)
            tally.warn(f"the rating {shorten(text, 40)} is not {wanted}, and is left out, as in {place}", n)
    database.fill(
        "spellings",
        "task_class varchar, options varchar, n_options integer, scale varchar,"
        " text varchar, spelling varchar",
        ((*kind[:5], spelling) for kind, spelling in zip(kinds, spelled, strict=True)),
    )
    database.create(
        "ratings",
        f"""
        select ratings.* replace (spelling as text) from {_RATED}
        join spellings on spellings.text = ratings.text and spellings.task_class = kinds.task_class
            and spellings.options is not distinct from kinds.options
            and spellings.n_options is not distinct from kinds.n_options
            and spellings.scale is not distinct from kinds.scale
        where run > 0 and spelling is not null
        union all
        from ratings where run <= 0
        """,
    )
    _check_stored(staging, labels)
    if raters := list(
        database.rows("select rater, count(*) from ratings where run > 0 group by 1 order by 1")
    ):
        names = listed(sorted((rater for rater, _ in raters), key=len))
        ratings = plural(sum(n for _, n in raters), "rating")
        tally.note(f"{ratings} by {names}: they give the gold where a question has none of its own")


def _drop_strangers(database: Scratch, tally: Tally) -> None:
    """Beside free answers, such columns more often grade an answer than give one."""
    is_open = "n_options is null and scale is null"
    for task_class, n, n_echoed in database.rows(f"""
        select task_class, count(*), count(*) filter (exists (
            from answers where answers.question = ratings.question
                and lower(answers.text) = lower(ratings.text)
        ))
        from {_RATED} where run > 0 and {is_open} group by 1 order by 1
    """):
        if n_echoed < _MIN_ECHOED * n:
            database.run(
                "delete from ratings where run > 0 and question in"
                f" (select question from asked join kinds using (kind) where task_class = ? and {is_open})",
                [task_class],
            )
            tally.warn(
                f"the raters of {task_class!r} seldom say what a model says; --raters takes them in", n
            )


def _spellings(kinds: list[tuple[Any, ...]], labels: Mapping[str, Labels]) -> list[str | None]:
    """For each (task class, options, their number, scale, text): the rating as it is stored, or None."""
    on_scales = [(text, json.loads(scale)) for *_, scale, text in kinds if scale]
    scores = iter(given_scores(on_scales))
    has_scores: dict[str, bool] = defaultdict(bool)
    for task_class, *_, text in kinds:
        has_scores[task_class] |= score_in(text) not in (None, 0, 1)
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
            spelled.append(None if at is None else names[at] if is_named else LETTERS[at])
    return spelled


def _check_stored(staging: Staging, labels: Mapping[str, Labels]) -> None:
    rows = list(
        staging.database.rows(f"""
            select kinds.task_class, kinds.options, kinds.n_options, kinds.scale,
                again.text, again.run, again.line,
                id, rater, ratings.text as stored, ratings.run as stored_run, ratings.line as stored_line
            from {_RATED} join again using (question, rater) join questions on number = question
            order by question, rater
        """)
    )
    for row, spelling in zip(rows, _spellings([row[:5] for row in rows], labels), strict=True):
        if spelling != row.stored and not is_nothing(row.text):
            stored = (row.stored, staging.place(row.stored_run, row.stored_line))
            new = (row.text, staging.place(row.run, row.line))
            raise DataError(conflict(row.id, f"ratings from {row.rater}", *stored, *new))


def rating_lines(database: Scratch) -> Iterator[bytes]:
    return database.lines("""
        select concat(
            '{"question_id": ', json_text(question_id), json_member('rater', json_text(rater)),
            json_member('rating', json_text(text)), '}\n'
        )
        from ratings join ids using (question) where run > 0 order by question, rater
    """)
