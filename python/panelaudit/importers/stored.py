"""Stages the collection that an import adds to."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from panelaudit.collection.layout import data_files
from panelaudit.collection.rows import read_jsonl, read_kind
from panelaudit.errors import DataError
from panelaudit.files.cells import number, read_scale
from panelaudit.files.json import as_text
from panelaudit.files.text import storable
from panelaudit.importers.records import Question, texts
from panelaudit.importers.staging import ROW_POSITIONS, Staging, statement
from panelaudit.rules.coder import ANSWER_TYPES
from panelaudit.wording import shorten

_ORIGIN = ("content", "record", "gold_key")


def stage_questions(path: Path, staging: Staging) -> None:
    run, numbers = staging.start_run(path, ""), count(staging.n_numbered + 1)
    rows = (_statement(next(numbers), line, row) for line, row in read_jsonl(path))
    staging.database.insert("statements", rows)
    staging.n_numbered = next(numbers)
    staging.finish_run(run)
    if twice := staging.database.one(
        "select id, line from questions"
        " qualify row_number() over (partition by question_id order by number) > 1 order by number"
    ):
        raise DataError(f"the id {shorten(twice.id)} occurs twice", path, twice.line)


def stage_answers_and_ratings(folder: Path, staging: Staging) -> None:
    database = staging.database
    answered = (
        (_text(row, "question_id"), staging.model_number(staging.name(_text(row, "model"))))
        for row in read_kind(folder, "answers")
    )
    database.fill("stored", "question_id varchar, model smallint", answered)
    # A sealed row stands for both orders.
    database.run("""
        insert into answers by name
        select distinct 0 as position, number as question, model, false as is_error, false as is_bare,
            is_swapped, 0 as run
        from stored join questions using (question_id), (values (false), (true)) as orders (is_swapped)
    """)
    for file in data_files(folder, "ratings"):
        run = staging.start_run(folder / file, "")
        columns = "position bigint, line bigint, question_id varchar, rater varchar, text varchar"
        database.fill("stored", columns, _ratings(run.path, staging))
        database.run(f"""
            insert into ratings
            select position, number, stored.line, rater, stored.text, {run.number}
            from stored join questions using (question_id)
        """)
    database.drop("stored")


def _ratings(path: Path, staging: Staging) -> Iterator[tuple[Any, ...]]:
    for line, row in read_jsonl(path):
        staging.n_numbered += 1
        rater, text = staging.name(_text(row, "rater")).strip(), _text(row, "rating").strip()
        yield staging.n_numbered * ROW_POSITIONS, line, _text(row, "question_id"), rater, text


def _text(row: dict[str, Any], name: str) -> str:
    return storable(as_text(row.get(name)))


def _statement(at: int, line: int, stored: dict[str, Any]) -> tuple[Any, ...]:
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
    )
    if (answer_type := as_text(stored.get("answer_type")).strip().lower()) in ANSWER_TYPES:
        question.answer_type = answer_type
    question.scale = read_scale(stored.get("scale"))
    if question.answer_type or question.scale:
        question.tolerance = number(as_text(stored.get("tolerance")))
    row = statement(at, question, _text(origin, "tool")) | {
        key: _text(origin, key) or None for key in _ORIGIN
    }
    row |= {"question_id": storable(as_text(stored["question_id"])), "stored": json.dumps(stored)}
    return tuple(row.values())
