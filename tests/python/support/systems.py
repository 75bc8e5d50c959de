"""Simulated collections of judged systems, labelled in several ways."""

import random

from panelaudit.simulate import Judge, Judging, draw_judges
from support.accepting import both, part
from support.labelling import FAIL, PASS, SPLIT, alike
from support.trials import simulated_item, write_judged

JUDGES = [Judge("a", 0.5, 0.6), Judge("b", 0.7, 0.4), Judge("c", 0.9, 0.8)]
SYSTEMS = {"good": 0.6, "twin": 0.6, "poor": -0.6}
SCALE = {"options": None, "scale": [1, 5]}


def judged_items(kind, n_documents, n_labelled, has_groups=False):
    """Lenient judges. The first documents are labelled, and `truth` is every item's gold."""
    (truth,) = draw_judges(Judging("scores", JUDGES, SYSTEMS, n_documents=n_documents, n_raters=1)).values()
    items = []
    for system, document, said, (rating,) in zip(
        truth.systems, truth.documents, truth.answers.tolist(), truth.ratings.tolist(), strict=True
    ):
        item = {"system": str(system), "said": said, "truth": rating} | SCALE
        if kind == "verdicts":
            *said, rating = ("pass" if score >= 4 else "fail" for score in (*said, rating))
            item = {"system": str(system), "said": said, "truth": rating}
        item["group_id"] = str(document) if has_groups else None
        items.append(item | {"gold": rating if len(items) < n_labelled * len(SYSTEMS) else None})
    return items


def halves(n_labelled, **fields):
    """A panel that is unanimous on half of 1,000 items."""
    rng = random.Random(1)
    items = [simulated_item(rng, 0.03, 0.5) | fields for _ in range(1000)]
    return [item | {"gold": item["truth"] if n < n_labelled else None} for n, item in enumerate(items)]


def of(system, *parts):
    return [item | {"system": system} for part in parts for item in part]


def rare_ones(trial, rate=0.08):
    """Two systems with 25 labels each, which the judges cannot tell apart. One now and then scores 1."""
    rng = random.Random(trial)
    golds = {
        "erratic": lambda: 1 if rng.random() < rate else 5,
        "steady": lambda: 4 if rng.random() < 0.25 else 5,
    }
    return [
        {"task_class": trial, "system": system, "said": [5] * 3, "gold": gold() if n < 25 else None, **SCALE}
        for system, gold in golds.items()
        for n in range(50)
    ]


# Their true means, at the default rate.
RARE_MEANS = {"erratic": 4.68, "steady": 4.75}
_EVEN = alike(40, PASS, "pass") + alike(40, FAIL, "fail") + alike(80, PASS) + alike(80, FAIL)
ITEMS = {
    **{kind: judged_items(kind, 1000, 250) for kind in ("scores", "verdicts")},
    **{f"whole_{kind}": judged_items(kind, 60, 60, True) for kind in ("scores", "verdicts")},
    "few": of("known", _EVEN) + of("new", alike(5, PASS, "pass"), alike(4, FAIL, "fail"), alike(40, PASS)),
    # The judges are right about one system, and pass the other's bad outputs.
    "fooled": of("plain", _EVEN)
    + of("sly", alike(30, PASS, "fail"), alike(10, PASS, "pass"), alike(80, PASS)),
    "flawless": of("plain", _EVEN) + of("s", alike(14, PASS, "pass"), alike(80, PASS), alike(6, FAIL)),
    "passes_only": of("s", alike(50, PASS, "pass"), alike(50, PASS), alike(100, FAIL)),
    "one_systems_passes": of("known", _EVEN) + of("s", alike(30, PASS, "pass"), alike(60, FAIL)),
    "unanswered": of("s", alike(20, PASS, "pass"), alike(40, PASS), alike(20, [None] * 3, "fail"))
    + of("s", alike(40, [None] * 3)),
    "all_fives": of("s", alike(12, [5] * 3, 5, **SCALE), alike(500, [5] * 3, **SCALE)),
    "one_document": of("s", alike(20, PASS, "pass", group_id=1), alike(20, PASS, group_id=2)),
    "coin": [item | {"said": random.Random(n).choice([PASS, FAIL])} for n, item in enumerate(halves(300))],
    # The systems' shares of the labels differ only because the disputes were labelled first.
    "disputes": of("easy", alike(20, PASS, "pass"), alike(380, PASS), alike(10, SPLIT, "fail"))
    + of("hard", alike(5, PASS, "pass"), alike(95, PASS), alike(200, SPLIT, "fail")),
    "unlabelled": halves(0),
    "new_system": halves(400, system="old") + halves(0, system="new")[:60],
    "rare_system": halves(0, system="common") + halves(0, system="rare")[:30],
    "fails_are_wrong": part(PASS, 40, 1, 2000) + part(FAIL, 25, 16, 2000),
    "three_criteria": both(0, 0, 200, task_class="new")
    + both(10, 0, 200, task_class="begun")
    + both(100, 0, 200, task_class="done"),
    "no_scores_yet": judged_items("scores", 20, 0),
}
ITEMS["rare_ones"] = [item for trial in range(100) for item in rare_ones(trial)]
ITEMS["shuffled"] = ITEMS["whole_scores"][::-1]


def write_systems(root):
    for name, items in ITEMS.items():
        write_judged(root / name, items)
    pairs = {"ab": ["judge-0", "judge-1"], "ac": ["judge-0", "judge-2"]}
    write_judged(root / "two_panels", halves(0), panels=pairs)
    corrections = [
        {"question_id": n, "reviewer": "r", "grader": "human", "gold_status": "wrong", "gold": "pass"}
        for n in range(30)
    ]
    items = of("s", alike(30, PASS, "fail"), alike(70, PASS, "pass"))
    write_judged(
        root / "one_sided",
        items + of("t", alike(70, PASS, "pass"), alike(30, FAIL, "fail")),
        reviews=corrections,
    )
    scores = [
        {"question_id": 0, "reviewer": name, "grader": grader, "gold_status": "ok", "gold": score}
        for name, grader, score in (("r", "human", 4), ("s", "human", 5), ("m", "model", 1))
    ]
    write_judged(root / "two_reviewers", alike(2, [4] * 3, **SCALE), reviews=scores)
    return root
