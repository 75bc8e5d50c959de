import pytest

from panelaudit.collection.rows import read_kind

pytestmark = pytest.mark.slow

SCORES = "id,criterion,turn,words,a,b,human_1,annotator_2\n1,x,1,120,4,4/5,5,\n1,y,2,80,2,Score: 3,NA,2.0\n"


def ratings(imported):
    return {
        (row["question_id"], row["rater"]): row["rating"] for row in read_kind(imported.folder, "ratings")
    }


def test_a_wide_sheet_of_scores(desk):
    imported = desk.imports(desk.write("s.csv", SCORES), "--scale", "1-5", "--tolerance", "0.5")
    assert imported.by("b") == {"x/1": "4/5", "y/1": "Score: 3"}
    assert {model for _, model in imported.of()} == {"a", "b"}
    assert ratings(imported) == {("x/1", "human_1"): "5", ("y/1", "annotator_2"): "2"}
    assert imported.questions["x/1"].items() >= {"task_class": "x", "scale": [1, 5], "tolerance": 0.5}.items()
    assert "1/2" in imported.line_of("a")


def test_a_criterion_is_no_task_class_where_ids_do_not_repeat(desk):
    imported = desk.imports(
        desk.write("s.csv", "id,criterion,gpt,claude,gold\n1,x,yes,no,no\n2,y,no,no,no\n")
    )
    assert {question["task_class"] for question in imported.questions.values()} == {"default"}


def test_raters_may_be_rows_of_a_long_sheet(desk):
    path = desk.write("s.csv", "id,judge,score\n1,gpt,4\n1,first,5\n1,second,3\n")
    imported = desk.imports(path, "--scale", "1-5", "--raters", "first,second")
    assert (imported.of(), ratings(imported)) == (
        {("1", "gpt"): "4"},
        {("1", "first"): "5", ("1", "second"): "3"},
    )
    assert "no column and no judge" in desk.refuses(path, "--force", "--raters", "third", exit_code=2)
    flags = ("--force", "--raters", "first", "--panel", "p=gpt,first")
    assert "first is a rater" in desk.refuses(path, *flags, exit_code=2)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("1,gpt,4,4,7", "s.csv, line 2: the rating '7' is not a score from 1 to 5"),
        (
            "1,gpt,4,4,4\n2,gpt,4,5,4\n3,gpt,4,good,4",
            "s.csv, line 4: the gold 'good' is not a score from 1 to 5",
        ),
        ("1,gpt,4,4,4\n1,claude,4,4,5", "two ratings from human_1"),
    ],
)
def test_what_does_not_fit_the_scale_is_refused(desk, rows, words):
    assert words in desk.refuses(
        desk.write("s.csv", f"id,judge,score,gold,human_1\n{rows}\n"), "--scale", "1-5"
    )


@pytest.mark.parametrize(
    "flags", [("--scale", "5-1"), ("--scale", "five"), ("--scale", "1-5", "--pass-at", "3")]
)
def test_a_scale_that_makes_no_sense(desk, flags):
    assert "--scale" in desk.refuses(desk.write("s.csv", SCORES), *flags, exit_code=2)


def test_scores_without_a_scale_get_a_warning_that_names_both_flags(desk):
    rows = "".join(f"{n},{n % 5 + 1},{n % 3 + 1},{n % 4 + 1}\n" for n in range(30))
    output = desk.imports(desk.write("s.csv", f"id,gpt,claude,gold\n{rows}")).output
    (warning,) = (line for line in output.splitlines() if "look like scores" in line)
    assert warning.startswith("Warning") and "--scale" in warning and "--pass-at" in warning
    sums = "".join(f"{n},What is {n} squared?,{n * n},{n * n},{n * n}\n" for n in range(30))
    assert (
        "like scores"
        not in desk.imports(desk.write("s.csv", f"id,question,gpt,claude,gold\n{sums}"), "--force").output
    )


def test_ratings_take_the_answers_spelling_and_may_add_a_label(desk):
    text = "id,gpt,claude,human_1,human_2\n1,pass,pass,TRUE,1\n2,fail,pass,no,borderline\n"
    imported = desk.imports(desk.write("s.csv", text))
    assert list(ratings(imported).values()) == ["pass", "pass", "fail", "borderline"]
    assert imported.questions["1"]["options"] == ["pass", "fail", "borderline"]


