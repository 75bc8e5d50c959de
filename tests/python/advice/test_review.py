import csv
import json
import shutil

import duckdb
import openpyxl
import pytest

from panelaudit.collect.changes import sealed
from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import read_kind, write_csv, write_jsonl
from panelaudit.files.tables import read_table
from panelaudit.review import intake, sealing
from panelaudit.review.sheet import guarded, unguarded
from panelaudit.warehouse.runner import temporary_warehouse
from support.advice import AWKWARD_IDS, FORMULA, run


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built.root / "to_review", tmp_path / "collections" / "to_review")


def export(warehouse, path, *more):
    result = run("review", "export", "-w", warehouse, "--collection", "to_review", "-o", path, *more)
    assert result.exit_code == 0, result.output
    return [row for _, row in read_table(path)] if path.exists() else []


@pytest.fixture(scope="module")
def blank(built, tmp_path_factory):
    rows = export(built.path, tmp_path_factory.mktemp("sheet") / "blank.csv")
    return {unguarded(row["question_id"]): row for row in rows}


@pytest.fixture
def submit(blank, folder, tmp_path):
    """Imports a sheet whose rows are (question id, verdict, new gold), with any other cells as a fourth."""

    def submit(*filled, reviewer="ann", into=folder):
        rows = [
            blank[name] | {"verdict": verdict, "new_gold": gold} | dict(*more)
            for name, verdict, gold, *more in filled
        ]
        write_csv(tmp_path / "filled.csv", list(rows[0]), rows)
        return run("review", "import", tmp_path / "filled.csv", into, "--reviewer", reviewer)

    return submit


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_sheet_shows_each_kind_and_hides_answers_to_unlabelled_questions(blank):
    suspect, vague, new = (blank[name] for name in ("wrong-choice", "vague", "new-open"))
    assert (suspect["gold"], suspect["answer"], suspect["given_by"]) == ("A. red", "", "")
    assert (vague["kind"], vague["answer"], vague["given_by"]) == ("unresolved", "Marie Dupont", "'=m")
    assert new["kind"] == "unlabelled" and "Secretville" not in str(blank)
    assert not any(row["answer"] or row["given_by"] for row in blank.values() if row["kind"] == "unlabelled")


def test_only_the_import_can_tell_a_random_gold_from_a_suspect(blank, submit, folder):
    drawn, suspect = blank["right-choice"], blank["wrong-choice"]
    assert {name for name in drawn if drawn[name] != suspect[name]} == {
        "question_id",
        "question",
        "gold",
        "item",
    }
    assert drawn["item"].split("-")[:2] == suspect["item"].split("-")[:2]
    assert "drawn at random: 1" in submit(("right-choice", "ok", ""), ("wrong-choice", "ok", "")).stdout
    assert [row.get("is_random") for row in read_kind(folder, "reviews")] == [True, None]


def test_the_sample_is_seeded_and_limited(built, tmp_path):
    def sample(*more):
        rows = export(
            built.path,
            tmp_path / "s.csv",
            "--force",
            "--suspects",
            0,
            "--unresolved",
            0,
            "--unlabelled",
            5,
            *more,
        )
        return [row["question_id"] for row in rows]

    assert len(sample()) == 5 and sample() == sample("--seed", 1) != sample("--seed", 2)


def test_export_keeps_a_sheet_that_exists_and_needs_one_collection(built, tmp_path):
    (tmp_path / "s.csv").write_text("a day's work")
    for name, message in (("s.csv", "--force"), ("t.csv", "--collection"), ("t.ods", ".xlsx or .csv")):
        result = run("review", "export", "-w", built.path, "-o", tmp_path / name)
        assert result.exit_code == 2 and message in result.stderr
    assert snapshot(tmp_path) == {tmp_path / "s.csv": b"a day's work"}


@pytest.mark.parametrize(
    "text", ["=1+1", " =1", "-5", "@x", "\tx", "007", "1.10", "1/2", "1E5", "4 July 1776", "true", "'=x"]
)
def test_csv_cells_stay_text(text):
    assert guarded(text) == f"'{text}" and unguarded(guarded(text)) == text


