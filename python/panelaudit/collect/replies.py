"""Reads an answer, a confidence or a verdict out of a reply. What is not plainly there is flagged."""

import json
import re
from dataclasses import dataclass

from panelaudit.collect.calls import Reply

_THOUGHTS_END = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]", re.IGNORECASE)
_THOUGHTS_START = re.compile(r"<(?:think|thinking|thought|reasoning)>|\[THINK\]", re.IGNORECASE)

# A label as models decorate it: "Answer:", "**Answer:**", "- **Answer**:", "1. Answer:".
_LINE_START = r"^[ \t>#*_-]{0,8}(?:\d[.)] )?[*_]{0,3}"
_COLON = r"[*_]{0,3} ?[:：](?:[*_]{1,3}(?=\s|$))?"
_ANSWER = re.compile(_LINE_START + r"(final |my )?answer" + _COLON, re.IGNORECASE | re.MULTILINE)
_CONCLUSION = re.compile(r"^the (?:correct |final )?answer is:? (.+)", re.IGNORECASE | re.MULTILINE)
_OTHER_LABEL = re.compile(
    _LINE_START + r"(?:explanation|reason|reasoning|rationale|justification|note|source)s?" + _COLON,
    re.IGNORECASE | re.MULTILINE,
)
_CONFIDENCE = re.compile(
    rf"(?:{_LINE_START}|[,;|(\[]? ?[*_]{{0,3}})\bconfidence(?: level| score)?(?: \(0 ?(?:-|–|to) ?100\))?"
    rf"{_COLON}[ \t]*(?:\n(?=\d))?(.*)",
    re.IGNORECASE | re.MULTILINE,
)
_PERCENT = re.compile(
    r"[*_ \"]*(\d{1,3}(?:\.\d+)?)(?![.,]?\d)\s*(%|percent|(?:/|out of) ?100\b)?"
    r"(?!\s*(?:[-–—/]|to|or|out of|in)\s*\d)(?=$|[\s*_.,;)\]\"])"
)
_VERDICT = re.compile(
    r"\W*(?:(?:the )?(?:final |correct )?(?:verdict|grade|answer)(?: is)?\W+)?"
    r"(correct|incorrect|refused)[^\w?]*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    answer: str | None
    confidence: float | None = None
    flag: str | None = None


def thinks_aloud(reply: Reply) -> bool:
    thoughts = _THOUGHTS_END.search(reply.text) or _THOUGHTS_START.search(reply.text)
    return bool(reply.reasoning or reply.reasoning_tokens or thoughts)


def read_answer(reply: Reply) -> Reading:
    """The answer stays as it was given: which option or name it means is for the warehouse to say."""
    text, flag = _final_text(reply)
    if flag:
        return Reading(None, flag=flag)
    parts = _CONFIDENCE.split(_unwrapped(text))
    stated = {_percent(part) for part in parts[1::2]}
    confidence = stated.pop() if len(stated) == 1 else None
    answer = _stated_answer(parts[::2])
    if answer is None:
        return Reading(None, flag="unreadable")
    return Reading(answer, confidence, "no_confidence" if confidence is None else None)


def read_verdict(reply: Reply) -> str | None:
    """The grade, where lines that hold nothing but a grade give exactly one."""
    text, _ = _final_text(reply)
    verdicts = {match[1].lower() for line in text.splitlines() if (match := _VERDICT.fullmatch(line[:200]))}
    return verdicts.pop() if len(verdicts) == 1 else None


def _final_text(reply: Reply) -> tuple[str, str | None]:
    if reply.is_cut_off:
        return "", "cut_off"
    if reply.refusal or reply.finish_reason == "content_filter":
        return "", "filtered"
    text = _THOUGHTS_END.split(reply.text)[-1].replace("\r\n", "\n").strip()
    if _THOUGHTS_START.search(text):
        return "", "cut_off"
    return text, None if text else "empty"


def _unwrapped(text: str) -> str:
    """The reply without a code fence or quotes around it, and a JSON object as labelled lines."""
    bare = re.sub(r"\A```\w*\n|\n?```\Z", "", text)
    if quoted := re.fullmatch(r'"([^"]*)"', bare):
        return quoted[1]
    try:
        fields = json.loads(bare, parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        return bare
    if not isinstance(fields, dict):
        return bare
    named = {name.lower(): value for name, value in fields.items() if isinstance(value, str)}
    return "\n".join(f"{name}: {named.get(name, '')}" for name in ("answer", "confidence"))


def _percent(stated: str) -> float | None:
    match = _PERCENT.match(stated)
    if not match:
        return None
    number = float(match[1])
    # 0.9 and 1.0 may be on a scale to 1.
    is_ambiguous = "." in match[1] and 0 < number <= 1 and not match[2]
    return None if is_ambiguous or number > 100 else round(number, 2)


def _stated_answer(passages: list[str]) -> str | None:
    """What follows the label. With no label, a reply of one line, or its one plain conclusion."""
    labelled = [part for passage in passages for part in _ANSWER.split(passage)[1:]]
    if not labelled:
        lines = [line.strip() for line in "\n".join(passages).splitlines() if line.strip()]
        answers = set(lines if len(lines) == 1 else _CONCLUSION.findall("\n".join(lines)))
        return answers.pop() if len(answers) == 1 else None
    stated = [((kind or "").lower(), rest) for kind, rest in zip(labelled[::2], labelled[1::2], strict=True)]
    final = [rest for kind, rest in stated if kind == "final "]
    answers = {_first_paragraph(rest) for rest in final or [rest for _, rest in stated]}
    return (answers.pop() or None) if len(answers) == 1 else None


def _first_paragraph(text: str) -> str:
    return re.split(r"\n[ \t]*\n", _OTHER_LABEL.split(text)[0].strip())[0].strip()
