"""Measures the router: its coverage on real answers, and its guarantee on simulated truth.

python benchmarks/router.py halves COLLECTION --panel us --scouts a,b
python benchmarks/router.py few COLLECTION --panel us --labels 200 --max-error 0.05
python benchmarks/router.py habits
python benchmarks/router.py shift
python benchmarks/router.py simulated
python benchmarks/router.py speed
"""

import random
import sys
import tempfile
import timeit
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean, median

import click
import duckdb

from panelaudit.decide.ballots import read_ballots
from panelaudit.decide.calibration import Calibration
from panelaudit.decide.cases import make_case
from panelaudit.decide.examples import Example, Labelled
from panelaudit.decide.labelled import TABLES, Selection, read_collection, read_warehouse
from panelaudit.simulate import Settings, Task, simulate
from panelaudit.warehouse.runner import temporary_warehouse

sys.path.append(str(Path(__file__).parents[1] / "tests" / "python"))
from support import router_habits, trials


def route(policy, examples):
    """The coverage and the error. Without a policy, nothing is certified and so nothing is wrong."""
    wrong = [
        not each.is_right for each in examples if policy and policy.decide_ballot(each.ballot).is_certified
    ]
    return len(wrong) / len(examples), mean(wrong) if wrong else 0.0


def independent_draws(examples, size, seed):
    """Drawn with replacement, each under an id of its own: the id decides which part a question joins."""
    drawn = random.Random(seed).choices(examples, k=size)
    return [
        replace(
            each, ballot=replace(each.ballot, case=replace(each.ballot.case, question_id=f"{seed}-{number}"))
        )
        for number, each in enumerate(drawn)
    ]


def report(name, results, max_error):
    coverages = [coverage for coverage, _ in results]
    errors = [error for coverage, error in results if coverage]
    n_above = sum(error > max_error for error in errors)
    print(
        f"{name}: certifies {mean(coverages):.1%} ({min(coverages):.1%} to {max(coverages):.1%}), "
        f"mean error {mean(errors or [0]):.1%}, above {max_error:.0%} in {n_above} "
        f"of {len(results)}, no policy in {len(results) - len(errors)}"
    )


@click.group()
def main():
    pass


