"""What a policy makes of one question."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Decision:
    question_id: str | None
    decision: Literal["certify", "escalate"]
    answer: str | None  # This is the panel's answer, certified or not. It is None if the panel has none.
    reason: str
    votes: int | None  # None where a member is missing
    score: float | None  # This is None if the question was escalated before it could be scored.
    # This is the option's text if `answer` is a letter, and otherwise equals `answer`.
    answer_text: str | None = None
    category: str | None = None  # `Policy.drift` needs the question's category.

    @property
    def is_certified(self) -> bool:
        return self.decision == "certify"

    def of(self, question_id: str | None) -> "Decision":
        """The same decision for another question. `dataclasses.replace` would take three times as long."""
        return Decision(**vars(self) | {"question_id": question_id})


@dataclass(frozen=True)
class AskedDecision(Decision):
    """If it was settled before every member was asked, it has no answer, no votes and no score."""

    asked: tuple[str, ...] = ()  # They are in the order of the calls.
    failures: Mapping[str, Exception] = field(default_factory=dict)  # This is what each failed call raised.
    cost: float | None = None  # None where the costs are not known
