"""Labels that people added outlive a new import, and never move to another item."""

import csv

import pytest

from panelaudit.collection.layout import SET_ASIDE
from panelaudit.collection.manifest import COLUMNS, changes_since_sealed, read_manifest, seal, write_manifest
from panelaudit.collection.rows import read_jsonl, read_kind, write_jsonl
from support.history import QUICK
from support.importing import run

pytestmark = pytest.mark.slow

LABEL = {"question_id": "1", "gold_status": "ok", "gold": "B", "reviewer": "r", "grader": "human"}
WIDE = "id,question,output,j1,j2,j1_explanation\n1,Sky?,blue,pass,fail,so\n2,Sea?,wet,fail,fail,no\n"
UNASKED = "id,output,j1,j2\n1,blue,pass,fail\n2,wet,fail,fail\n"
BARE = "id,source,j1,j2\n1,web,pass,fail\n2,web,fail,fail\n"
LONG = (
    "id,output,judge,verdict,explanation\n1,blue,a,pass,x\n1,blue,b,fail,y\n2,wet,a,fail,z\n2,wet,b,fail,z\n"
)
DATED = "id,at,j1,j2\n1,2026-01-01 10:00 UTC,pass,fail\n2,2026-01-01 10:01 UTC,fail,fail\n"
# Nothing says whether the explanation is the judge's, or is what it judged.
ONE_JUDGE = "id,question,judge,verdict,explanation\n1,Sky?,a,pass,it is blue\n2,Sea?,a,fail,it is dry\n"
NO_TEXT = "its verdicts have changed, and it has no text to tell by"


def reviewed(desk, sheet, *flags, label=LABEL):
    desk.imports(desk.write("sheet.csv", sheet), *flags)
    write_jsonl(desk.out / "reviews" / "mine.jsonl", [label])
    seal(desk.out)


def again(desk, sheet, *flags):
    imported = desk.imports(desk.write("sheet.csv", sheet), "--force", *flags)
    assert changes_since_sealed(desk.out) == []
    return imported


def reviews(desk):
    return list(read_kind(desk.out, "reviews"))


def set_aside(desk):
    return [(entry["row"], entry["why"]) for _, entry in read_jsonl(desk.out / SET_ASIDE)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (WIDE, WIDE.replace("\n1,", "\n0,Sun?,hot,pass,pass,eh\n1,")),
        (WIDE, WIDE.replace("pass,fail,so", "fail,pass,on second thoughts")),
        (WIDE, WIDE.replace("j1", "j3")),
        (UNASKED, UNASKED.replace("pass,fail", "fail,pass")),
        (LONG, LONG.replace("a,pass,x", "a,fail,w").replace("b,fail,y", "b,pass,v")),
        ("id,n,j1,j2\n1,7,pass,fail\n", "id,n,j1,j2\n1,7.0,pass,fail\n"),
        (BARE, BARE + "3,web,pass,pass\n"),
        (BARE, "id,source,category,j1,j2,j3\n1,web,x,pass,fail,pass\n2,web,y,fail,fail,pass\n"),
    ],
    ids=[
        "a row more",
        "judged again",
        "another judge",
        "text in metadata",
        "long",
        "saved by pandas",
        "no text",
        "columns more",
    ],
)
def test_the_same_item_keeps_its_label(desk, before, after):
    reviewed(desk, before)
    assert "kept 1 label" in again(desk, after).output
    assert (reviews(desk), (desk.out / SET_ASIDE).exists()) == ([LABEL], False)


@pytest.mark.parametrize(
    ("before", "after", "why"),
    [
        (WIDE, WIDE.replace("blue", "green"), "the item has changed"),
        (WIDE, WIDE.replace("Sky?", "Grass?"), "the item has changed"),
        (WIDE, WIDE.replace("output", "response").replace("blue", "green"), "the item has changed"),
        (WIDE.replace("blue", ""), WIDE, "the item has changed"),
        (LONG, LONG.replace("blue", "green"), "the item has changed"),
        (WIDE, WIDE.replace("\n1,", "\n3,"), "the item is gone"),
        (BARE, BARE.replace("pass,fail", "fail,pass"), NO_TEXT),
        (DATED, DATED.replace("pass,fail", "fail,pass"), NO_TEXT),
        (ONE_JUDGE, ONE_JUDGE.replace("pass,it is blue", "fail,it is green"), NO_TEXT),
        (UNASKED, "id,output,j1,j2,gold\n1,blue,pass,fail,pass\n", "the sheet's own label has changed"),
        (WIDE, WIDE.replace("pass", "yes").replace("fail", "no"), "the label is no longer among the choices"),
    ],
)
def test_a_label_that_does_not_fit_waits_in_a_file_until_it_does(desk, before, after, why):
    reviewed(desk, before)
    output = again(desk, after).output
    assert "set aside 1 label" in output and str(desk.out / SET_ASIDE) in output
    assert (reviews(desk), set_aside(desk)) == ([], [(LABEL, why)])
    assert "still holds 1 label" in again(desk, after).output

    again(desk, before)
    assert reviews(desk) == [LABEL]


