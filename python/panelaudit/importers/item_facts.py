"""What a label was given to, so that a later import can tell whether it still has that item."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from panelaudit.collection.layout import SHEET_RATINGS
from panelaudit.collection.rows import Row, read_jsonl, read_kind
from panelaudit.files.tables import plain_name
from panelaudit.importers.records import option_index, texts

IS_GOLD_APPENDED = "is_gold_appended"  # the field of a question whose gold came with --append

_CONTENT = ("task_class", "question", "scale", "category", "difficulty", "twin_id", "group_id", "system")
_ANY_JUDGE = ("judge", "grader", "human", "rater", "annotator", "reviewer")
_REMARK = re.compile(
    r"notes?|comments?|reason(ing)?|rationale|explanation|justification|critique|feedback|confidence|"
    r"latency|duration|tokens|cost"
)
_LETTER = re.compile(r"[^\W\d_]")
_MAX_ITEMS_COUNTED = 2000


@dataclass
class Item:
    content: dict[str, Any]  # by column, but for the judges' and people's
    options: list[str]
    has_text: bool = False
    verdicts: dict[str, list[Any]] = field(default_factory=dict)  # by model
    sheet_labels: list[str] = field(default_factory=list)  # the sheet's own golds and ratings

    def spelled_out(self, label: str) -> str:
        """A label may name an option by its letter, which means nothing once the options have moved."""
        place = option_index(label, self.options) if self.options else None
        return label if place is None else self.options[place]


def difference(earlier: Item, now: Item | None) -> str | None:
    """Why the two may not be the same item, or None if they are."""
    if now is None:
        return "the item is gone"
    if any(now.content.get(column) != value for column, value in earlier.content.items()):
        return "the item has changed"
    # The verdicts are the only other sign that the same output was judged. Judges may come or go.
    fewer, more = sorted((earlier.verdicts, now.verdicts), key=len)
    if not (fewer and fewer.items() <= more.items()):
        if now.content != earlier.content:
            return "the item has changed"
        if not earlier.has_text and earlier.verdicts != now.verdicts:
            return "the item has no text, and its verdicts have changed"
    return None


def read_items(folder: Path, ids: Collection[str]) -> dict[str, Item]:
    """Those of the ids that the collection has."""
    questions, answers, ratings = {}, defaultdict(list), defaultdict(list)
    columns, models, raters = _Columns(), set(), set()
    option_lists: dict[Any, set[str]] = defaultdict(set)
    for row in read_kind(folder, "questions"):
        columns.count(row)
        if len(lists := option_lists[row.get("task_class")]) < 2:
            lists.add(json.dumps(row.get("options")))
        if row.get("question_id") in ids:
            questions[row["question_id"]] = row
    for row in read_kind(folder, "answers"):
        columns.count(row)
        models.add(row.get("model") or "")
        if row.get("question_id") in questions:
            answers[row["question_id"]].append(row)
    for row in sheet_ratings(folder):
        raters.add(row.get("rater") or "")
        if row.get("question_id") in questions:
            ratings[row["question_id"]].append(row.get("rating") or "")

    judges = {plain_name(name) for name in (*models, *raters, *_ANY_JUDGE)}
    items = {}
    for name, question in questions.items():
        kept = _metadata(question) | _shared_metadata(answers[name])
        kept = {column: value for column, value in kept.items() if not _is_remark_of(judges, column)}
        content = {column: question.get(column) for column in _CONTENT}
        # Options that a whole task class shares are its labels, and say nothing of one item.
        if len(option_lists[question.get("task_class")]) > 1:
            content["options"] = question.get("options")
        content |= {"n_options": question.get("n_options")} | {f"metadata.{key}": kept[key] for key in kept}
        item = items[name] = Item(
            {column: value for column, value in content.items() if value not in (None, "")},
            list(question.get("options") or ()),
            has_text=bool(
                question.get("question") or content.get("options") or any(map(columns.is_text, kept))
            ),
            verdicts={
                row.get("model", ""): [row.get("answer"), row.get("swapped_answer")] for row in answers[name]
            },
        )
        golds = [] if question.get(IS_GOLD_APPENDED) else texts(question.get("gold"))
        item.sheet_labels = sorted(map(item.spelled_out, (*golds, *ratings[name])))
    return items


def sheet_ratings(folder: Path) -> Iterable[Row]:
    path = folder / SHEET_RATINGS
    return (row for _, row in read_jsonl(path)) if path.is_file() else ()


class _Columns:
    """Tells the metadata that is an item's own text from a kind that many share, or a number."""

    def __init__(self) -> None:
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._texts: dict[str, set[int]] = defaultdict(set)

    def count(self, row: Row) -> None:
        for column, value in _metadata(row).items():
            if len(ids := self._ids[column]) < _MAX_ITEMS_COUNTED and row.get("question_id") not in ids:
                ids.add(row.get("question_id", ""))
                if _LETTER.search(text := str(value)):
                    self._texts[column].add(hash(text))

    def is_text(self, column: str) -> bool:
        return 2 * len(self._texts[column]) > len(self._ids[column])


def _metadata(row: Row) -> Row:
    metadata = row.get("metadata")
    return metadata if isinstance(metadata, dict) else {"": metadata} if metadata else {}


def _shared_metadata(answers: Sequence[Row]) -> Row:
    """A sheet with a row for each verdict repeats the item's columns. Those that differ are the judges'."""
    values = defaultdict(list)
    for answer in answers:
        for column, value in _metadata(answer).items():
            values[column].append(value)
    return {
        column: first
        for column, (first, *others) in values.items()
        if all(other == first for other in others) and (others or not _REMARK.fullmatch(plain_name(column)))
    }


def _is_remark_of(judges: Collection[str], column: str) -> bool:
    """Whether it is named like `gpt_explanation` or `note_human`. In doubt, a column is the item's."""
    name = plain_name(column)
    (before, _, last), (first, _, after) = name.rpartition("_"), name.partition("_")
    return any(
        judge in judges and _REMARK.fullmatch(word) for judge, word in ((before, last), (after, first))
    )
