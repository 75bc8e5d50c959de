"""Chooses which of a sheet's further columns a person may see while labelling.

The judges may have seen a column that the import did not read, such as a rubric. But such a column may also
hold what a judge made of the item, and seeing that would sway the label. In doubt, a column is hidden.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from panelaudit.collection.items import Item, cell_name, read_items
from panelaudit.collection.manifest import read_manifest
from panelaudit.errors import UsageError
from panelaudit.files.cells import number
from panelaudit.files.tables import plain_name
from panelaudit.warehouse.files import Connection
from panelaudit.wording import listed

_N_SAMPLED = 400
_N_WORDS_TRIED = 200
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
        shown = [f"also shown: {listed(self.shown, 12)}"] if self.shown else []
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
    signs = _word_signs(texts) if is_varied else [texts]
    verdicts = ([tuple(item.verdicts.get(judge, ())) for item in items] for judge in judges)
    return any(_predicts(sign, own) for own in verdicts for sign in signs)


def _word_signs(texts: Sequence[str]) -> list[Sequence[Hashable]]:
    """For each text, whether it is filled in, and whether it has each of the commonest words."""
    words = [set(re.findall(r"\w+", text.casefold())) for text in texts]
    commonest = Counter(word for own in words for word in sorted(own)).most_common(_N_WORDS_TRIED)
    return [list(map(bool, texts)), *([word in own for own in words] for word, _ in commonest)]


def _predicts(signs: Sequence[Hashable], verdicts: Sequence[Hashable]) -> bool:
    """Whether someone who knew the sign would guess the verdict wrongly under half as often."""
    by_sign: Mapping[Hashable, Counter[Hashable]] = defaultdict(Counter)
    for sign, verdict in zip(signs, verdicts, strict=True):
        by_sign[sign][verdict] += 1
    n_wrong = sum(counts.total() - max(counts.values()) for counts in by_sign.values())
    return 2 * n_wrong < len(verdicts) - max(Counter(verdicts).values())
