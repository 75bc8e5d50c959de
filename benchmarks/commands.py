"""Times each command and each call from Python, on a small and a large simulated sheet.

The yardstick is a new Python process in which DuckDB reads the same sheet. The commands that call models are
timed with --dry-run, which does all their work but the calls.
"""

import csv
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from timeit import repeat
from typing import Any, NamedTuple
from urllib.request import ProxyHandler, build_opener

from measure import best_seconds

import panelaudit
from panelaudit.collection.rows import read_kind
from panelaudit.files.database import open_database
from panelaudit.simulate import Settings, Task, simulate

_COMMAND = Path(sys.executable).with_name("panel-audit")
_JUDGES = [f"judge_{number}" for number in range(1, 6)]

Times = Iterator[tuple[str, float]]


class Shape(NamedTuple):
    items: int
    task_classes: int
    labels: int
    categories: int
    systems: int
    raters: int
    weeks: int


SHAPES = {"small": Shape(3000, 1, 2, 3, 2, 2, 2), "large": Shape(100_000, 10, 30, 300, 50, 8, 8)}


def write_week(path: Path, shape: Shape, week: int, n_items: int) -> Path:
    """Each judge is wrong on 15% of the items, and a rater on 2%. A tenth of the items are rated."""
    labels = ["pass", "fail", *(f"fault_{number}" for number in range(2, shape.labels))]

    def draw(seed: int) -> str:
        # The hashes of (i, seed) for two seeds would be related in their last bits.
        return f"hash(i * 10000 + {100 * week + seed})"

    def said(seed: int, percent_wrong: int) -> str:
        is_wrong = f"{draw(seed)} % 100 < {percent_wrong}"
        shift = f"if({is_wrong}, 1 + {draw(seed + 50)} % {shape.labels - 1}, 0)"
        return f"{labels}[1 + (truth + {shift})::integer % {shape.labels}]"

    columns = [
        f"'w{week}-' || i as id",
        f"'criterion_' || i % {shape.task_classes} as task_class",
        f"'topic_' || {draw(1)} % {shape.categories} as category",
        f"'system_' || {draw(2)} % {shape.systems} as system",
        "'Is the reply to ticket ' || i || ' sound?' as question",
        *(f"{said(10 + at, 15)} as {judge}" for at, judge in enumerate(_JUDGES)),
        *(
            f"case when {draw(3)} % 10 = 0 and ({draw(4)} + {at}) % {shape.raters} < 3"
            f" then {said(20 + at, 2)} end as human_{at + 1}"
            for at in range(shape.raters)
        ),
    ]
    items = f"select i, {draw(0)} % {shape.labels} as truth from range({n_items}) as items (i)"
    open_database().sql(f"select {', '.join(columns)} from ({items})").to_csv(str(path))
    return path


def seconds(folder: Path, *arguments: object) -> float:
    """`check` may fail a collection, which is no failure here."""
    started = time.perf_counter()
    done = subprocess.run([_COMMAND, *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    if done.returncode > (arguments[0] == "check"):
        sys.exit(f"{arguments}: {done.stdout}{done.stderr}")
    return time.perf_counter() - started


def of_a_sheet(folder: Path, shape: Shape) -> Times:
    timed = partial(seconds, folder)
    sheet = write_week(folder / "sheet.csv", shape, 0, shape.items)
    one_class = ("--task-class", "criterion_0")
    yield "audit", timed("audit", sheet, "-o", "audit")
    frame = open_database().read_csv(str(sheet), all_varchar=True).df()
    yield "panelaudit.audit", best_seconds(lambda: panelaudit.audit(frame, output=folder / "frame"), 1)
    yield "import", timed("import", sheet, "-o", "collection")
    yield "seal", timed("seal", "collection", "--force")
    yield "build", timed("build", "collection")
    yield "report", timed("report")
    yield "sql", timed("sql", "select judge, count(*) from judgments group by all")
    yield "export", timed("export", "-o", "exported")
    yield "check", timed("check", "collection", "--no-docs")
    yield "recommend", timed("recommend")
    yield "calibrate", timed("calibrate", "collection", *one_class)
    yield "route", timed("route", "policy.json", sheet, "-o", "decided.csv")
    policy = panelaudit.Policy.load(folder / "policy.json")
    question = {"task_class": "criterion_0", "category": "topic_1", "system": "system_1"}
    decide = partial(policy.decide, question, dict.fromkeys(_JUDGES, "pass"))
    yield "Policy.decide", median(repeat(decide, number=1, repeat=51))
    yield "review export", timed("review", "export", "-w", "audit", "--plan", 200, "-o", "review.csv")
    _fill_in(folder / "review.csv")
    yield "review import", timed("review", "import", "review.csv", "audit", "--reviewer", "simulated")
    yield from _of_labelling(folder)


def _fill_in(sheet: Path) -> None:
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"new_gold": "pass"} for row in rows)


