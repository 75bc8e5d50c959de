"""What the judges were shown: the output that they judged, or the two of a pair, and its reference."""

import re
from collections.abc import Sequence

from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.profile import Column

_NOT_SHOWN = (
    names.NOTES - {"source"} | names.EXPLANATIONS | names.ROLES | names.PEOPLE | {"id", "model", "name"}
)


def take_texts(draft: Draft) -> None:
    if not draft.layout.has_verdicts:
        return
    texts = [column for column in draft.free() if _is_text(column)]
    replies = [column for column in texts if _is_reply(column, draft)]
    if draft.layout.column("answer"):
        draft.give("explanation", replies[:1])
    if draft.layout.is_long and draft.identity:
        # Without ids, it is the output that tells the items of one question apart.
        draft.layout.are_outputs_in_ids = not draft.of("question_id") and _repeats_for_one_speaker(draft)
        if not draft.layout.are_outputs_in_ids:
            texts = [each for each in texts if not draft.sheet.share_differing(each.name, draft.identity)]
    texts = [column for column in texts if column not in replies]
    references = _named(texts, names.REFERENCES)
    outputs = _named([column for column in texts if column not in references], names.OUTPUTS)
    if pair := _pair(outputs or texts):
        draft.give("output_a", pair[:1])
        draft.give("output_b", pair[1:])
    else:
        unnamed = [
            each
            for each in texts
            if each.is_wordy and not (each.is_few or each.says(_NOT_SHOWN) or each in references)
        ]
        draft.give("output", outputs[:1] or unnamed * (len(unnamed) == 1 and bool(draft.of("question"))))
    draft.give("reference", references[:1])


def _is_text(column: Column) -> bool:
    is_about = column.says(names.EXPLANATIONS | names.ROLES | names.PEOPLE) or column.words[-1:] in (
        ["id"],
        ["model"],
    )
    return (
        bool(column.counts)
        and not is_about
        and (column.is_wordy or not column.is_verdicts or column.header in names.OUTPUTS)
    )


def _is_reply(column: Column, draft: Draft) -> bool:
    """Whether it is the judge's whole reply, from which its verdict was taken."""
    is_named = column.says(frozenset(names.OUTPUTS))
    return is_named and len(draft.judges) == 1 and column.quoting(draft.judges[0]) >= 0.9


def _repeats_for_one_speaker(draft: Draft) -> bool:
    speaking = [column.name for column in draft.of("model", "rater", "order", "epoch")]
    return draft.sheet.n_distinct([*draft.identity, *speaking]) < draft.sheet.n_rows


def _named(columns: Sequence[Column], words: Sequence[str]) -> list[Column]:
    """Those that one of the words names, in the order of the words. A file's name or a kind is no text."""
    found = [
        each
        for each in columns
        if each.says(frozenset(words)) and (each.is_wordy or each.words[-1] in words or _side(each))
    ]
    found = [each for each in found if each.is_wordy or not each.says(frozenset(("source", "document")))]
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
