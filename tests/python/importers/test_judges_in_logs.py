from panelaudit.collection.rows import read_kind
from support.importing import inspect_log

PANEL = [
    {"name": "model_graded_qa", "options": {"model": [{"model": "j1"}, {"model": "j2"}, {"model": "j1"}]}}
]


def log(desk, system, *scores, **spec):
    output = {"choices": [{"message": {"content": f"{system} says blue"}}]}
    samples = [
        {"id": f"q{number}", "input": f"Sky {number}?", "target": "blue", "output": output, "scores": each}
        for number, each in enumerate(scores)
    ]
    return desk.write(f"{system}.json", inspect_log(system, samples, **spec))


def votes(*values):
    return {"model_graded_qa": {"value": "C", "metadata": {"panel": {"votes": list(values)}}}}


def test_each_vote_of_a_panel_goes_to_its_grader(desk):
    logs = [log(desk, system, votes("C", None, "I"), scorers=PANEL) for system in "st"]
    imported = desk.imports(*logs, "--judges")
    assert imported.by("j1") == {"s/q0": "correct", "t/q0": "correct"}
    assert (imported.by("j1 #2")["s/q0"], imported.by("j2", "status")["s/q0"]) == ("incorrect", "error")
    one, other = imported.questions.values()
    assert one["question"] == "Task: Sky 0?\n\nOutput: s says blue\n\nCriterion: blue"
    assert (one["system"], one["group_id"]) == ("s", other["group_id"]) and "gold" not in one


def test_scorers_are_matched_to_graders_by_name_and_role(desk):
    scorers = [
        {"name": "match"},
        {"name": "model_graded_qa", "options": {"model": "j"}},
        {"name": "model_graded_qa"},
    ]
    scores = {"model_graded_qa1": {"value": "I"}, "match": {"value": "C"}, "model_graded_qa": {"value": "C"}}
    path = log(desk, "s", scores, scorers=scorers, model_roles={"grader": {"model": "k"}})
    assert desk.imports(path, "--judges").of() == {("s/q0", "j"): "correct", ("s/q0", "k"): "incorrect"}


def test_a_joined_verdict_is_not_given_to_one_of_its_graders(desk):
    imported = desk.imports(log(desk, "s", {"model_graded_qa": {"value": "C"}}, scorers=PANEL), "--judges")
    assert imported.of() == {("s/q0", "model_graded_qa"): "correct"}
    assert "lacks the single votes" in imported.output


def test_a_log_without_graders_and_a_table_are_refused(desk):
    assert "there is no judge in it" in desk.refuses(log(desk, "s", {"match": {"value": "C"}}), "--judges")
    assert "needs no option" in desk.refuses(desk.write("a.csv", "id,a,b\n1,x,y\n"), "--judges", exit_code=2)


def test_peoples_labels_find_their_outputs(desk):
    logs = [log(desk, system, votes("C", "C", "I"), votes("I", "I", "I"), scorers=PANEL) for system in "st"]
    labels = desk.write("l.csv", "id,system,gold,human_1\nq0,t,C,\ns/q1,,,fail\nq9,s,pass,\n")
    imported = desk.imports(*logs, "--judges", "--questions", labels)
    assert {name: row["gold"] for name, row in imported.questions.items() if "gold" in row} == {"t/q0": "A"}
    assert [row["rating"] for row in read_kind(desk.out, "ratings")] == ["incorrect"]
    assert "labels of no judged output, such as 'q9' (1)" in imported.output
    bare = desk.write("l.csv", "id,gold\nq0,pass\n")
    assert "line 2: the id 'q0' is that of several" in desk.refuses(
        *logs, "--judges", "--force", "--questions", bare
    )
    assert desk.imports(logs[0], "--judges", "--force", "--questions", bare).questions["s/q0"]["gold"] == "A"


def check(passes, rubric="is right", **assertion):
    return {"pass": passes, "score": 0.5, "assertion": {"type": "llm-rubric", "value": rubric} | assertion}


def test_promptfoos_graders_and_rubrics(desk):
    checks = [
        check(True),
        {"pass": False, "assertion": None, "componentResults": []},
        check(False, provider={"id": "k", "label": "strict"}),
        check(False, provider="flaky") | {"metadata": {"graderError": True}},
        check(False, "is polite", metric="tone"),
        {"pass": True, "assertion": {"type": "contains", "value": "x"}},
    ]
    row = {
        "testIdx": 0,
        "promptIdx": 0,
        "provider": {"id": "s"},
        "success": False,
        "response": {"output": "x"},
        "testCase": {"options": {"provider": "usual"}},
        "gradingResult": {"componentResults": checks},
    }
    path = desk.write("out.json", {"results": {"version": 3, "results": [row]}})
    assert desk.imports(path, "--judges").of() == {
        ("promptfoo/rubric-1/s/0", "usual"): "pass",
        ("promptfoo/rubric-1/s/0", "strict"): "fail",
        ("promptfoo/rubric-1/s/0", "flaky"): None,
        ("promptfoo/tone/s/0", "usual"): "fail",
    }
    assert set(desk.imports(path, "--judges", "--scale", "0-1", "--force").by("usual").values()) == {"0.5"}
