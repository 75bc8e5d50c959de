"""Carries the labels that people added to a collection into the one that replaces it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from panelaudit.collection.item_changes import difference
from panelaudit.collection.items import IS_GOLD_APPENDED, Item, key_of, read_items
from panelaudit.collection.layout import SET_ASIDE, SHEET_RATINGS, data_files, holds_added_labels, kind_of
from panelaudit.collection.manifest import Manifest, read_manifest
from panelaudit.collection.rows import (
    ids_mentioning,
    json_line,
    read_about,
    read_jsonl,
    write_jsonl,
    write_lines,
)
from panelaudit.errors import DataError
from panelaudit.importers.records import option_at, option_index, texts
from panelaudit.importers.tally import Tally
from panelaudit.importers.write.destination import fresh
from panelaudit.types import Row
from panelaudit.wording import plural

# This is the kind of a question's own gold. The other kinds are named after a collection's folders.
_GOLDS = "golds"
_GONE = "the item is gone"

_Key = tuple[str, bool]  # The flag says whether the text is a row's name.


@dataclass
class Label:
    """A label that people added, with the item that it was given to. `why` is set if it is set aside."""

    kind: str
    row: Row
    item: Item | None = None  # A label without its item can never be matched again.
    why: str | None = None


def keep_labels(earlier: Path, new: Path, manifest: Manifest, final: Path, tally: Tally) -> None:
    """Writes into `new` the labels that still fit, and sets the others aside.

    `new` does not yet hold its `manifest`, and will be renamed to `final`.
    """
    added, waiting = _added_labels(earlier), list(_set_aside(earlier))
    kept = _fit([*added, *waiting], new, manifest)
    newly_aside = [label for label in (*added, *_dropped_from_sheet(earlier, new)) if label.why]
    lines = dict.fromkeys(json_line(asdict(label)) for label in (*waiting, *newly_aside) if label.why)

    _write_kept(new, kept)
    (new / SET_ASIDE).unlink(missing_ok=True)
    if lines:
        write_lines(new / SET_ASIDE, lines)

    tally.n_labels_kept = sum(map(len, kept.values()))
    if tally.n_labels_kept:
        tally.note(
            f"kept {plural(tally.n_labels_kept, 'label')} that people had added to the earlier collection"
        )
    if newly_aside:
        reasons = "; ".join(f"{n:,}: {why}" for why, n in Counter(label.why for label in newly_aside).items())
        tally.warn(f"set aside {plural(len(newly_aside), 'label')} ({reasons}), in {final / SET_ASIDE}")
    elif lines:
        tally.note(f"{final / SET_ASIDE} still holds {plural(len(lines), 'label')} that an import set aside")


def _added_labels(folder: Path) -> list[Label]:
    labels = [
        Label(str(kind_of(file)), row)
        for file in filter(holds_added_labels, data_files(folder))
        for _, row in read_jsonl(folder / file)
    ]
    labels += [
        _gold_of(row) for row in _questions(folder, mentioning=IS_GOLD_APPENDED) if row.get(IS_GOLD_APPENDED)
    ]
    ids = {label.row.get("question_id", "") for label in labels}
    items = read_items(folder, read_manifest(folder), ids) if ids else {}
    for label in labels:
        label.item = items.get(label.row.get("question_id", ""))
    return labels


def _set_aside(folder: Path) -> Iterator[Label]:
    path = folder / SET_ASIDE
    for line, entry in read_jsonl(path) if path.is_file() else ():
        try:
            item = entry["item"] and Item(**entry["item"])
            yield Label(entry["kind"], dict(entry["row"]), item, entry["why"])
        except (KeyError, TypeError, ValueError):
            raise DataError(
                "an import did not write this line; mend it, or move the file away", path, line
            ) from None


def _dropped_from_sheet(earlier: Path, new: Path) -> Iterator[Label]:
    """Yields the old sheet's golds and ratings that the new sheet lacks, since that may be a mistake."""
    raters = {row["rater"] for row in _sheet_ratings(new)}
    for row in _sheet_ratings(earlier):
        if row.get("rater") not in raters:
            yield Label("ratings", row, why="the new sheet lacks that rater")
    had, has = (
        ids_mentioning(folder, data_files(folder, "questions"), '"gold"') for folder in (earlier, new)
    )
    unlabelled = {row["question_id"] for row in read_about(new, data_files(new, "questions"), had - has)}
    for row in read_about(earlier, data_files(earlier, "questions"), unlabelled):
        if texts(row.get("gold")) and not row.get(IS_GOLD_APPENDED):
            spelled = [_spelled_out(gold, row.get("options") or ()) for gold in texts(row["gold"])]
            yield Label(_GOLDS, _gold_of(row).row | {"gold": spelled}, why="the new sheet lacks that gold")


