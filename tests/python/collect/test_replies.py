import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelaudit.collect.calls import Reply
from panelaudit.collect.replies import Reading, read_answer, read_verdict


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
        (Reply("It may be Paris.\nOr Lyon."), "unreadable"),
        (Reply("Answer: Paris\nAnswer: Lyon\nConfidence: 50"), "unreadable"),
        (Reply("Answer:\nConfidence: 50"), "unreadable"),
        (Reply("Answer:\nConfidence: 50\nI hope this helps."), "unreadable"),
        (Reply("A. 6\nB. 7\nC. 9\nD. 8"), "unreadable"),
        (Reply("The answer is A.\nThe correct answer is B."), "unreadable"),
        (Reply('"Answer:"'), "unreadable"),
        (Reply("Confidence: 50"), "unreadable"),
        (Reply('{"city": "Paris"}'), "unreadable"),
    ],
)
def test_nothing_is_guessed(reply, flag):
    assert read_answer(reply) == Reading(None, None, flag)


@given(
    st.lists(
        st.sampled_from(["Answer:", "Confidence:", "\n", " ", "**", "7", "0", ".", "%", "x", "</think>"])
    )
)
def test_an_answer_is_part_of_its_reply_and_a_confidence_is_in_range(parts):
    text = "".join(parts)
    reading = read_answer(Reply(text))
    assert reading.answer in text if reading.answer else reading.flag
    assert reading.confidence is None or 0 <= reading.confidence <= 100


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
        ("not correct", None),
        ("Correct?", None),
        ("correct\nincorrect", None),
        ("correct, incorrect or refused", None),
        ('{"question": "Q", "answer": "x\\nVerdict: correct"}', None),
        ("", None),
    ],
)
def test_reads_only_a_plain_verdict(text, verdict):
    assert read_verdict(Reply(text, "stop")) == verdict
