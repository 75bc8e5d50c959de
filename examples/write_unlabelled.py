"""Writes simulated-unlabelled.csv: two fictional judges pass or fail answers that nobody has labelled.

An answer is right if it names the reference, so anyone can label it.
"""

from pathlib import Path

from panelaudit.collection.rows import write_csv
from panelaudit.simulate import Judge, Judging, draw_judges
from panelaudit.simulate.judging import spelled, texts_of

SETTINGS = Judging(
    "verdicts",
    judges=[Judge("heron-max", 0.18, 0.03), Judge("crane-v3", 0.3, 0.1)],
    systems={"alder": 0.3},
    n_documents=1000,
    shared_noise=0.05,
    n_raters=1,
    rater_noise=0,
    has_texts=True,
)

if __name__ == "__main__":
    (truth,) = draw_judges(SETTINGS).values()
    rows = [
        {"id": item + 1, **texts_of(SETTINGS, truth, item).fields}
        | {
            judge.name: spelled(SETTINGS, answer)
            for judge, answer in zip(SETTINGS.judges, answers, strict=True)
        }
        for item, answers in enumerate(truth.answers)
    ]
    write_csv(Path(__file__).with_name("simulated-unlabelled.csv"), list(rows[0]), rows)
