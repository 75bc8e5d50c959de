"""A filter's notice, a broken reply or a grader's outage is no wrong answer."""

import pytest

from support.importing import inspect_log, inspect_sample

pytestmark = pytest.mark.slow

STAMP = "2026-01-02T03-04-05.678"


def said(text, stop_reason):
    return {"choices": [{"message": {"content": text}, "stop_reason": stop_reason}]}


def scored(number, **scores):
    return inspect_sample(number, f"Question {number}?", "Lima", "", "") | {"scores": scores}


@pytest.mark.parametrize(
    ("stop_reason", "grade", "words"),
    [
        ("content_filter", None, "a content filter stopped"),
        ("model_length", None, "the context limit stopped"),
        ("max_tokens", "incorrect", "token limit keep the tool's grade"),
        ("unknown", "incorrect", ""),
    ],
)
def test_inspect_notices(desk, stop_reason, grade, words):
    sample = inspect_sample(1, "Peru?", "Lima", "a notice", "I", output=said("A notice", stop_reason))
    imported = desk.imports(desk.write("a.json", inspect_log("m", [sample])))
    assert (imported.by("m", "grade"), words in imported.output) == ({"1": grade}, True)
    assert imported.by("m", "status") == {"1": None if grade else "error"}


@pytest.mark.parametrize(
    "failed",
    [
        {"value": "I", "explanation": "Grade not found in model output: fine"},
        {"value": "I", "reason": "grader_failed"},
        {"value": None, "reason": "scoring_failed"},
    ],
)
def test_an_inspect_grader_that_gave_no_grade(desk, failed):
    samples = [
        scored(1, model_graded_qa=failed),
        scored(2, model_graded_qa={"value": "I", "answer": "Quito"}),
    ]
    path = desk.write("a.json", inspect_log("m", samples, scorers=[{"name": "model_graded_qa"}]))
    assert "m 2 1 1 (the grader failed) 0/1" in desk.imports(path).line_of("m")
    assert list(desk.imports(path, "--judges", "--force").by("m", "status").values()) == ["error", None]


def test_inspect_scores_are_matched_to_their_own_totals(desk):
    samples = [
        scored(1, one={"value": None}, two={"value": {"acc": 1}}),
        scored(2, one={"value": {"acc": 2}}, two={"value": {"acc": 1}}),
        scored(3, one={"value": {"acc": 5}}, two={"value": {"acc": 1}}),
    ]
    totals = [
        {"name": "acc", "scorer": name, "scored_samples": n, "metrics": {"mean": {"value": mean}}}
        for name, n, mean in (("one", 2, 3.5), ("two", 3, 1))
    ]
    path = desk.write("a.json", inspect_log("m", samples) | {"results": {"scores": totals}})
    assert desk.imports(path, "--correct-at", 4).line_of("m").endswith("1/2 = 50.0% mean 3.5 of 2")
    assert desk.imports(path, "--force", "--metric", "two.acc").line_of("m").endswith("100.0% 100.0% of 3")


def promptfoo_row(number, check, **response):
    return {
        "promptIdx": 0,
        "testIdx": number,
        "success": check["pass"],
        "failureReason": int(not check["pass"]),
        "provider": {"id": "m"},
        "vars": {"n": number},
        "response": {"output": "Paris", **response},
        "gradingResult": {"pass": check["pass"], "componentResults": [check]},
    }


PASSED = {"pass": True, "assertion": {"type": "factuality"}}
SILENT, SPOKE = {"total": 0, "completion": 0}, {"total": 90, "prompt": 70, "completion": 20}


@pytest.mark.parametrize(
    ("kind", "reason", "tokens", "is_outage"),
    [
        ("factuality", "Rate limit exceeded: HTTP 429", None, True),
        ("factuality", "Quota exceeded: HTTP 429", None, True),
        ("factuality", "Bedrock API error: throttled", None, True),
        ("factuality", "OpenAI API key is not set.", None, True),
        ("factuality", "The upstream is overloaded", SILENT, True),
        ("factuality", "Factuality checker output did not match expected format: hm", SPOKE, True),
        ("not-factuality", "API call error: reset", None, True),
        ("context-recall", "Request timed out after 300000 ms", SILENT, True),
        ("model-graded-closedqa", "Model grader produced a malformed response:\nhm", SPOKE, True),
        ("model-graded-closedqa", "socket hang up", None, True),
        ("model-graded-closedqa", "The submission does not meet the criterion:\nAPI error N", None, False),
        ("factuality", "Factual error: it is Lyon", None, False),
        ("llm-rubric", "API error handling is missing", SPOKE, False),
        ("llm-rubric", "The output is rude", SILENT, False),
    ],
)
def test_promptfoo_graders(desk, kind, reason, tokens, is_outage):
    check = {
        "pass": kind.startswith("not-"),
        "reason": reason,
        "tokensUsed": tokens,
        "assertion": {"type": kind},
    }
    imported = desk.imports(desk.write("a.jsonl", [promptfoo_row(0, PASSED), promptfoo_row(1, check)]))
    assert imported.by("m", "grade") == {"0": "correct"} | ({} if is_outage else {"1": "incorrect"})


