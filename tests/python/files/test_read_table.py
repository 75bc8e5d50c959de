import gzip
import json
import re
import subprocess
import sys

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from panelaudit.errors import DataError
from panelaudit.files.tables import plain_name, read_table
from panelaudit.files.text import EncodingGuessWarning

pytestmark = pytest.mark.filterwarnings("ignore::panelaudit.files.text.EncodingGuessWarning")

CLEAN = 'id,model,answer\n007,café,NA\n2,b,"1,50; or\nso"\n3,b,\n'
ROWS = [
    {"id": "007", "model": "café", "answer": "NA"},
    {"id": "2", "model": "b", "answer": "1,50; or\nso"},
    {"id": "3", "model": "b", "answer": ""},
]
SEMICOLONS = 'id;model;answer\n007;café;NA\n2;b;"1,50; or\nso"\n3;b;\n'
SAVED = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons": SEMICOLONS.encode(),
    "sep line": f"sep=;\n{SEMICOLONS}".encode(),
    "tabs": 'id\tmodel\tanswer\n007\tcafé\tNA\n2\tb\t"1,50; or\nso"\n3\tb\n'.encode(),
    "title": f"Results, March\n\n{CLEAN}".encode(),
    "padded title": f"Results;;\n;;\n{SEMICOLONS};;\n".encode(),
    "spaces after commas": 'id, model, answer\n007, café, NA\n2, b, "1,50; or\nso"\n3, b, \n'.encode(),
    "empty columns": ',id,model,answer,\n,007,café,NA,\n,2,b,"1,50; or\nso",\n,3,b,,\n'.encode(),
    "header again": CLEAN.replace("3,b", "id,model,answer\n3,b").encode(),
    "json": json.dumps(ROWS, indent=1).encode(),
    "wrapped json": json.dumps({"version": 1, "data": ROWS}).encode("utf-16"),
    "jsonl": "\n\n".join(json.dumps({k: v for k, v in row.items() if v}) for row in ROWS).encode(),
}


def rows_of(tmp_path, content, expect=()):
    path = tmp_path / "table"
    path.write_bytes(content)
    return [row for _, row in read_table(path, expect)]


@pytest.mark.parametrize("expect", [(), ("model",), ("id", "model", "answer")])
@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, way, expect):
    assert rows_of(tmp_path, SAVED[way], expect) == ROWS


@pytest.mark.parametrize("word", ["çà", "£3", "it’s", "Ångström", "a\xa0b"])
@pytest.mark.parametrize("n_plain_rows", [0, 30_000])
def test_windows_1252_is_read_however_little_and_late_it_shows(tmp_path, word, n_plain_rows):
    content = ("id,answer\n" + "1,plain\n" * n_plain_rows + f"2,{word}\n").encode("cp1252")
    with pytest.warns(EncodingGuessWarning, match=re.escape(f"Windows-1252, as in {word!r}")):
        assert rows_of(tmp_path, content)[-1]["answer"] == word


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("place", range(2**17 - 4, 2**17 + 1))
def test_one_late_character_of_utf_8_is_enough(tmp_path, place):
    assert rows_of(tmp_path, ("id,answer\n1,".ljust(place, "a") + "€\n").encode())[0]["answer"].endswith("a€")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("answer", ["café\0", "café\x1b[0m"])
def test_control_characters_do_not_change_the_encoding(tmp_path, encoding, answer):
    assert rows_of(tmp_path, f"id,answer\n1,{answer}\n".encode(encoding)) == [{"id": "1", "answer": answer}]


