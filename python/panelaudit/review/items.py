"""The code that says what a row is about. A spreadsheet keeps it, where it would rewrite an id like 007."""

import hashlib
import json
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from panelaudit.collection.items import read_items
from panelaudit.collection.layout import SHEET_ANSWERS
from panelaudit.collection.manifest import read_manifest
from panelaudit.files.cells import OPTION_KEYS

SUSPECT, UNRESOLVED, UNLABELLED = KINDS = ("suspect_gold", "unresolved", "unlabelled")
VERDICTS = {
    SUSPECT: ("ok", "disputed", "wrong"),
    UNRESOLVED: ("correct", "incorrect", "refused"),
    UNLABELLED: ("ok", "disputed"),
}

_LETTERS = dict(zip(KINDS, "gal", strict=True))
_CODE = re.compile(r"r1([gal])-([0-9a-f]{8})-([0-9a-f]{16})(?:-([0-9a-f]{16}))?")
# What readers of JSON and spreadsheets don't all keep alike.
_UNSTABLE = re.compile(r"[\s\x00-\x1f\ud800-\udfff\ufffd]+")


class Item(NamedTuple):
    kind: str
    collection: str  # a digest of its name
    subject: str  # a digest of the question or the answer
    judged: str | None = (
        None  # digests of the item's other columns and its verdicts, if its files were at hand
    )

    def __str__(self) -> str:
        return "-".join(
            filter(None, (f"r1{_LETTERS[self.kind]}", self.collection, self.subject, self.judged))
        )


def parse_item(code: str) -> Item | None:
    match = _CODE.fullmatch(code.strip().lower())
    return match and Item(KINDS["gal".index(match[1])], match[2], match[3], match[4])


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


def judged_digests(folder: Path, question_ids: Collection[str]) -> dict[str, tuple[str, bool]]:
    """Each question's `judged`, and whether it has a text. Appending a judge or a category leaves them."""
    digests = {}
    for name, item in read_items(
        folder, read_manifest(folder), question_ids, only_from=SHEET_ANSWERS
    ).items():
        output = [
            cell
            for cell in sorted(item.content.items())
            if cell[1] and cell[0].startswith(("metadata", "system"))
        ]
        digests[name] = _digest(output)[:8] + _digest(sorted(item.verdicts.items()))[:8], item.has_text
    return digests


def is_judged_alike(exported: str, now: str, has_text: bool) -> bool:
    """Where a text shows that the output is the same, the judges may have judged it again."""
    return exported == now or (has_text and exported[:8] == now[:8])


def squeezed(text: str | None) -> str:
    return _UNSTABLE.sub("", text or "")


def option_line(place: int, option: str | None) -> str:
    return f"{OPTION_KEYS[place]}. {option}" if option else OPTION_KEYS[place]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
