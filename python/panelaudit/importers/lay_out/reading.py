"""Says what each column of a table was taken for."""

from collections import Counter

from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.tally import Reading, TakenColumn

_SHOWN_VALUES = 3
_VALUE_WIDTH = 40
_MEANINGS = {
    "question_id": "the id",
    "row_name": "the id",
    "group_id": "the group",
    "question": "the question",
    "output": "the output that was judged",
    "output_a": "the first output of the pair",
    "output_b": "the second output of the pair",
    "reference": "the reference",
    "system": "the system that was judged",
    "system_a": "the first system of the pair",
    "system_b": "the second system of the pair",
    "task_class": "the criterion",
    "model": "who answers",
    "rater": "who gave the label",
    "raters": "one person's labels",
    "votes": "several people's labels",
    "aliases": "more right answers",
    "grade": "whether the answer is right",
    "error": "where the call failed",
    "status": "whether the call failed",
    "success": "where the call did not fail",
    "swapped_answer": "the verdict in the other order",
    "metadata": "nothing, and kept as metadata",
}


def describe(draft: Draft) -> Reading:
    layout = draft.layout
    meanings: dict[str, str] = {}
    n_criteria = Counter(column for part in layout.criteria.values() for column in part.used())
    for criterion, part in [(None, layout), *layout.criteria.items()]:
        for column, meaning in _meanings(part, layout.has_verdicts):
            is_its_own = criterion and n_criteria[column] == 1
            meanings.setdefault(column, f"{meaning} on {criterion}" if is_its_own else meaning)
    columns = [
        TakenColumn(each.name, meanings.get(each.name, "nothing"), _some_values(each))
        for each in draft.columns
    ]
    return Reading(draft.sheet.path.name, columns)


def _meanings(layout: Layout, has_verdicts: bool) -> list[tuple[str, str]]:
    named = _MEANINGS | (
        {"answer": "the verdict", "gold": "people's label", "model": "the judge"}
        if has_verdicts
        else {"answer": "the answer", "gold": "the right answer"}
    )

    def meaning(field: str) -> str:
        return named.get(field, f"the {field.replace('_', ' ')}")

    fields = sorted(
        layout.fields.items(),
        key=lambda pair: (pair[0] in ("metadata", "group_id"), not pair[0].startswith("system")),
    )
    found = [(column, meaning(field)) for field, columns in fields for column in columns]
    own = [
        (column, f"{meaning(field)} of {model}")
        for model, parts in layout.models.items()
        for field, column in parts.items()
    ]
    return [*own, *found]


def _some_values(column: Column) -> list[str]:
    values = [" ".join(text.split()) for text, _ in column.counts.most_common(_SHOWN_VALUES + 1)]
    shown = [text if len(text) <= _VALUE_WIDTH else f"{text[: _VALUE_WIDTH - 1]}…" for text in values]
    while len(shown) > 1 and sum(map(len, shown[:_SHOWN_VALUES])) > _VALUE_WIDTH:
        shown.pop()
    return shown[:_SHOWN_VALUES] + ["…"] * (
        len(values) > min(len(shown), _SHOWN_VALUES) and not shown[-1].endswith("…")
    )
