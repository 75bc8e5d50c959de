"""What a label was given to, so that it is never put on anything else after a new import."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from panelaudit.collection.layout import SHEET_RATINGS, data_files
from panelaudit.collection.manifest import SPELLINGS, Manifest
from panelaudit.collection.rows import Row, read_about, read_kind
from panelaudit.files.json import as_text
from panelaudit.files.tables import plain_name

IS_GOLD_APPENDED = "is_gold_appended"  # the field of a question whose gold came with --append

_FIELDS = (
    "task_class",
    "question",
    "n_options",
    "scale",
    "category",
    "difficulty",
    "twin_id",
    "group_id",
    "system",
)
_ANYONE = ("judge", "grader", "human", "rater", "annotator", "reviewer")
_REMARK = re.compile(
    r"notes?|comments?|reason(ing)?|rationale|explanation|justification|critique|feedback|confidence|"
    r"latency|duration|tokens|cost"
)
_OUTPUT = re.compile(
    r"((model|judged|generated)_)?(output|response|answer|completion|generation|summary|text)(_[ab12])?"
)
# A date or an id has no word that stands apart from the rest.
_PROSE = re.compile(r"[^\W\d_]{2}\W*\s\S|\S\s\W*[^\W\d_]{4}")
# Some programs write 7 as 7.0, and a date with the time of midnight.
_NEEDLESS_END = re.compile(r"(-?\d+)\.0+|(\d{4}-\d\d-\d\d)[ T]00:00:00")
_N_ROWS_SAMPLED = 2000


@dataclass
class Item:
    question_id: str
    key: str  # its id in the sheet, or where the sheet has none, the hash of its question
    content: dict[str, str]  # by column, but for the judges' and people's
    has_text: bool  # whether the content is sure to change when the judged output does
    verdicts: dict[str, list[str]]  # by model
    options: list[str]
    has_own_options: bool  # False where the options are the labels of its whole task class
    pass_at: float | None
    sheet_labels: list[str]  # the sheet's own golds and ratings


def difference(earlier: Item, now: Item) -> str | None:
    """Why the two may not be the same item, or None if they are."""
    has_other_options = earlier.options != now.options and (earlier.has_own_options or now.has_own_options)
    # We advise appending the questions' texts to a sheet that has none, so the next sheet may lack them.
    content = {"question": earlier.content.get("question")} | now.content
    if has_other_options or not earlier.content.items() <= content.items():
        return "the item has changed"
    # The verdicts are the only other sign that the same output was judged. Judges may come or go.
    fewer, more = sorted((earlier.verdicts, now.verdicts), key=len)
    if fewer == more or (fewer and fewer.items() <= more.items()):
        return None
    if now.content != earlier.content:
        return "the item has changed"
    if not (earlier.has_text and now.has_text):
        return "its verdicts have changed, and it has no text to tell by"
    return None


def key_of(question: Row) -> str:
    origin = question["origin"] if isinstance(question.get("origin"), dict) else {}
    return as_text(origin.get("content") or origin.get("id") or question.get("question_id"))


def read_items(
    folder: Path, manifest: Manifest, ids: Collection[str], only_from: str | None = None
) -> dict[str, Item]:
    """Those of the ids that the collection has. `only_from` names the one file of answers to read."""
    answer_files = [file for file in data_files(folder, "answers") if only_from in (None, file)]
    answers = _by_question(read_about(folder, answer_files, ids))
    ratings = _by_question(read_about(folder, {SHEET_RATINGS} & set(data_files(folder, "ratings")), ids))
    sample, labelled_classes = _sample_metadata(folder), _labelled_classes(manifest)
    prose = {column for column, texts in sample.items() if _is_prose(texts)}
    # An empty cell is not stored, but an output that was empty is not the output that fills it later.
    blanks = {f"metadata.{column}": "" for column in sample if _OUTPUT.fullmatch(plain_name(column))}
    items = {}
    for question in read_about(folder, data_files(folder, "questions"), ids):
        name, task_class = question["question_id"], question.get("task_class")
        columns, doubtful = _own_columns(question, answers[name], ratings[name])
        names_output = any(_OUTPUT.fullmatch(plain_name(column)) for column in columns)
        has_prose = bool(question.get("question") or prose & columns.keys())
        items[name] = Item(
            name,
            key_of(question),
            blanks | _content(question, columns),
            has_text=names_output or (has_prose and not prose & doubtful),
            verdicts={row.get("model", ""): _verdict(row) for row in answers[name]},
            options=list(map(as_text, question.get("options") or ())),
            has_own_options=task_class not in labelled_classes,
            pass_at=labelled_classes.get(task_class),
            sheet_labels=_sheet_labels(question, ratings[name]),
        )
    return items


def _content(question: Row, metadata: Row) -> dict[str, str]:
    cells = {field: question.get(field) for field in _FIELDS}
    cells |= {f"metadata.{column}": value for column, value in metadata.items()}
    return {column: text for column, value in cells.items() if (text := _plain(value))}


def _verdict(answer: Row) -> list[str]:
    return [_plain(answer.get("answer")), _plain(answer.get("swapped_answer"))]


def _sheet_labels(question: Row, ratings: Sequence[Row]) -> list[str]:
    gold = None if question.get(IS_GOLD_APPENDED) else question.get("gold")
    golds = gold if isinstance(gold, list) else [gold]
    return [text for label in (*golds, *(row.get("rating") for row in ratings)) if (text := _plain(label))]


def _own_columns(question: Row, answers: Sequence[Row], ratings: Sequence[Row]) -> tuple[Row, set[str]]:
    """The item's own metadata, and the columns that are only guessed to be a judge's or a person's."""
    names = {plain_name(as_text(row.get("model") or row.get("rater"))) for row in (*answers, *ratings)}
    own, doubtful = {}, set()
    for column, value in _metadata(question).items():
        if _is_remark_of(_ANYONE, column):
            doubtful.add(column)
        elif not _is_remark_of(names, column):
            own[column] = value
    # A sheet with a row for each verdict repeats the item's columns. Those that differ are the judges'.
    values = defaultdict(list)
    for answer in answers:
        for column, value in _metadata(answer).items():
            values[column].append(value)
    for column, (first, *others) in values.items():
        is_remark = bool(_REMARK.fullmatch(plain_name(column))) or _is_remark_of(_ANYONE, column)
        if any(other != first for other in others):
            doubtful |= set() if is_remark else {column}
        elif is_remark and not others:
            doubtful.add(column)
        else:
            own[column] = first
    return own, doubtful


