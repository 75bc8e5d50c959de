"""The rules that decide what each column of a table is, in their order. A column goes to the first that takes it."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from panelaudit.errors import DataError, Hint
from panelaudit.files.cells import number
from panelaudit.files.tables.headers import INDEX
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.companions import name_models, take_companions
from panelaudit.importers.lay_out.columns.criteria import take_criteria
from panelaudit.importers.lay_out.columns.described import (
    take_described,
    take_golds_of_questions,
    take_option_columns,
)
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.judges import take_judges
from panelaudit.importers.lay_out.columns.mapped import take_mapped
from panelaudit.importers.lay_out.columns.people import (
    is_human,
    set_references_aside,
    take_people,
    take_unnamed_gold,
)
from panelaudit.importers.lay_out.columns.profile import profile
from panelaudit.importers.lay_out.columns.speakers import part_repeated_ids, set_speakers_aside, take_speakers
from panelaudit.importers.lay_out.columns.texts import take_texts
from panelaudit.importers.lay_out.sheet import Sheet
from panelaudit.importers.settings import Settings

Rule = Callable[[Draft], None]

_MEASURES = {"metric", "metrics", "metric_name", "measure", "statistic"}


def apply(rules: Sequence[Rule], draft: Draft) -> None:
    for rule in rules:
        rule(draft)


def _take_labels(draft: Draft) -> None:
    if not draft.layout.criteria:
        take_people(draft)


def _notice_verdicts(draft: Draft) -> None:
    """Judges give verdicts on something, where other models answer the question itself."""
    has_verdicts = any(judge.is_verdicts for judge in draft.judges) or draft.settings.has_scores
    is_judged = (
        any(map(is_human, draft.labels))
        or any(judge.is_two_sided or judge.says(names.ROLES | {"score", "rating"}) for judge in draft.judges)
        or any(column.says(names.ROLES) or column.header in names.VERDICTS for column in draft.columns)
        or draft.settings.has_scores
        or all(judge.is_few and not judge.scores for judge in draft.judges)
    )
    is_asked = (
        draft.layout.column("options") or draft.layout.column("n_options") or draft.settings.is_open_form
    )
    draft.layout.has_verdicts |= has_verdicts and is_judged and not is_asked


def _take_own_ids(draft: Draft) -> None:
    """For a table with no documented id. An index or a column such as `pair_id` names its rows."""
    layout, sheet = draft.layout, draft.sheet
    if "question_id" in layout.fields:
        return
    speaking = [column.name for column in draft.of("model", "rater", "order", "epoch", "task_class")]
    for column in sorted(draft.free(), key=lambda column: column.words[-1:] != ["id"]):
        is_named = (
            column.words[-1:] in (["id"], ["idx"], ["index"])
            or re.fullmatch(r"column_1|unnamed_0", column.header)
            or column.name == INDEX
        )
        if not is_named or column.is_wordy or not sheet.is_filled(column.name):
            continue
        if not layout.is_long and sheet.n_distinct([column.name]) == sheet.n_rows:
            return draft.give("row_name", [column])
        is_needed = not draft.identity or sheet.n_distinct([*draft.identity, *speaking]) < sheet.n_rows
        is_shared = sheet.n_distinct([column.name]) < sheet.n_rows or column.words[-1:] == ["id"]
        if (
            layout.is_long
            and is_needed
            and is_shared
            and sheet.n_distinct([column.name, *speaking]) == sheet.n_rows
        ):
            return draft.give("question_id", [column])


def _refuse_totals(draft: Draft) -> None:
    """Only a table with no ids, no questions and no labels can be one."""
    if draft.identity or draft.labels or draft.layout.is_long or "models" in draft.settings.columns:
        return
    first, *others = (column for column in draft.columns if column.name != INDEX)
    figures = [number(text.removesuffix("%")) for column in others for text in column.counts]
    are_named = len(first.counts) == draft.sheet.n_rows and not first.scores
    are_shares = None not in figures and any(figure % 1 for figure in figures if figure)
    if any(column.header in _MEASURES for column in draft.columns) or (
        are_named and are_shares and not draft.settings.has_scores
    ):
        cause = "this looks like a table of totals, and an audit needs each model's answer to each question"
        raise DataError(cause, hints=[Hint("if its rows are questions", map={"question_id": first.name})])


def _keep_the_rest(draft: Draft) -> None:
    layout, sheet = draft.layout, draft.sheet
    rest = [column for column in draft.free() if not column.criterion and column.name != INDEX]
    # A row's name is part of its content, unless it only counts the rows.
    rest += [column for column in draft.of("row_name") if not sheet.counts_rows(column.name)]
    if layout.column("rater") and not layout.column("model") and draft.identity:
        rest = [column for column in rest if not sheet.share_differing(column.name, draft.identity)]
    draft.give("metadata", sorted(rest, key=draft.columns.index))
    layout.doubtful = [name for name in layout.doubtful if name in layout.fields.get("metadata", ())]


_OF_ONE_CRITERION: Sequence[Rule] = (take_people, take_judges, _notice_verdicts, name_models, take_companions)

_OF_ANSWERS: Sequence[Rule] = (
    take_mapped,
    take_described,
    take_option_columns,
    set_speakers_aside,
    set_references_aside,
    partial(take_criteria, lay_out=partial(apply, _OF_ONE_CRITERION)),
    _take_labels,
    take_judges,
    _notice_verdicts,
    take_speakers,
    take_unnamed_gold,
    name_models,
    take_companions,
    part_repeated_ids,
    _refuse_totals,
    _take_own_ids,
    take_texts,
    _keep_the_rest,
)

_OF_QUESTIONS: Sequence[Rule] = (
    take_mapped,
    take_described,
    take_option_columns,
    take_people,
    take_golds_of_questions,
    part_repeated_ids,
    _keep_the_rest,
)


def lay_out(sheet: Sheet, settings: Settings, is_questions: bool) -> Draft:
    draft = Draft(sheet, profile(sheet), settings, is_questions)
    apply(_OF_QUESTIONS if is_questions else _OF_ANSWERS, draft)
    return draft
