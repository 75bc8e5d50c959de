"""`panel-audit audit`, and what it may replace."""

from pathlib import Path

import duckdb
import pytest

from panelaudit.auditing.folder import AuditFolder
from panelaudit.auditing.steps import import_answers
from panelaudit.cli.commands import audit, import_
from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import read_kind, write_jsonl
from panelaudit.errors import UsageError
from panelaudit.importers.settings import Settings
from support.importing import run

SHEET = Path("verdicts.csv")
FOLDER = AuditFolder(Path("verdicts-audit"), "verdicts")


def write_sheet(wrong_every):
    labels = ("pass", "fail")
    lines = [
        f"{n},{','.join([labels[(n + (n % wrong_every == 0)) % 2]] * 3)},{labels[n % 2] * (n <= 200)}"
        for n in range(1, 251)
    ]
    SHEET.write_text("\n".join(["id,a,b,c,gold", *lines]) + "\n")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sheet(67)


@pytest.mark.slow
def test_it_answers_and_answers_again_when_the_file_changes():
    first = run("audit", SHEET, "--random-labels", "--var", "n_bootstrap=50")
    assert first.exit_code == 0, first.output
    assert "lift" not in first.stdout.lower()
    assert "Accept all 50 unlabelled items." in first.stdout
    assert all(str(path) in first.stdout for path in (FOLDER.decisions, FOLDER.report))
    with duckdb.connect(FOLDER.warehouse) as connection:
        connection.execute("create table mine as select 7 as n")
    Path(FOLDER.path, "notes.txt").write_text("mine")

    write_sheet(3)
    second = run("audit", SHEET, "--random-labels", "--var", "n_bootstrap=50")
    assert "Send the 50 unlabelled items to a person." in second.stdout, second.output
    assert 'data-code="too_wrong"' in FOLDER.report.read_text("utf-8")
    assert run("sql", "from mine", "-w", FOLDER.warehouse, "--format", "csv").stdout.split() == ["n", "7"]
    assert Path(FOLDER.path, "notes.txt").read_text() == "mine"

    FOLDER.report.write_text(FOLDER.report.read_text("utf-8") + "<p>My remark</p>", "utf-8")
    before, third = files(), run("audit", SHEET)
    assert third.exit_code == 2 and "report.html: this has changed" in third.output
    assert files() == before


@pytest.mark.parametrize(
    "name", ["report.html", "report.json", "warehouse.duckdb", "verdicts/x", ".audit.json"]
)
def test_even_by_force_it_replaces_nothing_of_a_strangers(name):
    (FOLDER.path / name).parent.mkdir(parents=True)
    (FOLDER.path / name).write_text("mine")
    before, result = files(), run("audit", SHEET, "--force")
    assert result.exit_code == 2 and "no audit wrote this" in result.output
    assert files() == before


def test_a_collection_that_import_wrote_is_a_strangers():
    run("import", SHEET, "-o", "verdicts")
    assert "no audit wrote this" in run("audit", SHEET, "-o", ".").output


@pytest.mark.parametrize("is_sealed", [True, False])
def test_a_review_is_no_change_but_an_edit_is_even_after_appending(is_sealed):
    import_answers([SHEET], FOLDER, Settings())
    review = {"question_id": "250", "reviewer": "r", "grader": "human", "gold": "pass"}
    write_jsonl(FOLDER.collection / "reviews" / "mine.jsonl", [review])
    if is_sealed:
        seal(FOLDER.collection)
    import_answers([SHEET], FOLDER, Settings())

    (FOLDER.collection / "models.csv").write_text("model,vendor\na,x\n")
    if is_sealed:
        seal(FOLDER.collection)
        Path("more.csv").write_text("id,model,answer\n1,d,pass\n")
        import_answers([Path("more.csv")], FOLDER, Settings(append=True))
    with pytest.raises(UsageError, match="has changed since the audit wrote it"):
        import_answers([SHEET], FOLDER, Settings())
    import_answers([SHEET], FOLDER, Settings(force=True))
    assert list(read_kind(FOLDER.collection, "reviews")) == [review]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("absent.csv", 2, "no such file"),
        (". -o inside", 2, "would read this one's files"),
        ("verdicts.csv -o verdicts.csv", 2, "this is a file"),
        ("verdicts.csv --name ../up", 2, "cannot be named"),
        ("verdicts.csv --name report.html", 2, "cannot be named"),
        ("verdicts.csv --var min_precison=0.9", 2, "did you mean min_precision"),
        ("verdicts.csv --scale 5-1", 2, "the lowest score"),
        ("verdicts.csv --append --force", 2, "give one of them"),
        ("verdicts.csv --scale 1-5 --map models=a,b,c", 1, "verdicts.csv, line "),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(arguments, code, message):
    result = run("audit", *arguments.split())
    assert (result.exit_code, message in result.output) == (code, True), result.output
    assert list(files()) == [SHEET]


def test_it_has_every_option_of_import():
    ours, imports = (
        {flag for option in each.command.params for flag in option.opts} for each in (audit, import_)
    )
    assert ours - imports == {"--name", "--max-error", "--var"} and imports <= ours
