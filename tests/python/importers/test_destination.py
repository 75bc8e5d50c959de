import json
import resource
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pytest

from panelaudit.collection.layout import find_collections
from panelaudit.collection.manifest import changes_since_sealed, holding, seal
from panelaudit.collection.swap import recover_around
from panelaudit.errors import UsageError
from support.importing import inspect_log as log
from support.importing import inspect_sample as sample
from support.importing import run

pytestmark = pytest.mark.slow

FIRST = "id,model,answer,gold\n1,a,pass,pass\n2,a,fail,\n1,b,pass,pass\n2,b,pass,\n"


@pytest.fixture
def first(desk):
    path = desk.write("first.csv", FIRST)
    desk.imports(path)
    return path


def test_the_collection_is_named_after_its_folder(desk, first):
    manifest = json.loads((desk.out / "manifest.json").read_text())
    assert (manifest["name"], manifest["counts"]) == ("out", {"questions": 2, "models": 2, "answers": 4})


def test_nothing_is_overwritten_without_force_and_other_files_survive_it(desk, first):
    notes = desk.write("out/notes.md", "mine")
    other = desk.write("other.csv", "id,model,answer\n9,z,Oslo\n")
    assert "--force" in desk.refuses(other, exit_code=2)
    assert desk.imports(other, "--force").of() == {("9", "z"): "Oslo"}
    assert notes.read_text() == "mine"


def test_force_never_replaces_a_folder_that_is_no_collection(desk):
    desk.write("out/thesis.txt", "mine")
    assert "no collection" in desk.refuses(desk.write("a.csv", FIRST), "--force", exit_code=2)


