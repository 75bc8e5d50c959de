"""Simulated battles, the reference fit, and trials of the leaderboard. Each task class is one draw."""

import random

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from panelaudit.warehouse.runner import temporary_warehouse
from support.handmade import query
from support.trials import write_judged

SIDES = ["A", "B", "tie"]
SHARES = {"A": 1, "B": 0, "tie": 0.5}


def battle(first, second, gold=None, said=None, **fields):
    return {
        "system_a": first,
        "system_b": second,
        "options": SIDES,
        "gold": gold,
        "said": [said or gold],
        **fields,
    }


def simulated_battles(strengths, n_battles, seed=1, favours=None, tie_rate=0.15):
    """`truth` is people's vote. The judge sees the same with more noise, and adds what it `favours`."""
    rng, favours, items = np.random.default_rng(seed), favours or {}, []
    for _ in range(n_battles):
        first, second = map(str, rng.choice(list(strengths), 2, replace=False))
        lead = strengths[first] - strengths[second] + rng.logistic()
        seen = lead + favours.get(first, 0) - favours.get(second, 0) + rng.normal()
        truth, said = ("tie" if abs(each) < 2 * tie_rate else SIDES[int(each < 0)] for each in (lead, seen))
        items.append(battle(first, second, said=said, truth=truth))
    return items


def real_battles(path, judges):
    sides = {"model_a": "A", "model_b": "B", "tie": "tie"}
    return [
        battle(row["model_a"], row["model_b"], truth=sides[row["gold"]])
        | {"said": [sides.get(row[name]) for name in judges]}
        for row in pd.read_csv(path).to_dict("records")
    ]


def labelled(items, places):
    places = set(places)
    return [item | {"gold": item["truth"] if at in places else None} for at, item in enumerate(items)]


def reference_ratings(items, outcome=lambda item: item["truth"]):
    """By scikit-learn's logistic regression, in which a tie is half a win and half a loss."""
    names = sorted({item[side] for item in items for side in ("system_a", "system_b")})
    table = np.zeros((len(items), len(names)))
    for row, item in zip(table, items, strict=True):
        row[[names.index(item["system_a"]), names.index(item["system_b"])]] = 1, -1
    wins = np.array([SHARES[outcome(item)] for item in items])
    fit = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-10, max_iter=1000).fit(
        np.r_[table, table], np.repeat([1, 0], len(items)), np.r_[wins, 1 - wins]
    )
    points = fit.coef_[0] * 400 / np.log(10)
    return dict(zip(names, 1000 + points - points.mean(), strict=True))


def measure_draws(folder, items, n_labels, n_draws, draws_at_once=10):
    """Sets the boards from random labels against the board from all of them."""
    truth, rng, rows = reference_ratings(items), random.Random(1), []
    for first in range(0, n_draws, draws_at_once):
        drawn = [
            item | {"task_class": draw}
            for draw in range(first, min(first + draws_at_once, n_draws))
            for item in labelled(items, rng.sample(range(len(items)), n_labels))
        ]
        with temporary_warehouse(write_judged(folder, drawn), ["leaderboard"]) as path:
            rows += query(path, "from leaderboard")
    board = pd.DataFrame(rows).assign(truth=lambda own: own.system.map(truth))
    board["rank"] = board.groupby("task_class").truth.rank(ascending=False)
    rated = board.dropna(subset="rating").copy()
    # A board averages 1,000 over the systems that it rates, and so must the truth.
    rated["truth"] += 1000 - rated.groupby("task_class").truth.transform("mean")
    return {
        "rated": len(rated) / len(board),
        "covered": rated.truth.between(rated.rating_low, rated.rating_high).mean(),
        "half_width": (rated.rating_high - rated.rating).mean(),
        "ranks_covered": rated["rank"].between(rated.rank_low, rated.rank_high).mean(),
        "label_worth": rated.label_worth.median(),
    }
