"""The graders inside an Inspect AI log: one to a scorer, or several whose votes a scorer joined.

The header says which graders were planned. A sample's transcript says which were asked, and it wins,
because scoring a log again leaves the header's roles and model as they were.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from panelaudit.files.json import as_text
from panelaudit.importers.read.logs.inspect_scores import (
    NO_GRADE,
    Call,
    Scoring,
    grader_failed,
    scorings_of,
    unedited_scores,
)
from panelaudit.importers.read.logs.judged import VERDICTS, distinct_names, judged_item
from panelaudit.importers.records import Answer, Question
from panelaudit.importers.tally import Tally
from panelaudit.types import Row

_MODEL_OPTIONS = ("model", "models", "grader_model", "grader_models", "judge_model", "judge_models", "judge")
_NAMED_AS_JUDGE = re.compile("model_graded|judge|llm")
_GRADE = re.compile(r"(?<![^\W_])GRADE[*_`\s]{0,9}:[*_`\s\[(\"']{0,9}([^\W_]*)", re.IGNORECASE)
_GRADE_WORDS = {"c": "C", "correct": "C", "i": "I", "incorrect": "I", "p": "P", "partial": "P"}


class Member(NamedTuple):
    """One grader or rule within a scorer. A scorer may combine the scores of several."""

    model: str  # It is empty for a rule, such as `includes`.
    # The grader is asked once, and must end its reply with `GRADE: C` or the like.
    states_grade: bool = False


class Seat(NamedTuple):
    """Identifies a judge within a log, before it is given a unique name."""

    model: str  # Where the log names no model, this is the name of the scorer.
    scorer: str
    repeat: int  # One model may sit on a panel several times.


class Vote(NamedTuple):
    model: str
    value: Any  # It is None where the grader failed.
    explanation: str | None = None
    warning: str = ""
    # The vote was read from the reply, since the log holds only the combined verdict.
    is_from_reply: bool = False


class Scorers:
    """Finds the votes of each scorer's graders."""

    def __init__(self, spec: Row) -> None:
        self._spec = spec
        self._stated: dict[str, Row] = {}
        stated = spec.get("scorers") or ()
        chosen = {scorer.get("score_name") for scorer in stated}
        for scorer in stated:
            # Inspect numbers the scorers that share a name, unless the task gave them names of their own.
            numbered = (f"{_kind(scorer)}{n or ''}" for n in count())
            free = (name for name in numbered if name not in self._stated and name not in chosen)
            self._stated[scorer.get("score_name") or next(free)] = scorer

    def votes(self, sample: Row) -> dict[Seat, Vote]:
        """The graders' own votes on a sample, whatever a person made of them later."""
        scores, scorings = unedited_scores(sample), scorings_of(sample)
        votes = {}
        for scorer in dict.fromkeys([*self._stated, *scores]):
            if scorer in scores or scorer in scorings:
                n_seats: Counter[str] = Counter()
                for vote in self._votes_of(scorer, scores.get(scorer) or {}, scorings.get(scorer)):
                    votes[Seat(vote.model, scorer, n_seats[vote.model])] = vote
                    n_seats[vote.model] += 1
        return votes

    def _votes_of(self, scorer: str, score: Row, scoring: Scoring | None) -> list[Vote]:
        stated, calls = self._stated.get(scorer, {}), scoring.calls if scoring else []
        options = scoring.options if scoring and scoring.options is not None else stated.get("options")
        planned = self._members(_kind(stated), options or {})
        metadata = score.get("metadata") or {}
        members = _as_asked(planned, calls, "grading" in metadata)
        value = None if grader_failed(score) else score.get("value")
        logged = _logged_votes(score, len(members))
        graders = [member for member in members if member.model]

        if len(members) <= 1 and len(logged) <= 1:
            explanation = as_text(score.get("explanation")).removeprefix(NO_GRADE).lstrip(": ") or None
            if graders:
                return [Vote(graders[0].model, value, explanation)]
            is_by_model = "grading" in metadata or _NAMED_AS_JUDGE.search(f"{scorer} {_kind(stated)}")
            return [Vote(scorer, value, explanation)] if is_by_model else []
        if members and not graders:
            return []

        replies = _replies(members, calls)
        read = [_grade_in(reply) for reply in replies]
        is_readable = all(member.states_grade for member in graders)
        if members == planned and len(logged) == len(members):
            values = read if is_readable and _is_reordered(members, logged, read) else logged
            votes = zip(members, values, replies, strict=True)
            return [Vote(member.model, each, reply) for member, each, reply in votes if member.model]
        # A scorer that names no graders may have asked for its grades in any form.
        if is_readable and scoring and (any(read) or any(member.model for member in planned)):
            # A member that was not asked has no vote, as where an earlier stage of a cascade settled it.
            return [
                Vote(member.model, grade, reply, is_from_reply=True)
                for member, grade, reply in zip(members, read, replies, strict=True)
                if reply is not None
            ]
        return _unattributed(scorer, graders, value, logged)

    def _members(self, kind: str, options: Row) -> list[Member]:
        """Lists a scorer's members in the order of their votes, including the members of nested scorers."""
        values = (each for value in options.values() for each in _listed(value))
        if inner := [each for each in values if isinstance(each, dict) and each.get("type") == "scorer"]:
            return [
                member
                for scorer in inner
                for member in self._members(_kind(scorer), scorer.get("params") or {})
                or [Member(_kind(scorer) if _NAMED_AS_JUDGE.search(_kind(scorer)) else "")]
            ]
        is_built_in = kind.startswith("model_graded")
        named = next((options[name] for name in _MODEL_OPTIONS if options.get(name)), None)
        if named is None and is_built_in:
            role = options.get("model_role", "grader")
            role = role.get("name") if isinstance(role, dict) else role
            named = (self._spec.get("model_roles") or {}).get(role) or self._spec["model"]
        models = (as_text(each.get("model") if isinstance(each, dict) else each) for each in _listed(named))
        return [Member(model, is_built_in and not options.get("grade_pattern")) for model in models if model]


