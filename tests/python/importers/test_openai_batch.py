import pytest

QUESTIONS = "id,question,answer\nq1,Sky?,blue\nq2,Grass?,green\nq3,Sun?,yellow\n"


def done(custom_id, content, model="gpt-x-2026-01-02", finish_reason="stop", **message):
    body = {
        "model": model,
        "choices": [{"message": {"content": content, **message}, "finish_reason": finish_reason}],
    }
    return {"custom_id": custom_id, "response": {"status_code": 200, "body": body}, "error": None}


@pytest.fixture
def questions(desk):
    return ("--questions", desk.write("questions.csv", QUESTIONS))


def test_both_kinds_of_failure_in_an_error_file(desk, questions):
    desk.write("batch/output.jsonl", [done("q2", "green", "m")])
    failures = [
        {"custom_id": "q1", "response": None, "error": {"code": "batch_expired"}},
        {"custom_id": "q3", "response": {"status_code": 429, "body": {"error": {}}}, "error": None},
        {"custom_id": "q2", "response": None, "error": {"code": "batch_expired"}},
    ]
    imported = desk.imports(desk.write("batch/errors.jsonl", failures).parent, *questions)
    assert imported.line_of("m") == "m 4 3 1 (failed call that was made again) 1/1 = 100.0% 2 failed"


def test_refusals_tool_calls_and_cut_replies(desk, questions):
    rows = [done("q1", None, "m", refusal="No."), done("q2", None, "m"), done("q3", "yell", "m", "length")]
    imported = desk.imports(desk.write("a.jsonl", rows), *questions)
    assert imported.by("m") == {"q1": None, "q2": None, "q3": "yell"}
    assert imported.by("m", "grade") == {"q1": "refused", "q2": None, "q3": None}
    assert "cut short" in imported.output


def test_the_responses_endpoint(desk, questions):
    output = [
        {"type": "reasoning"},
        {"type": "message", "content": [{"type": "output_text", "text": "blue"}]},
    ]
    row = {"custom_id": "q1", "response": {"status_code": 200, "body": {"model": "m", "output": output}}}
    assert desk.imports(desk.write("a.jsonl", [row]), *questions).by("m") == {"q1": "blue"}


def test_commentary_is_no_part_of_the_answer(desk, questions):
    def responded(custom_id, *messages):
        output = [
            {"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]}
            for phase, text in messages
        ]
        body = {"model": "m", "output": output}
        return {"custom_id": custom_id, "response": {"status_code": 200, "body": body}}

    rows = [
        responded("q1", ("commentary", "It may be red."), ("final_answer", "blue")),
        responded("q2", ("commentary", "It may be red."), (None, "green")),
        responded("q3", ("commentary", "yellow")),
    ]
    imported = desk.imports(desk.write("a.jsonl", rows), *questions)
    assert imported.by("m") == {"q1": "blue", "q2": "green", "q3": None}
    assert "no part of the answer (3)" in imported.output


def test_a_models_name_in_the_id_does_not_part_the_questions(desk, questions):
    rows = [done("gpt-x-q1", "blue"), done("q1_small", "red", "lab/small")]
    assert desk.imports(desk.write("a.jsonl", rows), *questions).of() == {
        ("q1", "gpt-x-2026-01-02"): "blue",
        ("q1", "lab/small"): "red",
    }


def test_the_input_file_holds_prompts_and_the_questions_file_wins(desk, questions):
    body = {"model": "m", "messages": [{"role": "user", "content": "Answer briefly: Sky?"}]}
    desk.write("batch/in.jsonl", [{"custom_id": "q1", "body": body}])
    folder = desk.write("batch/a.jsonl", [done("q1", "blue", "m")]).parent
    assert desk.imports(folder).questions["q1"]["question"] == "Answer briefly: Sky?"
    assert desk.imports(folder, *questions, "--force").questions["q1"]["question"] == "Sky?"


def test_ids_that_meet_no_question_are_refused(desk, questions):
    message = desk.refuses(desk.write("a.jsonl", [done("request-1", "blue")]), *questions)
    assert "'request-1'" in message and "'q1'" in message
