"""What every log is read into, and how its parts are compared."""

import hashlib
import json
import string
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from panelaudit import limits
from panelaudit.files.cells import OPTION_KEYS, goes_by_name, plain_label, truth, written_option
from panelaudit.files.json import as_text
from panelaudit.files.tables import Input
from panelaudit.files.text import storable

LETTERS = string.ascii_uppercase
ROW_POSITIONS = 2 * limits.MAX_COLUMNS  # A row has a position for each of its answers or ratings.

_TO_JSON = json.JSONEncoder(ensure_ascii=False).encode
_TO_DIGEST = json.JSONEncoder(sort_keys=True, default=str).encode
_STRAIGHT = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "…": "..."})


@dataclass(slots=True)
class Question:
    """A question as one file states it. What the file does not say is empty."""

    id: str
    task: str = ""  # An id is unique only within its task.
    text: str = ""
    options: Sequence[str] = ()
    n_options: int | None = None  # This is set if the options' texts are not given.
    gold: Sequence[str] = ()
    task_class: str = ""
    category: str = ""
    difficulty: float | None = None
    twin_id: str = ""
    group_id: str = ""
    system: str = ""
    answer_type: str = ""
    tolerance: float | None = None
    scale: Sequence[float] | None = None
    gold_cell: str = ""  # If `gold` was parsed from a text such as ['a', 'b'], this keeps that text.
    # If the id is only a position, the question is matched by this digest of the dataset's record.
    record: str | None = None
    line: int | None = None
    output: str = ""  # what was judged, where the question is put to judges
    reference: str = ""  # The judges compared the output with this.
    system_a: str = ""
    system_b: str = ""


@dataclass(slots=True)
class Answer:
    question: Question
    model: str
    text: str | None = None
    grade: str | None = None
    grader: str | None = None
    is_error: bool = False
    reply: str | None = None  # This keeps the raw reply if `text` differs from it.
    explanation: str | None = None  # the reasons that a judge gave for its verdict


@dataclass(slots=True)
class Rating:
    question: Question
    rater: str
    text: str


LogRecords = Iterator[Question | Answer | Rating]


class Run(NamedTuple):
    """A file that is being read. The files of the collection being added to are numbered 0 and below."""

    number: int
    path: Input
    tool: str


class Batch(NamedTuple):
    """Some rows of a run, as three Arrow tables that have only the columns which the run states.

    An answer or a rating has the `key` of its statement. See `align/sql/tables.sql` for the other columns.
    """

    statements: Any
    answers: Any
    ratings: Any


def to_json(value: Collection[Any]) -> str | None:
    """Encodes a value as a collection's files do, or returns None if it is empty."""
    return storable(_TO_JSON(value)) if value else None


def scale_text(scale: Sequence[float] | None) -> str | None:
    return to_json([int(end) if float(end).is_integer() else end for end in scale or ()])


def digest(*values: Any) -> str:
    return hashlib.sha256(_TO_DIGEST(values).encode()).hexdigest()[:24]


def digests(text: str, options: Sequence[str], gold: Sequence[str]) -> tuple[str | None, str | None]:
    """Returns digests of a question's content and of its gold.

    Neither depends on the order of the options.
    """
    content = digest(tidy(text), sorted(map(tidy, options))) if text else None
    return content, _gold_digest(show_gold(gold, options, with_letter=False)) if gold else None


@lru_cache(maxsize=256)
def _gold_digest(gold: str) -> str:
    return digest(plain_label(gold) if truth(gold) is None else truth(gold))


def tidy(text: str) -> str:
    """Text without the differences that saving a file makes."""
    if text.isascii():
        return " ".join(text.split())
    return " ".join(unicodedata.normalize("NFC", text).translate(_STRAIGHT).split())


def texts(value: Any) -> list[str]:
    """One value or a list of them, trimmed, without the empty ones."""
    return [
        text for item in (value if isinstance(value, list) else [value]) if (text := as_text(item).strip())
    ]


def option_index(text: str, options: Sequence[str], n_options: int | None = None) -> int | None:
    """The option that a gold names by its key or its text. Among many options, the text comes first."""
    keys = OPTION_KEYS[: n_options or len(options)]
    if text in (plainest := options if goes_by_name(options) else keys):
        return plainest.index(text)
    tidied = [tidy(option) for option in options]
    by_key: list[tuple[str, Sequence[str]]] = [(text.upper(), keys)]
    by_text = [(tidy(text), tidied), (tidy(text).casefold(), [option.casefold() for option in tidied])]
    ways = [*by_text, *by_key] if goes_by_name(options) else [*by_key, *by_text]
    for wanted, among in (*ways, (text.strip("().").upper(), keys)):
        if wanted in among:
            return among.index(wanted)
    return None


def option_at(index: int, options: Sequence[str]) -> str:
    """How a collection names the option."""
    return written_option(OPTION_KEYS[index], options)


def show_gold(gold: Sequence[str], options: Sequence[str], with_letter: bool = True) -> str:
    """A gold by its options' texts, which stay the same when the options are shuffled."""
    indexes = (option_index(text, options) if options else None for text in gold)
    return " | ".join(
        sorted(
            text if at is None else f"{OPTION_KEYS[at]}: " * with_letter + options[at]
            for text, at in zip(gold, indexes, strict=True)
        )
    )


def message_text(content: Any) -> str:
    """The text of a chat message's content, which is a string or a list of parts. Reasoning is left out."""
    if not isinstance(content, list):
        return as_text(content)
    return "\n".join(
        part if isinstance(part, str) else as_text(part.get("text"))
        for part in content
        if isinstance(part, str) or part.get("type") in ("text", "input_text", "output_text")
    )
