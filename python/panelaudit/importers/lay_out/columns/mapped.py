"""The columns that the user named, or that a policy knows."""

import re
from itertools import islice

from panelaudit.errors import Hint, UsageError
from panelaudit.files.tables import plain_name
from panelaudit.files.tables.headers import ANSWER_FIELDS
from panelaudit.files.tables.nested import leaves
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.names import split_part
from panelaudit.wording import listed

_SEVERAL = (
    "question_id",
    "question",
    "task_class",
    "model",
    "models",
    "options",
    "raters",
    "metadata",
    "output",
    "reference",
)
_OF_ANSWERS = ("models", "model", "order", *ANSWER_FIELDS)


def parts_of(wanted: str) -> list[str]:
    return [part.strip() for part in re.split("," if "," in wanted else r"\+", wanted)]


def error_beside(path: str) -> str:
    """DeepEval logs a judge's failure as a verdict of `false`, with an error beside it."""
    return f"{path.rpartition('.')[0]}.error"


def take_mapped(draft: Draft) -> None:
    """Takes the columns that the user mapped. With a table of questions, each need be in only one table."""
    settings, fields, table = draft.settings, draft.layout.fields, draft.sheet.table
    by_name = {plain_name(column): column for column in table.columns} | {
        each: each for each in table.columns
    }
    for name, wanted in settings.columns.items():
        if name == "criteria" or (draft.is_questions and name in _OF_ANSWERS):
            continue
        parts = [wanted] * bool(wanted) if wanted in by_name or not wanted else parts_of(wanted)
        found = [by_name.get(part) or by_name.get(plain_name(part)) or "" for part in parts]
        if not all(found):
            if settings.questions and name not in _OF_ANSWERS:
                continue
            cause = (
                f"there is no column {parts[found.index('')]!r}; the columns are {', '.join(table.columns)}"
            )
            nested = dict.fromkeys(".".join(steps) for _, row in islice(table, 5) for steps, _ in leaves(row))
            raise UsageError(cause + f", and inside them {listed(nested, 20)}" * bool(nested))
        if len(found) > 1 and name not in _SEVERAL:
            raise UsageError(f"the field {name} takes one column", hints=[Hint(map=...)])
        fields[name] = found
    if (error := error_beside(draft.layout.column("answer") or "")) in table.columns:
        fields.setdefault("error", [error])
    if settings.raters:  # In a long table, these names may be values of a column and not headers.
        named = (by_name.get(name) or by_name.get(plain_name(name)) for name in settings.raters)
        fields["raters"] = [column for column in named if column]
    wide = draft.of("models")
    fields.pop("models", None)
    if draft.layout.column("answer") or draft.layout.column("model"):
        draft.judges = draft.of("answer")
    elif not (draft.is_questions or draft.layout.models):
        known = [(column, *split_part(column.name)) for column in draft.free()]
        draft.judges = wide or [
            column
            for column, model, part in known
            if model in settings.expected_models and part not in ("confidence", "grade")
        ]
        if draft.judges:
            fields["model"] = []
