"""The graders inside an Inspect AI log: one to a scorer, or several whose votes a scorer joined."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from panelaudit.files.json import as_text
from panelaudit.importers.read.logs.judged import VERDICTS, distinct_names, judged_item
from panelaudit.importers.records import Answer, Question
from panelaudit.importers.tally import Tally

Json = dict[str, Any]

_MODEL_OPTIONS = ("model", "models", "grader_model", "grader_models", "judge_model", "judge_models", "judge")


class Vote(NamedTuple):
    judge: str
    value: Any  # None where the grader failed


def is_by_model(scorer: str, score: Json) -> bool:
    return bool(re.search("model_graded|judge|llm", scorer)) or "grading" in (score.get("metadata") or {})


def grader_failed(score: Json) -> bool:
    """Older versions score such a sample as incorrect, and only their explanation tells."""
    reason = score.get("reason") or (score.get("metadata") or {}).get("unscored_reason")
    is_missing = as_text(score.get("explanation")).startswith("Grade not found in model output")
    return is_missing or reason in ("grader_failed", "scoring_failed")


class Graders:
    """Who graded for each scorer, by the log's header."""

    def __init__(self, spec: Json) -> None:
        self._models: dict[str, list[str]] = {}
        for scorer in spec.get("scorers") or ():
            # Inspect numbers the scorers that share a name.
            base = as_text(scorer.get("name")).rpartition("/")[2]
            name = next(name for n in count() if (name := f"{base}{n or ''}") not in self._models)
            self._models[name] = _models_of(base, scorer.get("options") or {}, spec)

    def votes(self, scores: Json) -> list[Vote]:
        """One sample's. A panel whose single votes were not logged is one judge, under its scorer's name."""
        seats = []
        for scorer in dict.fromkeys([*self._models, *scores]):
            score, models = scores.get(scorer) or {}, self._models.get(scorer, [])
            panel = (score.get("metadata") or {}).get("panel")
            value = None if grader_failed(score) else score.get("value")
            if isinstance(panel, dict) and isinstance(values := panel.get("votes"), list):
                names = models if len(models) == len(values) else [scorer] * len(values)
                seats += [(name, scorer, vote) for name, vote in zip(names, values, strict=True)]
            elif len(models) > 1 and value is None:
                seats += [(name, scorer, None) for name in models]
            elif models or is_by_model(scorer, score):
                seats.append((models[0] if len(models) == 1 else scorer, scorer, value))
        names = distinct_names([(name, scorer) for name, scorer, _ in seats])
        return [Vote(name, seat[2]) for name, seat in zip(names, seats, strict=True)]

    def answers(
        self, scores: Json, asked: Question, system: str, output: str, tally: Tally
    ) -> Iterator[Answer]:
        votes = self.votes(scores)
        for scorer in {vote.judge for vote in votes if len(self._models.get(vote.judge, ())) > 1}:
            tally.warn(f"the log lacks the single votes of {scorer}, so its graders count as one judge")
        # A value that is an object judges several things.
        parts = dict.fromkeys(part for vote in votes if isinstance(vote.value, dict) for part in vote.value)
        has_whole = not parts or any(not isinstance(vote.value, dict | None) for vote in votes)
        for part in [*[""] * has_whole, *parts]:
            item = judged_item(asked, system, output, "\n".join(asked.gold), part)
            for judge, value in votes:
                if value is None or isinstance(value, dict) == bool(part):
                    text = as_text(value.get(part) if isinstance(value, dict) else value)
                    yield Answer(item, judge, VERDICTS.get(text, text) or None, is_error=not text)


def _models_of(scorer: str, options: Json, spec: Json) -> list[str]:
    named = next((options[name] for name in _MODEL_OPTIONS if options.get(name)), None)
    if named is None and scorer.startswith("model_graded"):
        role = options.get("model_role", "grader")
        role = role.get("name") if isinstance(role, dict) else role
        named = (spec.get("model_roles") or {}).get(role) or spec["model"]
    models = named if isinstance(named, list) else [named]
    return [
        name for each in models if (name := as_text(each.get("model") if isinstance(each, dict) else each))
    ]
