"""Simulated columns of verdicts and labels, and ways to read what an import made of them."""

import csv
import io
import random

from panelaudit.collection.rows import read_kind

N_ITEMS = 40


def write(desk, columns, name="sheet.csv"):
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    return desk.write(name, text.getvalue())


def labels(*values, seed=0, n=N_ITEMS):
    return random.Random(seed).choices(values or ("pass", "fail"), k=n)


def erring(golds, every):
    """A judge that gives another label on each such item."""
    values = sorted(set(golds))
    return [values[values.index(gold) - (at % every == 0)] for at, gold in enumerate(golds)]


def prose(words, n=N_ITEMS):
    return [f"{words} of case {at}, told at some length" for at in range(n)]


IDS, HUMAN, STARS = list(range(N_ITEMS)), labels(), labels(1, 2, 3, 4, 5)
JUDGE, OTHER = erring(HUMAN, 4), erring(HUMAN, 5)


def ones(verdicts):
    return [int(verdict == "pass") for verdict in verdicts]


def scores_of(imported):
    return {model: imported.line_of(model).split(" = ")[0].split()[-1] for _, model in imported.of()}


def ratings(imported):
    return [
        (row["question_id"], row["rater"], row["rating"]) for row in read_kind(imported.folder, "ratings")
    ]


def twice(first, second):
    return [first] * N_ITEMS + [second] * N_ITEMS
