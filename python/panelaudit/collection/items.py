"""Describes the item that a label was given to, so that a new import never moves the label to another."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from panelaudit.collection.columns import Columns, recorded_columns
from panelaudit.collection.layout import SHEET_RATINGS, data_files
from panelaudit.collection.manifest import SPELLINGS, Manifest
from panelaudit.collection.rows import read_about, read_kind
from panelaudit.files.json import as_text
from panelaudit.files.tables import plain_name
from panelaudit.files.tables.headers import ANSWER_FIELDS, BATTLE_FIELDS, INDEX, TEXT_FIELDS
from panelaudit.types import Row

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
    *BATTLE_FIELDS,
    *TEXT_FIELDS,
)
OUTPUTS = ("output", "output_a", "output_b")
# These say what judges and people made of an item, and not what it is.
_OPINIONS = (*ANSWER_FIELDS, "success", "gold", "raters", "votes", "rater")
_ANYONE = ("judge", "grader", "human", "rater", "annotator", "reviewer")
_REMARK = re.compile(
    r"notes?|comments?|reason(ing)?|rationale|explanation|justification|critique|feedback|confidence|"
    r"latency|duration|tokens|cost"
)
_OUTPUT = re.compile(
    r"((model|judged|generated)_)?(output|response|answer|completion|generation|summary|text)(_[ab12])?"
)
# This matches text with separate words, which a date or an id does not have.
_PROSE = re.compile(r"[^\W\d_]{2}\W*\s\S|\S\s\W*[^\W\d_]{4}")
# Some programs write 7 as 7.0, and a date with the time of midnight.
_NEEDLESS_END = re.compile(r"(-?\d+)\.0+|(\d{4}-\d\d-\d\d)[ T]00:00:00")
_N_ROWS_SAMPLED = 2000


@dataclass
class Item:
    question_id: str
    key: str  # its id in the sheet, or where the sheet has none, the hash of its question
    content: dict[str, str]  # by field or by `cell_name`, without the judges' and people's columns
    has_text: bool  # whether the content is sure to change when the judged output does
    verdicts: dict[str, list[str]]  # by model
    options: list[str]
    has_own_options: bool  # False where the options are the labels of its whole task class
    pass_at: float | None
    sheet_labels: list[str]  # the sheet's own golds and ratings
    # One import may keep as metadata a column that another reads as a field. `columns` and `others` let the
    # two be compared.
    columns: dict[str, str] = field(default_factory=dict)  # the `cell_name` of each field that has a column
    # These are the id and opinion cells, by `cell_name`. A value is None if its text is not kept.
    others: dict[str, str | None] = field(default_factory=dict)
    row_name: str | None = None  # This is set if an index or a similar column gave the item its id.
    # These are each model's raw replies, if the import turned them into labels.
    replies: dict[str, list[str]] = field(default_factory=dict)

    def cells(self) -> dict[str, str | None]:
        """Each text under every name that it may go by."""
        by_column = {name: self.content.get(own, "") for own, name in self.columns.items()}
        return {**self.others, **by_column, **self.content}


def cell_name(column: str) -> str:
    """What an item calls a column of the sheet, so that none is confused with a field."""
    return f"metadata.{column}"


def key_of(question: Row) -> str:
    origin = _origin(question)
    return as_text(origin.get("content") or origin.get("id") or question.get("question_id"))


def read_items(
    folder: Path, manifest: Manifest, ids: Collection[str], only_from: str | None = None
) -> dict[str, Item]:
    """Reads the items with these ids. If `only_from` names a file of answers, no other is read."""
    answer_files = [file for file in data_files(folder, "answers") if only_from in (None, file)]
    answers = _by_question(read_about(folder, answer_files, ids))
    ratings = _by_question(read_about(folder, {SHEET_RATINGS} & set(data_files(folder, "ratings")), ids))
    sample, labelled_classes = _sample_metadata(folder), _labelled_classes(manifest)
    prose = {column for column, texts in sample.items() if _is_prose(texts)}
    # An empty cell is not stored, but an output that was empty is not the output that fills it later.
    blanks = {cell_name(column): "" for column in sample if _OUTPUT.fullmatch(plain_name(column))}
    recorded, opposites, items = recorded_columns(manifest), _opposites(manifest), {}
    for question in read_about(folder, data_files(folder, "questions"), ids):
        name, task_class = question["question_id"], question.get("task_class")
        tables = [each for each in recorded if each.covers(as_text(task_class))]
        sources = {own: column for own in _FIELDS if (column := _column_of(own, tables))}
        columns, doubtful = _own_columns(question, answers[name], ratings[name])
        has_output = any(map(question.get, OUTPUTS)) or any(
            _OUTPUT.fullmatch(plain_name(column)) for column in columns
        )
        shared, is_explanation_doubtful = (
            ({}, False) if has_output else _judged_text_in_explanations(answers[name], tables)
        )
        has_prose = bool(question.get("question") or question.get("reference") or prose & columns.keys())
        items[name] = Item(
            name,
            key_of(question),
            blanks | _content(question, columns | shared, sources),
            has_text=has_output or (has_prose and not (prose & doubtful or is_explanation_doubtful)),
            verdicts={
                row.get("model", ""): _verdict(row, opposites.get((task_class, row.get("model")), {}))
                for row in answers[name]
            },
            options=list(map(as_text, question.get("options") or ())),
            has_own_options=task_class not in labelled_classes,
            pass_at=labelled_classes.get(task_class),
            sheet_labels=_sheet_labels(question, ratings[name]),
            columns={own: cell_name(column) for own, column in sources.items()},
            others=_other_cells(question, answers[name], tables),
            row_name=_row_name(question, tables),
            replies={row.get("model", ""): _reply(row) for row in answers[name] if row.get("reply")},
        )
    return items


def place_of(question: Row) -> str | None:
    """Returns the id that a question got from its position, or None if its sheet had ids."""
    origin = _origin(question)
    return as_text(origin.get("id")) if origin.get("record") else None


def _origin(question: Row) -> Row:
    return question["origin"] if isinstance(question.get("origin"), dict) else {}


def _row_name(question: Row, tables: Sequence[Columns]) -> str | None:
    return question["question_id"] if _column_of("row_name", tables) else None


def _column_of(name: str, tables: Sequence[Columns], model: str | None = None) -> str | None:
    return next(filter(None, (table.column(name, model) for table in tables)), None)


def _content(question: Row, metadata: Row, sources: Collection[str]) -> dict[str, str]:
    """Returns the texts that identify an item. `sources` are the fields that came from a column."""
    cells = {name: _plain(question.get(name)) for name in _FIELDS}
    for name in TEXT_FIELDS:
        # A question from a log quotes its output and its reference, so those add nothing to it.
        if name not in sources and f": {cells[name]}\n" in cells["question"] + "\n":
            del cells[name]
    cells |= {cell_name(column): _plain(value) for column, value in metadata.items()}
    return {name: text for name, text in cells.items() if text or (name in OUTPUTS and name in sources)}


def _explanations(answers: Sequence[Row], tables: Sequence[Columns]) -> dict[str, list[str]]:
    """The judges' explanations, by the column that they came from."""
    found = defaultdict(list)
    for row in answers:
        if row.get("explanation") and (column := _column_of("explanation", tables, row.get("model"))):
            found[column].append(_plain(row["explanation"]))
    return found


