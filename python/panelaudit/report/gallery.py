"""Keeps the figures of a page as it is made, each under a file name of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from panelaudit.report.task import Task

_SIZES = ((480, "small"), (620, "medium"), (860, "wide"))  # by width; the style sheet lays each out


@dataclass(frozen=True)
class Kept:
    file: str
    svg: str
    size: str


class Gallery:
    def __init__(self) -> None:
        self.files: dict[str, str] = {}

    def keep(self, task: Task, name: Sequence[str], svg: str) -> Kept:
        parts = (task.facts["collection"], task.facts["task_class"], *name)
        stem = "_".join(map(_slug, parts))
        file, number = f"{stem}.svg", 1
        while file in self.files:
            number += 1
            file = f"{stem}_{number}.svg"
        self.files[file] = svg
        width = int(svg.split(' width="', 1)[1].split('"', 1)[0])
        return Kept(file, svg, next((size for most, size in _SIZES if width <= most), "huge"))


def _slug(name: str) -> str:
    """Short, in lower case and without punctuation: safe on any file system, whatever users call things."""
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-").encode()[:48].decode(errors="ignore")
