"""Small simulated collections for the check: a sound one, and others that each differ from it in one way."""

import random
from dataclasses import dataclass, field

from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import write_csv, write_jsonl

LETTERS = "ABCD"
ACCURACY = {"ann": 0.8, "bob": 0.7, "cy": 0.7, "dee": 0.7, "eve": 0.65, "fay": 0.6}
MARKUP = "<script>alert('$x')</script> [bold] `|`"


@dataclass
class Draft:
    """Questions by id, and answers by question id and model."""

    questions: dict = field(default_factory=dict)
    answers: dict = field(default_factory=dict)
    panels: dict = field(default_factory=lambda: {"first": ["ann", "bob", "cy"], "second": ["dee", "eve"]})

    def ask(self, numbers, week=0, accuracy=ACCURACY, scale=1.0):
        """Each week the models answer afresh."""
        for number in numbers:
            qid, gold = f"q{number}", LETTERS[number % 4]
            options = [f"option {letter}{number}" for letter in LETTERS]
            self.questions[qid] = {"task_class": "quiz", "question": f"Question {number}?"}
            self.questions[qid] |= {"options": options, "gold": gold}
            for model, share in accuracy.items():
                rng = random.Random(f"{number} {model} {week}")
                is_right = rng.random() < share * scale
                self.answers[qid, model] = {
                    "answer": gold if is_right else rng.choice(LETTERS.replace(gold, ""))
                }
        return self

    def change_answers(self, model, change, first=None):
        for qid in list(self.questions)[:first]:
            self.answers[qid, model] = change(qid) if callable(change) else dict(change)
        return self

    def change_questions(self, change, first=None):
        for qid in list(self.questions)[:first]:
            self.questions[qid] |= change(self.questions[qid]) if callable(change) else change
        return self

    def drop_answers(self, models, first=None):
        for qid in list(self.questions)[:first]:
            for model in models:
                del self.answers[qid, model]
        return self

    def seat(self, **panels):
        self.panels = panels
        return self

    def wrong(self, qid, step=1):
        return LETTERS[(LETTERS.index(self.questions[qid]["gold"]) + step) % 4]


def sound(week=0, **changes):
    return Draft().ask(range(240), week, ACCURACY | changes)


def _unresolved():
    draft = sound().change_questions({"options": None, "gold": "Victoria Harbour"})
    for model in ACCURACY:
        draft.change_answers(
            model, lambda qid, model=model: {"answer": f"{model} {qid}", "grade": "incorrect"}
        )
    return draft.change_answers("fay", lambda qid: {"answer": "Victoria Station"}, first=60)


def _coded(**fields):
    """Open form, where each option is a list."""
    draft = sound().change_questions(lambda q: {"options": None, "gold": f"[{ord(q['gold'])}, 0]", **fields})
    for row in draft.answers.values():
        row["answer"] = f"[{ord(row['answer'])}, 0]"
    return draft


def _contradicted():
    draft = sound()
    return draft.change_answers("fay", lambda qid: {"answer": draft.wrong(qid), "grade": "correct"}, first=20)


def _copied(name, wrong_step=0):
    """bob answers as `name` does, or else errs on the same questions with other answers."""
    draft = sound()

    def copy(qid):
        answer = draft.answers[qid, name]["answer"]
        if answer == draft.questions[qid]["gold"] or not wrong_step:
            return {"answer": answer}
        return {"answer": draft.wrong(qid, 2 if answer == draft.wrong(qid) else 1)}

    return draft.change_answers("bob", copy)


def _herded():
    """dee and eve are right exactly where they were, but their wrong answers are now the same."""
    draft = sound()
    for (qid, model), row in draft.answers.items():
        if model in ("dee", "eve") and row["answer"] != draft.questions[qid]["gold"]:
            row["answer"] = draft.wrong(qid)
    return draft


def _shuffled(moves_gold):
    draft, turned = sound(), dict(zip(LETTERS, reversed(LETTERS), strict=True))
    for (qid, _), row in draft.answers.items():
        if int(qid[1:]) < 30:
            row["answer"] = turned[row["answer"]]
    return draft.change_questions(
        lambda q: {"options": q["options"][::-1], "gold": turned[q["gold"]] if moves_gold else q["gold"]},
        first=30,
    )


def _marked_up():
    draft = sound().change_answers("fay", {"answer": "A"}).change_questions({"task_class": MARKUP})
    draft.answers = {
        (qid, MARKUP if model == "fay" else model): row for (qid, model), row in draft.answers.items()
    }
    return draft


def _resaved():
    return sound().change_questions(
        lambda q: {
            "question": f" {q['question']}\r\n".replace(" ", "\u00a0 "),
            "gold": q["options"][LETTERS.index(q["gold"])],
        }
    )


