import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from panelaudit import Policy
from panelaudit.cli import main
from panelaudit.collection.rows import write_jsonl
from panelaudit.decide import RulesChangedWarning
from panelaudit.decide.ballots import read_ballots
from panelaudit.decide.calibration import Calibration
from panelaudit.decide.cases import make_case
from panelaudit.decide.examples import Example, Labelled
from panelaudit.errors import DataError
from panelaudit.simulate import Task
from support.routing import MEMBERS, simulated_examples

QUESTION = {"question_id": "q", "options": ["Paris", "Lyon", "Nice", "Metz"], "category": "history"}


def calibrated(folder, task, scouts=()):
    examples = simulated_examples(folder / "c", task, scouts)
    Calibration(Labelled("c", task.task_class, "all", examples)).policy(0.1).save(folder / "policy.json")
    return folder / "policy.json"


@pytest.fixture(scope="module")
def choice_file(tmp_path_factory):
    return calibrated(tmp_path_factory.mktemp("choice"), Task(1500, n_options=4), ["m04"])


@pytest.fixture(scope="module")
def open_file(tmp_path_factory):
    return calibrated(tmp_path_factory.mktemp("open"), Task(600))


def said(*texts):
    return {f"m0{i}": {"answer": text, "confidence": 95} for i, text in enumerate(texts, 1)}


def test_agreement_is_certified_in_any_spelling(choice_file):
    decision = Policy.load(choice_file).decide(QUESTION, said("b", "The answer is (B).", "Lyon", "B"))
    assert (decision.decision, decision.answer, decision.votes) == ("certify", "B", 3)


def test_what_is_escalated_whatever_the_score(choice_file):
    agreed = said(*"BBBB")
    cases = [
        (QUESTION, {**agreed, "m02": None}, "no readable answer from m02"),
        (QUESTION, {**agreed, "m02": {"answer": "B", "status": "error"}}, "no readable answer from m02"),
        (QUESTION, said("B", "B"), "no readable answer from m03"),
        (QUESTION, said(*"ABCA"), "no answer leads with two votes"),
        (QUESTION, said(*["I don't know"] * 4), "every member refused"),
        (QUESTION, said(*"BBB"), "no readable answer from the scout m04"),
        (QUESTION, {**agreed, "m01": "B"}, "no confidence from m01"),
        (
            {**QUESTION, "category": "new"},
            agreed,
            "the score was fitted on no question of the category 'new'",
        ),
        (
            {"n_options": 2, "category": "history"},
            agreed,
            "the score was fitted on no question with 2 options",
        ),
        ({**QUESTION, "task_class": "x"}, agreed, "the policy is for the task class 'choice', not 'x'"),
        ("Which city?", agreed, "the policy is for questions with options"),
    ]
    lenient = Policy.load(choice_file).model_copy(update={"threshold": 0})
    decisions = lenient.decide_many(case[:2] for case in cases)
    assert [(made.decision, made.reason) for made in decisions] == [("escalate", case[2]) for case in cases]


def test_many_questions_are_decided_as_each_is_alone(choice_file, open_file, monkeypatch):
    monkeypatch.setattr("panelaudit.decide.policy._CASES_AT_ONCE", 7)
    changes = [{}, {}, {"category": "new"}, {"task_class": "x"}, {"options": QUESTION["options"][::-1]}]
    doubting = said(*"BBBB") | {"m01": {"answer": "B", "confidence": 5}}
    choices = [(QUESTION | change, answers) for answers in (said(*"BBBB"), doubting) for change in changes]
    # Which of two wordings the panel gives is drawn by the question's id.
    wordings = [({"question": "Who?"}, said("Ada Lovelace", "Lovelace", "Ada Lovelace"))] * 8
    for file, cases in ((choice_file, choices), (open_file, wordings)):
        policy = Policy.load(file)
        named = [
            (question | {"question_id": f"q{at}"}, answers) for at, (question, answers) in enumerate(cases)
        ]
        assert policy.decide_many(named) == [policy.decide(*case) for case in named]


def policy_for(*rows):
    """Calibrated on right and unanimous answers to questions with these fields, in turn."""
    cases = [make_case({"question_id": i, **rows[i % len(rows)]}, said(*"777")) for i in range(120)]
    examples = [Example(ballot, True) for ballot in read_ballots(cases, MEMBERS)]
    return Calibration(Labelled("c", "t", "all", examples)).policy(0.1)


@pytest.mark.parametrize("answer_type", ["number", "math"])
def test_a_tolerance_wider_than_any_calibrated_is_escalated(answer_type):
    typed = {"answer_type": answer_type}
    exact = policy_for(
        typed, {"answer_type": "math" if answer_type == "number" else "number", "tolerance": 1000}
    )
    made = exact.decide(typed | {"tolerance": 1000}, said("10", "500", "900"))
    assert (made.decision, made.reason) == (
        "escalate",
        "the score was fitted on no question with a tolerance above 0",
    )
    assert exact.decide(typed | {"tolerance": 0}, said(*"777")).is_certified
    varied = policy_for(*(typed | {"tolerance": tolerance} for tolerance in range(50)))
    decisions = varied.decide_many((typed | {"tolerance": each}, said(*"777")) for each in (0.5, 49, 49.5))
    assert [made.is_certified for made in decisions] == [True, True, False]