def test_awkward_ids_survive_a_workbook(built, folder, tmp_path):
    path = tmp_path / "s.xlsx"
    export(built.path, path, "--task-class", "open", "--random-golds", 0)
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.rows
    assert {cell.data_type for row in rows for cell in row if cell.value} == {"s"}
    for row in rows:
        cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
        if cells["kind"].value == "suspect_gold":
            assert cells["question"].value.startswith(FORMULA)
            cells["verdict"].value, cells["new_gold"].value = " Wrong.", "007"
    book.save(path)
    assert run("review", "import", path, folder, "--reviewer", "ann").exit_code == 0
    assert {row["question_id"]: row["gold"] for row in read_kind(folder, "reviews")} == dict.fromkeys(
        AWKWARD_IDS, "007"
    )


def test_awkward_ids_survive_a_spreadsheet_that_rewrites_csv(blank, folder, tmp_path):
    assert not any(cell.startswith(tuple("=+-@")) for row in blank.values() for cell in row.values())
    rewritten = {"007": "7", "1.10": "1,1", "1e5": "1,00E+05", "sep-2": "02-Sep"}
    rows = [
        blank[name] | {"verdict": "ok", "question_id": rewritten.get(name, guarded(name))}
        for name in AWKWARD_IDS
    ]
    with (tmp_path / "s.csv").open("w", encoding="cp1252", errors="replace", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [["Checked on Monday"], map(str.title, rows[0]), *(row.values() for row in reversed(rows))]
        )
    result = run("review", "import", tmp_path / "s.csv", folder, "--reviewer", "ann")
    assert result.exit_code == 0, result.output
    assert sorted(row["question_id"] for row in read_kind(folder, "reviews")) == sorted(AWKWARD_IDS)


def test_every_faulty_row_is_named_and_nothing_is_written(submit, folder, tmp_path):
    before = snapshot(folder)
    faults = [
        (("wrong-choice", "correct", ""), "must be one of: ok, disputed, wrong"),
        (("wrong-choice", "wrong", "purple"), "a letter from A to C"),
        (("wrong-choice", "wrong", "red"), "the gold that the question has"),
        (("wrong-choice", "ok", "B"), "must be wrong or disputed"),
        (("vague", "correct", "Curie"), "new_gold must be empty"),
        (("vague", "correct", "", {"given_by": "c"}), "that of model '=m'"),
        (("new-1", "ok", ""), "no gold to call ok"),
        (("new-2", "", "A", {"question_id": "new-3"}), "sort whole rows"),
        (("new-2", "", "A", {"item": ""}), "`item` cell"),
        (("new-0", "", "B"), "already reviewed this"),
    ]
    result = submit(("new-0", "", "A"), *(row for row, _ in faults))
    lines = [line for line, _ in read_table(tmp_path / "filled.csv")][1:]
    assert result.exit_code == 1 and snapshot(folder) == before
    for shown, line, (_, cause) in zip(result.stderr.splitlines()[1:], lines, faults, strict=True):
        assert f"filled.csv, line {line}: " in shown and cause in shown


def test_a_sheet_may_be_imported_as_it_fills_but_never_rewrites_a_review(submit, folder):
    submit(("new-0", "", "A"))
    first = snapshot(folder / "reviews")
    assert "nothing new" in submit(("new-0", "", "red")).stdout
    assert "already imported: 1" in submit(("new-0", "", "A"), ("new-1", "", "A")).stdout
    changed = submit(("new-0", "", "B"), reviewer="Ann ")
    assert changed.exit_code == 1 and ".jsonl, line 1)" in changed.stderr
    assert "second opinions" in submit(("new-0", "", "B"), reviewer="bo").stdout
    assert (
        first.items() < snapshot(folder / "reviews").items() and len(list(read_kind(folder, "reviews"))) == 3
    )


