import csv
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

pytestmark = pytest.mark.slow

LONG = "question_id,model,answer,gold\n1,a,NA,NA\n1,b,None,NA\n007,a,007,1.50\n007,b,1.50,1.50\n"
WIDE = """Item ID,Prompt,Response,Customer,GPT-4o,Claude,Gemini,Human label,Majority,Notes
1,Refund?,Yes you may,acme,pass,PASS,TRUE,Pass,pass,
2,Open late?,We never close,zeta,fail,Pass.,0,FAIL,fail,check
3,Ship abroad?,Only by sea,acme,**Fail**,FAIL - too short,,,fail,
4,Gift wrap?,Of course,zeta,pass,Verdict: pass,yes,NA,pass,
5,Card?,Cash only,acme,fail,ERROR,1,,fail,
"""


def table(desk, text, *flags):
    return desk.imports(desk.write("table.csv", text), "--force", *flags)


def refusal(desk, text, *flags, **options):
    return desk.refuses(desk.write("table.csv", text), *flags, **options)


def rows(header, *lines):
    return "\n".join([header, *lines]) + "\n"


@pytest.mark.parametrize("kind", ["tsv", "json", "jsonl", "parquet", "xlsx"])
@pytest.mark.parametrize("text", [LONG, WIDE], ids=["long", "wide"])
def test_every_format_gives_the_same_collection(desk, kind, text):
    manifest = (table(desk, text).folder / "manifest.json").read_text()
    records, path = list(csv.DictReader(io.StringIO(text))), desk.folder / f"table.{kind}"
    if kind == "parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    elif kind == "xlsx":
        book = openpyxl.Workbook()
        for cells in [["Results"], [], *csv.reader(io.StringIO(text))]:
            book.active.append(cells)
        book.save(path)
    else:
        desk.write(path.name, text.replace(",", "\t") if kind == "tsv" else records)
    assert (desk.imports(path, "--force").folder / "manifest.json").read_text() == manifest


def test_answers_stay_as_typed(desk):
    imported = table(desk, LONG)
    assert imported.of() == {("1", "a"): "NA", ("1", "b"): "None", ("007", "a"): "007", ("007", "b"): "1.50"}
    assert [row["gold"] for row in imported.questions.values()] == ["NA", "1.50"]


def test_a_group_is_kept_as_text_and_a_second_one_is_reported(desk):
    lines = ["1,007,a,x", "1,007,b,y", "2,7,a,x", "2,8,b,x", "3,,a,y"]
    imported = table(desk, rows("id,Group ID,model,answer", *lines))
    assert [row.get("group_id") for row in imported.questions.values()] == ["007", "7", None]
    assert "group_id differs" in imported.output


@pytest.mark.parametrize(
    ("word", "encoding"), [("Москва", "cp1251"), ("Łódź", "cp1250"), ("tokyo東", "shift_jis")]
)
def test_a_legacy_encoding_is_named_by_a_flag_or_warned_of(desk, word, encoding):
    path = desk.folder / "legacy.csv"
    path.write_bytes(rows("id,model,answer", f"1,a,{word}").encode(encoding))
    guessed = desk.imports(path).output
    assert guessed.count("was read as Windows-1252") == 1 and "--encoding" in guessed
    assert word.encode(encoding).decode("cp1252") in guessed
    named = desk.imports(path, "--force", "--encoding", encoding)
    assert named.of() == {("1", "a"): word} and "Windows-1252" not in named.output
    assert "is no encoding" in desk.refuses(path, "--encoding", "rot13", exit_code=2)


def test_a_column_named_system_is_whose_output_it_is_unless_it_holds_answers(desk):
    judged = table(desk, rows("id,system,a,b,gold", *(f"{n},s{n % 2},pass,fail,pass" for n in range(9))))
    assert {row["system"] for row in judged.questions.values()} == {"s0", "s1"}
    rivals = table(desk, rows("id,system,baseline,gold", *(f"{n},pass,pass,pass" for n in range(9))))
    assert {model for _, model in rivals.of()} == {"system", "baseline"}


