"""Values that lie inside a cell's JSON, named by a dotted path such as `judgments.0.decision`.

A step that is `*`, or a variable such as `$a`, stands for each item of a list or each key of an object.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from panelaudit.errors import DataError, UsageError
from panelaudit.files.cells import read_list
from panelaudit.files.json import parse
from panelaudit.files.tables.records import as_cell
from panelaudit.files.tables.table import Row, Table, in_blocks

EACH = "*"
ABSENT = object()

Steps = tuple[str, ...]
Bound = Mapping[str, str]  # what each variable stands for


@cache
def steps_of(path: str) -> Steps:
    """`a[0].b` is `a.0.b`."""
    return tuple(re.sub(r"\[(\d+|\*|)\]", lambda index: f".{index[1] or EACH}", path).split("."))


def with_paths(table: Table, names: Iterable[str], replaced: Sequence[str] = ()) -> Table:
    """The table with a column for each of the names that is a path to a value in some row.

    `replaced` are columns that the paths cover whole. A row whose list is empty then stays, for its other cells.
    """
    paths = {name: steps_of(name) for name in names if name not in table.columns}
    paths = {
        name: steps
        for name, steps in paths.items()
        if any(name.startswith((f"{column}.", f"{column}[")) for column in table.columns)
    }
    if not paths:
        return table
    lists = {steps[: steps.index(EACH) + 1] for steps in paths.values() if EACH in steps}
    if len(lists) > 1 or any(steps.count(EACH) > 1 for steps in paths.values()):
        raise UsageError(f"only one list can have a {EACH}; pick from the others by number", table.path)
    kept = [column for column in table.columns if column not in replaced]

    def rows() -> Iterator[tuple[int, Row, Row]]:
        n_empty = 0
        for line, row in table:
            try:
                items = list(matches(row, min(lists))) if lists else [{}]
                n_empty += not (items or replaced)
                for bound in items or [{EACH: "0"}] * bool(replaced):
                    yield line, row, {name: follow(row, steps, bound) for name, steps in paths.items()}
            except DataError as error:
                raise DataError(error.cause, table.path, line) from None
        if n_empty:
            note = f"rows in which {'.'.join(min(lists)[:-1])} is empty were passed over ({n_empty:,})"
            table.notes += [note] * (note not in table.notes)

    def read_rows() -> Iterator[tuple[int, list[Any]]]:
        for line, row, values in rows():
            yield (
                line,
                [*map(row.get, kept), *("" if values[name] is ABSENT else values[name] for name in found)],
            )

    present = {name for _, _, values in rows() for name, value in values.items() if value is not ABSENT}
    found = [name for name in paths if name in present]
    nested, shaped = [*table.nested, *found], [*table.shaped, *found]
    return replace(
        table,
        columns=[*kept, *found],
        read_blocks=lambda: in_blocks(read_rows()),
        nested=nested,
        shaped=shaped,
    )


def leaves(row: Row) -> Iterator[tuple[Steps, Any]]:
    """Each nested value of the row that holds no object, with its path."""

    def below(value: Any, steps: Steps) -> Iterator[tuple[Steps, Any]]:
        if isinstance(value, dict) or (
            isinstance(value, list) and any(isinstance(item, dict) for item in value)
        ):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from below(item, (*steps, str(key)))
        elif value and len(steps) > 1:
            yield steps, value

    for column, cell in row.items():
        yield from below(opened(cell), (column,))


def matches(value: Any, steps: Sequence[str]) -> Iterator[Bound]:
    """Each way to fill in the path's variables that leads to a value."""
    if not steps:
        yield {}
    elif isinstance(value := opened(value), list):
        for index, item in enumerate(value):
            if _is_variable(steps[0]) or steps[0] == str(index):
                yield from ({steps[0]: str(index)} | dict(rest) for rest in matches(item, steps[1:]))
    elif isinstance(value, dict):
        for key, item in value.items():
            # A key may hold dots itself, as `gpt-4.1` and `tone.responses` do.
            for n_steps in range(1, len(steps) + 1):
                start = key.removesuffix("".join(f".{step}" for step in steps[1:n_steps]))
                if (n_steps == 1 or start != key) and (_is_variable(steps[0]) or steps[0] == start):
                    own = {steps[0]: start} if _is_variable(steps[0]) else {}
                    yield from (own | dict(rest) for rest in matches(item, steps[n_steps:]))


def follow(value: Any, steps: Sequence[str], bound: Bound) -> Any:
    """The value at the path, or ABSENT. A list of one stands for its item."""
    return _follow(value, [bound.get(step, step) if _is_variable(step) else step for step in steps])


def opened(cell: Any) -> Any:
    """A CSV holds JSON as text, and a list as Python prints it."""
    return _opened(cell) if isinstance(cell, str) and cell.startswith(("{", "[")) else cell


@lru_cache(maxsize=32)
def _opened(text: str) -> Any:
    with suppress(DataError):
        return as_cell(parse(text, Path()))
    return text if (listed := read_list(text)) is None else as_cell(listed)


def _is_variable(step: str) -> bool:
    return step == EACH or step.startswith("$")


def _follow(value: Any, steps: Sequence[str]) -> Any:
    if not steps:
        return value[0] if isinstance(value, list) and len(value) == 1 else value
    if isinstance(value := opened(value), dict):
        for n_steps in range(len(steps), 0, -1):
            if (key := ".".join(steps[:n_steps])) in value:
                return _follow(value[key], steps[n_steps:])
    elif isinstance(value, list) and steps[0].isdecimal():
        return _follow(value[int(steps[0])], steps[1:]) if int(steps[0]) < len(value) else ABSENT
    elif isinstance(value, list) and value:
        if len(value) > 1:
            raise DataError(
                f"a list of {len(value)} stands before {steps[0]!r}; write .0.{steps[0]} for its first item, "
                f"or .{EACH}.{steps[0]} for a row from each"
            )
        return _follow(value[0], steps)
    return ABSENT
