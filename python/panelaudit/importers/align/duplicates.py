"""Leaves one answer for each question, model and order, and one rating for each question and rater."""

from collections.abc import Iterator
from itertools import groupby

from panelaudit.errors import DataError, Hint
from panelaudit.files.cells import plain_label
from panelaudit.importers.align.alignment import RepeatedId, conflict
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.scratch import Fetched, step
from panelaudit.wording import shorten


def drop_repeated_answers(staging: Staging) -> None:
    """Drops repeated answers, and builds `answered`, which has a row for each question with an answer."""
    database = staging.database
    database.build("answered")
    if not database.one("from answered where is_suspect"):
        return
    faults: list[tuple[int, DataError]] = []
    dropped = _answers_to_drop(database.rows(step("repeated_answers")), staging, faults)
    if database.fill("dropped_answers", dropped):
        if faults:
            raise faults[0][1]
        database.build("answered")


def _answers_to_drop(
    rows: Iterator[Fetched], staging: Staging, faults: list[tuple[int, DataError]]
) -> Iterator[tuple[int]]:
    """Yields the positions to drop, and leaves in `faults` the earliest fault in the files, if any."""
    names, keep = list(staging.models), staging.settings.duplicates
    for _, alike in groupby(rows, lambda row: row[:3]):
        kept, *later = alike
        if faults and kept.position > faults[0][0]:
            return
        for row in later:
            if kept.run <= 0:
                reason, is_allowed, is_taken = "already in the collection", keep == "first", False
            elif row.run in staging.rater_runs and (kept.run, kept.said) == (row.run, row.said):
                reason, is_allowed, is_taken = "the same verdict in another rater's row", True, False
            elif kept.is_error != row.is_error:
                reason, is_allowed, is_taken = "failed call that was made again", True, kept.is_error
            else:
                reason, is_allowed, is_taken = "duplicate", bool(keep or row.is_error), keep == "last"
            if not is_allowed and (not faults or row.position < faults[0][0]):
                faults[:] = [(row.position, _twice(names[row.model], kept, row, staging))]
            staging.tally.of(names[row.model]).left_out[reason] += 1
            yield ((kept if is_taken else row).position,)
            kept = row if is_taken else kept


def _twice(model: str, kept: Fetched, row: Fetched, staging: Staging) -> DataError:
    twice, path = f"{model} answers question {shorten(row.id)}", staging.paths[row.run]
    if kept.run <= 0:
        hints = [
            Hint("to name this run", model="NAME"),
            Hint("to add only its new answers", duplicates="first"),
        ]
        return DataError(f"{twice} in the collection already", path, row.line, hints)
    hints = [Hint("to keep the first or the last", duplicates=...)]
    if not staging.settings.is_routing:
        hints.append(Hint("to add a file as a model of its own", append=True, model="NAME"))
    error = RepeatedId(f"{twice} here and in {staging.place(kept.run, kept.line)}", path, row.line, hints)
    error.is_across_files = kept.run != row.run
    return error


def drop_repeated_ratings(staging: Staging) -> None:
    """Builds `single_ratings`. A second rating that may be harmless is kept as `again`, to check later."""
    database, settings = staging.database, staging.settings
    rows = database.rows(step("repeated_ratings")) if database.build("rated") else ()

    def choices() -> Iterator[tuple[int, int | None]]:
        for _, alike in groupby(rows, lambda row: row[:2]):
            (kept, *later), again = alike, None
            for row in later:
                if (
                    row.run <= 0
                    or settings.duplicates == "first"
                    or plain_label(kept.text) == plain_label(row.text)
                ):
                    continue
                # A stored rating is spelled as the collection spells it, so the comparison waits until the
                # new rating has been respelled too.
                if kept.run <= 0 or not (settings.duplicates or staging.expects_raters):
                    again = row.position
                elif settings.duplicates == "last":
                    kept = row
                else:
                    first, second = ((each.text, staging.place(each.run, each.line)) for each in (kept, row))
                    cause = conflict(row.id, f"ratings from {row.rater}", *first, *second)
                    raise RepeatedId(cause, staging.paths[row.run], row.line)
            yield kept.position, again

    database.fill("chosen_ratings", choices())
    database.build("single_ratings")
