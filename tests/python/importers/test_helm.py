import pytest

TYPOS = {"name": "typos", "robustness": True, "seed": 0}


def state(reply, trial=0, perturbation=None, **fields):
    references = [
        {"output": {"text": "red"}, "tags": []},
        {"output": {"text": "sky blue"}, "tags": ["correct"]},
    ]
    instance = {"id": "id1", "input": {"text": "Sky?"}, "references": references, "split": "test"}
    return {
        "instance": instance | ({"perturbation": perturbation} if perturbation else {}),
        "train_trial_index": trial,
        "output_mapping": {"A": "red", "B": "sky blue"},
        "result": {"success": True, "completions": [{"text": reply}]},
    } | fields


def stat(name, mean, **context):
    return {"name": {"name": name, "split": "test", **context}, "mean": mean}


def entry(*stats, trial=0, **fields):
    return {"instance_id": "id1", "train_trial_index": trial, "stats": stats, **fields}


def run_of(desk, states, entries, stats=(), method="multiple_choice_joint"):
    desk.write("run/run_spec.json", {"name": "quiz:model=m", "scenario_spec": {"args": {}}})
    desk.write("run/per_instance_stats.json", entries)
    desk.write("run/stats.json", stats)
    whole = {"adapter_spec": {"model": "m", "method": method}, "request_states": states}
    return desk.write("run/scenario_state.json", whole).parent


def test_perturbed_copies_and_later_trials_are_left_out(desk):
    entries = [
        entry(stat("exact_match", 0), trial=1),
        entry(stat("exact_match", 1)),
        entry(stat("exact_match", 0, perturbation=TYPOS), perturbation=TYPOS),
        entry(stat("num_tokens", 3), stat("exact_match", 0, perturbation={"name": "robustness"})),
    ]
    stats = [stat("exact_match", 0, perturbation={"name": "robustness"}), stat("exact_match", 0.5)]
    folder = run_of(desk, [state("A", perturbation=TYPOS), state(" B"), state("A", trial=1)], entries, stats)
    assert desk.imports(folder).line_of("m") == (
        "m 3 1 1 (perturbed copy), 1 (another trial) 1/1 = 100.0% 50.0% of 1, differs"
    )
    assert desk.imports(folder, "--force", "--epoch", 2).by("m") == {"id1": "A"}


def test_a_reply_that_is_no_key_keeps_its_grade_and_is_disputed(desk):
    imported = desk.imports(run_of(desk, [state("B. sky blue")], [entry(stat("exact_match", 0))]))
    assert (imported.by("m"), imported.by("m", "grade")) == ({"id1": "B. sky blue"}, {"id1": "incorrect"})
    assert "Disputed" in imported.output


@pytest.mark.parametrize(("method", "answer"), [("original", "B"), ("calibrated", "A")])
def test_with_a_request_for_each_option_the_likeliest_is_the_answer(desk, method, answer):
    def request(index, mode, *tokens):
        completion = {
            "tokens": [{"text": text, "logprob": logprob} for text, logprob in (("Sky?", -9), *tokens)]
        }
        return state("", reference_index=index, request_mode=mode, result={"completions": [completion]})

    states = [request(0, "original", (" red", -3)), request(1, "original", (" sky", -2), (" blue", -2))]
    if method == "calibrated":
        states += [
            request(0, "calibration", (" red", -5)),
            request(1, "calibration", (" sky", -2), (" blue", -2)),
        ]
    folder = run_of(
        desk, states, [entry(stat("exact_match", 1))], method=f"multiple_choice_separate_{method}"
    )
    assert desk.imports(folder).by("m") == {"id1": answer}


def test_several_right_references_leave_the_grade_to_helm(desk):
    both = state("A")
    both["instance"]["references"][0]["tags"] = ["correct"]
    imported = desk.imports(run_of(desk, [both], [entry(stat("exact_match", 1))]))
    assert "gold" not in imported.questions["id1"]
    assert imported.by("m", "grade") == {"id1": "correct"}


@pytest.mark.parametrize(
    "result",
    [
        {"success": False, "completions": []},
        {"completions": [{"tokens": [], "logprob": 0}]},
        {"completions": [{"tokens": [{"text": " red", "logprob": None}]}]},
    ],
)
def test_one_option_without_a_likelihood_makes_a_failed_call(desk, result):
    scored = {"completions": [{"tokens": [{"text": " sky blue", "logprob": -1}]}]}
    states = [state("", reference_index=at, result=each) for at, each in enumerate([result, scored])]
    folder = run_of(desk, states, [entry(stat("exact_match", 0))], method="multiple_choice_separate_original")
    imported = desk.imports(folder)
    assert (imported.by("m"), imported.by("m", "status")) == ({"id1": None}, {"id1": "error"})