class Judges:
    """A log's graders. They are named from all of its samples, so that each keeps one name throughout."""

    def __init__(self, spec: Row, samples: Iterable[Row]) -> None:
        self._scorers = Scorers(spec)
        seats: dict[Seat, None] = {}
        self._asking: set[str] = set()
        for sample in samples:
            seats |= dict.fromkeys(self._scorers.votes(sample))
            self._asking |= _asking_in(sample)
        names = distinct_names([(seat.model, seat.scorer) for seat in seats])
        self._names = dict(zip(seats, names, strict=True))

    def answers(
        self, sample: Row, asked: Question, system: str, output: str, tally: Tally
    ) -> Iterator[Answer]:
        votes = self._votes(sample)
        for warning in dict.fromkeys(vote.warning for vote in votes.values() if vote.warning):
            tally.warn(warning, 1)
        if n_read := sum(vote.is_from_reply for vote in votes.values()):
            tally.note("votes that a scorer joined were read again from the graders' replies", n_read)
        # A value that is an object judges several things.
        values = [vote.value for vote in votes.values()]
        parts = dict.fromkeys(part for value in values if isinstance(value, dict) for part in value)
        has_whole = not parts or any(not isinstance(value, dict | None) for value in values)
        for part in [*[""] * has_whole, *parts]:
            item = judged_item(asked, system, output, "\n".join(asked.gold), part)
            for seat, vote in votes.items():
                if vote.value is None or isinstance(vote.value, dict) == bool(part):
                    text = as_text(vote.value.get(part) if isinstance(vote.value, dict) else vote.value)
                    verdict, judge = VERDICTS.get(text, text) or None, self._names[seat]
                    yield Answer(item, judge, verdict, is_error=not text, explanation=vote.explanation)

    def _votes(self, sample: Row) -> dict[Seat, Vote]:
        found = self._scorers.votes(sample)
        answered = {*unedited_scores(sample), *(seat.scorer for seat in found)}
        failed = {seat: Vote(seat.model, None) for seat in self._names if seat.scorer not in answered}
        # If a scorer asked a model about other samples but not this one, it settled this one by a rule. A
        # rule is not a judge, so that vote is dropped.
        by_rule = self._asking - _asking_in(sample)
        return {
            seat: vote
            for seat, vote in (found | failed).items()
            if not (seat.model == seat.scorer and seat.scorer in by_rule)
        }


