"""What the user chose for an import. Each field is the command's flag of the same name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    append: bool = False
    force: bool = False
    questions: Path | None = None
    models: Path | None = None
    panels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    model: str | None = None
    task_class: str | None = None
    duplicates: str | None = None
    collected_at: str | None = None
    random_labels: bool = False

    columns: Mapping[str, str] = field(default_factory=dict)  # --map
    sheet: str | None = None
    confidence_scale: float | None = None

    judges: bool = False
    raters: Sequence[str] = ()
    scale: tuple[float, float] | None = None
    pass_at: float | None = None
    labels: Sequence[Sequence[str]] = ()  # each label, then its other spellings
    open_form: bool = False
    answer_type: str | None = None
    tolerance: float | None = None

    epoch: int = 1
    filter: str | None = None
    metric: str | None = None
    correct_at: float | None = None
    id_pattern: re.Pattern[str] | None = None

    # No flags: what a policy knows of a table that it is to route.
    expected_models: Sequence[str] = ()
    expected_task_class: str | None = None

    @property
    def is_open_form(self) -> bool:
        return self.open_form or bool(self.answer_type) or (self.tolerance is not None and not self.scale)

    @property
    def has_scores(self) -> bool:
        return self.pass_at is not None or bool(self.scale)

    @property
    def expects_raters(self) -> bool:
        """Otherwise raters are known only by the names of their columns, which may mislead."""
        return bool(self.raters or self.scale or self.judges or self.columns.get("raters"))
