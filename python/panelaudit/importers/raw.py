"""Reads what `import` reads, and leaves the answers as they were given, for a policy to read."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from panelaudit.files.tables import Input, Table
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.lay_out.table import open_table
from panelaudit.importers.pipeline import stage
from panelaudit.importers.read.sources import TABLE, find_sources
from panelaudit.importers.scratch import scratch_database, step
from panelaudit.importers.settings import Settings
from panelaudit.importers.settle.steps import leave_as_given
from panelaudit.importers.tally import Tally
from panelaudit.importers.write.lines import answer_lines, question_lines
from panelaudit.types import Row

Case = TypeVar("Case")


@dataclass(frozen=True)
class Raw(Generic[Case]):
    cases: list[Case]
    tables: list[Table]
    places: dict[tuple[Input, int | None], int]  # by file and row, the place in `cases`
    tally: Tally

    def table_rows(self) -> Iterator[tuple[Row, int | None]]:
        """Each row as it was written, and the place of its question."""
        for table in self.tables:
            yield from ((row, self.places.get((table.path, at))) for at, (_, row) in enumerate(table, 1))


def read_raw(
    paths: Sequence[Path], settings: Settings, make_case: Callable[[Row, list[Row]], Case], has_question: bool
) -> Raw[Case]:
    """`make_case` gets each question and its answers as a collection's rows, without their long texts."""
    tally = Tally()
    sources = find_sources(paths, settings, tally)
    n_bytes = sum(source.n_bytes for source in sources)
    with (
        tempfile.TemporaryDirectory() as folder,
        scratch_database(Path(folder) / "staging", n_bytes) as database,
    ):
        staging = Staging(database, settings, tally)
        numbers = {
            (source.path, place): question
            for source, n_before in stage(sources, staging)
            if source.tool == TABLE
            for place, question in database.rows(step("row_questions"), n_before=n_before)
        }
        leave_as_given(staging)
        questions = _parsed(question_lines(database, has_question=has_question, has_others=False))
        answers = _parsed(answer_lines(database, has_remarks=False))
        cases = [make_case(*rows) for rows in _with_answers(questions, answers)]
        in_order = database.rows("select number from questions order by number")
        places = {number: place for place, (number,) in enumerate(in_order)}
    tables = [open_table(source.path, settings) for source in sources if source.tool == TABLE]
    return Raw(cases, tables, {row: places[number] for row, number in numbers.items()}, tally)


def _with_answers(questions: Iterator[Row], answers: Iterator[Row]) -> Iterator[tuple[Row, list[Row]]]:
    """Both come in the questions' order, so neither is held whole."""
    answer = next(answers, None)
    for question in questions:
        own = []
        while answer and answer["question_id"] == question["question_id"]:
            own.append(answer)
            answer = next(answers, None)
        yield question, own


def _parsed(chunks: Iterator[bytes]) -> Iterator[Row]:
    return (json.loads(line) for chunk in chunks for line in bytes(chunk).splitlines())
