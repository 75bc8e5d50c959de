"""Each rule with a planted fault. The findings must be exactly these: no miss and no false alarm."""

import gzip
import json
import shutil

import pytest

from panelaudit import limits
from panelaudit.collection.layout import find_collections
from panelaudit.collection.manifest import read_manifest, seal, sha256_of, write_manifest
from panelaudit.errors import DataError
from panelaudit.warehouse.runner import build_tables
from support.dbt import run_dbt
from support.handmade import held_open, lettered, query, write_collection

ANSWERS, QUESTIONS, MANIFEST = "answers/answers.jsonl", "questions.jsonl", "manifest.json"
EXPOSURES, GRADES, REVIEWS = "exposures/e.jsonl", "grades/g.jsonl", "reviews/r.jsonl"
ANSWER = {"question_id": "t2", "model": "a"}
QUESTION = {"question_id": "new", "task_class": "t", "n_options": 4}
EXPOSURE = {"question_id": "t0", "model": "a", "arm": "direct", "shown": "B", "answer": "B"}
GRADE = {"question_id": "t0", "model": "a", "grade": "correct", "grader": "model"}
GOLD_REVIEW = {"question_id": "t0", "reviewer": "r", "grader": "human", "gold_status": "ok"}
MANY_MODELS = b"".join(b'{"question_id": "t2", "model": %d}\n' % n for n in range(limits.MAX_MODELS))
REVIEW = GRADE | {"reviewer": "r"}


def sound(folder):
    """Three questions and four answers, so a line added to those files is the fourth or the fifth."""
    return write_collection(folder, *lettered("A:AB", "B:BB", "C:--"))


def adding(file, *rows):
    def plant(folder):
        (folder / file).parent.mkdir(exist_ok=True)
        with (folder / file).open("a") as text:
            text.writelines((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows)
        seal(folder)

    return plant


def editing(change):
    def plant(folder):
        manifest = read_manifest(folder)
        change(manifest)
        write_manifest(folder, manifest)

    return plant


def storing(change, n_more_rows=0):
    """Changes the bytes of the answers, and seals them as a careless tool would, without reading them."""

    def plant(folder):
        (folder / ANSWERS).write_bytes(change((folder / ANSWERS).read_bytes()))
        manifest = read_manifest(folder)
        manifest["files"][0] |= {"sha256": sha256_of(folder / ANSWERS), "rows": 4 + n_more_rows}
        manifest["counts"]["answers"] += n_more_rows
        write_manifest(folder, manifest)

    return plant


def writing(file, text):
    def plant(folder):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text)

    return plant


def listing(path):
    return editing(lambda manifest: manifest["files"].append({"path": path, "sha256": "0", "rows": 0}))


def panels(*rows):
    return adding("panels.csv", "panel,model,pool", *rows)


def linking_out(folder):
    outside = folder.parent.parent / "outside.jsonl"
    shutil.move(folder / ANSWERS, outside)
    (folder / ANSWERS).symlink_to(outside)


def without_answers(folder):
    shutil.rmtree(folder / "answers")
    seal(folder)


