"""What each column holds, over the whole table."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow.compute as pc

from panelaudit.files.cells import VERDICT_PAIRS, is_nothing, plain_label, read_list, split_votes
from panelaudit.files.tables import plain_name
from panelaudit.importers.lay_out.cells import Array
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.sheet import Sheet
from panelaudit.rules.labels import (
    FEW_LABELS,
    ITEMS_PER_CLASS,
    VERDICT_WORDS,
    Key,
    is_no_label,
    label_key,
    score_in,
)

_SAMPLE_ROWS = 2000
_MAX_COUNTED = 1500  # If a column has more distinct values than this, only the sample is counted.
_KEPT_CHARACTERS = 300  # of each end of a cell
# This finds the verdict in a cell such as "PASS - well argued", to tell such a column from prose. The answers
# themselves are read later, by the string rules.
_FIRST_WORD = re.compile(
    r"\W*(?:(?:\w+ )?(?:verdict|answer|result|label|decision|judge?ment|grade)\W*:\W*)?"
    r"([^\W\d_]{2,})[*_\]\"' ]*(?:$|[.,:;!\n–—]|- )",
    re.I,
)


@dataclass(eq=False)
class Column:
    name: str
    # The rules use this name. If the table has several criteria, the criterion's words are removed from it.
    label: str
    counts: Counter[str]  # Only filled cells are counted.
    sample: list[str]  # Every column samples the same rows, drawn from all over the table.
    criterion: str | None = None  # This is set if a tool's export says which criterion the column is about.

    @cached_property
    def header(self) -> str:
        """The label, spelled as documented headers are.

        For an item of a list, the path to the list is removed.
        """
        return plain_name(re.sub(r".*\.[*\d]+\.|^(?:data|fields|meta|metadata)\.", "", self.label))

    @cached_property
    def words(self) -> list[str]:
        return names.words_of(self.label)

    def says(self, words: Collection[str]) -> bool:
        return any(word in words for word in self.words)

    @cached_property
    def is_judge_named(self) -> bool:
        return self.says(names.JUDGES) or "judge" in self.label.lower() or names.names_a_model(self.label)

    @property
    def is_verdict_named(self) -> bool:
        """Whether the name says that something was judged, which `model_answer` does not."""
        return self.says(names.ROLES) or self.header in names.VERDICTS

    @cached_property
    def lists(self) -> list[list[str]]:
        """The distinct lists of plain values, if most cells are such."""
        found = {text: items for text in self.counts if (items := read_list(text)) is not None}
        if not found and self.says(names.PEOPLE | {"votes"}):
            found = dict(_parted_votes(self.counts))
        if 2 * sum(map(self.counts.__getitem__, found)) <= self.counts.total():
            return []
        return [
            list(map(str, items))
            for items in found.values()
            if not any(isinstance(item, dict) for item in items)
        ]

    @cached_property
    def values(self) -> Counter[str]:
        """The cells that say something, or the items of the lists."""
        if self.lists:
            return Counter(item for items in self.lists for item in items)
        return Counter({text: n for text, n in self.counts.items() if not is_nothing(text)})

    @cached_property
    def keys(self) -> Counter[Key]:
        """Counts the labels that the values spell or start with, leaving out non-labels if others remain."""
        keys: Counter[Key] = Counter()
        said = {text: n for text, n in self.values.items() if not is_no_label(text)}
        for text, n in (said if len(said) > 1 else self.values).items():
            keys[key_of(text)] += n
        return keys

    @cached_property
    def scores(self) -> Counter[float]:
        """The numbers, if most cells are such."""
        found: Counter[float] = Counter()
        for text, n in self.values.items():
            if (score := score_in(text)) is not None:
                found[score] += n
        return found if 2 * found.total() > self.keys.total() else Counter()

    @cached_property
    def is_few(self) -> bool:
        """Whether a few short labels make up the column.

        A value seen only once counts if it is a verdict word or a single character.
        """
        common = [
            n
            for key, n in self.keys.most_common(FEW_LABELS)
            if isinstance(key, bool)
            or key in VERDICT_WORDS
            or len(key) == 1
            or (n > 1 and len(key.split()) <= 4)
        ]
        return bool(common) and sum(common) >= 0.8 * self.keys.total()

    @cached_property
    def is_classes(self) -> bool:
        """Whether short labels that recur make up the column, however many they are."""
        is_recurring = self.keys.total() >= ITEMS_PER_CLASS * len(self.keys)
        return self.is_few or (is_recurring and not (self.is_wordy or self.scores))

    @property
    def is_verdicts(self) -> bool:
        return self.is_few or bool(self.scores)

    @property
    def is_two_sided(self) -> bool:
        return self.is_few and self.keys[True] + self.keys[False] >= 0.9 * self.keys.total()

    @property
    def is_graded(self) -> bool:
        """Whether it holds numbers beyond 1 and 0."""
        return bool(self.scores) and not self.is_two_sided

    @property
    def is_measure(self) -> bool:
        """Whether its numbers are counts, times and the like, which may look like scores."""
        words = self.words or [""]
        return bool(self.scores) and (
            words[-1] in names.MEASURES or (words[0] in ("n", "num") and len(words) > 1)
        )

    @cached_property
    def is_wordy(self) -> bool:
        return 2 * sum(n for text, n in self.values.items() if len(text.split()) > 3) > self.values.total()

    def share_in(self, others: Iterable["Column"]) -> float:
        """Returns the share of this column's cells whose label also occurs in one of the other columns."""
        known = [other.keys for other in others if other is not self]
        # A judge that always says the opposite still gives verdicts.
        sides = {key: (True, False) if isinstance(key, bool) else (key,) for key in self.keys}
        shared = (
            n for key, n in self.keys.items() if any(side in own for own in known for side in sides[key])
        )
        return sum(shared) / max(1, self.keys.total())

    def is_spelled_like(self, others: Iterable["Column"]) -> bool:
        """Whether it shares a spelling with the others.

        `TRUE` and `pass` mean the same, but a tick box is seldom spelled as the verdicts are.
        """
        known = {plain_label(text) for other in others if other is not self for text in other.values}
        known.update(word for pair in VERDICT_PAIRS if known.intersection(pair) for word in pair)
        return any(plain_label(text) in known for text in self.values)

    @property
    def variety(self) -> float:
        """The chance that two cells, taken at random, differ."""
        return 1 - sum(n * n for n in self.counts.values()) / max(1, self.counts.total() ** 2)

    def beside(self, other: "Column") -> list[tuple[str, str]]:
        """The two cells of each sampled row in which both are filled."""
        return [pair for pair in zip(self.sample, other.sample, strict=True) if all(pair)]

    def agreement(self, other: "Column") -> float:
        pairs = self.beside(other)
        return sum(key_of(own) == key_of(theirs) for own, theirs in pairs) / max(1, len(pairs))

    def kappa(self, other: "Column") -> float:
        chance = sum(n * other.keys[key] for key, n in self.keys.items())
        chance_rate = chance / max(1, self.keys.total() * other.keys.total())
        return (self.agreement(other) - chance_rate) / (1 - chance_rate) if chance_rate < 1 else 0

    def quoting(self, other: "Column") -> float:
        """The share of the rows in which this cell states the other's, as a reply states its answer."""
        pairs = [(own, plain_label(theirs)) for own, theirs in self.beside(other)]
        n_quoting = sum(
            key_of(own) == key_of(said) or f" {_spaced(said)} " in f" {_spaced(own, len(said) == 1)} "
            for own, said in pairs
        )
        return n_quoting / max(1, len(pairs))

    def mentioning(self, others: Sequence["Column"]) -> float:
        """The share of the cells that have one of the others' labels among their words."""
        texts = {text for other in others for text in other.values}
        words = {f" {_spaced(text)} " for text in texts if len(text) > 1}
        letters = {text.upper() for text in texts if len(text) == 1 and text.isalpha()}

        def mentions(cell: str) -> bool:
            has_letter = bool(letters) and not letters.isdisjoint(re.findall(r"\b[A-Z]\b", cell))
            return has_letter or any(map(f" {_spaced(cell)} ".__contains__, words))

        n_cells = sum(n for cell, n in self.values.items() if mentions(cell))
        return n_cells / max(1, self.values.total())


