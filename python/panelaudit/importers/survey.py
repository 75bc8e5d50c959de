"""Counts the commonest answers and golds of each task class."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from panelaudit.files.cells import is_nothing, truth
from panelaudit.importers.labels import (
    VERDICT_WORDS,
    Key,
    label_key,
    one_spelling,
    opening_word,
)

_MAX_SPELLINGS = 200  # the commonest answers and golds, which are all that is looked at


@dataclass
class Survey:
    golds: Counter[str] = field(default_factory=Counter)
    non_golds: Counter[str] = field(default_factory=Counter)  # `NA` and its kin in the place of a gold
    answers: Counter[str] = field(default_factory=Counter)
    n_answers: int = 0
    n_questions: int = 0
    has_gold_lists: bool = False

    def share(self, keys: Collection[Key]) -> float:
        n_labels = sum(n for text, n in self.answers.items() if label_key(text) in keys)
        return n_labels / self.n_answers if self.n_answers else 1

    def said(self) -> set[str]:
        return {one_spelling(text) for text in (*self.golds, *self.answers)}


def take_surveys(database: sqlite3.Connection) -> dict[str, Survey]:
    surveys: dict[str, Survey] = defaultdict(Survey)
    database.create_function("without_reasons", 1, _without_reasons, deterministic=True)
    for task_class, text, n in database.execute(
        "select task_class, without_reasons(said), sum(n) from ("
        " select task_class, substr(answers.text, 1, 100) as said, count(*) as n"
        " from answers join questions on question = number"
        " where is_bare and not is_error and answers.text is not null group by 1, 2"
        ") group by 1, 2 order by 3 desc, 2"
    ):
        survey = surveys[task_class]
        survey.n_answers += n
        if len(survey.answers) < _MAX_SPELLINGS:
            survey.answers[text] = n
    for task_class, gold, n in database.execute(
        "select task_class, golds.gold, count(*) from golds join questions on question = number"
        " where first_run > 0 or n_options is null or golds.place != questions.place"
        " group by 1, 2 order by 3 desc, 2"
    ):
        survey, accepted = surveys[task_class], json.loads(gold)
        survey.has_gold_lists |= len(accepted) > 1
        counts = survey.non_golds if is_nothing(accepted[0]) else survey.golds
        if len(counts) < _MAX_SPELLINGS:
            counts[accepted[0]] += n
    return surveys


def _without_reasons(text: str) -> str:
    word = opening_word(text)
    return word if word and (truth(word) is not None or word.lower() in VERDICT_WORDS) else text
