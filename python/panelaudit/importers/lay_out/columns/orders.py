"""Finds out how a table holds pairs that were shown in both orders."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import sqrt

from panelaudit.errors import Hint
from panelaudit.files.tables.headers import BATTLE_FIELDS, PAIR_FIELDS
from panelaudit.importers.choosing import Suspicion
from panelaudit.importers.lay_out.answer_cells import is_swapped
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.profile import Column, key_of
from panelaudit.importers.lay_out.columns.repeats import Rows, compare_rows, spare_columns

_FIRST = ("ab", "original", "forward")
_SECOND = ("ba", "swapped", "swap", "reversed", "flipped", "backward")


def read_numbered_orders(draft: Draft) -> None:
    """Reads the lower number as the order AB, if the user mapped the order to a column such as `game`."""
    for column in draft.of("order"):
        cells = sorted(column.counts)
        numbers = [re.sub(r"\D", "", cell) for cell in cells]
        # Under a name such as `a_first`, 0 and 1 mean no and yes, and either may be the order AB.
        if numbers == ["1", "2"] or (numbers == ["0", "1"] and column.says(names.MEASURES | {"game"})):
            draft.layout.numbered_orders = {cells[0]: False, cells[1]: True}
            draft.sheet.table.notes.append(f"rows whose {column.name} is {cells[1]} are in the order BA")


def ask_about_swaps(draft: Draft) -> None:
    """Asks whether some rows show their pair swapped, if the rows of one pair name opposite sides.

    Read as separate battles, such rows would cancel out, and every system would get the same rating.
    """
    layout, sheet = draft.layout, draft.sheet
    verdicts = [each for each in draft.all_verdicts if each.keys.keys() & {"a", "b", "c"} == {"a", "b"}]
    if not (verdicts and layout.has_verdicts) or "order" in layout.fields or draft.settings.duplicates:
        return
    systems, has_ids = draft.names_of(*BATTLE_FIELDS), bool(draft.of("question_id", "question"))
    ids = [] if has_ids else [each.name for each in draft.free() if each.words[-1:] == ["id"]]
    ids = [name for name in ids if draft.repeats([name])]
    key = [*draft.row_key, *ids, *systems]
    if not ((has_ids or ids) and any(_names_opposite_sides(each, key, draft) for each in verdicts)):
        return
    if not systems and compare_rows(draft, draft.all_labels, key) is Rows.DIFFERENT:
        return  # The labels were swapped too, so each row is right as it stands.
    readings, item = [], {"question_id": "+".join([*ids, *systems])} if ids else {}
    for column in spare_columns(draft, key):
        if len(column.counts) == 2 and sheet.differs(column.name, key):
            second = max(column.counts, key=lambda cell: (bool(is_swapped(cell, column.name)), cell))
            purpose = f"if the judge saw the pair swapped where {column.name} is {second}"
            readings.append(Hint(purpose, map=item | {"order": column.name}))
    readings.append(Hint("if no row shows its pair swapped", map={"order": ""}))
    cause = (
        "the verdicts on one pair mostly name opposite sides, so some rows may show it swapped, "
        "and no column `order` says AB or BA"
    )
    raise Suspicion(cause, sheet.path, None, readings)


def _names_opposite_sides(verdict: Column, key: Sequence[str], draft: Draft) -> bool:
    """Whether rows with one key say both A and B more often than unrelated verdicts would."""
    sheet = draft.sheet
    says_a, says_b = (
        sheet.rows_with(verdict.name, [cell for cell in verdict.values if key_of(cell) == side])
        for side in "ab"
    )
    n_a, n_b = sheet.n_distinct(key, says_a), sheet.n_distinct(key, says_b)
    n_both = n_a + n_b - sheet.n_distinct(key, says_a | says_b)
    n_a_again, n_b_again = int(says_a.sum()) - n_a, int(says_b.sum()) - n_b
    # By chance, AA, AB and BB occur as p², 2pq and q².
    by_chance, standard_error = 2 * sqrt(n_a_again * n_b_again), sqrt(n_both + n_a_again + n_b_again)
    # Without systems, rows with one id may be different pairs, whose verdicts do differ by chance.
    return n_both > by_chance + standard_error * (1 if draft.of(*BATTLE_FIELDS) else 3)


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
