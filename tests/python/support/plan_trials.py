"""Plays a team that labels in batches until it is told to stop. Each task class is one trial."""

import random

import pandas as pd

from panelaudit.review.plan import TABLES, read_planner
from panelaudit.warehouse.files import connect, fetch_rows
from panelaudit.warehouse.runner import temporary_warehouse
from support.trials import simulated_item, write_judged


def simulated_sheet(rng, n_items, error):
    """Three judges, whose unanimous verdicts are wrong at the rate `error`."""
    return [simulated_item(rng, error) for _ in range(n_items)]


def real_sheet(rng, n_items, path, judges):
    """Items drawn with replacement from a fully labelled sheet. Each stands for a new item like it."""
    rows = pd.read_csv(path).dropna(subset=["gold", *judges])
    options = sorted(set(rows.gold))
    whole = [
        {
            "said": [row[name] for name in judges],
            "truth": row["gold"],
            "options": options,
            "system": row.get("system"),
        }
        for row in rows.to_dict("records")
    ]
    return rng.choices(whole, k=n_items)


class PlanTrials:
    """`purpose` is that of the plan, and `is_planned` false draws the labels at random instead."""

    def __init__(self, folder, sheets, purpose, is_planned=True):
        self.folder, self.sheets, self.purpose, self.is_planned = folder, sheets, purpose, is_planned
        self.labelled = [set() for _ in sheets]
        self.rng = random.Random(1)

    def play(self, batch, is_done):
        """Returns each trial's last row of `label_needs`, with `n_accepted` and `width`, the mean interval's.

        `batch` gives the size of the next batch from the number of labels so far.
        """
        results, going = {}, range(len(self.sheets))
        while going:
            self._write(going)
            with temporary_warehouse(self.folder, TABLES) as path, connect(path) as connection:
                results |= {int(row["task_class"]): row for row in self._standing(connection)}
                going = [n for n in going if not is_done(results[n]) and results[n]["status"] != "complete"]
                self._label(connection, {trial: batch(len(self.labelled[trial])) for trial in going})
        return list(results.values())

    def _standing(self, connection):
        widths = (
            "select task_class, avg(estimate_high - estimate_low) as width from system_scores group by all"
        )
        sql = f"from label_needs join acceptance using (task_class) join ({widths}) using (task_class)"
        return fetch_rows(connection.execute(f"{sql} where purpose = ?", [self.purpose]))

    def _label(self, connection, sizes):
        if self.is_planned and sizes:
            scope = {"collection": self.folder.name, "task_classes": list(map(str, sizes))}
            scope |= {"seed": 1, "include_reviewed": False}
            planner = read_planner(connection, scope, self.purpose, max(sizes.values()))
        for trial, size in sizes.items():
            if self.is_planned:
                drawn = planner.draw_for(str(trial), size)
                self.labelled[trial] |= {int(item.question_id.partition("/")[2]) for item in drawn}
            else:
                left = [n for n in range(len(self.sheets[trial])) if n not in self.labelled[trial]]
                self.labelled[trial] |= set(self.rng.sample(left, min(size, len(left))))

    def _write(self, trials):
        items = [
            item
            | {"question_id": f"{trial}/{n}", "task_class": trial, "truth": None}
            | {"gold": item["truth"] if n in self.labelled[trial] else None}
            for trial in trials
            for n, item in enumerate(self.sheets[trial])
        ]
        write_judged(self.folder, items)
