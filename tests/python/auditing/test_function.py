"""`panelaudit.audit`, from frames and from paths."""

import datetime
import re
import subprocess
import sys

import pandas as pd
import polars as pl
import pyarrow.csv
import pytest

import panelaudit
from panelaudit import api
from panelaudit.auditing.frames import as_frame
from panelaudit.cli.commands import import_
from panelaudit.collection.rows import read_kind
from panelaudit.importers.pipeline import import_collection
from panelaudit.importers.settings import Settings
from panelaudit.project import PROJECT_DIR

SCORES = PROJECT_DIR / "examples" / "simulated-scores.csv"
# Without a file of its own, Python counts as interactive, and libraries draw progress bars.
NOTEBOOK = """
import sys, pandas, panelaudit
frame = pandas.read_csv(sys.argv[1]).replace({"alder": "<b>$alder$</b>"})
audit = panelaudit.audit(frame, scale=(1, 5), max_error=0.5, variables={"n_bootstrap": 50})
assert set(audit.acceptance.max_error) == {0.5}
assert set(audit.agreement_verdict.query("votes == 4 and slice_kind == 'all'").verdict) == {"inconclusive"}
assert (audit.collection / "manifest.json").is_file() and audit.report.is_file()
assert len(panelaudit.open(audit.warehouse).questions) == len(audit.questions) == len(frame)
assert "<b>$alder$</b>: 3.53 of 5" in repr(audit)
assert "&lt;b&gt;$alder$&lt;/b&gt;: 3.53 of 5" in audit._repr_html_()
assert "the answers are scores from 1 to 5" in audit.notes
assert not audit.sql("select current_setting('enable_progress_bar')").iloc[0, 0]
"""


def rows_of(path, folder, **settings):
    import_collection([path], folder, Settings(**settings))
    return {kind: list(read_kind(folder, kind)) for kind in ("questions", "answers", "ratings")}


