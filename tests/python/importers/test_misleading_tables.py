"""Tables in which the obvious reading is the wrong one."""

import json
import re
import unicodedata
import zipfile

import openpyxl
import pytest

pytestmark = pytest.mark.slow

WEEK = "id,alpha,beta,human\n1,pass,fail,pass\n"


@pytest.mark.parametrize(
    "second",
    [
        "id,beta,alpha,human\n2,fail,pass,pass\n",
        "\ufeffHuman,Beta,ID,Alpha\npass,fail,2,pass\n",
        "id,beta,alpha,human\nid,alpha,beta,human\n2,pass,fail,pass\n",
    ],
)
def test_rows_under_a_second_header_are_read_by_it(desk, second):
    imported = desk.imports(desk.write("weeks.csv", WEEK + second))
    assert (imported.by("alpha"), imported.by("beta")) == (
        {"1": "pass", "2": "pass"},
        {"1": "fail", "2": "fail"},
    )
    assert "the header on line 3 has another order" in imported.output


@pytest.mark.parametrize("header", ["id,gamma,delta,human", "id,beta,human", "gamma,id,alpha,beta,human"])
def test_a_second_header_with_other_columns_is_refused(desk, header):
    assert "line 3: this looks like a second header" in desk.refuses(desk.write("a.csv", f"{WEEK}{header}\n"))


def test_answers_that_spell_headers_are_no_header(desk):
    imported = desk.imports(desk.write("a.csv", "id,model,answer,human\n1,a,human,model\n2,a,model,model\n"))
    assert imported.by("a") == {"1": "human", "2": "model"}


def test_a_file_that_ends_in_the_middle_of_a_row(desk):
    assert "line 3: the last row has too few cells" in desk.refuses(desk.write("a.csv", f"{WEEK}2,pass,fa"))
    assert "cut off" not in desk.imports(desk.write("a.csv", f"{WEEK}2,pass,fail\n")).output
    ragged = desk.write("a.csv", f"{WEEK}2,pass,fail\n3,pass,fail")
    assert "may be cut off" in desk.imports(ragged, "--force").output


