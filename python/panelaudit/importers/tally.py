"""The account of an import: every row that was read is kept, or left out for a reason."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from panelaudit import limits
from panelaudit.collection.columns import Columns
from panelaudit.errors import DataError, Hint, Spell, with_hints


class TakenColumn(NamedTuple):
    name: str
    taken_for: str
    values: list[str]  # a few of them


class Reading(NamedTuple):
    """What the columns of a table were taken for."""

    table: str
    columns: list[TakenColumn]


@dataclass
class ModelTally:
    left_out: Counter[str] = field(default_factory=Counter)
    grades: Counter[str] = field(default_factory=Counter)  # of the kept answers, as the warehouse codes them
    reported: list[tuple[float, int]] = field(default_factory=list)  # the tool's scores, with their sizes
    # This is the sum of the logged scores minus the 1s and 0s that --correct-at turned them into.
    score_surplus: float = 0
    n_read: int = 0
    n_contradicted: int = 0
    n_joined: int = 0  # rows that were kept as the second order of another
    facts: dict[str, str] = field(default_factory=dict)  # such as its vendor and its tier

    @property
    def n_kept(self) -> int:
        return self.grades.total() + self.n_joined

    @property
    def n_graded(self) -> int:
        return self.grades["correct"] + self.grades["incorrect"] + self.grades["refused"]

    @property
    def n_reported(self) -> int:
        return sum(n for _, n in self.reported)

    @property
    def reported_score(self) -> float | None:
        return sum(score * n for score, n in self.reported) / self.n_reported if self.n_reported else None

    @property
    def differs_from_tool(self) -> bool:
        if self.reported_score is None:
            return False
        total = self.grades["correct"] + self.score_surplus
        return not self.n_graded or abs(total / self.n_graded - self.reported_score) > 1e-6


@dataclass
class Tally:
    models: dict[str, ModelTally] = field(default_factory=dict)
    readings: list[Reading] = field(default_factory=list)
    # This holds what `readings` does, but by field, for the manifest.
    columns: list[Columns] = field(default_factory=list)
    files: Counter[str] = field(default_factory=Counter)  # by format
    notes: Counter[str] = field(default_factory=Counter)  # what was chosen or assumed, and for how many rows
    warnings: Counter[str] = field(default_factory=Counter)  # what may make the figures wrong
    hints: dict[str, tuple[Hint, ...]] = field(default_factory=dict)  # by note or warning
    contradictions: list[str] = field(default_factory=list)  # a few examples
    n_labels_kept: int = 0  # from the collection that the import replaced

    def of(self, model: str) -> ModelTally:
        if model not in self.models:
            if len(self.models) >= limits.MAX_MODELS:
                raise DataError(f"the models are over the limit of {limits.MAX_MODELS:,}")
            self.models[model] = ModelTally()
        return self.models[model]

    def leave_out(self, model: str, reason: str) -> None:
        self.of(model).n_read += 1
        self.of(model).left_out[reason] += 1

    def report(self, model: str, score: object, n: object) -> None:
        if isinstance(score, int | float) and isinstance(n, int):
            self.of(model).reported.append((float(score), n))

    def note(self, text: str, n_rows: int = 0, *hints: Hint) -> None:
        self.notes[text] += n_rows
        self.hints[text] = hints

    def warn(self, text: str, n_rows: int = 0, *hints: Hint) -> None:
        self.warnings[text] += n_rows
        self.hints[text] = hints

    def distinct_readings(self) -> list[Reading]:
        """Returns one table for each distinct way in which columns were interpreted."""
        alike = {tuple(column[:2] for column in each.columns): each for each in reversed(self.readings)}
        return list(alike.values())[::-1]

    def worded(self, remarks: Counter[str], spell: Spell = Hint.as_flags) -> list[str]:
        """The notes or the warnings, each with its number of rows if it has one, and its hints."""
        return [
            with_hints(text + f" ({n_rows:,})" * bool(n_rows), self.hints[text], spell)
            for text, n_rows in remarks.items()
        ]
