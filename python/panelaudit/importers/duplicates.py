"""Leaves one answer for each question, model and order, and one rating for each question and rater."""

from collections.abc import Iterator
from itertools import groupby

from panelaudit.errors import DataError
from panelaudit.files.cells import plain_label
from panelaudit.importers.alignment import RepeatedId, conflict
from panelaudit.importers.scratch import Row
from panelaudit.importers.staging import Staging
from panelaudit.wording import shorten


def drop_repeated_answers(staging: Staging) -> None:
    """Leaves `answered`, which has a row for each question with an answer."""
    database, key = staging.database, "question, model, is_swapped"
    # A bit for each model clears most questions, in far less memory than a count for each answer takes.
    answered = """
        select question, count(*) as n, max(run) > 0 as is_new,
            case when min(model) = max(model) then min(model) end as only_model,
            n > bit_count(bit_or(1::ubigint << ((model + 32 * is_swapped::integer) % 64)::ubigint))
                as is_suspect
        from answers group by question
    """
    database.create("answered", answered)
    if not database.one("from answered where is_suspect") or not database.create(
        "repeated",
        f"""
        select {key}, min(position) filter (run > 0) as first
        from answers semi join (from answered where is_suspect) using (question)
        group by all having count(*) > 1
        """,
    ):
        return
    rows = database.rows(f"""
        select {key}, position, is_error, answers.run, answers.line, id
        from answers join repeated using ({key}) join questions on number = question
        order by first, position
    """)
    faults: list[tuple[int, DataError]] = []
    database.fill("dropped", "position bigint", _answers_to_drop(rows, staging, faults))
    if faults:
        raise faults[0][1]
    database.run("delete from answers where position in (from dropped)")
    database.create("answered", answered)


def _answers_to_drop(
    rows: Iterator[Row], staging: Staging, faults: list[tuple[int, DataError]]
) -> Iterator[tuple[int]]:
    """`faults` is left with the one that comes first in the files, if any."""
    names, keep = list(staging.models), staging.settings.duplicates
    for _, alike in groupby(rows, lambda row: row[:3]):
        kept, *later = alike
        if faults and kept.position > faults[0][0]:
            return
        for row in later:
            if kept.run <= 0:
                reason, is_allowed, is_taken = "already in the collection", keep == "first", False
            elif kept.is_error != row.is_error:
                reason, is_allowed, is_taken = "failed call that was made again", True, kept.is_error
            else:
                reason, is_allowed, is_taken = "duplicate", bool(keep or row.is_error), keep == "last"
            if not is_allowed and (not faults or row.position < faults[0][0]):
                faults[:] = [(row.position, _twice(names[row.model], kept, row, staging))]
            staging.tally.of(names[row.model]).left_out[reason] += 1
            yield ((kept if is_taken else row).position,)
            kept = row if is_taken else kept


def _twice(model: str, kept: Row, row: Row, staging: Staging) -> DataError:
    twice, path = f"{model} answers question {shorten(row.id)}", staging.paths[row.run]
    if kept.run <= 0:
        advice = "name this run with --model, or add only its new answers with --duplicates first"
        return DataError(f"{twice} in the collection already; {advice}", path, row.line)
    advice = "keep one with --duplicates first or last, or add each run with --append and --model"
    return RepeatedId(f"{twice} here and in {staging.place(kept.run, kept.line)}; {advice}", path, row.line)


def drop_repeated_ratings(staging: Staging) -> None:
    """Where a rater gave a question something else too, and that may be no fault, it is put in `again`."""
    database, settings = staging.database, staging.settings
    database.run("create table again as from ratings limit 0")
    if not database.one("from ratings"):
        return
    database.create(
        "rated",
        "select question, rater, min(position) as position, min(text) != max(text) as differs"
        " from ratings group by all",
    )
    rows = database.rows("""
        select question, rater, ratings.position, ratings.text, ratings.run, ratings.line, id
        from ratings join rated using (question, rater) join questions on number = question
        where differs order by rated.position, ratings.position
    """)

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
                # A stored rating has the collection's spelling, so it is compared once this one has it too.
                if kept.run <= 0 or not (settings.duplicates or settings.expects_raters):
                    again = row.position
                elif settings.duplicates == "last":
                    kept = row
                else:
                    first, second = ((each.text, staging.place(each.run, each.line)) for each in (kept, row))
                    cause = conflict(row.id, f"ratings from {row.rater}", *first, *second)
                    raise RepeatedId(cause, staging.paths[row.run], row.line)
            yield kept.position, again

    database.fill("chosen", "kept bigint, again bigint", choices())
    database.run("insert into again from ratings where position in (select again from chosen)")
    database.create(
        "ratings",
        "from ratings where position in"
        " (select position from rated where not differs union all select kept from chosen)",
    )
    database.drop("rated")