# name: how it is planted, then the file, line and rule of each finding
FAULTS = {
    "sound": (lambda folder: None,),
    "changed": (writing(ANSWERS, "{}\n"), (ANSWERS, None, "hash_mismatch")),
    "rows": (editing(lambda m: m["files"][0].update(rows=9)), (ANSWERS, None, "count_mismatch")),
    "n-answers": (editing(lambda m: m["counts"].update(answers=9)), (MANIFEST, None, "count_mismatch")),
    "n-models": (editing(lambda m: m["counts"].update(models=9)), (MANIFEST, None, "count_mismatch")),
    "n-questions": (editing(lambda m: m["counts"].update(questions=9)), (MANIFEST, None, "count_mismatch")),
    "gone": (lambda folder: (folder / QUESTIONS).unlink(), (QUESTIONS, None, "missing_file")),
    "no-answers": (without_answers, ("answers/", None, "missing_file")),
    "unlisted": (writing("answers/b.jsonl", ""), ("answers/b.jsonl", None, "unlisted_file")),
    "too-deep": (writing("answers/x/b.jsonl", ""), ("answers/x/b.jsonl", None, "unlisted_file")),
    "listed-twice": (listing("./" + ANSWERS), (ANSWERS, None, "duplicate_key")),
    "upward": (listing("../sound/" + ANSWERS), ("../sound/" + ANSWERS, None, "path_outside_folder")),
    "link": (linking_out, (ANSWERS, None, "path_outside_folder")),
    "format": (editing(lambda m: m.update(format=2)), (MANIFEST, None, "unknown_format")),
    "no-format": (editing(lambda m: m.pop("format")), (MANIFEST, None, "missing_field")),
    "no-hash": (editing(lambda m: m["files"][0].pop("sha256")), (ANSWERS, None, "missing_field")),
    "bad-manifest": (writing(MANIFEST, "{\n\n,"), (MANIFEST, 3, "unreadable_manifest")),
    "unsealed": (lambda folder: (folder / MANIFEST).unlink(), (MANIFEST, None, "unreadable_manifest")),
    "cut-gzip": (storing(lambda data: gzip.compress(data)[:-20]), (ANSWERS, None, "unreadable_file")),
    "latin-1": (storing(lambda data: data + b'"\xe9"\n'), (ANSWERS, 5, "unreadable_file")),
    "bare-return": (storing(lambda data: data + b"{}\r{}\n"), (ANSWERS, 5, "unreadable_file")),
    "long-line": (
        storing(lambda data: data + b" " * (limits.MAX_LINE_BYTES + 1)),
        (ANSWERS, 5, "unreadable_file"),
    ),
    "not-objects": (
        storing(lambda data: gzip.compress(b"\xef\xbb\xbf" + data + b'\r\n \r\n[1]\r\n{"a":\nnull'), 3),
        *[(ANSWERS, line, "not_json_object") for line in (7, 8, 9)],
    ),
    **{
        # Large enough to be read in several pieces.
        f"large-{name}": (
            storing(lambda data, ends=ends: data + (b" " * 300 + ends) * 150_000 + b"[]", 1),
            (ANSWERS, 5 + 150_000 * ends.count(b"\n"), "not_json_object"),
        )
        for name, ends in {"lf": b"\n\n", "mixed": b"\r\n\n"}.items()
    },
    "no-model": (adding(ANSWERS, {"question_id": "t0"}), (ANSWERS, 5, "missing_field")),
    "spaced-model": (adding(ANSWERS, ANSWER | {"model": "a "}), (ANSWERS, 5, "ambiguous_model")),
    "loose-numbers": (editing(lambda m: (m.update(format=1.0), m["counts"].update(answers="4"))),),
    "no-task": (adding(QUESTIONS, {"question_id": "new"}), (QUESTIONS, 4, "missing_field")),
    "two-questions": (adding(QUESTIONS, QUESTION | {"question_id": "t0"}), (QUESTIONS, 4, "duplicate_key")),
    "two-answers": (
        adding("answers/more.jsonl", "", ANSWER | {"question_id": "t0"}),
        ("answers/more.jsonl", 2, "duplicate_key"),
    ),
    "number-id": (
        adding(QUESTIONS, QUESTION | {"question_id": 7}, QUESTION | {"question_id": "7"}),
        (QUESTIONS, 5, "duplicate_key"),
    ),
    "stray-answer": (adding(ANSWERS, ANSWER | {"question_id": "x"}), (ANSWERS, 5, "unknown_question")),
    "confidence": (
        adding(ANSWERS, ANSWER | {"confidence": 100.5}, ANSWER | {"model": "b", "confidence": "high"}),
        *[(ANSWERS, line, "confidence_out_of_range") for line in (5, 6)],
    ),
    "grade": (adding(ANSWERS, ANSWER | {"grade": "half"}), (ANSWERS, 5, "unknown_grade")),
    "grader": (adding(ANSWERS, ANSWER | {"grader": "oracle"}), (ANSWERS, 5, "unknown_grader")),
    "gold": (adding(QUESTIONS, QUESTION | {"gold": "E"}), (QUESTIONS, 4, "gold_not_an_option")),
    "mixed": (adding(QUESTIONS, QUESTION | {"n_options": None}), (QUESTIONS, 4, "mixed_task_class")),
    "options": (adding(QUESTIONS, QUESTION | {"options": "a, b"}), (QUESTIONS, 4, "invalid_value")),
    "difficulty": (adding(QUESTIONS, QUESTION | {"difficulty": "hard"}), (QUESTIONS, 4, "invalid_value")),
    "many-options": (adding(QUESTIONS, QUESTION | {"n_options": 1001}), (QUESTIONS, 4, "over_limit")),
    "many-models": (
        storing(lambda data: data + MANY_MODELS, limits.MAX_MODELS),
        (MANIFEST, None, "count_mismatch"),
        (MANIFEST, None, "over_limit"),
    ),
    "arm": (adding(EXPOSURES, EXPOSURE | {"arm": "left"}), (EXPOSURES, 1, "unknown_arm")),
    "two-exposures": (adding(EXPOSURES, EXPOSURE, EXPOSURE), (EXPOSURES, 2, "duplicate_key")),
    "not-blind": (adding(EXPOSURES, EXPOSURE | ANSWER), (EXPOSURES, 1, "exposure_without_answer")),
    "stray-grade": (adding(GRADES, GRADE | ANSWER), (GRADES, 1, "grade_without_answer")),
    "two-grades": (adding(GRADES, GRADE, GRADE), (GRADES, 2, "duplicate_key")),
    "stray-review": (adding(REVIEWS, REVIEW | ANSWER), (REVIEWS, 1, "review_without_answer")),
    "gold-reviewed-twice": (adding(REVIEWS, GOLD_REVIEW, GOLD_REVIEW), (REVIEWS, 2, "duplicate_key")),
    "empty-review": (adding(REVIEWS, REVIEW | {"grade": None}), (REVIEWS, 1, "missing_field")),
    "reviewed-gold": (
        adding(REVIEWS, {"question_id": "t0", "reviewer": "r", "grader": "human", "gold": "Z"}),
        (REVIEWS, 1, "gold_not_an_option"),
    ),
    "absent-member": (panels("p,a,", "p,z,"), ("panels.csv", 3, "member_without_answers")),
    "member-twice": (panels("p,a,", "p,b,", "p,a,"), ("panels.csv", 4, "duplicate_key")),
    "two-pools": (panels("p,a,x", "p,b,y"), ("panels.csv", 3, "panel_in_two_pools")),
    "pool-name": (panels("p,a,p", "p,b,"), ("panels.csv", 2, "pool_named_like_panel")),
    "model-twice": (adding("models.csv", "model,tier", "a,x", "a,y"), ("models.csv", 3, "duplicate_key")),
    "namesake": (lambda folder: None, *[(MANIFEST, None, "duplicate_collection")] * 2),
}


