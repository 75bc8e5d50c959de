"""What endpoints do besides answering."""

import socket
import time
from email.utils import formatdate

import pytest

from panelaudit.collection.manifest import read_manifest
from support.chat_server import HANG_UP, Response, completion, failure
from support.studies import rows_by_key, run, snapshot, write_study

KEY = "sk-test-0123456789abcdef"


@pytest.fixture
def collect(tmp_path, server):
    def collect(*options, exit_code=0, questions=1, models=("a",), **endpoint):
        study = write_study(tmp_path, server.url, questions, models, endpoint)
        return run("collect", study, "-o", tmp_path / "out", *options, exit_code=exit_code)

    return collect


def only_answer(tmp_path):
    (answer,) = rows_by_key(tmp_path / "out", "answers").values()
    return answer


@pytest.mark.parametrize(
    "first",
    [
        failure(429),
        failure(500),
        failure(503, headers={"Retry-After": "soon"}),
        Response(b"<html>Bad gateway</html>", 502),
        Response(b""),
        Response(b'{"choices": [{"mess'),
        Response(b"\xff\xfe[1]"),
        Response({"choices": []}),
        Response({"choices": "none"}),
        Response({"choices": [{"message": None}]}),
        Response({"error": {"message": "provider down", "code": 502}}),
        completion("Answer: Ly", finish_reason="error"),
        completion("Answer: Ly", finish_reason="insufficient_system_resource"),
        completion("Answer: Ly", finish_reason="aborted"),
        failure(402, "The in-flight budget is used up", headers={"Retry-After": "0"}),
        Response([{"error": {"message": "You exceeded your current quota"}}], 429),
        HANG_UP,
    ],
)
def test_a_passing_failure_is_tried_again(tmp_path, server, collect, first):
    server.respond = lambda _: first if len(server.requests) == 1 else "Answer: Paris"
    collect()
    assert (len(server.requests), only_answer(tmp_path)["answer"]) == (2, "Paris")


def test_a_time_out_is_tried_again_and_reported(tmp_path, server, collect):
    server.respond = lambda _: time.sleep(1) or "Answer: late"
    assert "no reply within 0.05 s" in collect(timeout=0.05, retries=1, exit_code=1)
    server.respond = lambda _: "Answer: Paris"
    collect()
    assert (len(server.requests), only_answer(tmp_path)["answer"]) == (3, "Paris")


@pytest.mark.parametrize("header", ["seconds", "milliseconds", "date"])
def test_retry_after_pauses_the_whole_endpoint(server, collect, header):
    def respond(_):
        headers = {
            "seconds": {"Retry-After": "0.4"},
            "milliseconds": {"retry-after-ms": "400", "Retry-After": "0"},
            "date": {"Retry-After": formatdate(time.time() + 1.5, usegmt=True)},
        }
        return failure(429, headers=headers[header]) if len(server.requests) == 1 else "Paris"

    server.respond = respond
    collect(models=("a", "b"), retries=0, exit_code=1)
    limited, other_model = server.requests
    assert other_model.at - limited.at >= 0.4


def test_a_wait_of_hours_is_left_to_the_user(server, collect):
    server.respond = lambda _: failure(429, headers={"Retry-After": "7200"})
    assert "a wait of 120 minutes" in collect(questions=3, exit_code=1)
    assert len(server.requests) == 1


def test_retries_count_against_the_cap(server, collect):
    server.respond = lambda _: failure(500)
    assert "--max-calls was reached" in collect("--max-calls", 4, questions=9, exit_code=1)
    assert len(server.requests) == 4


