import pytest

STAMP = "2026-01-02T03-04-05.678"


def run_of(desk, model, tasks, **results):
    for task, rows in tasks.items():
        desk.write(f"{model}/samples_{task}_{STAMP}.jsonl", rows)
    return desk.write(f"{model}/results_{STAMP}.json", {"results": {}, "model_name": model, **results}).parent


def generated(doc_id, question, target, answer, score, **fields):
    row = {"doc_id": doc_id, "doc": {"question": question}, "target": target, "filtered_resps": [answer]}
    return row | {"exact_match": score, **fields}


def likelihoods(doc, target, scores, **metrics):
    arguments = {f"gen_args_{n}": {"arg_0": "Q:", "arg_1": f" {option}"} for n, option in enumerate(scores)}
    responses = [[str(score), "False"] for score in scores.values()]
    return {
        "doc_id": 0,
        "doc": doc,
        "target": target,
        "arguments": arguments,
        "filtered_resps": responses,
        **metrics,
    }


@pytest.mark.parametrize("names_its_filter", [True, False])
def test_one_filter_is_taken(desk, names_its_filter):
    rows = [
        generated(
            0, "2 + 2?", "Add them.\n#### 4", answer, score, **({"filter": name} if names_its_filter else {})
        )
        for name, answer, score in (("strict", "[invalid]", 0), ("flexible", "4", 1))
    ]
    folder = run_of(
        desk,
        "m",
        {"sums": rows},
        configs={"sums": {"filter_list": [{"name": "strict"}, {"name": "flexible"}]}},
        results={"sums": {"exact_match,strict": 0, "exact_match,flexible": 1}},
    )
    first = desk.imports(folder)
    assert (first.by("m"), first.questions["0"]["gold"]) == ({"0": None}, "4")
    assert first.line_of("m") == "m 2 1 1 (another filter) 0/1 = 0.0% 0.0% of 1"
    assert "the filter strict was taken, of strict, flexible" in first.output
    assert "1/1 = 100.0% 100.0% of 1" in desk.imports(folder, "--force", "--filter", "flexible").line_of("m")
    assert "strict, flexible" in desk.refuses(folder, "--force", "--filter", "other", exit_code=2)


def test_acc_norm_can_pick_another_option(desk):
    row = likelihoods({"question": "?"}, "1", {"no": -4, "most surely": -6}, acc=0, acc_norm=1)
    folder = run_of(desk, "m", {"t": [row]})
    assert desk.imports(folder).by("m") == {"0": "A"}
    assert desk.imports(folder, "--force", "--metric", "acc_norm").by("m") == {"0": "B"}


@pytest.mark.parametrize(("answer", "gold"), [(1, "B"), ("1", "A")])
def test_a_target_is_an_index_or_an_options_text(desk, answer, gold):
    row = likelihoods({"question": "?", "answer": answer}, "1", {"1": -1, "2": -2}, acc=0)
    assert desk.imports(run_of(desk, "m", {"t": [row]})).questions["0"]["gold"] == gold


def test_scored_letters_stand_for_the_records_options(desk):
    row = likelihoods({"question": "?", "choices": ["up", "down"]}, "0", {"A": -1, "B": -2}, acc=1)
    assert desk.imports(run_of(desk, "m", {"t": [row]})).questions["0"]["options"] == ["up", "down"]


def test_doc_ids_restart_in_each_subtask_and_move_between_runs(desk):
    groups = {"group_subtasks": {"all": ["science"], "science": ["all_x", "all_y"]}}
    sky, sea = generated(0, "Sky?", "blue", "blue", 1), generated(1, "Sea?", "green", "grey", 0)
    first = run_of(
        desk, "a", {"all_x": [sky, sea], "all_y": [generated(0, "Sun?", "hot", "hot", 1)]}, **groups
    )
    second = run_of(desk, "b", {"all_x": [sea | {"doc_id": 0}, sky | {"doc_id": 1}]})
    imported = desk.imports(first, second)
    assert imported.by("b") == {"all_x/0": "blue", "all_x/1": "grey"}
    assert [(row["task_class"], row["category"]) for row in imported.questions.values()] == [
        ("all", "x"),
        ("all", "x"),
        ("all", "y"),
    ]


def test_totals_without_samples_say_how_to_get_them(desk):
    assert "--log_samples" in desk.refuses(run_of(desk, "m", {}) / f"results_{STAMP}.json")


@pytest.mark.parametrize(
    ("scores", "answer"),
    [((None, None), None), (("nan", "nan"), None), (("nan", -1), None), ((None,), None), (("-inf", -1), "B")],
)
def test_likelihoods_with_no_best_are_a_failed_call(desk, scores, answer):
    row = likelihoods({"question": "?"}, "0", dict(zip(["up", "down"], scores, strict=False)), acc=1)
    row["filtered_resps"] = [[score, "False"] for score in scores]
    imported = desk.imports(run_of(desk, "m", {"t": [row]}))
    assert imported.by("m") == {"0": answer}
    assert (imported.by("m", "status")["0"] == "error") == (answer is None)
