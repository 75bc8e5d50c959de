"""What each column is taken for. The sheets are simulated, in layouts that people publish."""

import pytest

from support.sheets_of_judges import (
    HUMAN,
    IDS,
    JUDGE,
    N_ITEMS,
    OTHER,
    STARS,
    erring,
    labels,
    ones,
    prose,
    scores_of,
    write,
)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"answer": prose("The reply"), "predicted_label": JUDGE, "human": HUMAN}, {"sheet": "30/40"}),
        (
            {"grok-4-fast-reasoning": JUDGE, "prompt_v2": OTHER, "gold": HUMAN},
            {"grok-4-fast-reasoning": "30/40", "prompt_v2": "32/40"},
        ),
        ({"n_errors": ones(OTHER), "j1": ones(JUDGE), "human": ones(HUMAN)}, {"j1": "30/40"}),
        ({"judge": JUDGE, "human": HUMAN, "agree": ones(OTHER), "reviewed": ones(HUMAN)}, {"judge": "30/40"}),
        ({"j1": JUDGE, "j2": OTHER, "majority": JUDGE, "human": HUMAN}, {"j1": "30/40", "j2": "32/40"}),
        ({"llm_label": JUDGE, "llm_score": STARS, "human": HUMAN}, {"llm": "30/40"}),
        ({"gpt4_label": JUDGE, "gpt4_raw_label": OTHER, "human": HUMAN}, {"gpt4": "30/40"}),
        (
            {"model": labels("x", "y", "zed"), "judge_label": JUDGE, "claude_label": OTHER, "human": HUMAN},
            {"judge": "30/40", "claude": "32/40"},
        ),
        ({"category": HUMAN, "llm_category": JUDGE}, {"llm_category": "30/40"}),
        ({"j_grounded": ones(JUDGE), "grounded": ones(HUMAN)}, {"judge_grounded": "30/40"}),
        ({"claude_haiku": JUDGE, "grader_1": HUMAN, "grader_2": HUMAN}, {"claude_haiku": "30/40"}),
    ],
    ids=lambda value: ",".join(value),
)
def test_the_judges_and_the_labels_are_found_with_no_flag(desk, columns, expected):
    assert scores_of(desk.imports(write(desk, {"id": IDS, **columns}))) == expected


def test_the_reading_comes_first_with_each_columns_values(desk):
    columns = {"id": IDS, "answer": prose("The reply"), "judge": JUDGE, "human": HUMAN, "ms": IDS}
    imported = desk.imports(write(desk, columns))
    assert imported.reading == {
        "id": "the id",
        "answer": "the output that was judged",
        "judge": "the verdict of judge",
        "human": "people's label",
        "ms": "nothing, and kept as metadata",
    }
    assert imported.output.index("The reply of case 0") < imported.output.index("our score")


def test_the_judged_texts_and_each_judges_explanation_are_kept(desk):
    texts = {name: prose(name) for name in ("question", "response", "context", "gpt_reason", "claude_reason")}
    imported = desk.imports(write(desk, {"id": IDS, **texts, "gpt": JUDGE, "claude": OTHER, "human": HUMAN}))
    item = imported.questions["3"]
    assert (item["output"], item["reference"]) == (texts["response"][3], texts["context"][3])
    assert imported.by("claude", "explanation")["3"] == texts["claude_reason"][3]
    assert "metadata" not in item


def test_both_outputs_of_a_pair_are_kept_and_the_systems_are_no_judges(desk):
    winners = labels("model_a", "model_b", "tie")
    systems = {"model_a": labels("gpt-4", "llama"), "model_b": labels("gpt-4", "llama", seed=1)}
    outputs = {"response_a": prose("One"), "response_b": prose("Two")}
    imported = desk.imports(write(desk, {"id": IDS, **systems, **outputs, "gpt": winners, "human": winners}))
    assert scores_of(imported) == {"gpt": "40/40"}
    assert [imported.questions["0"][side][:3] for side in ("output_a", "output_b")] == ["One", "Two"]