def test_a_model_that_is_down_is_set_aside_and_the_others_go_on(tmp_path, server, collect):
    server.respond = lambda request: failure(500, "overloaded") if request.model == "a" else "Paris"
    output = collect(questions=20, models=("a", "b"), retries=0, exit_code=1)
    assert "a was set aside" in output
    assert "HTTP 500: overloaded" in output
    assert len(server.requests) == 8 + 20
    server.respond = lambda _: "Paris"
    collect(questions=20, models=("a", "b"))
    assert len(server.requests) == 8 + 20 + 20


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (failure(401, f"Incorrect API key provided: {KEY[:12]}***"), "the key in $TEST_KEY was refused"),
        (failure(403, f"{KEY} may not use this model"), "[key] may not use"),
        (failure(404, "model not found"), "check the model's name"),
        (failure(400, "a is not a valid model ID"), "not a valid model ID"),
        (failure(402), "out of credit"),
        (failure(429, code="insufficient_quota"), "out of credit"),
        (failure(429, type="insufficient_quota", code="credit_balance_exhausted"), "out of credit"),
        (failure(400, "Your credit balance is too low to access the Anthropic API."), "out of credit"),
        (failure(403, "Key limit exceeded"), "out of credit"),
        (Response(b"", 307, {"Location": "/elsewhere"}), "`base_url`"),
    ],
)
def test_a_wrong_key_or_name_stops_at_once(tmp_path, server, collect, monkeypatch, response, message):
    monkeypatch.setenv("TEST_KEY", KEY)
    server.respond = lambda _: response
    output = collect(questions=20, concurrency=8, api_key_env="TEST_KEY", exit_code=2)
    assert message in output
    assert len(server.requests) == 1
    assert KEY[:12] not in output + str(snapshot(tmp_path))


