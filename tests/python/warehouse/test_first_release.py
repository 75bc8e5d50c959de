"""A warehouse that the first release built serves today's commands as it is."""

import gzip

import pytest

from panelaudit import Policy
from panelaudit.decide import RulesChangedWarning
from support.advice import run


@pytest.fixture(scope="module")
def stored(shared, tmp_path_factory):
    path = tmp_path_factory.mktemp("released") / "warehouse.duckdb"
    path.write_bytes(gzip.decompress((shared / "releases/e448005/stored/warehouse.duckdb.gz").read_bytes()))
    return path


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        ("report -o report.html", "report.html"),
        ("recommend --collection judges", "unanimity"),
        ("recommend --collection study", "unanimity"),
        ("review export --collection judges -o sheet.csv", "random_gold: 100 of"),
    ],
)
def test_a_command_reads_it_and_leaves_it_unchanged(stored, tmp_path, monkeypatch, arguments, printed):
    monkeypatch.chdir(tmp_path)
    before = stored.read_bytes()
    result = run(*arguments.split(), "--warehouse", stored)
    assert result.exit_code == 0 and printed in result.output.lower(), result.output
    assert stored.read_bytes() == before


def test_its_open_form_policy_loads_and_is_told_that_the_reader_changed(shared):
    with pytest.warns(RulesChangedWarning):
        policy = Policy.load(shared / "releases/e448005/stored/policy-study.json")
    assert policy.scope.readings == [("text", None)]


def test_the_second_releases_verdicts_are_outdated_and_accept_nothing(shared, tmp_path):
    stored = tmp_path / "warehouse.duckdb"
    stored.write_bytes(gzip.decompress((shared / "releases/a0b709e/stored/warehouse.duckdb.gz").read_bytes()))
    assert run("report", "--warehouse", stored, "-o", tmp_path / "report.html").exit_code == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "These figures are outdated." in page and "unlabelled items, and send" not in page
