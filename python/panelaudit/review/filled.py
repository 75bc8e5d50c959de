"""Reads a filled sheet, and turns each row into a review or says why it cannot be one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from panelaudit.errors import DataError
from panelaudit.files.cells import goes_by_name, written_option
from panelaudit.files.json import as_text
from panelaudit.files.tables import plain_name, read_table
from panelaudit.review.items import (
    SUSPECT,
    UNLABELLED,
    UNRESOLVED,
    VERDICTS,
    ItemCode,
    option_line,
    parse_item_code,
    squeezed,
)
from panelaudit.review.sheet import COLUMNS, guarded, unguarded
from panelaudit.review.subjects import Subject
from panelaudit.rules import Question, gold_options
from panelaudit.rules.judging import given_scores
from panelaudit.types import Row

_REQUIRED = ("item", "verdict", "new_gold")


class RowFault(Exception):
    """Why one row cannot be imported."""


@dataclass(frozen=True)
class SheetRow:
    line: int
    item: ItemCode | None
    cells: Mapping[str, str]

    def text(self, column: str) -> str:
        return unguarded(self.cells.get(column, "").strip())

    @property
    def is_filled(self) -> bool:
        return bool(self.text("verdict") or self.text("new_gold"))


def read_sheet(path: Path) -> tuple[list[SheetRow], list[str]]:
    """Returns the rows, and notes on what was assumed in reading the file, such as its encoding."""
    table = read_table(path, expect=COLUMNS)
    names = [plain_name(column) for column in table.columns]
    for name in _REQUIRED:
        if names.count(name) != 1:
            cause = f"the sheet needs one column `{name}`, as `panel-audit review export` writes it"
            raise DataError(cause, path, table.header_line)
    rows = []
    for line, row in table:
        cells = dict(zip(names, map(as_text, row.values()), strict=True))
        rows.append(SheetRow(line, parse_item_code(cells["item"]), cells))
    return rows, table.notes


def opinion_of(
    row: SheetRow, kind: str, subject: Subject, letters: Mapping[tuple[str, str], str | None]
) -> Row:
    """The fields of a review that say what the reviewer found. `letters` is from `option_letters`."""
    _check_alignment(row, subject)
    verdict, has_gold = plain_name(row.text("verdict")), bool(row.text("new_gold"))
    allowed = ", ".join(VERDICTS[kind])
    if kind == UNRESOLVED and has_gold:
        raise RowFault(
            f"this row grades an answer, so new_gold must be empty and the verdict one of: {allowed}"
        )
    if row.text("verdict") and verdict not in VERDICTS[kind]:
        raise RowFault(
            f"the verdict is {row.text('verdict')[:40]!r}; on this row it must be one of: {allowed}"
        )
    if kind == UNRESOLVED:
        return {"model": subject.model, "grade": verdict}

    def named(texts: Sequence[str]) -> list[str]:
        is_choice = subject.question.options or subject.question.n_options
        if subject.question.scale and texts:
            return [_score(texts, subject, letters)]
        return list(dict.fromkeys(_letter(text, subject, letters) if is_choice else text for text in texts))

    # A gold that is off the scale is ignored, as in the warehouse.
    stated = [
        gold
        for gold in subject.question.golds or ()
        if not subject.question.scale or letters[subject.question_id, gold]
    ]
    golds, present = named(_new_golds(row, subject.question)), named(stated)
    if kind == UNLABELLED and verdict == "ok" and not golds:
        raise RowFault("the question has no gold to call ok; put the right answer in new_gold")
    if kind == SUSPECT and golds and sorted(golds) == sorted(present):
        if verdict != "ok":
            raise RowFault("new_gold is the gold that the question has; change it, or give the verdict ok")
        golds = []
    if kind == SUSPECT and golds and verdict in ("", "ok"):
        raise RowFault("new_gold replaces the gold, so the verdict must be wrong or disputed")
    if verdict == "wrong" and not golds and not present:
        raise RowFault(
            "this gold came from raters or a review, and only another can replace it; fill in new_gold"
        )
    opinion: Row = {"gold_status": verdict or "ok"}
    golds = [written_option(gold, subject.question.options) for gold in golds]
    return opinion | ({"gold": golds[0] if len(golds) == 1 else golds} if golds else {})


def option_letters(rows: Sequence[tuple[SheetRow, Subject]]) -> dict[tuple[str, str], str | None]:
    """The option or the score that each (question id, gold) names, by the warehouse's rules."""
    asked = {
        (subject.question_id, text): (question, text)
        for row, subject in rows
        if (question := subject.question).options or question.n_options or question.scale
        for text in (*_new_golds(row, question), *(question.golds or ()))
    }
    scored = {key: (text, question.scale) for key, (question, text) in asked.items() if question.scale}
    letters = dict(zip(asked, gold_options(asked.values()), strict=True)) if asked else {}
    return letters | dict(zip(scored, given_scores(list(scored.values())), strict=True))


