"""The code that says what a row is about. A spreadsheet keeps it, where it would rewrite an id like 007."""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import NamedTuple

SUSPECT, UNRESOLVED, UNLABELLED = KINDS = ("suspect_gold", "unresolved", "unlabelled")
VERDICTS = {
    SUSPECT: ("ok", "disputed", "wrong"),
    UNRESOLVED: ("correct", "incorrect", "refused"),
    UNLABELLED: ("ok", "disputed"),
}

_LETTERS = dict(zip(KINDS, "gal", strict=True))
_CODE = re.compile(r"r1([gal])-([0-9a-f]{8})-([0-9a-f]{16})")
# What readers of JSON and spreadsheets don't all keep alike.
_UNSTABLE = re.compile(r"[\s\x00-\x1f\ud800-\udfff\ufffd]+")


class Item(NamedTuple):
    kind: str
    collection: str  # a digest of its name
    subject: str  # a digest of the question or the answer

    def __str__(self) -> str:
        return f"r1{_LETTERS[self.kind]}-{self.collection}-{self.subject}"


def parse_item(code: str) -> Item | None:
    match = _CODE.fullmatch(code.strip().lower())
    return match and Item(KINDS["gal".index(match[1])], match[2], match[3])


def collection_digest(name: str) -> str:
    return _digest(name)[:8]


def question_digest(
    question_id: str, question: str | None, options: Sequence[str | None] | None, golds: Sequence[str] | None
) -> str:
    """It covers what the reviewer judged, so a review cannot land on a question that has changed since."""
    texts = ([squeezed(text) for text in each or ()] for each in (options, golds))
    return _digest(question_id, squeezed(question), *texts)[:16]


def drawn_digest(of_question: str) -> str:
    """Marks a gold as drawn at random, in a way that the reviewer cannot see."""
    return _digest(of_question, "drawn")[:16]


def answer_digest(of_question: str, model: str, answer: str | None) -> str:
    return _digest(of_question, model, squeezed(answer))[:16]


def squeezed(text: str | None) -> str:
    return _UNSTABLE.sub("", text or "")


def option_line(place: int, option: str | None) -> str:
    letter = chr(ord("A") + place)
    return f"{letter}. {option}" if option else letter


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
