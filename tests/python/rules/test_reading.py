import shutil

import pytest

from panelaudit.errors import DataError
from panelaudit.project import PROJECT_DIR
from panelaudit.rules import Question, code_texts, functions, gold_options, macros, nodes, rules_digest
from support.handmade import class_names

CHOICE = Question(
    options=["Paris", "Lyon", "E. coli", "I don't know", "5", "Co", "CO", "A", "Z"], golds=["Lyon"]
)


def keys_of(question, texts):
    return dict(
        zip(texts, (coded.answer_key for coded in code_texts((question, t) for t in texts)), strict=True)
    )


def test_the_usual_spellings_of_an_option():
    texts = [
        *[
            "b",
            " B\n",
            "(b)",
            "B.",
            "B) Lyon",
            "B: Lyon",
            "B - Lyon",
            "B Lyon",
            "**B**",
            "Ｂ",
            "Option B",
            "[[B]]",
        ],
        *[
            "Lyon",
            "lyon.",
            "The answer is Lyon.",
            "The answer is B",
            "Answer: (B)",
            "**Answer:** B",
            "答案是B",
        ],
        *[
            "\\boxed{\\text{B}}",
            '{"answer": "B"}',
            "<think>A</think>B",
            "Answer: B\nConfidence: 90",
            "Output (b)",
        ],
        *[
            "I think B",
            "I choose (b)",
            "A is wrong. B is correct.",
            "Some thought.\n\nB",
            "I'm not sure, but I think B",
        ],
        "The answer is A. No wait, the answer is B.",
    ]
    assert keys_of(CHOICE, texts) == dict.fromkeys(texts, "B")


def test_what_names_no_single_option_is_not_read():
    texts = [
        *[
            "A dog",
            "I think",
            "I, for one, cannot",
            "It's a dog.",
            "The answer is a city",
            "E. coli is the cause",
        ],
        *[
            "A or B",
            "A, B",
            "A (or maybe B)",
            "The answer is not B",
            "B) Paris",
            "A) Paris\nB) Lyon",
            "co",
            "J",
        ],
        *["", " ", None, "[invalid]", "<think>B"],
    ]
    assert {coded.rule_grade for coded in code_texts((CHOICE, text) for text in texts)} == {"unparsed"}


def test_a_letter_comes_before_an_options_text_and_that_before_a_refusal():
    expected = {"A": "A", "Z": "I", "E. coli": "C", "CO": "G", "I don't know": "D", "i don’t know.": "D"}
    assert keys_of(CHOICE, expected) == expected
    golds = ["A", "lyon", "(c)", "Co", "Rome", None]
    assert gold_options((CHOICE, gold) for gold in golds) == ["A", "B", "C", "F", None, None]


def test_an_option_stated_in_a_sentence():
    verdicts = {
        **dict.fromkeys(["Verdict: pass", "PASS - looks good", "**Verdict**: Pass.", "Pass. Not bad."], "A"),
        **dict.fromkeys(["FAIL: does not cite", "It may pass a glance.\nVerdict: fail", "Verdict: B"], "B"),
        **dict.fromkeys(["It does not pass", "I doubt it is pass", "Pass rates vary", "Pass - or fail"]),
    }
    assert keys_of(Question(options=["pass", "fail"]), verdicts) == verdicts
    sums = {
        **dict.fromkeys(["12 times 12 is 144.", "12 * 12 = 144", "144 (a gross)"], "B"),
        **dict.fromkeys(["It is 1440.", "It is 144.5", "It is -144", "It is not 144.", "It is 144 or 124"]),
        **dict.fromkeys(["144 - 1 = 143", "144 is too large", "One wrong result is 144."]),
    }
    assert keys_of(Question(options=["124", "144", "154"]), sums) == sums


def test_a_plural_is_left_for_a_grader():
    unresolved = [("Ohm", "ohms"), ("Ohm", "It is measured in ohms."), ("foxes", "A fox"), ("city", "Cities")]
    incorrect = [("Ohm", "volts"), ("Ohm", "ohmmeters"), ("1980", "1990s")]
    coded = code_texts((Question(golds=[gold]), text) for gold, text in unresolved + incorrect)
    assert [row.rule_grade for row in coded] == ["unresolved"] * 4 + ["incorrect"] * 3


