"""A frame's rows can be found again by their ids, whatever its index and its kinds of column."""

import re

import pandas as pd
import polars as pl
import pytest

import panelaudit
from panelaudit import api
from panelaudit.collection.rows import read_kind
from panelaudit.report.summary import Summary
from support.history import QUICK

pytestmark = pytest.mark.slow

SIDES = ("pass", "fail")


def verdicts(n_rows=30):
    """The judges agree, and are right, on every row but each fourth."""
    truth = [SIDES[n % 3 % 2] for n in range(n_rows)]
    wrong = [SIDES[(own == "pass") == (n % 4 == 0)] for n, own in enumerate(truth)]
    outputs = [f"This is reply number {n}." for n in range(n_rows)]
    return pd.DataFrame({"output": outputs, "gpt": truth, "claude": wrong, "gemini": wrong, "human": truth})


@pytest.fixture
def audit(monkeypatch):
    """Gives `panelaudit.audit` without the build, which these tests do not need."""
    monkeypatch.setattr(api, "build_and_report", lambda *_: Summary([], 0))
    monkeypatch.setattr(api.Warehouse, "__init__", lambda *_: None)
    return panelaudit.audit


def questions(result):
    return {row["question_id"]: row for row in read_kind(result.collection, "questions")}


def test_the_accepted_ids_of_a_filtered_frame_are_those_of_rows_where_the_judges_agree():
    frame = verdicts(600).drop(columns="output").sample(400, random_state=1)
    frame.loc[frame.index % 5 > 2, "human"] = None
    with panelaudit.audit(frame, variables=QUICK) as result:
        accepted = result.panel_votes.query("is_accepted")["question_id"].astype(int)
    assert len(accepted) > 100
    assert (frame.loc[accepted, "gpt"] == frame.loc[accepted, "claude"]).all()


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(30),
        pd.RangeIndex(100, 10, -3),
        pd.Index(range(7, 37), name="row"),
        pd.Index([f"doc-{n}" for n in range(30)], name="name"),
        pd.Index([f"doc-{n}" for n in range(30)]),
        pd.Index(range(5, 35), dtype="Int64"),
        pd.CategoricalIndex([f"c{n}" for n in range(30)]),
        pd.MultiIndex.from_product([["x", "y"], range(15)]),
        pd.MultiIndex.from_product([["dev", "test"], range(15)], names=["part", "number"]),
    ],
    ids=lambda index: f"{type(index).__name__} {index.names}",
)
def test_any_index_is_the_id_when_there_is_no_other(audit, index):
    frame = verdicts().set_axis(index)
    names = ["/".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in index]
    result = audit(frame)
    outputs = {name: row["output"] for name, row in questions(result).items()}
    assert outputs == dict(zip(names, frame["output"], strict=True))
    assert {row["model"] for row in read_kind(result.collection, "answers")} == {"gpt", "claude", "gemini"}
    assert list(questions(audit(frame.assign(uid=range(200, 230))))) == list(map(str, range(200, 230)))


def test_the_index_names_the_items_of_each_criterion(audit):
    frame = verdicts()[["gpt", "human"]]
    frame = pd.concat([frame.add_prefix("tone_"), frame.add_prefix("facts_")], axis="columns")
    assert list(questions(audit(frame[10:])))[:1] == ["tone/10"]


def test_an_index_with_repeats_is_no_id_and_the_audit_says_so(audit):
    assert any("reset_index" in text for text in audit(pd.concat([verdicts(), verdicts()])).warnings)
    assert not any("reset_index" in text for text in audit(verdicts()).warnings)


def test_the_index_fills_no_empty_row_and_labels_no_model(audit):
    frame = verdicts().assign(id=range(30)).reindex(range(32))
    result = audit(frame, models=pd.DataFrame({"model": ["gpt"], "vendor": ["v"]}))
    assert len(questions(result)) == 30
    assert "index" not in (result.collection / "models.csv").read_text()


def with_odd_pandas_columns(frame):
    numbers = pd.Series(range(len(frame)))
    return frame.assign(
        category=pd.cut(numbers, [0, 10, 20]),
        span=pd.arrays.IntervalArray.from_breaks(range(len(frame) + 1)),
        week=pd.period_range("2026-01-01", periods=len(frame), freq="W"),
        n_retries=pd.arrays.SparseArray(numbers % 7 == 0, dtype=float),
        gpt=pd.arrays.SparseArray(frame["gpt"].astype(object)),
    )


def with_odd_polars_columns(frame):
    odd = pl.col("gpt").cast(pl.Enum(SIDES)), pl.col("claude").cast(pl.Categorical)
    empty = pl.lit(None, pl.Enum(SIDES)).alias("unused")
    return pl.DataFrame(frame.to_dict("list")).with_columns(*odd, empty)


@pytest.mark.parametrize("make", [with_odd_pandas_columns, with_odd_polars_columns])
def test_no_kind_of_column_fails_the_frame(audit, make):
    result = audit(make(verdicts()))
    said = [row["answer"] for row in read_kind(result.collection, "answers") if row["model"] == "gpt"]
    assert said == list(verdicts()["gpt"])


def test_an_ambiguity_gives_each_reading_as_keywords_that_work(audit):
    frame = verdicts().rename(columns={"gpt": "tone_judge", "claude": "facts_judge", "output": "said"})
    frame, given = frame.drop(columns="gemini"), {"map": {"output": "said"}}
    with pytest.raises(panelaudit.DataError) as raised:
        audit(frame, **given)
    printed = re.findall(r"give (map=\{.*?\})", str(raised.value))
    assert printed == [hint.as_keywords() for hint in raised.value.hints] and len(printed) > 1
    for hint in raised.value.hints:
        assert all("output" in row for row in questions(audit(frame, **given | hint.options)).values())


def test_a_notebook_shows_the_reading_first_and_users_text_as_text(audit):
    result = audit(verdicts().assign(**{"<b>note": "<script>$x$ \x1b[2J"}))
    html, text = result._repr_html_(), repr(result)
    assert html.index("taken for") < html.index("</table>") < html.index("The report is")
    assert "&lt;script&gt;" in html and "<script>" not in html and "<b>" not in html
    assert text.startswith("column of frame") and "(the index)" in text and "\x1b" not in text
