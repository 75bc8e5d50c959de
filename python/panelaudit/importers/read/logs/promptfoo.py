"""promptfoo's JSON export. A column, which is one provider with one prompt, is a model."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from panelaudit.errors import DataError, Hint, UsageError
from panelaudit.files.json import ITEM, Keys, as_text, read_objects, walk
from panelaudit.importers.read.epochs import check_epochs
from panelaudit.importers.read.logs.failures import CAUSES, stopped
from panelaudit.importers.read.logs.judged import tell_of_edit, tell_of_judges
from panelaudit.importers.read.logs.promptfoo_judges import (
    BY_MODEL,
    Version,
    checks_of,
    filled,
    graded_checks,
    grader_failed,
    human_check,
    is_template,
    is_weightless,
    judges_answers,
)
from panelaudit.importers.records import Answer, LogRecords, Question, digest, texts, tidy
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.rules.endings import Ending, ending_of
from panelaudit.types import Row

Column = tuple[int, str, str]  # its place, provider and prompt

TASK = "promptfoo"

_OPENED: list[Keys] = [
    *((), ("config",), ("config", "tests"), ("results",), ("results", "results")),
    *(("results", "table"), ("results", "table", "body")),
]
_ERROR = 2  # a value of `failureReason`
_GOLD_ASSERTIONS = {
    "equals",
    "contains",
    "icontains",
    "contains-any",
    "icontains-any",
    "starts-with",
    "factuality",
}
# These check a reply's cost, form or safety, and a wrong reply passes them as well.
_NOT_OF_CORRECTNESS = re.compile(
    r"not-is-refusal|(?:not-)?(?:latency|cost|perplexity(?:-score)?|finish-reason|word-count|moderation"
    r"|guardrails|(?:is|contains)-(?:json|html|sql|xml)|is-valid-.+|trace-.+|trajectory:step-count)"
)
_LARGEST_EXACT = 2**53  # of JavaScript's integers


def read(path: Path, settings: Settings, tally: Tally) -> LogRecords:
    repeats: dict[str, list[int]] = {}
    columns, n_epochs = set(), 1
    for _, row, position in _rows(path):
        columns.add(_column(row))
        positions = sorted({*repeats.get(_test_key(row), []), position})
        repeats[_test_key(row)] = positions
        n_epochs = max(n_epochs, len(positions))
    check_epochs(range(1, n_epochs + 1), "repeat", path, settings, tally)
    models = _name_columns(sorted(columns), path, settings, tally)
    judges: set[str] = set()
    version = _version(path) if settings.judges else ()
    # promptfoo's score covers all the repeats together, so it cannot be used to check a single repeat.
    if not (settings.judges or settings.takes_all_epochs):
        _report_scores(path, models, tally)
    for line, row, position in _rows(path):
        epoch = repeats[_test_key(row)].index(position) + 1
        is_taken, name = settings.takes(epoch), models[_column(row)]
        model = settings.model_in(name, epoch)
        if settings.takes_all_epochs and not settings.judges:
            position = repeats[_test_key(row)][0]  # The runs answer one question, so it has one id.
        judges.update(graders := [grader for grader, _ in graded_checks(row)])
        response = row.get("response") or {}
        cause = _stopped_by(response)
        if settings.judges and is_taken and human_check(row):
            tell_of_edit(tally)
        if settings.judges and (cause or not graders):
            tally.note("outputs that were filtered, or that no grader judged, are no items", 1)
        elif settings.judges:
            asked = _question(row, position, line, tally)
            # The notes on a repeat that is not taken would count rows that are not imported.
            own_tally = tally if is_taken else Tally()
            for answer in judges_answers(row, asked, name, version, settings, own_tally):
                if not is_taken:
                    tally.leave_out(answer.model, "another repeat")
                elif answer.text is None and not answer.is_error:
                    tally.leave_out(answer.model, "no verdict in the log")
                else:
                    yield answer
        elif not is_taken:
            tally.leave_out(model, "another repeat")
        elif cause:
            question = _question(row, position, line, tally)
            yield stopped(question, model, as_text(response.get("output")), cause, tally)
        elif _lacks_grade(row):
            tally.leave_out(model, "the grader failed")
        else:
            yield _answer(row, _question(row, position, line, tally), model, tally)

    if not settings.judges:
        tell_of_judges(judges, tally)
    elif not judges:
        raise DataError(
            "no model graded an output of this export, so there is no judge in it",
            path,
            hints=[Hint(judges=...)],
        )


def _rows(path: Path) -> Iterator[tuple[int, Row, int]]:
    """Each row, with its line and its test's position. Old exports have no `testIdx`."""
    if ".jsonl" in path.suffixes:
        rows = read_objects(path)
    else:
        rows = (
            (line, row) for keys, line, row in walk(path, _OPENED) if keys == ("results", "results", ITEM)
        )
    n_seen: Counter[Column] = Counter()
    for line, row in rows:
        yield line, row, row.get("testIdx", n_seen[_column(row)])
        n_seen[_column(row)] += 1


