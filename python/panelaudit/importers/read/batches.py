"""Turns the records of a log, or of a stored collection, into batches."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from panelaudit.errors import DataError
from panelaudit.files.text import storable
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.records import (
    ROW_POSITIONS,
    Answer,
    Batch,
    Question,
    Rating,
    Run,
    digests,
    scale_text,
    to_json,
)
from panelaudit.importers.scratch import batched
from panelaudit.types import Row

BATCH_RECORDS = 5000
_NAMES = ("task", "id", "task_class", "category", "twin_id", "group_id", "system", "system_a", "system_b")
_TEXTS = ("text", "output", "reference", "answer_type", "gold_cell")


def log_batches(records: Iterable[Question | Answer | Rating], run: Run, staging: Staging) -> Iterator[Batch]:
    last, key = None, 0
    # The tally lists models in order of appearance, so each is registered before the reader goes on.
    for some in batched((_counted(record, staging) for record in records), BATCH_RECORDS):
        statements, answers, ratings = [], [], []
        for record in some:
            question = record if isinstance(record, Question) else record.question
            if question is not last:
                last, key = question, staging.next_number()
                question.task_class = staging.settings.task_class or question.task_class
                statements.append(statement(question, run, staging) | {"number": key, "key": key})
            position = staging.next_number() * ROW_POSITIONS
            own = {"key": key, "position": position, "run": run.number, "line": question.line}
            if isinstance(record, Answer):
                answers.append(own | _answer(record, staging))
            elif isinstance(record, Rating):
                rater = staging.name(record.rater).strip()
                ratings.append(own | {"rater": rater, "text": storable(record.text).strip()})
        yield batch_of(staging, statements, answers, ratings)


def batch_of(
    staging: Staging,
    statements: Sequence[Row] = (),
    answers: Sequence[Row] = (),
    ratings: Sequence[Row] = (),
) -> Batch:
    """Builds a batch, giving each column the type that it has in its scratch table."""

    def typed(rows: Sequence[Row], table: str) -> Any:
        if not rows:
            return None
        declared = staging.database.schema(table).append(pa.field("key", pa.scalar(rows[0]["key"]).type))
        # An explanation is a text until staging puts it aside.
        fields = (
            pa.field(name, pa.string()) if name == "explanation" else declared.field(name) for name in rows[0]
        )
        return pa.Table.from_pylist(rows, pa.schema(fields))

    return Batch(
        typed(statements, "statement_columns"),
        typed(answers, "stated_answers"),
        typed(ratings, "stated_ratings"),
    )


def statement(question: Question, run: Run, staging: Staging) -> Row:
    content, gold_key = (
        digests(question.text, question.options, question.gold) if question.record else (None, None)
    )
    return {
        "run": run.number,
        "line": question.line,
        "tool": run.tool,
        **{name: staging.name(getattr(question, name)) or None for name in _NAMES},
        **{name: storable(getattr(question, name)) or None for name in _TEXTS},
        "options": to_json(question.options),
        "n_options": len(question.options) or question.n_options,
        "difficulty": question.difficulty,
        "tolerance": question.tolerance,
        "scale": scale_text(question.scale),
        "gold": to_json(question.gold),
        "record": question.record and storable(str(question.record)),
        "content": content,
        "gold_key": gold_key,
    }


def _counted(record: Question | Answer | Rating, staging: Staging) -> Question | Answer | Rating:
    if isinstance(record, Answer):
        try:
            staging.add_model(record.model)
        except DataError as error:
            error.line = record.question.line
            raise
        record.model = staging.name(record.model)
        staging.tally.of(record.model).n_read += 1
    return record


def _answer(answer: Answer, staging: Staging) -> Row:
    return {
        "model": staging.models[answer.model],
        "text": storable(answer.text or "").strip() or None,
        "grade": answer.grade,
        "grader": answer.grade and answer.grader,
        "is_error": answer.is_error,
        "reply": answer.reply and storable(answer.reply),
        "explanation": storable(answer.explanation or "") or None,
        "has_options": bool(answer.question.options or answer.question.n_options),
    }
