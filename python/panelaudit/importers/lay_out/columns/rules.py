"""The rules that decide what each column of a table is. A column goes to the first rule that takes it."""

from collections.abc import Callable, Sequence
from functools import partial

from panelaudit.errors import DataError, Hint
from panelaudit.files.cells import number
from panelaudit.files.tables.headers import INDEX
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.battles import take_battle_systems
from panelaudit.importers.lay_out.columns.companions import name_models, take_companions
from panelaudit.importers.lay_out.columns.criteria import take_criteria, take_labelled_criteria
from panelaudit.importers.lay_out.columns.described import (
    take_described,
    take_golds_of_questions,
    take_option_columns,
)
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.items import (
    part_repeated_ids,
    release_trials,
    take_criterion,
    take_own_id,
)
from panelaudit.importers.lay_out.columns.judges import take_judges
from panelaudit.importers.lay_out.columns.known import name_known_criterion, take_known
from panelaudit.importers.lay_out.columns.mapped import take_mapped
from panelaudit.importers.lay_out.columns.neighbours import name_people, spell_out_initials
from panelaudit.importers.lay_out.columns.orders import (
    ask_about_swaps,
    give_second_orders,
    read_numbered_orders,
    settle_order_of_pairs,
    take_second_orders,
)
from panelaudit.importers.lay_out.columns.people import (
    is_human,
    set_references_aside,
    take_label,
    take_people,
    take_unnamed_gold,
)
from panelaudit.importers.lay_out.columns.profile import profile
from panelaudit.importers.lay_out.columns.speakers import set_speakers_aside, take_model, take_speakers
from panelaudit.importers.lay_out.columns.texts import take_texts
from panelaudit.importers.lay_out.sheet import Sheet
from panelaudit.importers.settings import Settings

Rule = Callable[[Draft], None]

_MEASURES = {"metric", "metrics", "metric_name", "measure", "statistic"}


def apply(rules: Sequence[Rule], draft: Draft) -> None:
    for rule in rules:
        rule(draft)


def _notice_verdicts(draft: Draft) -> None:
    """Sets `has_verdicts` if the answers judge some output, rather than answer the question itself."""
    layout, judges = draft.layout, draft.judges
    if layout.column("options") or layout.column("n_options") or draft.settings.is_open_form:
        return
    is_judged = (
        any(map(is_human, draft.labels))
        or any(judge.is_two_sided or judge.says(names.SCORES | {"label"}) for judge in judges)
        or any(column.is_verdict_named for column in draft.columns)
        or all(judge.is_few and not judge.scores for judge in judges)
    )
    layout.has_verdicts |= draft.settings.has_scores or (
        is_judged and any(each.is_verdicts or each.is_classes for each in judges)
    )
    layout.has_scores = layout.has_verdicts and (
        bool(layout.criteria or draft.of("raters", "votes"))
        or any(each.says(names.SCORES | names.ROLES | names.QUALITIES) for each in (*judges, *draft.labels))
    )


def _refuse_totals(draft: Draft) -> None:
    """Refuses a table of totals. Only a table with no ids, no questions and no labels can be one."""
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
        rest = [column for column in rest if not sheet.differs(column.name, draft.identity)]
    draft.give("metadata", sorted(rest, key=draft.columns.index))
    layout.doubtful = [name for name in layout.doubtful if name in layout.fields.get("metadata", ())]


_OF_ONE_CRITERION: Sequence[Rule] = (take_people, take_judges, _notice_verdicts, name_models, take_companions)

_OF_ANSWERS: Sequence[Rule] = (
    # What a policy, the user and the documented headers say
    take_known,
    take_mapped,
    take_described,
    read_numbered_orders,
    take_battle_systems,
    take_option_columns,
    set_speakers_aside,
    set_references_aside,
    # Verdicts and labels
    spell_out_initials,
    name_people,
    partial(take_criteria, lay_out=partial(apply, _OF_ONE_CRITERION)),
    take_people,
    take_judges,
    take_second_orders,
    take_label,
    _notice_verdicts,
    # Who speaks in a row, and of which item
    take_speakers,
    take_model,
    take_unnamed_gold,
    name_models,
    give_second_orders,
    take_companions,
    take_criterion,
    release_trials,
    _refuse_totals,
    take_own_id,
    ask_about_swaps,
    part_repeated_ids,
    # All else
    take_texts,
    settle_order_of_pairs,
    _keep_the_rest,
    name_known_criterion,
)

_OF_QUESTIONS: Sequence[Rule] = (
    take_mapped,
    take_described,
    take_battle_systems,
    take_option_columns,
    take_labelled_criteria,
    take_people,
    take_golds_of_questions,
    take_criterion,
    _keep_the_rest,
)


def lay_out(sheet: Sheet, settings: Settings, is_questions: bool) -> Draft:
    draft = Draft(sheet, profile(sheet, sheet.columns), settings, is_questions)
    apply(_OF_QUESTIONS if is_questions else _OF_ANSWERS, draft)
    return draft