def test_a_server_that_is_not_running_stops_at_once(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        study = write_study(
            tmp_path, f"http://127.0.0.1:{unused.getsockname()[1]}", endpoint={"retries": 100}
        )
        assert "the connection failed" in run("collect", study, "-o", tmp_path / "out", exit_code=2)


def test_a_rejected_first_question_does_not_block_the_rest(server, collect):
    server.respond = lambda r: failure(400, "flagged") if r.prompt == server.requests[0].prompt else "Paris"
    collect(questions=4, exit_code=2)
    assert "1 call left" in collect(questions=4, exit_code=1)


def test_the_key_goes_to_its_endpoint_and_nowhere_else(tmp_path, server, collect, monkeypatch):
    assert "$TEST_KEY, which is not set" in collect(api_key_env="TEST_KEY", exit_code=2)
    monkeypatch.setenv("TEST_KEY", f"{KEY}\n")
    server.respond = lambda request: f"Answer: {request.headers['authorization']}"
    output = collect(api_key_env="TEST_KEY")
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in output + str(snapshot(tmp_path))


def test_another_services_settings_are_not_sent(server, collect, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Token: {KEY}")
    collect()
    assert KEY not in str(server.requests[0].headers)


@pytest.mark.parametrize(
    ("response", "answer", "flag"),
    [
        (completion(""), None, "empty"),
        (completion(None), None, "empty"),
        (completion("Answer: Par", "length"), None, "cut_off"),
        (completion("Answer: <your answer>"), None, "unreadable"),
        (completion("Answer: Pa\ud83dris\nConfidence: 5"), "Pa?ris", None),
        (
            completion([{"type": "thinking", "thinking": "Lyon"}, {"type": "text", "text": "Paris"}]),
            "Paris",
            "no_confidence",
        ),
    ],
)
def test_a_poor_reply_is_stored_and_not_paid_for_again(tmp_path, server, collect, response, answer, flag):
    server.respond = lambda _: response
    collect()
    stored = only_answer(tmp_path)
    assert (len(server.requests), stored["answer"], stored["flag"]) == (1, answer, flag)


def test_a_model_that_is_always_cut_off_is_stopped_until_it_has_room(server, collect):
    server.respond = lambda r: "Paris" if r.body["max_tokens"] > 10 else completion("<think>Hm", "length")
    assert "raise its `max_tokens` from 10" in collect(
        questions=20, models={"a": {"max_tokens": 10}}, exit_code=1
    )
    assert len(server.requests) == 8
    assert "cut_off" not in collect(questions=20, models={"a": {"max_tokens": 99}})


def test_a_reasoning_model_is_handled_and_the_manifest_says_so(tmp_path, server, collect):
    def respond(request):
        if request.model == "plain":
            return "Answer: Paris"
        if "max_tokens" in request.body:
            return failure(400, "'max_tokens' is not supported here. Use 'max_completion_tokens' instead.")
        if "temperature" in request.body:
            return failure(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        return completion("Answer: Paris", model="something-else", reasoning_content="Answer: Lyon")

    server.respond = respond
    collect("--max-calls", 5, questions=4, models=("thinker", "plain"), exit_code=1)
    output = collect(questions=4, models=("thinker", "plain"))
    assert len(server.requests) == 8 + 2
    assert "thinker answered at its endpoint's default temperature" in output
    assert "served as 'something-else'" in output
    manifest = read_manifest(tmp_path / "out")
    models = manifest["collector"]["models"]
    assert {name: (model["temperature"], model["thinks_aloud"]) for name, model in models.items()} == {
        "thinker": (None, True),
        "plain": (0, False),
    }
    assert manifest["protocol"] == {"blind": True}
    assert {row["answer"] for row in rows_by_key(tmp_path / "out", "answers").values()} == {"Paris"}


def test_an_endpoint_that_wants_top_p_at_temperature_0_gets_it(tmp_path, server, collect):
    refusal = failure(400, "top_p must be 1 when using greedy sampling.")
    server.respond = lambda request: "Answer: Paris" if request.body.get("top_p") == 1 else refusal
    collect(questions=3)
    assert [(each.body["temperature"], each.body.get("top_p")) for each in server.requests] == [
        (0, None),
        *[(0, 1)] * 3,
    ]
    (model,) = read_manifest(tmp_path / "out")["collector"]["models"].values()
    assert (model["temperature"], model["top_p"]) == (0, 1)


def test_a_complaint_about_one_question_does_not_drop_the_temperature(server, collect):
    server.respond = lambda _: (
        failure(400, "flagged: body temperature") if len(server.requests) == 2 else "Paris"
    )
    collect(questions=3, exit_code=1)
    assert [request.body["temperature"] for request in server.requests] == [0, 0, 0]


def without_message(reason):
    return Response({"choices": [{"index": 0, "finish_reason": reason}]})


@pytest.mark.parametrize(
    ("response", "flag"),
    [
        (completion("Answer: Par", "content_filter: RECITATION"), "filtered"),
        (completion("Answer: Par", "SAFETY"), "filtered"),
        (completion("Answer: Par", "something new"), "unfinished"),
        (completion("Answer: Par", "tool_calls"), "unfinished"),
        (without_message("content_filter: PROHIBITED_CONTENT"), "filtered"),
        (without_message("length"), "cut_off"),
        (failure(400, "The response was filtered", code="content_filter"), "filtered"),
        (Response({"error": {"code": "content_filter"}}, 400), "filtered"),
        (
            failure(400, "We've limited access to this content for safety reasons", code="invalid_prompt"),
            "filtered",
        ),
        (failure(400, "Content Exists Risk"), "filtered"),
        (failure(403, "Forbidden", metadata={"reasons": ["violence"], "flagged_input": "..."}), "filtered"),
        (Response({"error": {"message": "Your input was flagged", "code": 403}}), "filtered"),
    ],
)
def test_only_a_reply_that_is_known_to_be_whole_is_an_answer(tmp_path, server, collect, response, flag):
    server.respond = lambda _: response
    collect()
    answer = only_answer(tmp_path)
    assert (len(server.requests), answer["answer"], answer["flag"]) == (1, None, flag)


@pytest.mark.parametrize("reason", ["stop", "STOP", "eos", "end_turn", None])
def test_whole_replies(tmp_path, server, collect, reason):
    server.respond = lambda _: completion("Answer: Paris", reason)
    collect()
    assert only_answer(tmp_path)["answer"] == "Paris"


def test_a_filtered_first_prompt_settles_nothing_of_the_request(tmp_path, server, collect):
    def respond(request):
        if len(server.requests) == 1:
            return failure(400, code="content_filter")
        return failure(400, "temperature is not supported") if "temperature" in request.body else "Paris"

    server.respond = respond
    collect(questions=3)
    assert read_manifest(tmp_path / "out")["collector"]["models"]["a"]["flags"] == {
        "filtered": 1,
        "no_confidence": 2,
    }


def test_a_model_whose_replies_never_end_in_a_known_way_is_set_aside(server, collect):
    server.respond = lambda _: completion("Paris", "ended")
    assert "the finish reason 'ended'" in collect(questions=20, exit_code=1)
    assert len(server.requests) == 8


def test_a_thinking_model_may_ignore_the_temperature(tmp_path, server, collect):
    server.respond = lambda _: completion("Answer: Paris", reasoning_content="Let me see.")
    assert "may have ignored the temperature of 0" in collect()
    assert read_manifest(tmp_path / "out")["protocol"]["temperature"] == 0
