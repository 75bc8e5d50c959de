"""The columns that tell which item a row speaks of, where the documented id is missing or is not enough."""

import re
from collections.abc import Sequence

from panelaudit.files.tables.headers import BATTLE_FIELDS, CRITERIA, INDEX, NAMES
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.importers.lay_out.columns.repeats import (
    Rows,
    compare_rows,
    judged_texts,
    parting_columns,
    spare_columns,
)
from panelaudit.importers.lay_out.columns.speakers import is_a_name
from panelaudit.wording import DEFAULT_TASK_CLASS

_ID_WORDS = ("id", "idx", "index")
_ROW_NAME = re.compile(r"column_1|unnamed_0|item|case|sample|example|row")
_CHECKS = ("metric", "metric_name", "check", "rubric")
_RARE = 0.05  # So few repeats may be rows that were pasted twice.


def take_criterion(draft: Draft) -> None:
    """Takes a column of criteria as the task class, if one id has rows for several criteria."""
    settings = draft.settings
    if "task_class" in settings.columns or _are_repeats_settled(draft):
        return
    documented = draft.find(CRITERIA)
    if not draft.identity:
        draft.give("task_class", [each for each in documented if _names_criteria(each, draft)][:1])
        return
    # A policy for one criterion must not route another's rows, even where they come alone.
    is_expected = settings.expected_task_class not in (None, DEFAULT_TASK_CLASS) and not draft.of(
        "task_class"
    )
    others = [] if draft.is_questions else [each for each in draft.free() if _names_criteria(each, draft)]
    parting = [column for column in (*documented, *others) if draft.sheet.differs(column.name, draft.row_key)]
    if chosen := (documented if is_expected else []) or parting:
        draft.layout.fields["task_class"] = [*draft.names_of("task_class"), chosen[0].name]


def release_trials(draft: Draft) -> None:
    """Stops treating a trial column as the judge's epoch if each trial has its own label or output.

    In that case it was the judged system that ran again, and not the judge.
    """
    is_chosen = not draft.settings.takes(1)
    if not draft.layout.has_verdicts or "epoch" in draft.settings.columns or is_chosen:
        return
    for trial in draft.of("epoch"):
        parts = parting_columns(draft, draft.row_key)
        key = [name for name in (*draft.row_key, *(each.name for each in parts)) if name != trial.name]
        rows = compare_rows(draft, [*draft.all_labels, *judged_texts(draft)], key)
        if draft.identity and (rows is Rows.DIFFERENT or not draft.repeats(draft.identity)):
            draft.layout.release(trial.name)


def take_own_id(draft: Draft) -> None:
    """Takes an index, or a column such as `pair_id`, as the id of a table that has no documented one."""
    if "question_id" in draft.layout.fields:
        return
    named = [column for column in draft.free() if _is_id_named(column) and draft.sheet.is_filled(column.name)]
    named.sort(key=lambda column: column.words[-1:] != ["id"])
    speaking = draft.names_of("model", "rater", "order", "epoch", "task_class")
    has_one_speaker = all(len(column.counts) < 2 for column in draft.of("model", "rater", "order"))
    if draft.layout.is_long and (not draft.identity or draft.repeats(draft.row_key)):
        # A column that only numbers the rows is no id here, since no two judges would then share an item.
        ids = [each for each in named if draft.repeats([each.name]) or each.words[-1:] == ["id"]]
        draft.give("question_id", [each for each in ids if not draft.repeats([each.name, *speaking])][:1])
        has_no_ids = not (draft.of("question_id") or draft.of("question"))
        draft.layout.has_row_per_item = has_no_ids and has_one_speaker and draft.layout.has_verdicts
    if not draft.layout.is_long:
        draft.give("row_name", [column for column in named if not draft.repeats([column.name])][:1])