@pytest.mark.parametrize(
    ("rows", "is_certified"),
    [
        ([{"answer_type": "number"}], False),
        ([{"answer_type": "number"}, {"answer_type": "number"}, {"answer_type": "numeric"}], False),
        ([{}], False),
        ([{"answer_type": "person"}], True),
        ([{"options": ["7", "8"]}], True),
    ],
)
def test_an_unknown_answer_type_passes_only_where_it_is_read_as_calibrated(rows, is_certified):
    made = policy_for(*rows).decide(rows[0] | {"answer_type": "numeric"}, said(*"777"))
    assert made.is_certified == is_certified
    assert is_certified or made.reason == "the answer type 'numeric' is none of text, number, math, exact"


def test_an_older_text_policy_still_ignores_an_unknown_answer_type():
    stored = policy_for({}).model_dump()
    del stored["scope"]["has_other_types"], stored["scope"]["readings"]
    assert Policy.model_validate(stored).decide({"answer_type": "numeric"}, said(*"777")).is_certified


def test_open_form_uses_the_string_rules_without_dbt(open_file):
    answers = said("The capital of Canada is Ottawa.", "**Ottawa**", "Ottawa, Ontario")
    question = {"question": "What is the capital of Canada?", "category": "history"}
    service = (
        "import sys; from panelaudit import Policy;"
        f"made = Policy.load(sys.argv[1]).decide({question}, {answers});"
        "print(made.decision, made.answer, {'dbt', 'scipy.optimize'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", service, open_file], text=True)
    assert printed == "certify Ottawa, Ontario set()\n"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "has format 3"),
        ({"threshold": None}, "threshold: "),
        ({"score": {"intercept": 0, "weights": {"votes:3": "high"}}}, "score.weights.votes:3: "),
    ],
)
def test_a_damaged_policy_is_refused(choice_file, tmp_path, change, cause):
    (tmp_path / "p.json").write_text(json.dumps(json.loads(choice_file.read_text()) | change))
    with pytest.raises(DataError, match=cause):
        Policy.load(tmp_path / "p.json")


def test_other_string_rules_are_noticed(open_file, tmp_path):
    Policy.load(open_file).model_copy(update={"rules": "older"}).save(tmp_path / "p.json")
    with pytest.warns(RulesChangedWarning):
        Policy.load(tmp_path / "p.json")


def route(policy, questions, answers):
    return CliRunner().invoke(
        main, ["route", str(policy), "--questions", str(questions), "--answers", str(answers)]
    )


def route_rows(policy, folder, questions, answers):
    write_jsonl(folder / "q.jsonl", questions)
    write_jsonl(folder / "a.jsonl", answers)
    return route(policy, folder / "q.jsonl", folder / "a.jsonl")


def test_route_repeats_the_calibrations_decisions_without_a_warning(choice_file):
    folder = choice_file.with_name("c")
    result = route(choice_file, folder / "questions.jsonl", folder / "answers" / "answers.jsonl")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["question_id"] for line in lines] == [f"choice-{number}" for number in range(1, 1501)]
    share = sum(line["decision"] == "certify" for line in lines) / len(lines)
    assert share == pytest.approx(Policy.load(choice_file).calibration.coverage, abs=0.03)
    assert "Warning" not in result.stderr


def test_route_warns_when_the_votes_have_moved(choice_file, tmp_path):
    questions = [{**QUESTION, "question_id": number} for number in range(60)]
    answers = [
        {"question_id": str(number), "model": model, "answer": letter}
        for number in range(60)
        for model, letter in zip(MEMBERS, "ABC", strict=True)
    ]
    result = route_rows(choice_file, tmp_path, questions, answers)
    assert result.exit_code == 0
    assert "1 vote in 100%" in result.stderr
    assert "no row from m04" in result.stderr


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"question_id": "other", "model": "m02"}, "the question 'other' is not in"),
        ({"question_id": "q", "model": "m01"}, "'m01' answers this question twice"),
        ({"question_id": "q"}, "`model` is missing"),
        ({"question_id": "q", "model": "m02", "confidence": 101}, "`confidence` is '101'"),
    ],
)
def test_route_names_a_bad_line_and_decides_nothing(choice_file, tmp_path, row, cause):
    result = route_rows(choice_file, tmp_path, [QUESTION], [{"question_id": "q", "model": "m01"}, row])
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"a.jsonl, line 2: {cause}" in result.stderr


def test_route_takes_empty_files(choice_file, tmp_path):
    result = route_rows(choice_file, tmp_path, [], [])
    assert (result.exit_code, result.stdout) == (0, "")
