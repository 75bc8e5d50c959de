"""Columns that lie inside a cell's JSON, named by a dotted path such as `judgments.0.decision`.

`*` in place of a number makes a row of each item of that list.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from panelaudit.errors import DataError, UsageError
from panelaudit.files.json import parse
from panelaudit.files.tables.records import as_cell
from panelaudit.files.tables.table import Row, Table, in_blocks

EACH = "*"

Steps = tuple[str, ...]

_ABSENT = object()


def steps_of(path: str) -> Steps:
    """`a[0].b` is `a.0.b`."""
    return tuple(re.sub(r"\[(\d+|\*|)\]", lambda index: f".{index[1] or EACH}", path).split("."))


def with_paths(table: Table, names: Iterable[str]) -> Table:
    """The table with a column for each of the names that is a path to a value in some row."""
    paths = {name: steps_of(name) for name in names if name not in table.columns}
    paths = {name: steps for name, steps in paths.items() if len(steps) > 1 and steps[0] in table.columns}
    if not paths:
        return table
    lists = {steps[: steps.index(EACH)] for steps in paths.values() if EACH in steps}
    if len(lists) > 1 or any(steps.count(EACH) > 1 for steps in paths.values()):
        raise UsageError(f"only one list can have a {EACH}; pick from the others by number", table.path)
    roots = {steps[0] for steps in paths.values()}

    def rows() -> Iterator[tuple[int, Row, Row]]:
        n_empty = 0
        for line, row in table:
            opened = row | {root: _opened(row[root], table) for root in roots}
            try:
                items = [None, *(_follow(opened, steps, is_list=True) for steps in lists)][-1]
                if lists and not (items and isinstance(items, list)):
                    n_empty += 1
                    continue
                for index in range(len(items or [None])):
                    own = {
                        name: [str(index) if step == EACH else step for step in steps]
                        for name, steps in paths.items()
                    }
                    yield line, row, {name: _follow(opened, steps) for name, steps in own.items()}
            except DataError as error:
                raise DataError(error.cause, table.path, line) from None
        if n_empty:
            note = f"rows in which {'.'.join(min(lists))} is empty were passed over ({n_empty:,})"
            table.notes += [note] * (note not in table.notes)

    def read_rows() -> Iterator[tuple[int, list[Any]]]:
        for line, row, values in rows():
            yield line, [*row.values(), *("" if values[name] is _ABSENT else values[name] for name in found)]

    present = {name for _, _, values in rows() for name, value in values.items() if value is not _ABSENT}
    found = [name for name in paths if name in present]
    columns, shaped = [*table.columns, *found], [*table.shaped, *found]
    return replace(
        table, columns=columns, read_blocks=lambda: in_blocks(read_rows()), nested=found, shaped=shaped
    )


def leaves(table: Table, row: Row) -> Iterator[tuple[Steps, str]]:
    """Each nested text of the row, with its path."""

    def below(value: Any, steps: Steps) -> Iterator[tuple[Steps, str]]:
        if isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value[:1]):
                yield from below(item, (*steps, str(key)))
        elif value and len(steps) > 1:
            yield steps, value

    for column, cell in row.items():
        yield from below(_opened(cell, table), (column,))


def _opened(cell: Any, table: Table) -> Any:
    """A CSV holds JSON as text."""
    if isinstance(cell, str) and cell.startswith(("{", "[")):
        with suppress(DataError):
            return as_cell(parse(cell, Path()))
    return cell


def _follow(value: Any, steps: Sequence[str], is_list: bool = False) -> Any:
    """A list of one stands for its item."""
    if not steps:
        return value[0] if isinstance(value, list) and len(value) == 1 and not is_list else value
    if isinstance(value, dict):
        # A key may hold dots itself, as gpt-4.1 does.
        for n_steps in range(len(steps), 0, -1):
            if (key := ".".join(steps[:n_steps])) in value:
                return _follow(value[key], steps[n_steps:], is_list)
    elif isinstance(value, list) and steps[0].isdecimal():
        return _follow(value[int(steps[0])], steps[1:], is_list) if int(steps[0]) < len(value) else _ABSENT
    elif isinstance(value, list) and value:
        if len(value) > 1:
            raise DataError(
                f"a list of {len(value)} stands before {steps[0]!r}; write .0.{steps[0]} for its first item, "
                f"or .{EACH}.{steps[0]} for a row from each"
            )
        return _follow(value[0], steps, is_list)
    return _ABSENT
