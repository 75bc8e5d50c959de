"""Reads the cells of a table of pairs: their two sides, and verdicts that name a system or its column."""

from collections.abc import Collection, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.files.cells import is_nothing, plain_label
from panelaudit.files.tables import plain_name
from panelaudit.files.tables.headers import BATTLE_FIELDS
from panelaudit.importers.lay_out.answer_cells import read_order
from panelaudit.importers.lay_out.cells import TEXT, Array, Cells
from panelaudit.importers.lay_out.layout import Layout

SIDES = ("A", "B")


def in_order_ab(cells: Cells, layout: Layout, pair: tuple[str, str]) -> list[Array]:
    """Returns each row's two systems, or its two outputs, swapped back if the row has them as BA."""
    first, second = (cells.text(layout.column(name)) for name in pair)
    if pair == BATTLE_FIELDS:
        first, second = (
            cells.each(lambda name: "" if is_nothing(name) else name, TEXT, own) for own in (first, second)
        )
    if pair not in layout.pairs_as_shown:
        return [first, second]
    turned = are_swapped(cells, layout)
    return [pc.if_else(turned, second, first), pc.if_else(turned, first, second)]


def sides_by_system(column: str, layout: Layout, known: Collection[str], cells: Cells) -> Array:
    """Puts the side in place of each cell that names one of the `known` systems.

    A verdict from the order BA gets the side as the judge saw it, since that is how such verdicts are stored.
    If a cell names a system from outside its row's pair, it means the side whose system is blank. If neither
    is blank, the verdict counts as a failure.
    """

    def folded(texts: Array) -> Array:
        return cells.each(plain_label, TEXT, texts)

    said = folded(cells.text(column))
    is_known = pc.is_in(said, pa.array(sorted(known), TEXT))
    pair = [folded(own) for own in in_order_ab(cells, layout, BATTLE_FIELDS)]
    is_first, is_second = (
        pc.or_(pc.equal(said, own), pc.and_(pc.equal(own, ""), pc.not_equal(said, other)))
        for own, other in (pair, pair[::-1])
    )
    is_second_verdict = any(
        own.get("swapped_answer") == column
        for part in layout.parts().values()
        for own in part.models.values()
    )
    is_turned = cells.constant(is_second_verdict or column == layout.column("swapped_answer"), pa.bool_())
    if any(column in part.answer_columns() for part in layout.parts().values()):
        is_turned = pc.xor(is_turned, are_swapped(cells, layout))
    sides = pc.if_else(pc.xor(is_first, is_turned), *(cells.constant(side) for side in SIDES))
    # Where a system meets itself, its name does not say which side won, and the battle counts for nothing.
    sides = pc.if_else(pc.and_(is_first, is_second), cells.constant("tie"), sides)
    sides = pc.if_else(pc.or_(is_first, is_second), sides, cells.constant("invalid"))
    return pc.if_else(is_known, sides, cells.whole(column))


def sides_by_word(column: str, sides: Mapping[str, str], cells: Cells) -> Array:
    """Replaces each word such as `left` by its side. `sides` spells the words as `plain_name` does."""
    return cells.each(lambda cell: sides.get(plain_name(cell), cell), TEXT, cells.whole(column))


def are_swapped(cells: Cells, layout: Layout) -> Array:
    """Whether each row's pair was shown in the order BA."""
    column, numbered = layout.column("order"), layout.numbered_orders
    return cells.each(
        lambda cell: numbered[cell] if cell in numbered else read_order(cell, column or ""),
        pa.bool_(),
        cells.text(column),
    )
