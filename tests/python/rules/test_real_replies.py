"""Whole replies, beside their sources' own readings."""

import json
import subprocess
import sys

import pytest

from panelaudit.collection.rows import read_kind
from panelaudit.decide.calibration import Calibration
from panelaudit.decide.labelled import Selection, read_warehouse
from panelaudit.errors import DataError
from panelaudit.warehouse.files import connect
from panelaudit.warehouse.runner import temporary_warehouse
from support.advice import run
from support.handmade import Tables, write_collection

pytestmark = pytest.mark.slow

# Settled, accuracy, and the recall of pairs.
USUAL = (0.97, 0.98, 0.9)
AT_LEAST = {
    **dict.fromkeys(
        ["chinese-choice", "code-output", "german-numbers", "json-numbers", "reasoned-choice"], USUAL
    ),
    "japanese-numbers": (0.97, 0.975, 0.9),
    "unmarked-numbers": (0.97, 0.975, 0.85),
    "formulas": (0.85, 0.94, 0.9),
}


@pytest.fixture(scope="module")
def warehouse(shared, tmp_path_factory):
    """With `untyped`: code-output without its answer type."""
    folder, replies = tmp_path_factory.mktemp("replies"), shared / "data" / "replies"
    for name in AT_LEAST:
        (folder / name).symlink_to(replies / name)
    questions = [row | {"answer_type": None} for row in read_kind(replies / "code-output", "questions")]
    write_collection(folder / "untyped", questions, read_kind(replies / "code-output", "answers"))
    with temporary_warehouse(folder) as path:
        yield path


def test_the_rules_match_the_sources(shared, warehouse):
    arguments = [sys.executable, shared / "tools/reply_score.py", shared / "data/replies", warehouse]
    printed = subprocess.run(arguments, check=True, capture_output=True, text=True).stdout
    print(printed)
    scores = {row["collection"]: row for row in map(json.loads, printed.splitlines())}
    for name, (settled, accuracy, recall) in AT_LEAST.items():
        row = scores[name]
        assert row["settled"] >= settled and row["accuracy"] >= accuracy, row
        assert row["n_alike_pairs"] < 30 or (
            row["pair_precision"] >= 0.95 and row["pair_recall"] >= recall
        ), row


def test_code_without_a_type_gets_no_certificate_and_is_told_the_cure(warehouse, tmp_path):
    tables = Tables(warehouse)
    issue = tables.one("reading_issues")
    assert (issue["collection"], issue["withholds_certificates"]) == ("untyped", True)
    for table in ("agreement_verdict", "escalation_policy"):
        assert not tables.rows(table, collection="untyped", verdict="certify")
    assert tables.rows("agreement_verdict", collection="untyped", doubt="misread")
    run("report", "-w", warehouse, "--collection", "untyped", "-o", tmp_path / "report.html")
    assert "--answer-type exact" in (tmp_path / "report.html").read_text()
    advice = run("recommend", "--warehouse", warehouse, "--collection", "untyped", "--json").output
    assert "--answer-type exact" in advice and '"certify"' not in advice
    with connect(warehouse) as connection, pytest.raises(DataError, match="--answer-type exact"):
        read_warehouse(connection, Selection(), "untyped")


def test_a_policy_reads_new_answers_by_the_type_that_it_was_calibrated_on(warehouse):
    panel = Tables(warehouse).rows("panel_members", collection="code-output")[0]["panel"]
    with connect(warehouse) as connection:
        labelled, _ = read_warehouse(connection, Selection(panel), "code-output")
    policy = Calibration(labelled).policy(0.4)

    def decide(question, *texts):
        return policy.decide(question, dict(zip(policy.members, texts, strict=True)))

    assert decide("f()?", "['ab', 'cd']", '["ab","cd"]').is_certified
    assert decide("f()?", "['ab', 'cd']", "['ab cd']").votes == 1
    assert "answer type number" in decide({"answer_type": "number"}, "1", "1").reason