def _new_golds(row: SheetRow, question: Question) -> list[str]:
    """Splits `new_gold` into answers, one per line. An option may be copied with its letter, as shown."""
    options, whole = question.options or (), row.text("new_gold")
    if goes_by_name(options):
        # The sheet shows each name on one line.
        names = {" ".join(option.split()): option for option in options}
        lines = [whole] if whole in options else [line.strip() for line in whole.splitlines()]
        return [line if line in options else names.get(line, line) for line in lines if line]
    shown = {
        squeezed(option_line(place, option)): option_line(place, None) for place, option in enumerate(options)
    }
    is_one = squeezed(whole) in shown or whole in options
    texts = [whole] if is_one else [line.strip() for line in whole.splitlines()]
    return [shown.get(squeezed(text), text) for text in texts if text]


def _letter(text: str, subject: Subject, letters: Mapping[tuple[str, str], str | None]) -> str:
    if letter := letters[subject.question_id, text]:
        return letter
    if goes_by_name(options := subject.question.options or ()):
        nearest = ", ".join(map(repr, get_close_matches(text[:200], options, cutoff=0)))
        raise RowFault(f"the gold {text[:40]!r} is none of the options; the nearest are {nearest}")
    last = option_line((subject.question.n_options or len(subject.question.options or ())) - 1, None)
    raise RowFault(f"the gold {text[:40]!r} is none of the options; give a letter from A to {last}")


def _score(texts: Sequence[str], subject: Subject, scores: Mapping[tuple[str, str], str | None]) -> str:
    if len(texts) == 1 and (score := scores[subject.question_id, texts[0]]):
        return score
    low, high = subject.question.scale or ()
    raise RowFault(f"the gold {' '.join(texts)[:40]!r} is not one score from {low:g} to {high:g}")


def _check_alignment(row: SheetRow, subject: Subject) -> None:
    """Checks that the row's cells belong together.

    If someone sorted only some columns, each verdict would land on another row's subject.
    """
    shown_id = row.cells.get("question_id")
    is_same_text = squeezed(row.text("question")) == squeezed(subject.question.question) != ""
    if shown_id is not None and not _may_be_same_name(
        shown_id, subject.place or subject.question_id, is_same_text
    ):
        raise RowFault(
            f"the item is that of question {subject.question_id!r}, not {shown_id[:40]!r}; "
            "sort whole rows only, "
            "and leave both cells as they were"
        )
    shown_model = row.cells.get("given_by")
    if subject.model and shown_model is not None and not _may_be_same_name(shown_model, subject.model):
        raise RowFault(
            f"the item is that of model {subject.model!r}, not {shown_model[:40]!r}; sort whole rows only"
        )


def _may_be_same_name(shown: str, stored: str, may_be_rewritten: bool = False) -> bool:
    if squeezed(stored) in (squeezed(shown), squeezed(unguarded(shown))):
        return True
    try:
        return float(unguarded(shown).replace(",", ".")) == float(stored)
    except ValueError:
        return may_be_rewritten and guarded(stored) != stored