def _version(path: Path) -> Version:
    """The version of promptfoo that wrote the export. It is empty where the export does not say."""
    members = () if ".jsonl" in path.suffixes else walk(path, _OPENED)
    metadata = next((value for keys, _, value in members if keys == ("metadata",)), None)
    stated = metadata.get("promptfooVersion") if isinstance(metadata, dict) else None
    return tuple(map(int, re.findall(r"\d{1,9}", as_text(stated))[:3]))


def _column(row: Row) -> Column:
    provider, prompt = row["provider"], row.get("prompt") or {}
    label = prompt.get("label") or prompt.get("display") or ""
    return row.get("promptIdx", -1), as_text(provider.get("label") or provider["id"]), as_text(label)


def _name_columns(columns: list[Column], path: Path, settings: Settings, tally: Tally) -> dict[Column, str]:
    # A row whose prompt could not be rendered has another label than the rest of its column.
    distinct = list({column if column[0] < 0 else column[0]: column for column in columns}.values())
    if settings.model and len(distinct) > 1:
        raise UsageError(
            f"one model was named, but the export has {len(distinct)} columns", path, hints=[Hint(model=...)]
        )
    prompts = list(dict.fromkeys(prompt for _, _, prompt in distinct))
    names: dict[Column, str] = {}
    n_named: Counter[str] = Counter()
    for column in distinct:
        _, name, prompt = column
        if len({each[2] for each in distinct if each[1] == name}) > 1:
            name += f" [{tidy(prompt) if 0 < len(prompt) <= 30 else f'prompt {prompts.index(prompt) + 1}'}]"
            tally.note("a provider with several prompts is several models")
        n_named[name] += 1
        names[column] = settings.model or (name if n_named[name] == 1 else f"{name} #{n_named[name]}")
    by_place = {column[0]: name for column, name in names.items()}
    return {column: names.get(column) or by_place[column[0]] for column in columns}


def _report_scores(path: Path, models: dict[Column, str], tally: Tally) -> None:
    for model in models.values():
        tally.of(model)
    for keys, _, value in () if ".jsonl" in path.suffixes else walk(path, _OPENED):
        if keys not in (("results", "prompts"), ("results", "table", "head")):
            continue
        for place, entry in enumerate(value if isinstance(value, list) else value["prompts"]):
            old = (-1, entry.get("provider"), entry.get("label") or entry.get("display"))
            name = next(
                (name for column, name in models.items() if column[0] == place or column == old), None
            )
            metrics = entry.get("metrics") or {}
            if name and (n := metrics.get("testPassCount", 0) + metrics.get("testFailCount", 0)):
                tally.report(name, metrics["testPassCount"] / n, n)


def _variables(row: Row) -> Row:
    return {name: value for name, value in (row.get("vars") or {}).items() if not name.startswith("__")}


def _test_key(row: Row) -> str:
    test = row.get("testCase") or {}
    return digest(_variables(row), test.get("description"), test.get("assert"))


def _assertions(row: Row) -> list[Row]:
    stated = (row.get("testCase") or {}).get("assert")
    return stated or [check["assertion"] for check in checks_of(row) if check.get("assertion")]


