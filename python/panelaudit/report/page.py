"""Makes the page from the JSON file's text and nothing else, so that the two cannot disagree."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from panelaudit.project import THEME
from panelaudit.report import (
    advice,
    comparisons,
    contents,
    formats,
    mistakes,
    overview,
    scorecard,
    systems,
    verdicts,
)
from panelaudit.report.figures import heatmap, judging, ladder, rates
from panelaudit.report.findings import findings_of, leaderboard, rule
from panelaudit.report.findings import judges as judge_findings
from panelaudit.report.gallery import Gallery, Kept
from panelaudit.report.pair_finder import pair_figures
from panelaudit.report.signature import signed
from panelaudit.report.summary import Summary, export_command, label_command, summary_of
from panelaudit.report.task import Task, tasks_of
from panelaudit.wording import VERDICTS, lift, listed, plural, setting

_TEMPLATES = Path(__file__).with_name("templates")
# `places` runs last, since it scrolls to the address's section, and the others change the page's height.
_SCRIPTS = ("common", "lists", "figures", "heatmaps", "places")
_RANKINGS = {"leave_panel_out": "other models", "population": "all models"}
_LADDER_FIGURE = re.compile(r"(leave_panel_out_)?(lift|precision)_q\d")
# The templates know these functions and modules by their own names.
_GLOBALS = (
    *(advice, comparisons, contents, judging, mistakes, overview, rates, rule, scorecard, systems, verdicts),
    *(formats.count, formats.decimal, formats.percent, formats.points, formats.rating, formats.p_value),
    *(formats.span, formats.of, formats.quintile, setting, lift, plural),
    *(heatmap.heatmap, ladder.ladder, pair_figures, findings_of, export_command, label_command),
)


@dataclass(frozen=True)
class Page:
    html: str
    figures: dict[str, Kept]  # by file name, without the ending
    tasks: list[Task]
    summary: Summary


def render(data_text: str) -> Page:
    data = json.loads(data_text)
    gallery, tasks = Gallery(), tasks_of(data)
    summary = summary_of(tasks)
    style = THEME.read_text("utf-8") + (_TEMPLATES / "report.css").read_text("utf-8")
    script = "".join((_TEMPLATES / "scripts" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    names = [
        row["collection"] + " (simulated)" * row["is_simulated"] for row in data["tables"]["collections"]
    ]
    html = (
        environment()
        .get_template("report.html")
        .render(
            data=data,
            data_hash=hashlib.sha256(data_text.encode()).hexdigest(),
            tasks=tasks,
            summary=summary,
            title=f"Panel audit: {listed(names, 3)}",
            gallery=gallery,
            style=style,
            script=script,
            # The browser then runs and loads nothing but these two, whatever the users' text holds.
            policy=f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}",
        )
    )
    return Page(signed(html), {kept.stem: kept for kept in gallery.kept.values()}, tasks, summary)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _shown(value: Any) -> Any:
    return type(value)(formats.visible(value)) if isinstance(value, str) else value


@cache
def environment() -> Environment:
    made = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
    )
    made.globals |= {each.__name__.rpartition(".")[2]: each for each in _GLOBALS}
    made.globals |= {
        "VERDICTS": VERDICTS,
        "board": leaderboard,
        "judge_findings": judge_findings,
        "thousandths": partial(formats.decimal, digits=3),
    }
    made.filters |= {
        "votes": formats.votes,
        "listed": listed,
        "texts_of": lambda case: [
            text or ""
            for text in (
                case["question"],
                case.get("answer"),
                case.get("rival_answer"),
                *(case["gold"] or ()),
            )
        ],
        "words": lambda ranking: _RANKINGS.get(ranking, ranking),
        "errors_in": lambda judge, task: task.n_errors(judge),
        "row_of": lambda panel, task, table: task.row(table, panel),
        "unanimous_of": lambda panel, task: task.unanimous(panel),
    }
    made.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    made.tests |= {
        "ladder_figure": _LADDER_FIGURE.fullmatch,
        "unmeasured": lambda row: row["value"] is None and not _LADDER_FIGURE.fullmatch(row["figure"]),
        "panel_figure": lambda figure: re.search(r"(_q\d|_error)$", figure),
    }
    return made