def edit_manifest(folder, edit):
    manifest = json.loads((folder / "manifest.json").read_text())
    edit(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def change_gold(folder):
    write_jsonl(
        folder / "questions.jsonl", [row | {"gold": "blue"} for row in read_kind(folder, "questions")]
    )


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (change_gold, "changed since it was sealed"),
        (lambda folder: (folder / "answers" / "answers.jsonl").unlink(), "the file is missing"),
        (lambda folder: write_jsonl(folder / "reviews" / "more.jsonl", []), "does not list"),
        (lambda folder: (folder / "manifest.json").unlink(), "there is no manifest"),
        (lambda folder: edit_manifest(folder, lambda each: each["counts"].update(models=9)), "3 models"),
        (
            lambda folder: edit_manifest(folder, lambda each: each["files"][0].update(rows=9)),
            "unlike its entry",
        ),
        (lambda folder: seal(folder, name="other"), "from another collection"),
        (lambda folder: (change_gold(folder), seal(folder)), "it has changed since"),
    ],
)
def test_a_broken_seal_or_another_collection_is_refused(submit, folder, spoil, message):
    spoil(folder)
    before = snapshot(folder)
    result = submit(("wrong-choice", "ok", ""))
    assert result.exit_code == 1 and message in result.stderr and snapshot(folder) == before


def test_an_import_does_not_seal_while_a_grader_holds_the_collection(submit, folder, monkeypatch):
    monkeypatch.setattr(intake, "_LOCK_WAIT_SECONDS", 0)
    before = snapshot(folder)
    with sealed(folder):
        result = submit(("new-0", "", "A"))
    assert result.exit_code == 2 and "at work" in result.stderr and snapshot(folder) == before


def test_a_failed_write_leaves_the_collection_as_it_was(submit, folder, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    before = snapshot(folder)
    monkeypatch.setattr(sealing, "write_manifest", fail)
    assert submit(("new-0", "", "A")).exit_code == 2 and snapshot(folder) == before


def test_an_import_killed_before_its_seal_is_finished_by_running_it_again(submit, folder):
    manifest = (folder / "manifest.json").read_bytes()
    submit(("new-0", "", "A"))
    whole = snapshot(folder)
    (folder / "manifest.json").write_bytes(manifest)
    assert "cut short" in submit(("new-1", "", "A")).stderr
    assert submit(("new-0", "", "A")).exit_code == 0 and snapshot(folder) == whole


@pytest.mark.slow
def test_imported_reviews_pass_the_gate_and_apply(submit, folder, tmp_path):
    labels = submit(("new-0", "", "C. blue"), ("new-open", "", "'-5\nSecretville"), ("new-1", "disputed", ""))
    assert labels.exit_code == 0 and "apply_reviews" not in labels.stdout
    corrections = submit(
        ("wrong-choice", "wrong", "green"),
        ("vague", "incorrect", ""),
        ("007", "wrong", ""),
        ("7", "ok", ""),
        into=folder.parent,
    )
    assert "(3) count only with apply_reviews" in corrections.stdout
    with temporary_warehouse(
        folder, ["suspect_gold", "panel_members", "build_info", "collection_builds"], {"apply_reviews": True}
    ) as path:
        with duckdb.connect(path, read_only=True) as connection:
            grades = dict(
                connection.execute("select question_id, grade from answer_grid where model = '=m'").fetchall()
            )
            golds = dict(connection.execute("select question_id, gold from questions").fetchall())
        offered = {unguarded(row["question_id"]) for row in export(path, tmp_path / "next.csv")}
        again = {
            unguarded(row["question_id"])
            for row in export(path, tmp_path / "again.csv", "--include-reviewed")
        }
    assert [grades[name] for name in ("new-0", "new-open", "wrong-choice")] == ["correct"] * 3
    assert (grades["vague"], grades["7"], "007" in grades) == ("incorrect", "incorrect", False)
    assert golds["new-open"] == ["-5", "Secretville"]
    assert again - offered == {"7", "new-0", "new-1", "new-open"}
