"""Finds the columns that people filled in, for a flat export that mixes them with the items' own data."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from panelaudit.errors import Ambiguity, Hint
from panelaudit.files.json import as_text
from panelaudit.files.tables import Table
from panelaudit.files.tables.headers import NAMES
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.people import is_human
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.wording import listed

_MAX_VALUES = 100  # This many values are enough to tell labels from texts.
_RESULT_STARTS = ('[{"rating"', '[{"number"', '[{"selected"', '{"choices"', '[{"start"', '[{"x"')
_OF_ITEMS = {
    header for name in ("question", "category", "task_class", "difficulty") for header in NAMES[name]
}


@dataclass
class _Signs:
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    of_people: set[str] = field(default_factory=set)
    of_data: set[str] = field(default_factory=set)


def annotated_columns(table: Table, columns: Sequence[str], mapped: Mapping[str, str]) -> list[str]:
    """Picks the columns that people filled in, by their values if those tell, and else by their names."""
    signs = _signs(table, columns)
    sure = [name for name in columns if name in signs.of_people or name == mapped.get("gold")]
    profiled = [Column(name, name, signs.counts[name], []) for name in columns]
    unsure = [
        column
        for column in profiled
        if column.name not in (*sure, *signs.of_data, *mapped.values()) and _may_be_labels(column)
    ]
    named = [column for column in unsure if is_human(column) or column.header == "label"]
    has_labels = any(column.name in sure and column.is_verdicts for column in profiled)
    if has_labels or named or "gold" in mapped:
        return sure + [column.name for column in named]
    if len(unsure) > 1:
        readings = [Hint(f"if it is {column.name}", map={"gold": column.name}) for column in unsure]
        cause = f"each of {listed(column.name for column in unsure)} may be what people filled in"
        raise Ambiguity(cause, table.path, None, readings)
    return sure + [column.name for column in unsure]


def _may_be_labels(column: Column) -> bool:
    is_others = column.is_judge_named or column.header in _OF_ITEMS or column.header in names.SYSTEMS
    return column.is_verdicts and not (is_others or column.is_measure or column.is_wordy)


def _signs(table: Table, columns: Sequence[str]) -> _Signs:
    """Gathers evidence on which columns are the items' data and which are people's labels.

    An item's data is the same in all of its rows, and is there even if nobody has annotated it.
    """
    signs = _Signs()
    first_rows: dict[str, list[int]] = {}
    for _, row in table:
        cells = [as_text(row[name]) for name in columns]
        hashes = list(map(hash, cells))
        first = first_rows.setdefault(as_text(row["id"]), hashes)
        for at, (name, cell) in enumerate(zip(columns, cells, strict=True)):
            if hashes[at] != first[at] or cell.startswith(_RESULT_STARTS):
                signs.of_people.add(name)
            if cell and not row["annotation_id"]:
                signs.of_data.add(name)
            if cell and len(signs.counts[name]) < _MAX_VALUES:
                signs.counts[name][cell] += 1
    signs.of_people -= signs.of_data
    return signs
