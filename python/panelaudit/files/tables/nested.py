"""Values that lie inside a cell's JSON, named by a dotted path such as `judgments.0.decision`.

A step that is `*`, or a variable such as `$a`, stands for each item of a list or each key of an object. A
variable may be followed by the end of the key, as in `$metric/score`.
"""

import ast
import re
import warnings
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
from panelaudit.files.tables.table import Table, in_blocks
from panelaudit.types import Row

EACH = "*"
ABSENT = object()

Steps = tuple[str, ...]
Bound = Mapping[str, str]  # what each variable stands for

_NOT_PYTHON = (ValueError, TypeError, SyntaxError, MemoryError, RecursionError)
_VARIABLE = re.compile(r"(\*$|\$\w+)(.*)")


@cache
def steps_of(path: str) -> Steps:
    """Splits a path. `a[0].b` is another way to write `a.0.b`."""
    return tuple(re.sub(r"\[(\d+|\*|)\]", lambda index: f".{index[1] or EACH}", path).split("."))


def with_paths(table: Table, names: Iterable[str], replaced: Sequence[str] = ()) -> Table:
    """Adds a column for each of the names that is a path to a value in some row.

    A path with a `*` makes a row of each item of its list. The `replaced` columns are dropped, because the
    paths cover them whole. A row whose list is empty then stays, for the sake of its other cells.
    """
    starts = tuple(column + mark for column in table.columns for mark in ".[")
    paths = {name: steps_of(name) for name in names if name not in table.columns and name.startswith(starts)}
    if not paths:
        return table
    spread = _spread_list(paths.values(), table)
    found = _leading_to_values(paths, spread, table)
    kept = [column for column in table.columns if column not in replaced]

    def rows() -> Iterator[tuple[int, list[Any]]]:
        n_empty = 0
        for line, row in table:
            items = list(matches(row, spread))
            if not items and replaced:
                items = [{EACH: "0"}]
            n_empty += not items
            for bound in items:
                values = (_follow_in(table, line, row, paths[name], bound) for name in found)
                yield line, [*map(row.get, kept), *("" if value is ABSENT else value for value in values)]
        note = f"rows in which {'.'.join(spread[:-1])} is empty were passed over ({n_empty:,})"
        if n_empty and note not in table.notes:
            table.notes.append(note)

    return replace(
        table,
        columns=[*kept, *found],
        read_blocks=lambda: in_blocks(rows()),
        nested=[*table.nested, *found],
        shaped=[*table.shaped, *found],
    )


def leaves(row: Row) -> Iterator[tuple[Steps, Any]]:
    """Yields each nested value of the row that holds no object, with its path."""
    for column, cell in row.items():
        yield from _leaves(opened(cell), (column,))


def matches(value: Any, steps: Steps) -> Iterator[Bound]:
    """Yields each way to fill in the path's variables that leads to a value."""
    if not steps:
        yield {}
        return
    for bound, member, rest in _members(opened(value), steps):
        for further in matches(member, rest):
            yield {**bound, **further}


def filled_in(steps: Steps, bound: Bound) -> Steps:
    """Puts what the bound variables stand for in their places. Other variables stay."""
    filled = []
    for step in steps:
        variable, ending = _parted(step)
        filled.append(bound[variable] + ending if variable in bound else step)
    return tuple(filled)


def follow(value: Any, steps: Steps) -> Any:
    """Gives the value at a path that has no variables, or ABSENT. A list of one item stands for that item."""
    while steps:
        value = opened(value)
        if isinstance(value, dict):
            for key, rest in _keys(steps):
                if key in value:
                    value, steps = value[key], rest
                    break
            else:
                return ABSENT
        elif not (isinstance(value, list) and value):
            return ABSENT
        elif steps[0].isdecimal():
            if int(steps[0]) >= len(value):
                return ABSENT
            value, steps = value[int(steps[0])], steps[1:]
        elif len(value) == 1:
            value = value[0]
        else:
            raise DataError(
                f"a list of {len(value)} stands before {steps[0]!r}; write .0.{steps[0]} for its first item, "
                f"or .{EACH}.{steps[0]} for a row from each"
            )
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def opened(cell: Any) -> Any:
    """Gives the list or object that a text spells, as JSON or as Python prints it, or else the cell."""
    return _opened(cell) if isinstance(cell, str) and cell.startswith(("{", "[")) else cell


@lru_cache(maxsize=32)
def _opened(text: str) -> Any:
    with suppress(DataError):
        return as_cell(parse(text, Path()))
    # This comes before `read_list`, whose mending of NumPy's lists would change quotes inside the texts.
    if text.startswith(("{'", "[{'")):
        with suppress(*_NOT_PYTHON), warnings.catch_warnings(action="ignore"):
            return as_cell(ast.literal_eval(text))
    listed = read_list(text)
    return text if listed is None else as_cell(listed)


def _spread_list(paths: Iterable[Steps], table: Table) -> Steps:
    """The path up to the `*` that makes the rows. It is empty if no path has one."""
    starred = [steps for steps in paths if EACH in steps]
    lists = {steps[: steps.index(EACH) + 1] for steps in starred}
    if len(lists) > 1 or any(steps.count(EACH) > 1 for steps in starred):
        raise UsageError(f"only one list can have a {EACH}; pick from the others by number", table.path)
    return min(lists, default=())


def _leading_to_values(paths: Mapping[str, Steps], spread: Steps, table: Table) -> list[str]:
    """Keeps the paths that lead to a value in some row. It stops early, usually after the first row."""
    missing = dict(paths)
    for line, row in table:
        for bound in list(matches(row, spread)) or [{EACH: "0"}]:
            missing = {
                name: steps
                for name, steps in missing.items()
                if _follow_in(table, line, row, steps, bound) is ABSENT
            }
        if not missing:
            break
    return [name for name in paths if name not in missing]


def _follow_in(table: Table, line: int, row: Row, steps: Steps, bound: Bound) -> Any:
    try:
        return follow(row, filled_in(steps, bound) if bound else steps)
    except DataError as error:
        raise DataError(error.cause, table.path, line) from None


def _leaves(value: Any, steps: Steps) -> Iterator[tuple[Steps, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, (*steps, str(key)))
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for index, item in enumerate(value):
            yield from _leaves(item, (*steps, str(index)))
    elif value and len(steps) > 1:
        yield steps, value


def _members(value: Any, steps: Steps) -> Iterator[tuple[Bound, Any, Steps]]:
    """Yields what is bound, the member and the steps left, for each member that the path's start names."""
    variable, _ = _parted(steps[0])
    if isinstance(value, list):
        for index, item in enumerate(value):
            if variable:
                yield {variable: str(index)}, item, steps[1:]
            elif steps[0] == str(index):
                yield {}, item, steps[1:]
    elif isinstance(value, dict):
        for key, rest in _keys(steps):
            if variable:
                ending = key.removeprefix(variable)
                for own, item in value.items():
                    if own.endswith(ending):
                        yield {variable: own.removesuffix(ending)}, item, rest
            elif key in value:
                yield {}, value[key], rest


@lru_cache(maxsize=2**12)
def _keys(steps: Steps) -> list[tuple[str, Steps]]:
    """Gives the keys that a path may start with, longest first. A key such as `gpt-4.1` holds a dot."""
    return [(".".join(steps[:n_steps]), steps[n_steps:]) for n_steps in range(len(steps), 0, -1)]


@lru_cache(maxsize=2**12)
def _parted(step: str) -> tuple[str, str]:
    """Parts a step into its variable, which is empty if it has none, and the text after it."""
    match = _VARIABLE.match(step)
    return (match[1], match[2]) if match else ("", step)