def test_pass_at_reads_the_ratings_too(desk):
    imported = desk.imports(desk.write("s.csv", "id,gpt,human_1,human_2\n1,4,1,5\n"), "--pass-at", "4")
    assert list(ratings(imported).values()) == ["fail", "pass"]


@pytest.mark.parametrize("second", ["correct", "incorrect"])
def test_people_who_graded_free_answers_give_no_gold(desk, second):
    text = f"id,model,answer,human_1\n1,a,Paris,correct\n1,b,Lyon is it,{second}\n"
    imported = desk.imports(desk.write("s.csv", text))
    assert not ratings(imported) and "rater" in imported.output


def test_a_rater_is_a_model_only_where_nothing_else_can_be_one(desk):
    rows = "1,yes,yes,no\n2,no,no,no\n3,no,no,yes\n"
    assert ratings(desk.imports(desk.write("s.csv", f"id,gpt,rater_1,gold\n{rows}")))["1", "rater_1"] == "yes"
    imported = desk.imports(desk.write("s.csv", f"id,rater_1,rater_2,gold\n{rows}"), "--force")
    assert imported.by("rater_1") and "rater_1 and rater_2 may be people" in imported.output


def test_appended_judges_and_ratings_keep_the_scale(desk):
    desk.imports(desk.write("a.csv", "id,judge,score,human_1\n1,gpt,4,4.0\n"), "--scale", "1-5")
    more = desk.write("b.csv", "id,judge,score,human_1,human_2\n1,claude,5,4.0,3\n2,claude,1,2,\n")
    imported = desk.imports(more, "--append")
    assert [question["scale"] for question in imported.questions.values()] == [[1, 5]] * 2
    assert len(list(read_kind(desk.out, "ratings"))) == 3
    other = desk.write("c.csv", "id,judge,score,human_1\n1,qwen,4,2\n")
    assert "two ratings from human_1" in desk.refuses(other, "--append")
    assert "another scale" in desk.refuses(other, "--append", "--scale", "1-10", exit_code=2)


def test_force_keeps_other_files_in_the_ratings_folder(desk):
    desk.imports(desk.write("s.csv", SCORES), "--scale", "1-5")
    theirs = desk.write("out/ratings/films.jsonl", [{"film": "x", "stars": 3}])
    assert len(ratings(desk.imports(desk.folder / "s.csv", "--scale", "1-5", "--force"))) == 2
    assert theirs.exists()


def test_the_two_orders_become_one_row(desk):
    rows = "1,j,BA,B,A,\n1,j,AB,A,A,\n2,j,AB,A,B,\n2,j,ba,A,B,\n3,j,BA,A,B,\n4,j,AB,,B,error\n4,j,BA,A,B,\n"
    imported = desk.imports(desk.write("s.csv", f"id,judge,order,verdict,gold,status\n{rows}"))
    assert imported.by("j") == {"1": "A", "2": "A", "3": None, "4": None}
    assert imported.by("j", "swapped_answer") == {"1": "B", "2": "A", "3": "A", "4": "A"}
    assert imported.line_of("j") == "j 7 7 0 3/4 = 75.0%"


@pytest.mark.parametrize(
    ("gold", "flags", "field"),
    [("B", (), "swapped_answer"), ("A", (), "answer"), ("A", ("--map", "order=order"), "swapped_answer")],
)
def test_one_order_alone_is_restated_if_the_golds_or_the_user_say_so(desk, gold, flags, field):
    imported = desk.imports(
        desk.write("s.csv", f"id,judge,order,verdict,gold\n1,j,BA,A,{gold}\n2,j,AB,B,B\n"), *flags
    )
    assert imported.by("j", field)["1"] == "A"
    assert ("taken as they are" in imported.output) == (field == "answer")


def test_an_order_that_only_counts_rows_is_not_read(desk):
    imported = desk.imports(desk.write("s.csv", "id,judge,order,verdict\n1,j,1,A\n2,j,2,B\n"))
    assert imported.by("j") == {"1": "A", "2": "B"} and "metadata" in imported.reading["order"]
