"""Puts drawn questions and answers into words, a whole column at a time."""

import re
import string
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.simulate import world
from panelaudit.simulate.mechanism import Ints, TaskTruth, block_stream
from panelaudit.simulate.settings import Settings

Texts = Any  # an Arrow array of strings


def join(*parts: Texts | str) -> Texts:
    """Joins the parts row by row. The result is null where any part is null."""
    return pc.binary_join_element_wise(*parts, "")


def pick(texts: Sequence[str], index: Ints) -> Texts:
    return pa.array(texts, pa.string()).take(index)


@cache
def _values() -> Texts:
    """Lists every value's text, ordered by topic, value and spelling."""
    return pa.array([text for t in world.TOPICS for i in range(world.N_VALUES) for text in t.spellings(i)])


def _fill(templates: Sequence[str], which: Ints, subject: Texts, value: Texts) -> Texts:
    """Each row's template, filled in. A template names `{subject}` and `{value}` at most once each."""
    pieces = [[*re.split(r"\{(\w+)\}", template), "", "", "", ""][:5] for template in templates]
    parts = []
    for position, column in enumerate(zip(*pieces, strict=True)):
        if position % 2 == 0:
            parts.append(pick(column, which))
        elif any(column):
            slot = np.array([("", "subject", "value").index(name) for name in column], np.int8)
            parts.append(pc.choose(slot[which], "", subject, value))
    return join(*parts)


class Wording:
    """The words of one block. Its methods take `row`, the place of each question in the block."""

    def __init__(self, settings: Settings, block: TaskTruth) -> None:
        self._block, self._is_varied = block, settings.varied_phrasing
        first, source = int(block.number[0]), block.task.twin_of or block.task.task_class
        self._rng = block_stream(settings, block.task.task_class, first, "phrasing")
        facts = block_stream(settings, source, first, "facts")
        self._true_value, self._step = facts.integers(1, world.N_VALUES, (len(block.number), 2)).T
        code = block.number + block_stream(settings, source, 0, "subjects").integers(world.N_SUBJECT_WORDS**2)
        high, low = np.divmod(code, world.N_SUBJECT_WORDS)
        words = world.subject_words()
        self._subject = join(pick(words, low), " ", pick(words, (high + 31 * low) % len(words)))

    def questions(self) -> Texts:
        return _fill([topic.question for topic in world.TOPICS], self._block.category, self._subject, "")

    def value(self, row: Ints, answer: Ints, spelling: Ints | int = 0) -> Texts:
        """An option's or a candidate's text. The true answer's is the same in a question and its twin."""
        distance = answer.astype(np.int64) - self._block.true_answer[row]
        value = (self._true_value[row] + distance * self._step[row]) % world.N_VALUES
        topic = self._block.category[row].astype(np.int64)
        return _values().take((topic * world.N_VALUES + value) * world.N_SPELLINGS + spelling)

    def plain(self, row: Ints, answer: Ints) -> Texts:
        """Writes answers in the way that a gold label is written."""
        return (
            pick(list(string.ascii_uppercase), answer)
            if self._block.task.n_options
            else self.value(row, answer)
        )

    def spoken(self, row: Ints, answer: Ints) -> Texts:
        """Writes answers in the way that a model would say them."""
        if not self._is_varied:
            return self.plain(row, answer)
        if self._block.task.n_options:
            which = self._rng.integers(len(world.CHOICE_PHRASINGS), size=len(row))
            return _fill(world.CHOICE_PHRASINGS, which, "", self.plain(row, answer))
        templates = [template for topic in world.TOPICS for template in world.open_phrasings(topic)]
        per_topic = len(templates) // len(world.TOPICS)
        which = self._rng.integers(per_topic, size=len(row)) + per_topic * self._block.category[row]
        value = self.value(row, answer, self._rng.integers(world.N_SPELLINGS, size=len(row)))
        return _fill(templates, which, self._subject.take(row), value)

    def refusals(self, n: int) -> Texts:
        return pick(world.REFUSALS, self._rng.integers(len(world.REFUSALS), size=n))
