"""A measure of each pair of models, as a matrix with a line between tiers."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray

from panelaudit.report import formats
from panelaudit.report.figures import sheet as style
from panelaudit.report.figures.sheet import MARGIN, MUTED, SMALL, Chart, Sheet
from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.wording import plural

# By a figure's name: its title, and the table and the column that it shows.
KINDS = {
    "phi": ("Error correlation, φ", "error_correlation", "phi"),
    "phi-shared": ("φ on the questions that all models share", "shared_correlation", "phi"),
    "phi-residual": ("What is left of φ once difficulty is held fixed", "error_correlation", "phi_residual"),
}

# Purple against green is safe for the colour-blind, and darker is always larger.
_COLOURS = colormaps["PRGn_r"].with_extremes(bad="#c4c7cc")
_MOST_WITH_NUMBERS = 16
_KEY = 40


def heatmap(task: Task, kind: str) -> Chart:
    title, table, measure = KINDS[kind]
    models = task.rows("heatmap_models")
    seats = {row["model"]: seat for seat, row in enumerate(models)}
    pairs = [row for row in task.rows(table) if row["model_a"] in seats and row["model_b"] in seats]
    values = np.full((len(seats), len(seats)), np.nan)
    for row in pairs:
        a, b = seats[row["model_a"]], seats[row["model_b"]]
        values[a, b] = values[b, a] = formats.as_float(row[measure])

    cell = (
        max(22, min(56, 280 // len(seats))) if len(seats) <= _MOST_WITH_NUMBERS else max(8, 380 // len(seats))
    )
    size = min(11, cell - 1.5)
    room = min(size * 17, max(style.text_width(formats.one_line(name), size) for name in seats))
    left, top, side = MARGIN + room + 5, _KEY + room + 5, cell * len(seats)
    has_tiers = len({row["tier"] for row in models}) > 1

    def paint(sheet: Sheet) -> None:
        _paint_cells(sheet, values, left, top, side)
        for name, seat in seats.items():
            label, middle = style.fitted(name, size, room), cell * (seat + 0.5) + size / 3
            sheet.text(left - 5, top + middle, label, size=size, ha="right")
            sheet.text(left + middle, top - 5, label, size=size, rotation=90)
        if has_tiers:
            _paint_tiers(sheet, models, left + side + 5, top, cell)

    note = _questions(pairs) + task.cut_note("heatmap_models", "models")
    width = max(style.WIDTH, math.ceil(left + side + MARGIN + 14 * has_tiers))
    return Chart(title, task.caption, note, width, math.ceil(top + side + MARGIN), paint)


def _questions(pairs: Sequence[RowView]) -> str:
    counts = [row["n_questions"] for row in pairs] or [0]
    if min(counts) == max(counts):
        return plural(counts[0], "question")
    return f"{min(counts):,} to {max(counts):,} questions for a pair"


def _paint_cells(sheet: Sheet, values: NDArray[np.float64], left: float, top: float, side: float) -> None:
    reach = max(0.2, math.ceil(10 * np.abs(np.nan_to_num(values)).max()) / 10)
    is_pair = ~np.eye(len(values), dtype=bool)
    axes = sheet.axes(left, top, side, side)
    axes.xaxis.set_visible(False)
    image = axes.imshow(values, _COLOURS, vmin=-reach, vmax=reach, interpolation="nearest", gid="cells")
    key = sheet.figure.colorbar(
        image, sheet.axes(MARGIN + 10, 8, 180, 9), orientation="horizontal", ticks=[-reach, 0, reach]
    )
    key.outline.set_visible(False)
    if np.isnan(values[is_pair]).any():
        sheet.text(MARGIN + 215, 17, "grey: undefined", size=SMALL, color=MUTED)
    if len(values) <= _MOST_WITH_NUMBERS:
        cell = side / len(values)
        size = 8 if cell < 28 else 10.5
        for a, b in np.argwhere(is_pair):
            # Not the paper's white, which turns dark with the page.
            colour = "#fefefe" if abs(values[a, b]) > 0.55 * reach else "#000000"
            written = formats.decimal(values[a, b]).replace("0.", ".")
            x, y = left + cell * (b + 0.5), top + cell * (a + 0.5) + size / 3
            sheet.text(x, y, written, size=size, ha="center", color=colour)


def _paint_tiers(sheet: Sheet, models: Sequence[RowView], right: float, top: float, cell: float) -> None:
    axes = sheet.figure.axes[0]
    starts = [n for n, row in enumerate(models) if n == 0 or row["tier"] != models[n - 1]["tier"]]
    for start, end in zip(starts, [*starts[1:], len(models)], strict=True):
        if start:
            axes.axhline(start - 0.5, color=style.PAPER, linewidth=3)
            axes.axvline(start - 0.5, color=style.PAPER, linewidth=3)
        name = style.fitted(models[start]["tier"] or "no tier", SMALL, cell * (end - start))
        middle = top + cell * (start + end) / 2
        sheet.text(right, middle, name, size=SMALL, color=MUTED, ha="center", rotation=270)