@pytest.mark.parametrize("stored", [b"<v />", b"<v>0</v>"])
def test_formulas_that_were_never_calculated(desk, stored):
    book = openpyxl.Workbook()
    for row in (["id", "alpha", "beta", "gold"], [1, 1, 0, "=B2"], [2, 1, 0, 0], [3, 1, 0, 1]):
        book.active.append(row)
    book.save(desk.folder / "first.xlsx")
    with (
        zipfile.ZipFile(desk.folder / "first.xlsx") as old,
        zipfile.ZipFile(desk.folder / "a.xlsx", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", stored, old.read(name)))
    imported = desk.imports(desk.folder / "a.xlsx")
    assert [row.get("gold") for row in imported.questions.values()] == [None, "B", "A"]
    assert "1 formula (D2) had no stored value" in imported.output


@pytest.mark.parametrize(
    "table",
    [
        "metric,score\nf1,0.8\nrecall,0.6\n",
        "Metric,a,b\nn,10,10\nwins,3,4\n",
        "benchmark,a,b\nx,81.5%,70%\ny,60%,55%\n",
    ],
)
def test_a_table_of_totals_is_refused(desk, table):
    assert "a table of totals" in desk.refuses(desk.write("a.csv", table))


def pets(missing, gold="cat"):
    rows = [
        f"{n},{pet},{missing if n % 2 else pet},{missing if n % 2 else pet},{pet}"
        for n, pet in enumerate(["cat", "dog", "bird"] * 6)
    ]
    return "\n".join(["id,a,b,c,gold", *rows, f"18,cat,cat,cat,{gold}\n"])


@pytest.mark.parametrize(("missing", "gold"), [("None", "cat"), ("nan", "nan"), ("N/A", ""), ("<NA>", "cat")])
def test_a_missing_verdict_is_no_label(desk, missing, gold):
    imported = desk.imports(desk.write("a.csv", pets(missing, gold)))
    assert imported.questions["0"]["options"] == ["bird", "cat", "dog"]
    assert "= 100.0%" in imported.line_of("b") and "9 unreadable" in imported.line_of("b")


def test_none_is_a_label_where_the_golds_use_it(desk):
    imported = desk.imports(desk.write("a.csv", pets("None", "None")))
    assert imported.questions["0"]["options"] == ["bird", "cat", "dog", "None"]
    assert "people and judges both say 'None'" in imported.output


def test_two_unicode_forms_are_one_name(desk):
    rows = "é1,café,tâche,élan,thé,thé\né1,café,tâche,b,thé,thé\n"
    again = unicodedata.normalize("NFD", "é1,café,tâche,c,thé,thé\né2,café,tâche,élan,thé,thé\n")
    imported = desk.imports(desk.write("a.csv", f"id,category,task_class,model,answer,gold\n{rows}{again}"))
    assert {(row["category"], row["task_class"]) for row in imported.questions.values()} == {
        ("café", "tâche")
    }
    assert (len(imported.questions), {model for _, model in imported.of()}) == (2, {"élan", "b", "c"})


def judgebench(desk):
    rows = [
        {"pair_id": "p", "question": "?", "label": "A>B", "judge_name": judge, "response_A": "x"}
        | {
            "judgments": [
                {"judgment": {"judge_model": "m"}, "decision": first},
                second and {"decision": second},
            ]
        }
        for judge, first, second in (("j1", "A>B", "B>A"), ("j2", "B>A", None))
    ]
    return desk.write("a.jsonl", rows)


def test_judgebench(desk):
    path = judgebench(desk)
    in_two_orders = ["--map", "answer=judgments.0.decision", "--map", "swapped_answer=judgments.1.decision"]
    assert in_two_orders in desk.readings(path)
    imported = desk.imports(path, *in_two_orders, "--map", "question_id=pair_id")
    assert imported.of() == {("p", "j1"): "A", ("p", "j2"): "B"}
    assert (imported.by("j1", "swapped_answer"), imported.questions["p"]["gold"]) == ({"p": "B"}, "A")


@pytest.mark.parametrize(
    ("path", "exit_code", "message"),
    [
        ("judgments.0.verdict", 2, "inside them judgments.0.judgment.judge_model, judgments.0.decision"),
        ("judgments.decision", 1, "line 1: a list of 2 stands before 'decision'"),
        ("judgments.*.judgment.*", 2, "only one list"),
    ],
)
def test_wrong_paths(desk, path, exit_code, message):
    assert message in desk.refuses(judgebench(desk), "--map", f"answer={path}", exit_code=exit_code)


def test_a_model_for_each_key_of_json_in_a_csv(desk):
    cell = json.dumps({"gpt-4.1": "pass", "b": "fail"}).replace('"', '""')
    path = desk.write("a.csv", f'id,label,verdicts\n1,pass,"{cell}"\n')
    assert desk.imports(path).of() == {
        ("1", "gpt-4.1"): "pass",
        ("1", "b"): "fail",
    }


@pytest.mark.parametrize("more", [(), ("--map", "model="), ("--map", "answer=")])
def test_columns_that_are_named_as_models_are_models_and_no_options(desk, more):
    path = desk.write("a.csv", "id,model,output,choice_1,choice_2\n1,writer,Hello,Paris,Rome\n")
    imported = desk.imports(path, "--map", "models=choice_1,choice_2", *more)
    assert imported.of() == {("1", "choice_1"): "Paris", ("1", "choice_2"): "Rome"}
    assert "options" not in imported.questions["1"]


@pytest.mark.parametrize(("mapped", "model"), [("answer=final", "a"), ("model=who", "m")])
def test_models_are_ignored_in_a_table_that_is_mapped_as_long(desk, mapped, model):
    path = desk.write("a.csv", "id,gpt,claude,who,final,answer\n1,x,y,m,z,z\n")
    imported = desk.imports(path, "--map", "models=gpt,claude", "--map", mapped)
    assert imported.of() == {("1", model): "z"}
    assert "the columns named as models are ignored" in imported.output


def test_golds_that_may_count_from_0_or_1_are_shown_by_a_line(desk):
    path = desk.write("a.csv", "id,options,model,answer,gold\n1,1|5|9,a,A,1\n2,x|y|z,a,A,2\n")
    assert "a.csv, line 3: the golds are numbers" in desk.refuses(path)
