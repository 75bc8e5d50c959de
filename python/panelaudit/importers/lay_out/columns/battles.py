"""Finds the two systems of a pair, and lets every column of verdicts on them speak of the sides A and B."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from panelaudit.errors import DataError, Hint, UsageError
from panelaudit.files.cells import plain_label
from panelaudit.files.tables import plain_name
from panelaudit.files.tables.headers import BATTLE_FIELDS, NAMES
from panelaudit.importers.lay_out.battles import SIDES, sides_by_system, sides_by_word
from panelaudit.importers.lay_out.cells import Array, Cells
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.people import is_human, is_truth
from panelaudit.importers.lay_out.columns.profile import Column, profile
from panelaudit.rules.labels import UNDECIDED, is_no_label, one_spelling

_SYSTEM_WORDS = ("model", "system", "generator", "variant", "agent", "bot", "llm", "player", "candidate")
_SIDE_WORDS = (("a", "b"), ("1", "2"), ("left", "right"), ("first", "second"))
_CHALLENGERS = ("candidate", "challenger", "model")
_WINNING = {"winner", "won", "wins", "better", "best", "preferred", "chosen", "choice", "pick"}
_MOST_AGREEMENT = 0.2  # Two judges agree more often than this, while a system seldom meets itself.
_LEAST_NAMING = 0.8


def take_battle_systems(draft: Draft) -> None:
    if not draft.layout.fields.keys() & set(BATTLE_FIELDS):
        for name, column in zip(BATTLE_FIELDS, _named_pair(draft), strict=False):
            draft.give(name, [column])
    systems = draft.of(*BATTLE_FIELDS)
    if len(systems) == 1:
        raise UsageError("a pair has two systems; name both system_a and system_b", hints=[Hint(map=...)])
    if not systems:
        return
    sides, others = _sides(systems), [column for column in draft.columns if column not in systems]
    naming = [column for column in others if _names_systems(column, systems)]
    # Beside a plain verdict, a column such as `faster_model` or `loser` says something else of the pair.
    has_verdicts = any(_is_a_judges(each) for each in others if each in naming or _names_sides(each, sides))
    for column in others:
        is_meant = (
            column.name in draft.layout.used() or column in draft.judges or _is_named_like_verdicts(column)
        )
        if column in naming and (column.says({"loser", "worse"}) or (has_verdicts and not is_meant)):
            draft.passed_over.add(column.name)
        elif column in naming:
            _refuse_names_of_sides(column, systems, sides, draft)
            draft.naming_winners.add(column.name)
            known = {plain_label(name) for each in systems for name in each.values}
            _respell(column, partial(sides_by_system, column.name, draft.layout, known), draft)
        elif _names_sides(column, sides) and _needs_spelling(column, sides):
            _respell(column, partial(sides_by_word, column.name, sides), draft)


def _named_pair(draft: Draft) -> list[Column]:
    named = [column for column in (*draft.free(), *draft.of("question_id")) if _holds_names(column)]
    by_name = {frozenset(column.words) - {"name", "id"}: column for column in named}

    def pair(*headers: Iterable[str]) -> list[Column]:
        found = [by_name[words] for words in map(frozenset, headers) if words in by_name]
        return found if len(found) == 2 and _share_alike(*found) <= _MOST_AGREEMENT else []

    for kind in _SYSTEM_WORDS:
        # Three columns such as `model_a`, `model_b` and `model_c` are judges, or models that answer.
        n_alike = sum(
            len(each.words) == 2 and each.words[0] == kind and len(each.words[1]) == 1
            for each in draft.columns
        )
        for words in (*_SIDE_WORDS, ("0", "1")):
            found = pair((kind, words[0]), (kind, words[1]))
            if found and n_alike <= 2 and (kind in ("model", "system") or _is_compared(found, draft)):
                return found
    for found in filter(None, (pair(["baseline"], [name]) for name in _CHALLENGERS)):
        if any(_names_systems(column, found) for column in draft.columns if column not in found) and not any(
            _names_sides(column, _sides(found)) for column in draft.columns
        ):
            return found
        if _is_compared(found, draft):
            readings = [
                Hint(f"if A is the {first.name}", map={"system_a": first.name, "system_b": second.name})
                for first, second in (found, found[::-1])
            ]
            readings.append(Hint("if they are not what was compared", map={"system_a": ""}))
            raise draft.ambiguity(f"no name says which of {found[0].name} and {found[1].name} is A", readings)
    return []


def _is_compared(systems: list[Column], draft: Draft) -> bool:
    others = (column for column in draft.columns if column not in systems)
    return any(_names_systems(each, systems) or _names_sides(each, _sides(systems)) for each in others)


def _sides(systems: list[Column]) -> dict[str, str]:
    """The side that each word stands for. AlpacaEval writes a tie as 1.5."""
    pairs = [("0", "1") if "0" in systems[0].words and pair == ("1", "2") else pair for pair in _SIDE_WORDS]
    sides = {word: side for pair in pairs for word, side in zip(pair, SIDES, strict=True)}
    sides |= {f"{word}_0": side for word, side in sides.items() if word.isdigit()}
    sides |= {f"{kind}_{word}": side for kind in (*_SYSTEM_WORDS, "response") for word, side in sides.items()}
    sides |= {plain_name(column.name): side for column, side in zip(systems, SIDES, strict=True)}
    return sides | {"1_5": "tie"} if "2" in sides else sides


def _holds_names(column: Column) -> bool:
    if not column.counts or column.is_wordy or column.is_two_sided or column.scores:
        return False
    recurs = 2 * len(column.counts) <= column.counts.total()
    return recurs or any(map(names.names_a_model, column.counts))


def _share_alike(first: Column, second: Column) -> float:
    pairs = first.beside(second)
    return sum(plain_label(own) == plain_label(other) for own, other in pairs) / max(1, len(pairs))


def _is_a_pick(cell: str) -> bool:
    return bool(cell) and not is_no_label(cell) and not one_spelling(cell).startswith(UNDECIDED)


def _places(column: Column, systems: list[Column]) -> list[tuple[str, int | None]]:
    """Each sampled cell that is no tie, with the place of the system that it names in its row."""
    rows = zip(column.sample, *(map(plain_label, each.sample) for each in systems), strict=True)
    return [
        (cell, pair.index(plain_label(cell)) if plain_label(cell) in pair else None)
        for cell, *pair in rows
        if _is_a_pick(cell)
    ]


def _names_systems(column: Column, systems: list[Column]) -> bool:
    """Whether the cells pick one of their row's two systems by name.

    Two kinds of column name a system without picking it: that of a judge which is also one of the systems,
    and a copy of one side's column.
    """
    if column.is_wordy or column.lists or column.scores:
        return False
    if len(column.counts) == 1 and (column.header in NAMES["model"] or column.says({"model", "name"})):
        return False
    picks = _places(column, systems)
    places = Counter(place for _, place in picks if place is not None)
    is_mostly = places.total() >= max(1, _LEAST_NAMING * len(picks))
    return is_mostly and (len(places) == 2 or _is_named_like_verdicts(column))


def _names_sides(column: Column, sides: dict[str, str]) -> bool:
    if column.scores:  # Numbers are sides only in a column of verdicts that has no others.
        numbers = {plain_name(cell) for cell in column.values if _is_a_pick(cell)}
        return (
            len(numbers) > 1
            and numbers <= sides.keys()
            and _is_named_like_verdicts(column)
            and not column.is_measure
        )
    picks = {cell: n for cell, n in column.values.items() if _is_a_pick(cell)} if column.is_few else {}
    n_sides = sum(n for cell, n in picks.items() if sides.keys() & {plain_name(cell), one_spelling(cell)})
    return not column.lists and n_sides >= max(1, _LEAST_NAMING * sum(picks.values()))


def _is_named_like_verdicts(column: Column) -> bool:
    is_documented = column.header in (*NAMES["answer"], *NAMES["gold"])
    words = (names.JUDGES - {"model"}) | names.PEOPLE | names.MAYBE_PEOPLE | names.VALUES | _WINNING
    return is_documented or column.says(words) or names.names_a_model(column.label)


def _is_a_judges(column: Column) -> bool:
    return _is_named_like_verdicts(column) and not (is_human(column) or is_truth(column))


def _refuse_names_of_sides(
    column: Column, systems: list[Column], sides: dict[str, str], draft: Draft
) -> None:
    for cell, place in _places(column, systems) if _names_sides(column, sides) else ():
        if place is not None and sides.get(plain_name(cell)) != SIDES[place]:
            cause = f"in {column.name}, {cell!r} may be a side or a system; give the systems other names"
            raise DataError(cause, draft.sheet.path)


def _needs_spelling(column: Column, sides: dict[str, str]) -> bool:
    """Whether any cell needs to be replaced by its side. Later steps understand `A` and `model_a` unaided."""
    worded = (cell for cell in column.values if plain_name(cell) in sides)
    return any(one_spelling(cell) != sides[plain_name(cell)].lower() for cell in worded)


def _respell(column: Column, spell: Callable[[Cells], Array], draft: Draft) -> None:
    draft.sheet.respell(column.name, spell)
    (respelled,) = profile(draft.sheet, [column.name])
    draft.columns[draft.columns.index(column)] = respelled = replace(respelled, label=column.label)
    draft.judges = [respelled if judge is column else judge for judge in draft.judges]
