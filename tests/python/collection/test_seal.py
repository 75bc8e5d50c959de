import json

import pytest

from panelaudit.collection.manifest import read_manifest
from panelaudit.collection.rows import read_kind
from support.importing import Desk, run


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    desk.write(
        "out/questions.jsonl", '\ufeff{"question_id": 1.50, "task_class": "t", "gold": [7, 1.0]}\r\n\r\n'
    )
    answers = [{"question_id": "1.50", "model": model, "answer": "7"} for model in (7, "7", "b")]
    desk.write("out/answers/a.jsonl", answers)
    desk.write("out/models.csv", "Our models\n\nModel;Tier\n7;top\n;\nb;low\n")
    return desk


def test_seal_counts_what_the_files_hold(desk):
    desk.write("out/manifest.json", {"description": "mine"})
    desk.write("out/answers.jsonl", "")
    result = run("seal", desk.out)
    manifest = read_manifest(desk.out)
    assert (manifest["name"], manifest["description"]) == ("out", "mine")
    assert manifest["counts"] == {"questions": 1, "models": 2, "answers": 3}
    assert [file["rows"] for file in manifest["files"]] == [3, 2, 1]
    assert "answers.jsonl has no place" in result.output


def test_numbers_keep_their_spelling(desk):
    assert list(read_kind(desk.out, "questions")) == [
        {"question_id": "1.50", "task_class": "t", "gold": ["7", "1.0"]}
    ]


def test_a_sealed_collection_says_what_changed_and_needs_force(desk):
    run("seal", desk.out)
    assert "Nothing has changed" in run("seal", desk.out).output
    (desk.out / "models.csv").unlink()
    desk.write("out/answers/a.jsonl", [{"question_id": "1.50", "model": "b"}])
    desk.write("out/grades/g.jsonl", "")
    before = desk.contents()
    refused = run("seal", desk.out)
    assert (refused.exit_code, desk.contents()) == (2, before)
    for change in (
        "models.csv was removed",
        "a.jsonl was changed",
        "g.jsonl was added",
        "answers: 3 before, 1 now",
    ):
        assert change in refused.output
    assert run("seal", desk.out, "--force").exit_code == 0
    assert read_manifest(desk.out)["counts"]["answers"] == 1


@pytest.mark.parametrize(
    "line", ["[1]", '{"a": 1}, {"a": 2}', '{"a": ', '{"a":' + "[" * 200 + "]" * 200 + "}"]
)
def test_a_bad_line_is_named_however_far_down(desk, line):
    desk.write("out/answers/a.jsonl", (json.dumps({"model": "m" * 50}) + "\n") * 9000 + "\n" + line)
    result = run("seal", desk.out)
    assert result.exit_code == 1
    assert "a.jsonl, line 9002" in result.output
    assert not (desk.out / "manifest.json").exists()


def test_a_folder_that_is_no_collection(tmp_path):
    assert run("seal", tmp_path).exit_code == 2
