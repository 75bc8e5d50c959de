"""Writes the simulated sheets of one fictional judge, who passes or fails three systems' answers.

In simulated-one-judge.csv, its first prompt likes long answers and flatters one system. The other sheet
has the verdicts of a second prompt on the same items.
"""

from pathlib import Path

from panelaudit.collection.rows import write_csv
from panelaudit.simulate import Judge, Judging, draw_judges
from panelaudit.simulate.judging import explanation, spelled, texts_of

SETTINGS = Judging(
    "verdicts",
    judges=[
        Judge("prompt_v1", 0.35, 0.1, favours={"cedar": 0.55}, length_effect=0.3),
        Judge("prompt_v2", 0.35, 0.05, length_effect=0.1),
    ],
    systems={"alder": 0.7, "birch": 0.3, "cedar": -0.1},
    n_documents=400,
    shared_noise=0.2,
    n_raters=1,
    rater_noise=0,
    rated_rate=0.4,
    has_texts=True,
)
(TRUTH,) = draw_judges(SETTINGS).values()


def verdict(item: int, seat: int) -> dict[str, object]:
    name, answer = SETTINGS.judges[seat].name, TRUTH.answers[item, seat]
    return {
        name: spelled(SETTINGS, answer),
        f"{name}_confidence": int(TRUTH.confidences[item, seat, 0]),
        f"{name}_explanation": explanation(SETTINGS, texts_of(SETTINGS, TRUTH, item), answer),
    }


if __name__ == "__main__":
    first = [
        {
            "id": item + 1,
            "system": system,
            "group_id": TRUTH.documents[item],
            **texts_of(SETTINGS, TRUTH, item).fields,
            **verdict(item, 0),
            "gold": spelled(SETTINGS, TRUTH.ratings[item, 0]) if TRUTH.is_rated[item] else "",
        }
        for item, system in enumerate(TRUTH.systems)
    ]
    second = [{"id": item + 1, **verdict(item, 1)} for item in range(len(first))]
    for name, rows in {"one-judge": first, "new-prompt": second}.items():
        write_csv(Path(__file__).with_name(f"simulated-{name}.csv"), list(rows[0]), rows)
