import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from panelaudit.errors import UsageError
from panelaudit.quality.config import load_config
from panelaudit.quality.data_docs import clear_docs, write_docs
from panelaudit.quality.findings import Identity, Report
from panelaudit.quality.fitness import check_fitness
from panelaudit.quality.fitness_rules import RULES
from panelaudit.quality.sides import Built
from panelaudit.quality.summary import to_markdown
from support.planted import MARKUP

DEFAULTS = load_config()

# Rule, severity, models or panel, count, total.
EXPECTED = {
    "sound": [],
    "flawless": [],
    "missing": [("missing_answers", "warning", "fay", 12, 240)],
    "some-errors": [("error_answers", "warning", "fay", 24, 240)],
    "member-down": [
        ("error_answers", "error", "eve", 240, 240),
        ("too_few_panel_questions", "error", "second", 0, 240),
    ],
    "unparsed": [("unparsed_answers", "error", "fay", 200, 240)],
    "unresolved": [
        ("constant_gold", "error", "", 240, 240),
        ("unresolved_answers", "warning", "fay", 60, 240),
    ],
    "constant": [("constant_answer", "error", "fay", 240, 240)],
    "refusing": [("constant_answer", "error", "fay", 240, 240)],
    "copied": [("identical_models", "error", "ann bob", 48, 48)],
    "one-gold": [("constant_gold", "error", "", 240, 240)],
    "duplicates": [("duplicate_questions", "warning", "", 2, 240)],
    "tiny": [("too_few_questions", "error", "", 6, 6)],
    "unlabelled": [("too_few_questions", "error", "", 0, 240)],
    "untyped": [("untyped_golds", "warning", "", 240, 240)],
    "typed": [],
    "contradicted": [("contradicted_grades", "warning", "", 20, 20)],
    "other-field": [("ignored_field", "warning", "", 3, 240)],
    "alone": [],
    "apart": [("too_few_panels", "error", "", 0, 2)],
}


def fitness(built, config=DEFAULTS):
    return check_fitness(built, config, {})


@pytest.mark.parametrize("name", EXPECTED)
def test_a_planted_fault_trips_its_rule_and_no_other(planted, name):
    found = [
        (f.rule, f.severity, f.panel or " ".join(f.models), f.details["count"], f.details["total"])
        for f in fitness(planted(name)).findings
    ]
    assert found == EXPECTED[name]


def test_every_rule_has_words_thresholds_and_a_planted_fault():
    assert {row[0] for rows in EXPECTED.values() for row in rows} == set(RULES) == set(DEFAULTS.thresholds)


def test_thresholds_come_from_the_settings(planted):
    thresholds = {
        **DEFAULTS.thresholds,
        "error_answers": {"warning": None, "error": 0.1},
        "too_few_questions": {"warning": 241, "error": 240},
    }
    found = fitness(planted("some-errors"), replace(DEFAULTS, thresholds=thresholds)).findings
    assert [(f.rule, f.severity) for f in found] == [
        ("error_answers", "error"),
        ("too_few_questions", "warning"),
    ]


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("duet", set()),
        ("evouna-nq", {"duplicate_questions"}),
        ("ikp16", {"error_answers"}),
        ("ikp100", {"error_answers"}),
        ("llmbar", {"duplicate_questions"}),
        ("mmlu-pro", {"duplicate_questions", "unparsed_answers"}),
    ],
)
def test_real_collections_pass_with_their_warnings(shared_warehouse, name, rules):
    found = fitness(Built(shared_warehouse, name)).findings
    assert {(f.rule, f.severity) for f in found} == {(rule, "warning") for rule in rules}


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def test_names_stay_text_in_the_docs_and_the_summary(planted, tmp_path):
    findings, outcomes = fitness(planted("marked-up"))
    report = Report(Identity(MARKUP, ".", None), None, ["integrity", "fitness"], findings)
    page = Page(write_docs(tmp_path, report, outcomes).read_text("utf-8"))
    assert not page.tags & {"script", "link", "img"}
    assert not page.attributes & {"src", "href"}
    assert page.text.count(f"{MARKUP}: {MARKUP} gives one answer (A) to 240 of 240") == 1
    # What failed comes first, and a rule that passed says what is in order.
    assert page.text.index(RULES["constant_answer"].fault) < page.text.index(RULES["error_answers"].sound)
    assert RULES["constant_answer"].sound not in page.text and RULES["error_answers"].fault not in page.text
    assert not re.search(r"unexpected|\d\.\d{3}", page.text)
    assert "<script>" not in re.sub(r"`` .* ``", "", to_markdown(report))


def test_only_a_page_of_an_earlier_check_is_removed(tmp_path):
    page = write_docs(tmp_path, Report(Identity("old", ".", None)), [])
    clear_docs(tmp_path)
    assert not page.exists()
    page.write_text("<h1>My site</h1>")
    with pytest.raises(UsageError, match="not written by a check"):
        clear_docs(tmp_path)
    assert page.read_text() == "<h1>My site</h1>"


def test_the_summary_holds_no_escape_code():
    summary = to_markdown(Report(Identity("a\x1b[2Jb\x9b", ".", None)))
    assert r"a\x1b[2Jb\x9b" in summary
