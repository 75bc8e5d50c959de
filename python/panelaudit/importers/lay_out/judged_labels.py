"""Puts a table's labels on the outputs that a log's graders judged."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

from panelaudit.errors import DataError
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.read.batches import batch_of
from panelaudit.importers.read.logs.judged import VERDICTS
from panelaudit.importers.records import Batch, to_json
from panelaudit.importers.scratch import Fetched
from panelaudit.types import Row
from panelaudit.wording import shorten

_KEPT = ("key", "number", "run", "line", "tool", "category", "difficulty")


def on_items(batches: Iterable[Batch], staging: Staging) -> Iterator[Batch]:
    """Attaches each row to its judged item, named by the item's id or by the log's id and the system."""
    items = defaultdict(list)
    for item in staging.database.rows("select id, task, task_class, system from questions order by number"):
        for name in {item.id, f"{item.task}/{item.id}", item.id.removeprefix(f"{item.system}/")}:
            items[name].append(item)
    strangers, n_found = [], 0
    for batch in batches:
        found = {}
        for row in batch.statements.to_pylist():
            if item := _only_item(row, items.get(row["id"], ())):
                gold = to_json([VERDICTS.get(each, each) for each in json.loads(row.get("gold") or "[]")])
                found[row["key"]] = {name: row.get(name) for name in _KEPT}
                found[row["key"]] |= {"id": item.id, "task": item.task or None, "gold": gold}
            else:
                strangers.append(row["id"])
        ratings = [
            row | {"text": VERDICTS.get(row["text"], row["text"])}
            for row in (batch.ratings.to_pylist() if batch.ratings else ())
            if row["key"] in found
        ]
        n_found += len(found)
        yield batch_of(staging, list(found.values()), ratings=ratings)
    if not n_found:
        known = min((each[0].id for each in items.values()), default="")
        raise DataError(
            f"no judged output has an id of this file: it has {shorten(strangers[0])}, and they have ids "
            f"like {shorten(known)}. Give that, or its two parts in the columns `system` and `id`"
        )
    if strangers:
        staging.tally.warn(f"labels of no judged output, such as {shorten(strangers[0])}", len(strangers))


def _only_item(row: Row, named: Iterable[Fetched]) -> Fetched:
    items = [
        item
        for item in named
        if row.get("system") in (None, item.system) and row.get("task") in (None, item.task, item.task_class)
    ]
    if len(items) > 1:
        column = "system" if items[0].system != items[1].system else "task_class"
        both = " and ".join(repr(item.system if column == "system" else item.task) for item in items[:2])
        cause = f"the id {shorten(row['id'])} is that of several outputs, in {both}; add a column `{column}`"
        raise DataError(cause, line=row["line"])
    return items[0] if items else None
