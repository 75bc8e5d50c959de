"""A question with its answers, read from rows in the collection's format. Golds and grades are never read."""

import math
import sys
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from panelaudit import limits
from panelaudit.errors import DataError, UsageError
from panelaudit.files.cells import read_scale
from panelaudit.files.json import as_text
from panelaudit.rules import Question
from panelaudit.rules.coder import ANSWER_TYPES
from panelaudit.types import RowView

Replies = Mapping[str, Any] | Iterable[RowView]


class Answer(NamedTuple):
    text: str | None
    given_key: str | None
    confidence: float | None
    swapped: str | None = None  # This is the verdict with the two outputs swapped (the order BA).
    # A collection keeps the raw replies if its import turned them into labels.
    reply: str | None = None
    swapped_reply: str | None = None


@dataclass(frozen=True, slots=True)
class Case:
    question_id: str | None
    question: Question  # `n_options` is set for every choice question
    task_class: str | None
    category: str | None
    system: str | None = None
    answers: dict[str, Answer] = field(default_factory=dict)
    # A policy sets these two. `usual_letters` maps each option's letter to its letter in the calibration, and
    # `unknown` says why the policy does not recognise the question.
    usual_letters: Mapping[str, str] = field(default_factory=dict)
    unknown: str | None = None
    other_type: str | None = None  # This holds the row's `answer_type` if it is not one that we know.

    def likeness(self) -> Hashable:
        """A key that two cases share only if every policy decides them in the same way.

        In open form it includes the id, because the id picks whose wording becomes the panel's answer.
        """
        own_id = None if self.question.n_options else self.question_id
        described = (self.task_class, self.category, self.system, self.other_type)
        return own_id, self.question, described, tuple(self.answers.items())

    def n_characters(self) -> int:
        said = [len(each.text or "") + len(each.reply or "") for each in self.answers.values()]
        return len(self.question.question or "") + sum(said)


def make_case(question: RowView | str | None, answers: Replies) -> Case:
    """`question` is a row or its text. `answers` are rows, or map each model to its text or its row."""
    case = _case(question if isinstance(question, Mapping) else {"question": question})
    if isinstance(answers, Mapping):
        answers = [
            {**(given if isinstance(given, Mapping) else {"answer": given}), "model": model}
            for model, given in answers.items()
        ]
    for row in answers:
        if not isinstance(row, Mapping):
            raise UsageError("give the answers by model, as in {'model-a': 'B', 'model-b': 'C'}")
        add_answer(case, row)
    return case


def _case(row: RowView) -> Case:
    listed = row.get("options") or ()
    if not isinstance(listed, list | tuple):
        raise DataError("`options` must be a list of the options' texts")
    options = _shared(tuple([option if type(option) is str else as_text(option) for option in listed]))
    n_options = _number(row, "n_options", 1, limits.MAX_OPTIONS) or len(options)
    if len(options) > limits.MAX_OPTIONS:
        raise DataError(f"the question is over the limit of {limits.MAX_OPTIONS} options")
    if n_options != (len(options) or int(n_options)):
        raise DataError(
            "`n_options` must be a whole number, and the number of `options` where both are given"
        )
    question = Question(_text(row, "question"), options or None, int(n_options) or None)
    answer_type = (_text(row, "answer_type") or "").strip().lower() or None
    if answer_type in ANSWER_TYPES and not n_options:
        tolerance = _number(row, "tolerance", 0, sys.maxsize) if answer_type in ("number", "math") else None
        question = replace(question, answer_type=answer_type, tolerance=tolerance)
    if not n_options and (scale := read_scale(row.get("scale"))):
        question = replace(question, scale=tuple(scale), tolerance=_number(row, "tolerance", 0, sys.maxsize))
    return Case(
        _text(row, "question_id"),
        question,
        _text(row, "task_class"),
        _text(row, "category"),
        _text(row, "system"),
        other_type=None if answer_type in ANSWER_TYPES else answer_type,
    )


@lru_cache(maxsize=256)
def _shared(options: tuple[str, ...]) -> tuple[str, ...]:
    """Many questions may each list the same thousand options, which are then kept only once."""
    return options


def add_answer(case: Case, row: RowView) -> None:
    model = required_text(row, "model")
    if model in case.answers:
        raise DataError(f"{model!r} answers this question twice")
    has_failed = (_text(row, "status") or "").strip().lower() == "error"
    case.answers[model] = (
        Answer(None, None, None)
        if has_failed
        else Answer(
            _text(row, "answer"),
            _text(row, "answer_key"),
            _number(row, "confidence", 0, 100),
            _text(row, "swapped_answer"),
            _text(row, "reply"),
            _text(row, "swapped_reply"),
        )
    )


def _text(row: RowView, name: str) -> str | None:
    if (value := row.get(name)) is None:
        return None
    is_nan = isinstance(value, float) and math.isnan(value)  # how pandas spells an empty cell
    return None if is_nan or not (text := as_text(value)).strip() else text


def required_text(row: RowView, name: str) -> str:
    if (text := _text(row, name)) is None:
        raise DataError(f"`{name}` is missing")
    return text


def _number(row: RowView, name: str, low: int, high: int) -> float | None:
    if (text := _text(row, name)) is None:
        return None
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        raise DataError(f"`{name}` is {text[:40]!r}; it must be a number from {low} to {high}")
    return number
