"""A layout in the making, with what the rules need to fill it in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from panelaudit.errors import Ambiguity, Hint
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.lay_out.sheet import Sheet
from panelaudit.importers.settings import Settings
from panelaudit.wording import listed

Fits = Callable[[Column], bool]


@dataclass
class Draft:
    sheet: Sheet
    columns: list[Column]
    settings: Settings
    is_questions: bool  # whether it was given as a table of questions, and so has no answers
    layout: Layout = field(default_factory=Layout)
    is_part: bool = False  # whether it has only some of the table's columns
    is_criterion: bool = False  # whether its columns are those of one criterion among several
    judges: list[Column] = field(default_factory=list)  # the columns of verdicts or answers
    passed_over: set[str] = field(default_factory=set)  # the columns that a rule found to be no judge's
    naming_winners: set[str] = field(default_factory=set)  # the columns that name a pair's winning system
    # This maps a judge's column of verdicts in the order AB to its column for the order BA.
    second_orders: dict[str, str] = field(default_factory=dict)

    def free(self) -> list[Column]:
        used = self.layout.used() | {judge.name for judge in self.judges}
        return [column for column in self.columns if column.name not in used]

    def of(self, *fields: str) -> list[Column]:
        """The columns that these fields have."""
        return [column for name in self.names_of(*fields) for column in self.columns if column.name == name]

    def give(self, name: str, columns: Iterable[Column]) -> None:
        """Assigns the columns to a field, unless the field is already set, even to nothing by the user."""
        if given := [column.name for column in columns]:
            self.layout.fields.setdefault(name, given)

    def find(self, headers: Sequence[str], fits: Fits | None = None) -> list[Column]:
        """The free columns that have one of the headers and fit, in the order of the headers."""
        found = [column for column in self.free() if column.header in headers and (not fits or fits(column))]
        return sorted(found, key=lambda column: headers.index(column.header))

    def take(self, name: str, headers: Sequence[str], fits: Fits | None = None) -> None:
        if name not in self.layout.fields and (found := self.find(headers, fits)):
            alike = [column for column in found if column.header == found[0].header]
            # A header at the top of the table outranks the same one inside a cell.
            alike = preferring(alike, lambda column: column.name not in self.sheet.table.nested)
            # `Claim #` has the same header as `Claim`, and only numbers the claims.
            alike = preferring(alike, lambda column: "#" not in column.name)
            self.give(name, [self.one_of(name, alike)])

    def one_of(self, name: str, columns: Sequence[Column]) -> Column:
        if len(columns) > 1:
            readings = [Hint(f"if it is {column.name}", map={name: column.name}) for column in columns]
            raise self.ambiguity(
                f"each of {listed(column.name for column in columns)} may be the {name}", readings
            )
        return columns[0]

    def ambiguity(self, cause: str, readings: Sequence[Hint]) -> Ambiguity:
        return Ambiguity(cause, self.sheet.path, None, readings)

    def names_of(self, *fields: str) -> list[str]:
        return [name for each in fields for name in self.layout.fields.get(each, [])]

    @property
    def identity(self) -> list[str]:
        """The columns that tell which item a row speaks of."""
        ids = self.names_of("question_id") or self.names_of("question")
        return [*ids, *self.layout.id_texts, *self.names_of("task_class")]

    @property
    def row_key(self) -> list[str]:
        """The columns that together should identify a row: the item, the model or rater, and the run."""
        return [*self.identity, *self.names_of("model", "rater", "order", "epoch")]

    def repeats(self, key: Sequence[str]) -> bool:
        return self.sheet.n_distinct(key) < self.sheet.n_rows

    @property
    def labels(self) -> list[Column]:
        return self.of("gold", "raters", "votes")

    def on_any_criterion(self, pick: Callable[[Layout], Iterable[str]]) -> list[Column]:
        picked = {name for part in self.layout.parts().values() for name in pick(part)}
        return [column for column in self.columns if column.name in picked]

    @property
    def all_labels(self) -> list[Column]:
        fields = ("gold", "raters", "votes")
        return self.on_any_criterion(
            lambda part: (name for each in fields for name in part.fields.get(each, []))
        )

    @property
    def all_verdicts(self) -> list[Column]:
        return self.judges or self.on_any_criterion(Layout.answer_columns)

    def candidates(self) -> list[Column]:
        """The columns that may still turn out to be a judge's."""
        return [column for column in self.free() if column.name not in self.passed_over and column.counts]


def preferring(columns: Sequence[Column], is_better: Fits) -> list[Column]:
    """Keeps the columns for which `is_better` holds, or all of them if it holds for none."""
    return [column for column in columns if is_better(column)] or list(columns)
