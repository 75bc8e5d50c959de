import pytest

from panelaudit.collect.prompts import Prompts
from panelaudit.collect.registration import Registration
from panelaudit.collect.study import read_study
from panelaudit.errors import UsageError
from panelaudit.project import PROJECT_DIR

STUDY = """\
questions: q.csv
endpoints:
  local:
    base_url: http://127.0.0.1:1/v1
models:
  a:
  b: {model: big-b}
panels:
  both: [a, b]
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("/v1\n", "/v1\n    api_key: sk-SECRET\n", "line 5: `endpoints.local.api_key` can't be in a file"),
        ("/v1\n", "/v1\n    api_key_env: sk-SECRET\n", "line 5: .* and not the key"),
        ("/v1\n", '/v1\n    api_key: "sk-SECRET\n', "not YAML"),
        ("/v1\n", "/v1?key=SECRET\n", "line 4: .* can't hold a password"),
        ("http://", "http://me:SECRET@", "line 4: .* can't hold a password"),
        ("http://", "", "line 4: .* must be an http"),
        ("base_url", "url", "line 4: `endpoints.local.url` is not a known setting"),
        ("  b: {", "  a: {", "line 7: `a` is already set on line 6"),
        ("big-b", "1.10", "line 7: `models.b.model` must be text; put it in quotes"),
        ("model: big-b", "endpoint: far", "line 7: .* one of the `endpoints`: local"),
        ("model: big-b", "params: {stream: true}", "line 7: .* is set by the collector"),
        ("[a, b]", "[a, c]", "line 9: `panels.both` names 'c'"),
        ("[a, b]", "[]", "line 9: .* needs a member"),
        ("[a, b]", "{members: [a, b], pool: both}", "line 9: .* the name of a panel"),
        ("q.csv", "{file: q.csv, models: [a]}", "line 7: `models.b` is asked no questions"),
        ("panels:", "prompts: {open: '{question} {gold}'}\npanels:", "line 8: .* no other placeholder"),
        ("panels:", "format: 2\npanels:", "line 8: `format` should be 1"),
        ("panels:", "loop: &x [*x]\npanels:", "nests them too deeply"),
    ],
)
def test_a_fault_is_named_with_its_line_and_no_key(tmp_path, old, new, message):
    (tmp_path / "study.yml").write_text(STUDY.replace(old, new))
    with pytest.raises(UsageError, match=message) as raised:
        read_study(tmp_path / "study.yml")
    assert "SECRET" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_forms_are_filled_in(tmp_path, encoding):
    (tmp_path / "study.yml").write_text(STUDY, encoding, newline="\r\n")
    study = read_study(tmp_path / "study.yml")
    assert [(model.endpoint, model.model) for model in study.models.values()] == [
        ("local", "a"),
        ("local", "big-b"),
    ]
    assert study.panels["both"].members == ["a", "b"]


def test_the_example_is_a_study():
    study = read_study(PROJECT_DIR / "examples" / "study.yml")
    assert study.panels
    assert len(study.graders) == 2


def test_a_registration_keeps_its_hash_in_later_versions(tmp_path):
    own = "{open: &a '{question}', choice: *a, peer: &b '{question}{shown}', proposal: *b, grade: '{case}'}"
    (tmp_path / "study.yml").write_text(f"{STUDY}prompts: {own}")
    registration = Registration.of(read_study(tmp_path / "study.yml"), "0" * 64)
    assert registration.sha256 == "82e5ba1b837a519f47e5d99a93219ead386e93c500cb4abb2a17bcd742bf012c"


def test_text_is_never_read_as_a_template():
    prompt = Prompts().exposure("direct", "What is {shown}?", None, "{question}")
    assert prompt.startswith("What is {shown}?\n\nProposed answer: {question}\n")
