"""The labels of a task class, and how a cell is spelled as one of them."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import inf
from typing import Any, NamedTuple

from panelaudit.files.cells import OPTION_KEYS, goes_by_name, is_nothing, number, plain_label, truth
from panelaudit.rules.coder import read_labels, written_scores

Key = str | bool

FEW_LABELS = 12
ITEMS_PER_CLASS = 3  # Labels recur at least this often on average.
UNDECIDED = ("tie", "partial", "both", "neither")
VERDICT_WORDS = {
    *UNDECIDED,
    *("safe", "unsafe", "good", "bad", "accept", "reject", "positive", "negative", "neutral", "first"),
    *("second", "left", "win", "lose", "loss", "relevant", "irrelevant", "supported", "unsupported"),
}

# A "failure" is what a script writes when it got no verdict. A "mark" is what a person writes instead of a
# label.
_FAILURE = re.compile(
    r"(?:(?:pars(?:e|ing)|api|judge|json|llm) )?(?:error|failure|exception)(?::.*)?"
    r"|(?:pars(?:e|ing)|judge) fail(?:ed)?|failed to parse.*"
    r"|time ?out|timed out|invalid|unknown|undefined|unpars(?:ed|e?able)|#n/a|#value|<na>"
)
_MARK = re.compile(
    r"unsure|not sure|uncertain|unclear|undecided|ambiguous|(?:can't|cannot) tell|don't know|abstain"
    r"|excluded?|skip(?:ped)?|(?:un|not )labell?ed|todo|tbd|pending|needs? review"
)
_CANDIDATE = re.compile(r"(?:model|response|assistant|output|answer|option|candidate) \(?([a-l])")
_WINNER = re.compile(r"([ab]) ?>>? ?[ab]|[ab] ?<<? ?([ab])")
_TIE = re.compile(r"(?:tied?|draw)(?: \(.*)?|[ab] ?= ?[ab]")
_SCORE_CELL = re.compile(
    r"(?:(?:score|rating)\s*:)?[\s\[]*([^/%\]]{1,30})(?:(%)|/\s*(\d+(?:\.\d+)?))?\]*", re.I
)
_ANY_NUMBER = re.compile(
    r"[-+−]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?"
    r"|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)\b",
    re.I,
)


class Score(NamedTuple):
    value: float | None  # None for a range, or for several that differ
    out_of: float | None = None
    is_in_reply: bool = False


def one_spelling(text: str) -> str:
    """`NOT_RELEVANT` is `not relevant`, `model_a` and `A>>B` are `a`, and `draw` and `A=B` are `tie`."""
    label = re.sub(r"(?<=[^\W\d_])[-_](?=[^\W\d_])", " ", plain_label(text))
    if match := _CANDIDATE.fullmatch(label) or _WINNER.fullmatch(label):
        return match[1] or match[2]
    return "tie" if _TIE.fullmatch(label) else label


@lru_cache(maxsize=8192)
def label_key(text: str) -> Key:
    """`TRUE`, `1`, `yes` and `pass` are one label."""
    side = truth(text)
    return one_spelling(text) if side is None else side


def is_no_label(text: str) -> bool:
    """Whether the text usually means that no label was given. Callers may still find that it is a class."""
    label = one_spelling(text[:100])
    return is_nothing(text) or bool(_FAILURE.fullmatch(label) or _MARK.fullmatch(label))


def is_mark(text: str) -> bool:
    """Like `is_no_label`, but also true of numbers such as -1 and -99, which often mean "missing"."""
    return is_no_label(text) or number(text) in (-1, -9, -99, -999)


def cell_score(text: str) -> Score | None:
    """Parses a text that is only a score. A test checks that this agrees with `rules.score_in`."""
    match = _SCORE_CELL.fullmatch(text)
    if not match or (value := number(match[1])) is None:
        return None
    return Score(value, 100 if match[2] else float(match[3]) if match[3] else None)


def score_in(text: str) -> float | None:
    """Returns the score's value, which is 4 for `4`, `4,0`, `4/5` and `Score: 4`."""
    return score.value if (score := cell_score(text)) else None


def _reply_scores(replies: Sequence[str]) -> dict[str, Score]:
    """Finds the score in each reply that states one, using the warehouse's rules."""
    found = {
        text: (cell_score(written.replace("out of", "/")) or Score(None))._replace(is_in_reply=True)
        for text, written in zip(replies, written_scores(replies), strict=True)
        if written
    }
    # The rules find no score in a reply that states several different ones. To detect that case, every number
    # is replaced by 1 and the reply is read again.
    others = [text for text in replies if text not in found and _ANY_NUMBER.search(text)]
    alike = written_scores([_ANY_NUMBER.sub("1", text) for text in others])
    return found | {text: Score(None) for text, written in zip(others, alike, strict=True) if written}


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


