"""Seeded properties of the rules. Each runs on one large batch, as a call to DuckDB has a fixed cost."""

import random
from collections import Counter
from decimal import Decimal
from itertools import product
from string import ascii_uppercase

import pytest

from panelaudit.rules import Question, code_texts, compare_keys, key_texts
from panelaudit.rules.coder import read_texts
from panelaudit.rules.functions import query

PIECES = [
    *[
        "Paris",
        "Lyon",
        "São Paulo",
        "New",
        "York",
        "river",
        "lake",
        "the",
        "a",
        "I",
        "is",
        "not",
        "or",
        "and",
        "than",
    ],
    *[
        "12",
        "120",
        "-5",
        "1.5",
        "1,000",
        "1/2",
        "1984",
        "1980s",
        "July",
        "4th",
        "two",
        "million",
        "km",
        "miles",
        "BC",
    ],
    *[
        "yes",
        "no",
        "C++",
        "x",
        "北京",
        "Москва",
        "कमल",
        "over",
        "J. K.",
        "Answer:",
        "I don't know",
        "<think>",
        "\\boxed{",
    ],
    *",.;:()*$%=+-~_|'\"\\}\n\x01",
    "**",
]
QUESTIONS = [
    Question(text)
    for text in (
        None,
        "Which river runs through Paris?",
        "In what year was it built?",
        "When did it open?",
        "Ann has 12 pens and Bo has 120. How many are left?",
        "Is it in Lyon?",
    )
]


@pytest.fixture(scope="module")
def rows():
    rng = random.Random(1)
    return [
        (question, " ".join(rng.choices(PIECES, k=rng.randint(1, 6))))
        for question in QUESTIONS
        for _ in range(800)
    ]


@pytest.fixture(scope="module")
def keys(rows):
    return [coded.answer_key for coded in code_texts(rows)]


@pytest.fixture(scope="module")
def compared(keys):
    rng = random.Random(2)
    pairs = [(rng.choice(keys), rng.choice(keys)) for _ in range(40_000)]
    return dict(zip(pairs, compare_keys(pairs), strict=True))


def test_the_short_plan_for_one_form_gives_the_keys_of_the_whole(rows):
    forms = [*QUESTIONS, Question(options=["Paris", "Lyon", "12"]), Question(scale=(1, 12))]
    forms += [Question(answer_type=answer_type) for answer_type in ("number", "math", "exact")]
    texts = [text for _, text in rows[::29]]
    texts += ["Answer: B", "Score: 4/12", "<think>2</think> $\\frac{1}{2}$", "[1, 2]", "I don't know.", None]
    whole = code_texts((question, text) for question in forms for text in texts)
    short = [keyed for question in forms for keyed in key_texts([(question, text) for text in texts])]
    assert short == [coded[:2] for coded in whole]
    plain = [(question, text) for question in forms for text in ("It is Lyon.", "4", "<think>2</think> B")]
    assert [key_texts([row])[0] for row in plain] == [coded[:2] for coded in code_texts(plain)]


