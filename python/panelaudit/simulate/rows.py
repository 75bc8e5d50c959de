"""The JSON lines of one block of questions, for each file of a collection."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.simulate import world
from panelaudit.simulate.mechanism import ARMS, NO_ANSWER, Ints, Outcome, TaskTruth
from panelaudit.simulate.settings import Settings
from panelaudit.simulate.wording import Texts, Wording, join, pick
from panelaudit.stats.resampling import Flags

_GRADES = ("incorrect", "correct", "refused")


def _lines(**fields: Texts | str | None) -> Texts:
    """Builds JSON lines from columns of JSON values. A null omits its field, so the first may have none."""
    members = [
        join(f'{", " if position else "{"}"{name}": ', values)
        for position, (name, values) in enumerate(fields.items())
        if values is not None
    ]
    return pc.binary_join_element_wise(*members, "}\n", "", null_handling="replace")


def _quoted(texts: Texts) -> Texts:
    return join('"', texts, '"')


def _one_of(names: Sequence[str], index: Ints) -> Texts:
    return pick([json.dumps(name) for name in names], index)


def _where(keep: Flags, values: Texts | str) -> Texts:
    return pc.if_else(keep, values, pa.scalar(None, pa.string())) if keep.any() else None


class BlockRows:
    def __init__(self, settings: Settings, block: TaskTruth) -> None:
        self._settings, self._block, self._words = settings, block, Wording(settings, block)
        self._ids = pa.array([json.dumps(question_id) for question_id in block.question_ids])

    def files(self) -> Iterator[tuple[str, Texts]]:
        yield "questions.jsonl", self._questions()
        yield "answers/answers.jsonl", self._answers()
        yield "exposures/exposures.jsonl", self._exposures()
        yield "reviews/grades.jsonl", self._grade_reviews()
        yield "reviews/gold.jsonl", self._gold_reviews()

    def _key(self, row: Ints, column: Ints) -> dict[str, Texts]:
        return {"question_id": self._ids.take(row), "model": _one_of(self._block.models, column)}

    def _confidences(self, stated: Ints) -> Texts:
        return pa.array(stated, mask=stated < 0).cast(pa.string()) if self._settings.confidences else None

    def _questions(self) -> Texts:
        block, task = self._block, self._block.task
        row = np.arange(len(block.number))
        options = [_quoted(self._words.value(row, np.full_like(row, i))) for i in range(task.n_options or 0)]
        source = task.twin_of or task.task_class
        n_twins = sum(other.n_questions for other in self._settings.tasks if other.twin_of == source)
        twin_ids = pa.array([json.dumps(f"twin-{source}-{number + 1}") for number in block.number.tolist()])
        difficulty = pa.array(block.difficulty.round(4)).cast(pa.string())
        return _lines(
            question_id=self._ids,
            task_class=json.dumps(task.task_class),
            category=_one_of([topic.category for topic in world.TOPICS], block.category),
            question=_quoted(self._words.questions()),
            options=join("[", pc.binary_join_element_wise(*options, ", "), "]") if options else None,
            gold=_where(block.is_labelled, _quoted(self._words.plain(row, block.gold))),
            difficulty=difficulty if self._settings.supplied_difficulty else None,
            twin_id=_where(block.number < n_twins, twin_ids),
        )

    def _answers(self) -> Texts:
        block = self._block
        row, column = cells = np.nonzero(block.outcome != Outcome.MISSING)
        outcome, is_supplied = block.outcome[cells], block.is_grade_supplied[cells]
        is_refused = outcome == Outcome.REFUSED
        text = self._words.spoken(row, np.maximum(block.answer[cells], 0))
        if is_refused.any():
            text = pc.if_else(is_refused, self._words.refusals(len(row)), text)
        grade = np.where(
            is_refused, _GRADES.index("refused"), (block.is_correct ^ block.is_grade_mistaken)[cells]
        )
        return _lines(
            **self._key(row, column),
            answer=pc.if_else(outcome <= Outcome.REFUSED, _quoted(text), "null"),
            grade=_where(is_supplied, _one_of(_GRADES, grade)),
            grader=_where(is_supplied, '"model"'),
            confidence=self._confidences(np.where(outcome == Outcome.ANSWERED, block.confidence[cells], -1)),
            status=_where(outcome == Outcome.ERROR, '"error"'),
        )

    def _exposures(self) -> Texts:
        block = self._block
        row, column, arm = cells = np.nonzero(block.shown != NO_ANSWER)
        return _lines(
            **self._key(row, column),
            arm=_one_of(ARMS, arm),
            shown=_quoted(self._words.plain(row, block.shown[cells])),
            answer=_quoted(self._words.spoken(row, block.second_answer[cells])),
            confidence=self._confidences(block.second_confidence[cells]),
        )

    def _grade_reviews(self) -> Texts:
        row, column = cells = np.nonzero(self._block.is_grade_reviewed)
        return _lines(
            **self._key(row, column),
            grade=_one_of(_GRADES, self._block.is_correct[cells].astype(np.int8)),
            reviewer='"simulated-second-grader"',
            grader='"model"',
        )

    def _gold_reviews(self) -> Texts:
        block = self._block
        row = np.flatnonzero(block.is_gold_reviewed)
        is_wrong = (block.gold != block.true_answer)[row]
        # The reviewer can correct two wrong labels in three, and only doubts the third.
        is_corrected = is_wrong & (block.number[row] % 3 > 0)
        return _lines(
            question_id=self._ids.take(row),
            gold_status=_one_of(("ok", "disputed", "wrong"), is_wrong.astype(np.int8) + is_corrected),
            gold=_where(is_corrected, _quoted(self._words.plain(row, block.true_answer[row]))),
            reviewer='"simulated-gold-checker"',
            grader='"model"',
        )
