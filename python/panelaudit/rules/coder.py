"""Codes texts and compares keys in an in-memory DuckDB. A call has a fixed cost, so pass batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal, NamedTuple, TypeVar

import pyarrow as pa

from panelaudit.files.cells import option_index_of
from panelaudit.files.text import storable
from panelaudit.rules.functions import repeated_query
from panelaudit.rules.macros import render

ANSWER_TYPES = ("text", "number", "math", "exact")

Relation = Literal["same", "different", "indeterminate"]

_CODE_TEXTS = "code_texts('texts', 'questions')"
_TEXTS = pa.list_(pa.string())
_BATCH_CHARACTERS = 12_000_000

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Question:
    """What the rules read of a question. With neither `options` nor `n_options` it is open form."""

    question: str | None = None
    options: Sequence[str] | None = None
    n_options: int | None = None
    golds: Sequence[str] | None = None
    answer_type: str | None = None
    tolerance: float | None = None
    scale: Sequence[float] | None = None

    @property
    def form(self) -> str:
        if self.options or self.n_options:
            return "choice"
        return "scale" if self.scale else self.answer_type or "text"


class Keyed(NamedTuple):
    answer_key: str | None
    is_refusal: bool


class Coded(NamedTuple):
    answer_key: str | None
    is_refusal: bool
    rule_grade: str


class Read(NamedTuple):
    final_answer: str | None
    answer_key: str | None
    is_refusal: bool
    rule_grade: str


def code_texts(
    texts: Iterable[tuple[Question, str | None]], given_keys: Sequence[str | None] | None = None
) -> list[Coded]:
    """Codes each (question, text), in order. A given key, where not None, is read in place of its text."""
    rows = list(texts)
    keys = [None] * len(rows) if given_keys is None else given_keys
    return [Coded(*row) for row in _read(_CODE_TEXTS, "answer_key, is_refusal, rule_grade", rows, keys)]


def key_texts(texts: Sequence[tuple[Question, str | None]]) -> list[Keyed]:
    """Like `code_texts`, but without the grade. It is fast on a few texts, and fastest on bare options."""
    if texts and all(question.form == "choice" for question, _ in texts):
        letters = _options_named("exact_option", texts)
        if all(letter or text is None for letter, (_, text) in zip(letters, texts, strict=True)):
            return [Keyed(letter, False) for letter in letters]
    return [Keyed(*row) for row in _keys("answer_key, is_refusal", texts)]


def read_texts(texts: Sequence[tuple[Question, str | None]]) -> list[Read]:
    """Like `code_texts`, but also returns the final answer that was taken from each text."""
    return [Read(*row) for row in _read(_CODE_TEXTS, ", ".join(Read._fields), texts, [None] * len(texts))]


def read_labels(
    texts: Sequence[str], labels: Sequence[str], n_letters: int
) -> list[tuple[str | None, str | None]]:
    """The label that each text states, and its final answer. Only the first `n_letters` have a letter."""
    rows = [(question, text) for question in [Question(options=labels)] for text in texts]
    read = _keys("answer_key, final_answer", rows, n_letters)
    return [(key and labels[option_index_of(key)], final_answer) for key, final_answer in read]


def without_reasoning(texts: Sequence[str]) -> list[tuple[str, bool]]:
    """Each text without its hidden reasoning, and whether it had any."""
    sql = "select rules.without_reasoning(text), rules.has_reasoning(text) from texts"
    return repeated_query(sql, texts={"text": strings(texts)})


def written_scores(texts: Sequence[str]) -> list[str | None]:
    """The score that each reply states, as written. None if it states none, or several."""
    sql = (
        "select list_transform([rules.without_reasoning(text)], lambda spoken: rules.score_in(spoken))[1]"
        " from texts"
    )
    return [written for (written,) in repeated_query(sql, texts={"text": strings(texts)})] if texts else []


def likely_type(golds: Sequence[str]) -> str | None:
    """The answer type that a task class's golds call for; None for text."""
    counts = ", ".join(f"count(*) filter (where kind = '{kind}')" for kind in ("number", "math", "exact"))
    sql = (
        f"select rules.likely_type(count(*), {counts}) from (select rules.gold_kind(gold) as kind from golds)"
    )
    found: str | None = repeated_query(sql, golds={"gold": strings(golds)})[0][0]
    return found


def compare_keys(pairs: Iterable[tuple[str | None, str | None]]) -> list[Relation]:
    """The relation between the two answer keys of each pair, in order."""
    return _of_pairs("equivalence(key_a, key_b)", list(pairs))


