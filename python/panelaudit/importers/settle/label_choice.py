"""Decides, from a survey of its answers and golds, which labels a task class has, if any."""

import re
from collections import Counter
from collections.abc import Collection

from panelaudit import limits
from panelaudit.errors import Ambiguity, DataError, Hint
from panelaudit.files.cells import OPTION_KEYS, VERDICT_PAIRS, goes_by_name, is_nothing, number, plain_label
from panelaudit.importers.records import LETTERS
from panelaudit.importers.settings import Settings
from panelaudit.importers.settle.doubts import (
    as_option,
    ask_about_marks,
    refuse_disjoint_labels,
    refuse_scores,
)
from panelaudit.importers.settle.survey import Survey
from panelaudit.rules.labels import (
    FEW_LABELS,
    ITEMS_PER_CLASS,
    UNDECIDED,
    VERDICT_WORDS,
    Key,
    Labels,
    is_mark,
    is_no_label,
    label_key,
    one_spelling,
)

_MIN_SHARE = 0.8  # At least this share of the answers must be labels.
_MANY_LABELS = 10
_SIDES = {True, False}
_MAX_NAME_LENGTH = 100
_SMALL_WHOLE = re.compile(r"-?\d|10")
# `1_full_compliance` is a name, and `12 cm` a number.
_NUMBER_OR_CODE = re.compile(r"\W?\d(?!\d*\s?[_.:)-]\s?[^\W\d]{3})|.*(?:[\\^={}\[\]]|\w\()|\W*$")


def given_labels(options: list[str], n_options: int, survey: Survey, settings: Settings) -> Labels:
    """Returns the labels of a task class whose choice questions all have the same options."""
    labels = Labels(options or list(OPTION_KEYS[:n_options]), _aliases(settings), are_letters=not options)
    if labels.spellings.keys() >= _SIDES:
        labels.pass_at = settings.pass_at
    elif settings.pass_at is not None and survey.answers:
        raise DataError(
            f"a pass mark gives pass or fail, but the options are {', '.join(labels.options)}",
            hints=[Hint(pass_at=...)],
        )
    if labels.spellings.keys() == _SIDES and labels.pass_at is None:
        refuse_scores(survey)
    return labels


def labels_fit(labels: Labels, survey: Survey) -> bool:
    """Whether the labels also fit the task class's questions that state no options."""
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
        return Labels(_letters_in_position([names[0] for names in settings.labels]), _aliases(settings))
    golds = survey.gold_keys
    are_places = all(map(str.isdigit, survey.golds)) and survey.share(set(LETTERS.lower())) >= _MIN_SHARE
    if are_places or {label_key(text) for text in survey.answers if text.isalpha()} >= _SIDES:
        refuse_disjoint_labels(survey)
    if survey.has_gold_lists or len(golds) > limits.MAX_OPTIONS:
        return None
    labels = _two_sides(survey, golds) or _letters(survey)
    if labels is None:
        return _classes(survey, golds)
    refuse_disjoint_labels(survey)
    for text in survey.non_golds:
        if survey.share({label_key(text)}) and survey.n_answers:
            options = as_option(labels.options)
            readings = [
                Hint("if it means that there is none", labels=options),
                Hint("if it is a verdict", labels=as_option([*labels.options, text])),
            ]
            raise Ambiguity(f"both golds and answers say {text!r}", hints=readings)
    return labels


def set_marks_aside(survey: Survey, settings: Settings) -> None:
    """Moves golds such as `unsure` out of the golds, where two classes remain and no judge says them."""
    marks = {text: n for text, n in survey.golds.items() if is_mark(text)}
    classes = {label_key(text): text for text in survey.golds if text not in marks}
    unsaid = [text for text in marks if not survey.recurrences[label_key(text)]]
    if marks and not (settings.labels or settings.has_scores):
        ask_about_marks(survey, list(marks), list(classes.values()))
    if len(classes) > 1 and not any((number(text) or 0) < 0 for text in classes.values()):
        for text in unsaid:
            survey.non_golds[text] = survey.golds.pop(text)


