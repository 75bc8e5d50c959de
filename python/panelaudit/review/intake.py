"""Imports a filled sheet: all of its reviews, or none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from panelaudit.collection.inventory import list_manifests
from panelaudit.collection.items import Item
from panelaudit.collection.layout import find_collections
from panelaudit.collection.manifest import FORMER_NAMES, holding, read_manifest
from panelaudit.errors import DataError, UsageError
from panelaudit.files.json import as_text
from panelaudit.files.writing import naming
from panelaudit.project import DEMO_DIR
from panelaudit.review import sealing
from panelaudit.review.filled import RowFault, SheetRow, opinion_of, option_letters, read_sheet
from panelaudit.review.items import collection_digest, is_judged_alike, judged_items
from panelaudit.review.subjects import (
    ReviewKey,
    Stored,
    Subject,
    find_subjects,
    review_key,
    stored_reviews,
    texts_of,
)
from panelaudit.types import Row
from panelaudit.wording import listed

_LOCK_WAIT_SECONDS = 60
_MAX_FAULTS_SHOWN = 50


@dataclass
class Imported:
    folder: Path
    notes: list[str]
    n_blank: int
    file: Path | None = None  # None where the sheet held nothing new
    reviews: list[Row] = field(default_factory=list)
    n_repeated: int = 0
    n_first_labels: int = 0
    n_needing_apply: int = 0  # these change results only under `apply_reviews`
    n_second_opinions: int = 0


def import_sheet(
    sheet: Path, collections: Path, reviewer: str | None = None, grader: str = "human"
) -> Imported:
    """`collections` is the sheet's collection, or a folder that holds it."""
    rows, notes = read_sheet(sheet)
    filled = [row for row in rows if row.is_filled]
    if not filled:
        raise DataError("no row has a verdict or a new_gold, so there is nothing to import", sheet)
    reviewer = (reviewer or "").strip()
    if not reviewer and not any(row.text("reviewer") for row in filled):
        raise UsageError("say who filled in the sheet, with --reviewer NAME or a column `reviewer`")
    if noted := [str(row.line) for row in rows if row.text("note") and not row.is_filled]:
        notes.append(f"a note without a verdict is not imported: line {listed(noted, _MAX_FAULTS_SHOWN)}")
    names, folder = _collection_of(sheet, rows, collections)
    imported = Imported(folder, notes, len(rows) - len(filled))

    with naming(folder), holding(folder, _LOCK_WAIT_SECONDS):
        unsealed = sealing.check_seal(folder)
        stored = stored_reviews(folder, skip=unsealed)
        reviewed = {key[:2] for key in stored}
        subjects = find_subjects(folder, {row.item.subject for row in filled if row.item})
        asked = [(row, each) for row in filled if row.item for each in subjects.get(row.item.subject, ())]
        letters = option_letters(asked)
        judged = judged_items(folder, {subject.question_id for _, subject in asked})
        faults = []
        for row in filled:
            try:
                kind, subject = _subject_of(row, names, subjects, judged)
                review = {"question_id": subject.question_id, **opinion_of(row, kind, subject, letters)}
                review |= _signature(row, reviewer, grader)
                if subject.is_random:
                    review["is_random"] = True
                if _is_repeated(review, stored):
                    imported.n_repeated += 1
                    continue
            except RowFault as fault:
                faults.append(f"{sheet}, line {row.line}: {fault}")
                continue
            stored[review_key(review)] = Stored(f"line {row.line} of this sheet", review)
            imported.reviews.append(review)
            is_first_label = "gold" in review and not subject.question.golds
            imported.n_first_labels += is_first_label
            imported.n_needing_apply += not is_first_label and (
                "grade" in review or "gold" in review or review["gold_status"] == "wrong"
            )
            imported.n_second_opinions += review_key(review)[:2] in reviewed
        _raise_faults(faults)
        if imported.reviews:
            imported.file = sealing.add_reviews(folder, imported.reviews, unsealed)
        else:
            sealing.refuse_unsealed(folder, unsealed)
    return imported


