"""Relabels columns whose names make sense only beside other columns, for the sake of later rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from panelaudit.files.tables.headers import NAMES
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.people import are_alike, is_human, is_truth, topic_of
from panelaudit.importers.lay_out.columns.profile import Column

_INITIAL = re.compile(r"([hj])[\W_]+(\w.*)", re.I)
_INITIALS = {"h": "human", "j": "judge"}
_MAY_BE_LABELS = ("category", "difficulty")
_GRADER = re.compile(r"(?:grader|evaluator|assessor|marker|examiner)_?(?:\d+|[a-z])(?:_score|_label)?")


def spell_out_initials(draft: Draft) -> None:
    """Expands `h_` to `human_` and `j_` to `judge_`, if another column has the same topic."""
    verdicts = [column for column in draft.candidates() if column.is_verdicts]
    initialled = {column: found for column in verdicts if (found := _INITIAL.fullmatch(column.label))}
    topics = [initialled[column][2] if column in initialled else column.label for column in verdicts]
    for column, found in initialled.items():
        if topics.count(found[2]) > 1:
            _rename(draft, column, f"{_INITIALS[found[1].lower()]}_{found[2]}")


def name_people(draft: Draft) -> None:
    """Relabels as human the columns that must be people's labels, if no column's name says so."""
    described = [
        each for name in _MAY_BE_LABELS if name not in draft.settings.columns for each in draft.of(name)
    ]
    verdicts = [each for each in (*draft.candidates(), *described) if _holds_labels(each)]
    is_named = any(is_human(column) or is_truth(column) for column in verdicts)
    if is_named or draft.judges or draft.layout.fields.keys() & {"gold", "raters", "votes"}:
        return
    judges = [column for column in verdicts if column.is_judge_named]
    # Beside a judge's own column, a plain `rating` is that of the row's annotator.
    has_raters = bool(draft.find(NAMES["rater"], lambda column: column.name in draft.passed_over))
    # A judge's column that is often empty, such as the kind of a fault, is not its main verdict.
    most = max((judge.counts.total() for judge in judges), default=0)
    judges = [judge for judge in judges if judge.counts.total() >= 0.8 * most]
    for column in verdicts:
        alike = [judge for judge in judges if judge is not column and are_alike(judge, column)]
        is_raters = has_raters and bool(alike) and names.VALUES.issuperset(column.words)
        if is_raters or _is_numbered_grader(column, alike) or _is_bare_twin(column, alike):
            _rename(draft, column, f"human_{names.without(column.label, sorted(names.ROLES))}")
            draft.layout.release(column.name)


def twins(columns: Sequence[Column]) -> Iterator[tuple[Column, Column, tuple[str, ...]]]:
    """Yields each human column with the judge's column of the same topic, and that topic, such as `tone`."""

    def rest(column: Column, speaker: frozenset[str]) -> tuple[str, ...] | None:
        at = next((at for at, word in enumerate(column.words) if word in speaker), None)
        if at is None:
            return None
        return tuple(word for word in (*column.words[:at], *column.words[at + 1 :]) if word != "avg")

    judges = {rest(column, names.JUDGES): column for column in columns}
    for column in columns:
        if (topic := rest(column, names.PEOPLE)) and judges.get(topic) not in (None, column):
            yield column, judges[topic], topic


def _holds_labels(column: Column) -> bool:
    return column.is_verdicts and not column.is_measure


def _is_numbered_grader(column: Column, judges: list[Column]) -> bool:
    """Whether a column like `grader_1` is a person's, as it is when the judges have models' names."""
    return bool(_GRADER.fullmatch(column.header)) and any(names.names_a_model(each.label) for each in judges)


def _is_bare_twin(column: Column, judges: list[Column]) -> bool:
    """Whether the name is a judge's without the judge's part, as `sentiment` is beside `llm_sentiment`."""
    if column.is_judge_named or not topic_of(column) or column.says(names.SUMMARIES | names.FLAGS):
        return False
    return any(set(column.words) < set(judge.words) and not judge.is_wordy for judge in judges)


def _rename(draft: Draft, column: Column, label: str) -> None:
    draft.columns[draft.columns.index(column)] = replace(column, label=label)