def _of_labelling(folder: Path) -> Times:
    started = time.perf_counter()
    command = [_COMMAND, "label", "audit", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        address = next(line.split()[-1] for line in server.stdout or () if line.startswith("Label at"))

        def post(action: str, **fields: str) -> Any:
            body = json.dumps({"name": "simulated", **fields}).encode()
            return json.load(build_opener(ProxyHandler({})).open(address + action, body))

        card, waits = post("view")["card"], []
        yield "label, to the first item", time.perf_counter() - started
        while card and len(waits) < 30:
            started = time.perf_counter()
            card = post("label", item=card["question_id"], answer=card["choices"][0][0])["card"]
            waits.append(time.perf_counter() - started)
        server.kill()
    yield "label, to the next item", median(waits)


def of_weeks(folder: Path, shape: Shape) -> Times:
    """The weeks together have as many items as the one sheet."""
    timed, weeks = partial(seconds, folder), [f"weeks/{week}" for week in range(1, shape.weeks + 1)]
    for number, week in enumerate(weeks, 1):
        sheet = write_week(folder / "week.csv", shape, number, shape.items // shape.weeks)
        timed("import", sheet, "-o", week, "--collected-at", f"2026-01-{number:02}")
    timed("build", *weeks[:-1], "-w", "weeks.duckdb")
    yield "build --add, of the last week", timed("build", weeks[-1], "--add", "-w", "weeks.duckdb")
    yield "report, of all weeks", timed("report", "-w", "weeks.duckdb", "-o", "weeks.html")
    yield "check --baseline", timed("check", weeks[-1], "--baseline", weeks[-2])


def of_a_study(folder: Path, shape: Shape) -> Times:
    timed = partial(seconds, folder)
    simulate(folder / "study", Settings(5, [Task(shape.items)]))
    models = {row["model"]: {} for row in read_kind(folder / "study", "answers")}
    study = {"questions": "study/questions.jsonl", "models": models, "graders": {"grader": {}}}
    study |= {"endpoints": {"unused": {"base_url": "http://localhost/v1"}}}
    (folder / "study.yml").write_text(json.dumps(study))
    dry_run = ("--study", "study.yml", "--dry-run")
    yield "sample", timed("sample", "study/questions.jsonl", "-n", 500, "-o", "sample.csv")
    yield "collect", timed("collect", "study.yml", "-o", "collected", "--dry-run")
    yield "grade", timed("grade", "study", "--grader", "grader", *dry_run)
    yield "expose", timed("expose", "study", *dry_run)


def every_command(scratch: Path) -> None:
    for name, shape in SHAPES.items():
        folder = scratch / name
        folder.mkdir()
        sheet = write_week(folder / "yardstick.csv", shape, 0, shape.items)
        reading = f"import duckdb; duckdb.execute('create table sheet as from read_csv(?)', [{str(sheet)!r}])"
        yardstick = best_seconds(partial(subprocess.run, [sys.executable, "-c", reading], check=True))
        print(f"{name}, {shape}: DuckDB reads the sheet in {yardstick:.2f} s")
        for work in (of_a_sheet, of_weeks, of_a_study):
            for what, taken in work(folder, shape):
                print(f"    {what}: {taken:.3f} s = {taken / yardstick:.2f}", flush=True)
