"""The question and the answer in one row of lm-evaluation-harness, whose fields vary by dataset."""

import ast
import math
import os
import re
from contextlib import suppress
from typing import Any

from panelaudit import limits
from panelaudit.files.json import as_text
from panelaudit.importers.records import LETTERS, Question, digest, option_index, texts
from panelaudit.types import Row

_CONTEXT_FIELDS = ("passage", "context", "article", "premise", "sentence1")
_QUESTION_FIELDS = (
    *("question", "query", "problem", "sentence", "goal", "prompt", "input", "text", "ctx"),
    *("hypothesis", "sentence2"),
)
_GOLD_FIELDS = ("answer", "answerkey", "label", "gold", "target")


def read_row(row: Row, metric: str, delimiter: str) -> tuple[Question, str | None, bool]:
    """The question, the answer, and whether the call failed."""
    doc = {key.lower(): value for key, value in row["doc"].items()}
    arguments = row.get("arguments") or {}
    requests = (
        [list(each.values()) for each in arguments.values()] if isinstance(arguments, dict) else arguments
    )
    question = Question(as_text(row["doc_id"]), record=row.get("doc_hash") or digest(row["doc"]))
    question.text = _text(doc) or (as_text(requests[0][0]) if requests else "")
    question.category = as_text(doc.get("category") or doc.get("subject"))
    responses = row["filtered_resps"]
    if responses and all(map(_is_likelihood, responses)):
        return question, *_read_likelihoods(question, doc, row, requests, metric, delimiter)
    text = _first(responses)
    if text in ("", "[invalid]"):  # the filter took nothing from the reply
        text = _first(row.get("resps"))
    return question, _read_generation(question, doc, row["target"], text), False


def _first(responses: Any) -> str:
    while isinstance(responses, list):
        responses = responses[0] if responses else None
    return as_text(responses).strip()


def _text(doc: Row) -> str:
    parts = [
        next((doc[name] for name in names if isinstance(doc.get(name), str)), "")
        for names in (_CONTEXT_FIELDS, _QUESTION_FIELDS)
    ]
    return "\n\n".join(filter(None, parts)) if parts[1] else ""


def _options(doc: Row) -> dict[str, str]:
    """The record's options, by the labels that the dataset gives them."""
    for name in ("choices", "options", "endings"):
        value = doc.get(name)
        if isinstance(value, dict) and "text" in value:
            return dict(zip(value.get("label") or LETTERS, map(as_text, value["text"]), strict=False))
        if isinstance(value, list) and len(value) <= limits.MAX_LETTERED_OPTIONS:
            return dict(zip(LETTERS, map(as_text, value), strict=False))
    for stem in ("option", "choice"):
        if numbered := {str(n): as_text(doc[f"{stem}{n}"]) for n in range(1, 10) if f"{stem}{n}" in doc}:
            return numbered
    return {}


def _is_likelihood(response: Any) -> bool:
    return isinstance(response, list) and len(response) == 2 and str(response[1]) in ("True", "False")


def _read_generation(question: Question, doc: Row, target: Any, text: str) -> str:
    gold = _listed(target)
    question.gold = [each.rpartition("####")[2].strip() for each in gold]
    question.gold_cell = target if isinstance(target, str) and gold != texts(target) else ""
    labelled = _options(doc)
    options = [option.strip() for option in labelled.values()]
    if len(options) < 2 or len(gold) != 1:
        return text
    letters = dict(zip(labelled, LETTERS, strict=False))
    if gold[0] in letters:
        question.options, question.gold = options, [letters[gold[0]]]
        return letters.get(text, text)
    if option_index(gold[0], options) is not None:
        question.options = options
    return text


def _read_likelihoods(
    question: Question, doc: Row, row: Row, requests: list[list[Any]], metric: str, delimiter: str
) -> tuple[str | None, bool]:
    likelihoods = [
        -math.inf if pair[0] in (None, "None") else float(pair[0]) for pair in row["filtered_resps"]
    ]
    if len(likelihoods) == 1:
        # The model was only asked how likely the target is: there is a grade, and no answer.
        question.gold = texts(row["target"])
        return None, _has_no_best(likelihoods)
    half = len(requests) // 2
    if requests[0][0] and not any(request[0] for request in requests[half:]):
        # acc_mutual_info asks for each option again, with no question before it.
        bare, likelihoods, requests = likelihoods[half:], likelihoods[:half], requests[:half]
        if metric == "acc_mutual_info":
            likelihoods = [asked - alone for asked, alone in zip(likelihoods, bare, strict=True)]
    prompts, endings = ([as_text(request[side]) for request in requests] for side in (0, 1))
    labelled = _options(doc)
    if len(set(endings)) == 1 and len(set(prompts)) > 1:
        # As in Winogrande, the options are in the prompts, and the target is the ending that they share.
        shared = os.path.commonprefix(prompts)  # noqa: RUF071 (these are no paths)
        scored = [prompt[shared.rfind("\n") + 1 :] for prompt in prompts]
        options = list(labelled.values()) or [prompt[shared.rfind(" ") + 1 :] for prompt in prompts]
        gold = next((as_text(doc[name]) for name in _GOLD_FIELDS if name in doc), "")
        indexes = [list(labelled).index(gold)] if gold in labelled else []
    else:
        scored = [ending.removeprefix(delimiter) for ending in endings]
        are_letters = [ending.strip(" ().") for ending in endings] == list(LETTERS[: len(endings)])
        options = list(labelled.values()) if are_letters and len(labelled) == len(endings) else scored
        indexes = _gold_indexes(_listed(row["target"]), [ending.strip() for ending in endings], doc)
    if metric in ("acc_norm", "acc_bytes"):
        sizes = [len(text if metric == "acc_norm" else text.encode(errors="replace")) for text in scored]
        likelihoods = [
            each / size if size else -math.inf for each, size in zip(likelihoods, sizes, strict=True)
        ]
    options, best = [option.strip() for option in options], likelihoods.index(max(likelihoods))
    if len(options) > limits.MAX_LETTERED_OPTIONS:
        question.gold = [options[index] for index in indexes]
        return options[best], _has_no_best(likelihoods)
    question.options, question.gold = options, [LETTERS[index] for index in indexes]
    return LETTERS[best], _has_no_best(likelihoods)


def _has_no_best(likelihoods: list[float]) -> bool:
    return any(map(math.isnan, likelihoods)) or math.isinf(max(likelihoods))


def _gold_indexes(targets: list[str], endings: list[str], doc: Row) -> list[int]:
    """Finds the golds' positions.

    A target may be an index or an option's text, and only `doc` tells which.
    """
    indexes = []
    for target in targets:
        is_index = target.isdecimal() and int(target) < len(endings)
        is_text = target in doc.values() and not (is_index and int(target) in doc.values())
        if target in endings and (is_text or not is_index):
            indexes.append(endings.index(target))
        elif is_index:
            indexes.append(int(target))
    return indexes


def _listed(target: Any) -> list[str]:
    """Parses a target that may be a list, which the harness writes as Python prints it."""
    if isinstance(target, str) and re.fullmatch(r"\[(?:['\"].*['\"]|\d+(?:, \d+)*)\]", target, re.DOTALL):
        with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
            return texts(ast.literal_eval(target))
    return texts(target)
