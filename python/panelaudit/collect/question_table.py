"""Reads questions from a table: SimpleQA's and TruthfulQA's as published, or any other."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from panelaudit import limits
from panelaudit.collect.hashing import fingerprint
from panelaudit.errors import DataError, UsageError
from panelaudit.files.cells import read_difficulty, read_list, read_options
from panelaudit.files.json import as_text
from panelaudit.files.tables import Table, plain_name, read_table
from panelaudit.files.tables.headers import STUDY_NAMES, option_columns
from panelaudit.types import Row

_ONE_WRONG_ANSWER = re.compile(r"(best_)?((incorrect|wrong)(_answer)?|distractor)_?\d*")
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""


@dataclass
class Item:
    """A row of the table."""

    line: int
    cells: Row
    question_id: str
    question: str
    golds: list[str]  # the best first
    wrong: list[str]
    options: list[str]
    category: str | None
    task_class: str | None
    difficulty: float | None = None


@dataclass
class QuestionTable:
    path: Path
    columns: list[str]
    roles: dict[str, str]
    items: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_question_table(
    path: Path,
    columns: Mapping[Any, str | None] | None = None,
    sheet: str | None = None,
    has_literals: bool = False,
) -> QuestionTable:
    """`columns` names the column of a role, or None for a role that no column has.

    With `has_literals`, a gold such as ['a', 'b'] is one value and not two accepted answers.
    """
    columns = columns or {}
    expected = [*filter(None, columns.values()), *(name for names in STUDY_NAMES.values() for name in names)]
    table = read_table(path, expected, sheet)
    roles = _find_roles(table, columns)
    _, series = next(option_columns(table.columns, ("option", "choice", "answer", "")), ("", []))
    spread = {
        "wrong": [name for name in table.columns if _ONE_WRONG_ANSWER.fullmatch(plain_name(name))],
        "options": [] if "options" in roles else series,
    }
    spread = {
        role: [] if role in columns else [name for name in names if name not in roles.values()]
        for role, names in spread.items()
    }
    read = QuestionTable(path, table.columns, roles, notes=list(table.notes))
    for line, cells in table:
        try:
            read.items.append(_item(line, cells, roles, spread, has_literals))
        except DataError as error:
            raise DataError(error.cause, path, line) from None
    if not read.items:
        raise DataError("the table has no questions", path)
    _settle_ids(read)
    _read_difficulty(read)
    used = {role: ", ".join(filter(None, [roles.get(role), *spread.get(role, ())])) for role in STUDY_NAMES}
    read.notes.append("columns: " + "; ".join(f"{role} = {names}" for role, names in used.items() if names))
    return read


def _find_roles(table: Table, given: Mapping[str, str | None]) -> dict[str, str]:
    by_name = {plain_name(column): column for column in reversed(table.columns)}
    present = ", ".join(table.columns)
    roles = {}
    for role, name in given.items():
        if name is not None:
            if name not in table.columns and plain_name(name) not in by_name:
                raise UsageError(f"there is no column {name!r}; the columns are: {present}", table.path)
            roles[role] = name if name in table.columns else by_name[plain_name(name)]
    for role, names in STUDY_NAMES.items():
        free = [by_name[name] for name in names if name in by_name and by_name[name] not in roles.values()]
        if free and role not in given:
            roles[role] = free[0]
    if "question" not in roles:
        cause = f"no column holds the question; name one as `question`. The columns are: {present}"
        raise DataError(cause, table.path, table.header_line)
    if "category" not in roles and "category" not in given and "metadata" in by_name:
        roles["metadata"] = by_name["metadata"]
    return roles


def _item(
    line: int, cells: Row, roles: Mapping[str, str], spread: Mapping[str, list[str]], has_literals: bool
) -> Item:
    cell = {role: cells.get(name) for role, name in roles.items()}
    question = _text(cell["question"])
    if not question:
        raise DataError(f"the question (column {roles['question']!r}) is empty")
    given = [cell["options"]] if "options" in roles else [cells.get(name) for name in spread["options"]]
    options = [_text(option) for option in read_options(given)] if any(given) else []
    if "" in options or len(options) > limits.MAX_LETTERED_OPTIONS:
        raise DataError(
            f"a choice question needs 2 to {limits.MAX_LETTERED_OPTIONS} options, none of them empty"
        )
    gold = [cell["gold"]] if has_literals and isinstance(cell.get("gold"), str) else cell.get("gold")
    golds = [*_list(gold, may_be_joined=False), *_list(cell.get("accepted"))]
    wrong = [*(_text(cells.get(name)) for name in spread["wrong"]), *_list(cell.get("wrong"))]
    if "question_id" in roles and not _text(cell["question_id"]):
        raise DataError(f"the id (column {roles['question_id']!r}) is empty")
    return Item(
        line=line,
        cells=cells,
        question_id=_text(cell.get("question_id")) or "q" + fingerprint(question.split(), options)[:12],
        question=question,
        golds=list(dict.fromkeys(golds)),
        wrong=list(filter(None, wrong)),
        options=options,
        category=_text(cell.get("category")) or _topic(cell.get("metadata")),
        task_class=_text(cell.get("task_class")) or None,
    )


def _text(cell: Any) -> str:
    if isinstance(cell, list | dict):
        raise DataError(f"a cell holds a list or an object where text is expected: {as_text(cell)[:60]}")
    return as_text(cell).strip().encode(errors="replace").decode()


def _list(cell: Any, *, may_be_joined: bool = True) -> list[str]:
    """A list, written out or not, or texts joined by a separator. A gold such as [0, 1] is one text."""
    if isinstance(cell, dict) and isinstance(cell.get("text"), list):
        cell = cell["text"]  # as in SQuAD
    listed = read_list(cell, quoted_only=not may_be_joined)
    if listed is None:
        separator = next((mark for mark in ";|\n" if may_be_joined and mark in _text(cell)), None)
        listed = _text(cell).split(separator) if separator else [cell]
    return list(filter(None, map(_text, listed)))


def _topic(metadata: Any) -> str | None:
    """SimpleQA keeps the topic in a printed Python dictionary."""
    if isinstance(metadata, dict):
        return as_text(metadata.get("topic")) or None
    match = re.search(rf"""['"]topic['"]:\s*({_QUOTED})""", str(metadata or ""))
    return match[1][1:-1] if match else None


def _settle_ids(table: QuestionTable) -> None:
    first_lines: dict[str, int] = {}
    n_seen: Counter[str] = Counter()
    for item in table.items:
        first_line = first_lines.setdefault(item.question_id, item.line)
        n_seen[item.question_id] += 1
        if n_seen[item.question_id] == 1:
            continue
        if "question_id" in table.roles:
            raise DataError(
                f"the id {item.question_id!r} is already on line {first_line}", table.path, item.line
            )
        item.question_id += f"-{n_seen[item.question_id]}"
    if n_repeats := len(table.items) - len(first_lines):
        table.notes.append(f"rows that repeat an earlier question, and are kept: {n_repeats:,}")


def _read_difficulty(table: QuestionTable) -> None:
    if "difficulty" not in table.roles:
        return
    column, numbers = table.roles["difficulty"], []
    for item in table.items:
        try:
            numbers.append(read_difficulty(_text(item.cells.get(column))))
        except DataError:
            table.notes.append(f"column {column!r} is not used: line {item.line} holds no plain number")
            del table.roles["difficulty"]
            return
    for item, number in zip(table.items, numbers, strict=True):
        item.difficulty = number