@main.command()
@click.argument("collection", type=click.Path(exists=True, path_type=Path))
@click.option("--panel", required=True)
@click.option("--scouts", multiple=True, help="A list of scouts to try. May be repeated.")
@click.option("--max-error", default=0.1)
@click.option("--splits", default=20)
def halves(collection, panel, scouts, max_error, splits):
    """Calibrate on a random half of the questions, and route the other half."""
    with (
        temporary_warehouse(collection, TABLES) as path,
        duckdb.connect(path, read_only=True) as warehouse,
    ):
        for names in [[], *(listed.split(",") for listed in scouts)]:
            labelled, _ = read_warehouse(warehouse, Selection(panel, names))
            examples = sorted(labelled.examples, key=lambda each: each.ballot.case.question_id)
            routed, unanimous = [], []
            for split in range(splits):
                shuffled = random.Random(split).sample(examples, len(examples))
                seen, unseen = shuffled[: len(examples) // 2], shuffled[len(examples) // 2 :]
                routed.append(route(Calibration(replace(labelled, examples=seen)).policy(max_error), unseen))
                wrong = [
                    not each.is_right for each in unseen if each.ballot.votes == len(each.ballot.members)
                ]
                unanimous.append((len(wrong) / len(unseen), mean(wrong)))
            if not names:
                report("plain unanimity", unanimous, max_error)
            report(f"router, scouts: {', '.join(names) or 'none'}", routed, max_error)


@main.command()
@click.argument("collection", type=click.Path(exists=True, path_type=Path))
@click.option("--panel", required=True)
@click.option("--labels", default=200)
@click.option("--max-error", default=0.1)
@click.option("--calibrations", default=100)
def few(collection, panel, labels, max_error, calibrations):
    """Calibrate on small samples of a labelled collection, and route all of it."""
    labelled, _ = read_collection(collection, Selection(panel))
    examples = sorted(labelled.examples, key=lambda each: each.ballot.case.question_id)
    samples = (independent_draws(examples, labels, draw) for draw in range(calibrations))
    policies = (Calibration(replace(labelled, examples=sample)).policy(max_error) for sample in samples)
    report(f"{panel}, {labels} labels", [route(policy, examples) for policy in policies], max_error)


@main.command()
@click.option("--calibrations", default=100)
def habits(calibrations):
    """Calibrate simulated judges of known error, on labels that were chosen as people choose them."""
    with tempfile.TemporaryDirectory() as folder:
        cases = [(habit, error) for habit in router_habits.HABITS for error in (0.12, 0.02)]
        for habit, error in cases:
            router_habits.write_habit(Path(folder) / "c", habit, error, calibrations)
            with temporary_warehouse(Path(folder), TABLES, {"apply_reviews": True}) as path:
                policies = router_habits.policies(path, "c", calibrations)
            results = [router_habits.true_figures(policy, habit, error) for policy in policies]
            report(f"{habit}, unanimity wrong {error:.0%}", results, 0.1)


@main.command()
@click.option("--calibrations", default=100)
def shift(calibrations):
    """Calibrate where a simulated category with 24% error is 14% of the items, and route where it is 40%."""
    rng, errors = random.Random(1), {"sound": 0.01, "weak": 0.24}

    def drawn(size, share):
        names = rng.choices(list(errors), [1 - share, share], k=size)
        return [trials.simulated_item(rng, errors[name], 0.75) | {"category": name} for name in names]

    items = [
        item | {"task_class": trial, "gold": item["truth"] if place < 500 else None}
        for trial in range(calibrations)
        for place, item in enumerate(drawn(2000, 0.14))
    ]
    with tempfile.TemporaryDirectory() as folder:
        trials.write_judged(Path(folder) / "c", items)
        with temporary_warehouse(Path(folder), TABLES) as path:
            policies = list(filter(None, router_habits.policies(path, "c", calibrations)))
    results, n_warned = [], 0
    for policy in policies:
        week, asked = drawn(2000, 0.4), {"task_class": policy.scope.task_class}
        made = policy.decide_many(
            (asked | {"category": item["category"]}, dict(zip(policy.members, item["said"], strict=True)))
            for item in week
        )
        wrong = [
            each.answer_text != item["truth"]
            for each, item in zip(made, week, strict=True)
            if each.is_certified
        ]
        results.append((len(wrong) / len(week), mean(wrong or [0])))
        n_warned += policy.drift(made) is not None
    report(f"{len(policies)} policies, of which {n_warned} warn", results, 0.1)


@main.command()
def speed():
    """The time of one decision, by the kind of reply."""
    replies = {
        "bare options": (["pass", "fail"], ["pass", "pass", "fail"]),
        "reasoned verdicts": (["pass", "fail"], ["Verdict: pass", "PASS - well argued", "It is a fail."]),
        "sentences": (
            None,
            ["The capital is Ottawa.", "I believe it is Ottawa, in Ontario.", "It is Toronto."],
        ),
        "sentences with cues": (
            None,
            ["Answer: Ottawa.", "The answer is Ottawa, Ontario.", "It is Toronto."],
        ),
    }
    for name, (options, texts) in replies.items():
        question, answers = (
            {"question": "Which is it?", "options": options},
            dict(zip("abc", texts, strict=True)),
        )
        ballots = read_ballots([make_case(question, dict.fromkeys(answers, texts[0]))] * 100, list(answers))
        policy = Calibration(Labelled("c", "t", "p", [Example(ballot, True) for ballot in ballots])).policy(
            0.1
        )
        times = timeit.repeat(partial(policy.decide, question, answers), number=1, repeat=51)
        print(f"{name}: {1000 * median(times):.0f} ms")


@main.command()
@click.option("--calibrations", default=200)
@click.option("--max-error", default=0.1)
def simulated(calibrations, max_error):
    """Calibrate on samples from a simulated population, on which each policy's true error is known."""
    for task in (Task(4000, n_options=4), Task(4000)):
        settings = Settings(models=3, tasks=[task], decoy_rate=0.9, refusal_rate=0.1, confidences=True)
        with tempfile.TemporaryDirectory() as folder:
            truth = simulate(Path(folder) / "simulated", settings)[task.task_class]
            labelled, _ = read_collection(Path(folder) / "simulated", Selection())
        is_correct = {
            question_id: dict(zip(truth.models, row, strict=True))
            for question_id, row in zip(truth.question_ids, truth.is_correct.tolist(), strict=True)
        }
        graded = sorted(labelled.examples, key=lambda each: each.ballot.case.question_id)
        population = [
            replace(each, is_right=is_correct[each.ballot.case.question_id].get(each.ballot.leader, False))
            for each in graded
        ]
        agreed = [not each.is_right for each in population if each.ballot.votes > 1]
        print(f"simulated {task.task_class}: {mean(agreed):.1%} of all agreed answers are wrong")
        for size in (400, 2000):
            results = []
            for draw in range(calibrations):
                sample = independent_draws(graded, size, draw)
                results.append(
                    route(Calibration(replace(labelled, examples=sample)).policy(max_error), population)
                )
            report(f"simulated {task.task_class}, {size:,} questions", results, max_error)


if __name__ == "__main__":
    main()
