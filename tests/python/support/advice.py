"""Small collections with known answers, for the tests of panel search, independence and review."""

import itertools

import numpy as np
from click.testing import CliRunner

from panelaudit.cli import main
from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import read_kind, write_csv, write_jsonl
from panelaudit.simulate import Model, Panel, Settings, Task, simulate

SPREADS = {"equal": (0.6, 0.6), "middling": (0.4, 0.8), "wide": (0.15, 0.95)}
N_MODELS = (4, 8, 16)
AWKWARD_IDS = [
    "007",
    "7",
    "1.10",
    "1.1",
    "=x",
    "+1",
    "@a",
    "'007",
    "TRUE",
    "sep-2",
    "#N/A",
    'a,"b"\nc',
    " é ",
    "1e5",
]
FORMULA = '=HYPERLINK("x")'


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def write(folder, questions, answers, models=(), panels=()):
    write_jsonl(folder / "questions.jsonl", questions)
    write_jsonl(folder / "answers" / "answers.jsonl", answers)
    for name, rows in (("models", models), ("panels", panels)):
        if rows:
            write_csv(folder / f"{name}.csv", list(rows[0]), rows)
    seal(folder)


def ladder_of_models(n_models, low, high):
    return [Model(f"m{i:02}", accuracy) for i, accuracy in enumerate(np.linspace(low, high, n_models))]


def write_simulated(root):
    """Returns the simulator's truth for the collection `plain`."""

    def choice(name, models, n_questions, **settings):
        return simulate(
            root / name, Settings(models, [Task(n_questions, 4)], varied_phrasing=False, **settings)
        )

    for n_models, (spread, ends) in itertools.product(N_MODELS, SPREADS.items()):
        choice(f"independent-{n_models}-{spread}", ladder_of_models(n_models, *ends), 1500)
    for n_models in N_MODELS:
        models = [*ladder_of_models(n_models - 1, 0.4, 0.8), Model("twin", 0.6, twin_of="m01")]
        choice(f"twins-{n_models}", models, 1000, twin_rate=0.5)
    choice("lone-star", [Model("star", 0.97), *ladder_of_models(4, 0.3, 0.4)], 600)
    choice("crowd", ladder_of_models(5, 0.75, 0.75), 2000, difficulty_sd=0)

    costs = {"m00": "0.1", "m01": "0.1", "m02": "0,1", "m03": "$2", "m04": "3", "m05": "9", "m06": ""}
    priced = [
        Model(model.name, model.accuracy, {"cost": costs[model.name], "vendor": "abcdeee"[place]})
        for place, model in enumerate(ladder_of_models(7, 0.5, 0.85))
    ]
    flaws = dict.fromkeys(
        ("refusal_rate", "unparsed_rate", "error_rate", "missing_rate", "unlabelled_rate"), 0.04
    )
    simulate(root / "priced", Settings(priced, [Task(200, 4), Task(150)], decoy_rate=0.4, **flaws))

    models = ladder_of_models(6, 0.4, 0.85)
    panels = [Panel(f"first-{size}", [model.name for model in models[:size]]) for size in (2, 3, 4, 5)]
    return choice("plain", models, 400, panels=panels, decoy_rate=0.4)["choice"]


def write_nine_judges(folder):
    """Each judge misses half the questions, and each pair has φ = 0.391 on average."""
    # Unanimous questions have mean φ 1, and those split 4 to 5 have -1/9.
    patterns = [[0] * 9, [1] * 9] * 89
    rotations = [np.roll([1] * n + [0] * (9 - n), shift) for n in (4, 5) for shift in range(9)]
    patterns += rotations * 12
    judges = [f"j{judge}" for judge in range(9)]
    write(
        folder,
        [{"question_id": i, "task_class": "t", "n_options": 2, "gold": "A"} for i in range(len(patterns))],
        [
            {"question_id": i, "model": judge, "answer": "AB"[is_wrong]}
            for i, pattern in enumerate(patterns)
            for judge, is_wrong in zip(judges, pattern, strict=True)
        ],
        panels=[{"panel": "nine", "model": judge} for judge in judges],
    )


