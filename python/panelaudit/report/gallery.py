"""Keeps the figures of a page as it is made, each under a file name of its own."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass

from panelaudit.report.figures.saving import as_svg
from panelaudit.report.figures.sheet import Chart
from panelaudit.report.task import Task

_SIZES = ((480, "small"), (620, "medium"), (860, "wide"))  # by width; the style sheet lays each out


@dataclass(frozen=True)
class Kept:
    stem: str
    chart: Chart
    svg: str

    @property
    def size(self) -> str:
        return next((size for most, size in _SIZES if self.chart.width <= most), "huge")


class Gallery:
    def __init__(self) -> None:
        self.kept: dict[tuple[str, ...], Kept] = {}

    def keep(self, task: Task, name: Sequence[str], chart: Chart) -> Kept:
        """A figure that the page shows twice is drawn once."""
        key = (*task.key, *name, chart.title)
        if key not in self.kept:
            stem = free_stem(key[:-1], {kept.stem for kept in self.kept.values()})
            self.kept[key] = Kept(stem, chart, as_svg(chart, stem))
        return self.kept[key]


def free_stem(names: Sequence[str], taken: Container[str]) -> str:
    first = stem = "_".join(map(slug, names))
    number = 1
    while stem in taken:
        number += 1
        stem = f"{first}_{number}"
    return stem


def slug(name: str) -> str:
    """Short, in lower case and without punctuation: safe on any file system, whatever users call things."""
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-").encode()[:48].decode(errors="ignore")