def same_keys(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Keeps the pairs that are `same`. Cheap sketches of the keys rule most pairs out first."""
    sketches = ", ".join(f"rules.key_sketch({key}), rules.claim_sketch({key})" for key in ("key_a", "key_b"))
    likely = list(compress(pairs, _of_pairs(f"rules.may_be_same({sketches})", pairs)))
    return list(compress(likely, (relation == "same" for relation in compare_keys(likely))))


def _of_pairs(expression: str, pairs: Sequence[tuple[str | None, str | None]]) -> list[Any]:
    if not pairs:
        return []
    columns = {"key_a": strings(a for a, _ in pairs), "key_b": strings(b for _, b in pairs)}
    return [value for (value,) in repeated_query(f"select {expression} from pairs", pairs=columns)]


def gold_options(golds: Iterable[tuple[Question, str | None]]) -> list[str | None]:
    """The key of the option that each (choice question, gold) names, or None."""
    return _options_named("gold_option", list(golds))


def _options_named(function: str, rows: Sequence[tuple[Question, str | None]]) -> list[str | None]:
    columns = question_columns([question for question, _ in rows])
    columns["text"] = strings(text for _, text in rows)
    sql = f"select rules.{function}(text, options, n_options) from named"
    return [letter for (letter,) in repeated_query(sql, named=columns)]


def _keys(
    columns: str, rows: Sequence[tuple[Question, str | None]], n_options: int | None = None
) -> list[tuple[Any, ...]]:
    forms = {question.form for question, _ in rows}
    only = forms.pop() if len(forms) == 1 and forms <= {"choice", "scale", *ANSWER_TYPES} else None
    has_cues = only != "scale" and _has_cues([text for _, text in rows], only)
    steps = f"key_texts('texts', 'questions', {only!r}, {has_cues})"
    return _read(steps, columns, rows, [None] * len(rows), n_options)


def _has_cues(texts: Sequence[str | None], form: str | None) -> bool:
    if form is None:
        return True
    sql = f"select bool_or(rules.may_state_answer(rules.without_reasoning(text), '{form}')) from said"
    return bool(repeated_query(sql, said={"text": strings(texts)})[0][0])


def _read(
    macro: str,
    columns: str,
    rows: Sequence[tuple[Question, str | None]],
    given_keys: Sequence[str | None],
    n_options: int | None = None,
) -> list[tuple[Any, ...]]:
    if not rows:
        return []
    questions = list({id(question): question for question, _ in rows}.values())
    key_of = {id(question): key for key, question in enumerate(questions)}
    texts = {
        "position": pa.array(range(len(rows)), pa.int64()),
        "question_key": pa.array([key_of[id(question)] for question, _ in rows], pa.int64()),
        "text": strings(text for _, text in rows),
        "given_key": strings(given_keys),
    }
    steps = render("{{ " + macro + " }}")
    sql = f"select {columns} from ({steps}) order by position"
    asked = question_columns(questions)
    if n_options is not None:
        asked["n_options"] = pa.array([n_options] * len(questions), pa.int32())
    return repeated_query(sql, texts=texts, questions=asked)


def question_columns(questions: Sequence[Question]) -> dict[str, Any]:
    def lists(values: Iterable[Sequence[str] | None]) -> Any:
        # Questions often share a list, which is then converted once.
        distinct: dict[tuple[str, ...], int] = {}
        indexes = [distinct.setdefault(tuple(texts or ()), len(distinct)) for texts in values]
        converted = [[text and storable(text) for text in texts] or None for texts in distinct]
        return pa.array(converted, _TEXTS).take(pa.array(indexes, pa.int64()))

    return {
        "question_key": pa.array(range(len(questions)), pa.int64()),
        "question": strings(row.question for row in questions),
        "options": lists(row.options for row in questions),
        "n_options": pa.array([len(row.options or ()) or row.n_options for row in questions], pa.int32()),
        "golds": lists(row.golds for row in questions),
        "answer_type": strings(row.answer_type for row in questions),
        "scale": pa.array([row.scale for row in questions], pa.list_(pa.float64())),
        "tolerance": pa.array([row.tolerance for row in questions], pa.float64()),
    }


def in_batches(
    items: Iterable[_Item], n_characters: Callable[[_Item], int], most: int
) -> Iterator[list[_Item]]:
    """Splits the items into batches of at most `most`, for the functions of this module.

    A batch ends early if its texts are long, because a call holds all of them in memory.
    """
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += n_characters(item)
        if len(batch) >= most or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def strings(texts: Iterable[str | None]) -> Any:
    return pa.array([text and storable(text) for text in texts], pa.large_string())
