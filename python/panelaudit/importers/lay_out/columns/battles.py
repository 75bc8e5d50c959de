"""Finds the two systems of a pair, and lets every column of verdicts on them speak of the sides A and B."""

from collections import Counter
from dataclasses import replace
from functools import partial

from panelaudit.errors import DataError, Hint, UsageError
from panelaudit.files.cells import plain_label
from panelaudit.files.tables import plain_name
from panelaudit.files.tables.headers import BATTLE_FIELDS, NAMES, PAIR_FIELDS
from panelaudit.importers.lay_out.battles import SIDES, sides_by_system, sides_by_word
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.profile import Column, profile
from panelaudit.rules.labels import UNDECIDED, is_no_label, one_spelling

_SYSTEM_WORDS = {"model", "system", "variant", "agent", "bot", "llm", "generator", "player", "candidate"}
_SIDE_WORDS = (("a", "b"), ("1", "2"), ("left", "right"), ("first", "second"))
_MOST_AGREEMENT = 0.2  # Two judges agree more often than this, while a system seldom meets itself.
_LEAST_NAMING = 0.8


def take_battle_systems(draft: Draft) -> None:
    if not draft.layout.fields.keys() & set(BATTLE_FIELDS):
        for name, column in zip(BATTLE_FIELDS, _named_pair(draft), strict=False):
            draft.give(name, [column])
    systems = draft.of(*BATTLE_FIELDS)
    if len(systems) == 1:
        raise UsageError("a pair has two systems; name both system_a and system_b", hints=[Hint(map=...)])
    if systems:
        sides = {word: side for pair in _SIDE_WORDS for word, side in zip(pair, SIDES, strict=True)}
        sides |= {plain_name(column.name): side for column, side in zip(systems, SIDES, strict=True)}
        sides |= {
            f"{kind}_{word}": side for kind in (*_SYSTEM_WORDS, "response") for word, side in sides.items()
        }
        for column in list(draft.columns):
            _respell(column, systems, sides, draft)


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


def _named_pair(draft: Draft) -> list[Column]:
    by_name = {
        frozenset(column.words) - {"name", "id"}: column for column in draft.free() if _holds_names(column)
    }
    for kind in sorted(_SYSTEM_WORDS):
        # With a third such column, these are judges or models that answer.
        if any({kind, third} == set(column.words) for column in draft.columns for third in "c3"):
            continue
        for words in _SIDE_WORDS:
            first, second = (by_name.get(frozenset((kind, word))) for word in words)
            if first and second and _share_alike(first, second) <= _MOST_AGREEMENT:
                return [first, second]
    return []


def _holds_names(column: Column) -> bool:
    if not column.counts or column.is_wordy or column.is_two_sided or column.scores:
        return False
    recurs = 2 * len(column.counts) <= column.counts.total()
    return recurs or any(map(names.names_a_model, column.counts))


def _share_alike(first: Column, second: Column) -> float:
    pairs = first.beside(second)
    return sum(plain_label(own) == plain_label(other) for own, other in pairs) / max(1, len(pairs))


def _respell(column: Column, systems: list[Column], sides: dict[str, str], draft: Draft) -> None:
    if column in systems or column.is_wordy or column.lists:
        return
    picks = [
        (cell, plain_label(first), plain_label(second))
        for cell, first, second in zip(column.sample, systems[0].sample, systems[1].sample, strict=True)
        if cell and not is_no_label(cell) and not one_spelling(cell).startswith(UNDECIDED)
    ]
    places = Counter(pair.index(said) for cell, *pair in picks if (said := plain_label(cell)) in pair)
    worded = {cell for cell, *_ in picks if plain_name(cell) in sides}
    n_worded, least = sum(cell in worded for cell, *_ in picks), max(1, _LEAST_NAMING * len(picks))
    if places.total() >= least and _holds_winners(column, len(places)):
        if n_worded >= least and any(_is_on_another_side(*pick, sides) for pick in picks):
            cause = (
                f"in {column.name}, {min(worded)!r} may be a side or a system; give the systems other names"
            )
            raise DataError(cause, draft.sheet.path)
        draft.naming_winners.add(column.name)
        spell = partial(sides_by_system, column.name, draft.layout)
    elif n_worded >= least and _needs_spelling(column, worded, sides):
        spell = partial(sides_by_word, column.name, sides)
    else:
        return
    draft.sheet.respell(column.name, spell)
    (respelled,) = profile(draft.sheet, [column.name])
    draft.columns[draft.columns.index(column)] = respelled = replace(respelled, label=column.label)
    draft.judges = [respelled if judge is column else judge for judge in draft.judges]


def _holds_winners(column: Column, n_sides: int) -> bool:
    """A column that names systems may also name the judge, which was one of them, or copy one side."""
    if len(column.counts) == 1 and (column.header in NAMES["model"] or column.says({"model", "name"})):
        return False
    return n_sides == 2 or _is_named_like_verdicts(column)


def _is_named_like_verdicts(column: Column) -> bool:
    is_documented = column.header in (*NAMES["answer"], *NAMES["gold"])
    return is_documented or column.is_judge_named or column.says(names.PEOPLE | names.VALUES)


def _is_on_another_side(cell: str, first: str, second: str, sides: dict[str, str]) -> bool:
    return sides.get(plain_name(cell)) != SIDES[plain_label(cell) != first]


def _needs_spelling(column: Column, worded: set[str], sides: dict[str, str]) -> bool:
    """A and `model_a` are read as they are. Numbers are sides only as the verdicts 1 and 2."""
    if column.scores:
        return _is_named_like_verdicts(column) and column.scores.keys() == {1, 2} and not column.is_measure
    return any(one_spelling(cell) != sides[plain_name(cell)].lower() for cell in worded)