def _is_remark_of(names: Collection[str], column: str) -> bool:
    """Whether it is named like `gpt_explanation` or `note_human`."""
    plain = plain_name(column)
    (before, _, last), (first, _, after) = plain.rpartition("_"), plain.partition("_")
    return any(name in names and _REMARK.fullmatch(word) for name, word in ((before, last), (after, first)))


def _sample_metadata(folder: Path) -> dict[str, list[str]]:
    """The texts in each column of metadata, one for each of the first items."""
    by_item: dict[str, dict[str, str]] = defaultdict(dict)
    for kind in ("questions", "answers"):
        for row in islice(read_kind(folder, kind), _N_ROWS_SAMPLED):
            for column, value in _metadata(row).items():
                by_item[column][row.get("question_id", "")] = _plain(value)
    return {column: list(texts.values()) for column, texts in by_item.items()}


def _is_prose(texts: Sequence[str]) -> bool:
    """Whether most items have words of their own, and not a kind, a number, a date or an id."""
    return 2 * len(set(filter(_PROSE.search, texts))) > len(texts)


def _labelled_classes(manifest: Manifest) -> dict[Any, float | None]:
    """The task classes whose options the import made from the verdicts, each with its --pass-at."""
    entries = manifest.get(SPELLINGS)
    found = entries[::-1] if isinstance(entries, list) else ()
    return {entry.get("task_class"): entry.get("pass_at") for entry in found if isinstance(entry, dict)}


def _by_question(rows: Iterable[Row]) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[row["question_id"]].append(row)
    return found


def _metadata(row: Row) -> Row:
    metadata = row.get("metadata")
    return metadata if isinstance(metadata, dict) else {"": metadata} if metadata else {}


def _plain(value: Any) -> str:
    """The same for a cell, whichever program saved the sheet."""
    text = as_text(value).replace("\r\n", "\n").strip()
    return found[1] or found[2] if (found := _NEEDLESS_END.fullmatch(text)) else text
