"""Finds the columns that say whose row it is: a judge's, a person's, or that of a model being judged."""

from collections.abc import Sequence

from panelaudit.errors import Hint
from panelaudit.files.tables.headers import BATTLE_FIELDS, NAMES, REPLIES, SCORES
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.people import is_human, is_truth
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.importers.lay_out.columns.repeats import Rows, compare_rows, judged_texts, parting_columns

_PEOPLE = NAMES["rater"]
_JUDGES = tuple(header for header in NAMES["model"] if header.startswith(("judge", "evaluat", "grader")))
_MODELS = tuple(header for header in NAMES["model"] if header not in (*_JUDGES, *_PEOPLE))
_SAID = (*NAMES["answer"], *SCORES, "grade")


def set_speakers_aside(draft: Draft) -> None:
    """Sets aside columns of names, since a column `judge` may hold judges' names or one judge's verdicts."""
    speakers = draft.find((*_JUDGES, *_MODELS, *_PEOPLE), lambda column: _holds_names(column, draft))
    draft.passed_over |= {column.name for column in speakers}


def take_speakers(draft: Draft) -> None:
    judge, model, person = (_speaker(draft, headers) for headers in (_JUDGES, _MODELS, _PEOPLE))
    if judge and _has_one_answer(draft) and (len(judge.counts) > 1 or not _is_judge_named_after_model(draft)):
        draft.give("model", [judge])
    if person and _gives_the_labels(person, draft, has_other_speaker=bool(judge or model)):
        if _has_rows_of_people(person, draft):
            draft.give("rater", [person])
    elif person and _has_one_answer(draft) and not model:
        draft.give("model", [person])


def take_model(draft: Draft) -> None:
    """Decides whether a column `model` names the models that answer or the systems that were judged."""
    if model := _speaker(draft, _MODELS):
        is_settled = draft.layout.column("model") or not _has_one_answer(draft)
        if is_settled or _is_judge_named_after_model(draft) or _names_systems(model, draft):
            draft.give("system", draft.find(("system",), is_a_name) or [model])
        elif len(model.counts) > 1 or not _is_judge_anonymous(draft):
            draft.give("model", [model])
    if draft.layout.column("model") and len(draft.judges) > 1:
        draft.judges = [draft.one_of("answer", draft.judges)]
    draft.take("system", ("system",))


def is_a_name(column: Column) -> bool:
    return not (column.is_wordy or column.is_two_sided)


def _speaker(draft: Draft, headers: tuple[str, ...]) -> Column | None:
    return next(iter(draft.find(headers, lambda column: column.name in draft.passed_over)), None)


def _holds_names(column: Column, draft: Draft) -> bool:
    if len(column.words) > 1:
        return True
    if not column.is_verdicts:
        return column.share_in(each for each in draft.columns if is_human(each) or is_truth(each)) < 0.5
    if column.header in _MODELS and draft.find((*_SAID, *REPLIES)):
        return True
    if column.header in _JUDGES and _is_the_only_verdict(column, draft):
        return False
    rivals = draft.of(*BATTLE_FIELDS)  # A judge may well be one of the systems that it compares.
    others = [other for other in draft.columns if other.header not in NAMES["model"] and other not in rivals]
    is_unlike_others = not column.is_two_sided and column.share_in(others) < 0.5
    if not (column.scores or all(len(text) == 1 for text in column.values)):
        return is_unlike_others
    # Numbers and letters may be verdicts or names. They are names if the verdicts stand elsewhere.
    if column.header in _PEOPLE:
        return bool(draft.find((*_SAID, "label"))) or any(map(is_human, others))
    if column.scores:
        return bool(draft.find((*_SAID, "label")))
    return bool(draft.find(_SAID)) or (column.header in _MODELS and is_unlike_others)


def _is_the_only_verdict(column: Column, draft: Draft) -> bool:
    """Whether a column `judge` holds verdicts. Names would come with a verdict column and repeated items."""
    if (
        len(column.counts) < 2
        or any(map(names.names_a_model, column.counts))
        or draft.find((*_SAID, "label"))
    ):
        return False
    return bool(draft.identity) and not draft.repeats(draft.identity)


def _has_one_answer(draft: Draft) -> bool:
    """Whether a row has only one judge's column, for each criterion if there are several."""
    parts = draft.layout.criteria.values()
    return len(draft.judges) < 2 and all(len(part.answer_columns()) < 2 for part in parts)


