"""Simulated collections that were labelled, reviewed or named in the ways that people do it."""

import random

from support.handmade import write_collection
from support.trials import VERDICTS, other, simulated_item, write_judged

PASS, FAIL, SPLIT = ["pass"] * 3, ["fail"] * 3, ["pass", "pass", "fail"]
N_RENAMED = 6


def alike(n, said, gold=None, **fields):
    return [{"said": said, "gold": gold, **fields}] * n


def uneven_items():
    """Documents of unequal size and error, labelled mostly whole, with more of the disputes."""
    rng, items = random.Random(1), []
    for document in range(60):
        error = rng.choice([0.01, 0.3])
        for _ in range(rng.randint(3, 20)):
            item = simulated_item(rng, error)
            is_labelled = document < 15 or (len(set(item["said"])) > 1 and rng.random() < 0.5)
            group = {"group_id": document} if document % 10 else {}
            items.append(item | group | {"gold": item["truth"] if is_labelled else None})
    return items


def write_habits(root):
    write_judged(root / "uneven", uneven_items())
    good = alike(98, PASS, "pass") + alike(2, PASS, "fail") + alike(50, FAIL, "fail")
    write_judged(root / "passes_only", alike(198, PASS, "pass") + alike(2, PASS, "fail") + alike(200, FAIL))
    for field in ("category", "system"):
        parts = [item | {field: "seen"} for item in good] + alike(100, PASS, **{field: "new"})
        write_judged(root / f"one_{field}", parts + alike(50, FAIL, **{field: "new"}))
    write_judged(root / "one_document", [item | {"group_id": "only"} for item in good])
    lenient = alike(900, PASS, "pass") + alike(59, PASS, "fail") + alike(6, FAIL, "fail")
    write_judged(root / "lenient", [item | {"difficulty": n % 97} for n, item in enumerate(lenient)])
    write_judged(root / "lenient_open", [item | {"options": None} for item in lenient])
    # Among the labels the panel misses 6 of 36 bad items, but each of those 6 stands for ten.
    labelled = alike(194, PASS, "pass") + alike(6, PASS, "fail") + alike(30, SPLIT, "fail")
    write_judged(root / "lenient_unseen", labelled + alike(1800, PASS) + alike(5, FAIL, "fail"))
    easy = [item | {"difficulty": 0} for item in alike(500, PASS, "pass") + alike(500, FAIL, "fail")]
    write_judged(root / "easy_whole", easy)
    write_judged(root / "easy_documents", [item | {"group_id": n % 2} for n, item in enumerate(easy)])
    write_judged(root / "four_documents", [item | {"group_id": n % 4} for n, item in enumerate(easy)])
    check = {"reviewer": "second", "grader": "human", "is_random": True}
    checks = [
        check | {"question_id": n, "gold_status": "wrong" if n % 100 else "ok"} for n in range(0, 1000, 50)
    ]
    write_judged(root / "easy_checked", easy, reviews=checks)
    named = [item for gold in ("Alder", "Birch") for item in alike(500, [gold] * 5, gold, options=None)]
    hedged = alike(100, ["1984 or 1985"] * 5, "1984", options=None)
    write_judged(root / "hedged_alike", named + hedged, panels={"trio": [f"judge-{n}" for n in range(3)]})
    write_judged(root / "easy_only", easy + alike(1000, SPLIT, difficulty=0))


