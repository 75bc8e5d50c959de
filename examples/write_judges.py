"""Writes the simulated sheets of three fictional judges who pass or fail items.

simulated-judges.csv has 2,000 items, a quarter of them labelled. The two later weeks have 500 new items each,
and no label. In the third week, one judge has turned lenient.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from panelaudit.collection.rows import write_csv
from panelaudit.simulate import Model, Settings, Task, draw
from panelaudit.simulate.world import TOPICS
from panelaudit.stats.resampling import stream

JUDGES = [Model("heron-max", 0.88), Model("crane-v3", 0.85), Model("puffin-xl", 0.8)]
SETTINGS = Settings(
    JUDGES, [Task(2000, n_options=2)], difficulty_sd=2, category_effect=0.6, unlabelled_rate=0.75
)
VERDICTS = ("pass", "fail")


def sheet(settings: Settings, first_id: int) -> list[dict[str, object]]:
    truth = draw(settings)["choice"]
    return [
        {
            "id": first_id + number,
            "category": TOPICS[truth.category[number]].category,
            **{
                judge: VERDICTS[answer]
                for judge, answer in zip(truth.models, truth.answer[number], strict=True)
            },
            "gold": VERDICTS[truth.gold[number]] if truth.is_labelled[number] else "",
        }
        for number in truth.number
    ]


if __name__ == "__main__":
    later = replace(SETTINGS, tasks=[Task(500, n_options=2)], unlabelled_rate=1)
    second, third = sheet(replace(later, seed=2), 2001), sheet(replace(later, seed=3), 2501)
    for row in third[::2]:
        row["puffin-xl"] = "pass"
    # The simulator's own order happens to bunch the labels, which an audit takes for a choice.
    shuffled = stream(SETTINGS.seed, "places").permutation(np.array(sheet(SETTINGS, 1)))
    first = [row | {"id": place} for place, row in enumerate(shuffled, 1)]
    for name, rows in {"judges": first, "week-2": second, "week-3": third}.items():
        write_csv(Path(__file__).with_name(f"simulated-{name}.csv"), list(rows[0]), rows)
