"""Labels that people added outlive a new import, and never move to another item."""

import pytest

from panelaudit.collection.layout import SET_ASIDE
from panelaudit.collection.manifest import changes_since_sealed, seal
from panelaudit.collection.rows import read_jsonl, read_kind, write_jsonl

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
