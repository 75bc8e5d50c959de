"""Finds out how a table holds pairs that were shown in both orders."""

from dataclasses import replace

from panelaudit.files.tables.headers import BATTLE_FIELDS, PAIR_FIELDS
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.profile import Column

_FIRST = ("ab", "original", "forward")
_SECOND = ("ba", "swapped", "swap", "reversed", "flipped", "backward")


def take_second_orders(draft: Draft) -> None:
    """A column such as `gpt_swapped` beside `gpt` holds that judge's verdicts in the order BA."""
    if draft.layout.models or draft.settings.columns.keys() & {"models", "answer", "swapped_answer"}:
        return
    for place, judge in enumerate(draft.judges):
        if judge.says(_SECOND) or not {"a", "b"} & judge.keys.keys():
            continue
        for column in draft.columns:
            if column.says(_SECOND) and _stem(column) == _stem(judge) and column.share_in([judge]) >= 0.5:
                draft.second_orders[judge.name] = column.name
                draft.judges[place] = replace(
                    judge, label=names.without(judge.label, [*set(_FIRST) & set(judge.words)])
                )
    draft.judges = [judge for judge in draft.judges if judge.name not in draft.second_orders.values()]


def give_second_orders(draft: Draft) -> None:
    layout = draft.layout
    for first, second in draft.second_orders.items():
        for own in layout.models.values():
            if own.get("answer") == first:
                own["swapped_answer"] = second
        if layout.column("answer") == first:
            layout.fields["swapped_answer"] = [second]


def _stem(column: Column) -> list[str]:
    return [word for word in column.words if word not in (*_FIRST, *_SECOND)]


def settle_order_of_pairs(draft: Draft) -> None:
    """Finds out whether a row in the order BA has its texts and systems as they were shown, or as in AB."""
    layout = draft.layout
    if not (order := layout.column("order")):
        return
    if draft.identity and draft.sheet.differs(order, draft.identity):
        layout.pairs_as_shown = [
            pair
            for pair in (BATTLE_FIELDS, PAIR_FIELDS)
            if (first := layout.column(pair[0])) and draft.sheet.differs(first, draft.identity)
        ]
    elif draft.naming_winners.intersection(layout.answer_columns()):
        # A winner's name means the same in either order, and no pair here has a second order to be joined to.
        layout.release(order)
