"""Lays out a table that a policy routes in the same way as the calibration's table.

The other rules go by the values, and a small table without labels may not show what a large one did.
"""

from dataclasses import replace

from panelaudit.collection.columns import Columns
from panelaudit.importers.lay_out.columns.draft import Draft

_LABELS = {"gold", "raters", "votes"}


def take_known(draft: Draft) -> None:
    if not (known := _fitting(draft)):
        return
    layout = draft.layout
    present = set(draft.sheet.columns) - set(draft.settings.columns.values())
    # Whether a column names the rows depends on the table at hand.
    layout.fields = {
        name: list(own)
        for name, own in known.fields.items()
        if present.issuperset(own) and name != "row_name"
    }
    layout.models = {
        model: {name: column for name, column in own.items() if column in present}
        for model, own in known.models.items()
        if own.get("answer") in present
    }
    if layout.models:
        layout.fields.setdefault("model", [])
    if known.criterion or _LABELS & known.fields.keys():
        layout.fields.setdefault("gold", [])
    layout.faults, layout.has_verdicts = set(known.faults), known.has_verdicts
    layout.id_texts = list(known.id_texts) if present.issuperset(known.id_texts) else []
    draft.judges = [column for column in draft.columns if column.name in layout.answer_columns()]


def name_known_criterion(draft: Draft) -> None:
    """Files the layout under the policy's criterion.

    In a wide table, a row without verdicts is still an item. In a long table, it belongs to another
    criterion.
    """
    layout = draft.layout
    if (known := _fitting(draft)) and known.criterion:
        telling = ("answer", "error", "success") if layout.column("model") else layout.fields
        own = {name: columns for name, columns in layout.fields.items() if name in telling}
        layout.criteria, layout.models = {known.criterion: replace(layout, fields=own)}, {}


def _fitting(draft: Draft) -> Columns | None:
    """Finds the first calibration table whose verdict columns this one has, unless the user mapped them."""
    if draft.settings.columns.keys() & {"answer", "model", "models"}:
        return None
    present = set(draft.sheet.columns)
    for known in draft.settings.expected_columns:
        answers = [own["answer"] for own in known.models.values() if "answer" in own]
        answers += known.fields.get("answer", ())
        # Where a judge's column is missing, no other criterion's may stand in for it.
        has_answers = (any if known.criterion else all)(column in present for column in answers)
        if answers and has_answers and present.issuperset(known.fields.get("model", ())):
            return known
    return None
