"""A measure of each pair of models, as a matrix with a gap between tiers."""

import math
from collections import defaultdict
from collections.abc import Sequence

from panelaudit.report import formats
from panelaudit.report.figures import svg
from panelaudit.report.figures.svg import MARGIN, MUTED, Drawing
from panelaudit.report.task import Task
from panelaudit.report.verdicts import Row

TITLES = {"phi": "Error correlation, φ", "phi_residual": "What is left of φ once difficulty is held fixed"}

_STEPS = 20
# From zero outwards. Purple against green is safe for the colour-blind, and darker is always larger.
_POSITIVE = ((243, 243, 246), (196, 212, 232), (146, 152, 204), (130, 66, 158), (70, 0, 76))
_NEGATIVE = ((243, 243, 246), (200, 230, 194), (116, 186, 120), (27, 120, 55), (0, 62, 26))
_UNDEFINED = "#a9a9a9"
_MOST_WITH_NUMBERS = 24
_TIER_GAP = 16


def heatmap(task: Task, measure: str) -> str:
    models = task.rows("heatmap_models")
    names = [row["model"] for row in models]
    values: dict[tuple[str, str], float | None] = {}
    for row in task.rows("error_correlation"):
        if row["model_a"] in names and row["model_b"] in names:
            pair = row["model_a"], row["model_b"]
            values[pair] = values[pair[::-1]] = formats.as_float(row[measure])
    reach = max(0.2, math.ceil(10 * max((abs(value or 0) for value in values.values()), default=0)) / 10)

    has_numbers = len(names) <= _MOST_WITH_NUMBERS
    cell = max(24, min(56, 280 // len(names))) if has_numbers else max(9, min(20, 760 // len(names)))
    size = min(11.5, cell - 1)
    room = min(size * 15, max(svg.text_width(name, size) for name in names))
    offsets = _offsets(models, cell)
    left, top = math.ceil(MARGIN + room + 6), math.ceil(84 + room + 6)
    caption = task.caption + task.cut_note("heatmap_models", "models")
    drawing = Drawing(TITLES[measure], caption, max(svg.WIDTH, left + offsets[-1] + cell + MARGIN))
    _draw_key(drawing, reach, has_undefined=None in values.values())

    # One path for each colour keeps ten thousand cells small.
    strokes: dict[str, list[str]] = defaultdict(list)
    numbers = []
    for a, down in zip(names, offsets, strict=True):
        for b, across in zip(names, offsets, strict=True):
            if a != b:
                value = values.get((a, b))
                step = None if value is None else round(_STEPS * value / reach)
                x, y = left + across, top + down + cell // 2
                strokes[_colour(step)].append(f"M{x} {y}h{cell - has_numbers}")
                numbers.append((x + (cell - 1) / 2, y + 3.5, value, abs(step or 0) > 0.62 * _STEPS))
    # The lower triangle, for the page to show under the pointer.
    triangle = (" ".join(formats.decimal(values.get((a, b))) for b in names[:n]) for n, a in enumerate(names))
    extra = {} if has_numbers else {"data_values": ";".join(triangle), "shape_rendering": "crispEdges"}
    with drawing.group("cells", None, **extra):
        for colour, cells in strokes.items():
            drawing.add("path", d="".join(cells), stroke=colour, stroke_width=cell - has_numbers)
    with drawing.group("numbers", font_size=9.5 if cell < 34 else 12, text_anchor="middle", fill="#000"):
        for middle, baseline, value, is_dark in numbers if has_numbers else ():
            written = formats.decimal(value).replace("0.", ".")
            drawing.text(middle, baseline, written, None, **({"fill": "#fff"} if is_dark else {}))

    labels = [svg.fitted(name, size, room) for name in names]
    with drawing.group("rows", font_size=size, text_anchor="end"):
        for label, offset in zip(labels, offsets, strict=True):
            drawing.text(left - 6, top + offset + cell // 2 + size / 3, label)
    with drawing.group("columns", font_size=size, transform="rotate(-90)"):
        for label, offset in zip(labels, offsets, strict=True):
            drawing.text(6 - top, left + offset + cell / 2 + size / 3, label)
    with drawing.group("tiers", font_size=11, font_weight="bold", fill=MUTED):
        for number in _tier_starts(models):
            tier = svg.fitted(models[number]["tier"] or "no tier", 12, room + 6)
            drawing.text(left - 6, top + offsets[number] - 3, tier, "end")
    return drawing.finish(top + offsets[-1] + cell + MARGIN)


def _tier_starts(models: Sequence[Row]) -> list[int]:
    starts = [n for n, row in enumerate(models) if n == 0 or row["tier"] != models[n - 1]["tier"]]
    return starts if len(starts) > 1 else []


def _offsets(models: Sequence[Row], cell: int) -> list[int]:
    later_starts = _tier_starts(models)[1:]
    return [cell * n + _TIER_GAP * sum(start <= n for start in later_starts) for n in range(len(models))]


def _colour(step: int | None) -> str:
    if step is None:
        return _UNDEFINED
    stops = _POSITIVE if step > 0 else _NEGATIVE
    place = abs(step) / _STEPS * (len(stops) - 1)
    ends = zip(stops[math.floor(place)], stops[math.ceil(place)], strict=True)
    return "#" + "".join(f"{round(near + (far - near) * (place % 1)):02x}" for near, far in ends)


def _draw_key(drawing: Drawing, reach: float, *, has_undefined: bool) -> None:
    swatch, left = 5, MARGIN + 10
    with drawing.group("key", font_size=11, fill=MUTED):
        for step in range(-_STEPS, _STEPS + 1):
            x = left + swatch * (step + _STEPS)
            drawing.add("rect", x=x, y=44, width=swatch + 0.4, height=10, fill=_colour(step))
            if step % _STEPS == 0:
                drawing.text(x + swatch / 2, 67, formats.decimal(reach * step / _STEPS, 1), "middle")
        if has_undefined:
            drawing.add("rect", x=260, y=44, width=10, height=10, fill=_UNDEFINED)
            drawing.text(275, 53, "undefined")
