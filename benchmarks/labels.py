"""The figures of docs/reference/accuracy.md on verdicts: `python benchmarks/labels.py --help`."""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean, median

import click
import pandas as pd

from panelaudit.warehouse.runner import temporary_warehouse

sys.path.append(str(Path(__file__).parents[1] / "tests" / "python"))
from support import battles, system_trials, trials
from support.handmade import Tables
from support.plan_trials import PlanTrials, real_sheet, simulated_sheet
from support.systems import RARE_MEANS, rare_ones


@click.group()
@click.pass_context
def main(context):
    context.obj = Path(context.with_resource(tempfile.TemporaryDirectory()))


@main.command()
@click.argument("warehouse", type=Path)
@click.argument("collection")
@click.argument("panel")
@click.pass_obj
def lift(root, warehouse, collection, panel):
    """How often each interval holds the lift of a trio's hardest quintile, in samples from it."""
    sizes = ("30", "60", "100", "200")
    for size in sizes:
        truth = trials.write_lift_trials(root / size, warehouse, collection, panel, int(size), 1000)
    with temporary_warehouse(root, ["pooled_lift"]) as path:
        for size in sizes:
            score, bootstrap = (
                trials.lift_coverage(path, size, truth, name) for name in ("lift_score", "lift")
            )
            print(f"{size} questions: score interval {score:.1%}, bootstrap {bootstrap:.1%}")


@main.command()
@click.pass_obj
def budget(root):
    """How often labelling `labels_needed` more items settles a simulated panel's unanimous verdict."""
    cases = {f"{error} {n}": (error, n) for error in (0.03, 0.05, 0.07, 0.14) for n in (100, 300)}
    asked = {}
    for is_second_round in (False, True):
        for name, case in cases.items():
            trials.write_budget_trials(root / name, *case, n_trials=100, more=asked.get(name))
        with temporary_warehouse(root, ["agreement_verdict"]) as path:
            if not is_second_round:
                asked = {name: trials.budgets(path, name) for name in cases}
                continue
            for name, (error, n_labels) in cases.items():
                rows = Tables(path).rows("agreement_verdict", collection=name, votes=3, slice=None)
                if settled := [row["doubt"] is None for row in rows if row["task_class"] in asked[name]]:
                    print(
                        f"true error {error:.0%}, {n_labels} labels: {len(settled)} budgets,"
                        f" median {median(asked[name].values()):.0f}, settled {mean(settled):.0%}"
                    )


