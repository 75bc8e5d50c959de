def row(test, column, output, reason=0, provider="p", prompt="Short", **fields):
    return {
        "testIdx": test,
        "promptIdx": column,
        "provider": {"id": provider, "label": ""},
        "prompt": {"raw": f"{prompt}: {test}", "label": prompt},
        "vars": {"n": test, "expected": f"city {test}"},
        "testCase": {"assert": [{"type": "equals", "value": "{{ expected }}"}]},
        "response": {"output": output},
        "success": reason == 0,
        "failureReason": reason,
        "error": "went wrong" if reason else None,
        "gradingResult": None if reason == 2 else {"pass": reason == 0},
    } | fields


def export(desk, rows, version=3):
    return desk.write("out.json", {"results": {"version": version, "results": rows}})


def test_an_error_is_no_wrong_answer(desk):
    imported = desk.imports(export(desk, [row(0, 0, "Oslo", 1), row(1, 0, None, 2), row(2, 0, {"city": 2})]))
    assert imported.by("p", "grade") == {"0": "incorrect", "1": None, "2": "correct"}
    assert imported.by("p", "status")["1"] == "error"
    assert imported.by("p")["2"] == '{"city": 2}'
    assert imported.questions["0"]["gold"] == "city 0"


def test_each_column_is_a_model_in_whatever_order_its_rows_come(desk):
    rows = [
        row(0, 3, "d", 1, provider="q"),
        row(0, 1, "b", 1, prompt="Long"),
        row(0, 2, "c", 1, provider="q"),
        row(0, 0, "a", 1),
        row(0, 4, "e", 1) | {"provider": {"id": "p", "label": "hot"}},
    ]
    by_model = {model: answer for (_, model), answer in desk.imports(export(desk, rows)).of().items()}
    assert by_model == {"p [Short]": "a", "p [Long]": "b", "q": "c", "q #2": "d", "hot": "e"}


def test_repeats_are_epochs(desk):
    path = export(desk, [row(0, 0, "again", 1, testIdx=1), row(0, 0, "first", 1)])
    assert desk.imports(path).by("p") == {"0": "first"}
    assert desk.imports(path, "--force", "--epoch", 2).by("p") == {"1": "again"}


def test_an_old_export_has_no_positions_and_no_failure_reason(desk):
    new = [row(0, 0, "city 0"), row(1, 0, "Oslo", 1), row(2, 0, None, 2)]
    gone = ("failureReason", "testIdx", "promptIdx", "testCase")
    old = [{key: value for key, value in each.items() if key not in gone} for each in new]
    old[0]["gradingResult"]["reason"] = "All assertions passed"
    imported = desk.imports(export(desk, old, version=2))
    assert imported.line_of("p") == "p 3 3 0 1/2 = 50.0% 1 failed"


def test_a_broken_grader_and_a_test_without_assertions_give_no_grade(desk):
    rubric = {"type": "llm-rubric", "value": "Is polite"}
    broken = {"componentResults": [{"pass": False, "reason": "API error: 429", "assertion": rubric}]}
    rows = [
        row(0, 0, "a", 1, gradingResult=broken),
        row(1, 0, "b", testCase={}, gradingResult={"pass": True, "reason": "No assertions"}),
        row(2, 0, "c", testCase={"assert": [rubric]}),
    ]
    imported = desk.imports(export(desk, rows))
    assert imported.line_of("p") == "p 3 2 1 (the grader failed) 1/1 = 100.0% 1 unlabelled"
    assert imported.by("p", "grader")["2"] == "model"
    assert "gold" not in imported.questions["2"]


def test_checks_of_cost_and_form_decide_no_grade(desk):
    latency, equals = {"type": "latency", "threshold": 9}, {"type": "equals", "value": "Oslo"}

    def checked(test, output, reason, *checks):
        results = [{"assertion": assertion, "pass": passes} for assertion, passes in checks]
        stated = {"assert": [assertion for assertion, _ in checks]}
        return row(test, 0, output, reason, testCase=stated, gradingResult={"componentResults": results})

    rows = [
        checked(0, "a", 0, (latency, True), ({"type": "is-json"}, True)),
        checked(1, "a", 1, ({"type": "cost"}, False)),
        checked(2, "a", 0, ({"type": "assert-set", "assert": [{"type": "not-is-refusal"}]}, True)),
        checked(3, "a", 0, ({"type": "regex", "value": "b", "weight": 0}, True)),
        checked(4, "Oslo", 1, (latency, False), (equals, True)),
        checked(5, "Rome", 1, (latency, True), (equals, False)),
        checked(6, "Rome", 0, (latency, True), (equals, False)),  # passed by a threshold
    ]
    imported = desk.imports(export(desk, rows))
    assert list(imported.by("p", "grade").values()) == [*[None] * 4, "correct", "incorrect", "incorrect"]
    assert "give no grade (4)" in imported.output
