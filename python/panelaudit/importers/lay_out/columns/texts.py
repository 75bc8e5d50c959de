"""What the judges were shown: the output that they judged, or the two of a pair, and its reference."""

import re
from collections.abc import Sequence

from panelaudit.files.tables.headers import NAMES
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft, preferring
from panelaudit.importers.lay_out.columns.profile import Column

_NOT_SHOWN = (
    names.NOTES - {"source"} | names.EXPLANATIONS | names.ROLES | names.PEOPLE | {"id", "model", "name"}
)
_GENERATED = ("generated", "draft", "drafted", "model", "agent", "candidate", "system")


def take_texts(draft: Draft) -> None:
    if not draft.layout.has_verdicts:
        return
    texts = [column for column in draft.free() if _is_text(column)]
    replies = [column for column in texts if _is_reply(column, draft)]
    if draft.layout.column("answer"):
        draft.give("explanation", replies[:1])
    if draft.layout.is_long:
        # The two texts of a pair may change places with the order.
        by_order = [*draft.identity, *draft.names_of("order")]
        texts = [
            column
            for column in texts
            if not draft.sheet.differs(column.name, by_order if _side(column) else draft.identity)
        ]
    texts = [column for column in texts if column not in replies]
    references = _named(texts, names.REFERENCES) or [each for each in texts if each.header in NAMES["gold"]]
    outputs = _named(
        [column for column in texts if column not in references and not column.says(names.TRUTH)],
        names.OUTPUTS,
    )
    others = [each for each in texts if each.is_wordy and each not in (*references, *outputs)]
    if not draft.layout.is_long:  # In a long table the question is part of the id, so it is not added here.
        asking = names.QUESTIONS | {"text"} if outputs else names.QUESTIONS
        draft.give("question", [column for column in others if column.words[-1] in asking][:1])
    if pair := _pair(outputs or others):
        draft.give("output_a", pair[:1])
        draft.give("output_b", pair[1:])
    elif outputs:
        draft.give("output", preferring(outputs, lambda column: column.says(_GENERATED))[:1])
    else:
        unnamed = [
            each for each in others if each in draft.free() and not (each.is_few or each.says(_NOT_SHOWN))
        ]
        draft.give("output", unnamed if len(unnamed) == 1 else [])
    draft.give("reference", references[:1])


def _is_text(column: Column) -> bool:
    if not (column.counts and column.words) or column.words[-1] in ("id", "model"):
        return False
    is_free_text = column.is_wordy or not column.is_verdicts or column.header in names.OUTPUTS
    return is_free_text and not column.says(names.EXPLANATIONS | names.ROLES | names.PEOPLE)


def _is_reply(column: Column, draft: Draft) -> bool:
    """Whether it is the judge's whole reply, from which its verdict was taken."""
    is_named = column.says(names.OUTPUTS)
    return is_named and len(draft.judges) == 1 and column.quoting(draft.judges[0]) >= 0.9


def _named(columns: Sequence[Column], words: Sequence[str]) -> list[Column]:
    """Returns the columns that one of the words names, in the words' order, if they really hold texts."""
    found = [
        each
        for each in columns
        if each.says(words) and (each.is_wordy or each.words[-1] in words or _side(each))
    ]
    found = [each for each in found if each.is_wordy or not each.says(("source", "document"))]
    return sorted(found, key=lambda column: min(words.index(word) for word in column.words if word in words))


def _side(column: Column) -> str | None:
    sides = [word for word in column.words if re.fullmatch("[ab12]|left|right", word)]
    return sides[-1] if sides else None


def _pair(columns: Sequence[Column]) -> list[Column]:
    """Two texts whose names differ only as `response_a` and `response_b` do."""
    for first in columns:
        if other := {"a": "b", "1": "2", "left": "right"}.get(_side(first) or ""):
            wanted = [other if word == _side(first) else word for word in first.words]
            for second in columns:
                if second.words == wanted and not first.is_few:
                    return [first, second]
    return []
