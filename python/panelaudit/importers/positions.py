"""Records where each item lay in the sheet, so that a build can tell if one stretch has all the labels."""

from panelaudit.collection.manifest import RANDOM_LABELS, Manifest
from panelaudit.importers.scratch import Scratch
from panelaudit.importers.settings import Settings
from panelaudit.importers.sources import QUESTIONS
from panelaudit.importers.tally import Tally


def assign_positions(database: Scratch) -> None:
    """Makes the table `positions` for the new questions, which follow those of the collection.

    A question lies where its first answer does, because labels may come first, in their own rows or file.
    A table of questions that lists them all is the sheet that people labelled, so its order stands.
    """
    is_listed_whole = not database.one("from questions where run > 0 and tool != ?", [QUESTIONS])
    first_rows = (
        "select number as question, number as first_row from questions"
        if is_listed_whole
        else "select question, min(position) as first_row from answers group by question"
    )
    (n_stored,) = database.one("select count(*) from questions where run <= 0")
    database.create(
        "positions",
        f"""
        select number, {n_stored} + row_number() over (order by first_row, number) as position
        from questions left join ({first_rows}) on question = number
        where run > 0
        """,
    )


def stated_randomness(earlier: Manifest, settings: Settings, tally: Tally) -> Manifest:
    """The manifest's field for --random-labels. What was said of earlier rows does not cover added ones."""
    if settings.random_labels:
        return {RANDOM_LABELS: True}
    if earlier.get(RANDOM_LABELS) is not True:
        return {}
    tally.note("the labels no longer count as drawn at random, since --random-labels was not given again")
    return {RANDOM_LABELS: False}
