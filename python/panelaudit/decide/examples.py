"""What a calibration learns from: a panel's questions, as the estimator sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from panelaudit.decide.ballots import Ballot
from panelaudit.decide.reading import Reading
from panelaudit.decide.slices import Slice
from panelaudit.rules.coder import strings


@dataclass(frozen=True)
class Example:
    ballot: Ballot  # Every member answered on this ballot.
    # This is None without a label, and False if the answer is wrong or nobody could grade it.
    is_right: bool | None
    stratum: str = ""  # This field and the next four mean what the estimator's columns of these names mean.
    layer: str | None = "own"
    group_id: str | None = None
    answer: str | None = None
    is_stratum_seen: bool = True
    tie_credit: float = 0  # If the human raters tie, the answer gets this share of the credit.

    @property
    def outcome(self) -> float | None:
        """How much of an error the answer counts as, from 0 to 1, or None without a label."""
        return None if self.is_right is None else 1 - (self.is_right or self.tie_credit)


@dataclass(frozen=True)
class Labelled:
    collection: str
    task_class: str
    panel: str
    examples: Sequence[Example]
    unlabelled: Sequence[Example] = ()  # These are used only to weight the labelled examples.
    reading: Reading = field(default_factory=Reading)
    lenient_votes: int = 0  # The panel is lenient on questions with this many votes or fewer.
    other_task_classes: Sequence[str] = ()
    has_categories: bool = True  # This is true even if the calibration ignores the categories.
    taken_out: Sequence[Slice] = ()  # The audit took these slices out, at the limit `audited_error`.
    audited_error: float = 0
    costs: Mapping[str, float] = field(default_factory=dict)

    @property
    def everything(self) -> list[Example]:
        return [*self.examples, *self.unlabelled]


def as_cells(examples: Sequence[Example]) -> dict[str, Any]:
    """The columns that the estimator and the rule for doubtful slices read."""
    return {
        "stratum": strings(each.stratum for each in examples),
        "layer": strings(each.layer for each in examples),
        "group_id": strings(each.group_id for each in examples),
        "outcome": pa.array([each.outcome for each in examples], pa.float64()),
        "answer": strings(each.answer for each in examples),
        "category": strings(each.ballot.case.category for each in examples),
        "system": strings(each.ballot.case.system for each in examples),
        "is_stratum_seen": pa.array([each.is_stratum_seen for each in examples], pa.bool_()),
    }
