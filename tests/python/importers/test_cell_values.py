"""Failures, marks, classes and scores among verdicts and labels. The sheets are simulated."""

import pytest

from support.sheets_of_judges import (
    HUMAN,
    IDS,
    JUDGE,
    N_ITEMS,
    STARS,
    erring,
    labels,
    ones,
    prose,
    scores_of,
    write,
)

pytestmark = pytest.mark.slow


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
        "judge runs against the labels of these items" in (output := desk.imports(path).output)
        and "--invert judge" in output
    )
    imported = desk.imports(path, "--force", "--invert", "judge")
    assert scores_of(imported) == {"judge": "30/40"} and "runs against" not in imported.output


def test_a_judge_that_runs_against_the_labels_is_not_taken_for_a_flag(desk):
    opposed = [1 - side for side in ones(HUMAN)]
    imported = desk.imports(write(desk, {"id": IDS, "gpt": JUDGE, "puffin": opposed, "human": HUMAN}))
    assert "--invert puffin" in imported.output


def test_people_who_agree_or_disagree_with_a_judge_grade_it(desk):
    said = ["disagree"] * 8 + ["agree"] * 32
    assert scores_of(desk.imports(write(desk, {"id": IDS, "judge": JUDGE, "human_verdict": said}))) == {
        "sheet": "32/40"
    }


def test_a_reading_that_fails_at_one_line_is_not_passed_over_in_silence(desk):
    values = [at / 2 for at in IDS]
    path = write(desk, {"id": IDS, "judge_score": values, "human_score": ["1O", *values[1:]]})
    assert "sheet.csv, line 2: the gold '1O'" in desk.refuses(path)


def test_a_few_scores_between_pass_and_fail_need_a_pass_mark(desk):
    path = write(desk, {"id": IDS, "judge_score": [0.5, *ones(JUDGE)[1:]], "human": HUMAN})
    assert desk.readings(path) == [["--pass-at", "0.5"], ["--pass-at", "1"]]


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


@pytest.mark.parametrize("spell", ["{:.1f}".format, "{:.2E}".format, lambda n: str(n).replace("1", "１")])
def test_labels_and_marks_are_read_however_a_program_spells_their_numbers(desk, spell):
    golds = [-1] * 4 + ones(HUMAN)[4:]
    columns = {"id": IDS, "judge": map(spell, ones(HUMAN)), "human": map(spell, golds)}
    assert scores_of(desk.imports(write(desk, columns))) == {"judge": "36/36"}


def test_the_true_one_of_many_classes_is_the_gold(desk):
    golds = [f"kind_{chr(97 + at)}" for at in range(20)] * 4
    columns = {"id": range(80), "true_kind": golds, "predicted_kind": erring(golds, 4)}
    assert scores_of(desk.imports(write(desk, columns))) == {"predicted_kind": "60/80"}


@pytest.mark.parametrize(
    ("header", "failed", "sound"), [("judge_exception", "429", ""), ("judge_status", "timeout", "ok")]
)
def test_one_failed_call_fails_each_criterion(desk, header, failed, sound):
    verdicts, golds = [0] * 4 + ones(HUMAN)[4:], ones(HUMAN)
    columns = {"tone_judge": verdicts, "tone_human": golds, "facts_judge": verdicts, "facts_human": golds}
    imported = desk.imports(write(desk, {"id": IDS, header: [failed] * 4 + [sound] * 36, **columns}))
    assert imported.line_of("judge").endswith("72/72 = 100.0% 8 failed")


@pytest.mark.parametrize(("column", "missing"), [("judge", -1), ("human", -99)])
def test_a_negative_number_among_scores_stands_for_none(desk, column, missing):
    columns = {"id": IDS, "judge": STARS, "human": STARS, column: [missing] * 4 + STARS[4:]}
    imported = desk.imports(write(desk, columns))
    assert scores_of(imported) == {"judge": "36/36"} and f"'{missing}' is read as" in imported.output
