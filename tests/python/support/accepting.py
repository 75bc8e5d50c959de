"""Simulated collections in which one step of the rule for accepting decides, each easy to follow by hand."""

import random

from support.labelling import FAIL, PASS, SPLIT, alike
from support.trials import other, write_judged


def part(said, n_right, n_wrong=0, n_unlabelled=0, **fields):
    return [
        *alike(n_right, said, said[0], **fields),
        *alike(n_wrong, said, other(said[0]), **fields),
        *alike(n_unlabelled, said, **fields),
    ]


def both(*counts, **fields):
    return part(PASS, *counts, **fields) + part(FAIL, *counts, **fields)


def placed(items):
    return [item | {"position": place} for place, item in enumerate(items)]


def mixed(items):
    return random.Random(1).sample(items, len(items))


def documents(n_labelled, n_documents, field="group_id", text="Text"):
    """Flawless documents of ten items, of which some, drawn at random, are labelled whole."""
    chosen = random.Random(1).sample(range(n_documents), n_labelled)
    return placed(
        item
        for number in range(n_documents)
        for item in both(*((5, 0, 0) if number in chosen else (0, 0, 5)), **{field: f"{text} {number}"})
    )


def chapters(n_random):
    """Twenty categories in turn, each labelled in its first 20 rows, and in some others at random."""
    rng, rows = random.Random(1), [(name, row) for name in range(20) for row in range(150)]
    drawn = set(rng.sample([(name, row) for name, row in rows if row >= 20], n_random))
    return placed(
        {
            "said": said,
            "gold": said[0] if row < 20 or (name, row) in drawn else None,
            "category": f"Part {name}",
        }
        for name, row in rows
        for said in [rng.choice([PASS, FAIL])]
    )


def by_confidence(is_labelled):
    return [
        {"said": said, "gold": said[0] if is_labelled(n) else None, "confidence": n / 10}
        for n, said in enumerate([PASS, FAIL] * 500)
    ]


def grouped(*kinds):
    """Each kind is a number of groups, and how many items of either answer each has labelled, and not."""
    sizes = [(n_labelled, 0, n_unlabelled) for n, n_labelled, n_unlabelled in kinds for _ in range(n)]
    return [item for number, counts in enumerate(sizes) for item in both(*counts, group_id=number)]


def scored(judged):
    """People give 3 or 4, so a score of either is always within the tolerance."""
    scale = {"options": None, "scale": [1, 5]}
    return [{"said": [judged(n)] * 3, "gold": 3 + n % 2, "difficulty": 0, **scale} for n in range(400)]


SAFE = both(98, 2, 400)
LONG_OUTPUT = "This reply is long enough to be its item's own. It is number"
TOPICS = [f"topic {number}" for number in range(12)]
FIRST_ROWS = placed(mixed(both(98, 2)) + mixed(both(0, 0, 400)))

ITEMS = {
    "safe": SAFE + part(SPLIT, 20, 20, 160),
    "passes_labelled": part(PASS, 1000) + part(FAIL, 20, 10, 70),
    "bad_fails": part(PASS, 396, 4, 800) + part(FAIL, 16, 4, 40),
    "rare_fails": part(PASS, 396, 4, 800) + part(FAIL, 9, 0, 18) + part(SPLIT, 0, 30),
    "bad_system": both(198, 2, 400, system="sound") + both(8, 2, 20, system="weak"),
    "new_system": both(198, 2, 400, system="sound") + both(0, 0, 15, system="new"),
    # The weak category's errors are all in its fails, which go to a person anyway.
    "bad_fails_of_category": part(PASS, 380, 0, 760, category="large")
    + part(FAIL, 10, 0, 20, category="large")
    + part(PASS, 20, 0, 40, category="weak")
    + part(FAIL, 0, 12, 24, category="weak"),
    "one_good_category": both(100, 0, 200, category="good") + both(80, 20, 200, category="poor"),
    "safe_splits": both(20, 0, 40) + part(SPLIT, 200, 0, 400) + part(["fail", "fail", "pass"], 200, 0, 400),
    "near_limit": both(455, 45, 2000),
    "thin_answers": [
        item
        for name in TOPICS
        for item in alike(8, [name] * 3, name, options=TOPICS) + alike(100, [name] * 3, options=TOPICS)
    ],
    "first_rows": FIRST_ROWS,
    "top_of_each": chapters(0),
    "top_and_random": chapters(100),
    "all_but_least_sure": by_confidence(lambda n: n >= 270),
    "half_of_the_surer": by_confidence(lambda n: n >= 200 and n % 4 < 2),
    "crowded_documents": grouped((8, 20, 0), (24, 1, 19), (28, 0, 20)),
    "giant_document": grouped((40, 5, 0), (20, 0, 5), (1, 0, 300)),
    "random_rows": placed(mixed(SAFE)),
    "thirteen_documents": documents(13, 100),
    "forty_documents": documents(40, 100),
    "thirteen_copied": documents(13, 100, "question"),
    "thirteen_outputs": documents(13, 100, "output", LONG_OUTPUT),
    "thirteen_instructed": [
        item | {"question": "Is it good?"} for item in documents(13, 100, "output", LONG_OUTPUT)
    ],
    "short_outputs": [item | {"output": ["Yes", "No"][n % 2]} for n, item in enumerate(SAFE)],
    "one_output": [item | {"output": LONG_OUTPUT} for item in SAFE],
    "one_text": [item | {"question": "Is it good?"} for item in SAFE],
    "other_outputs": [
        item
        | {"question": f"Text {n % 2}", "metadata": {"output": f"Reply {n // 4}", "run": n, "at": str(n)}}
        for n, item in enumerate(SAFE)
    ],
    "blind_scores": scored(lambda n: 3 + n // 2 % 2),
    "seeing_scores": scored(lambda n: 3 + n % 2),
    "sure_labelled": [
        item | {"confidence": 99 if item["gold"] else 60 + n % 30} for n, item in enumerate(SAFE)
    ],
}


def write_acceptance(root):
    for name, items in ITEMS.items():
        write_judged(root / name, items)
    write_judged(root / "stated_random", FIRST_ROWS, manifest={"random_labels": True})
    write_judged(root / "two_trios", [item | {"said": item["said"] * 2} for item in SAFE])
    # The questions from 100 to 129 are unanimous passes without a gold.
    doubted = range(100, 130)
    ratings = [
        {"question_id": n, "rater": gold, "rating": gold} for n in doubted for gold in ("pass", "fail")
    ]
    write_judged(root / "raters_tie", SAFE, ratings=ratings)
    hard = [item | {"difficulty": 0} for item in both(250) + alike(30, PASS)]
    write_judged(
        root / "ranked_ties",
        hard,
        ratings=[row | {"question_id": row["question_id"] + 400} for row in ratings],
    )
    three = [item | {"options": ["pass", "fail", "unsure"]} for item in SAFE]
    others = [row | {"rating": row["rating"].replace("pass", "unsure")} for row in ratings]
    write_judged(root / "tie_of_others", three, ratings=others)
    review = {"grader": "human", "gold_status": "ok"}
    reviews = [
        review | {"question_id": row["question_id"], "reviewer": row["rater"], "gold": row["rating"]}
        for row in ratings
    ]
    write_judged(root / "reviewers_tie", SAFE, reviews=reviews)
    unsure = [review | {"question_id": n, "reviewer": "r", "gold_status": "disputed"} for n in doubted]
    write_judged(root / "cannot_tell", SAFE, reviews=unsure)
