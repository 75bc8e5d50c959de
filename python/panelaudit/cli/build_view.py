"""What `panel-audit build` shows: its progress, then the summary and the paper's ladders."""

import shlex
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from panelaudit.cli.ladder_view import show_ladders
from panelaudit.cli.summary_view import show_lines
from panelaudit.cli.terminal import console, warn
from panelaudit.collection.audits import DECISIONS, REPORT, audited_names
from panelaudit.report.summary import read_summary
from panelaudit.warehouse.build import Outcome
from panelaudit.warehouse.reader import Warehouse
from panelaudit.warehouse.runner import OnProgress
from panelaudit.warehouse.user_objects import unlisted_objects
from panelaudit.wording import listed, outdated_caution, printable

_SLOW_SECONDS_ON_A_TERMINAL = 2
_SLOW_SECONDS_IN_A_LOG = 15
_MAX_NAMES = 12


@contextmanager
def progress(quiet: bool) -> Iterator[OnProgress | None]:
    """Once a build proves slow: a bar on a terminal, or a line for each stage in a log, on standard error."""
    out = console(stderr=True)
    if quiet:
        yield None
    elif out.is_terminal:
        bar = Progress(
            BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}"), console=out, transient=True
        )
        task = bar.add_task("starting", total=None)
        timer = threading.Timer(_SLOW_SECONDS_ON_A_TERMINAL, bar.start)
        timer.start()
        try:
            yield lambda stage, n_done, total: bar.update(
                task, description=stage, completed=n_done, total=total
            )
        finally:
            timer.cancel()
            timer.join()
            bar.stop()
    else:
        slow_from, shown = time.monotonic() + _SLOW_SECONDS_IN_A_LOG, set()

        def log(stage: str, _n_done: int, _total: int) -> None:
            if time.monotonic() >= slow_from and stage not in shown:
                shown.add(stage)
                out.print(f"Still building: {stage}")

        yield log


def show_summary(path: Path, outcome: Outcome) -> None:
    out, plan = console(), outcome.plan
    if plan.named:
        with Warehouse(path) as warehouse:
            summary = read_summary(warehouse, plan.named)
        show_lines(summary.lines(path))
        show_ladders(out, [part.task for part in summary.parts if part.task and not part.task.is_judging])
        out.print()
    for what, names in {
        "Built again": outcome.replaced,
        "Unchanged, and so not built": plan.unchanged,
        "Kept": plan.kept,
        "Removed": [name for name in plan.dropped if name in outcome.removed],
    }.items():
        if names:
            out.print(printable(f"{what}: {listed(names, _MAX_NAMES)}."))
    if user_objects := unlisted_objects(path):
        out.print(printable(f"Kept your own {', '.join(map(str, user_objects))}."))
    if plan.named:
        command = shlex.join(["panel-audit", "report", "-w", str(path)])
        out.print(printable(f"To write the report: {command}"), soft_wrap=True)
    out.print(printable(f"The warehouse is {path.absolute()}"), soft_wrap=True, style="bold")


def show_warnings(path: Path, outcome: Outcome) -> None:
    report = path.with_name(REPORT)
    if report.exists() and outcome.plan.built.keys() & audited_names(path.parent):
        command = shlex.join(["panel-audit", "report", "-w", str(path), "-o", str(report)])
        warn(
            f"{report} and {DECISIONS} are older than this build. Go by the table item_decisions, and write"
            f" the report again: {command}"
        )
    if dropped := [name for name in outcome.plan.dropped if name not in outcome.removed]:
        warn(
            f"this build dropped {listed(dropped, len(dropped))}. With --add, it keeps what it is not given."
        )
    if outcome.outdated:
        warn(outdated_caution(outcome.outdated))
    if others := outcome.with_other_variables:
        warn(f"kept with other variables than this build's: {listed(others, _MAX_NAMES)}.")
