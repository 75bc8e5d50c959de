"""The graders inside a promptfoo export. Assertions of one type and value are one criterion."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from panelaudit.files.json import as_text
from panelaudit.importers.read.logs.judged import distinct_names, judged_item
from panelaudit.importers.records import Answer, Question
from panelaudit.importers.settings import Settings

Json = dict[str, Any]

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


def checks_of(row: Json) -> list[Json]:
    result = row.get("gradingResult") or {}
    return [check for check in result.get("componentResults") or [result] if check]


def grader_failed(check: Json) -> bool:
    if (check.get("metadata") or {}).get("graderError"):
        return True
    kind, reason = as_text((check.get("assertion") or {}).get("type")), as_text(check.get("reason"))
    # A `not-` assertion turns a failure into a pass.
    if not BY_MODEL.search(kind) or (check.get("pass") and not kind.startswith("not-")):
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


def graded_checks(row: Json) -> list[tuple[str, Json]]:
    """Each check that a grader made, with that grader. An assertion's own comes before its test's."""
    usual = ((row.get("testCase") or {}).get("options") or {}).get("provider")
    return [
        (_name(assertion.get("provider") or usual), check)
        for check in checks_of(row)
        if re.search(_BY_GRADER, as_text((assertion := check.get("assertion") or {}).get("type")))
    ]


def judges_answers(row: Json, asked: Question, system: str, settings: Settings) -> Iterator[Answer]:
    rubrics: dict[tuple[str, str], list[tuple[str, Json]]] = defaultdict(list)
    for grader, check in graded_checks(row):
        rubrics[check["assertion"]["type"], as_text(check["assertion"].get("value"))].append((grader, check))
    metrics = [{as_text(check["assertion"].get("metric")) for _, check in each} for each in rubrics.values()]
    output = as_text((row.get("response") or {}).get("output"))
    for place, ((_, rubric), checks) in enumerate(rubrics.items()):
        own = metrics[place]
        part = min(own) if len(own) == 1 and metrics.count(own) == 1 else ""
        part = part or (f"rubric-{place + 1}" if len(rubrics) > 1 else "")
        item = judged_item(asked, system, output, rubric, part)
        for judge, (_, check) in zip(distinct_names([(name, "") for name, _ in checks]), checks, strict=True):
            if grader_failed(check):
                yield Answer(item, judge, is_error=True)
            elif settings.scale or settings.pass_at is not None:
                yield Answer(item, judge, as_text(check.get("score")))
            else:
                yield Answer(item, judge, "pass" if check["pass"] else "fail")


def _name(provider: Any) -> str:
    if isinstance(provider, dict):
        named = (provider.get(key) for key in ("label", "id", "text", "modelName"))
        return _name(next(filter(None, named), None))
    return as_text(provider) or "default grader"
