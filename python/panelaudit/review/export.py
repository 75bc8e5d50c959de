"""Chooses what goes on a review sheet."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from panelaudit.errors import UsageError
from panelaudit.review import items
from panelaudit.review.items import KINDS, SUSPECT, UNLABELLED, UNRESOLVED, Item, option_line
from panelaudit.warehouse.files import fetch_rows
from panelaudit.warehouse.scope import build_settings, task_classes

_TO_DO = {
    SUSPECT: "Is the gold right? Verdict: ok, disputed or wrong. If wrong, put the right answer in new_gold.",
    UNRESOLVED: "Does the answer match the gold? Verdict: correct, incorrect or refused.",
    UNLABELLED: "Put the right answer in new_gold. If there is none, give the verdict disputed.",
}
_MAX_MODELS_NAMED = 5


@dataclass(frozen=True)
class Selection:
    collection: str
    rows: list[dict[str, str]]
    n_available: dict[str, int]  # by kind


def select_rows(
    connection: duckdb.DuckDBPyConnection,
    limits: Mapping[str, int],
    collection: str | None = None,
    task_class: str | None = None,
    seed: int | None = None,
    include_reviewed: bool = False,
) -> Selection:
    """`limits` holds the most rows of each kind."""
    tasks = task_classes(connection, collection, task_class)
    names = sorted({name for name, _ in tasks})
    if len(names) != 1:
        raise UsageError(f"a sheet is for one collection; choose with --collection: {', '.join(names)}")
    result = connection.execute(
        Path(__file__).with_name("candidates.sql").read_text("utf-8"),
        {
            "collection": names[0],
            "task_classes": [name for _, name in tasks],
            "seed": build_settings(connection)["seed"] if seed is None else seed,
            "include_reviewed": include_reviewed,
            "kinds": list(KINDS),
            "limits": [limits[kind] for kind in KINDS],
        },
    )
    found = fetch_rows(result)
    return Selection(
        names[0],
        [_sheet_row(names[0], row) for row in found if row["place"] <= limits[row["kind"]]],
        dict.fromkeys(KINDS, 0) | {row["kind"]: row["n_available"] for row in found},
    )


def _sheet_row(collection: str, row: Mapping[str, Any]) -> dict[str, str]:
    subject = items.question_digest(row["question_id"], row["question"], row["options"], row["stored_golds"])
    if row["kind"] == UNRESOLVED:
        subject = items.answer_digest(subject, row["model"], row["answer"])
    options = row["options"] or [None] * (row["n_options"] or 0)
    lines = {option_line(place, None): option_line(place, option) for place, option in enumerate(options)}
    return {
        "kind": row["kind"],
        "question_id": row["question_id"],
        "question": row["question"] or "",
        "options": "\n".join(lines.values()),
        "gold": "\n".join(lines.get(gold, gold) for gold in row["gold"] or ()),
        "answer": lines.get(row["answer_key"], row["answer"] or ""),
        "given_by": _given_by(row["models"], row["n_graded"]) if row["models"] else row["model"] or "",
        "to_do": _TO_DO[row["kind"]],
        "item": str(Item(row["kind"], items.collection_digest(collection), subject)),
    }


def _given_by(models: list[str], n_graded: int) -> str:
    more = ", ..." if len(models) > _MAX_MODELS_NAMED else ""
    return f"{len(models)} of {n_graded} models: {', '.join(models[:_MAX_MODELS_NAMED])}{more}"