def _fit(labels: Sequence[Label], folder: Path, manifest: Manifest) -> dict[str, list[Row]]:
    """Returns the rows to add to the folder, by kind, and sets `why` on each label that does not fit."""
    by_key = _items_by_key(
        folder, manifest, {key for label in labels if label.item for key in _keys(label.item)}
    )
    ids = {item.question_id for items in by_key.values() for item in items}
    standing = {_slot("ratings", row): row for row in _sheet_ratings(folder) if row["question_id"] in ids}
    kept = defaultdict(list)
    for label in labels:
        if (earlier := label.item) is None:
            label.why = label.why or _GONE
            continue
        candidates = {item.question_id: item for key in _keys(earlier) for item in by_key[key]}
        now = _counterpart(earlier, list(candidates.values()))
        label.why = now if isinstance(now, str) else _misfit(label, earlier, now)
        if isinstance(now, Item) and not label.why:
            row = _moved(label.row, earlier, now)
            if (other := standing.setdefault(_slot(label.kind, row), row)) is row:
                kept[label.kind].append(row)
            elif _opinion(other, now) != _opinion(row, now):
                label.why = "a later label by the same person stands"
    return kept


def _keys(item: Item) -> list[_Key]:
    """Returns the keys by which to find an item.

    A row's name still finds it if rows above it were added or removed, and is flagged so that it is never
    mistaken for a row's position.
    """
    return [(item.key, False), *([(item.row_name, True)] if item.row_name else [])]


def _items_by_key(folder: Path, manifest: Manifest, wanted: set[_Key]) -> dict[_Key, list[Item]]:
    found = defaultdict(list)
    if keys := {key for key, _ in wanted}:
        # Only a question with an origin has a key that is not its id.
        renamed = {
            row["question_id"] for row in _questions(folder, mentioning='"origin"') if key_of(row) in keys
        }
        for item in read_items(folder, manifest, keys | renamed).values():
            for key in _keys(item):
                found[key].append(item)
    return found


def _counterpart(earlier: Item, candidates: Sequence[Item]) -> Item | str:
    """The one candidate that is the same item, or why there is none."""
    same = [item for item in candidates if not difference(earlier, item)]
    if len(same) > 1:
        same = [
            item
            for item in same
            if (item.question_id, item.verdicts) == (earlier.question_id, earlier.verdicts)
        ]
    if same:
        return same[0]
    return next(filter(None, (difference(earlier, item) for item in candidates)), _GONE)


def _misfit(label: Label, earlier: Item, now: Item) -> str | None:
    """Why the label would not mean what it meant, though the item is the same."""
    given = _meaning(_said(label.row), earlier)
    is_a_choice = now.options and set(given) <= set(now.options) and (earlier.options or len(given) < 2)
    if earlier.options != now.options and not is_a_choice:
        return "the label is no longer among the choices"
    if earlier.pass_at != now.pass_at:
        return "the pass mark has changed"
    if (model := label.row.get("model")) and earlier.verdicts.get(model) != now.verdicts.get(model):
        return "the answer has changed"
    # A review is about the gold that the sheet had then, or its lack of one, so a changed gold voids it. A
    # rating does not depend on the gold.
    before, after = (_meaning(item.sheet_labels, item) for item in (earlier, now))
    is_confirmed = not before and set(after) == set(given)
    if label.kind != "ratings" and before != after and not is_confirmed:
        return "the sheet's own label has changed"
    return None


def _moved(row: Row, earlier: Item, now: Item) -> Row:
    """The row with the item's new id, and its options' new letters."""
    row = row | {"question_id": now.question_id}
    if earlier.options != now.options and (said := _said(row)):
        letters = [option_at(now.options.index(text), now.options) for text in _meaning(said, earlier)]
        row["rating" if "rating" in row else "gold"] = letters[0] if len(letters) == 1 else letters
    return row


def _write_kept(folder: Path, kept: Mapping[str, list[Row]]) -> None:
    for kind in kept.keys() - {_GOLDS}:
        write_jsonl(fresh(folder / kind / "kept.jsonl"), kept[kind])
    if golds := {row["question_id"]: row | {IS_GOLD_APPENDED: True} for row in kept.get(_GOLDS, ())}:
        (file,) = data_files(folder, "questions")
        without = (folder / file).replace(folder.with_name("questions.jsonl"))
        rows = (
            row if "gold" in row else row | golds.get(row["question_id"], {})
            for _, row in read_jsonl(without)
        )
        write_jsonl(folder / file, rows)


def _questions(folder: Path, mentioning: str) -> Iterator[Row]:
    for file in data_files(folder, "questions"):
        yield from (row for _, row in read_jsonl(folder / file, lambda line: mentioning in line))


def _sheet_ratings(folder: Path) -> Iterator[Row]:
    if (folder / SHEET_RATINGS).is_file():
        yield from (row for _, row in read_jsonl(folder / SHEET_RATINGS))


def _gold_of(question: Row) -> Label:
    return Label(_GOLDS, {"question_id": question.get("question_id"), "gold": question.get("gold")})


def _slot(kind: str, row: Row) -> tuple[object, ...]:
    """Returns a label's unique key. A collection holds at most one label for each."""
    return kind, *(row.get(name) for name in ("question_id", "model", "reviewer", "rater"))


def _said(row: Row) -> list[str]:
    return texts(row.get("rating", row.get("gold")))


def _opinion(row: Row, item: Item) -> tuple[object, ...]:
    return _meaning(_said(row), item), row.get("gold_status"), row.get("grade")


def _meaning(labels: Iterable[str], item: Item) -> list[str]:
    return sorted(_spelled_out(label, item.options) for label in labels)


def _spelled_out(label: str, options: Sequence[str]) -> str:
    """Replaces an option's letter by its text, since the letter means nothing once the options have moved."""
    place = option_index(label, options) if options else None
    return label if place is None else options[place]