def test_texts_that_were_appended_need_not_be_in_the_next_sheet(desk):
    reviewed(desk, BARE)
    desk.imports(desk.write("texts.csv", "question_id,question\n1,Sky?\n2,Sea?\n"), "--append")
    again(desk, BARE)
    assert reviews(desk) == [LABEL]


def test_a_label_follows_its_option_when_the_options_move(desk):
    reviewed(desk, WIDE, "--labels", "pass,fail")
    assert again(desk, WIDE, "--labels", "fail,pass").questions["1"]["options"] == ["fail", "pass"]
    assert reviews(desk) == [LABEL | {"gold": "A"}]


@pytest.mark.parametrize(
    ("before", "after", "new_id"),
    [
        ("id,task,j1,j2\n1,t,pass,fail\n", "id,task,j1,j2\n1,s,pass,fail\n1,t,pass,fail\n", "t/1"),
        (
            "question,output,j1,j2\nSky?,blue,pass,fail\nSky?,red,pass,fail\n",
            "question,output,j1,j2\nSky?,red,pass,fail\nSky?,blue,pass,fail\n",
            "2",
        ),
    ],
    ids=["a second task", "a sheet without ids in another order"],
)
def test_a_label_follows_its_item_when_the_import_gives_it_another_id(desk, before, after, new_id):
    reviewed(desk, before)
    again(desk, after)
    assert reviews(desk) == [LABEL | {"question_id": new_id}]


def test_a_pass_means_something_else_under_another_threshold(desk):
    sheet = "id,question,j1,j2\n1,Sky?,3,5\n2,Sea?,1,2\n"
    reviewed(desk, sheet, "--pass-at", 4)
    again(desk, sheet, "--pass-at", 3)
    assert set_aside(desk) == [(LABEL, "the pass mark has changed")]


def test_a_gold_stays_if_it_was_appended_and_is_set_aside_if_the_sheet_lost_it(desk):
    desk.imports(desk.write("sheet.csv", "id,j1,j2,gold\n1,pass,fail,pass\n"))
    desk.imports(desk.write("more.csv", "id,j1,j2,gold\n2,pass,fail,fail\n"), "--append")
    questions = again(desk, "id,j1,j2\n1,pass,fail\n2,pass,fail\n").questions
    assert [questions[name].get("gold") for name in "12"] == [None, "B"]
    assert set_aside(desk) == [({"question_id": "1", "gold": ["pass"]}, "the new sheet lacks that gold")]


def test_a_review_of_an_answer_needs_that_answer(desk):
    sheet = "id,question,gold,a,b\n1,Capital?,Paris,the city of light,Lyon\n"
    review = {"question_id": "1", "model": "a", "grade": "correct", "reviewer": "r", "grader": "human"}
    reviewed(desk, sheet, label=review)
    again(desk, sheet.replace("Lyon", "Nice"))
    assert reviews(desk) == [review]
    again(desk, sheet.replace("light", "canals"))
    assert set_aside(desk) == [(review, "the answer has changed")]


def test_appended_golds_and_ratings_stay_and_the_sheets_own_are_replaced(desk):
    sheet = "id,question,j1,j2,ann\n1,Sky?,pass,fail,pass\n2,Sea?,fail,fail,fail\n3,Sun?,pass,pass,\n"
    desk.imports(desk.write("sheet.csv", sheet), "--raters", "ann")
    desk.imports(desk.write("late.csv", "id,gold\n3,fail\n"), "--append")
    desk.imports(desk.write("more.csv", "id,j3,bo\n1,pass,fail\n"), "--append", "--raters", "bo")

    def ratings():
        return {(row["question_id"], row["rater"]) for row in read_kind(desk.out, "ratings")}

    for _ in range(2):
        imported = again(desk, sheet.replace("fail,fail,fail", "fail,fail,"), "--raters", "ann")
        assert (imported.questions["3"]["gold"], ratings()) == ("B", {("1", "ann"), ("1", "bo")})

    again(desk, "id,question,j1,j2\n1,Sky?,pass,fail\n3,Sun?,pass,pass\n")
    assert ratings() == {("1", "bo")}
    assert [(row["rater"], why) for row, why in set_aside(desk)] == [
        ("ann", "the new sheet lacks that rater")
    ]


