"""The fictional world that simulated questions ask about. No text here needs escaping in JSON."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product

# Primes, so that any step walks through all the values before it repeats one.
N_VALUES = 997
N_SUBJECT_WORDS = 2003
N_SPELLINGS = 2

_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


@cache
def _names() -> list[str]:
    heads = "Bel Cor Dav Esk Fen Gar Hal Ist Jor Kel Lom Mar Nev Ost Pel Quen Ros Sul Tev Ulm Vor Wen Yar Zel"
    middles = "a e i o u ar en il om ur av esh"
    ends = "bek dor fal gard holt kin lith mund nor pol quist rath sk thi vane wick zar dine mora tesk"
    names = {"".join(parts) for parts in product(heads.split(), middles.split(), ends.split())}
    return sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest())


def subject_words() -> list[str]:
    """Returns the words for the questions' subjects. None of them is an answer, or part of one."""
    return _names()[-N_SUBJECT_WORDS:]


def _place(i: int) -> tuple[str, str]:
    return _names()[i], _names()[i]


def _person(i: int) -> tuple[str, str]:
    given, family = _names()[N_VALUES + i], _names()[2 * N_VALUES + i]
    return f"{given} {family}", family


def _year(i: int) -> tuple[str, str]:
    return str(1000 + i), str(1000 + i)


def _height(i: int) -> tuple[str, str]:
    return f"{600 + 7 * i:,} metres", f"{600 + 7 * i} metres"


def _date(i: int) -> tuple[str, str]:
    day, month, year = 1 + i % 28, _MONTHS[i % 12], 1700 + i // 4
    return f"{day} {month} {year}", f"{month} {day}, {year}"


@dataclass(frozen=True)
class Topic:
    category: str
    question: str
    statement: str
    spellings: Callable[[int], tuple[str, str]]  # two ways to write one value; the first is the gold's


TOPICS = (
    Topic("places", "What is the capital of {subject}?", "The capital of {subject} is {value}.", _place),
    Topic("books", "Who wrote the novel {subject}?", "{value} wrote the novel {subject}.", _person),
    Topic("history", "In what year was {subject} founded?", "{subject} was founded in {value}.", _year),
    Topic("mountains", "How high is Mount {subject}?", "Mount {subject} is {value} high.", _height),
    Topic(
        "treaties",
        "On what date was the Treaty of {subject} signed?",
        "The Treaty of {subject} was signed on {value}.",
        _date,
    ),
)

REFUSALS = ("I don't know.", "I do not know.", "I'm not sure.", "I don't know the answer to that.")

# The first of each is the plain form, and the repeats are the commoner ones.
CHOICE_PHRASINGS = (*["{value}"] * 6, "({value})", "{value}.", "**{value}**", "The answer is {value}")


def open_phrasings(topic: Topic) -> tuple[str, ...]:
    return (
        "{value}",
        "{value}.",
        *[topic.statement] * 3,
        *[topic.statement.replace("{value}", "**{value}**")] * 2,
        "The answer is {value}.",
        "I believe it is {value}.",
        "Answer: " + topic.statement,
    )
