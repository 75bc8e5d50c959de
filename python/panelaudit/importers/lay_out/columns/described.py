"""The columns that describe an item under a documented header, where their values fit it."""

from collections.abc import Callable

from panelaudit.errors import DataError
from panelaudit.files.cells import read_difficulty
from panelaudit.files.tables.headers import NAMES, SCORES, option_columns
from panelaudit.importers.lay_out.answer_cells import is_swapped
from panelaudit.importers.lay_out.columns.draft import Draft, Fits
from panelaudit.importers.lay_out.columns.people import is_human
from panelaudit.importers.lay_out.columns.profile import Column

_ORDERS = ("order", "ordering", "presentation_order", "swapped", "is_swapped", "flipped")
_PLAIN_FIELDS = (
    "aliases",
    "options",
    "n_options",
    "category",
    "twin_id",
    "group_id",
    "answer_type",
    "tolerance",
    "epoch",
)


def read_by(rule: Callable[[str], object]) -> Fits:
    """Returns a test that passes a column if `rule` can read most of its cells.

    Any other cells stop the import later, as faults.
    """

    def is_read(text: str) -> bool:
        try:
            rule(text)
        except DataError:
            return False
        return True

    return lambda column: (
        2 * sum(n for text, n in column.values.items() if is_read(text)) >= column.values.total()
    )


def take_described(draft: Draft) -> None:
    for name, known in draft.sheet.table.known.items():
        draft.give(name, [column for column in draft.free() if column.name == known])
    draft.take("question_id", NAMES["question_id"])
    draft.take(
        "task_class", ("task_class", "task"), lambda column: column.header != "task" or not _has_prose(column)
    )
    draft.take("question", (*NAMES["question"], "task"), lambda column: not _names_prompts(column, draft))
    draft.take("difficulty", NAMES["difficulty"], read_by(read_difficulty))
    for name in _PLAIN_FIELDS:
        draft.take(name, NAMES[name])
    # With --duplicates, the user has said what to do with rows that share an id.
    if draft.settings.scale or not draft.settings.duplicates:
        draft.take("order", _ORDERS, _names_orders)


def take_option_columns(draft: Draft) -> None:
    free = {column.name: column for column in draft.free()}
    for stem, series in option_columns(list(free), ("option", "choice", "")):
        columns = [free[name] for name in series]
        if stem or (not draft.settings.scale and _are_options(columns, draft)):
            draft.give("options", columns)


def take_golds_of_questions(draft: Draft) -> None:
    """Takes a column such as `answer` for the gold, since a table of questions has no models' answers."""
    settings = draft.settings
    draft.take("gold", ("answer", "answer_key", "label"))
    draft.take("aliases", ("answers",))
    draft.take("system", ("system", "model") if settings.judges else ("system",))
    draft.take("gold", (*SCORES, "verdict", "grade") if settings.judges or settings.scale else ())


def _has_prose(column: Column) -> bool:
    return any(len(text.split()) > 4 for text in column.values)


def _names_prompts(column: Column, draft: Draft) -> bool:
    """Whether a `prompt` column names prompt versions: the table has ids, and it holds only a few words."""
    is_named = column.is_few and all(" " not in text for text in column.counts)
    return (
        column.header == "prompt"
        and is_named
        and bool(draft.of("question_id"))
        and draft.sheet.n_rows > 2 * len(column.counts)
    )


def _names_orders(column: Column) -> bool:
    return bool(column.counts) and all(is_swapped(text, column.name) is not None for text in column.counts)


def _are_options(columns: list[Column], draft: Draft) -> bool:
    """Whether columns named A, B and C are options. They could be models, but those often agree in a row."""
    if draft.layout.column("model") or draft.find(NAMES["model"], lambda column: not column.is_two_sided):
        return True
    rows = [list(filter(None, cells)) for cells in zip(*(column.sample for column in columns), strict=True)]
    are_different = sum(len(set(cells)) < len(cells) for cells in rows) <= len(rows) / 20
    golds = draft.of("gold") or draft.find(NAMES["gold"]) or list(filter(is_human, draft.free()))
    return are_different and not any(len(text) > 1 for gold in golds[:1] for text in gold.counts)
