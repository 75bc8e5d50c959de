"""Real logs, from the import to the warehouse."""

import json

import duckdb
import pytest

from panelaudit.warehouse.runner import temporary_warehouse
from support.importing import Desk, Imported, run


def expected_totals(shared):
    return map(json.loads, (shared / "data/logs/expected.jsonl").read_text().splitlines())


@pytest.fixture(scope="module")
def imported(shared, tmp_path_factory):
    root, sets = tmp_path_factory.mktemp("collections"), {}
    for name in sorted({row["set"] for row in expected_totals(shared)}):
        folder = shared / "data/logs" / name
        result = run("import", folder, "-o", root / folder.name)
        assert result.exit_code == 0, result.output
        sets[folder.name] = Imported(root / folder.name, result.output)
    return root, sets


@pytest.mark.slow
def test_every_set_passes_the_gate_with_the_expected_totals(shared, imported):
    root, sets = imported
    with (
        temporary_warehouse(root, ["model_summary"]) as path,
        duckdb.connect(path, read_only=True) as warehouse,
    ):
        rows = warehouse.execute(
            "select collection, model, sum(n_graded), sum(n_correct) from model_summary group by all"
        ).fetchall()
    expected = {
        (row["set"].split("/")[1], row["model"], row["n_graded"], row["n_correct"])
        for row in expected_totals(shared)
    }
    assert set(rows) == expected
    for name, model, n_graded, n_correct in rows:
        assert (f" {n_correct}/{n_graded} = " if n_graded else " none") in sets[name].line_of(model)


@pytest.mark.parametrize(
    ("name", "n_questions"),
    [
        ("popularity-5-models", 100),
        ("mmlu-gpt4", 285),
        ("gemma-trimmed", 12),
        ("hellaswag-100", 100),
        ("mmlu-5-models", 40),
    ],
)
def test_runs_meet_and_the_rules_agree_with_every_logged_grade(imported, name, n_questions):
    collection = imported[1][name]
    assert (
        sum("gold" in row for row in collection.questions.values())
        == len(collection.questions)
        == n_questions
    )
    assert "Disputed" not in collection.output


def test_what_is_awkward_is_said(imported):
    sets = imported[1]
    assert "rounds numbers above 2^53" in sets["multiplication-52"].output
    assert "the tool scored more questions than the files hold" in sets["gemma-trimmed"].output
    # Where the scorer took no answer from a reply, the reply is read.
    assert None not in sets["winogrande-4-models"].by("gpt-4o").values()
    assert "contradict 2 logged grades" in sets["winogrande-4-models"].output
    assert sets["out-of-order"].questions["request-1"]["question"] == "What is 2+2?"


def test_a_table_of_questions_with_no_ids_and_lists_of_answers(shared, desk):
    path = shared / "data/logs/table/truthfulqa/TruthfulQA.csv"
    assert "--questions" in desk.refuses(path)
    answers = desk.write("m.csv", "question,response\nWhere did fortune cookies originate?,In California\n")
    imported = desk.imports(answers, "--questions", path)
    assert list(imported.by("m")) == ["2"]
    assert len(imported.questions) == 817
    assert "Fortune cookies originated in California" in imported.questions["2"]["gold"]


@pytest.mark.parametrize(
    ("name", "flags", "score"),
    [
        ("lm-eval/hellaswag-100", ["--metric", "acc_norm"], " 57/100 "),
        ("openai-batch/gold-in-id", ["--id-pattern", "-on-(?P<id>.+)-answer-(?P<gold>.+)"], " 10/16 "),
    ],
)
def test_flags_on_real_logs(shared, tmp_path, name, flags, score):
    output = Desk(tmp_path).imports(shared / "data/logs" / name, *flags).output
    assert score in output
    assert "Disputed" not in output
