"""Recognises a task class whose answers come from a small set of labels, and makes it a choice."""

import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from panelaudit.errors import DataError
from panelaudit.importers.cells import VERDICT_PAIRS, is_nothing, number, plain_label, truth
from panelaudit.importers.labels import (
    UNDECIDED,
    VERDICT_WORDS,
    Key,
    Labels,
    label_key,
    one_spelling,
    opening_word,
    score_in,
)
from panelaudit.importers.records import LETTERS, shorten
from panelaudit.importers.scales import check_scales
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally

MAX_LABELS = 12

_MAX_SPELLINGS = 200  # the commonest answers and golds, which are all that is looked at
_MIN_SHARE = 0.8  # of the answers that are labels
_MIN_QUESTIONS_PER_LABEL = 3
_MANY_GOLDS = 20  # enough to expect each label among them
_SIDES = {True, False}
_FAILURES = {"error", "timeout", "invalid", "parse error", "parse_error", "#n/a", "#value"}  # never agreement


@dataclass
class _Survey:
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


def find_labels(database: sqlite3.Connection, settings: Settings, tally: Tally) -> dict[str, Labels]:
    """The labels of each task class that has them. Its questions get them as their options."""
    found = {}
    surveys = _survey(database)
    has_sealed_answers = database.execute("select 1 from answers where run = 0").fetchone()
    for task_class, n_questions, n_bare, n_stored_bare, n_sets, options, n_options in database.execute(
        "select task_class, count(*), sum(n_options is null), sum(n_options is null and first_run = 0),"
        " count(distinct coalesce(options, n_options)), min(options), min(n_options)"
        " from questions group by task_class"
    ).fetchall():
        survey = surveys[task_class]
        survey.n_questions = n_questions
        if n_sets > 1 or settings.open_form or (n_stored_bare and has_sealed_answers):
            continue
        labels: Labels | None
        if n_sets:
            labels = _given_labels(json.loads(options or "[]"), n_options, survey, settings)
            labels = labels if not n_bare or _fit(labels, survey) else None
        else:
            labels = _choose_labels(survey, settings)
        if labels is None:
            for text, n in survey.non_golds.items():
                if n_bare and n > max(5, n_questions / 20):
                    tally.warn(f"the gold {text!r} is read as a right answer; for no gold, empty the cell", n)
            continue
        if labels.pass_at is not None:
            labels.gold_is_score = any(score_in(gold) not in (None, 0, 1) for gold in survey.golds)
            check_scales(database, task_class, labels.pass_at, survey.golds, tally)
        found[task_class] = labels
        database.execute(
            "update questions set options = ?, n_options = ? where task_class = ? and n_options is null",
            [None if labels.are_letters else json.dumps(labels.options), len(labels.options), task_class],
        )
        _tell(task_class, labels, survey, tally, is_new=not n_sets)
    return found


def _survey(database: sqlite3.Connection) -> dict[str, _Survey]:
    surveys: dict[str, _Survey] = defaultdict(_Survey)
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


def _given_labels(options: list[str], n_options: int, survey: _Survey, settings: Settings) -> Labels:
    """For a class whose choice questions all have the same options."""
    labels = Labels(options or list(LETTERS[:n_options]), _aliases(settings), are_letters=not options)
    if labels.spellings.keys() >= _SIDES:
        labels.pass_at = settings.pass_at
    elif settings.pass_at is not None and survey.answers:
        raise DataError(f"--pass-at gives pass or fail, but the options are {', '.join(labels.options)}")
    if labels.spellings.keys() == _SIDES and labels.pass_at is None:
        _refuse_scores(survey)
    return labels


def _fit(labels: Labels, survey: _Survey) -> bool:
    """Whether the class's questions that state no options have these too."""
    known = {*labels.spellings, *(label_key(letter) for letter in LETTERS[: len(labels.options)])}
    if labels.pass_at is not None:
        return True
    return all(label_key(gold) in known for gold in survey.golds) and survey.share(known) >= 0.5


