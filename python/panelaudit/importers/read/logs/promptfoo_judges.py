"""The graders inside a promptfoo export. Assertions of one type and value are one criterion."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from panelaudit.errors import Hint
from panelaudit.files.cells import number
from panelaudit.files.json import as_text
from panelaudit.importers.read.logs.judged import distinct_names, judged_item
from panelaudit.importers.records import Answer, Question
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.types import Row

Version = tuple[int, ...]

_BY_GRADER = "rubric|model-graded|factuality|g-eval|relevance|context-|select-best"
BY_MODEL = re.compile(f"{_BY_GRADER}|similar|classifier")
# Most assertions log a grader's failure as a failed check, with the error in the place of its reason.
_NO_VERDICT = re.compile(
    r"Could not extract JSON|[\w -]*produced (a )?malformed response|No output$"
    r"|Invalid (category|select-best)|Factuality checker output did not match|Error parsing output"
)
_NO_REPLY = re.compile(
    r"API (call |response )?error|([A-Z]\w* ){1,3}API (call |response )?error(:| \d)"
    r"|(Rate limit|Quota) exceeded|Request (timed out|failed)|Error (calling|running|parsing) "
    r"|Malformed response|(\w*Error: )?fetch failed"
    r"|.{0,40}(?i:API.key) (is )?(not set|not found|required)|Could not perform remote grading|HTTP [45]\d\d"
    r"|No embedding|Embedding not found|Unknown error fetching"
)
_ANY_FAULT = re.compile(
    r"error|failed|exceeded|timed? ?out|unavailable|overloaded|blocked|\b[45]\d\d\b", re.I
)
_CLOSED_QA_VERDICT = re.compile(r"The submission (meets|does not meet)")
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_TEMPLATE = re.compile(r"\{[{%]|^file://|^package:")
_VALUE_IS_REFERENCE = ("factuality", "model-graded-factuality", "context-recall")
_OF_RETRIEVAL = ("answer-relevance", "context-faithfulness", "context-recall", "context-relevance")
# These types pass if the score reaches a threshold. The others pass if the grader says so, whatever the
# score.
_THRESHOLDS = {"g-eval": 0.7, "conversation-relevance": 0.5, **dict.fromkeys(_OF_RETRIEVAL, 0.5)}
# Before these versions, promptfoo accepted `not-` before the type and ignored it.
_NEGATED_SINCE: dict[str, Version] = {
    "g-eval": (0, 121, 7),
    "llm-rubric": (0, 121, 10),
    "conversation-relevance": (0, 121, 20),
    **dict.fromkeys(_OF_RETRIEVAL, (0, 123, 1)),
    **dict.fromkeys(("factuality", "model-graded-factuality", "model-graded-closedqa"), (0, 125, 1)),
}


def checks_of(row: Row) -> list[Row]:
    result = row.get("gradingResult") or {}
    return [check for check in result.get("componentResults") or [result] if check]


def human_check(row: Row) -> Row | None:
    """The result that a person set in promptfoo's viewer. It overrides those of the assertions."""
    rated = (check for check in checks_of(row) if (check.get("assertion") or {}).get("type") == "human")
    return next(rated, None)


def is_weightless(check: Row) -> bool:
    """Whether the check has a weight of 0. promptfoo then logs a pass, whatever the grader said."""
    return (check.get("assertion") or {}).get("weight") == 0


def filled(template: str, variables: Row) -> str:
    """Puts in the plain variables. Filters, conditions and unknown names stay as they are."""
    return _VARIABLE.sub(lambda match: as_text(variables.get(match[1], match[0])), template)


def is_template(text: str) -> bool:
    return bool(_TEMPLATE.search(text))


def grader_failed(check: Row) -> bool:
    if (check.get("metadata") or {}).get("graderError"):
        return True
    kind, reason = as_text((check.get("assertion") or {}).get("type")), as_text(check.get("reason"))
    # A `not-` assertion turns a failure into a pass, and so does a weight of 0.
    has_passed = check.get("score") if is_weightless(check) else check.get("pass")
    if not BY_MODEL.search(kind) or (has_passed and not kind.startswith("not-")):
        return False
    if _NO_VERDICT.match(reason):
        return True
    if kind.endswith("closedqa") and reason:
        return not _CLOSED_QA_VERDICT.match(reason)
    tokens = check.get("tokensUsed")
    if not tokens:
        return bool(_NO_REPLY.match(reason))
    # A grader that did reply may well speak of errors.
    has_replied = (
        tokens.get("completion")
        or tokens.get("cached")
        or (tokens.get("total") or 0) > (tokens.get("prompt") or 0)
    )
    return not has_replied and bool(_NO_REPLY.match(reason) or _ANY_FAULT.search(reason))


def graded_checks(row: Row) -> list[tuple[str, Row]]:
    """Pairs each model-graded check with its grader: the assertion's provider, or else the test's."""
    usual = ((row.get("testCase") or {}).get("options") or {}).get("provider")
    return [
        (_name(assertion.get("provider") or usual), check)
        for check in checks_of(row)
        if re.search(_BY_GRADER, as_text((assertion := check.get("assertion") or {}).get("type")))
    ]


