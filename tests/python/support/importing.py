"""Runs `panel-audit import` as a user would, and writes small invented logs for it."""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from panelaudit.cli import main
from panelaudit.collection.rows import read_kind


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


@dataclass
class Imported:
    folder: Path
    output: str

    @property
    def questions(self):
        return {row["question_id"]: row for row in read_kind(self.folder, "questions")}

    def of(self, field="answer"):
        """One field of every answer, by question and model."""
        return {
            (row["question_id"], row["model"]): row.get(field) for row in read_kind(self.folder, "answers")
        }

    def by(self, model, field="answer"):
        return {question: value for (question, name), value in self.of(field).items() if name == model}

    @property
    def reading(self):
        """What each column was taken for, as the import prints it."""
        table = self.output.partition("column of ")[2].partition("\n\n")[0]
        return dict(re.split(" {2,}", line)[:2] for line in table.splitlines()[2:])

    def line_of(self, model):
        """Its line in the table of models, which follows the table of columns."""
        lines = [line for line in self.output.splitlines() if line.startswith(f"{model} ")]
        return " ".join(lines[-1].split())


class Desk:
    """A folder with input files in it, and the collection `out`."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"

    def write(self, name, content):
        """Text as it is; anything else as JSON, or as JSONL if the name says so."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str):
            content = "\n".join(map(json.dumps, content if name.endswith(".jsonl") else [content]))
        path.write_text(content, encoding="utf-8")
        return path

    def imports(self, *arguments):
        result = run("import", *arguments, "-o", self.out)
        assert result.exit_code == 0, result.output
        return Imported(self.out, result.output)

    def refuses(self, *arguments, exit_code=1):
        """The message of an import that must fail and change nothing."""
        before = self.contents()
        result = run("import", *arguments, "-o", self.out)
        assert result.exit_code == exit_code, result.output
        assert self.contents() == before
        return result.output

    def readings(self, *arguments):
        """The flags of each command that an import prints where it cannot choose."""
        given = ["panel-audit", "import", *map(str, arguments), "-o", str(self.out)]
        commands = [
            shlex.split(line)
            for line in self.refuses(*arguments).splitlines()
            if line.startswith("  panel-audit")
        ]
        assert commands and all(command[: len(given)] == given for command in commands)
        return [command[len(given) :] for command in commands]

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}


def inspect_sample(sample_id, text, target, answer, value, **fields):
    scores = {"choice": {"value": value, "answer": answer}}
    return {"id": sample_id, "epoch": 1, "input": text, "target": target, "scores": scores, **fields}


def inspect_log(model, samples, status="success", **spec):
    return {
        "version": 2,
        "status": status,
        "eval": {"task": "quiz", "model": model, **spec},
        "samples": samples,
    }
