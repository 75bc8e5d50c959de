"""Turns the staged answers into a collection's rows, which are the view `kept`."""

import json
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from panelaudit import rules
from panelaudit.files.cells import is_nothing
from panelaudit.importers.records import LETTERS
from panelaudit.importers.scratch import Scratch, in_turns
from panelaudit.importers.tally import Tally
from panelaudit.rules.labels import Labels

_OF_ONE_ORDER = ("grade", "grader", "confidence", "answer_key", "reply", "metadata")


def settle_answers(database: Scratch, labels: Mapping[str, Labels], tally: Tally) -> None:
    columns = "task_class varchar, text varchar, label varchar, keeps_reply boolean"
    is_respelled = database.fill("spelled", columns, _spellings(database, labels, tally) if labels else ())
    columns = "kind bigint, option_order varchar, text varchar, answer_key varchar, letter varchar"
    if is_shuffled := database.one("from answers where option_order is not null"):
        database.fill("unshuffled", columns, _unshuffled(database, tally))
    rows = "select *, text as answer from answers where run > 0"
    with_kinds = "join asked using (question) join kinds using (kind)"
    if database.one("from answers where grade = 'refused' and text is null"):
        # Of the answers to unlabelled questions, the refusals alone would count in the accuracy.
        is_counted = "grade != 'refused' or gold is not null or text is not null"
        rows = f"""
            select given.* replace (
                case when {is_counted} then grade end as grade,
                case when {is_counted} then grader end as grader
            )
            from ({rows}) as given {with_kinds}
        """
    if is_respelled:
        rows = f"""
            select given.* replace (
                case when is_bare and spelled.text is not null then label else answer end as answer,
                case when is_bare and keeps_reply then answer else reply end as reply
            )
            from ({rows}) as given {with_kinds} left join spelled using (task_class, text)
        """
    if is_shuffled:
        rows = f"""
            select given.* replace (
                coalesce(letter, answer) as answer,
                case when letter is not null then answer else reply end as reply,
                case when given.option_order is null then given.answer_key end as answer_key
            )
            from ({rows}) as given join asked using (question)
            left join unshuffled as seen on seen.kind = asked.kind
                and seen.option_order = given.option_order and seen.text is not distinct from given.text
                and seen.answer_key is not distinct from given.answer_key
        """
    database.run(f"create view each_order as {rows}")
    _join_orders(database, tally)


def _spellings(database: Scratch, labels: Mapping[str, Labels], tally: Tally) -> Iterator[tuple[Any, ...]]:
    """The texts that are not spelled as their label."""
    said = database.rows(
        "select text, task_class, sum(n) as n from said where text is not null and task_class in ?"
        " group by all order by task_class, min(question), text",
        [list(labels)],
    )
    for task_class, rows in groupby(said, lambda row: row.task_class):
        for batch in in_turns(rows):
            spelled = labels[task_class].of_answers(row.text for row in batch)
            for text, _, n in batch:
                if not (label := spelled[text] or None) and is_nothing(text):
                    tally.warn(
                        f"{text!r} is read as no answer; if it is a label, name them all with --labels", n
                    )
                if label != text:
                    yield (
                        task_class,
                        text,
                        label,
                        not label or labels[task_class].pass_at is not None or " " in text,
                    )


def _unshuffled(database: Scratch, tally: Tally) -> Iterator[tuple[Any, ...]]:
    """Reads each answer among the options as its model saw them, and gives it the collection's letter."""
    shuffled = database.rows("""
        select kind, option_order, text, answer_key, options, count(*) as n
        from answers join asked using (question) join kinds using (kind)
        where option_order is not null group by all
    """)
    for batch in in_turns(shuffled):
        tally.note("answers to shuffled options were mapped back to one order", sum(row.n for row in batch))
        orders = [json.loads(row.option_order) for row in batch]
        seen = [
            (rules.Question(None, list(map(json.loads(row.options).__getitem__, order))), row.text)
            for row, order in zip(batch, orders, strict=True)
        ]
        coded = rules.code_texts(seen, [row.answer_key for row in batch])
        for row, order, (letter, _, _) in zip(batch, orders, coded, strict=True):
            yield *row[:4], letter and LETTERS[order[LETTERS.index(letter)]]


def _join_orders(database: Scratch, tally: Tally) -> None:
    """One row for each question and model. It is an error if both orders are."""
    if not database.one("from answers where is_swapped and run > 0"):
        database.run(f"""
            create view kept as
            select question, model, answer, {", ".join(_OF_ONE_ORDER)}, is_error, false as has_swapped,
                null::varchar as swapped_answer, null::varchar as swapped_reply
            from each_order
        """)
        return
    own = ", ".join(
        f"case when ab.is_error = false then ab.{name} when has_swapped then null"
        f" when ab.is_error then ab.{name} else ba.{name} end as {name}"
        for name in _OF_ONE_ORDER
    )
    database.create(
        "kept",
        f"""
        select question, model, coalesce(not ba.is_error, false) as has_swapped, {own},
            case when not (ab.is_error and has_swapped) then ab.answer end as answer,
            coalesce(ab.is_error, true) and not has_swapped as is_error,
            case when has_swapped then ba.answer end as swapped_answer,
            case when has_swapped then ba.reply end as swapped_reply,
            ab.is_swapped is not null and ba.is_swapped is not null as is_joined
        from (from each_order where not is_swapped) as ab
        full join (from each_order where is_swapped) as ba using (question, model)
        """,
    )
    for name, n in database.rows(
        "select name, count(*) from kept join models using (model) where is_joined group by 1"
    ):
        tally.of(name).n_joined += n
