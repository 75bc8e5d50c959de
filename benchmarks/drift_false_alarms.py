"""How often the drift check fails pairs of random samples of one collection, and finds a replaced model.

python benchmarks/drift_false_alarms.py PATH/TO/mmlu-pro
"""

import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import read_kind, write_jsonl
from panelaudit.quality import integrity
from panelaudit.quality.config import load_config
from panelaudit.quality.drift import Drift, check_drift
from panelaudit.quality.sides import Built, open_sides
from panelaudit.types import Row
from panelaudit.warehouse.files import BUILD_NAME

PAIRS_PER_BUILD = 50
MAX_FALSE_ALARM_RATE = 0.05


class Source:
    """A collection in memory, to draw samples from."""

    def __init__(self, folder: Path) -> None:
        self.panels = folder / "panels.csv"
        self.questions = list(read_kind(folder, "questions"))
        self.answers: dict[str, list[Row]] = defaultdict(list)
        for answer in read_kind(folder, "answers"):
            self.answers[answer["question_id"]].append(answer)

    def write_sample(
        self,
        folder: Path,
        size: int,
        has_panels: bool = True,
        renamed: Mapping[str, str | None] | None = None,
    ) -> None:
        """The folder's name seeds the draw. A model that is `renamed` to None is left out."""
        questions = random.Random(folder.name).sample(self.questions, size)
        answers = (
            answer | {"model": model}
            for question in questions
            for answer in self.answers[question["question_id"]]
            if (model := (renamed or {}).get(answer["model"], answer["model"]))
        )
        write_jsonl(folder / "questions.jsonl", questions)
        write_jsonl(folder / "answers" / "answers.jsonl", answers)
        if has_panels and self.panels.exists():
            shutil.copyfile(self.panels, folder / "panels.csv")
        seal(folder)


def compare_samples(
    source: Source, label: str, size: int, has_panels: bool, swaps: Sequence[tuple[str, str] | None]
) -> Iterator[Drift]:
    """One pair of samples for each swap: None, or a member and the model that answers in its name."""
    config = load_config()
    for start in range(0, len(swaps), PAIRS_PER_BUILD):
        numbers = range(start, min(start + PAIRS_PER_BUILD, len(swaps)))
        with tempfile.TemporaryDirectory() as scratch:
            samples, warehouse = Path(scratch, "samples"), Path(scratch, "built", BUILD_NAME)
            for number in numbers:
                before = after = None
                if swap := swaps[number]:
                    # The stand-in is left out under its own name, or a φ of 1 would give the swap away.
                    member, stand_in = swap
                    before, after = {stand_in: None}, {member: None, stand_in: member}
                source.write_sample(samples / f"{label}-{number}-old", size, has_panels, before)
                source.write_sample(samples / f"{label}-{number}-new", size, has_panels, after)
            if faults := integrity.build(samples, warehouse, None):
                raise click.ClickException(f"a sample failed the gate: {faults[0].message}")
            for number in numbers:
                new, old = (Built(warehouse, f"{label}-{number}-{side}") for side in ("new", "old"))
                with open_sides(new, old) as sides:
                    yield check_drift(sides, config, seed=1)


def has_failed(drift: Drift) -> bool:
    return any(finding.severity == "error" for finding in drift.findings)


def report_false_alarms(drifts: Sequence[Drift]) -> int:
    n_failed = sum(map(has_failed, drifts))
    click.echo(
        f"{n_failed} of {len(drifts)} unchanged pairs failed ({len(drifts[0].tests)} tests in the first)"
    )
    for alpha in (0.05, 0.2):
        n_under = sum(min(test.p_adjusted for test in drift.tests) <= alpha for drift in drifts)
        click.echo(f"  {n_under} have an adjusted p of at most {alpha}")
    return n_failed


def report_swaps(member: str, drifts: Sequence[Drift]) -> None:
    blamed = [[f.models[0] for f in drift.findings if f.rule == "accuracy_shift"] for drift in drifts]
    falls = [
        (test.baseline or 0) - (test.current or 0)
        for drift in drifts
        for test in drift.tests
        if test.metric == "accuracy" and test.models == [member] and not test.is_paired
    ]
    click.echo(
        f"{member}, accuracy down {sum(falls) / len(falls):.2f}:"
        f" {sum(map(has_failed, drifts))} of {len(drifts)} failed,"
        f" {sum(member in models for models in blamed)} named it,"
        f" {sum(bool(set(models) - {member}) for models in blamed)} named another"
    )


@click.command(help=__doc__)
@click.argument("collection", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--pairs", default=100, show_default=True, help="Pairs in which no model has changed.")
@click.option("--size", default=300, show_default=True, help="Questions in a sample.")
@click.option("--auto-panels", is_flag=True, help="Leave panels.csv out, so that each sample deals its own.")
@click.option("--stand-in", help="A weak model, to answer in the name of each --member in turn.")
@click.option("--member", "members", multiple=True)
@click.option("--swaps", default=10, show_default=True, help="Pairs for each --member.")
def main(
    collection: Path, pairs: int, size: int, auto_panels: bool, stand_in: str, members: list[str], swaps: int
) -> None:
    if bool(stand_in) != bool(members):
        raise click.UsageError("--stand-in and --member go together")
    source, n_failed = Source(collection), 0
    if pairs:
        label = "auto" if auto_panels else "null"
        n_failed = report_false_alarms(
            list(compare_samples(source, label, size, not auto_panels, [None] * pairs))
        )
    planted = [(member, stand_in) for member in members for _ in range(swaps)]
    drifts = list(compare_samples(source, "swap", size, not auto_panels, planted))
    for index, member in enumerate(members):
        report_swaps(member, drifts[index * swaps : (index + 1) * swaps])
    if n_failed > MAX_FALSE_ALARM_RATE * pairs:
        raise click.ClickException(f"more than {MAX_FALSE_ALARM_RATE:.0%} of the unchanged pairs failed")


if __name__ == "__main__":
    main()