def test_refusals_are_found_from_the_text():
    refusals = [
        *[
            "I don't know.",
            "**I’m not sure.**",
            "I'm sorry. I do not have that information.",
            "N/A",
            "Unknown.",
        ],
        *[
            "Sorry, but I can't answer that.",
            "Which bridge do you mean?",
            "我不知道。",
            "Я не знаю",
            "لا أعرف",
        ],
    ]
    answers = [
        "1984, but I'm not sure.",
        "Lyon. I don't know more.",
        'It is "I Don\'t Know".',
        "None",
        "Unknown Pleasures",
    ]
    coded = code_texts((Question(golds=["x"]), text) for text in refusals + answers)
    assert [row.is_refusal for row in coded] == [True] * len(refusals) + [False] * len(answers)
    assert {(row.answer_key, row.rule_grade) for row in coded[: len(refusals)]} == {(None, "refused")}


def test_grades():
    who = Question("Who wrote it?", golds=["Mark Twain", "Samuel Clemens"])
    cases = [
        (who, "Samuel Clemens wrote it.", "correct"),
        (who, "Jane Austen", "incorrect"),
        (who, "Mark Twain.\nVerdict: certain", "correct"),
        (who, "Roger Clemens", "unresolved"),
        (who, "...", "unparsed"),
        (who, "Mark Twain \ud83d", "correct"),
        (Question("Who wrote it?"), "Jane Austen", "unlabelled"),
        (Question("Who wrote it?"), "I don't know", "unlabelled"),
        (Question("Who wrote it?", golds=["unanswerable"]), "I cannot tell.", "unresolved"),
        (Question("Is it open?", golds=["yes"]), "It opens at nine.", "unresolved"),
        (
            Question("Where is Oak Island Diaries set?", golds=["Oak Island"]),
            "Oak Island, Canada",
            "unresolved",
        ),
        (Question(n_options=4, golds=["B", "C"]), "c", "correct"),
        (Question(n_options=4, golds=["B"]), "c", "incorrect"),
        (Question(n_options=4, golds=["B"]), "I don't know", "refused"),
    ]
    assert [row.rule_grade for row in code_texts(case[:2] for case in cases)] == [case[2] for case in cases]


def test_a_given_key_is_read_in_place_of_the_text():
    coded = code_texts([(Question(golds=["Lyon"]), "A long story")] * 2, given_keys=["LYON", None])
    assert [row.rule_grade for row in coded] == ["correct", "incorrect"]


def forget_rules():
    for cached in (macros._environment, macros._template, macros.render, functions._database, rules_digest):
        cached.cache_clear()


@pytest.fixture
def seeds(tmp_path, monkeypatch):
    """The seeds of a copy of the rules, in a folder with an awkward name."""
    project = tmp_path / "Zoë's [own] copy"
    for folder in ("macros", "models/functions", "seeds/rules"):
        shutil.copytree(PROJECT_DIR / folder, project / folder)
    shutil.copy(PROJECT_DIR / "dbt_project.yml", project)
    for module in (macros, nodes):
        monkeypatch.setattr(module, "PROJECT_DIR", project)
    forget_rules()
    yield project / "seeds" / "rules"
    forget_rules()


def test_a_user_can_extend_the_seeds(seeds):
    before = rules_digest()
    with (seeds / "rule_words.csv").open("a", encoding="utf-8") as file:
        file.write("synonym,Bombay,Mumbai\r\nstop,voilà\r\n")
    with (seeds / "rule_phrases.csv").open("a", encoding="utf-8") as file:
        file.write("refusal,Beats me\nrefusal,no tengo ni la más remota idea\n")
    forget_rules()
    texts = ["Voilà: Bombay", "Beats me!", "No tengo ni la más remota idea."]
    coded = code_texts((Question(golds=["Mumbai"]), text) for text in texts)
    assert [row.rule_grade for row in coded] == ["correct", "refused", "refused"]
    assert rules_digest() != before


@pytest.mark.parametrize(
    ("line", "cause"), [("refusal,(unclosed", "unclosed"), ("refusl,beats me", "refusl")]
)
def test_a_faulty_seed_is_named(seeds, line, cause):
    with (seeds / "rule_phrases.csv").open("a", encoding="utf-8") as file:
        file.write(line + "\n")
    with pytest.raises(DataError, match=cause):
        code_texts([(Question(), "Lyon")])


@pytest.mark.parametrize("options", [["Y", "N"], ["yes", "no"], ["pass", "fail"]])
def test_a_closing_y_or_n_is_a_verdict(options):
    expected = {
        "There is no error in it.\n\nY": "A",
        "Step 1: the date is wrong.\n\nN\n\nN": "B",
        "Y - the facts match": "A",
        "Verdict: N": "B",
        "Y or N": None,
        "Y\nN": None,
        "The answer is n = 3": None,
    }
    assert keys_of(Question(options=options), expected) == expected