def test_a_reference_is_no_gold_for_yes_and_no(desk):
    columns = {
        "id": IDS,
        "reference": prose("It is"),
        "candidate": prose("Maybe"),
        "gpt-4": JUDGE,
        "bem": OTHER,
    }
    imported = desk.imports(write(desk, columns))
    assert not any("gold" in item for item in imported.questions.values())
    assert imported.reading["reference"] == "the reference"


def test_a_column_judge_holds_verdicts_where_nothing_else_does(desk):
    columns = {"id": IDS, "system": labels("x-1", "y-1"), "judge": labels("complied", "refused", seed=2)}
    assert desk.imports(write(desk, columns)).reading["judge"] == "the verdict of judge"


@pytest.mark.parametrize("judge", ["judge", "grader", "evaluator"])
def test_a_lone_judge_that_is_named_by_its_role_is_found_without_labels(desk, judge):
    columns = {"question": prose("Why"), "output": prose("Maybe"), "reference": prose("It is"), judge: JUDGE}
    reading = desk.imports(write(desk, columns)).reading
    assert (reading[judge], reading["reference"]) == (f"the verdict of {judge}", "the reference")


@pytest.mark.parametrize(
    "headers",
    [
        ("tone_judge", "tone_human", "facts_judge", "facts_human"),
        ("judge_tone", "human_tone", "judge_facts", "human_facts"),
        ("j_tone", "h_tone", "j_facts", "h_facts"),
        ("judgeTone", "humanTone", "judgeFacts", "humanFacts"),
        ("judge_tone", "tone", "judge_facts", "facts"),
    ],
)
def test_criteria_in_columns_are_task_classes(desk, headers):
    columns = dict(zip(headers, (JUDGE, HUMAN, STARS, STARS), strict=True))
    imported = desk.imports(write(desk, {"id": IDS, **columns}))
    assert {item["task_class"] for item in imported.questions.values()} == {"tone", "facts"}
    assert scores_of(imported) == {"judge": "70/80"}


@pytest.mark.parametrize("flags", [("--scale", "1-5"), ("--pass-at", "4")])
def test_the_options_for_scores_leave_a_criterion_of_yes_and_no_alone(desk, flags):
    columns = {"tone_judge": STARS, "tone_human": STARS, "safe_judge": ones(JUDGE), "safe_human": ones(HUMAN)}
    assert scores_of(desk.imports(write(desk, {"id": IDS, **columns}), *flags)) == {"judge": "70/80"}


def test_labels_in_another_file_find_their_criterion_or_stop_the_import(desk):
    path = write(desk, {"id": IDS, "tone_judge": JUDGE, "facts_judge": OTHER})
    both = write(desk, {"id": IDS, "tone_human": HUMAN, "facts_human": HUMAN}, "both.csv")
    one = write(desk, {"id": IDS, "human": HUMAN}, "one.csv")
    assert "is in the tasks 'tone' and 'facts'" in desk.refuses(path, "--questions", one)
    assert scores_of(desk.imports(path, "--questions", both)) == {"judge": "62/80"}


def test_a_criterion_may_have_human_in_its_name_and_several_judges(desk):
    speakers, topics = ("human_avg", "llm", "improved"), ("Human_Likeness", "Tone", "total")
    columns = {f"{speaker}_{topic}": STARS for speaker in speakers for topic in topics}
    imported = desk.imports(write(desk, {"id": IDS, "stage": labels("early", "late"), **columns}))
    assert scores_of(imported) == {"llm": "80/80", "improved": "80/80"}


def test_counts_by_people_and_by_a_judge_are_paired_where_nothing_else_fits(desk):
    path = write(desk, {"id": IDS, "n_human": STARS, "n_judge": STARS, "judge_status": ["ok"] * N_ITEMS})
    assert scores_of(desk.imports(path)) == {"n_judge": "40/40"}


