"""A chart, and the matplotlib figure that it is painted on. Lengths are points, from the top left."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox, BboxTransform, Transform

from panelaudit.report.formats import one_line

# The page's style sheet finds these colours by value, to change them in the dark.
# Okabe and Ito's blue and vermilion stay apart in every common colour blindness.
BLUE, VERMILION, GREY = "#0072b2", "#d55e00", "#6b7280"
INK, MUTED, GRID, PAPER = "#1b2430", "#566070", "#e3e6ea", "#ffffff"

WIDTH = 440  # at the width of a phone, the text can still be read
MARGIN = 8
NORMAL, SMALL = 11.5, 10.0
SIMULATED = "Simulated data"
MISSING_GLYPH = "Glyph .* missing from|Matplotlib currently does not support"

_TITLE_HEIGHT, _CAPTION_HEIGHT = 22, 14
_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "xtick.labelsize": SMALL,
    "xtick.color": MUTED,
    "xtick.major.size": 0,
    "lines.solid_capstyle": "butt",
}


class Text(NamedTuple):
    x: float
    y: float
    text: str
    size: float = NORMAL
    color: str = INK
    ha: str = "left"
    rotation: float = 0
    weight: int = 400
    gid: str | None = None


class Sheet:
    """Keeps its texts apart from its figure. Laying them out takes most of matplotlib's time, and only a PDF
    needs that, since a browser aligns an SVG's texts itself."""

    def __init__(self, width: float, height: float, head: float) -> None:
        self.figure = Figure(figsize=(width / 72, (height + head) / 72), dpi=72)
        self.texts: list[Text] = []
        self.head = head  # The title and the caption take this height, and lie above y = 0.
        self._width, self._height, self._foot = width, height + head, height

    def place(self, x: float, y: float) -> tuple[float, float]:
        """Converts a point to matplotlib's shares of the figure, which start at the bottom left."""
        return x / self._width, (self._foot - y) / self._height

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        box = (*self.place(left, top + height), width / self._width, height / self._height)
        axes = self.figure.add_axes(box, frameon=False)
        axes.yaxis.set_visible(False)
        return axes

    def frame(
        self, box: tuple[float, float, float, float], across: Sequence[float], down: Sequence[float]
    ) -> Transform:
        """Maps ranges of data onto a box (left, top, width, height). It is far quicker than real axes."""
        left, top, width, height = box
        data = Bbox([(across[0], down[0]), (across[1], down[1])])
        room = Bbox([self.place(left, top), self.place(left + width, top + height)])
        return BboxTransform(data, room) + self.figure.transFigure

    def line(
        self, points: Sequence[tuple[float, float]], frame: Transform | None = None, **style: Any
    ) -> None:
        xs, ys = zip(*(points if frame else [self.place(*point) for point in points]), strict=True)
        self.figure.add_artist(Line2D(xs, ys, transform=frame or self.figure.transFigure, **style))

    def text(self, x: float, y: float, text: str, **style: Any) -> None:
        self.texts.append(Text(x, y, text, **style))


@dataclass(frozen=True)
class Chart:
    title: str
    source: str
    note: str  # what the figure needs even without a title, such as its counts or what it leaves out
    width: float
    height: float  # without the title and the caption
    paint: Callable[[Sheet], None]

    @contextmanager
    def painted(self, *, titled: bool = True) -> Iterator[Sheet]:
        """Yields the sheet while our style is in force. Without a title, simulated data is still marked."""
        source = self.source if titled else SIMULATED * self.source.startswith(SIMULATED)
        room = self.width - 2 * MARGIN
        with matplotlib.style.context(["default", _STYLE]):
            captions = [line for text in (source, self.note) if text for line in wrapped(text, SMALL, room)]
            head = _TITLE_HEIGHT * titled + _CAPTION_HEIGHT * len(captions)
            sheet = Sheet(self.width, self.height, head)
            if titled:
                sheet.text(MARGIN, 16 - head, self.title, size=12.5, weight=700, gid="title")
            for number, line in enumerate(captions):
                y = _CAPTION_HEIGHT * (number + 1 - len(captions)) - 5
                sheet.text(MARGIN, y, line, size=SMALL, color=MUTED, gid="caption")
            self.paint(sheet)
            yield sheet


@cache
def _advance(character: str) -> float:
    font = FontProperties(family=["DejaVu Sans"], size=100)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", MISSING_GLYPH)
        # Between two bars, since a space alone has no width.
        bars, around = (
            text_to_path.get_text_width_height_descent(text, font, False)[0]
            for text in ("||", f"|{character}|")
        )
    return float(around - bars) / 100


def text_width(text: str, size: float) -> float:
    return size * sum(map(_advance, text))


def fitted(text: str, size: float, room: float) -> str:
    """Shortened in the middle, since names of models often differ only at one end."""
    text = one_line(text)
    if text_width(text, size) <= room + 0.01:
        return text
    for kept in range(min(len(text), int(room)) // 2, 0, -1):
        if text_width(short := f"{text[:kept]}…{text[-kept:]}", size) <= room:
            return short
    return "…"


def wrapped(text: str, size: float, room: float) -> Sequence[str]:
    """On one line if it fits, or else on two, parted after a space or a sign."""
    text = one_line(text)
    if text_width(text, size) <= room + 0.01:
        return [text]
    ends = [found.end() for found in re.finditer(r"[ _/:-]", text[: int(room)])]
    end = max((end for end in ends if text_width(text[:end], size) <= room), default=0)
    return [line for line in (text[:end].strip(), fitted(text[end:], size, room)) if line]
