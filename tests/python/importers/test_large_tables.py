"""Tables of more rows than are read at once, and cells that the database must pass on as they are."""

import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from panelaudit.collection.manifest import describe, read_manifest
from panelaudit.files.tables.table import BLOCK_ROWS
from panelaudit.importers import scratch
from panelaudit.importers.align import matching
from panelaudit.importers.write import lines
from support.importing import inspect_log, inspect_sample

pytestmark = pytest.mark.slow

N = 3 * BLOCK_ROWS
ODD = ["it's", 'a "b" \\', "x\0y\x1b", "{} ? $1 %s", "'); drop table cells; --", "é\u2028𝄞"]


def many_rows(last):
    """The first row takes two lines and the second is followed by a blank one, so `last` is on line N + 4."""
    rows = ['0,"Why?\nSay.",a,pass,90', "1,Why?,a,fail,90\n", *(f"{n},Why?,a,pass,90" for n in range(2, N))]
    return "\n".join(["id,question,model,answer,confidence", *rows, last, ""])


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("x,Why?,a,pass,high", "the confidence 'high'"),
        (",Why?,a,pass,90", "the row has no id"),
        ("x,Why?,,pass,90", "the row names no model"),
        ("7,How?,b,pass,90", "question '7' has two texts"),
        ("7,Why?,a,fail,90", "a answers question '7' here and in"),
        ("x,Why?,a,pass,90,more", "cell 6"),
        ('x,"Why"?,a,pass,90', "a quote is not closed"),
    ],
)
def test_a_late_fault_has_its_line(desk, last, cause):
    assert f"a.csv, line {N + 4}: {cause}" in desk.refuses(desk.write("a.csv", many_rows(last)))


def test_a_late_header_holds_for_all_the_rows_under_it(desk):
    later = "".join(f"\nb,fail,{n},90," for n in range(N))
    imported = desk.imports(desk.write("a.csv", many_rows(f"model,answer,id,confidence,question{later}")))
    assert imported.by("b") == {str(n): "fail" for n in range(N)}


def test_parquet_rows_keep_their_numbers_past_empty_ones(desk):
    columns = {"id": [1, None, 2], "model": ["a", None, "a"], "answer": ["x", None, "y"]}
    pq.write_table(pa.table(columns | {"confidence": [90.0, None, 900.0]}), desk.folder / "a.parquet")
    assert "line 3: the confidence 900 is outside" in desk.refuses(desk.folder / "a.parquet")


def test_no_cell_or_name_is_taken_for_sql_or_a_pattern(desk):
    desk.write("a1.csv", "id,model,answer\n1,other,x\n")
    with (desk.folder / "a[1].csv").open("w", encoding="utf-8", newline="") as file:
        rows = [[text, text, text, f"{text} m", text, *ODD] for text in ODD]
        csv.writer(file).writerows([["id", "question", "task_class", "model", "answer", *ODD], *rows])
    imported = desk.imports(desk.folder / "a[1].csv")
    assert imported.of() == {(text, f"{text} m"): text for text in ODD}
    assert list(imported.of("metadata").values()) == [dict(zip(ODD, ODD, strict=True))] * len(ODD)
    assert [row["question"] for row in imported.questions.values()] == ODD


def test_half_a_surrogate_pair_is_replaced_everywhere(desk):
    row = {"id": "1", "model": "a", "answer": "x\ud83d", "gold": "y\ud83d", "note": ["z\ud83d"]}
    imported = desk.imports(desk.write("a.jsonl", [row]))
    assert imported.of("metadata") == {("1", "a"): {"note": ["z\ufffd"]}}
    assert (imported.by("a")["1"], imported.questions["1"]["gold"]) == ("x\ufffd", "y\ufffd")


def test_models_that_share_a_bit_are_no_duplicates(desk):
    rows = "".join(f"1,m{n},x\n" for n in range(130))
    assert len(desk.imports(desk.write("a.csv", f"id,model,answer\n{rows}")).of()) == 130


def test_a_model_with_two_spellings_has_one_account(desk):
    path = desk.write("a.csv", "id,model,answer,epoch\n1,é,x,1\n1,e\u0301,x,2\n")
    assert desk.imports(path).line_of("é").startswith("é 2 1 1 (another epoch)")