def test_what_a_judge_says_on_other_matters_makes_no_more_judges(desk):
    others = {"judge_is_garbage": labels(seed=2), "judge_contains_link": labels(seed=3)}
    imported = desk.imports(write(desk, {"id": IDS, "kimi_value": JUDGE, **others, "human_value": HUMAN}))
    assert scores_of(imported) == {"kimi_value": "30/40"}


def test_columns_that_describe_the_item_are_not_taken_for_judges_unasked(desk):
    path = write(desk, {"id": IDS, "refused": JUDGE, "polite": OTHER})
    assert [flags[1] for flags in desk.readings(path)] == ["criteria=refused,polite", "models=refused,polite"]


def test_one_label_beside_verdicts_on_two_criteria_is_asked_about(desk):
    path = write(desk, {"id": IDS, "tone_judge": JUDGE, "facts_judge": OTHER, "human": HUMAN})
    scores = [scores_of(desk.imports(path, "--force", *flags)) for flags in desk.readings(path)[:2]]
    assert scores == [{"tone_judge": "30/40"}, {"facts_judge": "32/40"}]


def test_verdicts_under_a_name_that_says_nothing_are_asked_about(desk):
    path = write(desk, {"id": IDS, "llm_verdict": JUDGE, "second_pass": HUMAN})
    as_labels, as_judge, _ = desk.readings(path)
    assert scores_of(desk.imports(path, *as_labels)) == {"llm": "30/40"}
    assert len(desk.imports(path, "--force", *as_judge).of()) == 2 * N_ITEMS


def test_of_a_documents_lists_the_one_with_known_columns_is_read(desk):
    rows = [{"id": at, "judge": JUDGE[at], "human": HUMAN[at]} for at in IDS]
    imported = desk.imports(desk.write("run.json", {"totals": [{"kappa": 0.5}], "cases": rows}))
    assert (
        scores_of(imported) == {"judge": "30/40"} and "'cases' was read, and not 'totals'" in imported.output
    )
    path = desk.write("run.json", {"dev": rows[:10], "test": rows[10:]})
    assert desk.readings(path, "--force") == [["--sheet", "dev"], ["--sheet", "test"]]


def test_a_document_may_have_a_list_for_each_column(desk):
    path = desk.write("run.json", {"kappa": 0.5, "llm_predictions": JUDGE, "human_labels": HUMAN})
    assert list(scores_of(desk.imports(path)).values()) == ["30/40"]


def test_a_verdict_that_spells_a_header_does_not_make_its_row_the_header(desk):
    golds = labels("correct", "incorrect", seed=4)
    columns = {"review": IDS, "llm_says": erring(golds, 4), "annotatorA_says": golds}
    assert scores_of(desk.imports(write(desk, columns))) == {"llm_says": "30/40"}


@pytest.mark.parametrize("judges", [("judge_1", "judge_2"), ("gpt-4.1", "o3-mini")])
@pytest.mark.parametrize("output", ["answer", "model_answer"])
def test_an_answer_beside_its_reference_and_verdicts_is_what_was_judged(desk, output, judges):
    columns = {"question": prose("Why"), "ground_truth": [f"town {at}" for at in IDS], output: prose("Maybe")}
    imported = desk.imports(write(desk, columns | dict(zip(judges, (JUDGE, OTHER), strict=True))))
    assert {model for _, model in imported.of()} == set(judges)
    assert (imported.reading[output], imported.reading["ground_truth"]) == (
        "the output that was judged",
        "the reference",
    )


def test_a_model_that_explains_its_letter_is_still_a_model(desk):
    golds = labels(*"ABCD")
    wordy = [
        f"Having weighed case {at}, the answer is {letter}." for at, letter in enumerate(erring(golds, 4))
    ]
    imported = desk.imports(write(desk, {"id": IDS, "gold": golds, "m1": wordy, "m2": golds}))
    assert scores_of(imported) == {"m1": "30/40", "m2": "40/40"}


