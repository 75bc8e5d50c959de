"""Who graded in an Inspect AI log, and what they said before anyone joined or edited it."""

import pytest

from panelaudit.importers.read.logs.inspect_ai import read_judges
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from support.importing import inspect_log

QA = "model_graded_qa"
UNCHANGED = dict.fromkeys(("value", "answer", "explanation", "metadata"), "UNCHANGED")
GRADING = {"grading": []}


def said(text):
    return {"choices": [{"message": {"content": text}}]}


def span(scorer, *calls, options=None):
    """The events of a scorer that asked each (model, reply) in a span of its own inside the scorer's."""
    return [
        {"event": "span_begin", "id": scorer, "type": "scorer", "name": scorer},
        {"event": "span_begin", "id": f"in {scorer}", "parent_id": scorer},
        *(
            {"event": "model", "span_id": f"in {scorer}", "model": model, "output": said(reply)}
            for model, reply in calls
        ),
        {"event": "score", "span_id": scorer, "scorer_args": options},
    ]


def sample(scores, *spans, **fields):
    answering = {"event": "model", "span_id": "solver", "model": "s", "output": said("Blue.")}
    events = [answering, *(event for each in spans for event in each)]
    asked = {"input": "Sky?", "target": "blue", "output": said("Blue.")}
    return asked | {"scores": scores, "events": events, **fields}


def log(desk, scorers, *samples, **spec):
    numbered = [each | {"id": f"q{number}"} for number, each in enumerate(samples)]
    return desk.write("s.json", inspect_log("s", numbered, scorers=scorers, **spec))


def records(path):
    return list(read_judges(path, Settings(judges=True), Tally()))


def votes(path):
    return [(answer.model, answer.text) for answer in records(path)]


def grader(model, **fields):
    return {"name": QA, "options": {"model": model}, **fields}


def member(model=None, name=QA, **params):
    return {"type": "scorer", "name": name, "params": {"model": model, **params}}


def joined(*members):
    return [{"name": "multi_scorer", "options": {"scorers": list(members)}}]


def edited(original, **edit):
    return original | edit | {"history": [original, UNCHANGED | edit]}


def added(value):
    return {"value": value, "history": [UNCHANGED | {"value": value}]}


@pytest.fixture
def edited_log(desk):
    scores = [
        {QA: edited({"value": "I", "explanation": "Too dark."}, value="C", explanation="It is fine.")},
        {QA: edited({"value": None, "reason": "grader_failed"}, value="C")},
        {QA: edited({"value": "I"}, explanation="A remark."), "llm_check": added("C")},
        {QA: edited({"value": "C"}, value=None)},
        {QA: added("C")},
    ]
    return log(desk, [grader("j")], *map(sample, scores))


def test_an_edit_is_neither_a_vote_nor_a_label(desk, edited_log):
    assert votes(edited_log) == [("j", "incorrect"), ("j", None), ("j", "incorrect"), ("j", "correct")]
    assert records(edited_log)[0].explanation == "Too dark."
    imported = desk.imports(edited_log, "--judges")
    assert "(5); to add labels, give --questions" in " ".join(imported.output.split())
    assert not any("gold" in question for question in imported.questions.values())


def test_an_edited_score_is_a_persons_grade(desk, edited_log):
    imported = desk.imports(edited_log)
    assert imported.by("s", "grader") == {"q0": "human", "q1": "human", "q2": "model", "q4": "human"}
    assert list(imported.by("s", "grade").values()) == ["correct", "correct", "incorrect", "correct"]
    assert "a person removed the score" in imported.line_of("s")


def test_only_the_edited_part_of_a_score_is_a_persons(desk):
    score = edited({"value": {"tone": "I", "facts": "I"}}, value={"tone": "C", "facts": "I"})
    path = log(desk, [grader("j")], sample({QA: score}))
    for part, expected in (("tone", "human"), ("facts", "model")):
        assert desk.imports(path, "--force", "--metric", f"{QA}.{part}").by("s", "grader") == {"q0": expected}


def test_named_scorers_are_one_judge_each(desk):
    scorers = [grader("j"), grader("k", score_name=QA), grader("l", score_name="strict")]
    scores = {f"{QA}1": {"value": "C"}, QA: {"value": "I"}, "strict": {"value": "P"}}
    path = log(desk, scorers, sample(scores))
    assert votes(path) == [("j", "correct"), ("k", "incorrect"), ("l", "partial")]
    assert desk.imports(path, "--metric", "strict").by("s", "grader") == {"q0": "model"}


def test_a_scorer_that_never_ran_is_no_judge_and_one_that_missed_a_sample_failed(desk):
    both = {QA: {"value": "C"}, f"{QA}1": {"value": "I"}}
    path = log(desk, [grader("j"), grader("j"), grader("k")], sample(both), sample({QA: {"value": "C"}}))
    first, second = f"j [{QA}]", f"j [{QA}1]"
    assert votes(path) == [(first, "correct"), (second, "incorrect"), (first, "correct"), (second, None)]


@pytest.mark.parametrize("scorer", [{"name": QA}, grader("old")])
def test_the_model_that_was_asked_is_the_judge_after_a_rescore(desk, scorer):
    rescored = sample({QA: {"value": "I"}}, span(QA, ("new", "GRADE: I")))
    path = log(desk, [scorer], rescored, model_roles={"grader": {"model": "old"}})
    assert votes(path) == [("new", "incorrect")]