def write_clones(folder):
    """Four copies of one model among eight others as good, and questions that only some of them answer."""
    clones, others = [f"clone{i}" for i in range(4)], [f"m{i:02}" for i in range(8)]
    models = [Model("clone0"), *(Model(name, twin_of="clone0") for name in clones[1:]), *map(Model, others)]
    simulate(folder, Settings(models, [Task(600, 4)], twin_rate=1, varied_phrasing=False))
    planted = {
        "four-clones": {"B": clones, "A": others[7:]},
        "three-others": {"B": others[:3], "A": others[7:]},
        "clones-against-three": {"B": clones, "A": others[:3]},
    }
    questions = [
        {"question_id": name, "task_class": "choice", "n_options": 4, "gold": "A"} for name in planted
    ]
    write_jsonl(folder / "questions.jsonl", [*read_kind(folder, "questions"), *questions])
    answers = (
        {"question_id": name, "model": model, "answer": answer}
        for name, sides in planted.items()
        for answer, backers in sides.items()
        for model in backers
    )
    write_jsonl(folder / "answers" / "planted.jsonl", answers)
    seal(folder)


def write_gaps(folder):
    """`honest` and `shy*` know the same 70%. Where `honest` is wrong, each of the others shows nothing."""
    hidden = {"shy-error": {"status": "error"}, "shy-unparsed": {"answer": "?"}, "shy-missing": None}
    answers = []
    for i in range(200):
        answers.append({"question_id": i, "model": "honest", "answer": "A" if i % 10 < 7 else "B"})
        for model, fields in hidden.items():
            if shown := {"answer": "A"} if i % 10 < 7 else fields:
                answers.append({"question_id": i, "model": model, **shown})
    write(
        folder,
        [{"question_id": i, "task_class": "t", "n_options": 4, "gold": "A"} for i in range(200)],
        answers,
    )


def write_tangled(folder):
    """Open-form answers among which `same` is not transitive, with a declared panel of each size."""
    texts = ["Alder Birch", "Alder", "Birch", "Birch Alder", "Alder Cedar", "Cedar", "Maple", "I don't know"]
    rng, models = np.random.default_rng(1), list("abcdef")
    grades = ["correct", "incorrect"]
    write(
        folder,
        [{"question_id": i, "task_class": "t", "gold": "Walnut"} for i in range(700)],
        [
            {"question_id": i, "model": model, "answer": rng.choice(texts), "grade": rng.choice(grades)}
            for i in range(700)
            for model in models
        ],
        panels=[
            {"panel": f"first-{size}", "model": model} for size in range(2, 7) for model in models[:size]
        ],
    )


def write_lenient(folder, declared=("strict",)):
    """Of 40 bad items in 1,000, the `soft` judges all pass 24, and two pass 8 more. `even` passes 20."""
    forms = {
        "verdict": ({"options": ["pass", "fail"]}, "pass", "fail"),
        "score": ({"scale": [1, 5], "tolerance": 1}, "5", "1"),
        "open": ({"answer_type": "place"}, "Ottawa", "Lima"),
    }
    n_passed = {"soft0": 24, "soft1": 32, "soft2": 32, "even": 20, "strict0": 0, "strict1": 0, "strict2": 0}
    questions, answers = [], []
    for (task_class, (fields, good, bad)), i in itertools.product(forms.items(), range(1000)):
        name = {"question_id": f"{task_class}{i}"}
        questions.append({**name, "task_class": task_class, "gold": bad if i < 40 else good, **fields})
        for model, n in n_passed.items():
            passes = i < n if i < 40 else model.startswith("soft") or i % 4 > 0
            answers.append({**name, "model": model, "answer": good if passes else bad})
    panels = [{"panel": kind, "model": f"{kind}{i}"} for kind in declared for i in range(3)]
    write(folder, questions, answers, panels=panels)


def write_lenient_declared(folder):
    write_lenient(folder, ("strict", "soft"))


def write_to_review(folder):
    """A wrong gold under each awkward id, an unresolved answer, and unlabelled questions of both forms."""
    questions, answers = [], []

    def add(question_id, given, task_class="open", **fields):
        questions.append({"question_id": question_id, "task_class": task_class, **fields})
        answers.extend(
            {"question_id": question_id, "model": model, "answer": answer}
            for model, answer in zip(("=m", "02", "c"), given, strict=True)
        )

    for place, question_id in enumerate(AWKWARD_IDS):
        add(question_id, ["Ottawa"] * 3, question=f"{FORMULA} {place or chr(7)}?", gold="Toronto")
    add(
        "vague",
        ["Marie Dupont", "Marie Curie", "Marie Curie"],
        question="Who found radium?",
        gold="Marie Curie",
    )
    add("new-open", ["Secretville"] * 3, question="-5 + 0?")
    options = ["red", "green", "blue"]
    add("wrong-choice", "BBB", "choice", question="Grass?", options=options, gold="red")
    add("right-choice", "CCA", "choice", question="Sky?", options=options, gold="C")
    for i in range(30):
        add(f"new-{i}", "CCC", "choice", question=f"Colour {i}?", options=options)
    write(folder, questions, answers)
