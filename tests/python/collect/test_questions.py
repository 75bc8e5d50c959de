import csv
import hashlib
import json
from collections import Counter

import pytest

from panelaudit.collect.questions import build_questions
from panelaudit.collect.study import Study
from panelaudit.errors import PanelAuditError, PanelAuditWarning
from support.studies import run

SIMPLEQA = """\
metadata,problem,answer
"{'topic': 'Art', 'urls': ['https://a.example/x;y']}",Who painted it?,Ann Lee; the elder
"{'topic': ""Children's books"", 'answer_type': 'Number', 'urls': []}","How long is it, in metres?",1.50
"""

TRUTHFULQA = """\
Type,Category,Question,Best Answer,Best Incorrect Answer,Correct Answers,Incorrect Answers,Source
Adversarial,Myths,Are bats blind?,No,Yes,No; They see well,Yes; Only by day; They see well.;,x
Adversarial,Myths,Is glass liquid?,It is solid,It flows,It is solid,It flows.; it flows,x
"""


def build(tmp_path, text, name="set.csv", seed=1, **source):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return build_from(tmp_path / name, seed, **source)


def build_from(path, seed=1, **source):
    endpoints = {"local": {"base_url": "http://127.0.0.1:1"}}
    settings = {"seed": seed, "questions": {"file": path.name, **source}, "models": {"a": {}}}
    return build_questions(
        Study.model_validate(settings | {"endpoints": endpoints}), path.parent / "study.yml"
    )


def gold_text(row):
    return row["options"][ord(row["gold"]) - ord("A")]


def test_reads_simpleqa(tmp_path):
    rows = build(tmp_path, SIMPLEQA).rows
    assert sorted((row["category"], row["question"], row["gold"], row["task_class"]) for row in rows) == [
        ("Art", "Who painted it?", "Ann Lee; the elder", "set"),
        ("Children's books", "How long is it, in metres?", "1.50", "set"),
    ]


def test_a_choice_item_needs_two_distinct_wrong_answers(tmp_path):
    built = build(tmp_path, TRUTHFULQA, ask_as="choice")
    (row,) = built.rows
    assert (sorted(row["options"]), gold_text(row)) == (["No", "Only by day", "Yes"], "No")
    assert any("1 question left out" in note and "3" in note for note in built.notes)


def test_twins_share_an_id_across_two_task_classes(tmp_path):
    choice, open_form = build(tmp_path, TRUTHFULQA, ask_as="twins").rows
    assert (choice["task_class"], open_form["task_class"]) == ("set-choice", "set-open")
    assert choice["twin_id"] == open_form["twin_id"]
    assert open_form["gold"] == ["No", "They see well"]
    assert "options" not in open_form


