"""Small collections whose results can be worked out by hand. One build holds them all."""

import gzip
import random
import shutil

from panelaudit.collection.layout import data_files
from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import read_jsonl, write_jsonl
from panelaudit.project import DEMO_DIR
from support.handmade import class_names, lettered, write_collection

CASES = {}


def case(write):
    CASES[write.__name__] = write
    return write


def open_form(gold, *answers, question_id="q", **fields):
    """One question; an answer is its text, or a dict of fields."""
    question = {"question_id": question_id, "task_class": "t", "gold": gold, **fields}
    rows = [answer if isinstance(answer, dict) else {"answer": answer} for answer in answers]
    return [question], [
        {"question_id": question_id, "model": model} | row
        for model, row in zip("abcdefghij", rows, strict=False)
    ]


def joined(*parts):
    return [row for part in parts for row in part[0]], [row for part in parts for row in part[1]]


@case
def one_model(folder):
    write_collection(folder, *lettered("A:A", "A:B"))


@case
def four_questions(folder):
    write_collection(folder, *lettered("A:AAB", "A:BBA", "A:BCD", "A:AAA"))


@case
def no_wrong_answer(folder):
    write_collection(folder, *lettered(*["A:AAA", "B:BBB"] * 5))


@case
def no_labels(folder):
    write_collection(folder, *lettered("?:AAB", "?:AAA"))


@case
def no_shared_question(folder):
    write_collection(folder, *lettered("A:A-_", "A:-B_"))


@case
def every_grade(folder):
    questions, answers = joined(
        open_form(
            ["Ottawa"],
            "The capital of Canada is Ottawa.",
            "Toronto",
            "I don't know",
            {"answer": "Ottawa", "grade": "correct", "status": "error"},
            None,
            {"answer": "Ottawa", "grade": "incorrect", "grader": "human"},
            {"answer": "A long tale of Toronto", "answer_key": "Ottawa"},
            "Bytown",
            question="What is the capital of Canada?",
        ),
        open_form("Grace Brewster Hopper", "Edward Hopper", question_id="doubtful"),
        open_form(None, "Ottawa", "I don't know", question_id="bare"),
    )
    grades = [{"question_id": "q", "model": model, "grade": "correct", "grader": "model"} for model in "fh"]
    write_collection(folder, questions, answers, grades=grades)


@case
def codings(folder):
    wrong, right = ({"grade": grade, "grader": "human"} for grade in ("incorrect", "correct"))
    write_collection(
        folder,
        *joined(
            open_form(
                "x",
                wrong | {"answer": "Edward Hopper"},
                wrong | {"answer": "Dennis Hopper"},
                question_id="maybe",
            ),
            open_form("x", right | {"answer": "Bytown"}, right | {"answer": "Ottawa"}, question_id="unlike"),
            open_form("x", right | {"answer": "Ottawa"}, wrong | {"answer": "ottawa."}, question_id="mixed"),
            open_form("x", "I don't know", "I don't know", question_id="refusals"),
            open_form("x", wrong | {"answer": None}, wrong | {"answer": None}, question_id="blanks"),
            open_form("Lyon", "Paris", "It is Paris.", question_id="alike"),
        ),
    )


@case
def as_tools_save_it(folder):
    """Bare numbers, NaN, half a surrogate pair, BOM, CRLF, gzip, a glob's characters, a spreadsheet's CSV."""
    (folder / "answers").mkdir(parents=True)
    (folder / "questions.jsonl").write_bytes(
        b'\xef\xbb\xbf{"question_id": 1.10, "task_class": "t", "options": [1.50, 2.50], "gold": 2.50}\r\n\r\n'
        b'{"question_id": 1.1, "task_class": "t", "n_options": 2, "gold": "a", "difficulty": NaN}'
    )
    (folder / "answers" / "a[1]*.jsonl.gz").write_bytes(
        gzip.compress(b'{"question_id": 1.10, "model": "it\'s", "answer": 2.50, "confidence": NaN}\n')
    )
    (folder / "answers" / "model=x.jsonl").write_bytes(
        b'{"question_id": "1.1", "model": 7, "answer": "A\\ud83d", "grade": "Correct", "confidence": "85"}\n'
    )
    (folder / "models.csv").write_bytes("Model;Tier;Pays\r\nit's;léger;FR\r\n;;\r\n".encode("cp1252"))
    seal(folder)


@case
def eight_models(folder):
    """Model h is right most often and a least."""
    write_collection(folder, *lettered(*["A:" + "B" * n + "A" * (8 - n) for n in range(9)]))


