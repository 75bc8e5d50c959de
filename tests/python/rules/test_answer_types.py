"""Comparing final answers as numbers, literals and formulas."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelaudit.rules import Question, code_texts, compare_keys
from panelaudit.rules.coder import likely_type
from panelaudit.rules.maths.keys import math_key


def misgraded(answer_type, expected, question=None, tolerance=None):
    """`expected` lists (gold, answer) pairs under each grade."""
    cases = [(grade, *pair) for grade, pairs in expected.items() for pair in pairs]
    coded = code_texts(
        (Question(question, golds=[gold], answer_type=answer_type, tolerance=tolerance), text)
        for _, gold, text in cases
    )
    return [(case, row) for case, row in zip(cases, coded, strict=True) if case[0] != row.rule_grade]


def test_numbers():
    expected = {
        "correct": [
            ("59", "p+q = 59"),
            ("59", "Answer: 59 = 42 + 17"),
            ("1250.5", "It costs $1,250.50 in all."),
            ("-5", "The answer is −5 °C."),
            ("-5", "a loss of -$5"),
            ("0.5", "\\boxed{\\frac{1}{2}}"),
            ("0.5", ".5"),
            ("2.5", "2,5"),
            ("6,600", '{"answer": 6600.0}'),
            ("12", "twelve"),
            ("2500000", "2.5 million"),
            ("75000", "答えは7万5000円です。"),
            ("6.02e23", "6.02 × 10^23"),
            ("50", "50%"),
            ("18", "She has 16 - 7 = 9 eggs.\nSo she makes $18 a day.\n\nAnything else?"),
            ("3", "There are **3** bars. They stand for 2014, 2015 and 2016."),
            ("18", "Answer: Let us think.\n\n9 * 2 = 18"),
            ("9 * 2 = 18\n#### 18", "18"),
            ("0", "0"),
        ],
        "incorrect": [
            ("59", "p+q = 58"),
            ("5", "-5"),
            ("12", "120"),
            ("24.7", "24.59"),
            ("0", "0.4"),
            ("16", "16.5"),
            ("123456789012345678901", "123456789012345678902"),
        ],
        "unresolved": [
            ("24.59", "24.6"),
            ("24.6", "24.59"),
            ("0.33", "1/3"),
            ("5", "5 or 6"),
            ("5", "Answer: 5, 6"),
            ("5", "more than 5"),
            ("3", "3\\sqrt{2}"),
            ("4", "4π"),
            ("2", "2^10"),
            ("0.5", "50%"),
            ("5 km", "5000 m"),
        ],
        "unparsed": [("5", "It depends on the colour.")],
        "refused": [("5", "I don't know. Ask me in 5 minutes.")],
    }
    assert misgraded("number", expected) == []


def test_a_tolerance():
    expected = {
        "correct": [("24.59", "24.6"), ("0.3", "0.35")],
        "incorrect": [("24.59", "25"), ("1", "1.06")],
    }
    assert misgraded("number", expected, tolerance=0.05) == []
    assert (
        misgraded("math", {"correct": [("\\pi", "3.14")], "incorrect": [("\\pi", "3.2")]}, None, 0.01) == []
    )


def test_the_language_of_the_question_says_what_a_point_is():
    assert (
        misgraded("number", {"correct": [("70000", "Antwort: 70.000 €")]}, "Wie viel Gewinn macht er?") == []
    )
    assert misgraded("number", {"correct": [("70", "Answer: 70.000")]}, "How much is it?") == []


def test_literals():
    expected = {
        "correct": [
            ("[182, 32]", "[182, 32]"),
            ("[182, 32]", "The output is `[182,32]`."),
            ("['a b', 'c']", '[ "a b","c" ]'),
            ("['a b', 'c']", '{"answer": ["a b", "c"]}'),
            ("{'answer': 1}", "{'answer': 1}"),
            ("[]", "[]"),
            ("''", '""'),
            ("''", '{"answer": ""}'),
            ("'  a'", '{"answer": "  a"}'),
            ("'a\\nb'", '{"answer": "a\\nb"}'),
            ("'7'", '{"answer": "7"}'),
            ("7", '{"answer": "7"}'),
            ("True", '{"answer": true}'),
            ("'abc'", "abc"),
            ("'abc'", "[ANSWER]\nassert f(1) == 'abc'\n[/ANSWER]"),
            ("'abc'", "It loops twice, and prints:\n```\nabc\n```"),
            ("(1, 2)", "It swaps them. So the function returns (1, 2)."),
            ("None", "None"),
            ("unknown", "unknown"),
        ],
        "incorrect": [
            ("['ab cd']", "['ab', 'cd']"),
            ("[1, 2]", "[2, 1]"),
            ("[1, 2]", "(1, 2)"),
            ("[1]", "['1']"),
            ("'abc'", "'ABC'"),
            ("abc", "Answer: abc."),
            ("'a  b'", "'a b'"),
            ("[]", "''"),
            ("{'answer': 1}", "{'answer': 1, 'b': 2}"),
            ("1.0", "1"),
        ],
        "unresolved": [("'7'", "7"), ("[1]", "The loop runs over each of the items and then stops there")],
        "refused": [("[1]", "I don't know.")],
    }
    assert misgraded("exact", expected) == []


def test_formulas_in_replies():
    expected = {
        "correct": [
            ("$x^2-8x+7$", "x^2 - 8x + 7"),
            ("\\frac{\\pi}{2}", '{"answer": "\\frac{\\pi}{2}"}'),
            ("\\frac{\\pi}{2}", "1.5707963267948966"),
            ("\\frac12", "Halve it. Therefore, the chance is $1/2$."),
            ("59", "\\boxed{p+q=59}"),
            ("y = 2x + 1", "2x - y + 1 = 0"),
            ("1, 3", "\\boxed{3} and \\boxed{1}"),
            ("18", "18 coins"),
            ("No", "No, as x = 0 fails."),
        ],
        "incorrect": [
            ("-e/2", "e/2"),
            ("\\pm 7", "7"),
            ("(0, 4)", "[0, 4]"),
            ("(2, 5)", "(5, 2)"),
            ("\\frac{1}{2^{60}}", "\\frac{1}{2^{61}}"),
            ("1", "1 - 2^{-100}"),
            ("100!", "100! + 1"),
            ("\\pi", "3"),
            ("x + y = 1", "x - y = 1"),
            ("|x|", "x"),
            ("5", "It needs a computer"),
        ],
        "unresolved": [("\\sqrt2", "1.414"), ("1", "9^{9^{9^9}}"), ("(1, 2)", "1, 2"), ("Yes", "x = 0")],
    }
    assert misgraded("math", expected) == []


@pytest.mark.parametrize(
    "spellings",
    [
        r"x^2 - 8x + 7 @ (x-1)(x-7) @ x**2-8*x+7 @ x² − 8x + 7",
        r"\frac12 @ 0.5 @ \dfrac{2}{4} @ .5 @ 2^-1 @ cos(pi/3)",
        r"2\sqrt2 @ \sqrt{8} @ sqrt(8) @ 2√2 @ 2^(3/2)",
        r"\{1,2\} @ {2,1} @ 2, 1 @ x=1 or x=2 @ $1$ and $2$",
        r"\pm 7 @ 7, -7",
        r"(0,\frac12)\cup(2,+\infty) @ 0<a<1/2 or a>2 @ (2, inf) U (0, 0.5)",
        r"[1,\infty) @ x \geq 1 @ \{x | x \ge 1\} @ x \in [1, \infty)",
        r"(1,2) @ x=1, y=2 @ \left( 1, 2 \right)",
        r"\begin{pmatrix}1&2\\3&4\end{pmatrix} @ [[1,2],[3,4]] @ [1,2;3,4]",
        r"6 @ 2(3) @ 3! @ \binom{4}{2} @ 6^\circ @ \log_2 64 @ -\sqrt[3]{-216} @ 2*3=6",
        r"2\frac12 @ 2.5 @ 2 1/2",
        r"1000 @ 1,000 @ 1{,}000 @ 1e3",
        r"x(x+1) @ x^2+x",
        r"ad+bc @ cb+da",
        r"\ln(xy) @ \ln x+\ln y",
        r"1+i @ \sqrt2 e^{i\pi/4}",
        r"\binom{n}{2} @ \frac{n(n-1)}{2}",
        r"1 @ \sin^2 x+\cos^2 x",
        r"2^{2024} @ 4^{1012}",
        r"5\text{ million} @ 5000000",
        r"5\text{ billion dollars} @ 5\cdot10^9\text{ dollar}",
        r"2\mathrm{ln}(3) @ \ln 9",
    ],
)
def test_equal_formulas_have_one_key(spellings):
    keys = set(map(math_key, spellings.split(" @ ")))
    assert len(keys) == 1 and None not in keys


@pytest.mark.parametrize(
    ("one", "other", "relation"),
    [
        (r"6\text{ cm}", "6", "same"),
        (r"x = 6\text{ cm}", r"y = 6 \text{ cm}", "indeterminate"),
        (r"x = 6\text{ cm}", "6", "same"),
        (r"\sqrt2\text{ units}", r"\sqrt{2}\text{ unit}", "same"),
        (r"6\text{ cm}", "7", "different"),
        (r"5\text{ cm}", r"5\text{ km}", "indeterminate"),
        (r"3\text{ am}", r"3\text{ pm}", "indeterminate"),
        (r"5\text{ million}", r"5\text{ billion}", "different"),
    ],
)
def test_the_words_after_a_number_count(one, other, relation):
    assert compare_keys([(math_key(one), math_key(other))]) == [relation]


@pytest.mark.parametrize("formula", [r"\pi>3", "2<3", "1,1,2", "1,000, 2", r"3\text{ hours }20\text{ min}"])
def test_a_formula_that_would_share_anothers_key_has_none(formula):
    assert math_key(formula) is None


@pytest.mark.parametrize(
    "formula",
    [
        *[
            r"9^{9^{9^9}}",
            "9^9^9",
            r"(10^{100})!",
            r"e^{e^{e^{e^{10}}}}",
            r"\binom{10^{100}}{10^{50}}",
            "1e9999",
        ],
        *["1/0", "5!!", "x" * 401, "(" * 9 + "1" + ")" * 9, "|x|" * 40, r"\sum_{i=1}^{10^9} i"],
        "__import__('os').getcwd()",
    ],
)
def test_a_formula_past_the_limits_has_no_key(formula):
    assert math_key(formula) is None


@given(
    st.lists(
        st.sampled_from([*"x12^()[]{},;=<>|+-/!. ±", r"\frac", r"\sqrt", r"\{", r"\}", " or "]), max_size=9
    )
)
def test_no_formula_breaks_the_parser(parts):
    key = math_key("".join(parts))
    assert key is None or key.startswith("math: ")


def test_typed_keys_compare_alike_both_ways():
    keys = [
        *["number: 5", "number: 5.2", "number: 5 (km)", "number: 500 (percent)", "number: ? 5 or 6", "five"],
        *["math: (1, 2)", "math: {1, 2}", "math: 5 ; ab:cd", "math: 5", "exact: 5", 'exact: "5"'],
    ]
    pairs = [(a, b) for a in keys for b in keys]
    relations = dict(zip(pairs, compare_keys(pairs), strict=True))
    assert all(relations[a, b] == relations[b, a] for a, b in pairs)
    assert set(relations.values()) == {"same", "different", "indeterminate"}


@pytest.mark.parametrize(
    ("golds", "answer_type"),
    [
        (["18", "6,600", "-2.5", "$40", "1/3"], "number"),
        (["18", "7", "\\frac{1}{2}", "3", "12", "40"], "math"),
        (["x^2 - 1", "Paris"], "math"),
        (["[1, 2]", "'abc'", "{}", "4", "True", "(1, 2)"], "exact"),
        (["Paris", "1984", "Mark Twain (1835-1910)", "C++", "$5 million"], None),
        (["007", "0042"], None),
    ],
)
def test_the_type_that_golds_call_for(golds, answer_type):
    assert likely_type(golds) == answer_type


def test_the_parser_is_loaded_only_for_maths():
    program = (
        "import sys; from panelaudit.rules import Question, code_texts;"
        "code_texts([(Question(golds=['x^2']), 'x^2')]); print('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"