def part_repeated_ids(draft: Draft) -> None:
    """Splits rows that share an id into separate items if they are about different outputs.

    The shared id becomes the items' group.
    """
    layout, ids = draft.layout, draft.names_of("question_id")
    if not layout.has_verdicts or "question_id" in draft.settings.columns or _are_repeats_settled(draft):
        return
    has_items = ids or layout.is_long or (draft.of("question") and draft.of(*BATTLE_FIELDS))
    if not (has_items and spare_columns(draft, draft.row_key) and draft.repeats(draft.row_key)):
        return
    rivals = draft.of(*BATTLE_FIELDS)
    systems = rivals or (draft.of("system") or draft.find(names.SYSTEMS, is_a_name))[:1]
    systems = [column for column in systems if draft.sheet.differs(column.name, draft.row_key)]
    own_ids = [] if layout.is_long else _own_ids(draft)
    by_system = [*draft.row_key, *(column.name for column in systems)]
    others = (own_ids[:1] or parting_columns(draft, by_system)) if draft.repeats(by_system) else []
    parts = own_ids[:1] or [*systems, *others]
    if not parts or not _keeps_judges_together(parts, draft):
        return
    if draft.identity and not all(_parts_items(column, parts, draft) for column in others):
        return
    draft.give("system", [] if rivals else systems)
    draft.give("group_id", draft.of("question_id"))
    is_by_content = not ids and bool(draft.of("question"))
    layout.id_texts = [column.name for column in parts if column.is_wordy or is_by_content]
    if id_parts := [column.name for column in parts if column.name not in layout.id_texts]:
        is_an_id = len(parts) == 1 and _is_id_named(parts[0]) and _names_rows(parts[0], draft)
        layout.fields["question_id"] = id_parts if is_an_id else [*ids, *id_parts]


def _are_repeats_settled(draft: Draft) -> bool:
    """Whether the user has said, with --duplicates, what to do with rows that share an id."""
    return bool(draft.settings.duplicates) and not draft.settings.scale


def _is_id_named(column: Column) -> bool:
    is_named = bool(column.words) and column.words[-1] in _ID_WORDS
    return not column.is_wordy and (
        is_named or column.name == INDEX or bool(_ROW_NAME.fullmatch(column.header))
    )


def _own_ids(draft: Draft) -> list[Column]:
    """The columns such as `sample_id` that have another value in each row."""
    named = [
        each for each in draft.free() if each.header in NAMES["question_id"] or each.words[-1:] == ["id"]
    ]
    return [column for column in named if not column.says(names.SETUPS) and _names_rows(column, draft)]


def _names_rows(column: Column, draft: Draft) -> bool:
    return draft.sheet.is_filled(column.name) and not draft.repeats([column.name])


def _names_criteria(column: Column, draft: Draft) -> bool:
    if not column.is_few or column.is_wordy or column.is_two_sided:
        return False
    if column.header in _CHECKS:
        return compare_rows(draft, draft.all_labels, draft.row_key) is not Rows.ALIKE
    qualities = [text for text in column.counts if not names.QUALITIES.isdisjoint(names.words_of(text))]
    return 2 * len(qualities) > len(column.counts)


def _keeps_judges_together(parts: Sequence[Column], draft: Draft) -> bool:
    """Whether judges or raters who shared an item still share some once `parts` are added to the id."""
    speakers = draft.of("model", "rater")
    item = [*draft.identity, *(column.name for column in parts)]
    has_met = any(draft.sheet.differs(column.name, draft.identity) for column in speakers)
    return not has_met or draft.repeats(item)


def _parts_items(column: Column, parts: Sequence[Column], draft: Draft) -> bool:
    """Whether the rows that only this column tells apart are about different outputs."""
    key = [*draft.row_key, *(other.name for other in parts if other is not column)]
    if compare_rows(draft, judged_texts(draft), key) is Rows.DIFFERENT:
        return True
    labels = compare_rows(draft, draft.all_labels, key)
    # If the labels differ but the verdict does not, the rows are one item rated by several people.
    if labels is Rows.DIFFERENT:
        return compare_rows(draft, draft.all_verdicts, key) is not Rows.ALIKE
    if (
        labels is not Rows.UNKNOWN
        or column.says(names.SETUPS)
        or any(map(names.names_a_model, column.counts))
    ):
        return False
    if column.is_wordy or column in _own_ids(draft):
        return True
    n_repeats = draft.sheet.n_rows - draft.sheet.n_distinct(draft.row_key)
    return n_repeats >= _RARE * draft.sheet.n_rows and draft.repeats([column.name])
