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
        (BARE, BARE + "3,web,pass,pass\n"),
        (BARE, "id,source,category,j1,j2,j3\n1,web,x,pass,fail,pass\n2,web,y,fail,fail,pass\n"),
    ],
    ids=[
        "a row more",
        "judged again",
        "another judge",
        "text in metadata",
        "long",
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
        (LONG, LONG.replace("blue", "green"), "the item has changed"),
        (WIDE, WIDE.replace("\n1,", "\n3,"), "the item is gone"),
        (BARE, BARE.replace("pass,fail", "fail,pass"), "the item has no text, and its verdicts have changed"),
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
    assert (reviews(desk), (desk.out / SET_ASIDE).exists()) == ([LABEL], False)


def test_a_label_follows_its_option_when_the_options_move(desk):
    reviewed(desk, WIDE, "--labels", "pass,fail")
    assert again(desk, WIDE, "--labels", "fail,pass").questions["1"]["options"] == ["fail", "pass"]
    assert reviews(desk) == [LABEL | {"gold": "A"}]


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
