"""Peak memory and CPU time of `import` and `seal`, on simulated input of one size and of ten times that.

Usage: python benchmarks/import_memory.py [--answers N] [--seal-answers N] [FORMAT...]
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

MODELS = [f"judge-{n}" for n in range(5)]
COLUMNS = ["question_id", "question", "model", "answer", "gold"]


def verdicts(n_answers: int, models: list[str] = MODELS) -> Iterator[list[str]]:
    """Model by model, so that no question's rows are neighbours."""
    for model in models:
        rng = random.Random(model)
        for n in range(n_answers // len(models)):
            gold = ("pass", "fail")[n % 3 == 0]
            answer = gold if rng.random() < 0.8 else rng.choice(["pass", "fail"])
            yield [f"q{n}", f"Does reply {n} follow the refund policy?", model, answer, gold]


def write_csv(folder: Path, n_answers: int) -> None:
    with (folder / "verdicts.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        writer.writerows(verdicts(n_answers))


def write_json(folder: Path, n_answers: int) -> None:
    with (folder / "verdicts.json").open("w") as file:
        for n, row in enumerate(verdicts(n_answers)):
            file.write(("," if n else "[") + json.dumps(dict(zip(COLUMNS, row, strict=True))))
        file.write("]")


def write_inspect(folder: Path, n_answers: int) -> None:
    for model in MODELS:
        with zipfile.ZipFile(folder / f"{model}.eval", "w", zipfile.ZIP_DEFLATED) as log:
            log.writestr(
                "header.json", json.dumps({"status": "success", "eval": {"task": "t", "model": model}})
            )
            for n, (_, question, _, answer, gold) in enumerate(
                verdicts(n_answers // len(MODELS), [model]), 1
            ):
                scores = {"match": {"value": "C" if answer == gold else "I", "answer": answer}}
                sample = {"id": n, "epoch": 1, "input": question, "target": gold, "scores": scores}
                log.writestr(f"samples/{n}_epoch_1.json", json.dumps(sample))


def write_collection(folder: Path, n_answers: int) -> None:
    (folder / "answers").mkdir()
    with (folder / "questions.jsonl").open("w") as file:
        file.writelines(f'{{"question_id": "q{n}", "task_class": "t"}}\n' for n in range(n_answers // 100))
    with (folder / "answers" / "all.jsonl").open("w") as file:
        file.writelines(
            f'{{"question_id": "q{n // 100}", "model": "m{n % 100}", "answer": "A", "confidence": 85}}\n'
            for n in range(n_answers)
        )


WRITERS = {"csv": write_csv, "json": write_json, "inspect": write_inspect, "seal": write_collection}


def measure(name: str, n_answers: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "input")
        folder.mkdir()
        # A child starts with its parent's peak memory, so the parent must stay small.
        if not (writer := os.fork()):
            WRITERS[name](folder, n_answers)
            os._exit(0)
        os.waitpid(writer, 0)
        arguments = ["seal", folder] if name == "seal" else ["import", folder, "-o", Path(scratch, "out")]
        command = [Path(sys.executable).with_name("panel-audit"), *arguments]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{name} failed")
    mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"| {name} | {n_answers:,} | {mebibytes:.0f} MiB | {usage.ru_utime + usage.ru_stime:.1f} s |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=list(WRITERS), help=", ".join(WRITERS))
    parser.add_argument("--answers", type=int, default=100_000)
    parser.add_argument("--seal-answers", type=int, default=1_000_000)
    options = parser.parse_args()
    print("| Input | Answers | Peak memory | CPU time |\n| --- | --- | --- | --- |")
    for name in options.formats:
        size = options.seal_answers if name == "seal" else options.answers
        for n_answers in (size, 10 * size):
            print(measure(name, n_answers), flush=True)