def judges_answers(
    row: Row, asked: Question, system: str, version: Version, settings: Settings, tally: Tally
) -> Iterator[Answer]:
    """Yields the graders' verdicts on one row. One with no text and no error means that the log lost it."""
    variables = row.get("vars") or {}
    rubrics: dict[tuple[str, str], list[tuple[str, Row]]] = defaultdict(list)
    for grader, check in graded_checks(row):
        rubrics[check["assertion"]["type"], as_text(check["assertion"].get("value"))].append((grader, check))
    metrics = [
        {filled(as_text(check["assertion"].get("metric")), variables) for _, check in each}
        for each in rubrics.values()
    ]
    output = as_text((row.get("response") or {}).get("output"))
    for place, ((kind, _), graded) in enumerate(rubrics.items()):
        own = metrics[place]
        part = min(own) if len(own) == 1 and metrics.count(own) == 1 else ""
        part = part or (f"rubric-{place + 1}" if len(rubrics) > 1 else "")
        checks = [check for _, check in graded]
        rubric = _rubric(checks, variables, tally)
        reference = rubric if kind.endswith(_VALUE_IS_REFERENCE) else _recorded(checks, "context")
        item = judged_item(asked, system, output, rubric, part, reference)
        for judge, check in zip(distinct_names([(name, "") for name, _ in graded]), checks, strict=True):
            if grader_failed(check):
                yield Answer(item, judge, is_error=True)
            else:
                vote = _vote(check, _is_negated(kind, version, tally), settings, tally)
                yield Answer(item, judge, vote, explanation=as_text(check.get("reason")) or None)


def _recorded(checks: list[Row], key: str) -> str:
    """Returns the value of a metadata key from the first check that has it."""
    values = ((check.get("metadata") or {}).get(key) for check in checks)
    return as_text(next(filter(None, values), None))


def _rubric(checks: list[Row], variables: Row, tally: Tally) -> str:
    """The rubric as the graders saw it. Old exports, and rubrics that are lists, hold only the template."""
    if rendered := _recorded(checks, "renderedAssertionValue"):
        return rendered
    value = checks[0]["assertion"].get("value")
    if isinstance(value, dict):  # promptfoo passes an object on as it is.
        return as_text(value)
    lines = [filled(as_text(each), variables) for each in (value if isinstance(value, list) else [value])]
    if any(map(is_template, lines)):
        tally.warn("rubrics that the log holds only as a template or a file's name are shown as that", 1)
    return as_text(lines) if isinstance(value, list) else lines[0]


def _is_negated(kind: str, version: Version, tally: Tally) -> bool:
    """Whether the log holds the opposite of what the grader said of the rubric."""
    if not kind.startswith("not-"):
        return False
    tally.note(f"in {kind}, a pass is the grader's own: the rubric holds. Labels must mean the same", 1)
    since = _NEGATED_SINCE.get(kind.removeprefix("not-"), ())
    if since and not version:
        tally.warn(
            f"the export names no version of promptfoo. If that was before {'.'.join(map(str, since))}, "
            f"it ignored the `not-` of {kind}, and those votes are now the wrong way round",
            1,
        )
    return not version or version >= since


def _vote(check: Row, is_negated: bool, settings: Settings, tally: Tally) -> str | None:
    """The grader's own verdict or score, before promptfoo negated it or forced a pass."""
    score = check.get("score")
    if is_negated and isinstance(score, int | float):
        score = round(1 - score, 12)  # Subtracting twice would leave 0.1 just under a threshold of 0.1.
    if settings.has_scores:
        return as_text(score)
    if not is_weightless(check):
        return "pass" if bool(check["pass"]) != is_negated else "fail"
    passes = _passes_by_score(score, check["assertion"])
    if passes is None:
        tally.warn(
            "verdicts are left out where a weight of 0 hides them, and the score does not tell them",
            1,
            Hint("to state the lowest score that passes", pass_at="SCORE"),
        )
        return None
    tally.note("a weight of 0 makes promptfoo log a pass, so the verdict was taken from the score", 1)
    return "pass" if passes else "fail"


def _passes_by_score(score: Any, assertion: Row) -> bool | None:
    """Works out the verdict from the score, or returns None if the score does not settle it."""
    if not isinstance(score, int | float):
        return None
    kind = assertion["type"].removeprefix("not-")
    if kind.endswith("factuality"):
        return score > 0
    threshold = number(as_text(assertion.get("threshold")))
    threshold = _THRESHOLDS.get(kind) if threshold is None else threshold
    if threshold is not None:
        return score >= threshold
    return bool(score) if score in (0, 1) else None


def _name(provider: Any) -> str:
    if isinstance(provider, dict):
        named = (provider.get(key) for key in ("label", "id", "text", "modelName"))
        return _name(next(filter(None, named), None))
    return as_text(provider) or "default grader"
