"""Trials of the systems' scores. Each task class is one trial."""

import random

import numpy as np

from support.handmade import query
from support.trials import write_judged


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
