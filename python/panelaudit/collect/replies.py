"""What a collection keeps of a reply: its final answer, a confidence or a verdict, or a flag for why not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from panelaudit.collect.calls import Reply
from panelaudit.rules import Question
from panelaudit.rules.coder import read_labels, read_texts, without_reasoning
from panelaudit.rules.endings import Ending

_CONFIDENCE = re.compile(
    r"\bconfidence(?: level| score)?(?: \(0 ?(?:-|–|to) ?100\))?"
    r"[*_\"]{0,3} ?[:：][*_]{0,3}[ \t]*(?:\n(?=\d))?(.*)",
    re.IGNORECASE,
)
_PERCENT = re.compile(
    r"[*_ \"]*(\d{1,3}(?:\.\d+)?)(?![.,]?\d)\s*(%|percent|(?:/|out of) ?100\b)?"
    r"(?!\s*(?:[-–—/]|to|or|out of|in)\s*\d)(?=$|[\s*_.,;)\]}\"])"
)
# A grader may repeat the case, in which the graded answer could pose as a verdict.
_CASE = re.compile(r'\{\s*"question":(?:[^{}"]|"(?:[^"\\]|\\.)*")*"answer":\s*"(?:[^"\\]|\\.)*"\s*\}')
_VERDICTS = ("correct", "incorrect", "refused")
_FLAGS = {Ending.WHOLE: None, Ending.CUT_OFF: "cut_off", Ending.FILTERED: "filtered"}


@dataclass(frozen=True)
class Reading:
    answer: str | None
    confidence: float | None = None
    flag: str | None = None


def think_aloud(replies: Sequence[Reply]) -> bool:
    if any(reply.reasoning or reply.reasoning_tokens for reply in replies):
        return True
    return any(has_reasoning for _, has_reasoning in without_reasoning([reply.text for reply in replies]))


def read_answers(replies: Sequence[tuple[Question, Reply]]) -> list[Reading]:
    """Reads each reply's answer and confidence.

    The whole reply is kept as the answer if its final answer alone would be read differently.
    """
    # A dummy gold makes a reply that picks several options count as wrong, and not as unreadable.
    questions = [replace(question, golds=["A"]) if question.options else question for question, _ in replies]
    whole = read_texts(
        [(question, reply.text) for question, (_, reply) in zip(questions, replies, strict=True)]
    )
    again = read_texts(
        [(question, read.final_answer) for question, read in zip(questions, whole, strict=True)]
    )
    spoken = without_reasoning([reply.text for _, reply in replies])
    readings = []
    for (_, reply), read, reread, (text, has_reasoning) in zip(replies, whole, again, spoken, strict=True):
        if flag := _fault(reply) or (None if text.strip() else "cut_off" if has_reasoning else "empty"):
            readings.append(Reading(None, flag=flag))
        elif read.rule_grade == "unparsed":
            readings.append(Reading(None, flag="unreadable"))
        else:
            stated = set(map(_percent, _CONFIDENCE.findall(text)))
            confidence = stated.pop() if len(stated) == 1 else None
            answer = read.final_answer if read[1:] == reread[1:] else text.strip()
            readings.append(Reading(answer, confidence, "no_confidence" if confidence is None else None))
    return readings


def read_verdicts(replies: Sequence[Reply]) -> list[str | None]:
    labels = read_labels([_CASE.sub("", reply.text) for reply in replies], _VERDICTS, n_letters=0)
    return [None if _fault(reply) else label for reply, (label, _) in zip(replies, labels, strict=True)]


def _fault(reply: Reply) -> str | None:
    return _FLAGS.get(reply.ending, "unfinished") or ("filtered" if reply.refusal else None)


def _percent(stated: str) -> float | None:
    match = _PERCENT.match(stated)
    if not match:
        return None
    number = float(match[1])
    # 0.9 and 1.0 may be on a scale to 1.
    is_ambiguous = "." in match[1] and 0 < number <= 1 and not match[2]
    return None if is_ambiguous or number > 100 else round(number, 2)
