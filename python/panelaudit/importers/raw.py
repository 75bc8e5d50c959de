"""Reads what `import` reads, and leaves the answers as they were given, for a policy to read."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from panelaudit.files.tables import Table
from panelaudit.importers import questions
from panelaudit.importers.answer_lines import answer_lines
from panelaudit.importers.answers import settle_answers
from panelaudit.importers.formats.table import open_table
from panelaudit.importers.pipeline import stage
from panelaudit.importers.positions import assign_positions
from panelaudit.importers.scratch import scratch_database
from panelaudit.importers.settings import Settings
from panelaudit.importers.sources import TABLE, find_sources
from panelaudit.importers.staging import Staging
from panelaudit.importers.tally import Tally

Row = dict[str, Any]


@dataclass(frozen=True)
class Raw:
    cases: list[tuple[Row, list[Row]]]  # each question and its answers, as a collection's rows
    tables: list[Table]
    places: dict[tuple[Path, int | None], int]  # by file and row, the place in `cases`
    tally: Tally

    def table_rows(self) -> Iterator[tuple[Row, int | None]]:
        """Each row as it was written, and the place of its question."""
        for table in self.tables:
            yield from ((row, self.places.get((table.path, at))) for at, (_, row) in enumerate(table, 1))


def read_raw(paths: Sequence[Path], settings: Settings) -> Raw:
    tally = Tally()
    sources = find_sources(paths, settings, tally)
    inputs = [source.path for source in sources]
    with (
        tempfile.TemporaryDirectory() as folder,
        scratch_database(Path(folder) / "staging", inputs) as database,
    ):
        numbers = {
            (path, at): number
            for path, rows in stage(sources, Staging(database, settings, tally))
            for at, number in database.rows(rows)
        }
        questions.assign_ids(database)
        assign_positions(database)
        settle_answers(database, {}, tally)
        answers = defaultdict(list)
        for row in _parsed(answer_lines(database)):
            answers[row["question_id"]].append(row)
        cases = [(row, answers[row["question_id"]]) for row in _parsed(questions.question_lines(database))]
        in_order = database.rows("select number from questions order by number")
        places = {number: place for place, (number,) in enumerate(in_order)}
    tables = [open_table(source.path, settings) for source in sources if source.tool == TABLE]
    return Raw(cases, tables, {row: places[number] for row, number in numbers.items()}, tally)


def _parsed(chunks: Iterator[bytes]) -> Iterator[Row]:
    return (json.loads(line) for chunk in chunks for line in bytes(chunk).splitlines())
