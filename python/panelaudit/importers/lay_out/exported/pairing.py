"""Finds the names that mean one criterion, as `tone-v2` and `tone-human` do."""

from collections import defaultdict
from collections.abc import Sequence

from panelaudit.importers.lay_out.columns import names

OVERALL = "overall"

_OF_SPEAKERS = names.PEOPLE | names.JUDGES | names.VALUES - {"answer", "preference"} | {"geval"}
_SIZES = frozenset(("mini", "nano", "flash", "pro", "turbo", "large", "small"))


def shared_criteria(judged: Sequence[str], labelled: Sequence[str]) -> dict[str, tuple[list[str], list[str]]]:
    """For each criterion that goes by several names, gives the judges' names and people's."""
    groups: dict[tuple[str, ...], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for name in labelled:
        groups[_subject(name)][1].append(name)
    subjects = sorted(groups, key=len, reverse=True)
    for name in judged:
        subject = next((each for each in subjects if _is_about(name, each)), None)
        if name in labelled:
            groups[_subject(name)][0].append(name)
        elif subject is not None:
            groups[subject][0].append(name)
        elif names.names_a_model(name):
            groups[tuple(word for word in _subject(name) if not _is_tag(word))][0].append(name)
    shared = {}
    for subject, (judges, people) in groups.items():
        # Names that both sides use are paired already, and two such names are two criteria.
        if judges and len({*judges, *people}) > 1 and len(set(judges) & set(people)) < 2:
            shared[judges[0] if len(judges) == 1 else "_".join(subject) or OVERALL] = judges, people
    return shared


def may_differ(judged: str, labelled: str) -> bool:
    """Whether the labels' name has a quality, such as `tone`, that the judge's name lacks."""
    return bool(names.QUALITIES.intersection(_subject(labelled)) - set(_subject(judged)))


def is_named_in(criterion: str, columns: Sequence[str]) -> bool:
    """Whether one of the columns is named after the criterion, as `judge_tone` is after `tone`."""
    subject = set(_subject(criterion))
    return bool(subject) and any(subject <= set(names.words_of(column)) for column in columns)


def _subject(name: str) -> tuple[str, ...]:
    """The words that say what is judged, and not who judges it."""
    return tuple(word for word in names.words_of(name) if word not in _OF_SPEAKERS)


def _is_about(name: str, subject: Sequence[str]) -> bool:
    words = _subject(name)
    if not set(subject) <= set(words) or not all(_is_tag(word) for word in words if word not in subject):
        return False
    # With no subject to share, `q1` and `q2` could be anything, but `judge_1` and `judge_2` are judges.
    return bool(subject) or names.names_a_model(name) or not names.JUDGES.isdisjoint(names.words_of(name))


def _is_tag(word: str) -> bool:
    """Whether the word only tells judges apart, as a version or a model's name does."""
    return len(word) == 1 or word.isdigit() or word in _SIZES or names.names_a_model(word)