def test_a_spreadsheet_of_judges(desk):
    imported = table(desk, WIDE)
    assert imported.by("Claude") == {"1": "pass", "2": "pass", "3": "fail", "4": "pass", "5": None}
    assert imported.by("Claude", "reply")["5"] == "ERROR"
    assert [row.get("gold") for row in imported.questions.values()] == ["A", "B", None, None, None]
    assert imported.questions["5"]["options"] == ["pass", "fail"]
    assert {model for _, model in imported.of()} == {"GPT-4o", "Claude", "Gemini"}
    assert imported.line_of("Gemini") == "Gemini 5 4 1 (empty cell) 2/2 = 100.0% 2 unlabelled"
    assert imported.line_of("Claude") == "Claude 5 5 0 1/2 = 50.0% 2 unlabelled, 1 unreadable"
    assert "verdict" not in imported.reading["Customer"]


def test_in_a_long_table_of_judges_the_answer_column_is_what_was_judged(desk):
    text = rows("id,answer,judge,verdict,human", "1,Oslo,a,yes,1", "1,Oslo,b,no,", "2,Rome,a,no,0")
    imported = table(desk, text)
    assert imported.of() == {("1", "a"): "yes", ("1", "b"): "no", ("2", "a"): "no"}
    assert imported.questions["1"]["gold"] == "A"


def test_a_model_column_beside_a_judge_column_is_the_system(desk):
    imported = table(desk, rows("id,model,judge,verdict", "1,x,a,pass", "1,y,a,fail"))
    assert imported.questions["1/y"]["system"] == "y"
    assert imported.by("a") == {"1/x": "pass", "1/y": "fail"}


@pytest.mark.parametrize("golds", [("pass", "fail"), ("1", "0"), ("5", "1")])
def test_scores_become_verdicts(desk, golds):
    text = "id;judge_a_score;judge_b_score;human\n1;4;3,5;{}\n2;2/5;5;{}\n".format(*golds)
    imported = table(desk, text, "--pass-at", 4)
    assert imported.by("judge_a") == {"1": "pass", "2": "fail"}
    assert imported.by("judge_b") == {"1": "fail", "2": "pass"}
    assert [row["gold"] for row in imported.questions.values()] == ["A", "B"]


def test_scores_against_verdicts_ask_for_a_bar(desk):
    assert "--pass-at" in refusal(desk, rows("id,model,answer,gold", "1,a,4,pass", "2,a,2,fail"))


def test_labels_with_nothing_in_common_ask_to_be_paired(desk):
    text = rows("id,model,answer,gold", "1,a,safe,1", "2,a,unsafe,0")
    assert "--labels" in refusal(desk, text)
    assert "2/2 = 100.0%" in table(desk, text, "--labels", "safe=1,unsafe=0").line_of("a")


def test_na_among_both_golds_and_verdicts_is_ambiguous(desk):
    text = rows("id,model,answer,gold", "1,a,pass,pass", "2,a,NA,fail", "3,a,fail,NA")
    assert "--labels pass,fail,NA" in refusal(desk, text)
    assert "gold" not in table(desk, text, "--labels", "pass,fail").questions["3"]
    assert table(desk, text, "--labels", "pass,fail,NA").questions["3"]["gold"] == "C"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["A", "B", "tie"], {"options": ["A", "B", "tie"]}),
        (["A", "D", "B"], {"n_options": 4}),
        (["Mild", "None", "Severe"], {"options": ["Mild", "None", "Severe"]}),
        (["C", "I", "P"], {"options": ["I", "P", "C"]}),
        (["1.50", "1.5", "12"], {}),
    ],
)
def test_a_small_set_of_labels_is_a_choice(desk, labels, expected):
    imported = table(
        desk, rows("id,model,answer,gold", *(f"{n},a,{x},{x}" for n, x in enumerate(labels * 3)))
    )
    assert {key: value for key, value in imported.questions["0"].items() if "options" in key} == expected
    assert "9/9 = 100.0%" in imported.line_of("a")