def _collection_of(sheet: Path, rows: Sequence[SheetRow], root: Path) -> tuple[list[str], Path]:
    """Finds the sheet's collection, and returns its names (the current one first) and its folder."""
    first = next((row for row in rows if row.item), None)
    if first is None or first.item is None:
        raise DataError(
            "no row has an `item` code as `panel-audit review export` writes it", sheet, rows[0].line
        )
    digests = {row.item.collection for row in rows if row.item}
    manifests = list_manifests(find_collections(root.resolve()))
    matching = [each for each in manifests if collection_digest(each["collection"]) in digests]
    matching = matching or [
        each for each in manifests if digests & set(map(collection_digest, _names_of(each)))
    ]
    if not matching:
        if faulty := next((each for each in manifests if each.get("fault")), None):
            raise sealing.broken(Path(faulty["folder"]), "manifest.json", faulty["fault"])
        names = ", ".join(each["collection"] for each in manifests)
        raise DataError(f"the sheet was exported from another collection than: {names}", sheet, first.line)
    if len(matching) > 1:
        folders = ", ".join(each["folder"] for each in matching)
        raise UsageError(f"the sheet fits several collections; give the folder of one: {folders}", sheet)
    folder = Path(matching[0]["folder"])
    if folder.resolve() == DEMO_DIR.resolve():
        raise UsageError("this is the demo that comes with panel-audit; import into a copy of it", folder)
    return _names_of(matching[0]), folder


def _names_of(manifest: Row) -> list[str]:
    stored = {} if manifest.get("fault") else read_manifest(Path(manifest["folder"]))
    return [manifest["collection"], *texts_of(stored.get(FORMER_NAMES))]


def _subject_of(
    row: SheetRow,
    names: Sequence[str],
    subjects: Mapping[str, Sequence[Subject]],
    judged: Mapping[str, Item],
) -> tuple[str, Subject]:
    collection = names[0]
    if row.item is None:
        raise RowFault("the `item` cell is empty or was changed; it must stay as it was exported")
    if row.item.collection not in map(collection_digest, names):
        raise RowFault(f"the row was exported from another collection than {collection}")
    fitting = [
        subject
        for subject in subjects.get(row.item.subject, ())
        if subject.place in (None, subject.question_id) or judged[subject.question_id].row_name
        if not row.item.judged
        or is_judged_alike(row.item.judged, judged[subject.question_id], by_place=bool(subject.place))
    ]
    if len(fitting) != 1:
        raise RowFault(
            f"question {row.text('question_id')[:40]!r}, or its answer, is not in {collection} "
            "as it was exported; it has changed since, or the sheet is from another collection of that name"
        )
    return row.item.kind, fitting[0]


def _signature(row: SheetRow, reviewer: str, grader: str) -> Row:
    name, note = row.text("reviewer") or reviewer, row.text("note")
    if not name:
        raise RowFault("the row names no reviewer; fill in the cell, or give --reviewer")
    return {"reviewer": name, "grader": grader} | ({"note": note} if note else {})


def _is_repeated(review: Row, stored: Mapping[ReviewKey, Stored]) -> bool:
    """Returns whether this review is already stored, since a sheet may be imported again as it fills up.

    A sealed review is never replaced, so a different opinion is a fault.
    """
    earlier = stored.get(review_key(review))
    if earlier and _opinion(earlier.row) != _opinion(review):
        raise RowFault(
            f"{review['reviewer']} has already reviewed this, with another result or grader "
            f"({earlier.place}); "
            "a reviewer reviews each thing once, so clear this row"
        )
    return earlier is not None


def _opinion(review: Row) -> tuple[object, ...]:
    words = (as_text(review.get(name)).strip().lower() for name in ("grader", "grade", "gold_status"))
    return *words, sorted(texts_of(review.get("gold")))


def _raise_faults(faults: Sequence[str]) -> None:
    if faults:
        more = [f"and {len(faults) - _MAX_FAULTS_SHOWN:,} more"] if len(faults) > _MAX_FAULTS_SHOWN else []
        heading = f"nothing was imported; {len(faults):,} of the sheet's rows must be mended:"
        raise DataError("\n  ".join([heading, *faults[:_MAX_FAULTS_SHOWN], *more]))
