import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from panelaudit.cli import main
from panelaudit.report.page import render
from support.reports import edited

pytestmark = pytest.mark.slow


@pytest.fixture
def run(odd_warehouse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def report(*arguments, warehouse=odd_warehouse):
        return CliRunner().invoke(main, ["report", "-w", str(warehouse), "--collection", "trio", *arguments])

    return report


def test_it_writes_the_page_its_data_and_the_figures_and_may_do_so_again(run):
    for _ in range(2):
        result = run("-o", "new/audit.v2.html", "--figures", "new/figures", "--tables", "new/figures")
        assert result.exit_code == 0, result.output
    data = Path("new/audit.v2.json").read_text("utf-8")
    assert json.loads(data)["choice"]["collections"] == ["trio"]
    page = render(data)
    assert Path("new/audit.v2.html").read_text("utf-8") == page.html
    saved = {path.stem: path.read_text("utf-8") for path in Path("new/figures").glob("*.svg")}
    assert saved == {stem: kept.svg for stem, kept in page.figures.items()}
    assert all(Path(f"new/figures/{stem}.pdf").read_bytes().startswith(b"%PDF") for stem in saved)
    for ending, start in (("tex", "% Needs"), ("md", "Right answers and lift")):
        [ladder] = Path("new/figures").glob(f"*_ladder_population.{ending}")
        assert ladder.read_text("utf-8").startswith(start)
    assert sorted(path.name for path in Path("new").iterdir()) == [
        "audit.v2.html",
        "audit.v2.json",
        "figures",
    ]


@pytest.mark.parametrize(
    ("name", "output"),
    [("mine.duckdb", "mine.duckdb"), ("mine.duckdb", "link.html"), ("mine.json", "mine.html")],
)
def test_it_never_overwrites_the_warehouse(run, odd_warehouse, name, output):
    shutil.copy(odd_warehouse, name)
    Path("link.html").symlink_to(name)
    result = run("-o", output, "--force", warehouse=name)
    assert (result.exit_code, "this is a warehouse" in result.output) == (2, True)
    assert Path(name).read_bytes() == odd_warehouse.read_bytes()


def test_the_data_replaces_a_strangers_file_only_by_force(run):
    Path("manifest.json").write_text('{"format": 1}')
    result = run("-o", "manifest.html")
    assert result.exit_code == 2 and "manifest.json" in result.output and "--force" in result.output
    assert not Path("manifest.html").exists()
    assert run("-o", "manifest.html", "--force").exit_code == 0


def test_a_failure_leaves_the_earlier_report_as_it_was(run):
    assert run().exit_code == 0
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run("--task-class", "choice", "--figures", "report.json/figures").exit_code == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--collection", "trios"], "no collection is named 'trios'; the nearest: 'trio'"),
        (["--panel", "p1"], "no task class has all of the names"),
        (["-o", "report.json"], "ends in .html"),
        (["-o", "."], "not a file"),
        (["--figures", "report.html"], "needs a folder"),
        (["--tables", "report.json"], "--tables needs a folder"),
        (["--no-titles"], "is for the files of --figures"),
        (["-w", "absent.duckdb"], "there is no warehouse"),
    ],
)
def test_wrong_use_is_named_and_writes_nothing(run, arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2
    assert message in result.output
    assert not list(Path().iterdir())


def test_a_partly_built_warehouse_is_named(run, odd_warehouse, tmp_path):
    result = run(warehouse=edited(odd_warehouse, tmp_path, "drop table suspect_gold"))
    assert result.exit_code == 2
    assert "suspect_gold" in result.output and "panel-audit build" in result.output
