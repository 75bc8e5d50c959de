"""Rates with their intervals, one to a line."""

from collections.abc import Sequence
from dataclasses import dataclass

from panelaudit.report import formats
from panelaudit.report.figures import svg
from panelaudit.report.figures.svg import MARGIN, MUTED, Drawing, Mark
from panelaudit.report.task import Task
from panelaudit.report.verdicts import Row, is_band
from panelaudit.wording import setting

_LINE = 22


@dataclass(frozen=True)
class Rate:
    label: str
    value: float | None
    low: float | None
    high: float | None
    mark: Mark = svg.DOT
    expected: float | None = None

    @classmethod
    def of(cls, label: str, row: Row, name: str, mark: Mark = svg.DOT) -> "Rate":
        value, low, high = (formats.as_float(row[f"{name}_{end}"]) for end in ("rate", "low", "high"))
        return cls(label, value, low, high, mark, formats.as_float(row.get("expected_rate")))


def draw_rates(
    drawing: Drawing,
    rates: Sequence[Rate],
    key: Sequence[tuple[str, Mark | None]],
    *,
    reference: float | None = None,
    reach: float = 0,
) -> str:
    """`reach` is the least that the axis spans, so that figures side by side can share one."""
    # Where the font is missing, the reader's own may be wider.
    room = min(175, 1.15 * max(svg.text_width(rate.label, 12) for rate in rates))
    left, right, top = MARGIN + room + 12, drawing.width - 62, 66
    bottom = top + _LINE * len(rates)
    ends = [end for rate in rates for end in (rate.value, rate.high, rate.expected) if end is not None]
    ticks = svg.rate_ticks(max([reach, reference or 0, *ends]))
    x = svg.linear(0, ticks[-1], left, right)

    drawing.key(54, key)
    for tick in ticks:
        with drawing.group("tick"):
            drawing.line(x(tick), top, x(tick), bottom, svg.GRID)
            drawing.text(x(tick), bottom + 15, setting(tick), "middle", font_size=11, fill=MUTED)
    if reference is not None:
        drawing.reference(x(reference), top - 3, x(reference), bottom + 3)
    for number, rate in enumerate(rates):
        y = top + _LINE * (number + 0.5)
        value, interval = formats.percent(rate.value), formats.span(rate.low, rate.high)
        with drawing.group("rate", f"{rate.label}: {value}" + (f" ({interval})" if interval else "")):
            drawing.text(left - 12, y + 4, svg.fitted(rate.label, 12, room), "end")
            drawing.text(drawing.width - MARGIN, y + 4, value, "end")
            if rate.low is not None and rate.high is not None:
                drawing.line(x(rate.low), y, x(rate.high), y, rate.mark.colour, stroke_width=2)
            if rate.expected is not None:
                with drawing.group("expected"):
                    drawing.mark(x(rate.expected), y, svg.RING)
            if rate.value is not None:
                drawing.mark(x(rate.value), y, rate.mark)
    return drawing.finish(bottom + 24)


def _verdicts(task: Task, drawing: Drawing, rows: Sequence[tuple[str, Row]]) -> str:
    rates = [
        Rate.of(label, row, "error", svg.VERDICT_MARKS.get(row["verdict"], svg.DOT)) for label, row in rows
    ]
    key = [*svg.VERDICT_KEY, (f"{setting(task.allowed_error)} allowed", None)]
    return draw_rates(drawing, rates, key, reference=task.allowed_error)


def _caption_of_panels(task: Task, rows: Sequence[Row]) -> str:
    total = task.facts["n_panels"]
    return task.caption + (f" · {len(rows)} of {total:,} panels" if len(rows) < total else "")


def unanimous_verdicts(task: Task, rows: Sequence[Row]) -> str:
    drawing = Drawing("How often a unanimous answer is wrong", _caption_of_panels(task, rows))
    names = [f"{row['panel']} ({row['votes_from']}+ votes)" if is_band(row) else row["panel"] for row in rows]
    return _verdicts(task, drawing, list(zip(names, rows, strict=True)))


def votes(task: Task, panel: str) -> str:
    drawing = Drawing("How often the panel’s answer is wrong, by votes", f"{task.caption} · {panel}")
    return _verdicts(task, drawing, [(formats.votes(row), row) for row in task.votes(panel)])


def trend(task: Task, rows: Sequence[Row]) -> str:
    source = "Simulated data · " if any(row["is_simulated"] for row in rows) else ""
    caption = f"{source}{rows[0]['task_class']} · {rows[0]['panel']}"
    drawing = Drawing("How often a unanimous answer is wrong, over time", caption)
    return _verdicts(task, drawing, [(row["collected_at"], row) for row in rows])


def unanimous_error(task: Task, rows: Sequence[Row], by: str) -> str:
    """`by` is the column that names the lines: panel, category or gold."""
    panel = rows[0]["panel"]
    if by == "panel":
        caption = _caption_of_panels(task, rows)
    else:
        caption = f"{task.caption} · {panel}" + task.cut_note(f"consensus_error_by_{by}", "shown", panel)
    drawing = Drawing(f"Questions where all agree and are wrong, by {by}", caption)
    rates = [Rate.of(row[by], row, "unanimous_wrong") for row in rows]
    key = [("observed, with 95% interval", svg.DOT)]
    if any(rate.expected is not None for rate in rates):
        key.append(("if members were independent", svg.RING))
    return draw_rates(drawing, rates, key)


def flips(task: Task, arm: str, title: str) -> str:
    rates = [Rate.of(row["model"], row, "flipped") for row in task.rows("conformity", arm=arm)]
    total = Mark("square", svg.INK)
    totals = [
        Rate.of("All models", row, "flipped", total) for row in task.rows("conformity_summary", arm=arm)
    ]
    reach = max((row["flipped_high"] or 0 for row in task.rows("conformity")), default=0)
    key = [("flip rate of one model", svg.DOT), ("of all", total)]
    caption = f"{task.caption} · {arm} arm" + (
        f" · {len(rates)} models shown" if task.cut("conformity") else ""
    )
    return draw_rates(Drawing(title, caption), totals + rates, key, reach=reach)
