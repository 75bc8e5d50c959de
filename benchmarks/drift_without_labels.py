"""What the check makes of unlabelled weeks, each a sample of a labelled collection, beside another sample.

python benchmarks/drift_without_labels.py COLLECTION
"""

import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import click

from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import read_kind, write_jsonl
from panelaudit.quality import integrity
from panelaudit.quality.config import load_config
from panelaudit.quality.drift import check_drift
from panelaudit.quality.fitness import check_fitness
from panelaudit.quality.sides import Built, open_sides
from panelaudit.warehouse.files import BUILD_NAME


class Weeks:
    def __init__(self, folder, size, task_class):
        self.folder, self.size = folder, size
        self.questions = [
            row for row in read_kind(folder, "questions") if task_class in (None, row["task_class"])
        ]
        self.rows = {"answers": defaultdict(list), "ratings": defaultdict(list)}
        for kind, rows in self.rows.items():
            for row in read_kind(folder, kind):
                rows[row["question_id"]].append(row)
        self.models = sorted({row["model"] for rows in self.rows["answers"].values() for row in rows})

    def write(self, folder, is_labelled=False, flipped=None, is_skewed=False):
        """A skewed week has mostly items from one end of what people said. The name seeds the draw."""
        rng = random.Random(folder.name)
        pool = rng.sample(self.questions, len(self.questions))
        if is_skewed:
            pool.sort(key=self._label, reverse=rng.random() < 0.5)
            pool = pool[: len(pool) * rng.choice([3, 5, 7]) // 10]
        questions = rng.sample(pool, min(self.size, len(pool)))
        answers = [
            row | {"answer": _flip(row["answer"], question)}
            if row["model"] == flipped and rng.random() < 0.3
            else row
            for question in questions
            for row in self.rows["answers"][question["question_id"]]
        ]
        write_jsonl(folder / "answers" / "answers.jsonl", answers)
        write_jsonl(
            folder / "questions.jsonl", (row if is_labelled else row | {"gold": None} for row in questions)
        )
        ratings = [row for each in questions for row in self.rows["ratings"][each["question_id"]]]
        if is_labelled and ratings:
            write_jsonl(folder / "ratings" / "ratings.jsonl", ratings)
        seal(folder)

    def _label(self, question):
        ratings = sorted(row["rating"] for row in self.rows["ratings"][question["question_id"]])
        return ratings[len(ratings) // 2] if ratings else str(question.get("gold"))


def _flip(answer, question):
    if scale := question.get("scale"):
        return answer and str(sum(scale) - float(answer))
    first, second = question["options"][:2]
    return {first: second, second: first}.get(answer, answer)


def checked(weeks, changes):
    """The findings of each week, which differs from its baseline as its entry of `changes` says."""
    config = load_config()
    with tempfile.TemporaryDirectory() as scratch:
        samples, warehouse = Path(scratch, "samples"), Path(scratch, "built", BUILD_NAME)
        for number, change in enumerate(changes):
            weeks.write(samples / f"{number}-old", is_labelled=True)
            weeks.write(samples / f"{number}-new", **change)
        if faults := integrity.build(samples, warehouse, None):
            raise click.ClickException(f"a sample failed the gate: {faults[0].message}")
        for number in range(len(changes)):
            new, old = (Built(warehouse, f"{number}-{side}") for side in ("new", "old"))
            with open_sides(new, old) as sides:
                drift = check_drift(sides, config, seed=1)
            yield drift.findings + check_fitness(new, config, drift.n_baseline_labels).findings


@click.command(help=__doc__)
@click.argument("collection", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--task-class")
@click.option("--size", default=500, show_default=True, help="Questions in a sample.")
@click.option("--unchanged", default=100, show_default=True, help="Weeks in which nothing has changed.")
@click.option("--changed", default=30, show_default=True, help="Weeks for each kind of change.")
def main(collection, task_class, size, unchanged, changed):
    weeks = Weeks(collection, size, task_class)
    judges = [weeks.models[number % len(weeks.models)] for number in range(changed)]
    for name, changes in {
        "unchanged": [{}] * unchanged,
        "one judge 30% flipped": [{"flipped": judge} for judge in judges],
        "other items": [{"is_skewed": True}] * changed,
        "other items, and one judge 30% flipped": [{"is_skewed": True, "flipped": judge} for judge in judges],
    }.items():
        counts = Counter()
        for change, findings in zip(changes, checked(weeks, changes) if changes else (), strict=True):
            named = {model for each in findings if each.rule == "model_moved" for model in each.models}
            counts["failed"] += any(each.severity == "error" for each in findings)
            counts["named the judge"] += change.get("flipped") in named
            counts["named another"] += bool(named - {change.get("flipped")})
            counts["warned of the items"] += any(each.rule == "items_changed" for each in findings)
        click.echo(f"{name}, of {len(changes)}: {', '.join(f'{n} {what}' for what, n in counts.items())}")


if __name__ == "__main__":
    main()