def test_names_beside_an_adjudicated_label_are_asked_about(desk):
    path = write(desk, {"id": IDS, "first": HUMAN, "second": OTHER, "adjudicated": HUMAN, "gpt": JUDGE})
    assert scores_of(desk.imports(path, *desk.readings(path)[0])) == {"gpt": "30/40"}


@pytest.mark.parametrize("tries", [("vote_1", "vote_2"), ("run 1", "run 2")])
def test_a_judges_numbered_tries_do_not_displace_its_verdict(desk, tries):
    columns = {"id": IDS, **dict(zip(tries, (OTHER, JUDGE), strict=True)), "verdict": JUDGE, "human": HUMAN}
    imported = desk.imports(write(desk, columns))
    assert list(scores_of(imported).values()) == ["30/40"]
    assert imported.reading["verdict"] == "the verdict"


def test_a_criterion_spelled_out_in_the_judges_column_makes_no_second_judge(desk):
    columns = {"id": IDS, "hand_label": HUMAN, "judge_label": JUDGE}
    columns |= {"hand_cites": HUMAN, "judge_cites_statute": JUDGE}
    assert scores_of(desk.imports(write(desk, columns))) == {"judge": "60/80"}


@pytest.mark.parametrize("endings", [("_1", "_2"), ("_a", "_b"), ("1_label", "2_label")])
def test_numbered_judges_beside_numbered_people_are_no_criteria(desk, endings):
    headers = [role + ending for role in ("judge", "human") for ending in endings]
    imported = desk.imports(
        write(desk, {"id": IDS, **dict(zip(headers, (JUDGE, OTHER, HUMAN, HUMAN), strict=True))})
    )
    assert len(imported.questions) == len(IDS)
    assert [imported.reading[name] for name in headers[2:]] == ["one person's labels"] * 2


SURE = [50 + at for at in IDS]
TWO_CRITERIA = {"llm_tone": JUDGE, "human_tone": HUMAN, "llm_overall": OTHER, "human_overall": HUMAN}


@pytest.mark.parametrize(
    ("headers", "flags", "n_confidences"),
    [
        (["overall_confidence"], [], 0),
        (["llm_overall_confidence"], [], 40),
        (["overall_confidence", "tone_confidence"], [], 80),
        (["llm_overall_confidence"], ["--map", "confidence="], 0),
        (["sure"], ["--map", "confidence=sure"], 80),
    ],
)
def test_a_confidence_is_the_judges_if_it_says_so_or_each_criterion_has_one(
    desk, headers, flags, n_confidences
):
    imported = desk.imports(write(desk, {"id": IDS, **TWO_CRITERIA, **dict.fromkeys(headers, SURE)}), *flags)
    assert sum(map(bool, imported.of("confidence").values())) == n_confidences


def test_mapped_columns_reach_a_judge_that_has_a_column_of_its_own(desk):
    columns = {"id": IDS, "gpt": JUDGE, "sure": SURE, "call": ["timeout"] * 4 + ["ok"] * 36, "human": HUMAN}
    imported = desk.imports(write(desk, columns), "--map", "confidence=sure", "--map", "status=call")
    assert list(imported.by("gpt", "confidence").values()) == SURE
    assert imported.line_of("gpt").endswith("27/36 = 75.0% 4 failed")


def test_among_several_judges_a_mapped_column_must_name_its_own(desk):
    path = write(desk, {"id": IDS, "gpt": JUDGE, "claude": OTHER, "sure": SURE, "claude_sure": SURE})
    assert "whose confidence" in desk.refuses(path, "--map", "confidence=sure", exit_code=2)
    imported = desk.imports(path, "--map", "confidence=claude_sure")
    assert [imported.by(judge, "confidence")["0"] for judge in ("gpt", "claude")] == [None, 50]


def test_any_of_a_judges_other_columns_can_be_left_out(desk):
    path = write(desk, {"id": IDS, "gpt": JUDGE, "gpt_reason": prose("Because"), "human": HUMAN})
    assert set(desk.imports(path, "--map", "explanation=").of("explanation").values()) == {None}
