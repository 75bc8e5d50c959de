"""What each column is taken for. The sheets are simulated, in layouts that people publish."""

import csv
import io
import random

import pytest

from panelaudit.collection.rows import read_kind

N_ITEMS = 40
KEPT = "nothing, and kept as metadata"


def write(desk, columns, name="sheet.csv"):
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    return desk.write(name, text.getvalue())


def labels(*values, seed=0, n=N_ITEMS):
    return random.Random(seed).choices(values or ("pass", "fail"), k=n)


def erring(golds, every):
    """A judge that gives another label on each such item."""
    values = sorted(set(golds))
    return [values[values.index(gold) - (at % every == 0)] for at, gold in enumerate(golds)]


def prose(words, n=N_ITEMS):
    return [f"{words} of case {at}, told at some length" for at in range(n)]


IDS, HUMAN, STARS = list(range(N_ITEMS)), labels(), labels(1, 2, 3, 4, 5)
JUDGE, OTHER = erring(HUMAN, 4), erring(HUMAN, 5)


def ones(verdicts):
    return [int(verdict == "pass") for verdict in verdicts]


def scores_of(imported):
    return {model: imported.line_of(model).split(" = ")[0].split()[-1] for _, model in imported.of()}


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
        "ms": KEPT,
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


@pytest.mark.parametrize("n_classes", [13, 77])
def test_many_classes_stay_classes_beside_stray_replies(desk, n_classes):
    golds = [f"intent_{chr(97 + at % 26)}{chr(97 + at // 26)}" for at in range(n_classes)] * 4
    verdicts = ["A tricky one, and hard to place", *erring(golds, 4)[1:]]
    imported = desk.imports(write(desk, {"id": range(len(golds)), "llm": verdicts, "human": golds}))
    assert len(imported.questions["0"]["options"]) == n_classes
    assert f"{3 * n_classes}/{4 * n_classes - 1} = " in imported.line_of("llm")
    assert imported.line_of("llm").endswith("1 unreadable")


def test_a_third_verdict_that_recurs_is_wrong_and_not_unreadable(desk):
    verdicts = ["borderline"] * 8 + HUMAN[8:]
    assert scores_of(desk.imports(write(desk, {"id": IDS, "llm": verdicts, "human": HUMAN}))) == {
        "llm": "32/40"
    }


def test_a_wrong_number_is_wrong_and_not_unreadable(desk):
    golds = [120, 340] * 20
    imported = desk.imports(write(desk, {"id": IDS, "gpt": [7, *golds[1:]], "claude": golds, "gold": golds}))
    assert scores_of(imported)["gpt"] == "39/40" and "options" not in imported.questions["0"]


@pytest.mark.parametrize(
    ("beside", "verdict"),
    [({"error": "timeout"}, 0), ({"parse_failed": "TRUE"}, 0), ({}, "UNKNOWN"), ({}, "parsing_error")],
)
def test_a_failure_is_no_verdict(desk, beside, verdict):
    more = {name: [cell] * 4 + [""] * (N_ITEMS - 4) for name, cell in beside.items()}
    columns = {"id": IDS, "judge": [verdict] * 4 + ones(HUMAN)[4:], **more, "human": ones(HUMAN)}
    line = desk.imports(write(desk, columns)).line_of("judge")
    assert "36/36" in line and line.endswith("4 failed" if beside else "4 unreadable")


@pytest.mark.parametrize("mark", ["unsure", "excluded", "-1"])
def test_a_mark_is_no_label_unless_the_user_says_so(desk, mark):
    path = write(desk, {"id": IDS, "judge": ones(HUMAN), "human": [mark] * 4 + ones(HUMAN)[4:]})
    imported = desk.imports(path)
    assert scores_of(imported) == {"judge": "36/36"}
    assert f"'{mark}' is read as a mark for no label (4)" in imported.output
    assert f"--labels 1,0,{mark}" in imported.output
    assert scores_of(desk.imports(path, "--force", "--labels", f"1,0,{mark}")) == {"judge": "36/40"}


def test_a_mark_that_the_judge_says_too_is_asked_about(desk):
    said = ["unsure"] * 4 + HUMAN[4:]
    path = write(desk, {"id": IDS, "judge": said, "human": said})
    scores = [scores_of(desk.imports(path, "--force", *flags)) for flags in desk.readings(path)]
    assert scores == [{"judge": "36/36"}, {"judge": "40/40"}]


