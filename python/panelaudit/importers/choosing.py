"""Handles data that can be interpreted in several ways: tries each, and has the user choose if need be."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from panelaudit.errors import Ambiguity, DataError, Hint, PanelAuditError, UsageError, place
from panelaudit.files.writing import written_aside
from panelaudit.importers.align.alignment import RepeatedId
from panelaudit.importers.settings import Settings

_Result = TypeVar("_Result")
Attempt = Callable[[Settings, bool], _Result]  # The flag says whether this is only a trial run.

_MAX_READINGS = 8
_MAX_DEPTH = 3


class Works(Exception):
    """Raised to end a trial run as soon as it is known to succeed."""


class Suspicion(Ambiguity):
    """The plain reading is probably wrong, so the user must confirm it even if no other reading works."""


@dataclass(frozen=True)
class Chooser:
    ask: Callable[[Ambiguity], Hint] | None = None
    memory: Path | None = None  # the file that keeps the answers

    def answers(self) -> dict[str, dict[str, Any]]:
        """The options that were chosen, by the cause of each ambiguity."""
        if not (self.memory and self.memory.is_file()):
            return {}
        try:
            return {cause: dict(options) for cause, options in json.loads(self.memory.read_bytes()).items()}
        except (ValueError, TypeError, AttributeError):
            raise UsageError(
                "no audit wrote this; mend it, or delete it to be asked again", self.memory
            ) from None

    def remember(self, cause: str, reading: Hint) -> None:
        if self.memory:
            answers = self.answers() | {cause: reading.options}
            with written_aside(self.memory) as aside:
                aside.write_text(json.dumps(answers, indent=2) + "\n", "utf-8")


def with_choices(
    attempt: Attempt[_Result], settings: Settings, chooser: Chooser
) -> tuple[_Result, list[tuple[str, Hint]]]:
    """Runs `attempt`, resolving each ambiguity that it raises. Returns the result and a note per choice."""
    notes: dict[str, tuple[str, Hint]] = {}
    while True:
        try:
            return attempt(settings, False), list(notes.values())
        except Ambiguity as ambiguity:
            if ambiguity.cause in notes:
                raise
            why, reading = _choose(ambiguity, attempt, settings, chooser)
            notes[ambiguity.cause] = f"{ambiguity.cause}; {why}", Hint(**reading.options)
            settings = settings.given(reading.options)


def _choose(
    ambiguity: Ambiguity, attempt: Attempt[Any], settings: Settings, chooser: Chooser
) -> tuple[str, Hint]:
    faults: list[PanelAuditError] = []
    offered = ambiguity.hints
    # The sheet may have changed since the user answered, so a stored answer counts only if it is still
    # offered and still works.
    if (answer := chooser.answers().get(ambiguity.cause)) is not None:
        leading = [reading for reading in offered if _pairs(reading.options) <= _pairs(answer)]
        for reading in _working(leading, attempt, settings, []):
            if _pairs(reading.options) == _pairs(answer):
                return f"your earlier answer was taken, which {chooser.memory} holds", reading
    ambiguity.hints = list(islice(_working(offered, attempt, settings, faults), _MAX_READINGS))
    if not ambiguity.hints:
        if not faults:
            raise DataError(ambiguity.cause, ambiguity.file)
        cause = f"{ambiguity.cause}, and no reading of that works: {faults[0].cause}"
        raise DataError(cause, faults[0].file or ambiguity.file, faults[0].line)
    question = ambiguity
    if len(offered) > 1 and len(ambiguity.hints) == 1:
        # An interpretation that fails at a single line may still be the right one, if that line has a typo.
        slips = [fault for fault in faults if fault.line and not isinstance(fault, RepeatedId)]
        if not (slip := next(iter(faults if isinstance(ambiguity, Suspicion) else slips), None)):
            return "only one reading of that works", ambiguity.hints[0]
        where = place(slip.file or ambiguity.file, line=slip.line)
        cause = f"{ambiguity.cause}. Another reading fails at {where}: {slip.cause}"
        question = Ambiguity(cause, ambiguity.file, ambiguity.line, ambiguity.hints)
    if not chooser.ask:
        raise question
    chooser.remember(ambiguity.cause, reading := chooser.ask(question))
    return "your answer was taken", reading


def _pairs(options: Mapping[str, Any]) -> set[tuple[str, str]]:
    """Each flag and its value, in a form that is the same after JSON has stored it."""
    return {
        (name, json.dumps(part))
        for name, value in options.items()
        for part in (value.items() if isinstance(value, Mapping) else [value])
    }


def _working(
    readings: Sequence[Hint],
    attempt: Attempt[Any],
    settings: Settings,
    faults: list[PanelAuditError],
    depth: int = 1,
) -> Iterator[Hint]:
    """Yields the interpretations that import without a fault.

    If one leads to a further ambiguity, it is combined with each working answer to that.
    """
    for reading in readings:
        own = settings.given(reading.options)
        try:
            attempt(own, True)
        except Works:
            yield reading
        except Ambiguity as further:
            if depth == _MAX_DEPTH:
                faults.append(further)
                continue
            for other in _working(further.hints, attempt, own, faults, depth + 1):
                mapped = reading.options.get("map", {}) | other.options.get("map", {})
                options = reading.options | other.options | ({"map": mapped} if mapped else {})
                yield Hint(f"{reading.purpose}, and {other.purpose}", **options)
        except PanelAuditError as fault:
            faults.append(fault)