def _judged(week, share_good=0.7, flips=()):
    """Four judges pass or fail each week's own items. Only week 0 has labels."""
    draft, rng = Draft().seat(all=["ann", "bob", "cy", "dee"]), random.Random(week)
    for number in range(400):
        qid, is_bad = f"{week}-{number}", rng.random() > share_good
        draft.questions[qid] = {"task_class": "review", "options": ["pass", "fail"]}
        draft.questions[qid]["gold"] = None if week else "AB"[is_bad]
        for model in draft.panels["all"]:
            is_wrong = (rng.random() < 0.12) != (rng.random() < dict(flips).get(model, 0))
            draft.answers[qid, model] = {"answer": "AB"[is_bad != is_wrong]}
    return draft


_OTHERS = range(1000, 1240)
PLANTED = {
    "sound": sound,
    # Fitness.
    "missing": lambda: sound().drop_answers(["fay"], first=12),
    "some-errors": lambda: sound().change_answers("fay", {"status": "error"}, first=24),
    "member-down": lambda: sound().change_answers("eve", {"status": "error"}),
    "unparsed": lambda: sound().change_answers("fay", {"answer": "Hmm, well."}, first=200),
    "unresolved": _unresolved,
    "constant": lambda: sound().change_answers("fay", {"answer": "B"}),
    "refusing": lambda: sound().change_answers("fay", {"answer": "I don't know."}),
    "copied": lambda: _copied("ann"),
    "flawless": lambda: sound(ann=1, bob=1),
    "one-gold": lambda: sound().change_questions({"gold": "C"}),
    "duplicates": lambda: sound().change_questions({"question": "Same?", "options": list("wxyz")}, first=3),
    "tiny": lambda: Draft().ask(range(6)),
    "unlabelled": lambda: sound().change_questions({"gold": None}),
    "alone": lambda: Draft().ask(range(240), accuracy={"ann": 0.8}).seat(),
    "apart": lambda: (
        Draft()
        .ask(range(240), accuracy={"ann": 0.8})
        .ask(range(240, 480), accuracy={"bob": 0.8})
        .change_questions({"task_class": "other"}, first=240)
        .seat(pair=["ann", "bob"])
    ),
    "untyped": _coded,
    "typed": lambda: _coded(answer_type="exact"),
    "contradicted": _contradicted,
    "other-field": lambda: sound().change_questions({"answer_type": "multipleChoice"}, first=3),
    "marked-up": _marked_up,
    # Drift.
    "asked-again": lambda: sound(week=1),
    "other-questions": lambda: Draft().ask(_OTHERS),
    "half-shared": lambda: Draft().ask(range(120, 360), week=1),
    "resaved": _resaved,
    "weak": lambda: sound(ann=0.3),
    "weak-on-others": lambda: Draft().ask(_OTHERS, accuracy=ACCURACY | {"ann": 0.3}),
    "weak-on-added": lambda: sound().ask(_OTHERS, accuracy=ACCURACY | {"ann": 0.3}),
    "harder-added": lambda: sound().ask(_OTHERS, scale=0.5),
    "harder-only": lambda: Draft().ask(_OTHERS, scale=0.5),
    "correlated": lambda: _copied("cy", wrong_step=1),
    "herded": _herded,
    "reworded": lambda: sound().change_questions({"question": "Another?"}, first=1),
    "new-options": lambda: sound().change_questions({"options": list("wxyz")}, first=2),
    "new-gold": lambda: sound().change_questions({"gold": "D"}, first=3),
    "shuffled": lambda: _shuffled(moves_gold=True),
    "shuffled-badly": lambda: _shuffled(moves_gold=False),
    "renamed-weak": lambda: sound(ann=0.3).change_questions({"task_class": "exam"}),
    "renamed-others": lambda: Draft().ask(_OTHERS).change_questions({"task_class": "exam"}),
    "split": lambda: sound().change_questions({"task_class": "exam"}, first=100),
    "second-task": lambda: Draft().ask(_OTHERS).change_questions({"task_class": "exam"}).ask(range(240)),
    "member-gone": lambda: (
        sound().drop_answers(["cy", "fay"]).seat(first=["ann", "bob"], second=["dee", "eve"])
    ),
    "reseated": lambda: sound().seat(first=["ann", "bob", "fay"], renamed=["dee", "eve"]),
    "judged": lambda: _judged(0),
    "week": lambda: _judged(1),
    "week-inverted": lambda: _judged(1, flips={"bob": 1}),
    "week-careless": lambda: _judged(1, flips={"cy": 0.3}),
    "week-of-worse-items": lambda: _judged(1, share_good=0.35),
    "week-stuck": lambda: _judged(1).change_answers("ann", {"answer": "B"}),
    "automatic": lambda: sound().seat(),
    "automatic-again": lambda: sound(week=2).seat(),
}


def plant(name, folder, /, **manifest):
    draft = PLANTED[name]()
    write_jsonl(folder / "questions.jsonl", ({"question_id": qid, **q} for qid, q in draft.questions.items()))
    write_jsonl(
        folder / "answers" / "answers.jsonl",
        ({"question_id": qid, "model": model, **row} for (qid, model), row in draft.answers.items()),
    )
    if draft.panels:
        seats = (
            {"panel": panel, "model": model} for panel, models in draft.panels.items() for model in models
        )
        write_csv(folder / "panels.csv", ["panel", "model"], seats)
    seal(folder, **manifest)
    return folder