def table(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def judged(header, cells, n_items=12):
    """A sheet whose rows have these cells, with `#` for the row's number, and two judges' verdicts."""
    said = ("pass", "fail")
    rows = ((cells.replace("#", str(n)), said[n % 2], said[n % 3 % 2]) for n in range(n_items))
    return table((header, "gpt", "claude"), *rows)


def store_as_metadata(folder, **columns):
    """Leaves the collection as an import does that has no use for these columns, which are given by field."""
    questions, answers = (list(read_kind(folder, kind)) for kind in ("questions", "answers"))
    for question in questions:
        own = [row for row in answers if row["question_id"] == question["question_id"]]
        cells = {
            column: row.pop(name)
            for row in (question, *own)
            for name, column in columns.items()
            if name in row
        }
        if "row_name" in columns:
            cells |= {columns["row_name"]: question["question_id"]} if columns["row_name"] else {}
            for row in (question, *own):
                row["question_id"] = f"place {question['origin']['id']}"
        question["metadata"] = question.get("metadata", {}) | cells
    for kind, rows in (("questions", questions), ("answers/import-1", answers)):
        renamed = (row | {"question_id": row["question_id"].removeprefix("place ")} for row in rows)
        write_jsonl(folder / f"{kind}.jsonl", renamed)
    write_manifest(folder, {key: value for key, value in read_manifest(folder).items() if key != COLUMNS})
    seal(folder)


def exported(desk, n_rows):
    warehouse, sheet = desk.folder / "warehouse.duckdb", desk.folder / "review.csv"
    variables = [f"--var={name}={value}" for name, value in QUICK.items()]
    assert run("build", desk.out, "-w", warehouse, *variables).exit_code == 0
    assert run("review", "export", "-w", warehouse, "-o", sheet, "--unlabelled", n_rows).exit_code == 0
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def handed_in(desk, rows):
    with (sheet := desk.folder / "filled.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"new_gold": "pass"} for row in rows)
    return run("review", "import", sheet, desk.out, "--reviewer", "r")


def reviewed_places(desk):
    places = {row["question_id"]: row["position"] for row in read_kind(desk.out, "questions")}
    return sorted(places[row["question_id"]] for row in reviews(desk))


TEXTS = judged(
    "id,question,response,context,generator,gpt_thought",
    "i#,What is part # for?,It holds wheel # on.,Part # is a nut for a wheel.,alder,I read reply # twice.",
)
TEXT_COLUMNS = {"output": "response", "reference": "context", "explanation": "gpt_thought"}
PAIRS = judged("id,response_a,response_b", "i#,The first of reply #.,The second of reply #.")
PAIR_COLUMNS = {"output_a": "response_a", "output_b": "response_b"}


@pytest.mark.parametrize(
    ("sheet", "flags", "columns"),
    [
        (TEXTS, ["--map", "system=generator"], TEXT_COLUMNS | {"system": "generator"}),
        (judged("pair_id", "p#"), [], {"row_name": "pair_id"}),
        # The name of each row is the place of the row above it, and nothing else tells the rows apart.
        (judged("index", "#"), [], {"row_name": ""}),
    ],
    ids=["texts and a system", "the rows' names", "an index that was dropped"],
)
def test_labels_and_sheets_that_are_out_outlive_a_new_use_for_a_column(desk, sheet, flags, columns):
    desk.imports(desk.write("sheet.csv", sheet), *flags)
    store_as_metadata(desk.out, **columns)
    rows = exported(desk, 12)
    assert handed_in(desk, rows[:4]).exit_code == 0
    first = reviewed_places(desk)

    assert "kept 4 labels" in again(desk, sheet, *flags).output
    assert reviewed_places(desk) == first
    # The first four rows are known as repeats only if they find the same items again.
    assert (result := handed_in(desk, rows)).exit_code == 0, result.output
    assert reviewed_places(desk) == list(range(1, 13))


@pytest.mark.parametrize(
    ("before", "columns", "after"),
    [
        (TEXTS, TEXT_COLUMNS, TEXTS.replace("holds wheel", "keeps wheel")),
        (TEXTS, TEXT_COLUMNS, TEXTS.replace("response,context", "context,response")),
        (PAIRS, PAIR_COLUMNS, PAIRS.replace("response_a,response_b", "response_b,response_a")),
    ],
    ids=["a new output", "the output and the reference swapped", "a pair swapped"],
)
def test_a_new_use_for_a_column_puts_no_label_on_another_output(desk, before, columns, after):
    reviewed(desk, before, label=LABEL | {"question_id": "i1"})
    store_as_metadata(desk.out, **columns)
    assert "set aside 1 label" in again(desk, after).output
    assert "kept 1 label" in again(desk, before).output


@pytest.mark.parametrize(
    ("sheet", "flags"),
    [
        (TEXTS, ["--open-form", "--map", "models=gpt,claude"]),
        (
            judged("id,question,response", "i#,What is part # for?,It holds wheel # on."),
            ["--map", "models=gpt"],
        ),
        (
            judged("id,question,response", "i#,What is part # for?,It holds wheel # on."),
            ["--map", "answer=response"],
        ),
    ],
    ids=["labels as free text", "a judge as metadata", "the output as the answer"],
)
def test_a_label_outlives_a_wrong_reading_of_the_same_sheet(desk, sheet, flags):
    reviewed(desk, sheet, *flags, label=LABEL | {"question_id": "i1", "gold": "fail"})
    assert "kept 1 label" in again(desk, sheet).output
    assert reviews(desk)[0]["gold"] in ("B", "fail")


@pytest.mark.parametrize(
    ("before", "after"),
    [([], ["--invert", "gpt"]), (["--labels", "pass,fail,UNKNOWN"], ["--labels", "pass,fail"])],
    ids=["a judge turned round", "a failure that was a class"],
)
def test_an_item_without_text_keeps_its_label_when_the_same_verdicts_are_read_otherwise(desk, before, after):
    sheet = judged("id", "#").replace("\n1,fail,fail", "\n1,fail,UNKNOWN")
    reviewed(desk, sheet, *before)
    assert "kept 1 label" in again(desk, sheet, *after).output


def test_a_judges_explanation_is_no_part_of_an_item_that_has_an_output(desk):
    reviewed(desk, TEXTS, label=LABEL | {"question_id": "i1"})
    assert "kept 1 label" in again(desk, TEXTS.replace("twice.,fail", "once.,pass")).output


def test_an_explanation_is_no_text_to_tell_an_item_by(desk):
    sheet = judged("id,gpt_thought", "#,I read reply # twice.")
    reviewed(desk, sheet)
    again(desk, sheet.replace("twice.,fail", "twice.,pass"))
    assert set_aside(desk) == [(LABEL, NO_TEXT)]


def test_a_text_that_all_judges_share_is_the_items_whatever_its_name(desk):
    sheet = "id,judge,verdict,explanation\n1,a,pass,it is blue\n1,b,fail,it is blue\n2,a,fail,x\n2,b,fail,x\n"
    reviewed(desk, sheet)
    again(desk, sheet.replace("blue", "green"))
    assert set_aside(desk) == [(LABEL, "the item has changed")]


def test_a_label_follows_its_rows_name_when_rows_above_it_are_dropped(desk):
    header, *rows = judged("index", "#", 18).splitlines(keepends=True)
    reviewed(desk, header + "".join(rows), label=LABEL | {"question_id": "7"})
    again(desk, header + "".join(rows[6:]))  # The row named 13 now has its place, and the same verdicts.
    assert reviews(desk) == [LABEL | {"question_id": "7"}]


def test_a_review_sheet_shows_what_was_judged_and_nothing_that_a_judge_said(desk):
    desk.imports(desk.write("sheet.csv", TEXTS))
    rows = exported(desk, 12)
    row = next(row for row in rows if row["question_id"] == "i3")
    shown = {"question": "What is part 3 for?", "output": "It holds wheel 3 on."}
    assert (shown | {"reference": "Part 3 is a nut for a wheel."}).items() <= row.items()
    assert "output_a" not in row and "twice" not in str(rows)

    again(desk, TEXTS.replace("holds wheel", "keeps wheel"))
    assert "it has changed since" in handed_in(desk, [row]).output
