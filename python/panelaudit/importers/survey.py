"""Counts the commonest answers and golds of each task class."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from panelaudit.files.cells import VERDICT_PAIRS, is_nothing, number, plain_label
from panelaudit.importers.records import LETTERS
from panelaudit.importers.scratch import Scratch
from panelaudit.rules.coder import read_labels
from panelaudit.rules.labels import MAX_LABELS, VERDICT_WORDS, Key, label_key, one_spelling, score_in

_MAX_SPELLINGS = 200  # the commonest answers and golds, which are all that is looked at
_MAX_LABEL_LENGTH = 60
_MORE_THAN_A_LABEL = re.compile(r"(?:\S+\s+){3}\S|\w[*_\]]*(?:[:：\n]|[.,;!] | ?—| [-–] )\W*\w|[{]|</")
_FAILURES = {
    "error",
    "timeout",
    "invalid",
    "parse error",
    "parse_error",
    "#n/a",
    "#value",
    "<na>",
    "undefined",
}


@dataclass
class Survey:
    golds: Counter[str] = field(default_factory=Counter)
    non_golds: Counter[str] = field(default_factory=Counter)  # `NA` and its kin in the place of a gold
    answers: Counter[str] = field(default_factory=Counter)
    ratings: Counter[str] = field(default_factory=Counter)
    n_answers: int = 0
    n_questions: int = 0
    has_gold_lists: bool = False

    def share(self, keys: Collection[Key]) -> float:
        """Of the answers that say something."""
        n_labels = sum(n for text, n in self.answers.items() if label_key(text) in keys)
        n_missing = sum(
            n for text, n in self.answers.items() if label_key(text) not in keys and is_missing(text)
        )
        return n_labels / max(1, self.n_answers - n_missing) if self.n_answers else 1

    def said(self) -> set[str]:
        return {one_spelling(text) for text in (*self.golds, *self.answers)}


def is_missing(answer: str) -> bool:
    """Among labels, these stand for a verdict that was not given, and are never agreement."""
    return is_nothing(answer) or plain_label(answer) in _FAILURES


def count_what_is_said(database: Scratch) -> None:
    """Makes `said`: the answers that came with no options and no scale, by task class, model and text."""
    database.create(
        "said",
        """
        select task_class, model, text, is_error, count(*) as n, min(question) as question,
            bool_or(is_blank or question in (select question from ratings)) as is_judged
        from answers join asked using (question) join kinds using (kind)
        where is_bare and scale is null group by all
        """,
    )


def take_surveys(database: Scratch) -> dict[str, Survey]:
    surveys: dict[str, Survey] = defaultdict(Survey)
    for task_class, gold, n in database.rows("""
        select task_class, golds.gold, sum(n) from golds join kinds using (kind)
        where is_new or n_options is null or number != kind group by 1, 2 order by 3 desc, 2
    """):
        survey, accepted = surveys[task_class], json.loads(gold)
        survey.has_gold_lists |= len(accepted) > 1
        counts = survey.non_golds if is_nothing(accepted[0]) else survey.golds
        if len(counts) < _MAX_SPELLINGS:
            counts[accepted[0]] += n
    for task_class, text, n in database.rows("""
        select task_class, text, count(*) from ratings join asked using (question) join kinds using (kind)
        group by 1, 2 order by 3 desc, 2
    """):
        if len(surveys[task_class].ratings) < _MAX_SPELLINGS and not is_nothing(text):
            surveys[task_class].ratings[text] = n
    _count_answers(database, surveys)
    return surveys


def _count_answers(database: Scratch, surveys: dict[str, Survey]) -> None:
    # Three plain words are no reply, and a long text is one, so neither is looked at.
    short = database.rows(f"""
        select distinct text from said
        where length(text) <= {_MAX_LABEL_LENGTH}
            and not regexp_full_match(text, '[[:alnum:]]+( [[:alnum:]]+){{0,2}}')
    """)
    database.fill("replies", "text varchar", (row for row in short if _is_reply(row.text)))
    is_reply = f"(length(text) > {_MAX_LABEL_LENGTH} or text in (from replies))"
    said: dict[str, Counter[str]] = defaultdict(Counter)
    for task_class, text, n, n_all in database.rows(f"""
        select task_class, text, sum(n) as n_said, sum(n_said) over (partition by task_class)
        from said where not is_error and text is not null and not {is_reply} group by 1, 2
        qualify row_number() over (partition by task_class order by n_said desc, text) <= {_MAX_SPELLINGS}
        order by 3 desc, 2
    """):
        surveys[task_class].n_answers, said[task_class][text] = n_all, n
    is_sampled = False
    for task_class, n_replies, has_terse_model in database.rows(f"""
        select task_class, sum(n_replies), max(n_replies <= 0.2 * n_all) from (
            select task_class, coalesce(sum(n) filter ({is_reply}), 0) as n_replies, sum(n) as n_all
            from said where not is_error and text is not null group by task_class, model
        ) group by 1 having sum(n_replies) > 0
    """):
        survey = surveys[task_class]
        if len({label_key(gold) for gold in survey.golds}) > MAX_LABELS:
            survey.n_answers += n_replies
            continue
        if not is_sampled:
            _sample_replies(database, is_reply)
            is_sampled = True
        replies = list(
            database.rows("select text from sampled_replies where task_class = ? order by turn", [task_class])
        )
        words = [text for text in (*survey.golds, *said[task_class]) if number(text) is None]
        golds = [re.compile(rf"\b{re.escape(gold)}\b", re.I) for gold in survey.golds if gold in words]
        n_two_sided = sum(sum(bool(gold.search(text)) for gold in golds) > 1 for (text,) in replies)
        # A task has labels in spite of prose if another judge gives them bare, or if it names several.
        is_labelled = has_terse_model or n_two_sided > len(replies) / 5
        ignores_prose = is_labelled and len(words) > len(survey.golds | said[task_class]) / 2
        weight = n_replies / len(replies)
        for verdict, n in Counter(_verdicts([text for (text,) in replies], words)).items():
            if not (ignores_prose and _is_reply(verdict)):
                said[task_class][verdict] += round(n * weight)
                survey.n_answers += round(n * weight)
    for task_class, counts in said.items():
        surveys[task_class].answers = Counter(dict(counts.most_common(_MAX_SPELLINGS)))


def _sample_replies(database: Scratch, is_reply: str) -> None:
    database.create(
        "sampled_replies",
        f"""
        with sampled as (
            select position, task_class,
                row_number() over (partition by task_class order by scattered(place), place) as turn
            from (select position, row_number() over (order by position) as place from answers)
            join answers using (position) join asked using (question) join kinds using (kind)
            where is_bare and not is_error and {is_reply}
            qualify turn <= {_MAX_SPELLINGS}
        )
        select task_class, turn, text from sampled join answers using (position)
        """,
    )


def _is_reply(text: str) -> bool:
    """Whether a text is more than a label or a score."""
    return len(text) > _MAX_LABEL_LENGTH or (bool(_MORE_THAN_A_LABEL.search(text)) and score_in(text) is None)


def _verdicts(replies: list[str], words: list[str]) -> Iterator[str]:
    """The label that each reply states, or else its beginning."""
    letters = LETTERS[:MAX_LABELS]
    known = (
        *words[: 2 * MAX_LABELS],
        *sorted(VERDICT_WORDS),
        *(word for pair in VERDICT_PAIRS[:6] for word in pair),
    )
    labels = {plain_label(word): word for word in reversed(known) if len(word) > 1}
    for reply, (label, taken) in zip(
        replies, read_labels(replies, [*letters, *labels.values()], len(letters)), strict=True
    ):
        is_word = taken and not _is_reply(taken) and not re.search(r"\d", taken)
        yield (taken if is_word and plain_label(taken or "") not in labels else label) or reply[:100]
