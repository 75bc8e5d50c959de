"""Small studies, and the command that runs them."""

import yaml
from click.testing import CliRunner

from panelaudit.cli import main
from panelaudit.collection.rows import read_kind, write_jsonl


def write_study(folder, url, questions=3, models=("a", "b"), endpoint=None, **settings):
    """`questions` are rows, or a number of them to make up."""
    if isinstance(questions, int):
        questions = [
            {"id": f"q{n}", "question": f"Which city is number {n}?", "gold": f"Goldtown{n}"}
            for n in range(questions)
        ]
    write_jsonl(folder / "cities.jsonl", questions)
    study = {
        "questions": "cities.jsonl",
        "endpoints": {"local": {"base_url": url, "concurrency": 1, "retries": 2, **(endpoint or {})}},
        "models": models if isinstance(models, dict) else {name: {} for name in models},
        **settings,
    }
    (folder / "study.yml").write_text(yaml.safe_dump(study, sort_keys=False), encoding="utf-8")
    return folder / "study.yml"


def run(*arguments, exit_code=0):
    """What the command printed."""
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def rows_by_key(collection, kind):
    return {
        tuple(row[name] for name in ("question_id", "model", "arm") if name in row): row
        for row in read_kind(collection, kind)
    }


def snapshot(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"
    }