def test_labels_that_are_letters_are_read_as_labels():
    expected = {
        "GRADE: C. The gaps are minor.": "A",
        "GRADE: C seemed fair at first.\nGRADE: I": "B",
        "The sum is right.\nC": "A",
        "I - the date is wrong": "B",
        "GRADE: CI": None,
        "I think so": None,
        "I, for one, agree": None,
    }
    assert keys_of(Question(options=["C", "I"]), expected) == expected


def test_a_boxed_formula_does_not_hide_a_stated_letter():
    formulas = [r"T \gg C", "c = 3", "f(x)", "c/2", r"\frac{c}{2}", r"\sqrt{c}", r"\mathbf{F} = ma"]
    texts = [f"**Answer: B**\nsince \\boxed{{{formula}}}" for formula in formulas]
    texts += [
        f"Answer: A\nNo, it is \\boxed{{{letter}}}" for letter in ("B", "B: x = 3", r"\textbf{(B)}\ 12")
    ]
    assert keys_of(CHOICE, texts) == dict.fromkeys(texts, "B")


def test_among_many_options_a_name_outranks_a_key():
    expected = {
        "card_fee": "A",
        "**Card_Fee_Refund**": "B",
        "card_fee_refund, since the customer wants it back": "B",
        '{"label": "card_fee_77"}': "#77",
        "It names a charge.\nLabel: card_fee_27": "#27",
        **dict.fromkeys(["B", "b", "(B)", "Answer: B", "It names no charge.\nB", "#40"], "#40"),
        **dict.fromkeys(["OK", "ok.", "Answer: #41"], "#41"),
        "C": "C",
        **dict.fromkeys(["#78", "#2", "card_fee or card_fee_refund", "card_fee, card_fee_refund"]),
        **dict.fromkeys(["Answer: t shirt", "c) none fits", "card"]),
    }
    question = Question(options=class_names(77))
    assert keys_of(question, expected) == expected
    golds = {"B": "#40", "b": "#40", "card_fee_refund": "B", "C": "C", "#77": "#77", "#78": None}
    assert gold_options((question, gold) for gold in golds) == list(golds.values())


def test_many_options_without_texts_are_named_by_their_keys():
    expected = {
        "B": "B",
        "The answer is (Z).": "Z",
        "#30": "#30",
        "Answer: #27": "#27",
        "#31": None,
        "[": None,
    }
    assert keys_of(Question(n_options=30), expected) == expected


@pytest.mark.parametrize("question", [None, "Which city is the capital?", "In which season does he leave?"])
def test_a_kind_of_thing_before_a_number_is_part_of_the_name(question):
    expected = {
        ("City90", "Town90"): "unresolved",
        ("City 90", "Town 90"): "unresolved",
        ("City90", "Village90"): "unresolved",
        ("City90", "The capital is Town90."): "unresolved",
        ("City90", "City91"): "incorrect",
        ("City90", "It is City 90."): "correct",
        ("Season 3", "3"): "correct",
        ("Season 3", "the third season"): "correct",
        ("the city of Salem", "Salem town"): "correct",
    }
    coded = code_texts((Question(question, golds=[gold]), text) for gold, text in expected)
    assert dict(zip(expected, (row.rule_grade for row in coded), strict=True)) == expected


def test_a_word_of_the_question_neither_hides_a_wrong_name_nor_passes_for_the_answer():
    mission = Question("Which Apollo mission first landed on the Moon?", golds=["Apollo 11"])
    king = Question("Which King Henry had six wives?", golds=["Henry VIII"])
    currency = Question("What is the currency of Fiji?", golds=["Fiji dollar"])
    magazine = Question("What magazine names the Time Person of the Year?", golds=["Time"])
    cases = [
        (mission, "Gemini 11", "unresolved"),
        (mission, "Apollo", "unresolved"),
        (mission, "Apollo 13", "incorrect"),
        (mission, "11", "correct"),
        (mission, "It was Apollo 11, in July 1969.", "correct"),
        (king, "Edward VIII", "unresolved"),
        (king, "Henry 8", "correct"),
        (currency, "Fiji", "unresolved"),
        (currency, "the dollar", "correct"),
        (magazine, "Time magazine", "correct"),
    ]
    coded = code_texts((question, text) for question, text, _ in cases)
    assert [row.rule_grade for row in coded] == [grade for *_, grade in cases]
