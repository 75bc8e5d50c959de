"""Writes simulated-judges.csv: three fictional judges on 2,000 items, a quarter of them labelled."""

from pathlib import Path

from panelaudit.collection.rows import write_csv
from panelaudit.simulate import Model, Settings, Task, draw
from panelaudit.simulate.world import TOPICS

JUDGES = [Model("heron-max", 0.88), Model("crane-v3", 0.85), Model("puffin-xl", 0.8)]
SETTINGS = Settings(
    JUDGES, [Task(2000, n_options=2)], difficulty_sd=2, category_effect=0.6, unlabelled_rate=0.75
)
VERDICTS = ("pass", "fail")

if __name__ == "__main__":
    truth = draw(SETTINGS)["choice"]
    rows = [
        {
            "id": number + 1,
            "category": TOPICS[truth.category[number]].category,
            **{
                judge: VERDICTS[answer]
                for judge, answer in zip(truth.models, truth.answer[number], strict=True)
            },
            "gold": VERDICTS[truth.gold[number]] if truth.is_labelled[number] else "",
        }
        for number in truth.number
    ]
    write_csv(Path(__file__).with_name("simulated-judges.csv"), list(rows[0]), rows)
