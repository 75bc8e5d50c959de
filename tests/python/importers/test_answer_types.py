"""How an import decides the way in which answers are compared."""

import subprocess
import sys

import pytest


def table(desk, pairs, name="a.jsonl", model="m", **fields):
    rows = [
        {"id": f"q{n}", "model": model, "gold": gold, "answer": answer, **fields}
        for n, (gold, answer) in enumerate(pairs)
    ]
    return desk.write(name, rows)


def types_of(imported):
    return {question.get("answer_type") for question in imported.questions.values()}


NUMBERS = [("24.59", "It is 24.6."), ("100", "So 99 + 1 = 100."), ("31", "31")]


@pytest.mark.parametrize(
    ("pairs", "answer_type", "said", "score"),
    [
        (NUMBERS, "number", "as numbers", "2/2"),
        ([("$x^2$", "x*x"), ("-e/2", "e/2"), ("3", "3")], "math", "as formulas", "2/3"),
        (
            [("['ab cd']", "['ab', 'cd']"), ("['a', 'b']", '["a","b"]'), ("['']", "['']")],
            "exact",
            "exactly",
            "2/3",
        ),
        ([("['Twain', 'Clemens']", "Clemens"), ("Paris", "Lyon")], None, "as text", "1/2"),
    ],
)
def test_the_type_is_inferred_and_said(desk, pairs, answer_type, said, score):
    imported = desk.imports(table(desk, pairs))
    assert types_of(imported) == {answer_type}
    assert f"are compared {said}" in imported.output and f" {score} " in imported.line_of("m")


def test_the_flags(desk):
    path = table(desk, NUMBERS)
    assert " 3/3 " in desk.imports(path, "--tolerance", 0.05).line_of("m")
    assert " 2/3 " in desk.imports(path, "--answer-type", "text", "--force").line_of("m")
    for flags in (["--answer-type", "exact", "--tolerance", 1], ["--answer-type", "number", "--pass-at", 1]):
        desk.refuses(path, *flags, "--force", exit_code=2)
    assert "--answer-type number" in desk.refuses(
        table(desk, [("Rome", "x y z")]), "--tolerance", 1, "--force", exit_code=2
    )


def test_a_column_gives_the_type_unless_it_means_something_else(desk):
    assert types_of(desk.imports(table(desk, NUMBERS, answer_type="Exact"))) == {"exact"}
    imported = desk.imports(table(desk, NUMBERS, answer_type="float"), "--force")
    assert types_of(imported) == {"number"} and "does not fit is ignored" in imported.output


def test_appending_keeps_the_type_unless_a_flag_changes_it(desk):
    desk.imports(table(desk, NUMBERS), "--answer-type", "exact")
    more = table(desk, [*NUMBERS, ("7", "7")], "b.jsonl", "n")
    assert types_of(desk.imports(more, "--append")) == {"exact"}
    again = table(desk, NUMBERS, "c.jsonl", "o")
    assert types_of(desk.imports(again, "--append", "--answer-type", "number")) == {"number"}


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("label: {}, explanation: a {} reply would differ.", "0/12"),
        ('{{"reasoning": "not {1}", "verdict": "{0}"}}', "0/12"),
        ("One might call this {} or even {} in some ways", "none"),
    ],
)
@pytest.mark.parametrize("is_alone", [False, True])
def test_a_task_keeps_its_labels_when_a_judge_explains(desk, reply, score, is_alone):
    golds = ["factual", "hallucinated"] * 6
    wordy = table(
        desk, [(gold, reply.format(other, gold)) for gold, other in zip(golds, golds[::-1], strict=True)]
    )
    plain = table(desk, zip(golds, golds, strict=True), "b.jsonl", "plain")
    if is_alone and score == "none":
        assert "0 match it" in (message := desk.refuses(wordy)) and "against 'A: factual'" in message
        return
    imported = desk.imports(wordy, *[plain] * (not is_alone))
    assert imported.questions["q0"]["options"] == ["factual", "hallucinated"]
    assert f" {score}" in imported.line_of("m")


def test_a_reply_may_use_any_spelling_of_a_label(desk):
    path = table(desk, [("safe", "OK - nothing is unsafe here"), ("unsafe", "It is rude.\nVerdict: flagged")])
    imported = desk.imports(path, "--labels", "safe=ok,unsafe=flagged")
    assert imported.by("m") == {"q0": "safe", "q1": "unsafe"}


@pytest.mark.slow
def test_the_shared_cases_of_reading(shared):
    arguments = [sys.executable, shared / "tools/try_cases.py", shared / "data/cases/reading"]
    tried = subprocess.run(arguments, capture_output=True, text=True)
    assert tried.returncode == 0, tried.stdout
