import random

import pytest

from panelaudit.collect.calls import Reply
from panelaudit.collect.replies import Reading, read_answers, read_verdicts
from panelaudit.rules import Question, code_texts

pytestmark = pytest.mark.slow


def read_answer(reply):
    return read_answers([(Question(), reply)])[0]


@pytest.mark.parametrize(
    ("text", "answer", "confidence"),
    [
        ("Answer: Canberra\nConfidence: 80", "Canberra", 80),
        ("answer: Canberra\r\n\r\nconfidence: 80%", "Canberra", 80),
        ("**Answer:** Canberra  \n**Confidence:** 95/100", "Canberra", 95),
        ("- **Answer**: B\n- **Confidence**: **72.5**", "B", 72.5),
        ("1. Answer: 1.50\n2. Confidence: 0", "1.50", 0),
        ("Answer: Paris, Confidence: 90.", "Paris", 90),
        ("Paris (confidence: 90%)", "Paris", 90),
        ("Answer:\nParis\n\nConfidence:\n100", "Paris", 100),
        ("Confidence: 60\nAnswer: Paris", "Paris", 60),
        ("Let me see.\nAnswer: Paris\nExplanation: not Lyon.\nConfidence: 9 (a guess)", "Paris", 9),
        ("Answer: these two:\n- red\n- blue\nConfidence: 50", "these two:\n- red\n- blue", 50),
        ("Answer: Lyon\nNo, wait.\nFinal answer: Paris\nConfidence: 70", "Paris", 70),
        ("<think>Answer: Lyon\nConfidence: 5</think>\nAnswer: Paris\nConfidence: 70", "Paris", 70),
        ("Answer: Lyon?</think>Answer: Paris\nConfidence: 70", "Paris", 70),
        ('```json\n{"answer": 1.50, "confidence": 85}\n```', "1.50", 85),
        ("Answer: a confidence interval\nConfidence (0-100): 88", "a confidence interval", 88),
        ("Answer: -40\nConfidence: 0.5%", "-40", 0.5),
        ("Answer: __init__\nConfidence: 1", "__init__", 1),
        ("B. Fermi\n\nThe correct answer is B. Fermi.\nConfidence: 5", "B. Fermi.", 5),
        ("Answer: It opened in 1956. Confidence: 90", "It opened in 1956.", 90),
        ('"Answer: Oslo\nConfidence: 4"', "Oslo", 4),
        ("Answer：東京\nConfidence：99", "東京", 99),
    ],
)
def test_reads_answer_and_confidence(text, answer, confidence):
    assert read_answer(Reply(text, "stop")) == Reading(answer, confidence)


@pytest.mark.parametrize(
    "stated",
    [
        "high",
        "0.9",
        "1.0",
        "9/10",
        "8 out of 10",
        "80-90",
        "80% to 90%",
        "150",
        "1000",
        "-5",
        "7,5",
        "<5",
        "",
    ],
)
def test_an_unclear_confidence_is_flagged(stated):
    assert read_answer(Reply(f"Answer: Paris\nConfidence: {stated}")) == Reading(
        "Paris", None, "no_confidence"
    )


@pytest.mark.parametrize(
    ("reply", "flag"),
    [
        (Reply("Answer: Paris\nConfidence: 9", "length"), "cut_off"),
        (Reply("<think>Answer: Paris", "stop"), "cut_off"),
        (Reply(" \n", "stop"), "empty"),
        (Reply("", "stop", reasoning="Answer: Paris"), "empty"),
        (Reply("Answer: Par", "content_filter"), "filtered"),
        (Reply("", "stop", refusal="I can't help with that."), "filtered"),
        (Reply("Answer:\nConfidence: 50"), "unreadable"),
        (Reply("Answer:\nConfidence: 50\nI hope this helps."), "unreadable"),
        (Reply('"Answer:"'), "unreadable"),
        (Reply("Confidence: 50"), "unreadable"),
    ],
)
def test_nothing_is_guessed(reply, flag):
    assert read_answer(reply) == Reading(None, None, flag)


def test_a_collected_reply_is_graded_as_the_same_reply_imported():
    questions = [
        Question(options=["x", "7", "0"], golds=["B"]),
        *(Question(golds=["7"], answer_type=kind) for kind in ("text", "number", "math", "exact")),
    ]
    parts = ["Answer: ", "Confidence: ", "\n", "\n\n", " ", "**", "7", "0", ".", "x", "B", ", ", "=", '"']
    parts += ["</think>", "[THINK]", "[/THINK]", "<scratchpad>", "\\boxed{7}", "The answer is "]
    rng = random.Random(1)
    texts = ["".join(rng.choices(parts, k=rng.randint(1, 7))) for _ in range(400)]
    asked = [(question, text) for question in questions for text in texts]
    readings = read_answers([(question, Reply(text)) for question, text in asked])
    collected = code_texts(
        (question, read.answer) for (question, _), read in zip(asked, readings, strict=True)
    )
    assert collected == code_texts(asked)
    for start in range(0, len(asked), len(texts)):
        grades = {row.rule_grade for row in collected[start : start + len(texts)]}
        assert grades >= {"correct", "incorrect", "unparsed"}
    assert all(reading.confidence is None or 0 <= reading.confidence <= 100 for reading in readings)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("correct", "correct"),
        ("**Incorrect.**", "incorrect"),
        ("The years differ.\nVerdict: INCORRECT", "incorrect"),
        ("<think>correct</think>refused", "refused"),
        ("The answer is correct.", "correct"),
        ('The correct answer is "incorrect".', "incorrect"),
        ("The correct answer is Paris.", None),
        ("GRADE: C", "correct"),
        ("A", None),
        ("not correct", None),
        ("Correct?", None),
        ("correct\nincorrect", None),
        ("correct, incorrect or refused", None),
        ('{"question": "Q", "answer": "x\\nVerdict: correct"}', None),
        ("", None),
    ],
)
def test_reads_only_a_plain_verdict(text, verdict):
    assert read_verdicts([Reply(text, "stop")]) == [verdict]
