"""What a person who labels is shown of an item, on the page and on a sheet."""

import random

import openpyxl
import pandas as pd
import pytest

from panelaudit.collection.rows import read_kind
from support.importing import run
from support.trials import write_judged

pytestmark = pytest.mark.slow


def export(folder, path, *flags):
    result = run("review", "export", "-w", folder, "--plan", 20, "-o", path, "--force", *flags)
    assert result.exit_code == 0, result.output
    return openpyxl.load_workbook(path)


def header(book):
    return [cell.value for cell in book.active[1]]


def drop_down(book, column):
    """The values that the first row offers in this column."""
    cell = book.active.cell(2, header(book).index(column) + 1)
    (rule,) = (each for each in book.active.data_validations.dataValidation if cell.coordinate in each.sqref)
    sheet, _, cells = rule.formula1.partition("!")
    return (
        [own.value for (own,) in book[sheet][cells.replace("$", "")]]
        if cells
        else sheet.strip('"').split(",")
    )


@pytest.fixture(scope="module")
def with_columns(tmp_path_factory):
    rng, home = random.Random(1), tmp_path_factory.mktemp("columns")
    verdicts = rng.choices(["pass", "fail"], k=200)
    endings = {"pass": "all is well", "fail": "something is amiss"}
    phrasings = {
        "pass": ["Fine", "Sound", "Good", "Apt", "Neat"],
        "fail": ["Off", "Poor", "Bad", "Odd", "Weak"],
    }
    frame = pd.DataFrame(
        {
            "question": [f"What is item {n} about?" for n in range(200)],
            "output": [f"Item {n} is about a bird." for n in range(200)],
            "reference": [f"It is about heron {n}." for n in range(200)],
            "judge": verdicts,
            "house_style": [f"Write in {rng.choice(['red', 'blue'])} ink." for _ in verdicts],
            "brief": [f"Mention the {rng.choice(['lake', 'marsh'])} of page {n}." for n in range(200)],
            "lane": [{"pass": "fast lane", "fail": "slow lane"}[each] for each in verdicts],
            "second_look": [f"On page {n}, {endings[each]}." for n, each in enumerate(verdicts)],
            "alarm": [
                f"Look at page {n} again." if each == "fail" else None for n, each in enumerate(verdicts)
            ],
            "gist": [f"{rng.choice(phrasings[each])} on page {n}" for n, each in enumerate(verdicts)],
            "要点": [
                f"回答{n}は{'正しい' if each == 'pass' else '間違い'}" for n, each in enumerate(verdicts)
            ],
            "logit": [rng.random() for _ in verdicts],
        }
    )
    kept = ",".join(frame.columns[4:])
    frame.to_csv(home / "sheet.csv", index=False)
    flags = ("--map", "models=judge", "--map", f"metadata={kept}", "-o", home / "audit")
    result = run("audit", home / "sheet.csv", *flags)
    assert result.exit_code == 0, result.output
    return home / "audit"


def further(book):
    return {name.removesuffix(" (shown)") for name in header(book) if name.endswith(" (shown)")}


def test_a_column_that_predicts_the_verdict_is_hidden_whatever_its_name(with_columns, tmp_path):
    book = export(with_columns, tmp_path / "s.xlsx")
    assert {"question", "output", "reference"} <= set(header(book))
    assert further(book) == {"house_style", "brief"}


def test_the_user_overrules_what_is_shown(with_columns, tmp_path):
    book = export(with_columns, tmp_path / "s.xlsx", "--show", "logit", "--hide", "brief")
    assert further(book) == {"house_style", "logit"}
    result = run("review", "export", "-w", with_columns, "--show", "judge", "-o", tmp_path / "t.xlsx")
    assert result.exit_code == 2 and "house_style" in result.stderr


def test_the_drop_down_is_on_the_column_that_people_fill(with_columns, tmp_path):
    book = export(with_columns, tmp_path / "s.xlsx")
    assert sorted(drop_down(book, "new_gold")) == ["fail", "pass"]
    assert drop_down(book, "verdict") == ["disputed"]


def test_a_label_that_is_another_options_letter_is_stored_as_it_was_picked(tmp_path):
    options = ["A", "tie", "B"]
    folder = write_judged(tmp_path / "sides", [{"said": ["tie"] * 2, "options": options}] * 3)
    warehouse = tmp_path / "w.duckdb"
    assert run("build", folder, "-w", warehouse).exit_code == 0
    book = export(warehouse, tmp_path / "s.xlsx")
    for row, picked in enumerate(drop_down(book, "new_gold"), 2):
        book.active.cell(row, header(book).index("new_gold") + 1, picked)
    book.save(tmp_path / "s.xlsx")
    assert run("review", "import", tmp_path / "s.xlsx", folder, "--reviewer", "first").exit_code == 0
    assert [row["gold"] for row in read_kind(folder, "reviews")] == ["A", "B", "C"]
