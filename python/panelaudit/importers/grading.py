"""Scores the kept answers by the warehouse's own string rules, for the tally."""

import json
from collections.abc import Iterator
from functools import cache

from panelaudit import rules
from panelaudit.importers.records import show_gold, to_json
from panelaudit.importers.scratch import Scratch, in_turns
from panelaudit.importers.tally import Tally
from panelaudit.rules.judging import joint_grades, rater_golds
from panelaudit.wording import shorten

_MAX_EXAMPLES = 5
# All that the rules read. `asking` is the number of the question, where they read its text.
_CASE = (
    "asking",
    "options",
    "n_options",
    "gold",
    "answer_type",
    "tolerance",
    "scale",
    "answer",
    "answer_key",
    "swapped_answer",
)


def count_grades(database: Scratch, tally: Tally) -> None:
    _list_cases(database)
    database.fill("rule_grades", "number bigint, rule_grade varchar", _rule_grades(database))
    alike = " and ".join(f"outcomes.{name} is not distinct from cases.{name}" for name in _CASE)
    database.create(
        "graded",
        f"""
        select name, kind, question, n, outcomes.answer, outcomes.gold, logged,
            -- Without gold or options, there is nothing to read an answer against.
            case when is_error then 'error' else coalesce(logged, rule_grade, case
                when coalesce(outcomes.answer, outcomes.answer_key) is null then 'unparsed' else 'unlabelled'
            end) end as grade,
            grade != rule_grade and grade in ('correct', 'incorrect')
                and rule_grade in ('correct', 'incorrect') as is_contradicted
        from outcomes left join cases on {alike} left join rule_grades using (number)
        join models using (model)
    """,
    )
    database.drop("outcomes", "cases", "rule_grades")
    counts = (
        "select name, grade, sum(n), sum(n) filter (is_contradicted) from graded group by all order by all"
    )
    is_disputed = False
    for name, grade, n, n_contradicted in database.rows(counts):
        tally.of(name).grades[grade] += n
        tally.of(name).n_contradicted += n_contradicted or 0
        is_disputed |= bool(n_contradicted)
    for row in (
        database.rows(f"""
        select name, question_id, answer, logged, gold,
            (select options from kinds where kinds.kind = shown.kind) as options
        from (from graded where is_contradicted order by question, name limit {_MAX_EXAMPLES}) as shown
        join ids using (question) order by question, name
    """)
        if is_disputed
        else ()
    ):
        gold = show_gold(json.loads(row.gold or "[]"), json.loads(row.options or "[]"))
        tally.contradictions.append(
            f"{row.name}, question {row.question_id}: {shorten(row.answer or '', 70)} "
            f"is logged as {row.logged} against {shorten(gold, 50)}"
        )
    unread: dict[str, None] = {}
    for (answer,) in database.rows(
        "select answer from graded where grade = 'unparsed' and answer != '' order by question, name"
    ):
        unread[shorten(answer, 40)] = None
        if len(unread) == _MAX_EXAMPLES:
            break
    if unread:
        tally.warn(
            f"no option or score can be read in answers such as {', '.join(unread)}; no figure counts them"
        )


def _list_cases(database: Scratch) -> None:
    """`outcomes` counts the answers that are alike, and `cases` has those that differ to the rules."""
    _add_rater_golds(database)
    # The rules read a question's text only in open form, and there only if it has a gold.
    is_read = "n_options is null and scale is null and coalesce(kinds.gold, rated) is not null"
    database.create(
        "outcomes",
        f"""
        with counted as (
            select kind, rated, model, answer, answer_key, swapped_answer, is_error, grade as logged,
                -- A logged grade is counted by its question, for the examples.
                case when logged is not null or {is_read} then question end as own,
                min(question) as question, count(*) as n
            from kept join asked using (question) join kinds using (kind)
            left join rater_golds using (question) group by all
        )
        select counted.* exclude (own, rated), coalesce(gold, rated) as gold,
            n_options, answer_type, tolerance, scale,
            case when {is_read} and not is_blank then question end as asking,
            -- Against a gold that is a letter, a letter is right or wrong whatever the options say.
            case when (
                kinds.gold is not null and answer_key is null and swapped_answer is null
                and strlen(answer) = 1 and ascii(answer) - 64 between 1 and n_options
            ) is not true then options end as options
        from counted join kinds using (kind) join asked using (question, kind)
        """,
    )
    key = ", ".join(_CASE)
    database.create(
        "cases",
        f"select row_number() over () as number, *"
        f" from (select distinct {key} from outcomes where not is_error)",
    )


def _add_rater_golds(database: Scratch) -> None:
    """Questions that got the same ratings have the same gold."""
    if not database.one("from ratings"):
        database.fill("rater_golds", "question bigint, rated varchar", ())
        return
    database.create(
        "rated",
        """
        select question, scale is not null as is_score, to_json(list_sort(list(text)))::varchar as texts
        from ratings join asked using (question) join kinds using (kind) where gold is null group by all
        """,
    )

    def golds() -> Iterator[tuple[bool, str, str | None]]:
        for batch in in_turns(database.rows("select distinct is_score, texts from rated")):
            found = rater_golds(
                [(at, text, row.is_score) for at, row in enumerate(batch) for text in json.loads(row.texts)]
            )
            yield from ((*row, to_json(found[at] or ())) for at, row in enumerate(batch))

    database.fill("agreed", "is_score boolean, texts varchar, rated varchar", golds())
    database.create("rater_golds", "select question, rated from rated join agreed using (is_score, texts)")


def _rule_grades(database: Scratch) -> Iterator[tuple[int, str]]:
    cases = database.rows(f"""
        select cases.number, text, {", ".join(f"cases.{name}" for name in _CASE if name != "asking")}
        from cases left join questions on questions.number = asking
        where cases.gold is not null or cases.n_options is not null or cases.scale is not null
        order by asking, cases.options, cases.gold
    """)
    for batch in in_turns(cases):
        question_of = cache(_question)
        asked = [(question_of(*row[1:8]), row) for row in batch]
        coded = rules.code_texts(
            [(each, row.answer) for each, row in asked], [row.answer_key for row in batch]
        )
        joint = iter(
            joint_grades(
                [(each, row.answer, row.swapped_answer) for each, row in asked if row.swapped_answer]
            )
        )
        for row, each in zip(batch, coded, strict=True):
            yield row.number, (row.swapped_answer and next(joint)) or each.rule_grade


def _question(
    text: str | None,
    options: str | None,
    n_options: int | None,
    gold: str | None,
    answer_type: str,
    tolerance: float | None,
    scale: str | None,
) -> rules.Question:
    names, golds, ends = (json.loads(value) if value else None for value in (options, gold, scale))
    return rules.Question(text, names, n_options, golds, answer_type or None, tolerance, ends)
