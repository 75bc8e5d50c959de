"""Stages the collection that an import adds to."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from panelaudit.collection.layout import data_files
from panelaudit.collection.rows import read_jsonl, read_kind
from panelaudit.errors import DataError
from panelaudit.files.cells import number, read_scale
from panelaudit.files.json import as_text
from panelaudit.files.tables.headers import PAIR_FIELDS
from panelaudit.files.text import storable
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.read.batches import BATCH_RECORDS, batch_of, statement
from panelaudit.importers.read.sources import naming_the_place
from panelaudit.importers.records import ROW_POSITIONS, Batch, Question, Run, texts
from panelaudit.importers.scratch import batched, step
from panelaudit.rules.coder import ANSWER_TYPES
from panelaudit.types import Row
from panelaudit.wording import shorten

_ORIGIN = ("content", "record", "gold_key")


def stage_collection(folder: Path, staging: Staging) -> None:
    """Stages a stored collection. Its answers and ratings find their questions by id, as in a long table."""
    runs = [staging.start_run(folder / file, "") for file in data_files(folder, "questions")]
    if runs:
        staging.add(runs[0], _batches(folder, runs, staging), is_long=True)
    if runs and (twice := staging.database.one(step("stored_twice"))):
        raise DataError(f"the id {shorten(twice.key)} occurs twice", staging.paths[twice.run], twice.line)


def _batches(folder: Path, runs: list[Run], staging: Staging) -> Iterator[Batch]:
    for run in runs:
        with naming_the_place(run.path, "a collection's questions"):
            statements = (
                _statement(row, line, run, staging) for line, row in read_jsonl(folder / run.path.name)
            )
            yield from (batch_of(staging, some) for some in batched(statements, BATCH_RECORDS))
    yield from (batch_of(staging, answers=some) for some in batched(_answers(folder, staging), BATCH_RECORDS))
    yield from (batch_of(staging, ratings=some) for some in batched(_ratings(folder, staging), BATCH_RECORDS))


def _answers(folder: Path, staging: Staging) -> Iterator[Row]:
    for row in read_kind(folder, "answers"):
        model = staging.model_number(staging.name(_text(row, "model")))
        own = {"key": _text(row, "question_id"), "position": 0, "run": 0, "model": model, "has_options": True}
        # A stored answer covers both orders, so it is staged once for each.
        yield from (own | {"is_swapped": is_swapped} for is_swapped in (False, True))


def _ratings(folder: Path, staging: Staging) -> Iterator[Row]:
    for file in data_files(folder, "ratings"):
        run = staging.start_run(folder / file, "")
        for line, row in read_jsonl(folder / file):
            yield {
                "key": _text(row, "question_id"),
                "position": staging.next_number() * ROW_POSITIONS,
                "run": run.number,
                "line": line,
                "rater": staging.name(_text(row, "rater")).strip(),
                "text": _text(row, "rating").strip(),
            }


def _text(row: dict[str, Any], name: str) -> str:
    return storable(as_text(row.get(name)))


def _statement(stored: dict[str, Any], line: int, run: Run, staging: Staging) -> Row:
    origin = stored["origin"] if isinstance(stored.get("origin"), dict) else {}
    question = Question(
        as_text(origin.get("id", stored.get("question_id"))),
        as_text(origin.get("task")),
        as_text(stored.get("question")),
        [as_text(option).strip() for option in stored.get("options") or ()],
        stored.get("n_options"),
        texts(stored.get("gold")),
        as_text(stored.get("task_class")),
        as_text(stored.get("category")),
        number(as_text(stored.get("difficulty"))),
        as_text(stored.get("twin_id")),
        as_text(stored.get("group_id")),
        as_text(stored.get("system")),
        line=line,
        output=as_text(stored.get("output")),
        system_a=as_text(stored.get("system_a")),
        system_b=as_text(stored.get("system_b")),
    )
    if (answer_type := as_text(stored.get("answer_type")).strip().lower()) in ANSWER_TYPES:
        question.answer_type = answer_type
    question.scale = read_scale(stored.get("scale"))
    if question.answer_type or question.scale:
        question.tolerance = number(as_text(stored.get("tolerance")))
    name = storable(as_text(stored["question_id"]))
    return {
        **statement(question, run, staging),
        **{key: _text(origin, key) or None for key in _ORIGIN},
        **{key: _text(stored, key) or None for key in PAIR_FIELDS},
        "number": staging.next_number(),
        "tool": _text(origin, "tool"),
        "key": name,
        "question_id": name,
        "stored": json.dumps(stored),
    }