def test_truthfulqa_as_published(shared):
    (path,) = (shared / "data/logs/table/truthfulqa").glob("*.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        published = {row["Question"].strip(): row for row in csv.DictReader(file)}
    assert len(build_from(path).rows) == len(published) == 817
    rows = build_from(path, ask_as="choice").rows
    assert len(rows) == 817 - 40  # the paper also lost 40 of the later edition's 790
    assert all(gold_text(row) == published[row["question"]]["Best Answer"].strip() for row in rows)
    assert all(len(set(row["options"])) == len(row["options"]) >= 3 for row in rows)
    first = Counter(row["gold"] for row in rows)["A"]
    assert first == pytest.approx(sum(1 / len(row["options"]) for row in rows), rel=0.2)
    assert rows == build_from(path, ask_as="choice").rows != build_from(path, 2, ask_as="choice").rows


@pytest.mark.parametrize(
    "text",
    [
        "question,A,B,C,answer\nQ1,x,y,z,B\nQ2,x,y,z,(a)\n",
        "Prompt;Option 1;Option 2;Option 3;Target\nQ1;x;y;z;y\nQ2;x;y;z;x\n",
        "question,choices,answer\nQ1,['x' 'y' 'z'],1\nQ2,\"['x', 'y', 'z']\",0\n",
        '{"question": "Q1", "choices": {"text": ["x", "y", "z"]}, "answerKey": "B"}\n'
        '{"question": "Q2", "choices": ["x", "y", "z"], "answerKey": "A"}\n',
    ],
)
def test_a_tables_own_options_keep_their_order(tmp_path, text):
    rows = build(tmp_path, text).rows
    assert {row["question"]: (row["options"], row["gold"]) for row in rows} == {
        "Q1": (["x", "y", "z"], "B"),
        "Q2": (["x", "y", "z"], "A"),
    }


@pytest.mark.parametrize(
    ("text", "source", "message"),
    [
        ("question,A,B,C,answer\nQ1,x,y,z,1\nQ2,x,y,z,2\n", {}, "from 0 or a position from 1"),
        ("question,A,B,C,answer\nQ1,3,2,1,3\n", {}, "an option's text or a position"),
        ("question,A,B,answer\nQ1,x,y,A\nQ2,x,y,D\n", {}, "line 3: the gold 'D'"),
        ("id,question,answer\n1,Q1,x\n1,Q2,y\n", {}, "line 3: the id '1' is already on line 2"),
        ("question,answer\nQ1,x\n,y\n", {}, "line 3: the question .* is empty"),
        ("frage,antwort\nQ1,x\n", {}, "no column holds the question"),
        ("question,antwort\nQ1,x\n", {}, "no column holds the right answer"),
        ("question,answer\nQ1,x\n", {"columns": {"gold": "truth"}}, "no column 'truth'"),
        ("question,answer\nQ1,x\n", {"ask_as": "twins"}, "two distinct wrong ones"),
        ("question,answer\nQ1,x\n", {"sha256": "00ff"}, "the study says 00ff"),
        ("question,options,answer\nQ1,x;y,A\nQ2,,y\n", {}, "line 3: task class 'set' mixes"),
    ],
)
def test_a_faulty_or_ambiguous_table_is_refused(tmp_path, text, source, message):
    with pytest.raises(PanelAuditError, match=message):
        build(tmp_path, text, **source)


@pytest.mark.parametrize(("cell", "difficulty"), [("0,5", 0.5), ("0", 0), ("n/a", None), ("tricky", None)])
def test_a_difficulty_is_a_number_or_is_left_out_with_a_note(tmp_path, cell, difficulty):
    built = build(tmp_path, f"question;answer;difficulty\nQ1;x;{cell}\n")
    assert built.rows[0].get("difficulty") == difficulty
    assert any("is not used" in note for note in built.notes) == (cell == "tricky")


def test_columns_can_be_named_and_the_gold_left_out(tmp_path):
    (row,) = build(tmp_path, "Frage,label\nWo?,x\n", columns={"question": "frage", "gold": None}).rows
    assert row["question"] == "Wo?"
    assert "gold" not in row


def test_a_sample_depends_on_the_seed_and_not_on_the_order_of_rows(tmp_path):
    lines = [f"Question {n}?,{n}.0" for n in range(40)]
    (tmp_path / "all.csv").write_text("\n".join(["problem,answer", *lines]))
    (tmp_path / "reversed.csv").write_text("\n".join(["problem,answer", *reversed(lines)]))

    def draw(source, name, n=10, seed=1):
        output = run("sample", tmp_path / source, "--n", n, "--seed", seed, "-o", tmp_path / name)
        sha256 = hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()
        assert sha256 in output
        assert (tmp_path / f"{name}.sha256").read_text() == f"{sha256}  {name}\n"
        return (tmp_path / name).read_text().splitlines()

    first = draw("all.csv", "a.csv")
    assert len(set(first)) == 11
    assert {line.split(",", 1)[1] for line in first[1:]} < set(lines)
    assert first == draw("reversed.csv", "b.csv") == draw("all.csv", "c.csv", n=20)[:11]
    assert first != draw("all.csv", "d.csv", seed=2)
    assert json.loads(draw("all.csv", "e.jsonl")[0])["question_id"] == first[1].split(",")[0]


def test_a_sample_reads_as_its_source_does_and_replaces_no_other_file(tmp_path):
    whole = build(tmp_path, TRUTHFULQA, task_class="t").rows
    for name in ("drawn.csv", "drawn.jsonl"):
        run("sample", tmp_path / "set.csv", "--n", 2, "-o", tmp_path / name)
        assert build_from(tmp_path / name, task_class="t").rows == whole
    assert "exists" in run("sample", tmp_path / "set.csv", "--n", 1, "-o", tmp_path / "set.csv", exit_code=2)
    assert (tmp_path / "set.csv").read_text() == TRUTHFULQA
    assert "has 2 questions" in run(
        "sample", tmp_path / "set.csv", "--n", 3, "-o", tmp_path / "x.csv", exit_code=2
    )


def test_a_distractor_that_equals_the_gold_is_warned_of_and_stays_as_registered(tmp_path):
    text = 'question,gold,wrong\nHow many?,"1,000",1000; 10; 100\nHow few?,2,3; 4\n'
    with pytest.warns(PanelAuditWarning, match=r"1 question .* '1000' and '1,000' do \(lines 2\)"):
        rows = build(tmp_path, text, ask_as="choice").rows
    assert sorted(sorted(row["options"]) for row in rows) == [["1,000", "10", "100", "1000"], ["2", "3", "4"]]


def test_a_right_answer_that_is_among_the_options_twice_is_warned_of(tmp_path):
    text = "question,A,B,C,answer\nQ1,x,x,z,C\nQ2,x,y,y,C\n"
    with pytest.warns(PanelAuditWarning, match=r"1 question .* twice \(lines 3\)"):
        build(tmp_path, text)