def test_the_short_cut_to_a_letter_reads_as_the_long_way_does():
    options = (
        ["Paris", "Lyon", "Nice"],
        ["B", "(A)", "c."],
        ["Answer", "No answer"],
        ["The answer is B", "No"],
    )
    questions = [*(Question(options=each, golds=["A"]) for each in options), Question(n_options=26)]
    cues, dresses = ("", "The answer is ", "Answer: "), ("{}.", "({})", "**{}**", "({}).", "**{}**.")
    texts = [cue + dress.format(letter) for cue, dress, letter in product(cues, dresses, ascii_uppercase)]
    texts += [cue + letter for cue, letter in product(cues[1:], ascii_uppercase)]
    rows = [
        (question, text) for question in questions for text in texts if text not in (question.options or ())
    ]
    # The space keeps a text off the short cut.
    long_way = read_texts([(question, f"{text} ") for question, text in rows])
    trimmed = [
        read._replace(final_answer=read.final_answer and read.final_answer.strip()) for read in long_way
    ]
    assert read_texts(rows) == trimmed
    taken = query("select count(rules.dressed_letter(text, null, 26)) from said", said={"text": texts})
    assert taken == [(len(texts) // 26 * 10,)]


def test_the_short_cuts_to_a_relation_say_what_the_long_way_does():
    numbers = [number + unit for number in ("5", "-5", "5.5", "1984") for unit in ("", " (km)", " (mile)")]
    dates = [" ".join(date) for date in product(("1st", "21st"), ("may", "june"), ("21", "1984"))]
    firsts, seconds = map(list, zip(*product([*numbers, *dates], repeat=2), strict=True))
    both = query(
        "select rules.plain_relation(a, b), rules.key_relation(parts_a, parts_b)"
        " from (select *, rules.key_parts(a) as parts_a, rules.key_parts(b) as parts_b from pairs)",
        pairs={"a": firsts, "b": seconds},
    )
    assert {pair for pair in both if pair[0]} == {("same", "same"), ("different", "different")}


def test_the_relation_is_symmetric(compared):
    assert set(compared.values()) == {"same", "different", "indeterminate"}
    assert compare_keys((b, a) for a, b in compared) == list(compared.values())


def test_same_implies_a_shared_word(compared):
    unequal = [(a, b) for (a, b), relation in compared.items() if relation == "same" and a != b]
    assert len(unequal) > 100
    assert [(a, b) for a, b in unequal if not set(a.split(" ")) & set(b.split(" "))] == []


def test_the_sketch_lets_every_same_pair_through_and_few_others(compared):
    firsts, seconds = map(list, zip(*compared, strict=True))
    sketches = ", ".join(f"rules.key_sketch({key}), rules.claim_sketch({key})" for key in "ab")
    passed = [
        row[0]
        for row in query(
            f"select rules.may_be_same({sketches}) from pairs", pairs={"a": firsts, "b": seconds}
        )
    ]
    outcomes = Counter(zip(compared.values(), passed, strict=True))
    assert outcomes["same", False] == 0 < outcomes["same", True]
    assert outcomes["different", True] < outcomes["different", False] / 3


def test_a_key_is_same_as_itself_and_a_missing_one_as_nothing(keys):
    assert compare_keys((key, key) for key in keys) == [
        "different" if key is None else "same" for key in keys
    ]


def test_a_key_is_words_between_single_spaces(keys):
    assert [key for key in keys if key is not None and (not key or key != " ".join(key.split()))] == []


def test_case_changes_no_key(rows, keys):
    assert [coded.answer_key for coded in code_texts((q, text.upper()) for q, text in rows)] == keys


def test_the_gold_changes_no_key(rows, keys):
    golds = [text for _, text in reversed(rows)]
    labelled = [
        (Question(q.question, golds=[gold]), text) for (q, text), gold in zip(rows, golds, strict=True)
    ]
    assert [coded.answer_key for coded in code_texts(labelled)] == keys


def test_numbers_are_same_only_when_equal():
    rng = random.Random(3)
    frames = [
        "{}",
        "{}.",
        "**{}**",
        "The answer is {}.",
        "It has {} seats in the main hall.",
        "{} km",
        "about {}%",
    ]
    spellings = ["{:f}", "{:,f}", "{:.4f}"]
    cases = []
    for _ in range(3000):
        a = Decimal(rng.choice([12, 120, rng.randint(1, 99), rng.randint(1, 10**7)])).scaleb(
            -rng.choice([0, 0, 1, 3])
        )
        b = rng.choice([a, -a, a * 10, a / 10, a + 1, a + 1000, a * 1000 + a])
        question, frame = rng.choice(QUESTIONS), rng.choice(frames)
        cases.append((a == b, [(question, frame.format(rng.choice(spellings).format(n))) for n in (a, b)]))
    coded = code_texts(row for _, two in cases for row in two)
    relations = compare_keys(
        (a.answer_key, b.answer_key) for a, b in zip(coded[::2], coded[1::2], strict=True)
    )
    assert [case for case, got in zip(cases, relations, strict=True) if (got == "same") != case[0]] == []
