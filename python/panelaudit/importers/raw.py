"""Reads what `import` reads, and leaves the answers as they were given, for a policy to read."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from panelaudit.importers.align.staging import Staging
from panelaudit.importers.choosing import Works
from panelaudit.importers.pipeline import stage
from panelaudit.importers.read.sources import find_sources
from panelaudit.importers.scratch import scratch_database
from panelaudit.importers.settings import Settings
from panelaudit.importers.settle.steps import leave_as_given
from panelaudit.importers.tally import Tally
from panelaudit.importers.write.lines import answer_lines, question_lines
from panelaudit.importers.write.own_rows import keep_rows
from panelaudit.types import Row

Items = Iterator[tuple[Row, list[Row]]]


@contextmanager
def read_raw(
    paths: Sequence[Path], settings: Settings, has_question: bool, is_trial: bool
) -> Iterator[tuple[Items, Tally]]:
    """Streams each question and its answers as a collection's rows, without texts that no policy reads.

    A trial raises `Works` in place of keeping any rows.
    """
    tally = Tally()
    sources = find_sources(paths, settings, tally)
    n_bytes = sum(source.n_bytes for source in sources)
    with (
        tempfile.TemporaryDirectory() as folder,
        scratch_database(Path(folder) / "staging", n_bytes) as database,
    ):
        staging = Staging(database, settings, tally)
        stage(sources, staging)
        leave_as_given(staging)
        if is_trial:
            raise Works
        if settings.kept_rows:
            keep_rows(database, settings.kept_rows)
        questions = _parsed(question_lines(database, has_question=has_question, has_others=False))
        yield _with_answers(questions, _parsed(answer_lines(staging))), tally


def _with_answers(questions: Iterator[Row], answers: Iterator[Row]) -> Items:
    """Both come in the questions' order, so neither is held whole."""
    answer = next(answers, None)
    for question in questions:
        own = []
        while answer and answer["question_id"] == question["question_id"]:
            own.append(answer)
            answer = next(answers, None)
        yield question, own


def _parsed(chunks: Iterator[bytes]) -> Iterator[Row]:
    # Parsing many lines in one call is several times quicker, and no line holds a line end of its own.
    return (row for chunk in chunks for row in json.loads(b"[%b]" % b",".join(bytes(chunk).splitlines())))
