"""The ladder of one ranking: how often answers are right in each quintile, and below that, the lift."""

import math
from collections.abc import Sequence

from panelaudit import wording
from panelaudit.report import formats
from panelaudit.report.figures import svg
from panelaudit.report.figures.svg import MARGIN, MUTED, Drawing, Scale
from panelaudit.report.task import Task
from panelaudit.report.verdicts import Row

TITLES = {
    "leave_panel_out": "Ranked by the models outside the panel",
    "supplied": "Ranked by the supplied difficulty",
    "population": "Ranked by all models, the panel included",
}

_LEFT, _RIGHT = 46, svg.WIDTH - MARGIN
_COLUMN = (_RIGHT - _LEFT) / 6
_RATES_TOP, _RATES_BOTTOM = 86, 206
_INFINITY, _LOG_TOP, _LOG_BOTTOM, _ZERO = 270, 290, 400, 420


def ladder(task: Task, panel: str, ranking: str) -> str:
    pooled = task.rows("pooled_lift", panel, coding="protocol")
    every_ranking = task.rows("lift_ladder", panel, coding="protocol")
    rows = [row for row in every_ranking if row["ranking"] == ranking] + pooled
    drawing = Drawing(TITLES[ranking], f"{task.caption} · {panel}")
    with drawing.group("precisions"):
        _draw_precisions(drawing, rows, 1 - task.allowed_error)
    with drawing.group("lifts"):
        _draw_lifts(drawing, rows, _lift_ticks(every_ranking + pooled))
    for top, bottom in ((_RATES_TOP, _RATES_BOTTOM), (_INFINITY, _ZERO)):
        drawing.line(_RIGHT - _COLUMN, top, _RIGHT - _COLUMN, bottom, "#b8bec7")
    for column, row in enumerate(rows):
        _draw_name(drawing, _centre(column), row)
    n_flags = max(row["zero_is_forced"] + row["is_tied"] for row in every_ranking)
    return drawing.finish(_ZERO + 44 + 12 * n_flags)


def _centre(column: int) -> float:
    return _LEFT + _COLUMN * (column + 0.5)


def _draw_tick(drawing: Drawing, y: float, label: str) -> None:
    with drawing.group("tick"):
        drawing.line(_LEFT, y, _RIGHT, y, svg.GRID)
        drawing.text(_LEFT - 6, y + 4, label, "end", font_size=11, fill=MUTED)


def _draw_point(
    drawing: Drawing, x: float, y: Scale, values: Sequence[formats.Number], mark: svg.Mark
) -> None:
    value, low, high = map(formats.as_float, values)
    if low is not None and high is not None:
        drawing.line(x, y(low), x, y(high), mark.colour, stroke_width=2)
    if value is not None:
        drawing.mark(x, y(value), mark)


def _draw_precisions(drawing: Drawing, rows: Sequence[Row], needed: float) -> None:
    drawing.text(MARGIN, 56, "Answers that are right", font_weight="bold")
    drawing.key(
        72, [("replicated", svg.DOT), ("lone", svg.RING), (f"{wording.setting(needed)} needed", None)]
    )
    y = svg.linear(0, 1, _RATES_BOTTOM, _RATES_TOP)
    for tick in svg.rate_ticks(1):
        _draw_tick(drawing, y(tick), wording.setting(tick))
    drawing.reference(_LEFT, y(needed), _RIGHT, y(needed))
    for kind, shift, mark, names in (
        ("unreplicated", 6, svg.RING, ("p_unreplicated", "p_unreplicated_low", "p_unreplicated_high")),
        ("replicated", -6, svg.DOT, ("p_replicated", "p_low_clustered", "p_high_clustered")),
    ):
        for column, row in enumerate(rows):
            values = [row[name] for name in names]
            with drawing.group(kind, f"{kind}: {formats.percent(values[0])}"):
                _draw_point(drawing, _centre(column) + shift, y, values, mark)


def _lift_ticks(rows: Sequence[Row]) -> list[float]:
    """Round values that span every finite lift above zero, and parity."""
    values = (
        formats.as_float(row[name]) for row in rows for name in ("lift", "lift_score_low", "lift_score_high")
    )
    finite = [0.5, 2, *(value for value in values if value and math.isfinite(value))]
    for multiples in ((1, 2, 5), (1, 3), (1,)):
        round_values = [multiple * 10.0**power for power in range(-9, 10) for multiple in multiples]
        first = max(value for value in round_values if value <= min(finite))
        last = min(value for value in round_values if value >= max(finite))
        ticks = [value for value in round_values if first <= value <= last]
        if len(ticks) <= 8:
            break
    return ticks


def _draw_lifts(drawing: Drawing, rows: Sequence[Row], ticks: Sequence[float]) -> None:
    drawing.text(MARGIN, 254, "Lift", font_weight="bold")
    drawing.text(
        MARGIN + 26, 254, "log scale; on the dashed line, agreement adds nothing", font_size=11, fill=MUTED
    )
    between = svg.linear(math.log(ticks[0]), math.log(ticks[-1]), _LOG_BOTTOM, _LOG_TOP)

    def y(lift: float) -> float:
        return _ZERO if lift == 0 else _INFINITY if math.isinf(lift) else between(math.log(lift))

    for tick in (0, *ticks, math.inf):
        _draw_tick(drawing, y(tick), "∞" if math.isinf(tick) else f"{tick:g}")
    # Zero and infinity have no place on a log scale, so each lies beyond a break.
    for gap in ((_INFINITY + _LOG_TOP) / 2, (_LOG_BOTTOM + _ZERO) / 2):
        drawing.add("path", d=f"M{_LEFT - 4} {gap:g}l8-3m-8 6l8-3", stroke=MUTED, fill="none")
    drawing.text(_LEFT - 6, _ZERO + 36, "Lift", "end", font_weight="bold")
    drawing.reference(_LEFT, y(1), _RIGHT, y(1))
    for column, row in enumerate(rows):
        x, written = _centre(column), wording.lift(row)
        lift = math.inf if row["lift_is_infinite"] else formats.as_float(row["lift"])
        mark = svg.Mark("circle", svg.GREY, is_hollow=True) if row["zero_is_forced"] else svg.DOT
        interval = formats.span(row["lift_score_low"], row["lift_score_high"], formats.decimal)
        with drawing.group("lift", f"lift {written}" + (f" ({interval})" if interval else "")):
            _draw_point(drawing, x, y, (lift, row["lift_score_low"], row["lift_score_high"]), mark)
            drawing.text(x, _ZERO + 36, written, "middle", font_weight="normal" if lift is None else "bold")


def _draw_name(drawing: Drawing, x: float, row: Row) -> None:
    quintile = row.get("quintile", 0)
    name = {0: "pooled", 1: "1 hardest", 5: "5 easiest"}.get(quintile, str(quintile))
    for y in (_RATES_BOTTOM + 18, _ZERO + 19):
        drawing.text(x, y, name, "middle", font_size=11, fill=MUTED)
    flags = [
        word for word, column in (("forced 0", "zero_is_forced"), ("tied", "is_tied")) if row.get(column)
    ]
    for line, flag in enumerate(flags):
        drawing.text(
            x, _ZERO + 50 + 12 * line, flag, "middle", font_size=11, font_style="italic", fill="#a34700"
        )