def test_the_seal_counts_what_a_reader_would(desk):
    desk.imports(desk.write("a.csv", "id,gpt,claude,human_1,human_2\n1,pass,,pass,pass\n2,fail,fail,fail,\n"))
    desk.imports(desk.write("b.csv", "id,model,answer\n2,gemini,pass\n3,gpt,fail\n"), "--append")
    manifest = read_manifest(desk.out)
    assert manifest == manifest | describe(desk.out)
    assert manifest["counts"] == {"questions": 3, "models": 3, "answers": 5}


def test_batches_of_any_size_give_the_same_collection(desk, monkeypatch):
    samples = [inspect_sample(n, f"Why {n // 2}?", "x", "x", "C") for n in range(1, 8)]
    moved = [sample | {"id": 8 - sample["id"]} for sample in samples]
    logs = [
        desk.write(f"{model}.json", inspect_log(model, rows))
        for model, rows in (("a", samples), ("b", moved))
    ]
    desk.imports(*logs)
    whole = json.dumps(read_manifest(desk.out))
    monkeypatch.setattr(matching, "_BATCH_STATEMENTS", 2)
    monkeypatch.setattr(lines, "_LINES_PER_PART", 3)
    for name in ("_FETCHED_ROWS", "_BATCH_ROWS", "_RULES_ROWS"):
        monkeypatch.setattr(scratch, name, 2)
    assert len(desk.imports(*logs, "--force").questions) == 7
    assert json.dumps(read_manifest(desk.out)) == whole


def test_an_import_that_runs_out_of_memory_takes_more_and_loses_nothing(desk, monkeypatch):
    table = desk.write("a.csv", many_rows(""))
    desk.imports(table)
    whole = read_manifest(desk.out)
    monkeypatch.setattr(scratch, "_MEBIBYTES_PER_THREAD", 1)
    desk.imports(table, "--force")
    assert read_manifest(desk.out) == whole
    monkeypatch.setenv("PANEL_AUDIT_MEMORY_LIMIT", "2MB")
    assert "memory ran out; PANEL_AUDIT_MEMORY_LIMIT" in desk.refuses(table, "--force")
    monkeypatch.setenv("PANEL_AUDIT_MEMORY_LIMIT", "plenty")
    assert "PANEL_AUDIT_MEMORY_LIMIT is 'plenty'" in desk.refuses(table, "--force", exit_code=2)


def test_each_explanation_comes_back_to_its_own_answer(desk, monkeypatch):
    monkeypatch.setattr(scratch, "_FETCHED_ROWS", 2)
    texts = ['a "quoted" word', "two\nlines, and a \\ too", None, "naïve 判定 🙂", "\x01 control", "x" * 9000]
    rows = [
        {"id": at, "judge": judge, "verdict": ("pass", "fail")[at % 2], "explanation": text and judge + text}
        for judge in ("b", "a")
        for at, text in enumerate(texts)
    ]
    stored = desk.imports(desk.write("a.jsonl", rows)).of("explanation")
    assert stored == {(str(row["id"]), row["judge"]): row["explanation"] for row in rows}


def test_a_question_that_gains_options_is_still_found_by_its_text(desk):
    asked = desk.write("a.csv", "id,question,model,answer\nq,Why?,a,x\n")
    with_options = desk.write("b.csv", "id,options,model,answer\nq,x|y,b,A\n")
    by_position = desk.write("c.csv", "question,answer\nWhy?,y\n")
    assert list(desk.imports(asked, with_options, by_position).questions) == ["q"]


def test_a_column_with_no_name_goes_by_its_place_in_every_format(desk):
    row = {"": "0", "id": "1", "model": "a", "answer": "x"}
    pq.write_table(pa.Table.from_pylist([row]), desk.folder / "a.parquet")
    texts = {"a.csv": ",id,model,answer\n0,1,a,x\n", "a.jsonl": [row], "a.ndjson": json.dumps(row)}
    for path in (desk.folder / "a.parquet", *(desk.write(*each) for each in texts.items())):
        assert desk.imports(path, "--force").of("metadata") == {("1", "a"): {"column_1": "0"}}
