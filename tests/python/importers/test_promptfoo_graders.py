"""What promptfoo's graders saw and said, before promptfoo negated it or forced a pass."""

import pytest

from panelaudit.importers.read.logs.promptfoo import read
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally

EQUALS = {"pass": True, "score": 1, "assertion": {"type": "equals", "value": "{{want}}"}}


def check(passes, score, kind="llm-rubric", reason="Because.", metadata=None, **assertion):
    stated = {"type": kind, "value": "Is right", "provider": "j"} | assertion
    return {"pass": passes, "score": score, "reason": reason, "metadata": metadata, "assertion": stated}


def export(desk, *checks, version="0.126.0"):
    row = {
        "testIdx": 0,
        "promptIdx": 0,
        "provider": {"id": "s"},
        "success": all(each["pass"] for each in checks),
        "vars": {"want": "blue"},
        "response": {"output": "blue"},
        "gradingResult": {"componentResults": checks},
    }
    results = {"results": {"version": 3, "results": [row]}, "metadata": {"promptfooVersion": version}}
    return desk.write("out.json", results)


def records(path, **settings):
    tally = Tally()
    return list(read(path, Settings(judges=True, **settings), tally)), tally


@pytest.mark.parametrize(
    ("kind", "score", "threshold", "vote"),
    [
        ("llm-rubric", 0, None, "fail"),
        ("llm-rubric", 1, None, "pass"),
        ("llm-rubric", 0.6, 0.8, "fail"),
        ("g-eval", 0.6, None, "fail"),
        ("context-recall", 0.6, None, "pass"),
        ("factuality", 0.4, None, "pass"),
        ("not-llm-rubric", 0, None, "pass"),
        ("not-llm-rubric", 0.9, 0.1, "pass"),
    ],
)
def test_a_weight_of_zero_does_not_make_a_pass(desk, kind, score, threshold, vote):
    (answer,), _ = records(export(desk, check(True, score, kind, weight=0, threshold=threshold)))
    assert answer.text == vote


def test_a_verdict_that_a_weight_of_zero_hid_is_not_guessed(desk):
    path = export(desk, check(True, 0.6, weight=0), check(True, 1, provider="k"))
    imported = desk.imports(path, "--judges")
    assert "1 (no verdict in the log)" in imported.line_of("j") and "--pass-at" in imported.output
    assert desk.imports(path, "--judges", "--force", "--pass-at", 0.7).by("j") == {"s/0": "fail"}


@pytest.mark.parametrize("metadata", [None, {"graderError": True}])
def test_a_weightless_grader_that_failed_has_no_vote_and_spoils_no_grade(desk, metadata):
    path = export(desk, EQUALS, check(True, 0, reason="API error: 500", metadata=metadata, weight=0))
    assert [answer.is_error for answer in records(path)[0]] == [True]
    assert desk.imports(path).by("s", "grade") == {"0": "correct"}


@pytest.mark.parametrize(
    ("kind", "version", "vote", "score"),
    [
        ("not-llm-rubric", "0.126.0", "pass", "0.9"),
        ("not-llm-rubric", "0.121.9", "fail", "0.1"),
        ("not-factuality", "0.123.1", "fail", "0.1"),
        ("not-factuality", None, "pass", "0.9"),
    ],
)
def test_a_negated_vote_is_of_the_rubric_as_it_is_written(desk, kind, version, vote, score):
    path = export(desk, check(False, 0.1, kind, value="Is rude"), version=version)
    (answer,), tally = records(path)
    assert (answer.text, answer.question.text.endswith("Criterion: Is rude")) == (vote, True)
    assert any("names no version" in warning for warning in tally.warnings) == (version is None)
    assert records(path, scale=(0, 1))[0][0].text == score


@pytest.mark.parametrize(
    ("value", "metadata", "shown"),
    [
        ("Says {{want | upper}}", {"renderedAssertionValue": "Says BLUE"}, "Says BLUE"),
        ("Says {{ want }}", None, "Says blue"),
        (["Says {{want}}", "Is short"], None, '["Says blue", "Is short"]'),
        ("Says {{want | upper}}", None, "Says {{want | upper}}"),
    ],
)
def test_a_rubric_is_shown_as_the_grader_saw_it(desk, value, metadata, shown):
    (answer,), tally = records(
        export(desk, check(True, 1, value=value, metadata=metadata, metric="{{want}}"))
    )
    assert answer.question.text.endswith(f"Criterion: {shown}")
    assert (answer.question.task_class, bool(tally.warnings)) == ("promptfoo/blue", "{{" in shown)


def test_a_persons_rating_is_a_grade_but_neither_a_vote_nor_a_label(desk):
    path = export(desk, check(False, 0), {"pass": True, "score": 1, "assertion": {"type": "human"}})
    imported = desk.imports(path)
    assert (imported.by("s", "grade"), imported.by("s", "grader")) == ({"0": "correct"}, {"0": "human"})
    imported = desk.imports(path, "--judges", "--force")
    assert imported.of() == {("s/0", "j"): "fail"} and "where a person edited a score" in imported.output


@pytest.mark.parametrize(
    ("checks", "reference"),
    [
        ([check(True, 1)], ""),
        ([check(True, 1), EQUALS], "blue"),
        ([check(True, 1, "factuality", value="It is {{want}}"), EQUALS], "It is blue"),
        (
            [check(True, 1, "context-faithfulness", metadata={"context": "Skies are blue."})],
            "Skies are blue.",
        ),
    ],
)
def test_the_judged_text_and_the_graders_reasons_are_kept(desk, checks, reference):
    (answer,), _ = records(export(desk, *checks))
    item = answer.question
    assert (item.output, item.reference, answer.explanation) == ("blue", reference, "Because.")