def test_verdicts_and_labels_with_nothing_in_common_stop_the_import(desk):
    columns = {"id": IDS, "model": ["m"] * N_ITEMS, "answer": prose("Words"), "gold": labels(*"PQRSTUVWXYZ")}
    assert "0 match it" in desk.refuses(write(desk, columns))


def test_a_judge_that_runs_against_the_labels_can_be_turned_round(desk):
    path = write(desk, {"id": IDS, "judge": [1 - side for side in ones(JUDGE)], "human": ones(HUMAN)})
    assert (
        "judge runs against the labels" in (output := desk.imports(path).output)
        and "--invert judge" in output
    )
    imported = desk.imports(path, "--force", "--invert", "judge")
    assert scores_of(imported) == {"judge": "30/40"} and "runs against" not in imported.output


def test_a_judge_that_runs_against_the_labels_is_not_taken_for_a_flag(desk):
    opposed = [1 - side for side in ones(HUMAN)]
    imported = desk.imports(write(desk, {"id": IDS, "gpt": JUDGE, "puffin": opposed, "human": HUMAN}))
    assert "--invert puffin" in imported.output


def ratings(imported):
    return [
        (row["question_id"], row["rater"], row["rating"]) for row in read_kind(imported.folder, "ratings")
    ]


@pytest.mark.parametrize("item", [{"id": IDS * 2}, {"response": prose("A reply") * 2}], ids=list)
def test_a_row_for_each_annotator_gives_ratings(desk, item):
    annotators = ["first"] * N_ITEMS + ["second"] * N_ITEMS
    imported = desk.imports(
        write(desk, item | {"annotator": annotators, "judge": JUDGE * 2, "label": HUMAN + OTHER})
    )
    assert len(ratings(imported)) == 2 * N_ITEMS and len(imported.of()) == N_ITEMS


def test_a_list_of_votes_gives_ratings_but_lists_right_answers_in_open_form(desk):
    votes = [f'["{gold}", "{gold}", "fail"]' for gold in HUMAN]
    imported = desk.imports(write(desk, {"id": IDS, "judge": JUDGE, "human": votes}))
    assert len(ratings(imported)) == 3 * N_ITEMS and scores_of(imported) == {"judge": "30/40"}
    golds = [f'["town {at}", "city {at}"]' for at in IDS]
    columns = {"id": IDS, "gpt": [f"city {at}" for at in IDS], "gold": golds}
    imported = desk.imports(write(desk, columns), "--force")
    assert not ratings(imported) and scores_of(imported) == {"gpt": "40/40"}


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


def test_people_who_agree_or_disagree_with_a_judge_grade_it(desk):
    said = ["disagree"] * 8 + ["agree"] * 32
    assert scores_of(desk.imports(write(desk, {"id": IDS, "judge": JUDGE, "human_verdict": said}))) == {
        "sheet": "32/40"
    }


def test_what_a_judge_says_on_other_matters_makes_no_more_judges(desk):
    others = {"judge_is_garbage": labels(seed=2), "judge_contains_link": labels(seed=3)}
    imported = desk.imports(write(desk, {"id": IDS, "kimi_value": JUDGE, **others, "human_value": HUMAN}))
    assert scores_of(imported) == {"kimi_value": "30/40"}


def test_a_reading_that_fails_at_one_line_is_not_passed_over_in_silence(desk):
    values = [at / 2 for at in IDS]
    path = write(desk, {"id": IDS, "judge_score": values, "human_score": ["1O", *values[1:]]})
    assert "sheet.csv, line 2: the gold '1O'" in desk.refuses(path)


def test_a_few_scores_between_pass_and_fail_need_a_pass_mark(desk):
    path = write(desk, {"id": IDS, "judge_score": [0.5, *ones(JUDGE)[1:]], "human": HUMAN})
    assert desk.readings(path) == [["--pass-at", "0.5"], ["--pass-at", "1"]]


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


def twice(first, second):
    return [first] * N_ITEMS + [second] * N_ITEMS


@pytest.mark.parametrize("header", ["system", "model", "condition"])
def test_ids_that_repeat_with_other_labels_are_items_of_one_group(desk, header):
    golds = HUMAN + labels(seed=1)
    imported = desk.imports(
        write(desk, {"id": IDS * 2, header: twice("old", "new"), "judge": golds, "human": golds})
    )
    item = imported.questions["7/new"]
    assert (item["group_id"], item.get("system")) == ("7", None if header == "condition" else "new")
    assert scores_of(imported) == {"judge": "80/80"}


