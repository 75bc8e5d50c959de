"""Figures with their intervals, one to a line: the name on the left, and the numbers on the right."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Transform

from panelaudit.report.figures import sheet as style
from panelaudit.report.figures.sheet import MARGIN, MUTED, NORMAL, SMALL, WIDTH, Chart, Sheet
from panelaudit.report.formats import Number, as_float, one_line
from panelaudit.types import RowView

_LINE, _KEY, _AXIS = 31, 24, 42
_MOST_FOR_LABELS = 150
_LIFT_PEN = (math.nan, math.nan)
_DASHED: dict[str, Any] = {"color": style.INK, "linewidth": 1, "linestyle": (0, (4, 3))}


@dataclass(frozen=True)
class Mark:
    shape: str
    colour: str
    is_hollow: bool = False

    @property
    def style(self) -> dict[str, Any]:
        face = style.PAPER if self.is_hollow else self.colour
        size = 6 if self.shape == "o" or self.is_hollow else 5.5
        return {"marker": self.shape, "color": self.colour, "mfc": face, "mew": 1.4, "ms": size, "ls": ""}


# Shape repeats colour.
DOT, RING, DIAMOND = Mark("o", style.BLUE), Mark("o", style.GREY, True), Mark("D", style.GREY, True)


@dataclass(frozen=True)
class Point:
    value: Number
    low: Number = None
    high: Number = None
    mark: Mark = DOT
    shift: float = 0  # downwards, in lines

    @classmethod
    def of(cls, row: RowView, name: str, mark: Mark = DOT, shift: float = 0) -> "Point":
        """The column `name` with its interval, whose names leave out `_rate`."""
        stem = name.removesuffix("_rate")
        return cls(row[name], row[f"{stem}_low"], row[f"{stem}_high"], mark, shift)


@dataclass(frozen=True)
class Line:
    label: str
    points: Sequence[Point]
    figure: str
    note: str = ""  # under the figure: its counts


@dataclass(frozen=True)
class Block:
    measure: str  # under the axis
    lines: Sequence[Line]
    ticks: Mapping[float, str]
    key: Sequence[tuple[str, Mark | None]]  # None is the dashed line
    reference: float | None = None

    @property
    def height(self) -> int:
        return _KEY + _LINE * len(self.lines) + _AXIS


def round_ticks(lines: Sequence[Line], write: Callable[[float], str], *spanned: float) -> dict[float, str]:
    """Round values that span the lines' points, and `spanned` too."""
    ends = (as_float(end) for line in lines for at in line.points for end in (at.value, at.low, at.high))
    values = [round(value, 9) for value in (*ends, *spanned) if value is not None]
    low, high = min(values), max(values)
    locator = MaxNLocator(5 if low < 0 else 4, steps=[1, 2, 2.5, 5, 10])
    ticks = np.round(locator.tick_values(low, max(high, low + 0.004)), 9) + 0.0
    first, last = max(ticks[ticks <= low]), min(ticks[(ticks >= high) & (ticks > low)])
    return {float(tick): write(float(tick)) for tick in ticks if first <= tick <= last}


def forest(title: str, source: str, *blocks: Block, note: str = "") -> Chart:
    lines = [line for block in blocks for line in block.lines]
    room = min(_MOST_FOR_LABELS, max(style.text_width(one_line(line.label), NORMAL) for line in lines))
    numbers = max(
        max(style.text_width(line.figure, NORMAL), style.text_width(line.note, SMALL)) for line in lines
    )

    def paint(sheet: Sheet) -> None:
        top = 0
        for block in blocks:
            _paint_block(sheet, block, top, room, numbers)
            top += block.height

    return Chart(title, source, note.removeprefix(" · "), WIDTH, sum(block.height for block in blocks), paint)


def _paint_block(sheet: Sheet, block: Block, top: int, room: float, numbers: float) -> None:
    _paint_key(sheet, block.key, top + _KEY / 2)
    top += _KEY
    left = MARGIN + room + 14
    width, height = WIDTH - MARGIN - numbers - 14 - left, _LINE * len(block.lines)
    low, high = min(block.ticks), max(block.ticks)
    above, below = -0.5, len(block.lines) - 0.5
    frame = sheet.frame((left, top, width, height), (low, high), (above, below))
    grid = [point for tick in block.ticks for point in ((tick, above), (tick, below), _LIFT_PEN)]
    sheet.line(grid, frame, color=style.GRID, linewidth=1)
    for tick, label in block.ticks.items():
        x = left + width * (tick - low) / (high - low)
        sheet.text(x, top + height + 14, label, ha="center", size=SMALL, color=MUTED)
    sheet.text(left + width / 2, top + height + 30, block.measure, ha="center")
    if block.reference is not None:
        sheet.line([(block.reference, above), (block.reference, below)], frame, **_DASHED)
    _paint_points(sheet, frame, block.lines)
    for number, line in enumerate(block.lines):
        middle = top + _LINE * (number + 0.5) + 4
        parts = style.wrapped(line.label, NORMAL, room)
        for place, part in enumerate(parts):
            sheet.text(MARGIN + room, middle + 12 * place - 6 * (len(parts) - 1), part, ha="right")
        sheet.text(WIDTH - MARGIN, middle - 5.5 * bool(line.note), line.figure, ha="right")
        if line.note:
            sheet.text(WIDTH - MARGIN, middle + 6, line.note, ha="right", size=SMALL, color=MUTED)


def _paint_points(sheet: Sheet, frame: Transform, lines: Sequence[Line]) -> None:
    intervals: dict[Mark, list[tuple[float, float]]] = defaultdict(list)
    values: dict[Mark, list[tuple[float, float]]] = defaultdict(list)
    for number, line in enumerate(lines):
        for point in line.points:
            value, low, high = map(as_float, (point.value, point.low, point.high))
            y = number + point.shift
            if low is not None and high is not None:
                intervals[point.mark] += [(low, y), (high, y), _LIFT_PEN]
            if value is not None:
                values[point.mark].append((value, y))
    for mark, ends in intervals.items():
        sheet.line(ends, frame, color=mark.colour, linewidth=2, gid="intervals")
    for mark, places in values.items():
        sheet.line(places, frame, gid="marks", **mark.style)


def _paint_key(sheet: Sheet, key: Sequence[tuple[str, Mark | None]], y: float) -> None:
    x: float = MARGIN
    for label, mark in key:
        sheet.line([(x + 5, y)] if mark else [(x, y), (x + 11, y)], **(mark.style if mark else _DASHED))
        sheet.text(x + 15, y + 3.5, label, size=SMALL, color=MUTED)
        x += 26 + style.text_width(label, SMALL)
