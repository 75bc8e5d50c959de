"""Writes the collection's questions, answers and ratings, as JSONL."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from panelaudit.collection.items import IS_GOLD_APPENDED
from panelaudit.collection.layout import data_files
from panelaudit.collection.manifest import Written
from panelaudit.collection.rows import json_line, write_lines
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.read.sources import QUESTIONS
from panelaudit.importers.scratch import Scratch, step
from panelaudit.importers.write.destination import fresh

# A sort that fits in memory is much faster, but each part may have to scan all the answers.
_LINES_PER_PART, _MAX_PARTS = 600_000, 32
_BYTES_PER_PART = 2**25


def write_rows(folder: Path, staging: Staging) -> dict[Path, Written]:
    database, tally, is_appended = staging.database, staging.tally, staging.settings.append
    written = {}
    if kept := {name: n for name, model in tally.models.items() if (n := model.grades.total())}:
        write_lines(path := _next_file(folder / "answers", is_appended), answer_lines(staging))
        written[path] = Written(sum(kept.values()), kept)
    if n_ratings := database.one("select count(*) from ratings where run > 0")[0]:
        write_lines(path := _next_file(folder / "ratings", is_appended), database.lines(step("rating_lines")))
        written[path] = Written(n_ratings)
    earlier = data_files(folder, "questions")
    for file in earlier:
        (folder / file).unlink()
    write_lines(
        path := fresh(folder / next(iter(earlier), "questions.jsonl")),
        question_lines(database, is_appended),
    )
    return written | {path: Written(database.one("select count(*) from questions")[0])}


def _next_file(folder: Path, is_appended: bool) -> Path:
    """Names the next file. Only the first import writes `import-1`, so later additions can be told apart."""
    taken = {path.name.lower().partition(".")[0] for path in folder.glob("*")}
    return folder / next(f"import-{n}.jsonl" for n in count(1 + is_appended) if f"import-{n}" not in taken)


def question_lines(
    database: Scratch, is_appended: bool = False, has_question: bool = True, has_others: bool = True
) -> Iterator[bytes]:
    """Yields the questions' lines of JSON.

    Routing leaves texts out to save time: `has_question` keeps the question's, and `has_others` keeps the
    outputs, the reference and the metadata.
    """
    (n_stored,) = database.one("select count(*) from first_statements where run <= 0")
    is_listed_whole = not database.one(
        "from first_statements where run > 0 and tool != $tool", tool=QUESTIONS
    )
    database.build("positions", n_stored=n_stored, is_listed_whole=is_listed_whole)
    given: dict[str, object] = {"has_question": has_question, "has_others": has_others}
    given |= {"gold_mark": f', "{IS_GOLD_APPENDED}": true' * is_appended}
    stored_rows = (
        row
        for part in _question_parts(database, are_new=False)
        for row in database.rows(step("question_lines"), are_new=False, **given, **part)
    )
    for settled, stored in stored_rows:
        row = json.loads(stored)
        filled = {
            name: value
            for name, value in json.loads(settled).items()
            if name in ("answer_type", "tolerance") or row.get(name) in (None, "", [])
        }
        if "gold" not in filled:
            filled.pop(IS_GOLD_APPENDED, None)
        yield json_line(row | filled)
    for part in _question_parts(database, are_new=True):
        yield from database.lines(step("question_lines"), are_new=True, **given, **part)


def _question_parts(database: Scratch, are_new: bool) -> Iterator[dict[str, int]]:
    sql = "select min(number), max(number), count(*) from first_statements where (run > 0) = $are_new"
    return _parts(database.one(sql, are_new=are_new), database.n_input_bytes)


def answer_lines(staging: Staging) -> Iterator[bytes]:
    database = staging.database
    counted = database.one("select min(question), max(question), sum(n) from answered")
    for part in _parts(counted, database.n_input_bytes):
        yield from map(staging.explanations.put_back, database.batches(step("answer_lines"), **part))


def _parts(counted: tuple[int, int, int], n_bytes: int) -> Iterator[dict[str, int]]:
    """Ranges of the questions' numbers, whose lines are sorted one range at a time."""
    lowest, highest, n_lines = counted
    if n_lines:
        n_parts = max(min(n_lines // _LINES_PER_PART, _MAX_PARTS - 1), n_bytes // _BYTES_PER_PART) + 1
        size = (highest - lowest) // n_parts + 1
        yield from ({"first": first, "last": first + size - 1} for first in range(lowest, highest + 1, size))
