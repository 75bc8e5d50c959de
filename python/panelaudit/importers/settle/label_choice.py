"""Decides, from a survey of its answers and golds, which labels a task class has, if any."""

import re
from collections import Counter

from panelaudit.errors import DataError, Hint
from panelaudit.files.cells import VERDICT_PAIRS, number, plain_label
from panelaudit.importers.records import LETTERS
from panelaudit.importers.settings import Settings
from panelaudit.importers.settle.survey import Survey, is_missing
from panelaudit.rules.labels import (
    MAX_LABELS,
    UNDECIDED,
    VERDICT_WORDS,
    Key,
    Labels,
    label_key,
    one_spelling,
    score_in,
)
from panelaudit.wording import shorten

_MIN_SHARE = 0.8  # of the answers that are labels
_MIN_QUESTIONS_PER_LABEL = 3
_SIDES = {True, False}
_AS_THEY_ARE = Hint("to compare them as they are", open_form=True)


def given_labels(options: list[str], n_options: int, survey: Survey, settings: Settings) -> Labels:
    """For a class whose choice questions all have the same options."""
    labels = Labels(options or list(LETTERS[:n_options]), _aliases(settings), are_letters=not options)
    if labels.spellings.keys() >= _SIDES:
        labels.pass_at = settings.pass_at
    elif settings.pass_at is not None and survey.answers:
        raise DataError(
            f"a pass mark gives pass or fail, but the options are {', '.join(labels.options)}",
            hints=[Hint(pass_at=...)],
        )
    if labels.spellings.keys() == _SIDES and labels.pass_at is None:
        _refuse_scores(survey)
    return labels


def labels_fit(labels: Labels, survey: Survey) -> bool:
    """Whether the class's questions that state no options have these too."""
    known = {*labels.spellings, *(label_key(letter) for letter in LETTERS[: len(labels.options)])}
    if labels.pass_at is not None:
        return True
    return all(label_key(gold) in known for gold in survey.golds) and survey.share(known) >= 0.5


def _aliases(settings: Settings) -> dict[Key, str]:
    return {label_key(spelling): names[0] for names in settings.labels for spelling in names}


def choose_labels(survey: Survey, settings: Settings) -> Labels | None:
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
            hints = [
                Hint("if it means that there is none", labels=options),
                Hint("if it is a verdict", labels=f"{options},{text}"),
            ]
            raise DataError(f"both golds and answers say {text!r}", hints=hints)
    return labels


def with_raters_labels(labels: Labels, survey: Survey) -> Labels:
    """People may give a label that no model gives. Dropping those would leave the models' own as the gold."""
    options = list(labels.options)
    new = Counter({text: n for text, n in survey.ratings.items() if labels.of_gold(text) not in options})
    new = Counter({text: n for text, n in new.items() if text.upper() not in options})
    names = {label_key(text): one_spelling(text) for text in new if len(text.split()) <= 2}
    if not names or 2 * new.total() > survey.ratings.total() or len(options) + len(names) > MAX_LABELS:
        return labels
    return Labels(_in_place([*options, *names.values()]), labels.spellings)


def _two_sides(survey: Survey, golds: set[Key]) -> Labels | None:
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


def _refuse_scores(survey: Survey) -> None:
    scores = [text for text in survey.answers if score_in(text) not in (None, 0, 1)]
    if sum(survey.answers[text] for text in scores) > (1 - _MIN_SHARE) * survey.answers.total():
        raise DataError(
            f"the labels are verdicts, but the answers are scores such as {shorten(scores[0])}",
            hints=[Hint("to say from which score it is a pass", pass_at="SCORE"), _AS_THEY_ARE],
        )


def _refuse_strangers(survey: Survey, golds: set[Key]) -> None:
    """Answers from one set of labels and golds from another would all count as wrong."""
    words = [re.findall(r"\w+", text) for text in survey.answers]
    are_labels = 1 < len({label_key(text) for text in survey.answers}) <= MAX_LABELS
    is_met = survey.share(golds) or any(label_key(word) in golds for each in words for word in each)
    if len(golds) > 1 and are_labels and not is_met and all(len(each) <= 2 for each in words):
        gold, said = (", ".join(map(shorten, list(side)[:4])) for side in (survey.golds, survey.answers))
        raise DataError(
            f"the golds ({gold}) and the answers ({said}) have no label in common",
            hints=[
                Hint("to pair them", labels="safe=1,unsafe=0"),
                Hint("to name another column", map={"gold": "COLUMN"}),
                _AS_THEY_ARE,
            ],
        )


def _letters(survey: Survey) -> Labels | None:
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
            "the verdicts say both C and tie",
            hints=[
                Hint("if C means a tie", labels="A,B,tie=C"),
                Hint("if it is a third candidate", labels="A,B,C,tie"),
            ],
        )
    return Labels([*options, *undecided], are_letters=not undecided)


def _small_set(survey: Survey, golds: set[Key]) -> Labels | None:
    names: dict[Key, str] = {}
    # `none` may be a label, as of severity, if the golds use it. `nan` never is.
    meant = set(map(plain_label, survey.non_golds)) - {"nan", "null"}
    for text in (*survey.golds, *survey.answers):
        plain = plain_label(text)
        # "Positive sentiment" is a wordy "positive", and no label of its own.
        words = re.sub("[,.:;]", " ", one_spelling(text)).split()
        is_denial = words[:1] in (["not"], ["non"], ["no"], ["partially"], ["partly"])
        is_wordy = not is_denial and any(f" {known} " in f" {' '.join(words)} " for known in names)
        is_label = 0 < len(plain.split()) <= 2 and not is_wordy and (plain in meant or not is_missing(text))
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