@pytest.fixture(scope="module")
def failed_build(tmp_path_factory):
    """What a build of every fault at once leaves, and its message."""
    root = tmp_path_factory.mktemp("gate")
    for name, (plant, *_) in FAULTS.items():
        plant(sound(root / "collections" / name))
    shutil.copytree(root / "collections" / "namesake", root / "collections" / "copy")
    with pytest.raises(DataError) as failure:
        build_tables(find_collections(root / "collections"), root / "warehouse.duckdb")
    return root / "warehouse.duckdb", str(failure.value)


@pytest.mark.parametrize("name", FAULTS)
def test_the_fault_is_found_at_its_line(failed_build, name):
    found = query(failed_build[0], "select file, line, rule from data_issues where collection = ?", name)
    assert [tuple(row.values()) for row in found] == list(FAULTS[name][1:])


def test_the_build_fails_and_prints_hashes_first(failed_build):
    warehouse, message = failed_build
    assert f"changed, {ANSWERS}: the file changed after it was sealed" in message
    rules = [row["rule"] for row in query(warehouse, "select rule from data_issues")]
    assert rules.index("hash_mismatch") < rules.index("count_mismatch") < rules.index("unknown_grade")


@pytest.mark.slow
def test_under_dbt_every_result_of_the_last_good_build_stays(failed_build, demo_warehouse, tmp_path):
    warehouse = shutil.copy(demo_warehouse, tmp_path)
    done = run_dbt("build", collections=failed_build[0].with_name("collections"), warehouse=warehouse)
    assert done.returncode and f"changed/{ANSWERS}: the file changed after it was sealed" in done.stdout
    tables = query(demo_warehouse, "select table_name from duckdb_tables() where schema_name = 'main'")
    names = {row["table_name"] for row in tables} - {"data_issues"}
    assert "lift_ladder" in names
    with held_open(warehouse), held_open(demo_warehouse):
        for name in names:
            digest = f"select count(*), sum(hash(whole_row)) from {name} as whole_row"
            assert query(warehouse, digest) == query(demo_warehouse, digest), name
