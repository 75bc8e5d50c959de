"""Finds which statements of a run are of a question that was stated before.

An id that the user chose is trusted. An id that is a position is not: such a question is found by its
content. Two ids of one run are always two questions.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import Literal

from panelaudit.errors import DataError
from panelaudit.importers.records import Run, digests
from panelaudit.importers.scratch import Fetched, Scratch, step
from panelaudit.importers.tally import Tally
from panelaudit.wording import shorten

_BATCH_STATEMENTS = 50_000


def link_mixed_ids(database: Scratch, run: Run, may_share_ids: bool) -> None:
    rows = (
        database.rows(step("mixed_turns")) if database.build("mixed_ids", may_share_ids=may_share_ids) else ()
    )
    links = (_among_tasks(alike, run) for _, alike in groupby(rows, lambda row: row.id))
    database.fill("mixed_links", chain.from_iterable(links))


def _among_tasks(rows: Iterable[Fetched], run: Run) -> Iterator[tuple[int, int]]:
    """Links the statements of an id that comes both with a task and without one.

    A missing task matches any task, and is then filled in.
    """
    tasks: dict[int, str] = {}
    filled_in = ""  # the task that this run gave to a question which had none
    for row in rows:
        found = [number for number, task in tasks.items() if task == row.task][:1] or [
            number for number, task in tasks.items() if "" in (task, row.task)
        ]
        rivals = [tasks[number] for number in found] if found else [filled_in, row.task]
        if row.is_new and len(rivals) > 1 and (found or filled_in):
            cause = (
                f"the id {shorten(row.id)} is in the tasks {rivals[0]!r} and {rivals[1]!r}, and is also "
                "given without one; add a task_class column to the file that lacks it"
            )
            raise DataError(cause, run.path, row.line)
        if row.turn != row.number:
            continue
        if row.is_new and found:
            if not tasks[found[0]]:
                tasks[found[0]] = filled_in = row.task
            yield row.number, found[0]
        elif row.named and not row.task:
            yield row.number, row.named
        else:
            tasks[row.number] = row.task


def link_by_content(database: Scratch, run: Run, tally: Tally) -> None:
    add_contents(database, "all")
    n_seekers = database.build("seekers", batch_size=_BATCH_STATEMENTS)
    for batch in range(math.ceil(n_seekers / _BATCH_STATEMENTS)):
        database.insert("claims", _claims(database, batch, run, tally))


def add_contents(database: Scratch, which: Literal["all", "positioned", "gaining options"]) -> None:
    """Computes content digests on demand, since most imports never compare questions by their content."""
    rows = (
        (number, digests(text, json.loads(options or "[]"), ())[0])
        for number, text, options in database.rows(step("undigested"), which=which)
    )
    if database.fill("contents", rows):
        database.build("additions", fills_in=False)


def _claims(database: Scratch, batch: int, run: Run, tally: Tally) -> Iterator[tuple[int, int, int]]:
    """Matches each statement in turn to the closest question that its run has not yet claimed."""
    free: dict[tuple[str | None, ...], dict[int, Fetched]] = defaultdict(dict)
    for known in database.rows(step("unclaimed"), batch=batch, run=run.number):
        for key in _keys(known):
            free[key][known.number] = known
    for row in (
        database.rows("from seekers where batch = $batch order by number", batch=batch) if free else ()
    ):
        alike = chain.from_iterable(free.get(key, {}).values() for key in _keys(row))
        if known := next((each for each in alike if _fits(each, row, run.tool)), None):
            for key in _keys(known):
                del free[key][known.number]
            if known.id != row.id:
                tally.note("some items were matched by their text to another id in an earlier file", 1)
            yield row.number, known.number, run.number


def _keys(row: Fetched) -> Iterator[tuple[str | None, ...]]:
    """Yields the keys under which a question can be matched, the most reliable first."""
    for name, value in (("record", row.record), ("content", row.content)):
        yield from ((name, value, row.id), (name, value)) if value else ()


def _fits(known: Fetched, row: Fetched, tool: str) -> bool:
    # Tools name their tasks differently, so between tools the task class stands for the task.
    is_in_scope = known.task == row.task or (
        known.tool != tool and (known.task_class == row.task_class or "" in (known.task, row.task))
    )
    return is_in_scope and (known.gold_key == row.gold_key or None in (known.gold_key, row.gold_key))