def _question(row: Row, position: int, line: int, tally: Tally) -> Question:
    variables, test = _variables(row), row.get("testCase") or {}
    # The variables are the question whatever the prompt, so they find it in other columns and files.
    record = digest(variables or test.get("description") or test.get("assert"))
    text = as_text((row.get("prompt") or {}).get("raw"))
    question = Question(str(position), TASK, text, task_class=TASK, record=record, line=line)
    question.category = as_text((test.get("metadata") or {}).get("category"))
    stated = [each.get("value") for each in _assertions(row) if each.get("type") in _GOLD_ASSERTIONS]
    if len(stated) == 1:
        gold = [filled(value, variables) for value in texts(stated[0])]
        if not any(map(is_template, gold)):
            question.gold = texts(gold)
    if any(isinstance(value, int | float) and abs(value) > _LARGEST_EXACT for value in variables.values()):
        tally.warn(
            "promptfoo rounds numbers above 2^53, so a gold and its grades may be wrong; quote them", 1
        )
    return question


def _stopped_by(response: Row) -> str | None:
    """Returns what stopped the reply, if anything. `flagged` alone is not enough, since a refusal sets it."""
    guard = response.get("guardrails") or {}
    is_blocked = guard.get("flagged") and (guard.get("flaggedInput") or guard.get("flaggedOutput"))
    return CAUSES.get(Ending.FILTERED if is_blocked else ending_of(response.get("finishReason")))


def _lacks_grade(row: Row) -> bool:
    """Whether a grader that counts toward the test's result has failed."""
    deciding = (check for check in checks_of(row) if not is_weightless(check))
    return not human_check(row) and any(map(grader_failed, deciding))


def _answer(row: Row, question: Question, model: str, tally: Tally) -> Answer:
    response = row.get("response") or {}
    # `error` is filled for wrong answers too. Old exports have no `failureReason`, and grade no failed call.
    is_error = row.get("failureReason") == _ERROR or (
        not row["success"] and not row.get("failureReason") and not row.get("gradingResult")
    )
    if is_error:
        return Answer(question, model, is_error=True)
    answer = Answer(question, model, as_text(response.get("output")))
    if rated := human_check(row):
        tally.note("results that were set by hand in promptfoo's viewer are taken as a person's grades", 1)
        answer.grade, answer.grader = "correct" if rated.get("pass") else "incorrect", "human"
        return answer
    assertions, reason = list(_ungrouped(_assertions(row))), (row.get("gradingResult") or {}).get("reason")
    telling = list(filter(_is_of_correctness, assertions))
    # Old exports may log a result and not its assertions.
    is_unlogged = not assertions and (not row["success"] or reason not in (None, "No assertions"))
    if not telling and not is_unlogged:
        tally.warn("tests with no assertion, or only such as latency, cost or is-json, give no grade", 1)
        return answer
    is_correct = bool(row["success"])
    if len(telling) < len(assertions):
        passes = {
            bool(each.get("pass")) for each in checks_of(row) if _is_of_correctness(each.get("assertion"))
        }
        if passes == {not is_correct}:
            tally.note("where latency, cost or form decided a test, its other assertions give the grade", 1)
            is_correct = not is_correct
    answer.grade = "correct" if is_correct else "incorrect"
    answer.grader = "model" if any(BY_MODEL.search(each["type"]) for each in telling) else "string"
    return answer


def _ungrouped(assertions: list[Row]) -> Iterator[Row]:
    for each in assertions:
        yield from _ungrouped(each["assert"]) if each.get("assert") else [each]


def _is_of_correctness(assertion: Row | None) -> bool:
    # An assertion with a weight of 0 always passes, so it says nothing.
    if not assertion or assertion.get("assert") or assertion.get("weight") == 0:
        return False
    kind = as_text(assertion.get("type"))
    fixes_a_value = kind.endswith("-json") and '"const"' in as_text(assertion.get("value"))
    return fixes_a_value or not _NOT_OF_CORRECTNESS.fullmatch(kind)
