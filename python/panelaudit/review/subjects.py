"""Finds in a collection the questions and answers that a sheet is about, and their earlier reviews."""

from collections import defaultdict
from collections.abc import Container, Iterator, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from panelaudit.collection.items import place_of
from panelaudit.collection.layout import data_files
from panelaudit.files.cells import read_scale
from panelaudit.files.json import as_text, read_objects
from panelaudit.review.items import answer_digest, drawn_digest, question_digest
from panelaudit.rules import Question
from panelaudit.types import Row

# The question, the model (empty for a gold label) and the reviewer.
ReviewKey = tuple[str, str, str]


@dataclass(frozen=True)
class Subject:
    question_id: str
    question: Question
    model: str = ""  # set where an answer is under review
    is_random: bool = False  # a gold that was drawn at random, and not suspected
    place: str | None = None  # This is set if the review sheet identifies the question by its row's position.


class Stored(NamedTuple):
    place: str
    row: Row


def find_subjects(folder: Path, digests: Set[str]) -> dict[str, list[Subject]]:
    """Finds the questions and answers that have these digests.

    A digest has two subjects if two rows ask the same question and one's name equals the other's position.
    """
    found, questions = defaultdict(list), defaultdict(list)
    for _, row in _rows(folder, "questions"):
        question_id, question = as_text(row.get("question_id")), _question(row)
        own_place = place_of(row)
        for place in [own_place] if own_place in (None, question_id) else [None, own_place]:
            subject = Subject(question_id, question, place=place)
            digest = question_digest(
                place or question_id, question.question, question.options, question.golds
            )
            questions[question_id].append((digest, subject))
            if digest in digests:
                found[digest].append(subject)
            if (drawn := drawn_digest(digest)) in digests:
                found[drawn].append(replace(subject, is_random=True))
    if len(found) < len(digests):
        for _, row in _rows(folder, "answers"):
            for of_question, subject in questions.get(as_text(row.get("question_id")), ()):
                model = as_text(row.get("model"))
                digest = answer_digest(of_question, model, as_text(row.get("answer")))
                if digest in digests:
                    found[digest].append(replace(subject, model=model))
    return dict(found)


def stored_reviews(folder: Path, skip: Container[str] = ()) -> dict[ReviewKey, Stored]:
    return {review_key(row): Stored(place, row) for place, row in _rows(folder, "reviews", skip)}


def review_key(review: Row) -> ReviewKey:
    question_id, model, reviewer = (
        as_text(review.get(name)) for name in ("question_id", "model", "reviewer")
    )
    return question_id, model, reviewer.strip().casefold()


def texts_of(value: Any) -> list[str]:
    """A gold field's texts, whether it holds one or a list."""
    texts = map(as_text, value if isinstance(value, list) else [value])
    return [text for text in texts if text.strip(" ")]


def _question(row: Row) -> Question:
    options = row.get("options")
    stated = as_text(row.get("n_options")).strip()
    return Question(
        as_text(row.get("question")),
        [as_text(option) for option in options] if isinstance(options, list) and options else None,
        int(float(stated)) if stated.replace(".", "", 1).isdecimal() else None,
        texts_of(row.get("gold")),
        scale=None if options or stated else read_scale(row.get("scale")),
    )


def _rows(folder: Path, kind: str, skip: Container[str] = ()) -> Iterator[tuple[str, Row]]:
    for file in data_files(folder, kind):
        if file not in skip:
            yield from ((f"{file}, line {line}", row) for line, row in read_objects(folder / file))
