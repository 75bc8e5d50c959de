"""Carries the labels that people added to a collection into the one that replaces it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from panelaudit.collection.layout import SET_ASIDE, data_files, holds_added_labels, kind_of
from panelaudit.collection.rows import Row, json_line, read_jsonl, read_kind, write_jsonl, write_lines
from panelaudit.errors import DataError
from panelaudit.importers.destination import fresh
from panelaudit.importers.item_facts import IS_GOLD_APPENDED, Item, difference, read_items, sheet_ratings
from panelaudit.importers.records import LETTERS, texts
from panelaudit.importers.tally import Tally
from panelaudit.wording import plural

_GOLDS = "golds"  # the kind of a gold that came with --append; the other kinds are folders of a collection


@dataclass
class Label:
    """A line of the file of labels that are set aside."""

    kind: str
    row: Row
    item: Item | None = None  # without it, a label never fits again
    why: str | None = None

    @property
    def key(self) -> tuple[object, ...]:
        """A collection holds one label for each."""
        return self.kind, *(self.row.get(name) for name in ("question_id", "model", "reviewer", "rater"))


def keep_labels(earlier: Path, new: Path, final: Path, tally: Tally) -> None:
    """Writes into `new` the labels that still fit, and sets the others aside. It will be named `final`."""
    added, waiting = list(_added_labels(earlier)), list(_set_aside(earlier))
    ids = {label.row.get("question_id", "") for label in (*added, *waiting)}
    before, now = (read_items(folder, ids) if ids else {} for folder in (earlier, new))
    for label in added:
        label.item = before.get(label.row.get("question_id", ""))
    raters, standing = set(), {}
    for row in sheet_ratings(new):
        raters.add(row["rater"])
        if row["question_id"] in ids:
            standing[Label("ratings", row).key] = row
    # The new sheet's ratings replace the earlier sheet's. Those of a rater whom it lacks are set aside.
    added += [Label("ratings", row) for row in sheet_ratings(earlier) if row.get("rater") not in raters]

    kept, aside = defaultdict(list), {}
    for label in (*added, *waiting):
        item = now.get(label.row.get("question_id", ""))
        label.why = _misfit(label, item)
        if label.item and item and not label.why:
            row = _relettered(label.row, label.item, item)
            if label.key not in standing:
                standing[label.key] = row
                kept[label.kind].append(row)
            elif _opinion(standing[label.key], item) != _opinion(row, item):
                label.why = "a later label by the same person stands"
        if label.why:
            aside[json_line(asdict(label))] = label

    _write_kept(new, kept)
    (new / SET_ASIDE).unlink(missing_ok=True)
    if aside:
        write_lines(new / SET_ASIDE, aside)
    if n_kept := sum(map(len, kept.values())):
        tally.note(f"kept {plural(n_kept, 'label')} that people had added to the earlier collection")
    _report(list(aside.values()), [label for label in added if label.why], final / SET_ASIDE, tally)


def _added_labels(folder: Path) -> Iterator[Label]:
    for file in filter(holds_added_labels, data_files(folder)):
        yield from (Label(str(kind_of(file)), row) for _, row in read_jsonl(folder / file))
    for row in read_kind(folder, "questions"):
        if row.get(IS_GOLD_APPENDED):
            yield Label(_GOLDS, {"question_id": row.get("question_id"), "gold": row.get("gold")})


def _set_aside(folder: Path) -> Iterator[Label]:
    path = folder / SET_ASIDE
    for line, entry in read_jsonl(path) if path.is_file() else ():
        try:
            yield Label(entry["kind"], dict(entry["row"]), entry["item"] and Item(**entry["item"]))
        except (KeyError, TypeError, ValueError):
            raise DataError(
                "an import did not write this line; mend it, or move the file away", path, line
            ) from None


def _misfit(label: Label, now: Item | None) -> str | None:
    """Why the label cannot be put on the item as it is now, or None if it can."""
    if (earlier := label.item) is None:
        return "the new sheet lacks that rater" if label.kind == "ratings" else "the item is gone"
    if (why := difference(earlier, now)) or now is None:
        return why
    given = [earlier.spelled_out(text) for text in _said(label.row)]
    if earlier.options != now.options and not (now.options and set(given) <= set(now.options)):
        return "the label is no longer among the choices"
    if (model := label.row.get("model")) and earlier.verdicts.get(model) != now.verdicts.get(model):
        return "the answer has changed"
    # A review speaks of the gold that the sheet had then, or of its having none. A rating stands by itself.
    if label.kind != "ratings" and now.sheet_labels != earlier.sheet_labels:
        is_confirmed = not earlier.sheet_labels and set(now.sheet_labels) == set(given)
        if not is_confirmed:
            return "the sheet's own label has changed"
    return None


def _said(row: Row) -> list[str]:
    return list(texts(row.get("rating", row.get("gold"))))


def _opinion(row: Row, item: Item) -> tuple[object, ...]:
    return sorted(map(item.spelled_out, _said(row))), row.get("gold_status"), row.get("grade")


def _relettered(row: Row, earlier: Item, now: Item) -> Row:
    if earlier.options == now.options or not (said := _said(row)):
        return row
    letters = [LETTERS[now.options.index(earlier.spelled_out(text))] for text in said]
    return row | {"rating" if "rating" in row else "gold": letters[0] if len(letters) == 1 else letters}


def _write_kept(folder: Path, kept: Mapping[str, list[Row]]) -> None:
    for kind in kept.keys() - {_GOLDS}:
        write_jsonl(fresh(folder / kind / "kept.jsonl"), kept[kind])
    if golds := {row["question_id"]: row | {IS_GOLD_APPENDED: True} for row in kept.get(_GOLDS, ())}:
        (file,) = data_files(folder, "questions")
        without = (folder / file).replace(folder.with_name("questions.jsonl"))
        rows = (golds.get(row["question_id"], {}) | row for _, row in read_jsonl(without))
        write_jsonl(folder / file, rows)


def _report(aside: list[Label], newly_aside: list[Label], file: Path, tally: Tally) -> None:
    if newly_aside:
        reasons = "; ".join(f"{n:,}: {why}" for why, n in Counter(label.why for label in newly_aside).items())
        tally.warn(f"set aside {plural(len(newly_aside), 'label')} that no longer fit ({reasons}), in {file}")
    elif aside:
        tally.note(f"{file} still holds {plural(len(aside), 'label')} that an earlier import set aside")
