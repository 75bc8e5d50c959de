"""Draws SVG. Styles are attributes, so that a figure looks the same outside the page."""

import math
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from panelaudit.report.formats import visible
from panelaudit.wording import VERDICTS

# Okabe and Ito's blue and vermilion stay apart in every common colour blindness. Shape repeats colour.
BLUE, VERMILION, GREY = "#0072b2", "#d55e00", "#6b7280"
INK, MUTED, GRID = "#1b2430", "#566070", "#e3e6ea"

WIDTH = 430  # at the width of a phone, 12 units are still 10 pixels
MARGIN = 8

Scale = Callable[[float], float]


@dataclass(frozen=True)
class Mark:
    shape: str
    colour: str
    is_hollow: bool = False


DOT = Mark("circle", BLUE)
RING = Mark("diamond", GREY, is_hollow=True)
VERDICT_MARKS = {
    "certify": DOT,
    "inconclusive": Mark("circle", GREY, is_hollow=True),
    "escalate": Mark("square", VERMILION),
}
VERDICT_KEY = [(VERDICTS[verdict], mark) for verdict, mark in VERDICT_MARKS.items()]


def text_width(text: str, size: float) -> float:
    """A little over the width in Helvetica."""

    def em(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW%@…":
            return 0.95
        return 0.3 if character in "fijlrtI.,:;'!|()- ·" else 0.7 if character.isupper() else 0.57

    return size * sum(map(em, visible(text)))


def fitted(text: str, size: float, room: float) -> str:
    """Shortened in the middle, since names of models often differ only at one end."""
    text = " ".join(text.split())
    if text_width(text, size) <= room + 0.01:
        return text
    for kept in range(min(len(text), int(room)) // 2, 0, -1):
        if text_width(short := f"{text[:kept]}…{text[-kept:]}", size) <= room:
            return short
    return "…"


def linear(low: float, high: float, start: float, end: float) -> Scale:
    return lambda value: start + (value - low) / (high - low) * (end - start)


def rate_ticks(largest: float) -> list[float]:
    """Round rates from zero to just past `largest`."""
    steps = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25)
    step = next((step for step in steps if largest <= 4 * step), steps[-1])
    return [step * number for number in range(max(1, math.ceil(largest / step - 1e-9)) + 1)]


class Drawing:
    def __init__(self, title: str, caption: str, width: float = WIDTH) -> None:
        self.title, self.width = title, width
        self._root = self._parent = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self._root.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": "12", "fill": INK}
        self.add("title").text = visible(f"{title} ({caption})")
        self.add("rect", width="100%", height="100%", fill="#fff")
        room = width - 2 * MARGIN
        self.text(MARGIN, 18, fitted(title, 14.5, room), font_size=13.5, font_weight="bold")
        self.text(MARGIN, 34, fitted(caption, 11, room), font_size=11, fill=MUTED)

    def add(self, tag: str, **attributes: float | str) -> Element:
        written = {
            name.strip("_").replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for name, value in attributes.items()
        }
        return SubElement(self._parent, tag, written)

    @contextmanager
    def group(self, kind: str, tooltip: str | None = None, **style: float | str) -> Iterator[None]:
        outer = self._parent
        self._parent = self.add("g", class_=kind, **style)
        if tooltip:
            self.add("title").text = visible(tooltip)
        yield
        self._parent = outer

    def text(self, x: float, y: float, text: str, anchor: str | None = None, **style: float | str) -> None:
        self.add("text", x=x, y=y, **({"text_anchor": anchor} if anchor else {}), **style).text = visible(
            text
        )

    def line(self, x1: float, y1: float, x2: float, y2: float, colour: str, **style: float | str) -> None:
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, **style)

    def reference(self, x1: float, y1: float, x2: float, y2: float) -> None:
        self.line(x1, y1, x2, y2, INK, stroke_dasharray="4 3", class_="reference")

    def mark(self, x: float, y: float, mark: Mark) -> None:
        fill = "#fff" if mark.is_hollow else mark.colour
        paint: dict[str, float | str] = {"class_": "mark", "fill": fill, "stroke": mark.colour}
        paint["stroke_width"] = 1.5
        if mark.shape == "circle":
            self.add("circle", cx=x, cy=y, r=3.8, **paint)
        elif mark.shape == "square":
            self.add("rect", x=x - 3.5, y=y - 3.5, width=7, height=7, **paint)
        else:
            self.add("path", d=f"M{x:.1f} {y - 4.5:.1f}l4.5 4.5-4.5 4.5-4.5-4.5z", **paint)

    def key(self, y: float, entries: Sequence[tuple[str, Mark | None]]) -> None:
        """A legend on one line. An entry with no mark is the dashed line."""
        x = float(MARGIN)
        with self.group("key"):
            for label, mark in entries:
                if mark:
                    self.mark(x + 5, y - 4, mark)
                else:
                    self.line(x, y - 4, x + 11, y - 4, INK, stroke_dasharray="4 3")
                self.text(x + 15, y, label, font_size=11, fill=MUTED)
                x += text_width(label, 11) + 27

    def finish(self, height: float) -> str:
        width, height = math.ceil(self.width), math.ceil(height)
        self._root.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
        return tostring(self._root, encoding="unicode")