def _asking_in(sample: Row) -> set[str]:
    """The scorers that asked a model about a sample."""
    return {name for name, scoring in scorings_of(sample).items() if scoring.calls}


def _kind(scorer: Row) -> str:
    return as_text(scorer.get("name")).rpartition("/")[2]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _as_asked(planned: list[Member], calls: Sequence[Call], has_grading: bool) -> list[Member]:
    """The planned members, or the models that were asked in their place."""
    graders = [member for member in planned if member.model]
    # A task's own scorer may wrap the built-in ones, and then only their `grading` record shows it.
    states_grade = all(member.states_grade for member in graders) if graders else has_grading
    asked, named = [call.model for call in calls], [member.model for member in graders]
    if states_grade:
        is_as_planned = Counter(asked) <= Counter(named)
    else:
        # Another scorer may ask its grader several times, and ask other models for help.
        asked = list(dict.fromkeys(asked))
        is_as_planned = not asked or not set(asked).isdisjoint(named)
    if is_as_planned:
        return planned
    rules = [member for member in planned if not member.model]
    return [*rules, *(Member(model, states_grade) for model in asked)]


def _logged_votes(score: Row, n_members: int) -> list[Any]:
    """Returns the single votes, which the `collect` reducer lists and `majority` keeps in the metadata."""
    if n_members > 1 and isinstance(score.get("value"), list):
        return list(score["value"])
    panel = (score.get("metadata") or {}).get("panel")
    return panel["votes"] if isinstance(panel, dict) and isinstance(panel.get("votes"), list) else []


def _replies(members: Sequence[Member], calls: Sequence[Call]) -> list[str | None]:
    """Each member's reply. It is None where the member was not asked, or has several that may be its vote."""
    n_seats = Counter(member.model for member in members)
    left = {model: [call.reply for call in calls if call.model == model] for model in n_seats}
    left = {model: replies for model, replies in left.items() if len(replies) <= n_seats[model]}
    return [left[member.model].pop(0) if left.get(member.model) else None for member in members]


def _grade_in(reply: str | None) -> str | None:
    """The last grade counts, as it does for Inspect."""
    words = _GRADE.findall(reply or "")
    return _GRADE_WORDS.get(words[-1].lower()) if words else None


def _is_reordered(members: Sequence[Member], logged: Sequence[Any], read: Sequence[Any]) -> bool:
    """Whether the same votes came from other models, as when a role's graders were given in a new order."""
    votes = [list(map(as_text, values)) for values in (logged, read)]
    by_member = [sorted(zip(members, values, strict=True)) for values in votes]
    return sorted(votes[0]) == sorted(votes[1]) and by_member[0] != by_member[1]


def _unattributed(scorer: str, graders: Sequence[Member], value: Any, logged: Sequence[Any]) -> list[Vote]:
    """The votes of a panel where the log does not tell which grader said what."""
    if isinstance(value, list) and graders:
        # `collect` drops a vote that failed, and the later ones move up.
        warning = f"the log does not tell whose votes {scorer} kept, so all count as failed calls"
        return [Vote(member.model, None, warning=warning) for member in graders]
    if logged and len(logged) >= len(graders):
        warning = f"the log does not tell which model cast which vote of {scorer}, so its judges are numbered"
        return [Vote(scorer, each, warning=warning) for each in logged]
    if value is None:
        return [Vote(member.model, None) for member in graders]
    warning = f"the log lacks the single votes of {scorer}, so its graders count as one judge"
    return [Vote(scorer, value, warning=warning)]