@main.command()
@click.pass_obj
def review(root):
    """Export, fill and import on simulated panels whose first golds are wrong one time in eight."""
    rng, truths, n_trials = random.Random(1), {}, 50
    for error in ("0.02", "0.13"):
        items = [
            trials.simulated_item(rng, float(error)) | {"task_class": n // 1000}
            for n in range(1000 * n_trials)
        ]
        for item in items:
            # The first golds mostly share the panel's mistakes, and those are never suspect.
            is_shared = item["truth"] != item["said"][0] and rng.random() < 0.7
            item["gold"] = trials.other(item["truth"], is_shared or rng.random() < 0.125)
        trials.write_judged(root / error, items)
        truths[error] = {str(n): item["truth"] for n, item in enumerate(items)}
    with temporary_warehouse(
        root, ["suspect_gold", "panel_members", "build_info", "collection_builds"]
    ) as path:
        for error in truths:
            for trial in range(n_trials):
                trials.review_truthfully(path, root / error, truths[error], str(trial), n_random=200)
    with temporary_warehouse(root, ["agreement_verdict"], {"apply_reviews": True}) as path:
        for error in truths:
            rows = Tables(path).rows("agreement_verdict", collection=error, votes=3, slice=None)
            trusted = mean(row["verdict"] == "certify" for row in rows)
            covered = mean(row["error_low"] <= float(error) <= row["error_high"] for row in rows)
            print(f"true error {float(error):.0%}: trusted {trusted:.0%}, covered {covered:.0%}")


@main.command()
@click.argument("sheet", type=Path)
@click.argument("judges", nargs=-1, required=True)
@click.option("--draws", default=200)
@click.option("--documents", default=25)
@click.option("--pass-at", type=float, help="Turn the scores into verdicts.")
@click.pass_obj
def systems(root, sheet, judges, draws, documents, pass_at):
    """How often a system's interval holds its fully labelled mean, with a few documents labelled.

    SHEET has `criterion`, `system`, `group_id`, and scores from 1 to 5 by the JUDGES and by `human_` columns.
    """
    results = []
    for criterion, rows in pd.read_csv(sheet).groupby("criterion"):
        truths = system_trials.write_draws(root / "draws", rows, judges, draws, documents, pass_at)
        with temporary_warehouse(root / "draws", ["system_comparison"]) as path:
            results.append(system_trials.measure_draws(path, "draws", truths) | {"criterion": criterion})
    print(pd.DataFrame(results).set_index("criterion").round(3).to_string())


@main.command()
@click.pass_obj
def skewed(root):
    """How often 25 labels put the lower end above the truth, for a system that scores 5 or, rarely, 1."""
    rates = ("0.03", "0.06", "0.1", "0.15", "0.2")
    for rate in rates:
        trials.write_judged(root / rate, [item for n in range(500) for item in rare_ones(n, float(rate))])
    with temporary_warehouse(root, ["system_comparison"]) as path:
        for rate in rates:
            truth = 5 - 4 * float(rate)
            scores = Tables(path).rows("system_scores", collection=rate, system="erratic")
            pairs = Tables(path).rows("system_comparison", collection=rate)
            above = mean(row["estimate_low"] > truth for row in scores)
            gap = truth - RARE_MEANS["steady"]
            wrong = mean(row["is_different"] and row["difference"] * gap < 0 for row in pairs)
            print(f"{float(rate):.0%} of ones: lower end above the truth {above:.1%}, wrong sign {wrong:.1%}")


@main.command()
@click.argument("sheet", type=Path)
@click.argument("judges", nargs=-1, required=True)
@click.option("--draws", default=50)
@click.option("--labels", "n_labels", default=1000)
@click.pass_obj
def leaderboard(root, sheet, judges, draws, n_labels):
    """How often the ratings and ranks from a few labels hold those from all. SHEET is laid out as Arena's."""
    result = battles.measure_draws(root / "draws", battles.real_battles(sheet, judges), n_labels, draws)
    print(", ".join(f"{name} {value:.3f}" for name, value in result.items()))


def _batch(n_labels):
    """The page builds again after 25 labels. A trial with many takes larger steps, to save time."""
    return 50 if n_labels == 0 else max(25, n_labels // 10)


@main.command()
@click.argument("sheet", type=Path)
@click.argument("judges", nargs=-1, required=True)
@click.option("--trials", "n_trials", default=15)
@click.pass_obj
def aim(root, sheet, judges, n_trials):
    """How many labels it takes until the first items are accepted, on 8,000 items drawn from SHEET."""
    rng = random.Random(1)
    sheets = [real_sheet(rng, 8000, sheet, judges) for _ in range(n_trials)]
    medians = []
    for is_planned in (True, False):
        rows = PlanTrials(root / "aim", sheets, "accept", is_planned).play(
            _batch, lambda row: row["n_accepted"] or row["n_labels"] >= 4000
        )
        counts = sorted(row["n_labels"] for row in rows)
        medians.append(median(counts))
        print(f"{'planned' if is_planned else 'random'}: median {medians[-1]:.0f} of {counts}")
    print(f"planned over random: {medians[0] / medians[1]:.0%}")


@main.command()
@click.option("--trials", "n_trials", default=100)
@click.option("--error", default=0.102)
@click.pass_obj
def stop(root, n_trials, error):
    """How often labelling until told to stop ends in accepting, where unanimous verdicts have this error."""
    rng = random.Random(1)
    sheets = [simulated_sheet(rng, 4000, error) for _ in range(n_trials)]
    rows = PlanTrials(root / "stop", sheets, "accept").play(
        _batch, lambda row: row["n_accepted"] or not row["labels_needed"]
    )
    print(f"accepted in {sum(row['n_accepted'] > 0 for row in rows)} of {n_trials} trials")
    print("median labels", median(row["n_labels"] for row in rows), Counter(row["status"] for row in rows))


@main.command()
@click.argument("sheet", type=Path)
@click.argument("judges", nargs=-1, required=True)
@click.option("--trials", "n_trials", default=40)
@click.pass_obj
def widths(root, sheet, judges, n_trials):
    """How wide the scores' intervals are after 300 labels, planned for scores or drawn at random."""
    rng = random.Random(1)
    sheets = [real_sheet(rng, 2000, sheet, judges) for _ in range(n_trials)]
    planned, by_lot = (
        mean(
            row["width"]
            for row in PlanTrials(root / "widths", sheets, "scores", is_planned).play(
                lambda _: 50, lambda row: row["n_labels"] >= 300
            )
        )
        for is_planned in (True, False)
    )
    print(f"planned {planned:.4f}, random {by_lot:.4f}: {planned / by_lot:.1%}")


if __name__ == "__main__":
    main()
