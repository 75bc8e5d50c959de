"""What a warehouse holds and was built with, for commands that work on a part of it."""

import json
from typing import Any

from panelaudit.errors import UsageError
from panelaudit.rules.macros import render_model
from panelaudit.warehouse.files import Connection, fetch_rows


def build_settings(connection: Connection, collection: str) -> dict[str, Any]:
    """The variables that a collection was built with. The latest run's stand in for any not on record."""
    settings = fetch_rows(connection.execute("from staging.settings"))[0]
    recorded = connection.execute(
        "select name, value from main.build_info where kind = 'variable' and coalesce(collection = ?, true)",
        [collection],
    )
    return settings | {name: json.loads(value) for name, value in recorded.fetchall()}


def task_classes(
    connection: Connection, collection: str | None = None, task_class: str | None = None
) -> list[tuple[str, str]]:
    """The (collection, task class) pairs, narrowed to the names given. An unknown name is a UsageError."""
    pairs = connection.execute(
        "select distinct collection, task_class from main.questions order by all"
    ).fetchall()
    for place, (kind, name) in enumerate((("collection", collection), ("task class", task_class))):
        known = sorted({pair[place] for pair in pairs})
        if name is not None and name not in known:
            raise UsageError(f"there is no {kind} {name!r}; the warehouse has: {', '.join(known)}")
        pairs = [pair for pair in pairs if name in (None, pair[place])]
    return pairs


def use_model(connection: Connection, name: str) -> None:
    """Makes a model of `models/commands` a temporary view."""
    connection.execute(f"create or replace temp view {name} as {render_model(name)}")