def test_optional_columns_carry_over(desk):
    text = (
        "ID;Task;Subject;Difficulty;Question;Option A;Option B;Gold;"
        "Model;Vendor;Answer;Correct;Confidence;Status\n"
        "1;quiz;sky;0,5;Sky?;red;blue;blue;a;x;B;TRUE;85%;ok\n"
        "1;quiz;sky;0,5;Sky?;blue;red;A;b;y;The answer is B;0;42,5;ok\n"
        "1;quiz;;;;;;;c;y;;;NA;error\n"
    )
    imported = table(desk, text)
    assert imported.questions["1"] | {"origin": None} == {
        "question_id": "1",
        "task_class": "quiz",
        "category": "sky",
        "difficulty": 0.5,
        "question": "Sky?",
        "options": ["red", "blue"],
        "gold": "B",
        "position": 1,
        "origin": None,
    }
    assert list(imported.of().values()) == ["B", "A", None]
    assert list(imported.of("grade").values()) == ["correct", "incorrect", None]
    assert list(imported.of("confidence").values()) == [85, 42.5, None]
    assert list(imported.of("status").values()) == [None, None, "error"]
    assert (imported.folder / "models.csv").read_text() == "model,vendor\na,x\nb,y\nc,y\n"


def test_a_wide_table_with_more_columns_for_each_model(desk):
    text = rows(
        "question,answer,m1_answer,m1_confidence,m1_reasoning,m2_answer,m2_correct",
        "Sky?,blue,blue,90,It scatters,azure,yes",
        "Sky?,grey,blue,50,It scatters,grey,yes",
    )
    imported = table(desk, text)
    assert imported.by("m1", "confidence") == {"1": 90, "2": 50}
    assert imported.by("m2", "grade") == {"1": "correct", "2": "correct"}
    assert [row["gold"] for row in imported.questions.values()] == ["blue", "grey"]


def test_models_named_by_letters_are_no_options(desk):
    assert table(desk, rows("id,gold,a,b,c", "1,Oslo,Oslo,Rome,Bern")).by("c") == {"1": "Bern"}


def test_confidences_between_0_and_1_are_ambiguous(desk):
    text = rows("id,model,answer,confidence", "1,a,Oslo,80", "1,b,Oslo,0.85")
    assert "of b are all between 0 and 1" in refusal(desk, text)
    assert table(desk, text.replace("80", "80%"), "--confidence-scale", 1).of("confidence") == {
        ("1", "a"): 80,
        ("1", "b"): 85,
    }


def test_confidences_on_two_scales_are_refused_and_can_be_left_out(desk):
    sure = (0.6, 0.7, 0.9, 60, 70, 90)
    text = rows(
        "id,judge,judge_confidence", *(f"{n},{('pass', 'fail')[n % 2]},{c}" for n, c in enumerate(sure))
    )
    assert "run from 0 to 1, and others to 100" in refusal(desk, text)
    assert set(table(desk, text, "--map", "confidence=").of("confidence").values()) == {None}


def test_a_judges_name_may_repeat_a_word(desk):
    lines = (f"{n},{side},{side},{60 + n}" for n, side in enumerate(["pass", "fail"] * 3))
    imported = table(desk, rows("id,llama-3.3-70b,llama-3.1-70b,llama-3.1-70b_confidence", *lines))
    assert [imported.of("confidence")["0", f"llama-3.{n}-70b"] for n in (1, 3)] == [60, None]


@pytest.mark.parametrize("cell", ['["a b", "c"]', "['a b', 'c']", "['a b' 'c']", "a b|c", "A) a b\nB) c"])
def test_options_in_one_cell(desk, cell):
    imported = desk.imports(desk.write("t.json", [{"id": 1, "model": "m", "answer": "c", "choices": cell}]))
    assert imported.questions["1"]["options"] == ["a b", "c"]


def test_golds_that_number_the_options(desk):
    header = "id,model,answer,gold,options"
    assert "from 0 or from 1" in refusal(desk, rows(header, "1,m,1,1,x|y|z"))
    assert table(desk, rows(header, "1,m,1,1,x|y|z", "2,m,2,0,x|y|z")).by("m") == {"1": "B", "2": "C"}
    assert table(desk, rows(header, "1,m,1,1,x|y|z", "2,m,2,3,x|y|z")).by("m") == {"1": "A", "2": "B"}


def test_a_file_for_each_model_is_aligned_by_text(desk):
    desk.write("runs/a.csv", rows("question,response,gold", "Sky?,blue,blue", "Sun?,red,yellow"))
    desk.write("runs/b.csv", rows("question,response,gold", "Sun?,white,yellow", "Sky? ,grey,blue"))
    assert desk.imports(desk.folder / "runs").by("b") == {"1": "grey", "2": "white"}