def test_ids_that_repeat_with_other_texts_are_items_whatever_their_order(desk):
    columns = {
        "id": IDS * 2,
        "finding": prose("A fault", 80),
        "judge": JUDGE * 2,
        "human": HUMAN + labels(seed=1),
    }
    columns["judge"] = erring(columns["human"], 4)
    first = desk.imports(write(desk, columns)).questions
    turned = {name: cells[::-1] for name, cells in columns.items()}
    again = desk.imports(write(desk, turned), "--force").questions
    assert len(first) == 80
    assert {name: item["output"] for name, item in first.items()} == {
        name: item["output"] for name, item in again.items()
    }


def test_a_model_column_names_the_judges_where_the_labels_stay_the_same(desk):
    columns = {"id": IDS * 2, "model": twice("small", "large"), "judge": JUDGE + OTHER, "human": HUMAN * 2}
    assert scores_of(desk.imports(write(desk, columns))) == {"small": "30/40", "large": "32/40"}


def test_rows_with_one_label_under_two_settings_are_asked_about(desk):
    path = write(
        desk, {"id": IDS * 2, "setting": twice("short", "long"), "judge": JUDGE + OTHER, "human": HUMAN * 2}
    )
    readings = desk.readings(path)
    assert ["--map", "model=setting"] in readings
    assert {"short": "30/40", "long": "32/40"} in [
        scores_of(desk.imports(path, "--force", *flags)) for flags in readings
    ]


def test_a_rows_own_id_outranks_one_that_repeats(desk):
    golds = HUMAN + labels(seed=1)
    columns = {"sample_id": range(100, 180), "question_id": IDS * 2, "judge": golds, "human": golds}
    assert desk.imports(write(desk, columns)).questions["147"]["group_id"] == "7"


def test_trials_with_their_own_labels_are_all_kept(desk):
    golds = HUMAN + labels(seed=1)
    columns = {"id": IDS * 2, "trial": twice(1, 2), "judge": golds, "human": golds}
    assert scores_of(desk.imports(write(desk, columns))) == {"judge": "80/80"}


@pytest.mark.parametrize(
    "speaker", [{"judge_model": ["gpt"] * N_ITEMS}, {"model": labels("old", "new")}], ids=list
)
def test_a_sheet_without_ids_may_name_its_judge_or_its_systems(desk, speaker):
    imported = desk.imports(write(desk, speaker | {"judge_label": JUDGE, "human_label": HUMAN}))
    assert list(scores_of(imported).values()) == ["30/40"]


@pytest.mark.parametrize(("top", "scale"), [(1, [0, 1]), (100, [0, 100])])
def test_fine_scores_get_the_scale_that_they_fill(desk, top, scale):
    golds = [round(top * at / N_ITEMS, 3) for at in IDS]
    imported = desk.imports(
        write(desk, {"id": IDS, "judge_score": [0.9 * gold for gold in golds], "human_score": golds})
    )
    assert imported.questions["0"]["scale"] == scale and scores_of(imported) == {"sheet": "40/40"}


@pytest.mark.parametrize(
    ("judge", "step"), [("judge_score", 0.5), ("gpt", 2.5)], ids=["short of the scale", "unnamed"]
)
def test_numbers_that_may_be_on_no_usual_scale_are_asked_about(desk, judge, step):
    values = [at * step for at in IDS]
    path = write(desk, {"id": IDS, judge: values, "human": values})
    assert ["--open-form"] in desk.readings(path)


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


@pytest.mark.parametrize("spell", ["{:.1f}".format, "{:.2E}".format, lambda n: str(n).replace("1", "１")])
def test_labels_and_marks_are_read_however_a_program_spells_their_numbers(desk, spell):
    golds = [-1] * 4 + ones(HUMAN)[4:]
    columns = {"id": IDS, "judge": map(spell, ones(HUMAN)), "human": map(spell, golds)}
    assert scores_of(desk.imports(write(desk, columns))) == {"judge": "36/36"}


def test_a_row_of_totals_is_refused_in_a_sheet_without_ids(desk):
    columns = {
        "topic": [*labels("x", "y"), "Total"],
        "judge": [*ones(JUDGE), 21],
        "human": [*ones(HUMAN), 19],
    }
    assert "line 42: this looks like a row of totals" in desk.refuses(write(desk, columns))
