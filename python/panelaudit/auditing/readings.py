"""The table of what each column was taken for, cut to a size that a person can read."""

import re
from collections import Counter
from html import escape
from typing import NamedTuple

from panelaudit.files.tables.headers import INDEX
from panelaudit.importers.tally import TakenColumn, Tally
from panelaudit.wording import plural, printable

_MAX_TABLES = 5
_MAX_COLUMNS = 30
_MAX_OF_A_KIND = 4
_MAX_NAME_CHARACTERS = 60
_WHOSE = re.compile(r" (?:of|on) .*", re.DOTALL)


class Shown(NamedTuple):
    headers: tuple[str, str, str]
    rows: list[tuple[str, str, str]]
    remarks: list[str]  # These tell of what was left out.


def shown_readings(tally: Tally) -> list[Shown]:
    readings, shown = tally.distinct_readings(), []
    for table, columns in readings[:_MAX_TABLES]:
        kept, left_out = _abridged([each for each in columns if each[:2] != (INDEX, "nothing")])
        rows = [(_name(name), taken_for, ", ".join(values)) for name, taken_for, values in kept]
        remarks = [f"and {plural(n, 'more column')}, each taken for {kind}" for kind, n in left_out.items()]
        shown.append(Shown((f"column of {table}", "taken for", "holds"), rows, remarks))
    if n_more := len(readings[_MAX_TABLES:]):
        shown[-1].remarks.append(f"and {plural(n_more, 'more table')} with other columns")
    return shown


def in_words(tally: Tally) -> list[str]:
    return [
        f"each {headers[0]} was taken so: "
        + "; ".join([*(f"{name} for {taken_for}" for name, taken_for, _ in rows), *remarks])
        for headers, rows, remarks in shown_readings(tally)
    ]


def as_text(shown: Shown) -> str:
    rows = [list(map(printable, row)) for row in (shown.headers, *shown.rows)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([*lines, *map(printable, shown.remarks)])


def as_html(shown: Shown) -> str:
    """The two classes keep a notebook from reading users' dollar signs as mathematics."""

    def row(cells: tuple[str, ...], tag: str) -> str:
        own = (f'<{tag} style="text-align: left">{escape(printable(cell))}</{tag}>' for cell in cells)
        return f"<tr>{''.join(own)}</tr>"

    rows = "".join([row(shown.headers, "th"), *(row(cells, "td") for cells in shown.rows)])
    remarks = "".join(f"<p>{escape(printable(remark))}</p>" for remark in shown.remarks)
    return f'<div class="tex2jax_ignore mathjax_ignore"><table>{rows}</table>{remarks}</div>'


def _abridged(columns: list[TakenColumn]) -> tuple[list[TakenColumn], Counter[str]]:
    """A wide table shows a few columns of each kind, so that its labels show even if they come last."""
    if len(columns) <= _MAX_COLUMNS:
        return columns, Counter()
    kept, seen, left_out = [], Counter[str](), Counter[str]()
    for column in columns:
        seen[kind := _WHOSE.sub("", column.taken_for)] += 1
        if seen[kind] <= _MAX_OF_A_KIND:
            kept.append(column)
        else:
            left_out[kind] += 1
    return kept, left_out


def _name(column: str) -> str:
    if column == INDEX:
        return "(the index)"
    return column if len(column) <= _MAX_NAME_CHARACTERS else f"{column[: _MAX_NAME_CHARACTERS - 1]}…"
