"""Makes and parses the `item` code, which says what a row of a review sheet is about.

A spreadsheet leaves this code alone, whereas it would rewrite an id like 007.
"""

import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from panelaudit.collection import items as stored
from panelaudit.collection.layout import SHEET_ANSWERS
from panelaudit.collection.manifest import read_manifest
from panelaudit.files.cells import OPTION_KEYS
from panelaudit.files.tables.headers import BATTLE_FIELDS, TEXT_FIELDS

SUSPECT, UNRESOLVED, UNLABELLED = KINDS = ("suspect_gold", "unresolved", "unlabelled")
VERDICTS = {
    SUSPECT: ("ok", "disputed", "wrong"),
    UNRESOLVED: ("correct", "incorrect", "refused"),
    UNLABELLED: ("ok", "disputed"),
}

_LETTERS = dict(zip(KINDS, "gal", strict=True))
_CODE = re.compile(r"r1([gal])-([0-9a-f]{8})-([0-9a-f]{16})(?:-([0-9a-f]{16}))?")
# JSON readers and spreadsheets do not all preserve these characters, so digests ignore them.
_UNSTABLE = re.compile(r"[\s\x00-\x1f\ud800-\udfff\ufffd]+")
_MAX_MOVED_COLUMNS = 3
_MOST_STEPS = 10


class ItemCode(NamedTuple):
    kind: str
    collection: str  # a digest of its name
    subject: str  # a digest of the question or the answer
    # These are digests of the item's other columns and its verdicts. They need the collection's files.
    judged: str | None = None

    def __str__(self) -> str:
        return "-".join(
            filter(None, (f"r1{_LETTERS[self.kind]}", self.collection, self.subject, self.judged))
        )


def parse_item_code(code: str) -> ItemCode | None:
    match = _CODE.fullmatch(code.strip().lower())
    return match and ItemCode(KINDS["gal".index(match[1])], match[2], match[3], match[4])


def collection_digest(name: str) -> str:
    return _digest(name)[:8]


def question_digest(
    question_id: str, question: str | None, options: Sequence[str | None] | None, golds: Sequence[str] | None
) -> str:
    """Hashes what the reviewer saw, so that a review cannot land on a question that has changed since."""
    texts = ([squeezed(text) for text in each or ()] for each in (options, golds))
    return _digest(question_id, squeezed(question), *texts)[:16]


def drawn_digest(of_question: str) -> str:
    """Marks a gold as drawn at random, in a way that the reviewer cannot see."""
    return _digest(of_question, "drawn")[:16]


def answer_digest(of_question: str, model: str, answer: str | None) -> str:
    return _digest(of_question, model, squeezed(answer))[:16]


def judged_items(folder: Path, question_ids: Collection[str]) -> dict[str, stored.Item]:
    """Reads items with only the imported sheet's verdicts, so that appending a judge changes no digest."""
    return stored.read_items(folder, read_manifest(folder), question_ids, only_from=SHEET_ANSWERS)


def judged_digest(item: stored.Item) -> str:
    """Computes the `judged` part of an item code. Appending a category does not change it."""
    return _cells_digest(_judged_cells(item)) + _verdicts_digest(item)


def is_judged_alike(exported: str, item: stored.Item, by_place: bool = False) -> bool:
    """Returns whether the item still matches the `judged` digest that was exported.

    If the item has a text, that shows the output to be the same, so its verdicts may have changed. `by_place`
    says that the sheet identifies the item by its row's position, and so may not know the row's name.
    """
    if not (item.has_text or exported[8:] == _verdicts_digest(item)):
        return False
    return exported[:8] in map(_cells_digest, _possible_cells(item, by_place))


def _judged_cells(item: stored.Item) -> dict[str, str]:
    """Returns the cells that the digest covers.

    A text is keyed by its column's name, so that it hashes the same whether it was stored as a field or as
    metadata.
    """
    cells = {
        item.columns.get(name, name) if name in (*TEXT_FIELDS, *BATTLE_FIELDS) else name: text
        for name, text in item.content.items()
        if name.startswith(("metadata", "system", *TEXT_FIELDS))
    }
    # Without this, the row named 5 could be taken for the fifth row of a sheet whose names were not read.
    return cells | ({"row_name": item.row_name} if item.row_name else {})


def _possible_cells(item: stored.Item, by_place: bool) -> Iterator[dict[str, str]]:
    """Yields the item's cells as they are now, then as an earlier import could have stored them.

    That import may have kept some of the columns as metadata.
    """
    own, named = _judged_cells(item), item.cells()
    ways = [own, {name: text for name, text in own.items() if name != "row_name"}] if by_place else [own]
    moved = [name for name, text in named.items() if text and name.startswith("metadata") and name not in own]
    moved = [name for name in moved if not stored.is_remark(item, name)]
    for size in sorted({*range(_MAX_MOVED_COLUMNS + 1), len(moved)}):
        for names in combinations(moved, size):
            for cells in ways:
                kept = {name: text for name, text in cells.items() if item.columns.get(name) not in names}
                yield kept | {name: named[name] or "" for name in names}


def _cells_digest(cells: Mapping[str, str]) -> str:
    return _digest([cell for cell in sorted(cells.items()) if cell[1]])[:8]


def _verdicts_digest(item: stored.Item) -> str:
    return _digest(sorted(item.verdicts.items()))[:8]


def squeezed(text: str | None) -> str:
    return _UNSTABLE.sub("", text or "")


def option_line(place: int, option: str | None) -> str:
    return f"{OPTION_KEYS[place]}. {option}" if option else OPTION_KEYS[place]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def whole_scores(scale: Sequence[float]) -> range:
    """Returns the scores to pick from, or none if the scale is long or has fractions, as 0 to 1 does."""
    low, high = scale
    has_steps = low == int(low) and high == int(high) and 1 < high - low <= _MOST_STEPS
    return range(int(low), int(high) + 1) if has_steps else range(0)