@pytest.mark.parametrize("flag", ["--force", "--append"])
def test_a_failure_at_the_last_step_leaves_the_old_collection(desk, first, flag, monkeypatch):
    rename = Path.rename

    def full_disk(path, target):
        if path.name == "new":
            raise OSError(28, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", full_disk)
    path = desk.write("c.csv", "id,model,answer,vendor\n3,c,pass,x\n")
    assert "No space left" in desk.refuses(path, flag, exit_code=2)


def test_append_adds_a_judge_and_labels_in_the_collections_words(desk, first):
    sealed = (desk.out / "answers/import-1.jsonl").read_bytes()
    more = desk.write("more.csv", "id,verdict,gold\n1,TRUE,1\n2,0,0\n3,yes,\n")
    imported = desk.imports(more, "--append", "--model", "c")
    assert imported.by("c") == {"1": "pass", "2": "fail", "3": "pass"}
    assert [(row.get("gold"), row["options"]) for row in imported.questions.values()] == [
        (gold, ["pass", "fail"]) for gold in ("A", "B", None)
    ]
    assert (desk.out / "answers/import-1.jsonl").read_bytes() == sealed
    assert changes_since_sealed(desk.out) == []


def test_append_aligns_a_shuffled_run_as_one_import_would(desk):
    one = [sample(1, "Sky?", "B", "A", "I", choices=["red", "blue"]), sample(2, "Wet?", " Yes", "No", "I")]
    two = [sample(1, "Wet?", " Yes", "Yes", "C"), sample(2, "Sky?", "A", "B", "I", choices=["blue", "red"])]
    paths = desk.write("a.json", log("a", one)), desk.write("b.json", log("b", two))
    together = desk.imports(*paths)
    expected = (together.of(), together.questions)
    desk.imports(paths[0], "--force")
    appended = desk.imports(paths[1], "--append")
    assert (appended.of(), appended.questions) == expected
    assert appended.by("b") == {"1": "A", "2": "Yes"}


def test_append_to_a_collection_made_by_hand_keeps_what_it_says(desk):
    question = {"question_id": "q", "task_class": "geo", "gold": "Oslo", "mine": [1]}
    desk.write("out/questions.jsonl", [question])
    desk.write("out/answers/a.jsonl", [{"question_id": "q", "model": "a", "answer": "Oslo"}])
    seal(desk.out, name="kept", description="mine")
    imported = desk.imports(desk.write("b.csv", "id,answer\nq,Oslo\n"), "--append")
    assert imported.questions == {"q": question}
    assert "1/1" in imported.line_of("b")
    assert json.loads((desk.out / "manifest.json").read_text())["name"] == "kept"


def test_append_refuses_the_same_run_another_gold_and_a_broken_seal(desk, first):
    assert "in the collection already" in desk.refuses(first, "--append")
    other = desk.write("c.csv", "id,answer,gold\n1,pass,fail\n")
    assert "two golds" in desk.refuses(other, "--append")
    desk.write("out/answers/extra.jsonl", "")
    assert "answers/extra.jsonl was added" in desk.refuses(other, "--append")


def test_append_leaves_a_collection_that_another_command_is_writing(desk, first):
    more = desk.write("c.csv", "id,answer\n1,pass\n")
    with holding(desk.out):
        assert "at work on this collection" in desk.refuses(more, "--append", exit_code=2)


def test_labels_and_panels(desk):
    labels = desk.write("labels.csv", "Our models\nModel;Vendor\na;x\nb;y\n")
    desk.imports(desk.write("a.csv", FIRST), "--models", labels, "--panel", "duo=a, b")
    more = desk.write("c.csv", "id,answer,tier\n1,pass,top\n")
    assert "nearest names are c" in desk.refuses(more, "--append", "--panel", "new=a,cc", exit_code=2)
    assert "each once" in desk.refuses(more, "--append", "--panel", "new=a,a", exit_code=2)
    desk.imports(more, "--append", "--panel", "new=a,c")
    assert (desk.out / "models.csv").read_text() == "model,vendor,tier\na,x,\nb,y,\nc,,top\n"
    assert (desk.out / "panels.csv").read_text() == "panel,model,pool\nduo,a,\nduo,b,\nnew,a,\nnew,c,\n"


def test_a_table_of_golds_alone_labels_the_collections_questions(desk, first):
    imported = desk.imports(desk.write("labels.csv", "id,human\n2,no\n"), "--append")
    assert imported.questions["2"]["gold"] == "B"


def test_being_told_to_stop_leaves_nothing_behind(desk):
    path = desk.write("a.csv", "id,model,answer\n" + "".join(f"{n},m,x\n" for n in range(200_000)))
    command = [Path(sys.executable).with_name("panel-audit"), "import", path, "-o", desk.out]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not any(desk.folder.glob(".*/staging")):
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert list(desk.folder.iterdir()) == [path]


KILLED = """
import os, sys, pathlib
from panelaudit.cli import main
rename = pathlib.Path.rename
def die(path, target):
    is_last = path.name == "new"
    if is_last and sys.argv[1] == "between" or not is_last and sys.argv[1] == "before":
        os._exit(9)
    rename(path, target)
    if is_last:
        os._exit(9)
pathlib.Path.rename = die
main(sys.argv[2:])
"""


@pytest.mark.parametrize("moment", ["before", "between", "after"])
def test_the_next_command_mends_what_a_kill_left(desk, first, moment):
    more = desk.write("c.csv", "id,answer\n1,pass\n")
    command = [sys.executable, "-c", KILLED, moment, "import", more, "--append", "-o", desk.out]
    assert subprocess.run(command, check=False).returncode == 9
    assert desk.out.exists() == (moment != "between")
    with warnings.catch_warnings(record=True, action="always") as shown:
        assert find_collections(desk.folder) == [desk.out]
    assert ["back as it was" in str(each.message) for each in shown] == [True] * (moment == "between")
    assert (changes_since_sealed(desk.out), list(desk.folder.glob(".*"))) == ([], [])
    assert len(desk.imports(more, "--append", "--duplicates", "first", "--model", "d").of()) == 5 + (
        moment == "after"
    )


def test_an_import_at_work_is_left_alone_and_holds_the_collection_through_the_swap(desk, first, monkeypatch):
    rename, refusals = Path.rename, []

    def watched(path, target):
        recover_around(desk.out)
        moved = rename(path, target)
        assert not list(moved.glob("*.lock"))  # Windows could not have renamed it
        with pytest.raises(UsageError, match="at work") as refusal, holding(desk.out):
            pass
        refusals.append(refusal)
        return moved

    monkeypatch.setattr(Path, "rename", watched)
    assert desk.imports(desk.write("c.csv", "id,answer\n1,pass\n"), "--append").by("c") == {"1": "pass"}
    assert (len(refusals), sorted(path.name for path in desk.out.glob(".*"))) == (2, [".gitattributes"])


def test_a_checkout_that_converts_line_ends_keeps_the_seal_or_is_named(desk, first):
    def checked_out(name):
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        clone = ["clone", "-c", "core.autocrlf=true", ".", desk.folder / name]
        for arguments in (["init"], ["add", "-A"], [*identity, "commit", "-m", name], clone):
            subprocess.run(["git", "-C", desk.out, *arguments], check=True, capture_output=True)
        return desk.folder / name

    assert changes_since_sealed(checked_out("guarded")) == []
    (desk.out / ".gitattributes").unlink()
    bare = checked_out("bare")
    assert "questions.jsonl was changed in its line ends" in changes_since_sealed(bare)
    assert (
        "only its line ends differ from the LF" in run("build", bare, "-w", desk.folder / "w.duckdb").output
    )


def test_a_failed_write_names_the_users_path(desk, first):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    questions, drawn = desk.write("q.csv", "id,question,gold\n1,Sky?,blue\n"), desk.folder / "sample.csv"
    for target, arguments in (
        (desk.out, ["import", first, "--force"]),
        (drawn, ["sample", questions, "-n", "1"]),
    ):
        command = [Path(sys.executable).with_name("panel-audit"), *arguments, "-o", target]
        done = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True, check=False)
        assert done.stderr.split(": ")[1] in (str(target), str(desk.folder)), done.stderr