def _is_judge_named_after_model(draft: Draft) -> bool:
    return any(names.names_a_model(column.label) for column in draft.judges)


def _is_judge_anonymous(draft: Draft) -> bool:
    """Whether the verdicts have a generic name like `judge`, so that a lone `model` may be the judged one."""
    return any(column.says(names.ROLES) and column.header not in _SAID for column in draft.judges)


def _gives_the_labels(person: Column, draft: Draft, has_other_speaker: bool) -> bool:
    """Whether a column such as `rater` names who gave the row's label, rather than who gave its answer."""
    if not draft.all_labels:
        return False
    if has_other_speaker or draft.layout.criteria or not _has_one_answer(draft):
        return True
    if any(column.is_judge_named or column.is_verdict_named for column in draft.judges):
        return True
    return any(map(is_human, draft.labels)) and bool(draft.identity) and len(person.counts) > 1


def _has_rows_of_people(person: Column, draft: Draft) -> bool:
    """Whether an item has a row for each rater. If it has only one row, its label is simply the gold."""
    if draft.sheet.table.parts or (draft.layout.column("model") and not all(person.sample)):
        return True
    parts = [] if draft.identity else parting_columns(draft, [*draft.row_key, person.name])
    key = [*draft.row_key, *(column.name for column in parts)]
    if not (draft.identity or parts):
        return False
    # If people split the items among them, their rows are different items, and the judge's verdicts will
    # differ between the rows.
    return draft.repeats(key) and (
        bool(draft.identity) or compare_rows(draft, draft.all_verdicts, key) is Rows.ALIKE
    )


def _names_systems(model: Column, draft: Draft) -> bool:
    if len(model.counts) < 2 or model.counts.keys() & set(draft.settings.expected_models):
        return False
    if "model" in draft.layout.fields or draft.sheet.table.parts:
        return not draft.sheet.table.parts
    verdicts = [column for column in draft.all_verdicts if column.is_verdicts]
    is_judged = any(
        column.is_verdict_named
        or (column.is_judge_named and not column.header.startswith(("pred", "model_")))
        for column in verdicts
    )
    if not (is_judged or (verdicts and any(map(is_human, draft.all_labels)))):
        return False
    parts = parting_columns(draft, [*draft.row_key, model.name])
    key = [*draft.row_key, *(column.name for column in parts)]
    has_role = any(column.says(names.ROLES) for column in verdicts) or bool(draft.layout.criteria)
    if not (key and draft.repeats(key)):
        return has_role or bool(judged_texts(draft)) or not draft.identity
    rows = compare_rows(draft, [*draft.all_labels, *judged_texts(draft)], key)
    if (
        rows is Rows.ALIKE
        and draft.all_labels
        and all(_is_patchy(each, key, draft) for each in draft.all_labels)
    ):
        rows = compare_rows(draft, judged_texts(draft), key)
    if rows is Rows.NEARLY_ALIKE or (rows is Rows.UNKNOWN and _may_be_systems(has_role, key, draft)):
        readings = [
            Hint("if it names those who were judged", map={"model": "", "system": model.name}),
            Hint("if it names the judges", map={"model": model.name}),
        ]
        raise draft.ambiguity(f"the rows of one item differ in {model.name}", readings)
    return rows is Rows.DIFFERENT


def _is_patchy(label: Column, key: Sequence[str], draft: Draft) -> bool:
    """Whether an item that has a label mostly has it in only one of its rows."""
    n_repeats, _ = draft.sheet.count_repeats(label.name, key)
    share_of_rows = 1 - draft.sheet.n_distinct(key) / draft.sheet.n_rows
    return n_repeats < 0.5 * share_of_rows * label.counts.total()


def _may_be_systems(has_role: bool, key: Sequence[str], draft: Draft) -> bool:
    """Whether the models may be judged systems, when there are too few labels to tell.

    Judges of the same output would at least tend to agree.
    """
    if has_role or not draft.all_labels:
        return has_role
    verdict = draft.all_verdicts[0]
    n_repeats, n_differing = draft.sheet.count_repeats(verdict.name, key)
    return n_differing >= max(10, 0.5 * n_repeats * verdict.variety)
