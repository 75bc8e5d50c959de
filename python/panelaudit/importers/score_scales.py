"""Gives a task class the scale that was asked for, and notices scores that came without one."""

import json

from panelaudit.errors import DataError, UsageError
from panelaudit.files.cells import is_nothing
from panelaudit.importers.records import scale_text
from panelaudit.importers.scratch import Scratch
from panelaudit.importers.settings import Settings
from panelaudit.importers.staging import Staging
from panelaudit.importers.tally import Tally
from panelaudit.rules.judging import given_scores
from panelaudit.rules.labels import score_in
from panelaudit.wording import listed, shorten

_MIN_SHARE = 0.8  # of the answers that are small numbers


def settle_scales(staging: Staging) -> None:
    asked = scale_text(staging.settings.scale)
    for task_class, stored, n_choices, is_sealed in (
        staging.database.rows("""
        select task_class, max(scale), count(n_options), not min(is_new) from kinds group by 1
        having max(is_new) or max(kind in (
            select kind from asked where question in (
                select question from answers where run > 0
                union all select question from ratings where run > 0
            )
        ))
        order by 1
    """)
        if asked or staging.database.one("from kinds where scale is not null")
        else ()
    ):
        if asked and is_sealed and asked != stored:
            cause = f"the collection's task class {task_class!r} has {'another' if stored else 'no'} scale"
            raise UsageError(f"{cause}; import everything again with --force, or name another --task-class")
        if asked and n_choices:
            raise UsageError(f"--scale is for scores, but the questions of {task_class!r} have options")
        if (scale := asked or stored) and not n_choices:
            _put_on_scale(staging, task_class, scale)


def _put_on_scale(staging: Staging, task_class: str, scale: str) -> None:
    database, tally = staging.database, staging.tally
    of_class = "kind in (select kind from kinds where task_class = ?)"
    database.run(
        """
        update kinds set scale = $1, answer_type = '', tolerance = coalesce(
            $2::double, tolerance, (select min(tolerance) from kinds where task_class = $3 and not is_new)
        )
        where task_class = $3
        """,
        [scale, staging.settings.tolerance, task_class],
    )
    ends = json.loads(scale)
    tally.note("the answers are scores from {:g} to {:g}".format(*ends))
    if n := database.run(
        "update answers set grade = null, grader = null"
        f" where grade is not null and question in (select question from asked where {of_class})",
        [task_class],
    ):
        tally.note("logged grades are left out, as a score is graded by its distance", n)
    golds = list(
        database.rows(
            """
            select golds.gold, sum(n) as n, arg_min(run, number) as run, arg_min_null(line, number) as line
            from golds join kinds using (kind) where task_class = ? group by 1 order by 1
            """,
            [task_class],
        )
    )
    texts = [" | ".join(json.loads(row.gold)) for row in golds]
    for row, text, score in zip(golds, texts, given_scores([(text, ends) for text in texts]), strict=True):
        if score is None and not is_nothing(text):
            cause = "the gold {} is not a score from {:g} to {:g}".format(shorten(text), *ends)
            raise DataError(cause, staging.paths[row.run], row.line)
        if score is None:
            database.run(f"delete from golds where gold = ? and {of_class}", [row.gold, task_class])
            tally.note(f"the gold {text!r} means that there is none", row.n)


def warn_of_scores(database: Scratch, settings: Settings, tally: Tally) -> None:
    """Matched exactly, a 4 beside a 5 is as wrong as a 1, and a judge that never varies can come first."""
    if settings.pass_at is not None or settings.answer_type or settings.labels:
        return
    # A score has a digit, in some script.
    texts = database.rows(
        "select distinct left(text, 50) from said where regexp_matches(text, '[0-9[:^ascii:]]')"
    )
    scores = ((text, score) for (text,) in texts if (score := score_in(text)) is not None)
    if not database.fill("scores", "beginning varchar, score double", scores):
        return
    found = list(
        database.rows(f"""
            select task_class, min(score), max(score) from said left join scores on beginning = left(text, 50)
            where text is not null group by 1
            having sum(n) filter (score is not null) >= {_MIN_SHARE} * sum(n)
                and min(score) >= -1 and max(score) <= if(bool_or(is_judged), 100, 10)
                and bool_or(score not in (0, 1)) and min(score) != max(score)
            order by 1
        """)
    )
    if found:
        lowest, highest = min(row[1] for row in found), max(row[2] for row in found)
        tally.warn(
            f"the answers of {listed(repr(row[0]) for row in found)} look like scores ({lowest:g} to "
            f"{highest:g}), and are right only if they equal the gold. If they are, give their range with "
            "--scale LOW-HIGH, or the lowest that passes with --pass-at"
        )
