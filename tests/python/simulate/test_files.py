from collections import Counter

import pytest

from panelaudit.collection.layout import data_files
from panelaudit.collection.manifest import describe, read_manifest
from panelaudit.collection.rows import read_kind
from panelaudit.errors import UsageError
from panelaudit.files.text import open_unpacked
from panelaudit.project import DEMO_DIR
from panelaudit.simulate import Model, Outcome, Settings, Task, simulate
from panelaudit.simulate.demo import DEMO


def contents(folder):
    """Unpacked, since two versions of zlib may pack the same bytes differently."""
    found = {}
    for path in data_files(folder):
        with open_unpacked(folder / path) as file:
            found[path] = file.read()
    return found


def test_the_committed_demo_is_what_the_simulator_writes(tmp_path):
    simulate(tmp_path, DEMO)
    is_current = contents(tmp_path) == contents(DEMO_DIR)
    assert is_current, "run `make demo`"
    assert {**read_manifest(tmp_path), "files": None} == {**read_manifest(DEMO_DIR), "files": None}


def test_the_demo_is_sealed_small_and_has_every_kind_of_row():
    manifest = read_manifest(DEMO_DIR)
    assert manifest == {**manifest, **describe(DEMO_DIR), "simulated": True}
    assert sum(path.stat().st_size for path in DEMO_DIR.rglob("*.*")) < 1_000_000
    assert Counter(row["task_class"] for row in read_kind(DEMO_DIR, "questions")) == {
        "open": 1500,
        "choice": 750,
    }
    assert {row["arm"] for row in read_kind(DEMO_DIR, "exposures")} == {"peer", "direct", "reverse", "repeat"}
    assert {row.get("gold_status") for row in read_kind(DEMO_DIR, "reviews")} == {
        None,
        "ok",
        "disputed",
        "wrong",
    }


@pytest.mark.parametrize("n_options", [None, 26])
def test_the_files_say_what_the_truth_says(tmp_path, n_options):
    models = [Model('say "é"\\'), *(Model(f"m{i}") for i in range(499))]  # enough for two blocks
    settings = Settings(
        models=models,
        tasks=[Task(450, n_options, name="it's", models=[model.name for model in models[:8]])],
        missing_rate=0.1,
        error_rate=0.1,
        unlabelled_rate=0.1,
        varied_phrasing=False,
    )
    truth = simulate(tmp_path, settings)["it's"]
    manifest = read_manifest(tmp_path)
    assert manifest == {**manifest, **describe(tmp_path)}
    gold = {row["question_id"]: row.get("gold") for row in read_kind(tmp_path, "questions")}
    assert list(gold) == truth.question_ids
    answers = list(read_kind(tmp_path, "answers"))
    assert len(answers) == (truth.outcome != Outcome.MISSING).sum()
    right = Counter(
        row["model"] for row in answers if row["answer"] and row["answer"] == gold[row["question_id"]]
    )
    assert [right[model] for model in truth.models] == truth.is_correct.sum(axis=0).tolist()
    assert len({(row["question_id"], row["answer"]) for row in answers}) == sum(
        len(set(given[outcome != Outcome.MISSING]))
        for given, outcome in zip(truth.answer, truth.outcome, strict=True)
    )


def test_a_twin_has_the_same_question_and_answer(tmp_path):
    simulate(tmp_path, Settings(tasks=[Task(30), Task(20, n_options=4, twin_of="open")]))
    twins = [row for row in read_kind(tmp_path, "questions") if "twin_id" in row]
    opened = [(row["twin_id"], row["question"], row["gold"]) for row in twins[:20]]
    chosen = [
        (row["twin_id"], row["question"], row["options"]["ABCD".index(row["gold"])]) for row in twins[20:]
    ]
    assert opened == chosen


def test_only_a_simulated_collection_is_written_over(tmp_path):
    simulate(tmp_path, Settings(exposure_rate=1))
    simulate(tmp_path, Settings())
    assert data_files(tmp_path) == ["answers/answers.jsonl", "questions.jsonl"]
    (tmp_path / "manifest.json").write_text('{"name": "real"}')
    with pytest.raises(UsageError, match="not empty"):
        simulate(tmp_path)
    assert data_files(tmp_path) == ["answers/answers.jsonl", "questions.jsonl"]