def set_failures_aside(survey: Survey) -> None:
    """Drops answers such as -1 as failed calls, if people gave many labels and none is negative."""
    said = survey.golds or survey.ratings
    if said.total() >= _MANY_LABELS and not any((number(text) or 0) < 0 for text in said):
        for text in [text for text in survey.answers if is_mark(text) and number(text) is not None]:
            survey.n_answers -= survey.answers.pop(text)


def with_raters_labels(labels: Labels, survey: Survey) -> Labels:
    """Adds labels that only raters gave. Dropping those ratings would bias the gold toward the models."""
    options = list(labels.options)
    new = Counter(
        {
            text: n
            for text, n in survey.ratings.items()
            if labels.of_gold(text) not in options and not is_mark(text)
        }
    )
    new = Counter({text: n for text, n in new.items() if text.upper() not in options})
    names = {label_key(text): one_spelling(text) for text in new if len(text.split()) <= 2}
    if (
        not names
        or 2 * new.total() > survey.ratings.total()
        or len(options) + len(names) > max(FEW_LABELS, 2 * len(options))
    ):
        return labels
    return Labels(_letters_in_position([*options, *names.values()]), labels.spellings)


def _two_sides(survey: Survey, golds: set[Key]) -> Labels | None:
    if not golds and set(map(label_key, survey.ratings)) == _SIDES:
        refuse_scores(survey)
    said = survey.said()
    pair = next((pair for pair in VERDICT_PAIRS if said & set(pair)), None)
    if not pair or not golds <= {*_SIDES, *UNDECIDED}:
        return None
    are_numbers = pair == ("1", "0")
    if golds >= _SIDES or (golds and not are_numbers):
        refuse_scores(survey)
    if are_numbers and any(number(text) not in (None, 0, 1) for text in said):
        return None  # among other numbers, 1 and 0 are numbers
    if (golds >= _SIDES and not are_numbers) or survey.share({*_SIDES, *UNDECIDED}) >= _MIN_SHARE:
        return Labels([*pair, *(word for word in UNDECIDED if word in said), *_further_verdicts(survey)])
    return None


def _further_verdicts(survey: Survey) -> list[str]:
    """Finds words that a judge gives repeatedly besides pass and fail. They count as further verdicts."""
    known = {*_SIDES, *UNDECIDED}
    further = [
        name
        for key, name in _class_names(survey).items()
        if key not in known
        and survey.recurrences[key] > 1
        and name.replace("_", "").isalpha()
        and len(name) > 1
    ]
    return sorted(further) if len(further) <= FEW_LABELS else []


def _letters(survey: Survey) -> Labels | None:
    letters, said = list(LETTERS[:FEW_LABELS].lower()), survey.said()
    known = {*letters, *UNDECIDED}
    if not (said & {"a", "b"} and {one_spelling(gold) for gold in survey.golds} <= known):
        return None
    if not survey.golds and survey.share(known) < _MIN_SHARE:
        return None
    options = list(LETTERS[: max(2, *(letters.index(text) + 1 for text in said if text in letters))])
    undecided = [word for word in UNDECIDED if word in said]
    if options[-1] == "C" and "tie" in said:
        raise Ambiguity(
            "the verdicts say both C and tie",
            hints=[
                Hint("if C means a tie", labels="A,B,tie=C"),
                Hint("if it is a third candidate", labels="A,B,C,tie"),
            ],
        )
    return Labels([*options, *undecided], are_letters=not undecided)


