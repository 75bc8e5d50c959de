"""Finds the columns that may be judges' or models', since their values match the labels' or each other's."""

import re
from collections.abc import Sequence

from panelaudit.files.tables.headers import (
    ANSWER_FIELDS,
    CRITERIA,
    INDEX,
    MODEL_LABELS,
    NAMES,
    REPLIES,
    SCORES,
)
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.people import is_human, shows_as_judge
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.rules.judging import given_scores
from panelaudit.rules.labels import one_spelling

_FEW_ROWS = 20
_SCORES_READ = 100
_OF_ANSWERS = {header for name in ANSWER_FIELDS[2:] for header in NAMES[name]} | {*MODEL_LABELS, *CRITERIA}
_UNNAMED = re.compile(r"(?:column|unnamed)_\d+")
_TEXTS = {
    *(names.NOTES | names.EXPLANATIONS),
    *(*names.REFERENCES, "question", "input", "text", "incorrect", "wrong", "distractors"),
}
_GENERIC_WORDS = {
    *(names.VALUES | names.EXPLANATIONS),
    *(*names.OUTPUTS, "judge", "llm", "model", "predicted", "pred", "correct"),
}


def answer_headers(draft: Draft) -> tuple[str, ...]:
    """Lists the headers that may hold answers, likeliest first.

    If there are labels, `answer` comes early, unless the table has judges: then it holds what they judged.
    """
    is_judged = any(column.is_verdict_named or column.header == "rater" for column in draft.columns)
    scores = SCORES if draft.settings.has_scores else ()
    first = ("answer",) if draft.labels and not is_judged else ()
    last = ("grade",) if any(map(is_human, draft.labels)) or is_judged else ()
    return (*scores, *first, *NAMES["answer"], *REPLIES, "label", *SCORES, *last)


def owner_of(column: Column) -> tuple[str, ...]:
    """The words of a name that say whose column it is. There are none in `judge_score` or `verdict`."""
    return tuple(word for word in column.words if word not in _GENERIC_WORDS)


def has_namesake(column: Column, others: Sequence[Column]) -> bool:
    return any(other is not column and owner_of(other) == owner_of(column) for other in others)


def may_answer(column: Column, draft: Draft) -> bool:
    header = column.header
    if column.name == INDEX or header.endswith("_id") or _UNNAMED.fullmatch(header):
        return False
    # A documented header, such as `grader`, loses its meaning where the values are plainly verdicts.
    if header in _OF_ANSWERS and not (column.says(names.ROLES) and column.is_two_sided):
        return False
    if column.words[-1:] == ["status"] and (
        len(column.counts) < 2 or "ok" in column.keys or "success" in column.keys
    ):
        return False
    is_error_named = names.failure_field([word for word in column.words if word not in names.JUDGES])
    if is_error_named and not (column.is_two_sided or column.share_in(draft.labels)):
        return False
    if column.is_measure or column.lists or column.says(names.COMPARISONS):
        return False
    if names.split_part(column.label)[1] == "confidence" or _holds_systems(column, draft):
        return False
    is_text = column.is_wordy or not column.is_verdicts
    return not (is_text and column.says(_TEXTS)) or _holds_model_answers(column, draft)


def _holds_systems(column: Column, draft: Draft) -> bool:
    """Whether the column names the systems that were compared.

    A column such as `model_a` is one if another column's verdicts use its name as a value.
    """
    naming = [other for other in draft.columns if other.is_few and one_spelling(column.label) in other.keys]
    if naming and column not in naming and not column.share_in(naming) and not column.scores:
        return True
    return (
        column.is_few and all(map(names.names_a_model, column.values)) and not column.share_in(draft.labels)
    )


def _holds_model_answers(column: Column, draft: Draft) -> bool:
    """Whether the column holds a model's answers, despite a word like "reasoning" in its name.

    `grok-reasoning` is a model, but `gpt_reasoning` beside `gpt` is that model's explanation.
    """
    is_named = names.names_a_model(column.label) and not column.says(names.NOTES)
    return is_named and not has_namesake(column, draft.columns)


def fitting(candidates: Sequence[Column], labels: Sequence[Column], draft: Draft) -> list[Column]:
    labels = [label for label in labels if label.counts]
    if scale := draft.settings.scale:
        return [
            each
            for each in candidates
            if _gives_scores(each, scale) or (each.is_judge_named and each.is_wordy)
        ]
    if not all(label.is_few for label in labels):
        return [each for each in candidates if _gives_open_answers(each, [*labels, *candidates], draft)]
    found = [each for each in candidates if _is_scored(each, draft) or _gives_labels(each, labels)]
    if labels and found:
        return found
    # There are no labels yet, or they are spelled in another way than the verdicts.
    few = [each for each in candidates if each.is_few]
    verdicts = [
        each
        for each in few
        if each.is_judge_named
        or each.share_in(few) >= 0.5
        or (labels and each.is_two_sided)
        or (not labels and _is_a_lone_judge(each, draft))
    ]
    found = [each for each in candidates if each in verdicts or each in found]
    return found or [each for each in candidates if _gives_open_answers(each, candidates, draft)]


def _is_a_lone_judge(column: Column, draft: Draft) -> bool:
    """Whether the column looks like a judge's even though no other column shares its values."""
    says_pass_or_fail = {text.lower() for text in column.values} == {"pass", "fail"}
    names_a_quality = column.is_two_sided and column.says(names.QUALITIES)
    return says_pass_or_fail or names_a_quality or shows_as_judge(column, draft)


def _is_scored(column: Column, draft: Draft) -> bool:
    is_named = column.is_judge_named or column.says(names.SCORES) or (draft.is_criterion and column.is_graded)
    return bool(column.scores) and (is_named or draft.settings.pass_at is not None)


def _gives_labels(column: Column, labels: Sequence[Column]) -> bool:
    if labels and not column.scores and all(label.is_graded for label in labels) and column.is_two_sided:
        return False  # TRUE is no score of 1.
    if column.share_in(labels) >= (0.8 if column.scores else 0.5):
        return True
    if not (column.is_wordy and column.mentioning(labels) >= 0.8):
        return False
    return column.is_judge_named or any(column.quoting(label) >= 0.4 for label in labels)


def _gives_open_answers(column: Column, others: Sequence[Column], draft: Draft) -> bool:
    if column.is_two_sided:
        return any(column.share_in([label]) >= 0.5 for label in draft.labels)
    if column.is_judge_named or (draft.sheet.n_rows < _FEW_ROWS and not draft.find(answer_headers(draft))):
        return True
    if any(column.agreement(other) for other in others if other is not column):
        return True
    return any(column.quoting(label) >= 0.3 for label in draft.labels)


def _gives_scores(column: Column, scale: Sequence[float]) -> bool:
    texts = dict(column.values.most_common(_SCORES_READ))
    scores = given_scores([(text, scale) for text in texts])
    return 2 * sum(n for n, score in zip(texts.values(), scores, strict=True) if score) > sum(texts.values())
