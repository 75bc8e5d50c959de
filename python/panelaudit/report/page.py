"""Makes the page from the JSON file's text and nothing else, so that the two cannot disagree."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from panelaudit.report import formats, opening, verdicts
from panelaudit.report.figures import heatmap, ladder, rates
from panelaudit.report.gallery import Gallery
from panelaudit.report.task import tasks_of
from panelaudit.wording import VERDICTS, lift, listed, plural, setting

_TEMPLATES = Path(__file__).with_name("templates")
_RANKINGS = {"leave_panel_out": "other models", "population": "all models"}
_LADDER_FIGURE = re.compile(r"(leave_panel_out_)?(lift|precision)_q\d")
_WRITERS = (
    *(formats.count, formats.decimal, formats.percent, formats.points, setting, formats.p_value),
    *(lift, formats.span, plural, formats.quintile, heatmap.heatmap, ladder.ladder),
    opening.summarise,
)


@dataclass(frozen=True)
class Page:
    html: str
    figures: dict[str, str]  # each figure's SVG, by file name


def render(data_text: str) -> Page:
    data = json.loads(data_text)
    gallery = Gallery()
    style, script = ((_TEMPLATES / name).read_text("utf-8") for name in ("report.css", "report.js"))
    names = [
        row["collection"] + " (simulated)" * row["is_simulated"] for row in data["tables"]["collections"]
    ]
    html = (
        _environment()
        .get_template("report.html")
        .render(
            data=data,
            data_hash=hashlib.sha256(data_text.encode()).hexdigest(),
            tasks=tasks_of(data),
            title=f"Panel audit: {listed(names, 3)}",
            gallery=gallery,
            style=style,
            script=script,
            # The browser then runs and loads nothing but these two, whatever the users' text holds.
            policy=f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}",
        )
    )
    return Page(html, gallery.files)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _shown(value: Any) -> Any:
    return type(value)(formats.visible(value)) if isinstance(value, str) else value


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
    )
    environment.globals |= {writer.__name__: writer for writer in _WRITERS}
    environment.globals |= {
        "rates": rates,
        "VERDICTS": VERDICTS,
        "verdicts": verdicts,
        "thousandths": partial(formats.decimal, digits=3),
    }
    environment.filters |= {
        "votes": formats.votes,
        "listed": listed,
        "words": lambda ranking: _RANKINGS.get(ranking, ranking),
        "row_of": lambda panel, task, table: task.row(table, panel),
        "unanimous_of": lambda panel, task: task.unanimous(panel),
    }
    environment.tests |= {
        "ladder_figure": _LADDER_FIGURE.fullmatch,
        "panel_figure": lambda figure: re.search(r"(_q\d|_error)$", figure),
    }
    return environment
