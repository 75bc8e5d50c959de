"""Finds the columns that tell apart a table's rows with one id."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Any

from panelaudit.files.json import as_text
from panelaudit.files.tables import Table, plain_name
from panelaudit.files.tables.headers import CRITERIA
from panelaudit.importers.lay_out.layout import Layout

_MAX_ROWS = 500_000
_MAX_REPEATS = 2000
_MAX_CANDIDATES = 20
# What may part two rows without being said by a model or a person.
_DESCRIBING = ("system", "category", "group_id", "question")


def criterion_column(table: Table, layout: Layout) -> str | None:
    free = {plain_name(column): column for column in table.columns if column not in layout.used()}
    return next((free[name] for name in CRITERIA if name in free), None)


def parts_repeats(column: str, table: Table, layout: Layout) -> bool:
    """Whether two rows of one question and model differ in the column."""
    first: dict[int, Any] = {}
    return any(first.setdefault(key, row[column]) != row[column] for key, row in _keyed(table, layout))


def advice_on_repeats(table: Table, layout: Layout) -> str | None:
    """A flag that would make each row a question or a model of its own."""
    counts = Counter(key for key, _ in _keyed(table, layout))
    repeated = set(islice((key for key, n in counts.items() if n > 1), _MAX_REPEATS))
    if not repeated:
        column = criterion_column(table, layout)
        return column and f"If the files differ in their {column}, give --map task_class={column}"
    alike = defaultdict(list)
    for key, row in _keyed(table, layout):
        if key in repeated:
            alike[key].append(row)
    described = {layout.column(name) for name in _DESCRIBING}
    n_values = {
        column: len({as_text(row[column]) for rows in alike.values() for row in rows})
        for column in table.columns
        if column in described or column not in layout.used()
    }
    candidates = sorted((column for column, n in n_values.items() if n > 1), key=n_values.__getitem__)
    for size in (1, 2):
        for columns in combinations(candidates[:_MAX_CANDIDATES], size):
            if all(len({_cells(row, columns) for row in rows}) == len(rows) for rows in alike.values()):
                return _advice(columns, layout)
    return None


def _advice(columns: Sequence[str], layout: Layout) -> str:
    ids = layout.fields.get("question_id") or layout.fields["question"]
    flags = [f"--map question_id={'+'.join([*ids, *columns])} if each is another item"]
    if len(columns) == 1 and columns[0] not in layout.used():
        flags.append(f"--map task_class={columns[0]} if another criterion")
        flags.append(f"--map epoch={columns[0]} if another trial")
        if models := layout.fields.get("model"):
            flags.append(f"--map model={'+'.join([*models, *columns])} if another judge")
    named = f"column {columns[0]} tells" if len(columns) == 1 else f"columns {' and '.join(columns)} tell"
    return f"The {named} such rows apart. Give {', or '.join(flags)}"


def _keyed(table: Table, layout: Layout) -> Iterator[tuple[int, dict[str, Any]]]:
    ids = layout.fields.get("question_id") or layout.fields.get("question")
    others = [
        column for name in ("task_class", "model", "order", "epoch") for column in layout.fields.get(name, ())
    ]
    for _, row in islice(table, _MAX_ROWS) if ids else ():
        yield hash(_cells(row, [*(ids or ()), *others])), row


def _cells(row: dict[str, Any], columns: Sequence[str]) -> tuple[str, ...]:
    return tuple(as_text(row[column]).strip() for column in columns)
