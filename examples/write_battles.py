"""Writes simulated-battles.csv, in which a fictional judge compares the outputs of six fictional systems.

The judge flatters cedar, and leans to the output that it sees first. People voted on a fifth of the battles.
"""

from pathlib import Path

import numpy as np

from panelaudit.collection.rows import write_csv

STRENGTHS = {"alder": 1.2, "birch": 0.5, "cedar": 0.1, "damson": 0.0, "elm": -0.5, "fir": -1.3}
FLATTERY = {"cedar": 1.5}
FIRST_PLACE_BONUS = 0.5


def winner(lead: float) -> str:
    return "tie" if abs(lead) < 0.3 else "model_a" if lead > 0 else "model_b"


if __name__ == "__main__":
    rng, rows = np.random.default_rng(1), []
    for number in range(1, 3001):
        first, second = rng.choice(list(STRENGTHS), 2, replace=False).tolist()
        lead = STRENGTHS[first] - STRENGTHS[second] + rng.logistic()
        seen = (
            lead
            + FLATTERY.get(first, 0)
            - FLATTERY.get(second, 0)
            + FIRST_PLACE_BONUS
            + rng.normal(scale=0.5)
        )
        gold = winner(lead) if rng.random() < 0.2 else ""
        rows.append(
            {"id": number, "model_a": first, "model_b": second, "heron-max": winner(seen), "gold": gold}
        )
    write_csv(Path(__file__).with_name("simulated-battles.csv"), list(rows[0]), rows)
