"""A warehouse that is kept: adding, changing and removing collections."""

import gzip
import json
import random
import shutil
from pathlib import Path

import duckdb
import pytest

from panelaudit.warehouse import build as building
from support.handmade import Tables, query
from support.history import NAMES, build, public_rows, write
from support.importing import run

pytestmark = pytest.mark.slow


def times(warehouse):
    return {row["collection"]: row["built_at"] for row in Tables(warehouse).rows("collection_builds")}


def report(warehouse):
    assert run("report", "-w", warehouse, "-o", "report.html").exit_code == 0
    return Path("report.html").read_text("utf-8")


def test_any_sequence_gives_the_tables_of_one_fresh_build(warehouse, fresh):
    later = [write(Path("later", name), version=1) for name in NAMES]
    assert build("later.duckdb", *later).exit_code == 0
    expected = {
        (name, version): public_rows(path, [name])
        for version, path in enumerate((fresh, "later.duckdb"))
        for name in NAMES
    }
    rng, held = random.Random(3), dict.fromkeys(NAMES, 0)
    for step in ("remove", "add", "name", "add", "remove", "add"):
        before, was = times(warehouse), dict(held)
        if step == "remove" and len(held) > 1:
            del held[name := rng.choice(sorted(held))]
            arguments = ["--remove", name]
        else:
            named = {name: rng.randint(0, 1) for name in rng.sample(NAMES, 2 if step == "name" else 1)}
            held = named if step == "name" else held | named
            arguments = [Path("later" * version, name) for name, version in named.items()]
            arguments += ["--add"] * (step != "name")
        assert build(warehouse, *arguments).exit_code == 0
        after = times(warehouse)
        assert set(after) == set(held)
        for name, version in held.items():
            assert public_rows(warehouse, [name]) == expected[name, version]
            assert (after[name] == before.get(name)) == (was.get(name) == version)
    assert (
        build("whole.duckdb", *(Path("later" * version, name) for name, version in held.items())).exit_code
        == 0
    )
    assert public_rows(warehouse) == public_rows("whole.duckdb")
    assert report(warehouse) == report("whole.duckdb")


def test_with_nothing_changed_the_file_is_not_touched(warehouse):
    before = warehouse.read_bytes()
    result = build(warehouse, *NAMES, ".")
    assert "Unchanged, and so not built: choice, it's open and scores." in result.words
    assert "60 questions, answered by" in result.words
    assert warehouse.read_bytes() == before


def test_a_plain_build_names_what_it_drops_even_when_quiet(warehouse):
    result = build(warehouse, "scores", "--quiet")
    assert (result.stdout, "this build dropped choice and it's open" in result.words) == ("", True)
    assert list(times(warehouse)) == ["scores"]
    assert query(warehouse, "from internal.int_claims") == []


@pytest.mark.parametrize(
    ("change", "arguments", "variables"),
    [
        (lambda: Path("choice/answers/more.jsonl").write_text("{}"), [], {}),
        (lambda: Path("choice/questions.jsonl").write_text("{}"), [], {}),
        (lambda: shutil.copytree("choice", "twin"), ["twin"], {}),
        ("update agreement_verdict set verdict = 'certify' where collection = 'choice'", [], {}),
        ("alter table lift_ladder drop column lift", [], {}),
        ("drop macro table lift", [], {}),
        ("delete from build_info", [], {}),
        (None, ["--full-refresh"], {}),
        (None, [], {"min_precision": 0.8}),
    ],
)
def test_whatever_could_change_a_figure_is_built(warehouse, monkeypatch, change, arguments, variables):
    class Built(Exception):
        pass

    def stop(folders, *_):
        raise Built(*(folder.name for folder in folders))

    if isinstance(change, str):
        with duckdb.connect(warehouse) as connection:
            connection.execute(change)
    elif change:
        change()
    monkeypatch.setattr(building, "build_tables", stop)
    with pytest.raises(Built, match="choice"):
        build(warehouse, "choice", "--add", *arguments, **variables)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--remove", "chioce"], "no collection 'chioce'; it holds choice, it's open and scores"),
        (["choice", "--remove", "choice"], "both to be built and to be removed"),
        ([f"--remove={name}" for name in NAMES], "none would be left"),
    ],
)
def test_a_wrong_removal_changes_nothing(warehouse, arguments, message):
    before = warehouse.read_bytes()
    result = build(warehouse, *arguments)
    assert (result.exit_code, message in result.words, warehouse.read_bytes() == before) == (2, True, True)


