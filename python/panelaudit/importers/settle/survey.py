"""Counts the commonest answers and golds of each task class."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from panelaudit import limits
from panelaudit.files.cells import VERDICT_PAIRS, is_nothing, number, plain_label
from panelaudit.importers.records import LETTERS
from panelaudit.importers.scratch import Scratch, step
from panelaudit.rules.coder import read_labels
from panelaudit.rules.labels import (
    FEW_LABELS,
    ITEMS_PER_CLASS,
    VERDICT_WORDS,
    Key,
    is_no_label,
    label_key,
    one_spelling,
    score_in,
)

_MAX_SPELLINGS = 3 * limits.MAX_OPTIONS  # Only the commonest answers and golds are looked at.
_SAMPLED_REPLIES = 200
_MAX_LABEL_LENGTH = 60
_MORE_THAN_A_LABEL = re.compile(r"(?:\S+\s+){3}\S|\w[*_\]]*(?:[:：\n]|[.,;!] | ?—| [-–] )\W*\w|[{]|</")


@dataclass
class Survey:
    golds: Counter[str] = field(default_factory=Counter)
    # These are texts such as `NA` that stand in the place of a gold.
    non_golds: Counter[str] = field(default_factory=Counter)
    answers: Counter[str] = field(default_factory=Counter)
    # For each label, this is the most items on which any one model gives it.
    recurrences: Counter[Key] = field(default_factory=Counter)
    ratings: Counter[str] = field(default_factory=Counter)
    n_answers: int = 0
    n_questions: int = 0
    has_gold_lists: bool = False

    def share(self, keys: Collection[Key]) -> float:
        """Returns the share of the answers that are one of `keys`, not counting those that give no label."""
        n_labels = sum(n for text, n in self.answers.items() if label_key(text) in keys)
        n_missing = sum(
            n for text, n in self.answers.items() if label_key(text) not in keys and is_no_label(text)
        )
        return n_labels / max(1, self.n_answers - n_missing) if self.n_answers else 1

    @property
    def gold_keys(self) -> set[Key]:
        return set(map(label_key, self.golds))

    @property
    def do_golds_recur(self) -> bool:
        n_classes = len(self.gold_keys)
        return 1 < n_classes <= min(limits.MAX_OPTIONS, self.golds.total() / ITEMS_PER_CLASS)

    def said(self) -> set[str]:
        return {one_spelling(text) for text in (*self.golds, *self.answers)}


def take_surveys(database: Scratch) -> dict[str, Survey]:
    surveys: dict[str, Survey] = defaultdict(Survey)
    for task_class, gold, n in database.rows(step("said_golds")):
        survey, accepted = surveys[task_class], json.loads(gold)
        survey.has_gold_lists |= len(accepted) > 1
        counts = survey.non_golds if is_nothing(accepted[0]) else survey.golds
        if len(counts) < _MAX_SPELLINGS:
            counts[accepted[0]] += n
    for task_class, text, n in database.rows(step("said_ratings")):
        if len(surveys[task_class].ratings) < _MAX_SPELLINGS and not is_nothing(text):
            surveys[task_class].ratings[text] = n
    _count_answers(database, surveys)
    return surveys


def _count_answers(database: Scratch, surveys: dict[str, Survey]) -> None:
    short = database.rows(step("short_texts"), max_length=_MAX_LABEL_LENGTH)
    database.fill("short_replies", (row for row in short if _is_reply(row.text)))
    database.build("sorted_texts", max_length=_MAX_LABEL_LENGTH)
    said: dict[str, Counter[str]] = defaultdict(Counter)
    for task_class, text, n, n_all, n_items in database.rows(step("commonest_texts"), most=_MAX_SPELLINGS):
        surveys[task_class].recurrences[label_key(text)] += n_items
        surveys[task_class].n_answers, said[task_class][text] = n_all, n
    is_sampled = False
    for task_class, n_replies, has_terse_model in database.rows(step("classes_with_replies")):
        survey = surveys[task_class]
        if len(survey.gold_keys) > FEW_LABELS and not survey.do_golds_recur:
            survey.n_answers += n_replies
            continue
        if not is_sampled:
            database.build("sampled_replies", max_length=_MAX_LABEL_LENGTH, most=_SAMPLED_REPLIES)
            is_sampled = True
        replies = list(
            database.rows(
                "select text from sampled_replies where task_class = $name order by turn", name=task_class
            )
        )
        words = [text for text in (*survey.golds, *said[task_class]) if number(text) is None]
        golds = [
            re.compile(rf"\b{re.escape(gold)}\b", re.I) for gold in survey.golds if number(gold) is None
        ][: 2 * FEW_LABELS]
        n_two_sided = sum(sum(bool(gold.search(text)) for gold in golds) > 1 for (text,) in replies)
        # Long replies do not rule out labels if another judge answers with bare labels, or if the replies
        # often mention more than one gold.
        is_labelled = has_terse_model or n_two_sided > len(replies) / 5
        ignores_prose = is_labelled and len(words) > len(survey.golds | said[task_class]) / 2
        weight = n_replies / len(replies)
        for verdict, n in Counter(
            _verdicts([text for (text,) in replies], words[: max(2 * FEW_LABELS, len(survey.golds))])
        ).items():
            if not (ignores_prose and _is_reply(verdict)):
                said[task_class][verdict] += round(n * weight)
                survey.n_answers += round(n * weight)
                survey.recurrences[label_key(verdict)] = max(n, survey.recurrences[label_key(verdict)])
    for task_class, counts in said.items():
        surveys[task_class].answers = Counter(dict(counts.most_common(_MAX_SPELLINGS)))


def _is_reply(text: str) -> bool:
    """Whether a text is more than a label or a score."""
    return len(text) > _MAX_LABEL_LENGTH or (bool(_MORE_THAN_A_LABEL.search(text)) and score_in(text) is None)


def _verdicts(replies: list[str], words: list[str]) -> Iterator[str]:
    """The label that each reply states, or else its beginning."""
    letters = LETTERS[:FEW_LABELS]
    known = (
        *words[: limits.MAX_OPTIONS - 100],
        *sorted(VERDICT_WORDS),
        *(word for pair in VERDICT_PAIRS[:6] for word in pair),
    )
    labels = {plain_label(word): word for word in reversed(known) if len(word) > 1}
    for reply, (label, taken) in zip(
        replies, read_labels(replies, [*letters, *labels.values()], len(letters)), strict=True
    ):
        is_word = taken and not _is_reply(taken) and not re.search(r"\d", taken)
        yield (taken if is_word and plain_label(taken or "") not in labels else label) or reply[:100]