@dataclass
class Labels:
    """A task class's options, with the other spellings and the scores that stand for them."""

    options: Sequence[str]
    spellings: dict[Key, str] = field(default_factory=dict)
    pass_at: float | None = None
    gold_is_score: bool = False
    are_letters: bool = False  # the options have no texts
    # This is the top of the scale that `pass_at` is on, as far as the import could tell.
    top: float | None = None
    is_inverted: bool = False  # A judge's verdict then stands for the other of the two options.
    marks: Collection[str] = ()  # the golds that stand for no label
    _kept: dict[bytes, Score | None] = field(default_factory=dict, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not self.are_letters:
            self.spellings = {label_key(option): option for option in reversed(self.options)} | self.spellings

    def of_answer(self, text: str) -> str:
        """The label that the whole text spells, or else the text. `N/A` is neither verdict nor refusal."""
        if self.pass_at is not None and (score := cell_score(text)):
            return self._of_score(score)
        return self._of_word(text)

    def of_answers(self, texts: Iterable[str]) -> dict[str, str]:
        """Each text's label. The warehouse's reader finds it in a reply, under any of its spellings."""
        return self._of_texts(list(texts), reads_replies=not self.are_letters)

    def of_raw(self, texts: Iterable[str]) -> dict[str, str]:
        """Like `of_answers`, but leaves a reply as it is if the string rules can find its label unaided."""
        return self._of_texts(
            list(texts), not self.are_letters and bool(self.is_inverted or self._other_spellings())
        )

    def scores(self, texts: Iterable[str], keep: bool = False) -> dict[str, Score]:
        """Finds the score in each text that states one.

        `keep` caches the results. It is off by default, since the cache would fill a long-running service's
        memory.
        """
        found: dict[str, Score | None] = {}
        replies = []
        for text in dict.fromkeys(texts):
            if score := cell_score(text):
                found[text] = score
            elif (key := _digest(text)) in self._kept:
                found[text] = self._kept[key]
            elif _ANY_NUMBER.search(text) or not text.isascii():
                replies.append(text)
        found |= _reply_scores(replies)
        if keep:
            self._kept.update((_digest(text), found.get(text)) for text in replies)
        return {text: score for text, score in found.items() if score}

    def is_on_scale(self, score: Score) -> bool:
        """Whether the score fits the scale.

        A number far above the top, as in "the answer is 42", does not.
        """
        highest = 2 * max(self.top, 1) if score.is_in_reply and self.top is not None else inf
        return score.value is not None and score.value <= highest and score.out_of in (None, self.top)

    def _of_texts(self, texts: Sequence[str], reads_replies: bool) -> dict[str, str]:
        # A reply that states a score is never read by its words: its "yes" may mean "yes, it has errors".
        scores = {} if self.pass_at is None else self.scores(texts)
        found = {text: self._of_word(text) for text in texts if text not in scores}
        if reads_replies:
            replies = [text for text, label in found.items() if label not in self.options and len(text) > 1]
            read = read_labels(replies, [*self.options, *self._other_spellings()], len(self.options))
            found |= {
                text: self._of_word(label) for text, (label, _) in zip(replies, read, strict=True) if label
            }
        found |= {text: self._of_score(score) for text, score in scores.items()}
        return {text: self._opposite(label) for text, label in found.items()} if self.is_inverted else found

    def _opposite(self, label: str) -> str:
        first, second = self.options
        return {"A": second, "B": first, first: second, second: first}.get(
            label.upper() if self._is_letter(label) else label, label
        )

    def _of_score(self, score: Score) -> str:
        if score.value is None or self.pass_at is None or not self.is_on_scale(score):
            return ""
        return self.spellings[score.value >= self.pass_at]

    def _of_word(self, text: str) -> str:
        if text in self.options or self._is_letter(text):
            return text
        return self._spelled(text[:100]) or ("" if is_mark(text) else text)

    def knows(self, text: str) -> bool:
        return bool(self._spelled(text))

    def recorded(self) -> dict[str, Any]:
        """Returns the labels as a manifest stores them for the router."""
        return (
            {
                "options": list(self.options),
                "are_letters": self.are_letters,
                "spellings": {_written(key): option for key, option in self.spellings.items()},
                "pass_at": self.pass_at,
            }
            | ({} if self.top is None else {"top": self.top})
            | ({"is_inverted": True} if self.is_inverted else {})
        )

    def _other_spellings(self) -> list[str]:
        own = set(map(label_key, self.options))
        return [_written(key) for key in self.spellings if key not in own]

    def of_gold(self, text: str) -> str | None:
        """Returns the label that a gold spells, or None if the cell means "no label", as R's `NA` does."""
        if text in self.marks:
            return None
        if self.gold_is_score:
            text = self.of_answer(text) or text
        if text in self.options or self._is_letter(text):
            return text
        return self._spelled(text) or (None if is_nothing(text) else text)

    def _spelled(self, text: str) -> str | None:
        """Finds the option that a text spells. Exact spellings come first, as `A>B` and `A>>B` may differ."""
        return (
            self._by_plain_label.get(plain_label(text))
            or self.spellings.get(label_key(text))
            or self._candidate(text)
        )

    @cached_property
    def _by_plain_label(self) -> dict[str, str]:
        return {plain_label(option): option for option in reversed(self.options)}

    def _candidate(self, text: str) -> str | None:
        """Returns the letter of a candidate's name, such as A for `model_a`."""
        letter = one_spelling(text)
        is_named = self.are_letters and letter != plain_label(text) and self._is_letter(letter)
        return letter.upper() if is_named else None

    def _is_letter(self, text: str) -> bool:
        return (
            len(text) == 1
            and not goes_by_name(self.options)
            and text.upper() in OPTION_KEYS[: len(self.options)]
        )


def _written(key: Key) -> str:
    return key if isinstance(key, str) else "yes" if key else "no"