@pytest.mark.parametrize(("key", "span_name"), [(f"{QA}1", f"{QA}1"), (f"{QA}-1", QA)])
def test_an_appended_score_has_its_own_judge(desk, key, span_name):
    scores = {QA: {"value": "C"}, key: {"value": "I"}}
    both = sample(scores, span(QA, ("old", "GRADE: C")), span(span_name, ("new", "GRADE: I")))
    path = log(desk, [{"name": QA}] * 2, both, model_roles={"grader": {"model": "old"}})
    assert votes(path) == [("old", "correct"), ("new", "incorrect")]


@pytest.mark.parametrize("planned", [["j", "k"], ["k", "j"], ["old"]])
def test_a_panel_that_scored_again_keeps_its_own_votes(desk, planned):
    score = {"value": None, "metadata": {"panel": {"votes": ["C", "I"]}}}
    rescored = sample({QA: score}, span(QA, ("k", "GRADE: I"), ("j", "GRADE: C")))
    path = log(desk, [{"name": QA}], rescored, model_roles={"grader": planned})
    assert dict(votes(path)) == {"j": "correct", "k": "incorrect"}


def test_a_tasks_own_scorer_is_named_for_the_model_that_it_asks(desk):
    asked = sample({"llm": {"value": "I"}}, span("llm", ("j", "Hm."), ("j", "No.")))
    path = log(desk, [{"name": "llm"}], sample({"llm": {"value": "C"}}, span("llm")), asked)
    assert votes(path) == [("j", "incorrect")]
    assert "samples that no model graded are no items (1)" in desk.imports(path, "--judges").output


@pytest.mark.parametrize(
    "score", [{"value": ["C", "I", "C"]}, {"value": "C", "metadata": {"panel": {"votes": ["C", "I", "C"]}}}]
)
def test_a_multi_scorers_votes_go_to_its_graders_and_not_to_its_rules(desk, score):
    scorers = joined(member(name="includes"), member("j"), member("k"))
    assert votes(log(desk, scorers, sample({"multi_scorer": score}))) == [
        ("j", "incorrect"),
        ("k", "correct"),
    ]


@pytest.mark.parametrize("value", ["C", 0.5, ["C", "I"]])
@pytest.mark.parametrize("scorers", [joined(member(["j", "mute"]), member("k")), [{"name": "multi_scorer"}]])
def test_votes_that_a_reducer_lost_are_read_from_the_replies(desk, scorers, value):
    calls = [("k", "Not GRADE: C but\n**GRADE:** I"), ("mute", "GRADE: Cannot say"), ("j", "GRADE: Correct")]
    scored = sample({"multi_scorer": {"value": value, "metadata": GRADING}}, span("multi_scorer", *calls))
    assert dict(votes(log(desk, scorers, scored))) == {"j": "correct", "mute": None, "k": "incorrect"}


def test_replies_are_not_read_where_the_scorer_has_its_own_pattern(desk):
    scorers = joined(member("j", grade_pattern="SAY (.)"), member("k"))
    calls = span("multi_scorer", ("j", "GRADE: I, so SAY C"), ("k", "GRADE: C"))
    path = log(desk, scorers, sample({"multi_scorer": {"value": "C"}}, calls))
    assert votes(path) == [("multi_scorer", "correct")]


def test_a_list_with_a_vote_missing_is_given_to_nobody(desk):
    path = log(desk, joined(member("j"), member("k")), sample({"multi_scorer": {"value": ["C"]}}))
    assert votes(path) == [("j", None), ("k", None)]
    assert "does not tell whose votes" in desk.imports(path, "--judges").output
    assert "to import the graders, give --judges" in desk.refuses(path, "--force", exit_code=2)


def test_a_cascades_grader_votes_only_where_it_was_asked(desk):
    scorers = [{"name": "cascade", "options": {"first": member(name="exact"), "second": member("j")}}]
    calls = [[], [("j", "GRADE: C")], [("j", "Hm.")]]
    path = log(
        desk, scorers, *(sample({"cascade": {"value": "C"}}, span("cascade", *each)) for each in calls)
    )
    assert votes(path) == [("j", "correct"), ("j", None)]
    assert list(desk.imports(path).by("s", "grader").values())[:2] == ["string", "model"]


def test_the_judged_text_and_each_graders_reasons_are_kept(desk):
    panel = {"value": "C", "explanation": None, "metadata": {"panel": {"votes": ["C", "I"]}}}
    scores = {QA: panel, f"{QA}1": {"value": "C", "explanation": "Close enough."}}
    calls = span(QA, ("k", "attachment://1"), ("j", "It matches. GRADE: C"))
    scored = sample(scores, calls, attachments={"1": "Too short. GRADE: I"})
    answers = records(log(desk, [grader(["j", "k"]), grader("l")], scored))
    assert {answer.model: answer.explanation for answer in answers} == {
        "j": "It matches. GRADE: C",
        "k": "Too short. GRADE: I",
        "l": "Close enough.",
    }
    assert (answers[0].question.output, answers[0].question.reference) == ("Blue.", "blue")