def test_rows_carry_the_line_on_which_they_start(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(f"Title\n{CLEAN}")
    assert [line for line, _ in read_table(path)] == [3, 4, 6]


def test_a_single_column_under_a_title(tmp_path):
    assert rows_of(tmp_path, b"Our models\nmodel\na\nb\n", ["model"]) == [{"model": "a"}, {"model": "b"}]


def test_labels_that_are_mostly_blank_keep_their_header(tmp_path):
    assert rows_of(tmp_path, b"model,tier\na,\nb\nc,top\n", ["model"])[2] == {"model": "c", "tier": "top"}


def test_quotes_in_unquoted_tabs_are_text(tmp_path):
    assert rows_of(tmp_path, b'id\tanswer\n1\t"Dune" by Herbert\n')[0]["answer"] == '"Dune" by Herbert'


def test_json_numbers_keep_their_spelling(tmp_path):
    content = b'[{"a": 7, "b": 1.50, "c": 1e3, "d": NaN, "e": true, "f": [1.0]}]'
    assert rows_of(tmp_path, content) == [
        {"a": "7", "b": "1.50", "c": "1e3", "d": "", "e": "true", "f": ["1.0"]}
    ]


def test_json_longer_than_the_buffer(tmp_path):
    rows = [{"id": str(n), "text": "é\n" * (n % 7 * 3000)} for n in range(60)]
    assert rows_of(tmp_path, json.dumps(rows).encode()) == rows


def test_a_workbook_reads_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("data")
    for row in (["Title"], [], ["id", "answer", "confidence", "ok"], [7, 1.5, 0.85, True]):
        sheet.append(row)
    for cell, number_format in zip(sheet[4], ["000", "0.00", "0%"], strict=False):
        cell.number_format = number_format
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx", ["id"])
    assert list(table) == [(4, {"id": "007", "answer": "1.50", "confidence": "85%", "ok": "TRUE"})]
    assert "the sheet 'data' was read, and not 'Sheet'" in table.notes


def test_parquet(tmp_path):
    pq.write_table(pa.table({"id": [1, 2], "gold": [4.0, float("nan")]}), tmp_path / "a.parquet")
    assert [row for _, row in read_table(tmp_path / "a.parquet")] == [
        {"id": "1", "gold": "4"},
        {"id": "2", "gold": ""},
    ]


def test_a_narrow_float_in_parquet_keeps_its_digits(tmp_path):
    answers = pa.array([0.1, 3.14, 4, 1e-7, float("nan"), None], pa.float32())
    pq.write_table(pa.table({"id": range(6), "answer": answers}), tmp_path / "a.parquet")
    read = [row["answer"] for _, row in read_table(tmp_path / "a.parquet")]
    assert read == ["0.1", "3.14", "4", "1e-07", "", ""]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"id,answer\n1,a\n2,b,c\n3,d\n", "line 3: cell 3"),
        (b'id,answer\n1,"a\n2,b\n', "line 2: a quote is not closed"),
        (b"id,id\n1,2\n", "2 columns are named 'id'"),
        ("id,answer\n1,é\n".encode("utf-8-sig") + b"2,\xe9\n", "line 3: the text is not UTF-8"),
        (b'[{"a": 1},\n{"a": ', "line 2: the text is not JSON"),
        (b'{"a": 1}\n{"a": 2}\n[1]\n', "line 3: the line is not a JSON object"),
        (b'[{"a": ' + b"[" * 101 + b"]" * 101 + b"}]", "nested over the limit"),
        (b"PK\x03\x04 cut", "damaged"),
        (b"PAR1 cut", "damaged"),
        (gzip.compress(CLEAN.encode())[:-9], "cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(tmp_path, content, message):
    with pytest.raises(DataError, match=message):
        rows_of(tmp_path, content, ["id", "answer"])


@pytest.mark.parametrize(
    "header", [" Question ID", "questionId", "QUESTION-ID", "QuestionID", "\ufeffquestion_id"]
)
def test_plain_name(header):
    assert plain_name(header) == "question_id"


def test_the_reader_loads_no_heavy_library():
    code = "import sys, panelaudit.files.tables;"
    code += " sys.exit(bool({'pandas', 'pyarrow', 'openpyxl'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
