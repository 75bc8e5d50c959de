"""Runs each piece of work beside its yardstick, and prints the ratios and peak memory.

Usage: python benchmarks/speed.py [NAME]...

The names are import, demo, classes, choice, open, libraries, history, commands, battles, texts, wide
and huge.

With no argument it runs the first seven. `libraries` and `history` need the real data in ../shared,
and `huge` about 30 GB of disk.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from commands import every_command
from importing import importing
from large_sheets import battles, long_texts
from libraries import compare_with_libraries
from measure import Build, best_seconds, command_seconds, dbt_build, show_ratio

from panelaudit.project import DEMO_DIR, PROJECT_DIR
from panelaudit.simulate import Settings, Task, simulate

BASELINES = Path(__file__).parent / "baselines"


def simulated(
    scratch: Path,
    n_models: int,
    n_questions: int,
    n_options: int | None,
    n_panels: int = 10,
    n_classes: int = 1,
) -> Path:
    """`n_questions` in each task class."""
    folder = scratch / f"{n_models}x{n_questions}"
    flaws = {"decoy_rate": 0.3, "refusal_rate": 0.05, "unparsed_rate": 0.005, "missing_rate": 0.005}
    names = [f"class-{number}" for number in range(n_classes)] if n_classes > 1 else [None]
    tasks = [Task(n_questions, n_options, name) for name in names]
    simulate(folder, Settings(n_models, tasks, n_panels, confidences=True, **flaws))
    return folder


def show_builds(
    work: str, ours: Build, beside: Build, most: float | None = None, aim: float | None = None
) -> None:
    show_ratio(work, ours.seconds, beside.seconds, most, aim)
    print(f"    peak {ours.peak_gb:.2f} GB, beside {beside.peak_gb:.2f} GB; {ours.slowest()}", flush=True)


def demo(scratch: Path) -> None:
    sheet, collection = PROJECT_DIR / "examples" / "simulated-judges.csv", scratch / "judges"
    command_seconds(scratch, "import", sheet, "-o", collection)
    commands = {
        "audit of the example": (("audit", sheet), 2, 1.2),
        "calibrate on it": (("calibrate", collection), 1.5, 1),
        "demo, by the command": (("build", DEMO_DIR), 2.5, 1.5),
    }

    def turn(folder: Path) -> tuple[Any, ...]:
        bare = dbt_build(PROJECT_DIR, DEMO_DIR, folder / "ours")
        empty = dbt_build(BASELINES / "empty", DEMO_DIR, folder / "empty")
        return bare, empty, *(command_seconds(folder, *arguments) for arguments, *_ in commands.values())

    bare, empty, *seconds = map(min, zip(*(turn(scratch / str(number)) for number in range(3)), strict=True))
    for (work, (_, most, aim)), taken in zip(commands.items(), seconds, strict=True):
        show_ratio(f"{work} / empty dbt project", taken, empty.seconds, most, aim)
    show_builds("demo, bare dbt build / empty dbt project", bare, empty)


def classes(scratch: Path) -> None:
    one = simulated(scratch, 10, 100_000, 4, n_panels=3)
    many = simulated(scratch, 10, 200, 4, n_panels=3, n_classes=500)
    ours, beside = (dbt_build(PROJECT_DIR, folder, scratch / f"of-{folder.name}") for folder in (many, one))
    show_builds(
        "10 models in 3 trios, 500 task classes of 200 questions / 1 of 100,000", ours, beside, 2, 1.3
    )


def ten_million(scratch: Path, form: str, n_options: int | None) -> None:
    small, large = (simulated(scratch, 100, n_questions, n_options) for n_questions in (10_000, 100_000))
    loaded = dbt_build(BASELINES / "load_and_hash", large, scratch / "load")
    ours = dbt_build(PROJECT_DIR, large, scratch / "large")
    show_builds(f"10 million, {form} / load and hash", ours, loaded)
    show_ratio("    by the command / load and hash", command_seconds(scratch, "build", large), loaded.seconds)
    show_builds(f"10 million, {form} / 1 million", ours, dbt_build(PROJECT_DIR, small, scratch / "small"), 11)


def history(scratch: Path) -> None:
    small = PROJECT_DIR.parent / "shared" / "data" / "collections" / "llmbar"
    large, kept, copy = simulated(scratch, 100, 30_000, 4), scratch / "kept.duckdb", scratch / "copy.duckdb"

    def seconds(*arguments: object, start: Path | None = None) -> float:
        copy.unlink(missing_ok=True)
        if start:
            shutil.copy(start, copy)
        command = [Path(sys.executable).with_name("panel-audit"), "build", *arguments, "--warehouse", copy]
        return best_seconds(partial(subprocess.run, command, check=True, capture_output=True), 1)

    seconds(large)
    copy.rename(kept)
    alone = min(seconds(small) for _ in range(3))
    added = min(seconds(small, "--add", start=kept) for _ in range(3))
    copy.replace(kept)
    again = min(seconds(large, small, start=kept) for _ in range(3))
    show_ratio("adding llmbar to 3 million answers / llmbar alone", added, alone, 1.5)
    show_ratio("building those again, unchanged / llmbar alone", again, alone, 0.4)


def once(work: str, collection: Path, scratch: Path, **environment: str) -> None:
    build = dbt_build(PROJECT_DIR, collection, scratch / "build", **environment)
    print(f"{work}: {build.seconds:.0f} s, peak {build.peak_gb:.2f} GB; {build.slowest()}", flush=True)


BENCHMARKS: dict[str, Callable[[Path], None]] = {
    "import": importing,
    "demo": demo,
    "classes": classes,
    "choice": lambda scratch: ten_million(scratch, "choice", 4),
    "open": lambda scratch: ten_million(scratch, "open form", None),
    "libraries": compare_with_libraries,
    "history": history,
    "commands": every_command,
    "battles": battles,
    "texts": long_texts,
    "wide": lambda scratch: once(
        "1,000 models x 12,000 questions", simulated(scratch, 1000, 12_000, 4), scratch
    ),
    "huge": lambda scratch: once(
        "100 million answers", simulated(scratch, 100, 1_000_000, 4), scratch, PANEL_AUDIT_MEMORY_LIMIT="6GB"
    ),
}

if __name__ == "__main__":
    names = sys.argv[1:] or list(BENCHMARKS)[:7]
    if not set(names) <= set(BENCHMARKS):
        sys.exit(__doc__)
    for name in names:
        with tempfile.TemporaryDirectory(prefix="panel-audit-bench-") as folder:
            BENCHMARKS[name](Path(folder))
