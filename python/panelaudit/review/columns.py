"""Chooses which of a sheet's further columns a person may see while labelling.

The judges may have seen a column that the import did not read, such as a rubric. But such a column may also
hold what a judge made of the item, and seeing that would sway the label. In doubt, a column is hidden.
"""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from panelaudit.collection.items import Item, cell_name, read_items
from panelaudit.collection.manifest import read_manifest
from panelaudit.errors import UsageError
from panelaudit.files.cells import number
from panelaudit.files.tables import plain_name
from panelaudit.stats.resampling import Floats
from panelaudit.warehouse.files import Connection
from panelaudit.wording import listed

_N_SAMPLED = 400
_N_WORDS_TRIED = 200
_MOST_ERRORS_LEFT = 0.75
# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_WORD = re.compile(r"[^\W\u3040-\u9fff]+|\w")
_OPINION = re.compile(
    r"(^|_)(judge|grade|verdict|judg|score|rating|label|gold|pred|vote|winner|prefer|decision|result|pass|fail"
    r"|correct|agree|match|flag|error|confiden|reason|rational|expla|justif|critique|feedback|analys|assess"
    r"|eval|review|thought|thinking|why|note|comment|remark|raw)"
)
# These may name the system, which people would favour by its name, and which the judges seldom see.
_AUTHOR = re.compile(r"(^|_)(model|system|generator)(_name|_[ab12])?$")


class Columns(NamedTuple):
    shown: Sequence[str] = ()
    hidden: Sequence[str] = ()

    def note(self) -> str | None:
        shown = [f"also shown: {listed(self.shown, 12)} (--hide COLUMN)"] if self.shown else []
        hidden = f"hidden, since they may give a verdict away: {listed(self.hidden, 12)} (--show COLUMN)"
        parts = shown + [hidden] * bool(self.hidden)
        return f"Of your other columns, these are {'; these are '.join(parts)}." if parts else None


def choose_columns(
    connection: Connection, folder: Path, collection: str, show: Collection[str], hide: Collection[str]
) -> Columns:
    """Decides by a random sample of the items. The user's `show` and `hide` overrule that."""
    found = connection.execute(
        "select question_id from main.questions where collection = ? order by md5(question_id) limit ?",
        [collection, _N_SAMPLED],
    )
    items = list(read_items(folder, read_manifest(folder), {name for (name,) in found.fetchall()}).values())
    names = list(dict.fromkeys(name for item in items for name in _cells(item)))
    if unknown := [name for name in (*show, *hide) if name not in names]:
        known = f"they are {listed(names, 30)}" if names else "there are none"
        raise UsageError(f"{unknown[0]!r} is not among the columns that can be shown or hidden; {known}")
    shown = [name for name in names if name in show or not (name in hide or _may_give_away(name, items))]
    return Columns(shown, [name for name in names if name not in shown])


def further_texts(folder: Path, ids: Collection[str], columns: Columns) -> dict[str, dict[str, str]]:
    """For each of these items, its texts in the columns that are shown."""
    items = read_items(folder, read_manifest(folder), ids) if columns.shown else {}
    return {
        question_id: {name: text for name, text in _cells(item).items() if name in columns.shown}
        for question_id, item in items.items()
    }


def _cells(item: Item) -> dict[str, str]:
    prefix = cell_name("")
    return {
        name.removeprefix(prefix): text
        for name, text in item.content.items()
        if name.startswith(prefix) and text
    }


def _may_give_away(name: str, items: Sequence[Item]) -> bool:
    texts = [item.content.get(cell_name(name), "") for item in items]
    judges, plain = {judge for item in items for judge in item.verdicts}, plain_name(name)
    if _OPINION.search(plain) or _AUTHOR.search(plain):
        return True
    if any(f"_{plain_name(judge)}_" in f"_{plain}_" for judge in judges if len(judge) > 1):
        return True
    filled, is_varied = set(filter(None, texts)), len(set(texts)) > max(len(texts) / 10, 2)
    # A number may be a judge's score, and a single word that differs from item to item is an id or a file.
    if all(number(text) is not None for text in filled):
        return True
    if is_varied and all(text.isascii() and len(text.split()) == 1 for text in filled):
        return True
    words = _words(texts)
    verdicts = ([tuple(item.verdicts.get(judge, ())) for item in items] for judge in judges)
    return any(_predicts(words, own) for own in verdicts)


def _words(texts: Sequence[str]) -> Floats:
    """For each text, whether it has each of the commonest words. Being empty counts as a word."""
    found = [set(_WORD.findall(text.casefold())) or {""} for text in texts]
    commonest = Counter(word for own in found for word in sorted(own)).most_common(_N_WORDS_TRIED)
    return np.array([[word in own for word, n in commonest if n > 1] for own in found], float)


def _predicts(words: Floats, verdicts: Sequence[Hashable]) -> bool:
    """Whether someone who had read the other items would guess an item's verdict clearly better by its words.

    The guesses are those of naive Bayes, and of the best single word, which many idle words cannot drown.
    """
    kinds = list(dict.fromkeys(verdicts))
    truth = np.array([[verdict == kind for kind in kinds] for verdict in verdicts], float)
    n_of_kind, n_with = truth.sum(0), words.T @ truth
    n_blind_errors = len(verdicts) - n_of_kind.max()
    n_right_by_word = n_with.max(1, initial=0) + (n_of_kind - n_with).max(1, initial=0)
    scores = np.empty_like(truth)
    for place, is_own in enumerate(truth.T):
        # Each item is left out of the counts by which it is guessed.
        n_others = n_of_kind[place] - is_own
        rates = (n_with[:, place] - words * is_own[:, None] + 0.5) / (n_others[:, None] + 1)
        scores[:, place] = np.log(n_others + 0.5) + np.log(np.where(words, rates, 1 - rates)).sum(1)
    n_right = max(truth[np.arange(len(truth)), scores.argmax(1)].sum(), n_right_by_word.max(initial=0))
    return bool(len(verdicts) - n_right < _MOST_ERRORS_LEFT * n_blind_errors)
