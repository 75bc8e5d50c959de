"""How often panels are wrong, and how often models flip."""

from collections.abc import Sequence

from panelaudit.report import formats
from panelaudit.report.figures import sheet
from panelaudit.report.figures.forest import DIAMOND, DOT, RING, Block, Line, Mark, Point, forest, round_ticks
from panelaudit.report.figures.sheet import Chart
from panelaudit.report.task import Task
from panelaudit.report.verdicts import is_band
from panelaudit.types import RowView
from panelaudit.wording import VERDICTS, setting

_KEY = {"inconclusive": "not settled"}
_MOST_ANSWERS, _MOST_DATES = 10, 24
_VERDICT_MARKS = {"certify": DOT, "inconclusive": RING, "escalate": Mark("s", sheet.VERMILION)}


def _line(label: str, row: RowView, name: str, counts: tuple[str, str], mark: Mark = DOT) -> Line:
    points = [Point.of(row, f"{name}_rate", mark)]
    if row.get("expected_rate") is not None:
        points.append(Point(row["expected_rate"], mark=DIAMOND))
    return Line(label, points, formats.percent(row[f"{name}_rate"]), formats.of(*map(row.get, counts)))


def _verdict_line(label: str, row: RowView) -> Line:
    """The line runs between the two figures that decide: the interval's lower end, and the bound."""
    mark = _VERDICT_MARKS.get("escalate" if row.get("exception") == "send" else row["verdict"], DOT)
    point = Point(row["error_rate"], row["error_low"], row["error_bound"], mark)
    return Line(label, [point], formats.percent(point.value), formats.of(row["n_wrong"], row["n_questions"]))


def _verdicts(
    task: Task, title: str, source: str, rows: Sequence[tuple[str, RowView]], note: str = ""
) -> Chart:
    lines = [_verdict_line(label, row) for label, row in rows]
    marks = [(_KEY.get(verdict, VERDICTS[verdict]), mark) for verdict, mark in _VERDICT_MARKS.items()]
    key = [*marks, (f"{setting(task.allowed_error)} limit", None)]
    if any(
        row["error_rate"] is not None
        and formats.percent(row["error_rate"]) != formats.percent(row["n_wrong"] / max(1, row["n_questions"]))
        for _, row in rows
    ):
        note += " · percentages are for all items, counts for the labelled ones"
    ticks = round_ticks(lines, setting, 0, task.allowed_error)
    return forest(
        title,
        source,
        Block("Share that is wrong: estimate and likely range", lines, ticks, key, task.allowed_error),
        note=note,
    )


def _share_of_panels(task: Task, rows: Sequence[RowView]) -> str:
    total = task.facts["n_panels"]
    return f"{len(rows)} of {total:,} panels" if len(rows) < total else ""


def unanimous_verdicts(task: Task, rows: Sequence[RowView]) -> Chart:
    names = [f"{row['panel']} ({row['votes_from']}+ votes)" if is_band(row) else row["panel"] for row in rows]
    title, named = "How often a unanimous answer is wrong", list(zip(names, rows, strict=True))
    return _verdicts(task, title, task.caption, named, _share_of_panels(task, rows))


def votes(task: Task, panel: str) -> Chart:
    if panel in task.lone_judges:
        return _lone_verdicts(task, panel)
    rows = [(formats.votes(row), row) for row in task.votes(panel)]
    return _verdicts(
        task,
        "How often the verdict is wrong, by how many agree",
        f"{task.caption} · {task.called(panel)}",
        rows,
    )


def _lone_verdicts(task: Task, panel: str) -> Chart:
    """Splits one judge's error by its confidence where it states one, and else by what it says."""
    bands, note = task.votes(panel), ""
    rows = [(formats.votes(row).removeprefix("The judge’s ").capitalize(), row) for row in bands]
    if len(bands) == 1:
        answers = task.rows("agreement_verdict", panel, slice_kind="answer")
        said = [(f"It says “{row['slice']}”", row) for row in answers[:_MOST_ANSWERS]]
        rows = [("All its verdicts", bands[0]), *said]
        note = f"{len(said)} of its {len(answers):,} verdicts" * (len(said) < len(answers))
    source = f"{task.caption} · {task.called(panel)}"
    return _verdicts(task, "How often the judge is wrong", source, rows, note)


def trend(task: Task, rows: Sequence[RowView]) -> Chart:
    source = f"{sheet.SIMULATED} · " if any(row["is_simulated"] for row in rows) else ""
    caption = f"{source}{rows[0]['task_class']} · {rows[0]['panel']}"
    dated = [(row["collected_at"], row) for row in rows[-_MOST_DATES:]]
    note = f"the latest {len(dated)} of {len(rows):,} collections" * (len(dated) < len(rows))
    what = "a unanimous answer is" if len(rows[-1]["members"]) > 1 else "the judge’s surest verdicts are"
    return _verdicts(task, f"How often {what} wrong, over time", caption, dated, note)


def unanimous_error(task: Task, rows: Sequence[RowView], by: str) -> Chart:
    """`by` is the column that names the lines: panel, category or gold."""
    panel = rows[0]["panel"]
    if by == "panel":
        source, note = task.caption, _share_of_panels(task, rows)
    else:
        source, note = f"{task.caption} · {panel}", task.cut_note(f"consensus_error_by_{by}", "shown", panel)
    lines = [_line(row[by], row, "unanimous_wrong", ("n_unanimous_wrong", "n_questions")) for row in rows]
    key = [("observed, with 95% interval", DOT)]
    if any(len(line.points) > 1 for line in lines):
        key.append(("if members were independent", DIAMOND))
    block = Block("Share of all questions", lines, round_ticks(lines, setting, 0), key)
    return forest(f"Questions where all agree and are wrong, by {by}", source, block, note=note)


def flips(task: Task, arm: str, title: str) -> Chart:
    counts, total = ("n_flipped", "n_disagreed"), Mark("s", sheet.INK)
    models = task.rows("conformity", arm=arm)
    lines = [
        *(
            _line("All models", row, "flipped", counts, total)
            for row in task.rows("conformity_summary", arm=arm)
        ),
        *(_line(row["model"], row, "flipped", counts) for row in models),
    ]
    # The arms stand side by side, so they share one axis.
    reach = max((row["flipped_high"] or 0 for row in task.rows("conformity")), default=0)
    key = [("one model", DOT), ("all models", total)]
    block = Block("Flips, with 95% interval", lines, round_ticks(lines, setting, 0, reach), key)
    note = f"{arm} arm" + f" · {len(models)} models shown" * bool(task.cut("conformity"))
    return forest(title, task.caption, block, note=note)