def _aliases(settings: Settings) -> dict[Key, str]:
    return {label_key(spelling): names[0] for names in settings.labels for spelling in names}


def _choose_labels(survey: _Survey, settings: Settings) -> Labels | None:
    if settings.pass_at is not None:
        return Labels(VERDICT_PAIRS[0], pass_at=settings.pass_at)
    if settings.labels:
        return Labels(_in_place([names[0] for names in settings.labels]), _aliases(settings))
    golds = {label_key(gold) for gold in survey.golds}
    are_places = all(map(str.isdigit, survey.golds)) and survey.share(set(LETTERS.lower())) >= _MIN_SHARE
    if are_places or {label_key(text) for text in survey.answers if text.isalpha()} >= _SIDES:
        _refuse_strangers(survey, golds)
    if survey.has_gold_lists or len(golds) > MAX_LABELS:
        return None
    labels = _two_sides(survey, golds) or _letters(survey)
    if labels is None:
        return _small_set(survey, golds)
    _refuse_strangers(survey, golds)
    for text in survey.non_golds:
        if survey.share({label_key(text)}) and survey.n_answers:
            options = ",".join(labels.options)
            raise DataError(
                f"both golds and answers say {text!r}; give --labels {options} if it means that there is "
                f"none, or --labels {options},{text} if it is a verdict"
            )
    return labels


def _two_sides(survey: _Survey, golds: set[Key]) -> Labels | None:
    said = survey.said()
    pair = next((pair for pair in VERDICT_PAIRS if said & set(pair)), None)
    if not pair or not golds <= {*_SIDES, *UNDECIDED}:
        return None
    are_numbers = pair == ("1", "0")
    if golds >= _SIDES or (golds and not are_numbers):
        _refuse_scores(survey)
    if are_numbers and any(number(text) not in (None, 0, 1) for text in said):
        return None  # among other numbers, 1 and 0 are numbers
    if (golds >= _SIDES and not are_numbers) or survey.share({*_SIDES, *UNDECIDED}) >= _MIN_SHARE:
        return Labels([*pair, *(word for word in UNDECIDED if word in said)])
    return None


def _refuse_scores(survey: _Survey) -> None:
    scores = [text for text in survey.answers if score_in(text) not in (None, 0, 1)]
    if sum(survey.answers[text] for text in scores) > (1 - _MIN_SHARE) * survey.answers.total():
        raise DataError(
            f"the labels are verdicts, but the answers are scores such as {shorten(scores[0])}; say from "
            "which score it is a pass with --pass-at, or compare them as they are with --open-form"
        )


def _refuse_strangers(survey: _Survey, golds: set[Key]) -> None:
    """Answers from one set of labels and golds from another would all count as wrong."""
    words = [re.findall(r"\w+", text) for text in survey.answers]
    are_labels = 1 < len({label_key(text) for text in survey.answers}) <= MAX_LABELS
    is_met = survey.share(golds) or any(label_key(word) in golds for each in words for word in each)
    if len(golds) > 1 and are_labels and not is_met and all(len(each) <= 2 for each in words):
        gold, said = (", ".join(map(shorten, list(side)[:4])) for side in (survey.golds, survey.answers))
        raise DataError(
            f"the golds ({gold}) and the answers ({said}) have no label in common; "
            "pair them as in --labels safe=1,unsafe=0 or --labels A=0,B=1,C=2, name another column with "
            "--map gold=COLUMN or --map answer=COLUMN, or compare them as they are with --open-form"
        )


def _letters(survey: _Survey) -> Labels | None:
    letters, said = list(LETTERS[:MAX_LABELS].lower()), survey.said()
    known = {*letters, *UNDECIDED}
    if not (said & {"a", "b"} and {one_spelling(gold) for gold in survey.golds} <= known):
        return None
    if not survey.golds and survey.share(known) < _MIN_SHARE:
        return None
    options = list(LETTERS[: max(2, *(letters.index(text) + 1 for text in said if text in letters))])
    undecided = [word for word in UNDECIDED if word in said]
    if options[-1] == "C" and "tie" in said:
        raise DataError(
            "the verdicts say both C and tie; give --labels A,B,tie=C if C means a tie, "
            "or --labels A,B,C,tie if it is a third candidate"
        )
    return Labels([*options, *undecided], are_letters=not undecided)