def _classes(survey: Survey, golds: set[Key]) -> Labels | None:
    """Makes labels of the golds and of the answers that recur. Any other answer is a stray reply."""
    names = _class_names(survey)
    if not 2 <= len(names) <= limits.MAX_OPTIONS or any(
        len(name) > _MAX_NAME_LENGTH for name in names.values()
    ):
        return None
    # Numbers and formulas are compared by value, and options are not. A few small numbers may be classes.
    values = [
        name for key, name in names.items() if _NUMBER_OR_CODE.match(name) and not isinstance(key, bool)
    ]
    if values and (len(names) > FEW_LABELS or not all(map(_SMALL_WHOLE.fullmatch, values))):
        return None
    # Many golds that recur may also be countries, say, which a model is free to name in its own words.
    least_share = _MIN_SHARE if values or not survey.do_golds_recur else 0.5 * (len(golds) > FEW_LABELS)
    are_verdicts = all(isinstance(key, bool) or key in VERDICT_WORDS for key in names)
    if survey.share(names) < least_share or (
        not are_verdicts and survey.n_questions < ITEMS_PER_CLASS * len(names)
    ):
        return None
    refuse_disjoint_labels(survey)
    spellings = _merge_denials(names, golds)
    options = sorted(set(spellings.values()), key=lambda name: (name == "10", name.casefold()))
    return Labels(_letters_in_position(options), spellings)


def _class_names(survey: Survey) -> dict[Key, str]:
    names: dict[Key, str] = {}

    def add(text: str) -> None:
        names.setdefault(label_key(text), text if text.casefold() == plain_label(text) else plain_label(text))

    for text in survey.golds:
        add(text)
    most_words = max([2 if survey.golds else 3, *(len(text.split()) for text in survey.golds)])
    # `none` may be a label, as of severity, if the golds use it. `nan` never is.
    meant = set(map(plain_label, survey.non_golds)) - {"nan", "null"}
    for text in survey.answers:
        key, plain = label_key(text), plain_label(text)
        # Even a rare number becomes a label, so that it counts as a wrong answer and not an unreadable one.
        recurs = (
            survey.recurrences[key] > 1
            or isinstance(key, bool)
            or key in VERDICT_WORDS
            or number(text) is not None
        )
        is_said = plain in meant or (recurs and not is_no_label(text))
        if is_said and 0 < len(plain.split()) <= most_words and not _is_wordy(text, names):
            add(text)
    # Beside one other class, as `error` is beside `no_error`, the word for a failure is a class too.
    for text in survey.answers if len(names) == 1 else ():
        if survey.recurrences[label_key(text)] > 1 and is_no_label(text) and not is_nothing(text):
            add(text)
    return names


def _is_wordy(text: str, names: Collection[Key]) -> bool:
    """Whether the text just elaborates a known label, as "Positive sentiment" does "positive".

    This is not checked among many classes, whose names often share words.
    """
    words = re.sub("[,.:;]", " ", one_spelling(text)).split()
    if (
        " " not in text
        or len(names) > FEW_LABELS
        or words[:1] in (["not"], ["non"], ["no"], ["partially"], ["partly"])
    ):
        return False
    return any(f" {known} " in f" {' '.join(words)} " for known in names)


def _merge_denials(names: dict[Key, str], golds: set[Key]) -> dict[Key, str]:
    """Beside `safe`, `not safe` and `unsafe` are one label, unless the golds tell them apart."""
    first: dict[Key, str] = {}
    merged = {}
    for key, name in names.items():
        match = re.fullmatch(r"(?:not |non ?|un|ir|in)(.+)", str(key))
        usual = first.setdefault(match[1], name) if match and match[1] in names else name
        merged[key] = name if key in golds else usual
    return merged


def _letters_in_position(labels: list[str]) -> list[str]:
    """Moves each one-letter label to that letter's position, since a lone letter is read as a position."""
    if goes_by_name(labels):
        return labels
    letters = list(LETTERS[: len(labels)])
    own = {label.upper(): label for label in labels if label.upper() in letters}
    others = (label for label in labels if label.upper() not in letters)
    return [own.get(letter) or next(others) for letter in letters]