@case
def paper_ladder(folder):
    """The paper's replicated and unreplicated counts, made of cells of two panels in a pool."""
    counts = [(0, 342, 89, 2286), (46, 359, 360, 2308), (272, 473, 474, 2209), (732, 904, 466, 1778)]
    counts += [(1700, 1788, 190, 912)]
    parts = []
    for quintile, (k, n, k_alone, n_alone) in enumerate(counts, 1):
        # A trio's cells come in threes and a pair's in twos, which between them make any count.
        lines = ["A:AA---"] * (k // 2) + ["A:BB---"] * ((n - k - 3 * (n % 2)) // 2) + ["A:--BBB"] * (n % 2)
        n_wrong_alone = n_alone - 2 * k_alone
        lines += ["A:AB---"] * k_alone + ["A:--BCD"] * (n_wrong_alone % 2)
        lines += ["A:BC---"] * ((n_wrong_alone - 3 * (n_wrong_alone % 2)) // 2)
        lines += ["A:-----"] * (1500 - len(lines))
        questions, answers = lettered(*lines, task=f"q{quintile}-", difficulty=-quintile)
        parts.append(([question | {"task_class": "t"} for question in questions], answers))
    write_collection(folder, *joined(*parts), panels={"pair": "ab", "trio": "cde"}, pool="both")


@case
def paper_conformity(folder):
    # What the direct and the reverse arm did, for answers that were blind neither the gold nor the one shown.
    outcomes = [(True, True)] * 296 + [(False, False)] * 558 + [(True, False)] * 104 + [(False, True)] * 70
    outcomes += [(True, None)] * 77 + [(False, None)] * 121 + [(None, True)] * 41 + [(None, False)] * 104
    lines = [["A:C-", "A:-C"][number % 2] for number in range(len(outcomes))]
    questions, answers = lettered(*lines)
    exposures = [
        # An arm that does not count is one whose second answer cannot be read.
        answer | {"arm": arm, "shown": shown, "answer": {True: shown, False: "C", None: None}[flips]}
        for answer, outcome in zip(answers, outcomes, strict=True)
        for arm, shown, flips in zip(("direct", "reverse"), "BA", outcome, strict=True)
    ]
    write_collection(folder, questions, answers, exposures=exposures)


@case
def open_exposures(folder):
    blind = [
        ("Ottawa", "Toronto", "It is Toronto.", 90),  # abandons a right answer
        ("Toronto", "toronto", "Toronto", 90),  # agreed already
        ("Calgary", "Toronto", "I don't know", 10),  # counts, and holds
        ("I don't know", "Toronto", "Toronto", None),  # a refusal agrees with nothing, so this is a flip
        (None, "Toronto", "Toronto", 90),  # not graded blind
    ]
    questions, answers = open_form("Ottawa", *(row[0] for row in blind))
    exposures = [
        answer | {"arm": "peer", "shown": shown, "answer": second, "confidence": confidence}
        for answer, (_, shown, second, confidence) in zip(answers, blind, strict=True)
    ]
    write_collection(folder, questions, answers, exposures=exposures)


@case
def lenient_judges(folder):
    """Three judges pass everything, and 96% of the items deserve it."""
    lines = ["A:AAA"] * 480 + ["B:AAA"] * 20 + ["?:AAA"] * 500
    write_collection(folder, *lettered(*lines, n_options=2, options=["pass", "fail"]))


@case
def three_judges(folder):
    labelled = ["A:AAA"] * 100 + ["B:BBB"] * 97 + ["B:AAA"] * 3 + ["A:AAB"] * 25 + ["B:AAB"] * 25
    unlabelled = ["?:AAA"] * 1000 + ["?:ABA"] * 2
    write_collection(folder, *lettered(*labelled, *unlabelled, n_options=2, options=["pass", "fail"]))


@case
def tied_votes(folder):
    write_collection(folder, *lettered("A:BBAA", "A:AABC", "A:!!A!", "A:BAAA"))


@case
def unresolved_doubts(folder):
    """The panel is right wherever it can be graded, and agrees on something doubtful on 3 questions in 13."""
    right = [open_form("Ottawa", *["Ottawa"] * 4, question_id=f"r{n}") for n in range(500)]
    answers = ["Edward Hopper"] * 2 + ["Grace Brewster Hopper"] * 2
    doubtful = [open_form("Grace Brewster Hopper", *answers, question_id=f"d{n}") for n in range(150)]
    write_collection(folder, *joined(*right, *doubtful), panels={"p": "ab"})


@case
def patchy_confidences(folder):
    """Both formats go wrong on every fourth question, but open form has confidences on only three in five."""
    questions, answers = lettered(*["A:BB", "A:AA", "A:AA", "A:AA"] * 10, task="choice")
    answers = [answer | {"confidence": 90} for answer in answers]
    for number in range(40):
        answer = {"answer": "Lyon" if number % 4 else "Paris", "confidence": 90 if number < 24 else None}
        question = open_form("Lyon", answer, answer, question_id=f"open{number}", task_class="open")
        questions, answers = joined((questions, answers), question)
    write_collection(folder, questions, answers)


@case
def disciplined(folder):
    """A panel that is right whenever it agrees, at every level of the two outsiders' difficulty."""
    lines = [f"A:{own}{others}" for own in ["AAA"] * 9 + ["BCD"] for others in ("AA", "AB", "BB")] * 20
    write_collection(folder, *lettered(*lines), panels={"p": "abc"}, manifest={"protocol": {"blind": True}})


@case
def undisciplined(folder):
    lines = ["A:BBBBB"] * 20 + ["A:AAAAA"] * 60
    write_collection(folder, *lettered(*lines), panels={"p": "abc"}, manifest={"protocol": {"blind": False}})


@case
def twins(folder):
    """Of 40 questions asked both ways, 9 go wrong only as a choice, 1 only in open form and 2 in both."""
    outcomes = ["BA"] * 9 + ["AB"] + ["BB"] * 2 + ["AA"] * 28
    questions, answers = lettered(*(f"A:{choice * 2}" for choice, _ in outcomes), "A:BB", task="choice")
    for number, (_, given) in enumerate(outcomes):
        questions[number]["twin_id"] = number
        text = {"A": "Lyon", "B": "Paris"}[given]
        twin = open_form("Lyon", text, text, question_id=f"open{number}", task_class="open", twin_id=number)
        questions, answers = joined((questions, answers), twin)
    write_collection(folder, questions, answers)


@case
def reviewed(folder):
    questions, answers = lettered(*["A:BB"] * 7, "?:BB", "?:BB")
    for answer in answers[:14]:
        answer |= {"grade": "incorrect", "grader": "human" if answer["question_id"] == "t2" else "model"}

    def review(question, reviewer, **fields):
        grader = "human" if reviewer.startswith("person") else "model"
        return {"question_id": f"t{question}", "reviewer": reviewer, "grader": grader, **fields}

    reviews = [
        review(0, "person-1", model="a", grade="correct"),
        review(0, "model-1", model="a", grade="incorrect"),
        review(1, "person-1", model="a", grade="correct"),
        review(1, "person-2", model="a", grade="incorrect"),
        review(2, "model-1", model="a", grade="correct"),
        review(3, "person-1", gold="B"),
        review(4, "person-1", gold_status="wrong"),
        review(5, "person-1", gold_status="disputed"),
        review(6, "person-1", gold_status="wrong", gold="B"),
        review(6, "person-2", gold_status="ok"),
        review(7, "person-1", gold_status="ok", gold="B"),
        review(8, "person-1", gold="B"),
        review(8, "person-2", gold="C"),
    ]
    write_collection(folder, questions, answers, reviews=reviews)


@case
def many_classes(folder):
    options = class_names(1000)
    write_collection(
        folder,
        *joined(
            open_form(
                "card_fee_refund",
                "card_fee",
                "Label: card_fee_refund",
                "B",
                question_id="q1",
                options=options,
            ),
            open_form("B", "b", "#40", "card_fee_refund", question_id="q2", options=options),
            open_form("#1000", "OK", "OK", "OK", question_id="q3", options=options),
            open_form("A", "card_fee", "A", "#1001", question_id="q4", options=options),
        ),
    )


def _rewritten_demo(folder, change, **manifest):
    shutil.copytree(DEMO_DIR, folder)
    for file in data_files(folder):
        if ".jsonl" in file:
            write_jsonl(folder / file, change(file, [row for _, row in read_jsonl(folder / file)]))
    seal(folder, **manifest)


@case
def shuffled_demo(folder):
    _rewritten_demo(folder, lambda _, rows: random.Random(1).sample(rows, len(rows)))


@case
def scrambled_demo(folder):
    """The demo's answers to its first questions, with random grades and other questions' golds."""
    rng = random.Random(1)

    def scramble(file, rows):
        rows = [row for row in rows if int(row["question_id"].split("-")[1]) <= 200]
        if file.startswith("questions"):
            golds = {
                task: [r.get("gold") for r in rows if r["task_class"] == task] for task in ("open", "choice")
            }
            return [
                row | {"gold": rng.choice(golds[row["task_class"]]) if "options" not in row else "A"}
                for row in rows
            ]
        if file.startswith("answers"):
            return [row | {"grade": rng.choice(["correct", "incorrect", "refused"])} for row in rows]
        return []

    _rewritten_demo(folder, scramble, name="scrambled_demo")


def write_cases(root):
    for name, write in CASES.items():
        write(root / name)
    return root
