"""Reads the items and votes of an export, in one pass."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from panelaudit.errors import DataError
from panelaudit.files.json import as_text
from panelaudit.files.tables import Table
from panelaudit.files.tables.nested import ABSENT, Steps, filled_in, follow, matches, opened, steps_of
from panelaudit.files.text import storable
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.read.exports import ANY, EXPORTS, Export, Paths, Votes
from panelaudit.types import Row

_SAMPLE_ROWS = 50
# A column with one of these words was added to the export by hand, and is kept.
_ADDED = frozenset(("human", "expert", "gold", "label"))

# This holds what each variable stands for, in a form that can be cached.
Binding = tuple[tuple[str, str], ...]


@dataclass(slots=True)
class Vote:
    is_from_person: bool
    criterion: str
    speaker: str
    value: str
    explanation: str
    error: str
    time: str


class Record(NamedTuple):
    line: int
    item: Row
    votes: list[Vote]


def export_of(table: Table) -> Export | None:
    rows = [row for _, row in islice(_unpaged(table), _SAMPLE_ROWS)]
    for export in EXPORTS:
        if all(_is_shown(sign, rows) for sign in export.signs):
            return export
    return None


def own_columns(table: Table, export: Export) -> list[str]:
    """The columns at the top of the export that are the user's, and not the tool's."""
    if export.tools_columns is None:
        return [column for column in table.columns if not _ADDED.isdisjoint(names.words_of(column))]
    described = {path for paths in export.item.values() for path in paths}
    return [
        column
        for column in table.columns
        if column not in described and not re.fullmatch(export.tools_columns, column)
    ]


def read_records(table: Table, export: Export, kept: Sequence[str], left_out: Counter[str]) -> list[Record]:
    """Each item has the `kept` columns as they are. What is not read is counted in `left_out`."""
    records, seen = [], set()
    for number, (line, row) in enumerate(_unpaged(table), 1):
        if record_id := _text_at(row, export.record_id):
            if record_id in seen:
                left_out["second copies of records"] += 1
                continue
            seen.add(record_id)
        try:
            item = _item(row, export, number) | {column: row.get(column, "") for column in kept}
            votes = [vote for kind in export.votes for vote in _votes(row, kind, left_out)]
        except DataError as error:
            raise DataError(error.cause, table.path, line) from None
        for what, path in export.unread.items():
            left_out[what] += sum(isinstance(value, str) for value in _values_at(row, steps_of(path)))
        records.append(Record(line, item, votes))
    if export.repeated_ids == "different":
        _number_repeated_ids(records)
    return records


def _unpaged(table: Table) -> Iterator[tuple[int, Row]]:
    """Yields the export's records, unpacking API pages that a script saved whole, one page to a row."""
    if set(table.columns) != {"data", "meta"}:
        yield from table
        return
    for line, page in table:
        if isinstance(page["data"], list):
            yield from ((line, row) for row in page["data"] if isinstance(row, dict))


def _is_shown(sign: str, rows: Sequence[Row]) -> bool:
    found = (bound for path in sign.split("|") for row in rows for bound in matches(row, steps_of(path)))
    return next(found, None) is not None


def _item(row: Row, export: Export, number: int) -> Row:
    item = {name: _unwrapped(_value_at(row, paths)) for name, paths in export.item.items()}
    item["id"] = as_text(item.get("id"))
    if not item["id"]:
        if export.if_no_id:
            raise DataError(export.if_no_id)
        item["id"] = str(number)
    part = _text_at(row, export.part_id)
    if part and part != item["id"]:
        item["group_id"], item["id"] = item["id"], f"{item['id']}/{part}"
    for path in export.own:
        members = opened(_value_at(row, [path]))
        if isinstance(members, dict):
            item |= {f"{path}.{key}": cell for key, cell in members.items()}
    return item


def _unwrapped(cell: Any) -> Any:
    """Unwraps an object with one member, since MLflow stores a question as `{"question": "Why?"}`."""
    members = opened(cell)
    if isinstance(members, dict) and len(members) == 1:
        return next(iter(members.values()))
    return cell


