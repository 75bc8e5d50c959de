"""Finds which statements of a run are of a question that was stated before, and puts them in `links`.

An id that the user chose is trusted. An id that is a position is not: such a question is found by its
content. Two ids of one run are always two questions.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from panelaudit.errors import DataError
from panelaudit.importers.records import Run, digests
from panelaudit.importers.scratch import Row, Scratch
from panelaudit.importers.tally import Tally
from panelaudit.wording import shorten

_BATCH_STATEMENTS = 50_000


def link_by_id(database: Scratch, run: Run) -> None:
    stated = "(select id, task from statements where record is null union all select id, task from questions)"
    is_mixed = "min(task) = '' and max(task) != ''"
    has_mixed = database.one(f"select {is_mixed} from {stated}")[0]
    if has_mixed:
        database.create("mixed", f"select id from {stated} group by id having {is_mixed}")
    unmixed = "statements anti join mixed using (id)" if has_mixed else "statements"
    database.run(f"""
        insert into links by name
        with
        own as (select number, id, task from {unmixed} where record is null),
        earlier as (select id, task, min(number) as question from questions group by all),
        repeated as (select id, task, min(number) as question from own group by all having count(*) > 1)
        select own.number, coalesce(earlier.question, named.number, repeated.question) as question
        from own
        left join earlier using (id, task)
        left join repeated using (id, task)
        left join questions as named on named.question_id = own.id and own.task = ''
        where coalesce(earlier.question, named.number, repeated.question) != own.number
    """)
    if has_mixed:
        # A statement is looked at again where its last row stands: by then its id may be in a second task.
        rows = database.rows("""
            select * from (
                select id, task, number, number as turn, null as line, false as is_new, null as named
                from questions
                union all
                select own.id, own.task, own.number, unnest(list_distinct([own.number, own.last_number])),
                    own.line, true, named.number
                from statements as own left join questions as named on named.question_id = own.id
                where own.record is null
            )
            semi join mixed using (id) order by id, turn
        """)
        links = (_among_tasks(alike, run) for _, alike in groupby(rows, lambda row: row.id))
        database.insert("links", chain.from_iterable(links))


def _among_tasks(rows: Iterable[Row], run: Run) -> Iterator[tuple[int, int, None]]:
    """For an id that comes both with a task and without. A missing task fits any, and is then filled in."""
    tasks: dict[int, str] = {}
    for row in rows:
        found = [number for number, task in tasks.items() if task == row.task][:1] or [
            number for number, task in tasks.items() if "" in (task, row.task)
        ]
        if row.is_new and len(found) > 1:
            both = " and ".join(repr(tasks[number]) for number in found[:2])
            cause = f"the id {shorten(row.id)} is in the tasks {both}; add a task_class column"
            raise DataError(cause, run.path, row.line)
        if row.turn != row.number:
            continue
        if row.is_new and found:
            tasks[found[0]] = tasks[found[0]] or row.task
            yield row.number, found[0], None
        elif row.named and not row.task:
            yield row.number, row.named, None
        else:
            tasks[row.number] = row.task


def link_by_content(database: Scratch, run: Run, tally: Tally, has_earlier: bool) -> None:
    firsts = "select min(number) as first, id from statements where record is not null group by id"
    if has_earlier:
        add_contents(database, "true")
        database.create(
            "seeking",
            f"""
            select number, id, task, task_class, record, content, gold_key,
                (row_number() over (order by number) - 1) // {_BATCH_STATEMENTS} as batch
            from statements where number in (select first from ({firsts})) order by number
            """,
        )
        for (batch,) in database.rows("select distinct batch from seeking order by batch"):
            database.insert("links", _claims(database, batch, run, tally))
            database.run(f"""
                update questions set last_run = {run.number} where last_run < {run.number}
                and number in (select question from links semi join seeking using (number))
            """)
    database.run(f"""
        insert into links by name
        select statements.number, coalesce(links.question, first) as question
        from statements join ({firsts} having count(*) > 1) using (id) left join links on links.number = first
        where record is not null and statements.number != first
    """)


def add_contents(database: Scratch, condition: str) -> None:
    """Most imports never compare questions by their content, so its digest is made when it is wanted."""
    lacking = (
        f"select number, text, options from questions where content is null and text != '' and {condition}"
    )
    rows = (
        (number, digests(text, json.loads(options or "[]"), ())[0])
        for number, text, options in database.rows(lacking)
    )
    if database.fill("contents", "question bigint, digest varchar", rows):
        database.run("update questions set content = digest from contents where question = number")


def _claims(database: Scratch, batch: int, run: Run, tally: Tally) -> Iterator[tuple[int, int, None]]:
    """Each statement in turn takes the closest question that no other of its run has taken."""
    seeking = f"from seeking where batch = {batch}"
    free: dict[tuple[str | None, ...], dict[int, Row]] = defaultdict(dict)
    for known in database.rows(f"""
        select number, id, task, task_class, record, content, gold_key, tool from questions
        where last_run < {run.number}
            and (record in (select record {seeking}) or content in (select content {seeking}))
        order by last_run, number
    """):
        for key in _keys(known):
            free[key][known.number] = known
    for row in database.rows(f"{seeking} order by number") if free else ():
        alike = chain.from_iterable(free.get(key, {}).values() for key in _keys(row))
        if known := next((each for each in alike if _fits(each, row, run.tool)), None):
            for key in _keys(known):
                del free[key][known.number]
            if known.id != row.id:
                tally.note("questions matched by content to another id of an earlier run", 1)
            yield row.number, known.number, None


def _keys(row: Row) -> Iterator[tuple[str | None, ...]]:
    """The surest first."""
    for name, value in (("record", row.record), ("content", row.content)):
        yield from ((name, value, row.id), (name, value)) if value else ()


def _fits(known: Row, row: Row, tool: str) -> bool:
    # Tools name their tasks differently, so between tools the task class stands for the task.
    is_in_scope = known.task == row.task or (
        known.tool != tool and (known.task_class == row.task_class or "" in (known.task, row.task))
    )
    return is_in_scope and (known.gold_key == row.gold_key or None in (known.gold_key, row.gold_key))