def write_reviewed(root):
    """The panel is unanimous on 1,000 items, and the first golds call 130 of its verdicts wrong."""
    items = (
        alike(65, PASS, "fail")
        + alike(65, FAIL, "pass")
        + (alike(1, PASS, "pass") + alike(1, FAIL, "fail")) * 435
    )

    def review(numbers, is_wrong, is_corrected=True, **fields):
        return [
            {"question_id": n, "reviewer": "second", "grader": "human", **fields}
            | {"gold_status": "wrong" if is_wrong else "ok"}
            | ({"gold": other(items[n]["gold"])} if is_wrong and is_corrected else {})
            for n in numbers
        ]

    suspects = review(range(20, 130), True) + review(range(20), False)
    sample = review(range(150, 250), False, is_random=True)
    for name, reviews in {
        "suspects_only": suspects,
        "suspects_struck_out": review(range(20, 130), True, is_corrected=False),
        "sample_not_random": suspects + review(range(150, 250), False),
        "sample_upholds": suspects + sample,
        "sample_finds_more": suspects + sample + review(range(130, 150), True, is_random=True),
        "sample_strikes_out": suspects
        + sample
        + review(range(130, 150), True, is_corrected=False, is_random=True),
        "sample_disputes": suspects
        + sample
        + [row | {"gold_status": "disputed"} for row in review(range(130, 150), False, is_random=True)],
        "all_reviewed": suspects + review(range(130, 1000), False),
    }.items():
        write_judged(root / name, items, reviews=reviews)
    # The same, where the first golds came through a review too.
    labels = [
        {"question_id": n, "reviewer": "first", "grader": "human", "gold_status": "ok", "gold": item["gold"]}
        for n, item in enumerate(items)
    ]
    bare = [item | {"gold": None} for item in items]
    write_judged(root / "labels_contested", bare, reviews=labels + suspects)
    found = review(range(130, 150), True, is_random=True)
    write_judged(root / "labels_sampled", bare, reviews=labels + suspects + sample + found)


def write_large_panels(root):
    """Sixty members whose majority is always right; and the same answers with other labels."""
    rng, said = random.Random(2), []
    for _ in range(1000):
        answer, n_votes = rng.choice(VERDICTS), rng.randint(31, 60)
        said.append(rng.sample([answer] * n_votes + [other(answer)] * (60 - n_votes), 60))
    majorities = [max(VERDICTS, key=each.count) for each in said]
    golds = {"sixty": majorities, "sixty_relabelled": [rng.choice([*VERDICTS, None]) for _ in said]}
    for name, labels in golds.items():
        items = [{"said": each, "gold": gold} for each, gold in zip(said, labels, strict=True)]
        write_judged(root / name, items, panels={"all": [f"judge-{n}" for n in range(60)]})
    all_seven, six = ["pass"] * 7, (alike(480, [each] * 6 + [other(each)], each) for each in VERDICTS)
    items = [*next(six), *next(six), *alike(40, all_seven, "fail")]
    write_judged(root / "uneven_band", items, panels={"all": [f"judge-{n}" for n in range(7)]})


def write_renamed(root, seed):
    """One random collection under two sets of names: ties, refusals, gaps and mixed grades."""
    rng = random.Random(seed)
    texts = ["Alder Birch", "Alder", "Birch", "It is Alder.", "Cedar", "Maple", "I don't know", None]
    questions, answers = [], []
    for number in range(rng.randint(70, 120)):
        is_choice, is_labelled = number % 2, rng.random() < 0.8
        form = {"task_class": "choice", "n_options": 3} if is_choice else {"task_class": "open"}
        gold = (rng.choice("ABC") if is_choice else "Alder") if is_labelled else None
        questions.append({"question_id": number, "gold": gold, "category": rng.choice("xy"), **form})
        for model in range(7):
            grade = rng.choice(["correct", "incorrect"]) if is_labelled and not is_choice else None
            answer = rng.choice("ABC" if is_choice else texts)
            if rng.random() < 0.98:
                answers.append({"question_id": number, "model": model, "answer": answer, "grade": grade})
    panels = {f"of-{size}": rng.sample(range(7), size) for size in (2, 3, 4, 6)}
    for side, names in (("named", list("abcdefg")), ("renamed", rng.sample("abcdefg", 7))):
        write_collection(
            root / f"{side}-{seed}",
            questions,
            rng.sample([row | {"model": names[row["model"]]} for row in answers], len(answers)),
            panels={name: rng.sample([names[n] for n in each], len(each)) for name, each in panels.items()},
            pool="pool",
        )


def write_all(root):
    write_habits(root)
    write_reviewed(root)
    write_large_panels(root)
    for seed in range(N_RENAMED):
        write_renamed(root, seed)
