import json
import random

import pytest

from panelaudit.collection.rows import write_jsonl
from panelaudit.decide.case_files import read_cases
from panelaudit.decide.cases import make_case
from panelaudit.errors import DataError


def test_answers_in_any_order_and_in_several_files_reach_their_questions(tmp_path):
    questions = [{"question_id": f"q{n}", "question": f"Which is {n}?"} for n in range(200, 0, -1)]
    answers = [
        {"question_id": row["question_id"], "model": model, "answer": f"{model} on {row['question']}\ud800"}
        for row in questions[1:]
        for model in ("a", "b", "outsider")
    ]
    shuffled = random.Random(1).sample(answers, len(answers))
    files = [tmp_path / "one.jsonl.gz", tmp_path / "two.jsonl"]
    write_jsonl(tmp_path / "questions.jsonl", questions)
    write_jsonl(files[0], shuffled[:250])
    write_jsonl(files[1], shuffled[250:])

    def own(question):
        voted = (row for row in answers if row["model"] != "outsider")
        return [row for row in voted if row["question_id"] == question["question_id"]]

    cases = read_cases(tmp_path / "questions.jsonl", files, {"a", "b"}, has_question=True)
    assert list(cases) == [make_case(question, own(question)) for question in questions]


def test_numbers_keep_their_spelling(tmp_path):
    (tmp_path / "q.jsonl").write_text('{"question_id": 1.10, "question": "How much?"}\n')
    (tmp_path / "a.jsonl").write_text('{"question_id": 1.10, "model": "a", "answer": 2.50}\n')
    (case,) = read_cases(tmp_path / "q.jsonl", [tmp_path / "a.jsonl"], {"a"}, has_question=False)
    assert (case.question_id, case.question.question, case.answers["a"].text) == ("1.10", None, "2.50")


def test_a_second_answer_is_reported_with_its_own_file_and_line(tmp_path):
    line = json.dumps({"question_id": "q", "model": "a", "answer": "yes"}) + "\n"
    files = [tmp_path / "one.jsonl", tmp_path / "two.jsonl"]
    files[0].write_text(line)
    files[1].write_text("\n" + line)
    write_jsonl(tmp_path / "q.jsonl", [{"question_id": "q"}])
    with pytest.raises(DataError, match="answers this question twice") as raised:
        list(read_cases(tmp_path / "q.jsonl", files, {"a"}, has_question=False))
    assert (raised.value.file, raised.value.line) == (files[1], 2)
