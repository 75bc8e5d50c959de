"""Reads cases from JSONL files of questions and of answers. The answers may come in any order."""

import pickle
import tempfile
from array import array
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from panelaudit.decide.cases import Case, add_answer, make_case, required_text
from panelaudit.errors import DataError
from panelaudit.files.json import read_objects
from panelaudit.files.tables.headers import TEXT_FIELDS
from panelaudit.types import Row

# No policy reads these fields, and they are often long, so they are not written to the temporary file.
_UNREAD_FIELDS = {"explanation", "metadata", *TEXT_FIELDS}


def read_cases(
    questions: Path, answers: Sequence[Path], models: Collection[str], has_question: bool
) -> Iterator[Case]:
    """Yields the questions in their file's order, with the answers of `models`.

    A question's own text is kept only if `has_question`.
    """
    with tempfile.TemporaryFile() as file:
        spool = _Spool(file, _UNREAD_FIELDS if has_question else {"question", *_UNREAD_FIELDS})
        for line, row in read_objects(questions):
            with _at(questions, line):
                if (question_id := required_text(row, "question_id")) in spool.starts:
                    raise DataError(f"the question {question_id!r} is given twice")
            spool.put(question_id, 0, line, row)
        for file_number, path in enumerate(answers):
            for line, row in read_objects(path):
                with _at(path, line):
                    if (question_id := required_text(row, "question_id")) not in spool.starts:
                        raise DataError(f"the question {question_id!r} is not in {questions}")
                    if required_text(row, "model") in models:
                        spool.put(question_id, file_number, line, row)
        for (_, line, row), *given in spool.by_question():
            with _at(questions, line):
                case = make_case(row, ())
            for file_number, line, row in given:
                with _at(answers[file_number], line):
                    add_answer(case, row)
            yield case


class _Spool:
    """Keeps the rows on disk until each question has all of its answers, since their texts may be long."""

    def __init__(self, file: IO[bytes], unread_fields: Collection[str]) -> None:
        self._file, self._unread_fields = file, unread_fields
        self.starts: dict[str, array[int]] = {}  # This says where each question's rows begin in the file.

    def put(self, question_id: str, file_number: int, line: int, row: Row) -> None:
        kept = {name: value for name, value in row.items() if name not in self._unread_fields}
        self.starts.setdefault(question_id, array("q")).append(self._file.tell())
        self._file.write(pickle.dumps((file_number, line, kept)))

    def by_question(self) -> Iterator[list[tuple[int, int, Row]]]:
        """Yields the rows of each question, in the order in which they were put."""
        for starts in self.starts.values():
            yield list(map(self._load, starts))

    def _load(self, start: int) -> tuple[int, int, Row]:
        self._file.seek(start)
        file_number, line, row = pickle.load(self._file)
        return file_number, line, row


@contextmanager
def _at(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(error.cause, path, line) from None