def _judged_text_in_explanations(answers: Sequence[Row], tables: Sequence[Columns]) -> tuple[Row, bool]:
    """Looks for the judged text among the explanations, for a sheet that has no output.

    Returns the texts that are the same for several judges, and so belong to the item, and whether a lone
    judge has an explanation whose column is not named after it.
    """
    names = {plain_name(as_text(row.get("model"))) for row in answers} - set(_ANYONE)
    found = _explanations(answers, tables)
    shared = {column: texts[0] for column, texts in found.items() if len(texts) > len(set(texts)) == 1}
    return shared, len(answers) == 1 and not all(_is_remark_of(names, column) for column in found)


def _other_cells(question: Row, answers: Sequence[Row], tables: Sequence[Columns]) -> dict[str, str | None]:
    """The cells that are no part of the content: the id, and what judges and people said."""
    cells: dict[str, str | None] = {}
    for table in tables:
        cells |= dict.fromkeys(column for name in _OPINIONS for column in table.fields.get(name, ()))
        cells |= dict.fromkeys(
            column for own in table.models.values() for name, column in own.items() if name in _OPINIONS
        )
    cells |= {column: texts[0] for column, texts in _explanations(answers, tables).items()}
    if column := _column_of("row_name", tables):
        cells[column] = _plain(question["question_id"])
    elif column := _column_of("question_id", tables):
        cells[column] = _plain(_origin(question).get("id") or question["question_id"])
    return {cell_name(column): text for column, text in cells.items()}


def is_remark(item: Item, name: str) -> bool:
    """Whether the cell's name alone shows that it is a judge's, so that no import counts it as content."""
    return _is_remark_of({*_ANYONE, *map(plain_name, item.verdicts)}, name.removeprefix(cell_name("")))


def _verdict(answer: Row, opposites: Mapping[str, str]) -> list[str]:
    """Returns a verdict as the judge gave it, undoing any inversion by the import."""
    texts = (_plain(answer.get(name)) for name in ("answer", "swapped_answer"))
    return [opposites.get(text, text) for text in texts]


def _reply(answer: Row) -> list[str]:
    return [_plain(answer["reply"]), _plain(answer.get("swapped_reply") or answer.get("swapped_answer"))]


def _opposites(manifest: Manifest) -> dict[tuple[Any, Any], dict[str, str]]:
    """Maps each verdict to its opposite, by task class and model, where the import inverted verdicts."""
    return {
        (entry.get("task_class"), model): dict(zip(entry["options"], entry["options"][::-1], strict=True))
        for entry in _spellings(manifest)
        if entry.get("is_inverted")
        for model in entry["models"]
    }


def _spellings(manifest: Manifest) -> list[Row]:
    entries = manifest.get(SPELLINGS)
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []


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
        is_named_so = bool(_REMARK.fullmatch(plain_name(column))) or _is_remark_of(_ANYONE, column)
        if any(other != first for other in others):
            doubtful |= set() if is_named_so else {column}
        elif is_named_so and not others:
            doubtful.add(column)
        else:
            own[column] = first
    # A frame's index names its rows, but any `reset_index` changes it.
    own.pop(INDEX, None)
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
    return {entry.get("task_class"): entry.get("pass_at") for entry in reversed(_spellings(manifest))}


def _by_question(rows: Iterable[Row]) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[row["question_id"]].append(row)
    return found


def _metadata(row: Row) -> Row:
    metadata = row.get("metadata")
    return metadata if isinstance(metadata, dict) else {"": metadata} if metadata else {}


def _plain(value: Any) -> str:
    """Normalises a cell, so that it is the same whichever program saved the sheet."""
    text = as_text(value).replace("\r\n", "\n").strip()
    return found[1] or found[2] if (found := _NEEDLESS_END.fullmatch(text)) else text