@pytest.mark.slow
def test_in_a_notebook_it_prints_nothing_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-c", NOTEBOOK, SCORES], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "read",
    [pd.read_csv, lambda path: pd.read_csv(path, index_col="id"), pl.read_csv, pyarrow.csv.read_csv],
    ids=["pandas", "pandas with an index", "Polars", "Arrow"],
)
def test_a_frame_gives_the_collection_that_its_file_does(read, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("".join(SCORES.read_text().splitlines(keepends=True)[:200]))
    frame = as_frame(read(sheet), "frame")
    assert rows_of(frame, tmp_path / "a", scale=(1, 5)) == rows_of(sheet, tmp_path / "b", scale=(1, 5))


def test_pandas_own_habits_change_nothing(tmp_path):
    frame = pd.DataFrame(
        {"a": pd.Categorical(["x", "y", None]), 7: ["x", 1984, "z"], "gold": ["x", "y", float("nan")]},
        index=["q1", "q2", "q3"],
    )
    rows = rows_of(as_frame(frame, "frame"), tmp_path / "c", columns={"models": "a,7"})
    given = {(row["question_id"], row["model"]): row["answer"] for row in rows["answers"]}
    assert given == {
        ("q1", "a"): "x",
        ("q2", "a"): "y",
        ("q1", "7"): "x",
        ("q2", "7"): "1984",
        ("q3", "7"): "z",
    }
    assert [bool(row.get("gold")) for row in rows["questions"]] == [True, True, False]


def test_cells_that_arrow_cannot_hold_are_spelled_as_in_a_file(tmp_path):
    columns = {
        "id": [2**70, 1],
        "said": [{"verdict": 1}, {"verdict": "x"}],
        "question": ["Why\ud83d", "How?"],
        "gold": [1.0, "x"],
    }
    frame = as_frame(pd.DataFrame(columns, dtype=object), "frame")
    rows = rows_of(frame, tmp_path / "c", columns={"answer": "said.verdict"}, open_form=True)
    assert [row["answer"] for row in rows["answers"]] == ["1", "x"]
    assert [(row["question_id"], row["question"], row["gold"]) for row in rows["questions"]] == [
        (str(2**70), "Why\ufffd", "1"),
        ("1", "How?", "x"),
    ]


def test_notes_and_warnings_name_the_frame_and_no_file(monkeypatch):
    monkeypatch.setattr(api, "build_and_report", lambda *_: None)
    monkeypatch.setattr(api, "Audit", lambda _folder, _summary, *said: said[:2])
    frame = pd.DataFrame({"id": [1, 2], "answer": "pass", "human_1": "pass", "human_2": ["pass", "what"]})
    notes, cautions = panelaudit.audit(frame, labels="pass,fail")
    assert "frame names no model, so its answers are those of 'frame' (model=)" in notes
    assert cautions == ["the rating 'what' is not one of the labels, and is left out, as in frame, row 2 (1)"]


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        ({"a": [1]}, {}, panelaudit.UsageError, "this is a dict"),
        ([], {}, panelaudit.UsageError, "empty list"),
        ("absent.csv", {}, panelaudit.UsageError, "no such file"),
        (SCORES, {"scael": (1, 5)}, panelaudit.UsageError, "did you mean scale"),
        (SCORES, {"min_precision": 0.95}, panelaudit.UsageError, "variables={'min_precision': 0.95}"),
        (SCORES, {"scale": (5, 1)}, panelaudit.UsageError, "the lowest score"),
        (SCORES, {"scale": 5}, panelaudit.UsageError, "scale=5"),
        (SCORES, {"duplicates": "both"}, panelaudit.UsageError, "'first' or 'last'"),
        (SCORES, {"variables": {"min_precision": 90}}, panelaudit.UsageError, "from 0 to 1"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), {}, panelaudit.DataError, "2 columns are named 'a'"),
        (
            pd.DataFrame({"id": [1, 2], "a": [1, 2], "b": [2, 2], "gold": [1, 9]}),
            {"scale": (1, 5)},
            panelaudit.DataError,
            "^frame, row 2: the gold '9' is not a score",
        ),
        (
            pd.DataFrame({"id": 1, "model": ["a", "b"], "answer": "x", "gold": ["x", "y"]}),
            {},
            panelaudit.DataError,
            "'x' in frame, row 1\n  'y' in frame, row 2$",
        ),
        (
            pd.DataFrame({"model": ["a", "b"], "answer": "x"}),
            {},
            panelaudit.DataError,
            "^frame: no column of.*, give map={'question_id': 'COLUMN'}$",
        ),
    ],
)
def test_a_mistake_is_an_exception(data, options, error, message, capfd):
    with pytest.raises(error, match=message):
        panelaudit.audit(data, **options)
    assert capfd.readouterr() == ("", "")


def test_keywords_mean_what_the_flags_do():
    flags = (
        "x -o y --panel jury=a,b --map models=a,b --map question_id=c+d --labels safe=1,unsafe --raters r,s"
    )
    flags += " --scale 0-2.5 --collected-at 2026-03-31 --id-pattern (?P<id>.+) --scorer f1 --epoch 2"
    parsed = import_.command.make_context("import", flags.split()).params
    read = Settings().given(
        {
            "panel": {"jury": ["a", "b"]},
            "map": {"models": ["a", "b"], "question_id": ["c", "d"]},
            "labels": ["safe=1", "unsafe"],
            "raters": ("r", "s"),
            "scale": [0, 2.5],
            "collected_at": datetime.date(2026, 3, 31),
            "id_pattern": re.compile("(?P<id>.+)"),
            "scorer": "f1",
            "epoch": 2,
            "sheet": None,
        }
    )
    del parsed["paths"], parsed["output"]
    assert read == Settings(**parsed)
    assert (read.metric, read.columns) == ("f1", {"models": "a,b", "question_id": "c+d"})
