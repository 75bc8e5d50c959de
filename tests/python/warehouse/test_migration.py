"""A warehouse that an earlier release built serves today's commands, through a migrated copy."""

import gzip

import duckdb
import pytest

import panelaudit
from panelaudit import Policy
from panelaudit.decide import RulesChangedWarning
from panelaudit.errors import PanelAuditWarning
from panelaudit.warehouse.reader import Warehouse
from panelaudit.warehouse.runner import temporary_warehouse
from panelaudit.warehouse.scope import build_settings
from support.advice import run
from support.handmade import lettered, write_collection

pytestmark = pytest.mark.slow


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


@pytest.mark.parametrize("release", ["e448005", "a0b709e"])
def test_the_copy_has_todays_columns_and_every_stored_row(shared, demo_warehouse, tmp_path, release):
    stored = tmp_path / "warehouse.duckdb"
    stored.write_bytes(
        gzip.decompress((shared / f"releases/{release}/stored/warehouse.duckdb.gz").read_bytes())
    )
    with duckdb.connect(stored) as old:
        old.execute("create table acceptance as select 'a name that we took later' as note")
        names = {name for (name,) in old.execute("show tables").fetchall()} - {"collection_builds"}
        tables = {name: old.sql(f"from {name} order by all").to_arrow_table().to_pylist() for name in names}
    with pytest.warns(PanelAuditWarning, match="older method"):
        migrated = panelaudit.open(stored)
    with migrated, panelaudit.open(demo_warehouse) as todays:
        assert [name for name in todays if migrated.columns[name] != todays.columns[name]] == ["acceptance"]
        for name, rows in tables.items():
            columns = ", ".join(f'"{column}"' for column in rows[0]) if rows else "*"
            found = migrated.connection.sql(f"select {columns} from {name} order by all")
            assert found.to_arrow_table().to_pylist() == rows, name
    assert "outdated" in run("review", "export", "-w", stored, "--collection", "judges", "--plan", "5").output


def test_a_build_of_some_tables_keeps_its_variables(tmp_path):
    folder = write_collection(tmp_path / "c", *lettered("A:AB", "B:BB"))
    with (
        temporary_warehouse(folder, ["questions"], {"min_precision": 0.99}) as path,
        Warehouse(path) as opened,
    ):
        assert build_settings(opened.connection, "c")["min_precision"] == 0.99