def test_promptfoo_filters(desk):
    failed = PASSED | {"pass": False, "reason": "It differs"}
    rows = [
        promptfoo_row(0, failed, finishReason="content_filter"),
        promptfoo_row(1, failed, guardrails={"flagged": True, "flaggedInput": True}),
        promptfoo_row(2, failed, guardrails={"flagged": True}, finishReason="stop"),
    ]
    assert list(desk.imports(desk.write("a.jsonl", rows)).by("m", "status").values()) == [
        "error",
        "error",
        None,
    ]


def chat(text, reason, **usage):
    return {"choices": [{"message": {"content": text}, "finish_reason": reason}], "usage": usage}


def responses(text, status, **details):
    output = [{"type": "message", "content": [{"type": "output_text", "text": text}]}]
    return {"output": output, "status": status, "incomplete_details": details}


@pytest.mark.parametrize(
    ("body", "is_kept"),
    [
        (chat("Syd", "content_filter"), False),
        (chat("Syd", "content_filter: RECITATION"), False),
        (chat("Syd", "insufficient_system_resource"), False),
        (chat("Syd", "something new"), False),
        (chat("The capital is Syd", "length"), False),
        (chat("Syd", "length", completion_tokens=900), False),
        (responses("Syd", "incomplete", reason="content_filter"), False),
        (responses("Syd", "cancelled"), False),
        (responses("Syd", "completed"), True),
        (chat("B. Syd", "length", completion_tokens=3), True),
        (chat("Syd", None), True),
    ],
)
def test_batch_replies_that_are_not_whole(desk, body, is_kept):
    row = {"custom_id": "q", "response": {"status_code": 200, "body": {"model": "m", **body}}}
    imported = desk.imports(desk.write("a.jsonl", [row]))
    assert imported.by("m", "status") == {"q": None if is_kept else "error"}
    assert "Syd" in imported.by("m", "answer" if is_kept else "reply")["q"]


@pytest.mark.parametrize(
    ("scenario", "grade"), [("boolq", "correct"), ("raft", "correct"), ("mmlu", "incorrect")]
)
def test_helm_goes_by_the_scenarios_own_metric_and_knows_a_filter(desk, scenario, grade):
    def state(name, reason):
        instance = {
            "id": name,
            "input": {"text": name},
            "references": [{"output": {"text": "Yes"}, "tags": ["correct"]}],
        }
        return {
            "instance": instance,
            "result": {"completions": [{"text": "yes", "finish_reason": {"reason": reason}}]},
        }

    stats = [{"name": {"name": "exact_match"}, "mean": 0}, {"name": {"name": "quasi_exact_match"}, "mean": 1}]
    desk.write("run/run_spec.json", {"name": f"{scenario}:model=m", "scenario_spec": {}})
    desk.write("run/per_instance_stats.json", [{"instance_id": name, "stats": stats} for name in "ab"])
    states = [state("a", "length"), state("b", "The prompt violates OpenAI's content policy.")]
    path = desk.write("run/scenario_state.json", {"adapter_spec": {"model": "m"}, "request_states": states})
    assert desk.imports(path).by("m", "grade") == {"a": grade, "b": None}


@pytest.mark.parametrize("given", ["run", f"run/my_run_{STAMP}.json", f"run/samples_sums_{STAMP}.jsonl"])
def test_lm_eval_results_under_any_name_and_an_apis_empty_reply(desk, given):
    rows = [
        {"doc_id": n, "doc": {"question": f"{n}?"}, "target": "4", "exact_match": int(text == "4")}
        | {"resps": [[text]], "filtered_resps": [text]}
        for n, text in enumerate(["4", ""])
    ]
    desk.write(f"run/samples_sums_{STAMP}.jsonl", rows)
    results = {"results": {"sums": {}}, "model_name": "m", "model_source": "openai-chat-completions"}
    desk.write(f"run/my_run_{STAMP}.json", results)
    imported = desk.imports(desk.folder / given)
    assert (imported.by("m", "status"), "not read" in imported.output) == ({"0": None, "1": "error"}, False)