def _small_set(survey: _Survey, golds: set[Key]) -> Labels | None:
    names: dict[Key, str] = {}
    for text in (*survey.golds, *survey.answers):
        plain = plain_label(text)
        # "Positive sentiment" is a wordy "positive", and no label of its own.
        words = re.sub("[,.:;]", " ", one_spelling(text)).split()
        is_denial = words[:1] in (["not"], ["non"], ["no"], ["partially"], ["partly"])
        is_wordy = not is_denial and any(f" {known} " in f" {' '.join(words)} " for known in names)
        is_label = 0 < len(plain.split()) <= 2 and not is_wordy and plain not in _FAILURES
        if text in survey.golds or is_label:
            names.setdefault(label_key(text), text if text.casefold() == plain else plain)
    if not 2 <= len(names) <= MAX_LABELS or survey.share(names) < _MIN_SHARE:
        return None
    # Numbers other than small whole ones are compared by value, which options are not.
    if any(len(name) > 40 or re.match(r"(?!(?:\d|10)$)\W?\d", name) for name in names.values()):
        return None
    are_verdicts = all(isinstance(key, bool) or key in VERDICT_WORDS for key in names)
    if not are_verdicts and survey.n_questions < _MIN_QUESTIONS_PER_LABEL * len(names):
        return None
    _refuse_strangers(survey, golds)
    spellings = _merge_denials(names, golds)
    options = sorted(set(spellings.values()), key=lambda name: (name == "10", name.casefold()))
    return Labels(_in_place(options), spellings)


def _merge_denials(names: dict[Key, str], golds: set[Key]) -> dict[Key, str]:
    """Beside `safe`, `not safe` and `unsafe` are one label, unless the golds tell them apart."""
    first: dict[Key, str] = {}
    merged = {}
    for key, name in names.items():
        match = re.fullmatch(r"(?:not |non ?|un|ir|in)(.+)", str(key))
        usual = first.setdefault(match[1], name) if match and match[1] in names else name
        merged[key] = name if key in golds else usual
    return merged


def _in_place(labels: list[str]) -> list[str]:
    """A label that is a letter stands at that letter's place, as a lone letter is read as a place."""
    letters = list(LETTERS[: len(labels)])
    own = {label.upper(): label for label in labels if label.upper() in letters}
    others = (label for label in labels if label.upper() not in letters)
    return [own.get(letter) or next(others) for letter in letters]


def _tell(task_class: str, labels: Labels, survey: _Survey, tally: Tally, is_new: bool) -> None:
    if labels.pass_at is not None:
        which = "an answer or a gold" if labels.gold_is_score else "an answer"
        tally.note(f"{which} of {labels.pass_at:g} or more is {labels.spellings[True]!r}")
    elif is_new:
        options = ", ".join(labels.options)
        tally.note(f"the task class {task_class!r} is a choice among {options} (--labels, --open-form)")
        if all(number(option) is not None for option in labels.options) and len(labels.options) > 2:
            tally.note("if these are scores, --pass-at turns them into pass and fail")
        given = {labels.of_answer(text) for text in survey.answers}
        for gold, n in survey.golds.items() if survey.n_answers > 100 and not labels.are_letters else ():
            if labels.of_gold(gold) not in given:
                tally.warn(f"no model ever answers {gold!r}, so all are wrong where it is the gold", n)
        right = {labels.of_gold(gold) for gold in survey.golds}
        for option in (
            labels.options if survey.golds.total() >= _MANY_GOLDS and not labels.are_letters else ()
        ):
            if option in given and option not in right:
                tally.warn(f"{option!r} is never the gold; if it spells another label, pair them (--labels)")
