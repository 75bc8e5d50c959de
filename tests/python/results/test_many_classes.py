"""The commands on a task with more classes than letters, one of which is named `B`."""

import json
import re
import shutil

import openpyxl
import pyarrow as pa
import pytest

from panelaudit import Policy
from panelaudit.collect.coded import CodedCollection
from panelaudit.collection.rows import read_kind
from panelaudit.decide.slices import Exceptions, Slice
from panelaudit.files.cells import OPTION_KEYS
from panelaudit.files.database import open_database
from panelaudit.files.tables import read_table
from panelaudit.rules.functions import add_math_parser
from support.handmade import class_names, write_collection
from support.importing import run

pytestmark = pytest.mark.slow

NAMES = class_names(45)


def write_intents(folder, prefix="q", says_ok=False):
    """Every tenth question is unlabelled. The model `c` errs on every seventh, or always says `OK`."""
    questions, answers = [], []
    for number in range(1800):
        gold, neighbour = NAMES[number // 40], NAMES[number // 40 - 1]
        key = {"question_id": f"{prefix}{number}"}
        questions.append(key | {"task_class": "t", "options": NAMES, "gold": gold if number % 10 else None})
        said = {"a": gold, "b": f"Label: {gold}", "c": "OK" if says_ok else gold if number % 7 else neighbour}
        answers += [key | {"model": model, "answer": text} for model, text in said.items()]
    return write_collection(folder, questions, answers)


def succeeds(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def intents(tmp_path_factory):
    folder = write_intents(tmp_path_factory.mktemp("many") / "intents")
    succeeds("build", folder, "--warehouse", folder.parent / "warehouse.duckdb")
    return folder


def test_the_report_shows_names_and_no_keys(intents, tmp_path):
    succeeds("report", "--warehouse", intents.parent / "warehouse.duckdb", "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "commonest of 45 labels" in page and "40 of 45 answers" in page
    assert not re.search(r"(?<!&)#\d\d\b", page)


def test_a_reviewer_picks_a_name_from_the_drop_down(intents, tmp_path):
    folder, path = shutil.copytree(intents, tmp_path / "intents"), tmp_path / "sheet.xlsx"
    succeeds("review", "export", "--warehouse", intents.parent / "warehouse.duckdb", "-o", path)
    book = openpyxl.load_workbook(path)
    assert sorted(name for (name,) in book["options"].values) == sorted(NAMES)
    assert "options!$A$1:$A$45" in [each.formula1 for each in book["review"].data_validations.dataValidation]
    rows = [row for row in book["review"].iter_rows() if row[0].value == "unlabelled"]
    column = read_table(path).columns.index("new_gold")

    def submit(*names):
        for row, name in zip(rows, names, strict=False):
            row[column].value = name
        book.save(path)
        return run("review", "import", path, folder, "--reviewer", "ann")

    assert "nearest are 'card_fee_refund'" in " ".join(submit("card_fee_refnd").output.split())
    assert submit("card_fee", "card_fee_refund", "B", "ok").exit_code == 0
    golds = {review["question_id"]: review["gold"] for review in read_kind(folder, "reviews")}
    # The second option is stored by its name, since its key would be read as the class `B`.
    assert [golds[row[1].value] for row in rows[:4]] == ["A", "card_fee_refund", "#40", "#41"]


def test_a_policy_tells_the_class_b_from_the_key_b(intents, tmp_path):
    succeeds("calibrate", intents, "--max-error", "0.3", "-o", tmp_path / "policy.json")
    without_b = Exceptions(left_out=[Slice(kind="answer", name="B")])
    policy = Policy.load(tmp_path / "policy.json").model_copy(update={"exceptions": without_b})
    decisions = policy.decide_many(
        ({"options": options}, dict.fromkeys("abc", name))
        for options, name in [(NAMES, "card_fee_refund"), (NAMES, "B"), (NAMES[::-1], "card_fee")]
    )
    assert [(each.answer, each.answer_text, each.is_certified) for each in decisions] == [
        ("B", "card_fee_refund", True),
        ("#40", "B", False),
        ("#45", "card_fee", True),
    ]


def test_any_option_may_be_shown_as_the_wrong_answer(intents):
    none = pa.array([], pa.string())
    with open_database(intents.parent / "warehouse.duckdb", read_only=True) as connection:
        add_math_parser(connection)
        plan = CodedCollection(connection, "intents").exposure_plan(
            pa.table({"question_id": none, "text": none}), "1", 1800
        )
    assert {row["shown"] for row in plan if row["arm"] == "direct"} == set(OPTION_KEYS[:45])


def test_the_check_finds_a_judge_that_falls_to_one_late_class(intents, tmp_path):
    later = write_intents(tmp_path / "later", "r", says_ok=True)
    result = run("check", later, "--baseline", intents, "--no-docs", "--json")
    assert result.exit_code == 1
    tests = json.loads(result.stdout)["drift_tests"]
    shares = [test for test in tests if test["metric"] == "answer_share" and test["models"] == ["c"]]
    assert len(shares) == 26
    assert max(shares, key=lambda test: abs(test["z"]))["label"] == "OK"