def _number_repeated_ids(records: Sequence[Record]) -> None:
    counts = Counter(record.item["id"] for record in records)
    n_met: Counter[str] = Counter()
    for record in records:
        name = record.item["id"]
        if counts[name] > 1:
            n_met[name] += 1
            record.item["id"] = f"{name} #{n_met[name]}"


def _votes(row: Row, kind: Votes, left_out: Counter[str]) -> Iterator[Vote]:
    each = steps_of(kind.each) if kind.each else ()
    if each:
        _check_is_whole(row, each[0])
    for bound in matches(row, each):
        binding = tuple(bound.items())
        if not _passes(row, kind.only, binding):
            continue
        value = _value_at(row, kind.value, binding)
        explanation, error = _text_at(row, kind.explanation, binding), _text_at(row, kind.error, binding)
        if not (value or error or explanation):
            continue
        label = _as_label(value)
        why = _why_skipped(row, kind, binding)
        if why or label is None:
            left_out[why or "results that are no choice, number or text"] += 1
            continue
        criterion = _name_at(row, kind.criterion, binding)
        is_from_person = kind.whose == "people" or (kind.whose == "either" and _names_people(criterion))
        speaker = _text_at(row, kind.speaker, binding) or kind.unnamed
        # Without its Z, a time in whole seconds sorts before one that goes on with a fraction.
        time = _text_at(row, kind.time, binding).removesuffix("Z")
        yield Vote(is_from_person, *map(storable, (criterion, speaker, label, explanation, error, time)))


def _check_is_whole(row: Row, column: str) -> None:
    """Refuses a cell of broken JSON. Spreadsheets cut long cells short, and votes would go missing."""
    cell = opened(row.get(column))
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        raise DataError(f"the cell of {column} is cut off, or is not JSON; save the export as JSON")


def _passes(row: Row, only: Mapping[str, Sequence[str]], binding: Binding) -> bool:
    return all(_name_at(row, [path], binding) in values for path, values in only.items())


def _why_skipped(row: Row, kind: Votes, binding: Binding) -> str | None:
    for skip in kind.skips:
        text = _text_at(row, [skip.path], binding)
        if text in skip.values or (text and ANY in skip.values):
            return skip.what
    return None


def _as_label(value: Any) -> str | None:
    """Turns a value into a label. Ticked choices become one sorted label, and other structures give None."""
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(choice, str) for choice in value):
        return " + ".join(sorted(value))
    return None


@lru_cache(maxsize=2**10)
def _names_people(criterion: str) -> bool:
    return not names.PEOPLE.isdisjoint(names.words_of(criterion))


def _name_at(row: Row, paths: Paths, binding: Binding) -> str:
    """Reads a name that may be a key rather than a value, in which case its path is just the variable."""
    return dict(binding).get(paths[0]) or _text_at(row, paths, binding)


def _text_at(row: Row, paths: Paths, binding: Binding = ()) -> str:
    return as_text(_value_at(row, paths, binding)) if paths else ""


def _value_at(row: Row, paths: Paths, binding: Binding = ()) -> Any:
    """The first value that one of the paths leads to. A variable that is not bound gives a list of values."""
    for path in paths:
        steps, has_variables = _steps(path, binding)
        if has_variables:
            values = _values_at(row, steps)
            value = values[0] if len(values) == 1 else values
        else:
            value = follow(row, steps)
        if value and value is not ABSENT:
            return value
    return ""


def _values_at(row: Row, steps: Steps) -> list[Any]:
    return [follow(row, filled_in(steps, bound)) for bound in matches(row, steps)]


@lru_cache(maxsize=2**14)
def _steps(path: str, binding: Binding) -> tuple[Steps, bool]:
    """Fills in the path's bound variables, and says whether any remain.

    It is cached, since bindings recur.
    """
    has_variables = not set(re.findall(r"\$\w+", path)) <= dict(binding).keys()
    return filled_in(steps_of(path), dict(binding)), has_variables
