"""The OpenAI Batch API: output and error files, and the input files that hold the questions."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from panelaudit.errors import DataError, Hint, UsageError
from panelaudit.files.json import as_text, read_objects
from panelaudit.importers.read.logs.failures import CAUSES, stopped
from panelaudit.importers.records import Answer, LogRecords, Question, message_text, texts
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.rules.endings import Ending, ending_of
from panelaudit.types import Row
from panelaudit.wording import shorten

_DATED = re.compile(r"-(?:\d{4}-\d\d-\d\d|\d{8}|\d{4})$")
_FEW_TOKENS = 16  # A token limit this low is a way to ask for a bare letter or label.


def read_requests(path: Path, settings: Settings, tally: Tally) -> LogRecords:
    for line, request in read_objects(path):
        body = request["body"]
        question = _question(as_text(request["custom_id"]), [as_text(body["model"])], line, settings, tally)
        asked = body.get("messages") or body.get("input") or body.get("prompt")
        if isinstance(asked, list):
            asked = [each.get("content") for each in asked if each.get("role") == "user"][-1]
        question.text = message_text(asked)
        yield question


def read(path: Path, batch: Sequence[Path], settings: Settings, tally: Tally) -> LogRecords:
    """Reads an output file. A failed request names no model, so `batch` gives all the files to look in."""
    candidates: list[str] | None = None
    for line, row in read_objects(path):
        custom_id, body = as_text(row["custom_id"]), _body(row)
        if body is None:
            candidates = _models_near(path, batch) if candidates is None else candidates
            named = [model for model in candidates if _without_model(custom_id, [model]) != custom_id]
            fitting = sorted(named, key=len)[-1:] or candidates
        else:
            fitting = [as_text(body["model"])]
        question = _question(custom_id, fitting, line, settings, tally)
        in_id = settings.id_pattern and _match(settings.id_pattern, custom_id).get("model")
        model = settings.model or in_id or (fitting[0] if len(fitting) == 1 else None)
        if not model:
            tally.leave_out("(unknown model)", "failed call of one of several models")
        elif body is None:
            yield Answer(question, model, is_error=True)
        else:
            yield _answer(question, model, body, tally)


def _body(row: Row) -> Row | None:
    """Returns the response's body, or None if the request failed."""
    response = row.get("response") or {}
    is_done = not row.get("error") and response.get("status_code", 200) == 200 and response.get("body")
    return response["body"] if is_done and not response["body"].get("error") else None


def _models_near(path: Path, batch: Sequence[Path]) -> list[str]:
    """The models that answer in this file, else in its folder, else in the import."""
    for paths in ([path], [each for each in batch if each.parent == path.parent], batch):
        bodies = (_body(row) for each in paths for _, row in read_objects(each))
        if models := {as_text(body["model"]) for body in bodies if body}:
            return sorted(models)
    return []


def _question(
    custom_id: str, models: Collection[str], line: int, settings: Settings, tally: Tally
) -> Question:
    if settings.id_pattern:
        parts = _match(settings.id_pattern, custom_id)
        return Question(parts.get("id") or custom_id, gold=texts(parts.get("gold")), line=line)
    question_id = _without_model(custom_id, models)
    if question_id != custom_id:
        tally.note(
            "the model's name was taken out of each custom_id, so that models share ids",
            0,
            Hint(id_pattern=...),
        )
    if not question_id:
        raise DataError("the row has no custom_id", line=line)
    return Question(question_id, line=line)


def _match(pattern: re.Pattern[str], custom_id: str) -> dict[str, Any]:
    if not (match := pattern.search(custom_id)):
        raise UsageError(
            f"the pattern does not match the custom_id {shorten(custom_id)}", hints=[Hint(id_pattern=...)]
        )
    return match.groupdict()


def _without_model(custom_id: str, models: Collection[str]) -> str:
    """Removes the model's name from a custom_id, with or without the date that endpoints often add to it."""
    names = {
        name
        for model in models
        for each in (model, _DATED.sub("", model))
        for name in (each, each.split("/")[-1])
    }
    for name in sorted(filter(None, names), key=len, reverse=True):
        before, *after = re.split(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", custom_id, maxsplit=1)
        if after and (rest := before + after[0][1:] if after[0] else before[:-1]):
            return rest
    return custom_id


def _answer(question: Question, model: str, body: Row, tally: Tally) -> Answer:
    if "choices" in body:
        choice = body["choices"][0] if body["choices"] else {}
        message = choice.get("message") or {"content": choice.get("text")}
        text, refusal = message_text(message.get("content")), message.get("refusal")
        reason = choice.get("finish_reason")
    else:
        messages = [item for item in body["output"] if item.get("type") == "message"]
        # OpenAI's own client takes no other phase for the answer, not even one that it does not know.
        final = [message for message in messages if message.get("phase") in (None, "final_answer")]
        if len(final) < len(messages):
            tally.note("commentary that a model wrote on the way to its answer is no part of the answer", 1)
        text = message_text([part for message in final for part in message["content"]])
        parts = (part for message in messages for part in message["content"])
        refusal = next((part["refusal"] for part in parts if part.get("type") == "refusal"), None)
        reason = (body.get("incomplete_details") or {}).get("reason") or body.get("status")
    if refusal and not text:
        return Answer(question, model, grade="refused", grader="model", reply=as_text(refusal))
    ending, usage = ending_of(reason), body.get("usage") or {}
    if ending is Ending.CUT_OFF:
        n_tokens = usage.get("completion_tokens") or usage.get("output_tokens")
        is_terse = n_tokens <= _FEW_TOKENS and len(text.split()) <= 3 if n_tokens else len(text.split()) == 1
        if not is_terse:
            return stopped(question, model, text, "the token limit", tally)
        tally.warn("replies of a few tokens were cut short by the token limit, and are kept as they are", 1)
    elif ending is not Ending.WHOLE and (text or ending in CAUSES):
        cause = CAUSES.get(ending, f"the finish reason {shorten(as_text(reason))}")
        return stopped(question, model, text, cause, tally)
    return Answer(question, model, text)
