"""What a calibration learns from: a panel's questions, as the estimator sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from panelaudit.decide.ballots import Ballot
from panelaudit.decide.reading import Reading
from panelaudit.decide.slices import Slice
from panelaudit.rules.coder import strings


@dataclass(frozen=True)
class Example:
    ballot: Ballot  # no member is missing
    is_right: bool | None  # false too where nobody could grade the panel's answer; None without a label
    stratum: str = ""  # these five as in the estimator
    layer: str | None = "own"
    group_id: str | None = None
    answer: str | None = None
    is_stratum_seen: bool = True
    tie_credit: float = 0  # where people tie, how right the answer counts as

    @property
    def outcome(self) -> float | None:
        """The share of an error that it counts as."""
        return None if self.is_right is None else 1 - (self.is_right or self.tie_credit)


@dataclass(frozen=True)
class Labelled:
    collection: str
    task_class: str
    panel: str
    examples: Sequence[Example]
    unlabelled: Sequence[Example] = ()  # they weigh the labels
    reading: Reading = field(default_factory=Reading)
    lenient_votes: int = 0  # with so many votes or fewer, the panel is lenient
    other_task_classes: Sequence[str] = ()
    has_categories: bool = True  # even where they are not used
    taken_out: Sequence[Slice] = ()  # by the audit, which allowed `audited_error`
    audited_error: float = 0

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
