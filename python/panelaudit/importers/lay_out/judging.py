"""The columns that only sheets of judges have: raters, the order of two candidates, and the criterion."""

import re
from itertools import islice

from panelaudit.files.json import as_text
from panelaudit.files.tables import Table, plain_name
from panelaudit.importers.lay_out.answer_cells import is_swapped
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.lay_out.models import SAMPLE_ROWS
from panelaudit.importers.lay_out.repeats import criterion_column, parts_repeats
from panelaudit.importers.settings import Settings
from panelaudit.importers.settle.questions import DEFAULT_TASK_CLASS

_VALUE = "(?:_?(?:label|score|rating|verdict|vote|judge?ment))?"
_PERSON = re.compile(rf"(?:human|annotator|expert|sme|reviewer){_VALUE}(?:_?\d+|_[a-z]){_VALUE}")
# Without a flag that expects people, a model may go by such a name.
_MAYBE_PERSON = re.compile(rf"(?:rater|coder|labell?er|person|worker){_VALUE}(?:_?\d+|_[a-z]){_VALUE}")
_ORDER_HEADERS = ("order", "ordering", "presentation_order", "swapped", "is_swapped", "flipped")


def looks_like_person(name: str) -> bool:
    return bool(_PERSON.fullmatch(plain_name(name)) or _MAYBE_PERSON.fullmatch(plain_name(name)))


def is_rater_row(model: str, settings: Settings) -> bool:
    """Whether a long table's row is a person's."""
    if settings.raters:
        return model in settings.raters
    return bool(settings.scale and "raters" not in settings.columns and _PERSON.fullmatch(plain_name(model)))


def take_raters(table: Table, layout: Layout, settings: Settings, is_questions: bool) -> None:
    """Called once the models are known, so that no column that is read as one changes sides."""
    if "raters" in layout.fields:
        return
    people = [column for column in table.columns if _PERSON.fullmatch(plain_name(column))]
    if settings.scale or is_questions:
        people = [column for column in table.columns if looks_like_person(column)]
        others = {name: own for name, own in layout.models.items() if own.get("answer") not in people}
        layout.models = others if others and "models" not in settings.columns else layout.models
    if free := [column for column in people if column not in layout.used()]:
        layout.fields["raters"] = [column for column in people if column in (*free, layout.column("gold"))]
        layout.doubtful = [column for column in layout.doubtful if column not in free]


def take_order_and_criterion(table: Table, layout: Layout, settings: Settings) -> None:
    """With --duplicates, the user has said what to do with rows that share an id."""
    if settings.duplicates and not settings.scale:
        return
    for column in table.columns if "order" not in layout.fields else ():
        if plain_name(column) in _ORDER_HEADERS and column not in layout.used():
            cells = {as_text(row[column]).strip() for _, row in islice(table, SAMPLE_ROWS)} - {""}
            if cells and all(is_swapped(cell, column) is not None for cell in cells):
                layout.fields["order"] = [column]
                break
    criterion = criterion_column(table, layout)
    # A policy for one criterion must not route another's rows, even where they come alone.
    is_expected = settings.expected_task_class not in (None, DEFAULT_TASK_CLASS) and not layout.column(
        "task_class"
    )
    if (
        criterion
        and "task_class" not in settings.columns
        and (is_expected or parts_repeats(criterion, table, layout))
    ):
        layout.fields["task_class"] = [*layout.fields.get("task_class", ()), criterion]
    layout.doubtful = [column for column in layout.doubtful if column not in layout.used()]