def test_an_id_is_a_question_within_its_task_and_forms_do_not_mix(desk):
    text = rows("task_class,id,model,answer,options", "x,1,m,Oslo,", "y,1,m,A,up|down", "x,2,m,B,in|out")
    classes = {name: row["task_class"] for name, row in table(desk, text).questions.items()}
    assert classes == {"x/1": "x", "y/1": "y", "x/2": "x-choice"}


def test_what_a_word_processor_changes_makes_no_second_question(desk):
    text = rows(
        "```csv",
        "id,category,question,model,answer",
        "1,Geo,Côte d’Ivoire?,a,x",
        "1,geo,Côte\xa0d'Ivoire?,A,x",
        "```",
    )
    imported = table(desk, text)
    assert list(imported.questions) == ["1"]
    assert "differ only in case" in imported.output


def test_a_table_of_grades_alone(desk):
    imported = table(desk, rows("id,m1_correct,m2_correct", "1,TRUE,0"))
    assert imported.of("grade") == {("1", "m1"): "correct", ("1", "m2"): "incorrect"}


def test_one_judge_beside_what_it_judged(desk):
    text = rows("id,output,judge_1,human", *(f"{n},reply {n},pass,pass" for n in range(4)))
    assert table(desk, text).by("judge_1")["0"] == "pass"


def test_trials_are_not_mixed(desk):
    text = rows("id,model,trial,answer", "1,m,1,second", "1,m,0,first")
    assert table(desk, text).by("m") == {"1": "first"}
    assert table(desk, text, "--epoch", 2).by("m") == {"1": "second"}


def test_duplicates_need_a_choice(desk):
    text = rows("id,model,answer", "1,m,Oslo", "1,m,Rome")
    message = refusal(desk, text)
    assert "line 3" in message and "line 2" in message
    assert table(desk, text, "--duplicates", "first").by("m") == {"1": "Oslo"}
    assert table(desk, text, "--duplicates", "last").by("m") == {"1": "Rome"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rows("id,model,answer,gold", "1,a,Oslo,Oslo", "1,b,Oslo,Rome"), "two golds"),
        (rows("id,question,model,answer", "1,Sky?,a,x", "1,Sea?,b,x"), "two texts"),
        (rows("id,model,answer,gold,options", "1,a,A,pink,red|blue"), "line 2: the gold 'pink' is not among"),
        (rows("id,model,answer", "1,a,x", ",b,x"), "line 3: the row has no id"),
        (rows("id,model,answer", "1,,x"), "line 2: the row names no model"),
        (rows("id,model,answer,confidence", "1,a,x,140"), "line 2: the confidence 140 is outside"),
        (
            rows("id,model,answer,confidence", "1,a,x,high", "2,a,x,90"),
            "line 2: the confidence 'high' is not",
        ),
        (rows("id,model,answer,correct", "1,a,x,Oslo"), "--map gold=correct"),
        (rows("id,model,seconds", "1,a,4"), "--map answer=COLUMN"),
        (rows("id,model,answer"), "no rows"),
        (rows("id,model,answer,gold", "1,a,first,A", "2,a,second,B"), "no label in common"),
        (
            rows("id,m1,m2,gold", "1,1,0,1", "2,1,1,0", "Total,2,1,1"),
            "line 4: this looks like a row of totals",
        ),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_fault_is_named(desk, text, message):
    assert message in refusal(desk, text)


def test_other_names_are_mapped(desk):
    text = rows("Nr,Wer,Antwort,Lösung", "1,a,Oslo,Oslo")
    imported = table(desk, text, "--map", "question_id=Nr,model=Wer", "--map", "answer=antwort,gold=Lösung")
    assert "1/1" in imported.line_of("a")
    assert "the columns are Nr, Wer" in refusal(desk, text, "--force", "--map", "gold=Truth", exit_code=2)


def test_users_text_is_neither_markup_nor_an_escape(desk):
    model = "[bold]x\x1b[2J'; drop table answers; --"
    imported = desk.imports(desk.write("t.json", json.dumps([{"id": 1, "model": model, "answer": "x"}])))
    assert imported.of() == {("1", model): "x"}
    assert "[bold]x\\x1b[2J" in imported.output