def test_each_collection_keeps_its_own_variables_and_needs_no_files(warehouse, fresh):
    with duckdb.connect(warehouse) as connection:
        connection.execute("create table notes as select 'mine' as note")
    shutil.rmtree("it's open")
    result = build(warehouse, "choice", "--add", min_precision=0.5, confidence_threshold=0)
    assert "kept with other variables than this build's: it's open and scores" in result.words
    assert "Kept your own table notes" in result.words

    tables = Tables(warehouse)
    bars = {row["collection"]: row["value"] for row in tables.rows("build_info", name="min_precision")}
    assert bars == {"choice": "0.5", "it's open": "0.9", "scores": "0.9"}
    assert tables.one("build_info", name="seed")["collection"] is None
    assert (
        json.loads(tables.one("collection_builds", collection="choice")["variables"])["min_precision"] == 0.5
    )
    assert tables.rows("agreement_verdict", collection="scores") == Tables(fresh).rows(
        "agreement_verdict", collection="scores"
    )
    for collection in NAMES[:2]:
        panel = tables.rows("consensus_error", collection=collection)[0]
        members = [
            row["model"] for row in tables.rows("panel_members", collection=collection, panel=panel["panel"])
        ]
        (stored,) = query(warehouse, "from consensus(?) where collection = ?", members, collection)
        assert stored["n_confident_wrong"] == panel["n_confident_wrong"]
    assert all(
        f"{bar}&nbsp;" in report(warehouse).replace("min_precision&nbsp;", "").replace(" (", "&nbsp;")
        for bar in (0.5, 0.9)
    )
    assert "give --min-precision" in run("recommend", "-w", warehouse).output


def test_the_first_releases_collections_are_kept_whole_and_marked(warehouse, shared):
    stored = shared / "releases/e448005/stored"
    warehouse.write_bytes(gzip.decompress((stored / "warehouse.duckdb.gz").read_bytes()))
    old = Path(shutil.copy(warehouse, "old.duckdb"))
    names = [row["collection"] for row in Tables(old).rows("collections")]
    assert "These figures are outdated" in report(old)

    result = build(warehouse, "scores", "--add")
    assert (result.exit_code, "come from an older method" in result.words) == (0, True)
    builds = {row["collection"]: row for row in Tables(warehouse).rows("collection_builds")}
    assert (
        {name for name, row in builds.items() if row["is_outdated"]} == set(names) == set(builds) - {"scores"}
    )
    assert builds[names[0]]["method"] == Tables(old).one("build_info", name="method")["value"]
    for table in ("agreement_verdict", "answer_grid", "lift_ladder", "panel_summary"):
        was, now = (Tables(path).rows(table, collection=names[0]) for path in (old, warehouse))
        assert [{name: row[name] for name in was[0]} for row in now] == was
    assert query(warehouse, "from my_view") == query(old, "from my_view")
    assert report(warehouse).count("These figures are outdated") >= len(names)
    assert "older method" in run("recommend", "-w", warehouse, "--collection", "judges").output

    assert build(old, "--remove", names[0]).exit_code == 0
    assert [row["collection"] for row in Tables(old).rows("collections")] == names[1:]


def test_a_kept_collection_whose_rows_were_edited_claims_no_method(warehouse):
    with duckdb.connect(warehouse) as connection:
        connection.execute("update agreement_verdict set verdict = 'certify' where collection = 'scores'")
    assert "the figures of scores come from" in build(warehouse, "--remove", "choice").words
    builds = Tables(warehouse).rows("collection_builds")
    assert [(row["method"] is None, row["is_outdated"]) for row in builds] == [(False, False), (True, True)]


def test_import_and_seal_take_the_date(tmp_path):
    (tmp_path / "t.csv").write_text("id,gold,a,b\n1,pass,pass,fail\n2,fail,fail,fail\n")
    folder = tmp_path / "c"

    def date():
        return json.loads((folder / "manifest.json").read_bytes())["collected_at"]

    assert run("import", tmp_path / "t.csv", "-o", folder, "--collected-at", "20260331").exit_code == 0
    assert date() == "2026-03-31"
    assert run("seal", folder, "--collected-at", "2026-04-01 14:00Z").exit_code == 0
    assert date() == "2026-04-01T14:00:00+00:00"
    assert run("seal", folder, "--collected-at", "04/01/2026").exit_code == 2
