"""Trials of the systems' scores and of the labelling plan. Each task class is one trial."""

import random

import numpy as np

from panelaudit.review.export import OFFERS, select_rows
from panelaudit.warehouse.files import connect
from panelaudit.warehouse.runner import temporary_warehouse
from support.handmade import query
from support.trials import simulated_item, write_judged


def write_draws(folder, rows, judges, n_draws, n_documents, pass_at=None):
    """Labels some documents of a fully rated sheet, again and again. Returns each system's true score."""
    golds, said = rows.filter(like="human_").mean(axis=1), rows[list(judges)].to_numpy()
    truths, form = golds.groupby(rows.system).mean(), {"options": None, "scale": [1, 5]}
    if pass_at:
        truths, form = (golds >= pass_at).groupby(rows.system).mean(), {}
        golds, said = (np.where(scores >= pass_at, "pass", "fail") for scores in (golds, said))
    whole = list(zip(rows.system, rows.group_id, golds.tolist(), said.tolist(), strict=True))
    rng, documents, items = random.Random(1), sorted(set(rows.group_id)), []
    for draw in range(n_draws):
        labelled = set(rng.sample(documents, n_documents))
        items += [
            {"task_class": draw, "system": system, "group_id": group, "said": answers, **form}
            | {"gold": gold if group in labelled else None}
            for system, group, gold, answers in whole
        ]
    write_judged(folder, items)
    return truths.to_dict()


def measure_draws(warehouse, collection, truths):
    where = "where collection = ? and outcome != 'fail'"
    scores = query(warehouse, f"from system_scores {where} and system is not null", collection)
    sure = query(warehouse, f"from system_comparison {where} and is_different", collection)
    wrong = [
        row for row in sure if row["difference"] * (truths[row["system_a"]] - truths[row["system_b"]]) < 0
    ]
    n_draws = len({row["task_class"] for row in scores})

    def covered(name):
        return np.mean([row[f"{name}_low"] <= truths[row["system"]] <= row[f"{name}_high"] for row in scores])

    return {
        "covered": covered("estimate"),
        "covered_by_labels": covered("labels_only"),
        "estimated": np.mean([row["estimate"] is not None for row in scores]),
        "label_worth": np.median([row["label_worth"] for row in scores if row["label_worth"]]),
        "sure_pairs": len(sure) / n_draws,
        "wrong_sign": len({row["task_class"] for row in wrong}) / n_draws,
    }


class PlanTrials:
    """Three judges who are unanimous on half of 1,500 items, of which the first few have labels."""

    N_ITEMS = 1500

    def __init__(self, folder, error, n_trials, n_first):
        rng = random.Random(f"{error} {n_first}")
        self.folder, self.n_trials, self.n_first = folder, n_trials, n_first
        self.items = [
            simulated_item(rng, error, 0.5) | {"task_class": n // self.N_ITEMS}
            for n in range(n_trials * self.N_ITEMS)
        ]
        self.labelled = self.random(0)

    def random(self, size):
        return {n for n in range(len(self.items)) if n % self.N_ITEMS < self.n_first + size}

    def planned(self, sizes):
        """For each size, the items that the trials' plans choose."""
        self._write(set())
        tables = ["agreement_verdict", "system_scores", "suspect_gold", "build_info", "collection_builds"]
        with temporary_warehouse(self.folder, tables) as path, connect(path) as connection:
            return {
                size: {
                    int(row["question_id"])
                    for trial in range(self.n_trials)
                    for row in select_rows(
                        connection,
                        dict(zip(OFFERS, (0, 0, 0, size), strict=True)),
                        task_class=str(trial),
                        is_planned=True,
                    ).rows
                }
                for size in sizes
            }

    def certified(self, more):
        """For each trial, whether unanimity is certified once these items are labelled too."""
        self._write(more)
        with temporary_warehouse(self.folder, ["agreement_verdict"]) as path:
            rows = query(path, "from agreement_verdict where votes = 3 and slice is null order by task_class")
        return [row["verdict"] == "certify" for row in rows]

    def _write(self, more):
        labelled = self.labelled | more
        write_judged(
            self.folder,
            [item | {"gold": item["truth"] if n in labelled else None} for n, item in enumerate(self.items)],
        )
