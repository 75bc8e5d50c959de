"""Copies a collection with some of its gold made wrong, and scores a ranking of the suspects."""

import hashlib
import random
from collections import defaultdict

from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import read_kind, write_jsonl


def corrupt(source, target, *, rate=0.03, n_questions=None, seed=1, plausible=False):
    """Returns the ids of the questions whose gold is now another option, or another question's gold.

    A `plausible` wrong gold is one that some model gave, where any did.
    """
    rng = random.Random(seed)
    questions = list(read_kind(source, "questions"))
    questions = rng.sample(questions, min(n_questions or len(questions), len(questions)))
    golds = [question["gold"] for question in questions]
    corrupted = questions[: round(rate * len(questions))]
    given = defaultdict(list)
    for row in read_kind(source, "answers") if plausible else ():
        if row.get("answer") and row.get("grade", "incorrect") == "incorrect":
            given[row["question_id"]].append(row["answer"])
    for question in corrupted:
        mistakes = given[question["question_id"]]
        options = question.get("options") or []
        if n_options := question.get("n_options") or len(options):
            letters = [chr(ord("A") + place) for place in range(n_options)]
            names = zip(letters, options or letters, strict=True)
            rivals = [letter for letter, text in names if question["gold"] not in (letter, text)]
            mistakes = [answer for answer in mistakes if answer in rivals]
        else:
            rivals = [gold for gold in golds if gold != question["gold"]]
        question["gold"] = rng.choice(mistakes or rivals)
    kept = {question["question_id"] for question in questions}
    # Supplied grades were given against the true gold, so the rules grade every answer again.
    answers = (
        {name: row.get(name) for name in ("question_id", "model", "answer", "status")}
        for row in read_kind(source, "answers")
        if row["question_id"] in kept
    )
    write_jsonl(target / "questions.jsonl", questions)
    write_jsonl(target / "answers" / "answers.jsonl", answers)
    seal(target)
    return {str(question["question_id"]) for question in corrupted}


def rankings(connection, collection):
    """Question ids, likeliest first: by the score, by votes for the rival, and by those less the gold's."""
    rows = connection.execute(
        "select question_id, score, rank, n_rival, n_correct from suspect_gold where collection = ?",
        [collection],
    ).fetchall()
    rows.sort(key=lambda row: hashlib.md5(row[0].encode()).digest())
    orders = {
        "score": lambda row: (-row[1], row[2]),
        "votes": lambda row: -row[3],
        "margin": lambda row: row[4] - row[3],
    }
    return {name: [row[0] for row in sorted(rows, key=key)] for name, key in orders.items()}


def n_found(ranking, corrupted, top):
    return len(corrupted.intersection(ranking[:top]))