@lru_cache(maxsize=2**16)
def key_of(text: str) -> Key:
    if (score := score_in(text[:100])) is not None:
        return label_key(f"{score:g}")
    word = _FIRST_WORD.match(text[:100])
    return label_key(word[1] if word else text[:100])


def _parted_votes(counts: Counter[str]) -> dict[str, list[str]]:
    """Splits cells like `yes;no;yes` into votes. Repeats tell votes from lists of ticked classes."""
    parted = {text: split_votes(text) for text in counts}
    n_repeating = sum(counts[text] for text, votes in parted.items() if len(set(votes)) < len(votes))
    n_values = len({vote for votes in parted.values() for vote in votes})
    n_single = sum(counts[text] for text, votes in parted.items() if len(votes) < 2)
    return (
        parted if n_repeating > max(counts.total() / 3, 2 * n_single) and n_values <= 2 * FEW_LABELS else {}
    )


def _spaced(text: str, is_for_letter: bool = False) -> str:
    """Its words in lower case. Where a letter is looked for, the article "a" is left out."""
    return " ".join(
        word.lower() for word in re.findall(r"[^\W_]+", text) if not (is_for_letter and word == "a")
    )


def profile(sheet: Sheet, headers: Sequence[str]) -> list[Column]:
    columns = [Column(name, name, Counter(), []) for name in headers]
    for column in columns:
        column.criterion, column.label = sheet.table.parts.get(column.name, (None, column.name))
    # An even stride could meet the same model in every row of a long table.
    places = np.sort(
        np.random.default_rng(0).choice(sheet.n_rows, min(sheet.n_rows, _SAMPLE_ROWS), replace=False)
    )
    counted, n_before = set(columns), 0
    for cells in sheet:
        sampled = cells.take(places[(places >= n_before) & (places < n_before + len(cells))] - n_before)
        n_before += len(cells)
        for column in columns:
            column.sample += map(_shortened, sampled.filled(column.name).to_pylist())
            if column in counted and not _count(column, cells.whole(column.name)):
                counted.remove(column)
    for column in columns:
        if column not in counted:
            column.counts = Counter(column.sample) + Counter(list(column.counts))
        for nothing in ("", "[]", "{}"):
            del column.counts[nothing]
    return columns


def _count(column: Column, texts: Array) -> bool:
    """Adds the texts to the column's counts, and returns False once it has too many distinct values."""
    found = pc.value_counts(texts[: 10 * _MAX_COUNTED])
    if len(found) <= _MAX_COUNTED:
        found = pc.value_counts(texts)
    if len(found) > _MAX_COUNTED:
        return False
    for each in found.to_pylist():
        column.counts[_shortened(each["values"].strip())] += each["counts"]
    return len(column.counts) <= _MAX_COUNTED


def _shortened(text: str) -> str:
    return (
        text
        if len(text) <= 2 * _KEPT_CHARACTERS
        else f"{text[:_KEPT_CHARACTERS]} … {text[-_KEPT_CHARACTERS:]}"
    )
