"""Which columns of a table hold what."""

from dataclasses import dataclass, field, replace

from panelaudit.collection.columns import Columns


@dataclass
class Layout:
    """The columns of each field. An id may be made of several, and so may the options."""

    fields: dict[str, list[str]] = field(default_factory=dict)
    models: dict[str, dict[str, str]] = field(default_factory=dict)  # if wide: each model's columns, by field
    criteria: dict[str, "Layout"] = field(default_factory=dict)  # each one's own verdicts and labels
    doubtful: list[str] = field(default_factory=list)  # columns that might have been meant as models
    faults: set[str] = field(default_factory=set)  # error columns that are filled only where a call failed
    confidence_scale: float | None = None  # This is set if the values show the scale.
    # These text columns tell apart items that share an id or a question.
    id_texts: list[str] = field(default_factory=list)
    has_row_per_item: bool = False  # true of a table that has no ids, and names one judge in every row
    has_verdicts: bool = False  # whether the answers are verdicts or scores on something that was judged
    is_pass_or_fail: bool = False  # true of a criterion that the options for scores do not apply to
    # This says whether numbers are scores, as the column names or several raters suggest.
    has_scores: bool = False
    # In a row of the order BA, the two cells of each of these pairs of fields have changed places.
    pairs_as_shown: list[tuple[str, str]] = field(default_factory=list)
    # If the column of orders only numbers them, this says whether each of its two cells means BA.
    numbered_orders: dict[str, bool] = field(default_factory=dict)

    @property
    def is_long(self) -> bool:
        """Whether several rows may speak of one question."""
        return bool(self.column("model") or self.column("rater")) and not self.has_row_per_item

    @property
    def has_answers(self) -> bool:
        is_own = bool(self.models or self.column("answer") or self.column("grade"))
        return is_own or any(part.has_answers for part in self.criteria.values())

    def column(self, name: str) -> str | None:
        return self.fields[name][0] if self.fields.get(name) else None

    def release(self, column: str) -> None:
        """Unassigns the column, by removing any field that consists of it alone."""
        self.fields = {name: columns for name, columns in self.fields.items() if columns != [column]}

    def answer_columns(self) -> list[str]:
        return [
            *self.fields.get("answer", ()),
            *(own["answer"] for own in self.models.values() if "answer" in own),
        ]

    def used(self) -> set[str]:
        wide = {column for columns in self.models.values() for column in columns.values()}
        own = wide | {column for columns in self.fields.values() for column in columns}
        return own.union(*(part.used() for part in self.criteria.values()))

    def parts(self) -> dict[str | None, "Layout"]:
        """Returns a complete layout for each criterion, or just this layout if there are no criteria."""
        return {
            name: replace(
                self,
                fields=self.fields | part.fields,
                models=part.models,
                criteria={},
                faults=self.faults | part.faults,
                confidence_scale=part.confidence_scale or self.confidence_scale,
            )
            for name, part in self.criteria.items()
        } or {None: self}

    def recorded(self) -> list[Columns]:
        return [
            Columns(
                criterion,
                {name: own for name, own in part.fields.items() if own and name != "metadata"},
                part.models,
                sorted(part.faults),
                self.has_verdicts,
                self.id_texts,
            )
            for criterion, part in self.parts().items()
        ]
