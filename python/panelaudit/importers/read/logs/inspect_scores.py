"""What a sample of an Inspect AI log says of its scores: who edited them, and which models were asked."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from panelaudit.files.json import as_text
from panelaudit.importers.records import message_text
from panelaudit.types import Row

NO_GRADE = "Grade not found in model output"

_UNCHANGED = "UNCHANGED"


class Call(NamedTuple):
    model: str
    reply: str


@dataclass
class Scoring:
    """One scorer's work on one sample, as the transcript records it."""

    calls: list[Call] = field(default_factory=list)
    options: Row | None = None  # Older versions record the scorer's options only in the header.


def scores_of(sample: Row) -> Row:
    """The scores as they stand, by name. The first version of the format has one score, with no name."""
    return sample.get("scores") or ({"score": sample["score"]} if sample.get("score") else {})


def unedited_scores(sample: Row) -> Row:
    """The scores as the scorers gave them. A score that a person added is not among them."""
    return {
        name: (score.get("history") or [score])[0]
        for name, score in scores_of(sample).items()
        if not _was_added(score)
    }


def is_edited(score: Row, part: str | None = None) -> bool:
    """Whether a person gave the score its value, or that part of it."""
    if _was_added(score):
        return True
    original, *edits = score.get("history") or [score]
    before, after = original.get("value"), score.get("value")
    if part and isinstance(before, dict) and isinstance(after, dict):
        # An edit restates the whole object, including the parts that nobody looked at.
        return before.get(part) != after.get(part)
    return any(edit.get("value") != _UNCHANGED for edit in edits)


def _was_added(score: Row) -> bool:
    """Whether an edit created the score. Otherwise the history starts with a full copy of the original."""
    if not (history := score.get("history")):
        return False
    is_partial = any(history[0].get(key) == _UNCHANGED for key in ("answer", "explanation", "metadata"))
    return len(history) == 1 or is_partial or bool(history[0].get("provenance"))


def grader_failed(score: Row) -> bool:
    """Whether the grader failed.

    Older versions score that as incorrect, and only the explanation shows it.
    """
    reason = score.get("reason") or (score.get("metadata") or {}).get("unscored_reason")
    is_missing = as_text(score.get("explanation")).startswith(NO_GRADE)
    return is_missing or reason in ("grader_failed", "scoring_failed")


def scorings_of(sample: Row) -> dict[str, Scoring]:
    """Each scorer's work, by the name of its score. It is empty where the transcript has no spans."""
    scorings: dict[str, Scoring] = {}
    by_span: dict[str | None, Scoring] = {}
    n_runs: Counter[str] = Counter()
    for event in sample.get("events") or ():
        kind = event.get("event")
        if kind == "span_begin" and event.get("parent_id") in by_span:
            by_span[event["id"]] = by_span[event["parent_id"]]
        elif kind == "span_begin" and event.get("type") == "scorer":
            name = as_text(event.get("name"))
            # A scorer that ran again replaced its score, unless the new one was appended under a number.
            numbered = f"{name}-{n_runs[name]}"
            n_runs[name] += 1
            if name in scorings and numbered in scores_of(sample):
                name = numbered
            scorings[name] = by_span[event["id"]] = Scoring()
        elif scoring := by_span.get(event.get("span_id")):
            if kind == "model" and not event.get("error"):
                scoring.calls.append(Call(as_text(event.get("model")), reply_in(event, sample)))
            elif kind == "score":
                scoring.options = event.get("scorer_args")
    return scorings


def reply_in(record: Row, sample: Row) -> str:
    """The reply in the `output` of a sample, or of one of its events."""
    choices = (record.get("output") or {}).get("choices")
    return message_text(attached(choices[0]["message"]["content"], sample)) if choices else ""


def attached(value: Any, sample: Row) -> Any:
    """Resolves `attachment://` references, by which Inspect stores a long text or an image only once."""
    if isinstance(value, list):
        return [attached(item, sample) for item in value]
    if isinstance(value, dict):
        return {key: attached(item, sample) for key, item in value.items()}
    if isinstance(value, str) and value.startswith("attachment://"):
        return (sample.get("attachments") or {}).get(value.removeprefix("attachment://"), value)
    return value
