"""Gathers the runs' questions, answers and ratings in the scratch database, a run at a time."""

import unicodedata
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

from panelaudit import limits
from panelaudit.errors import DataError, place
from panelaudit.files.text import storable
from panelaudit.importers.alignment import align
from panelaudit.importers.records import Answer, Question, Rating, Run, digests, scale_text, to_json
from panelaudit.importers.scratch import Scratch, batched
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally

ROW_POSITIONS = 2 * limits.MAX_COLUMNS  # a row has a position for each of its answers or ratings
UNSTATED = dict.fromkeys(
    (
        "task",
        "text",
        "task_class",
        "category",
        "twin_id",
        "group_id",
        "system",
        "answer_type",
        "gold_cell",
        "metadata",
    ),
    "''",
)

_NAMES = ("task", "id", "task_class", "category", "twin_id", "group_id", "system")
_BATCH_RECORDS = 5000


class Staging:
    def __init__(self, database: Scratch, settings: Settings, tally: Tally) -> None:
        self.database, self.settings, self.tally = database, settings, tally
        self.paths: dict[int, Path] = {}  # by run
        self.models: dict[str, int] = {}  # each one's number
        self.n_numbered = 0  # a run numbers its rows from above this
        self._spellings: dict[str, str] = {}

    def place(self, run: int, line: int | None) -> str:
        return storable(place(self.paths[run], line=line))

    def start_run(self, path: Path, tool: str) -> Run:
        """With no tool, for a file of the collection."""
        number = max([0, *self.paths]) + 1 if tool else min([1, *self.paths]) - 1
        self.paths[number] = path
        return Run(number, path, tool, self.place)

    def name(self, text: str) -> str:
        """A name as it was first spelled: one system saves é as one character, and another as two."""
        if text.isascii():
            return text
        text = storable(text)
        parts = unicodedata.normalize("NFD", text)
        return (
            text if parts == unicodedata.normalize("NFC", text) else self._spellings.setdefault(parts, text)
        )

    def model_number(self, name: str) -> int:
        if name not in self.models:
            if len(self.models) >= limits.MAX_MODELS:
                raise DataError(f"the models are over the limit of {limits.MAX_MODELS:,}")
            self.models[name] = len(self.models)
        return self.models[name]

    def add_model(self, name: str) -> int:
        """A model of this import. Gives its number."""
        if not name.strip():
            raise DataError("the model has no name; give one with --model")
        self.tally.of(self.name(name))
        return self.model_number(self.name(name))

    def add_records(self, records: Iterable[Question | Answer | Rating], run: Run) -> None:
        """Adds what a log's reader yields."""
        numbers, last, number = count(self.n_numbered + 1), None, 0
        # The tally lists the models as they come, so these are named before the reader goes on.
        for batch in batched(map(self._counted, records), _BATCH_RECORDS):
            statements, answers, ratings = [], [], []
            for record in batch:
                question = record if isinstance(record, Question) else record.question
                if question is not last:
                    last, number = question, next(numbers)
                    question.task_class = self.settings.task_class or question.task_class
                    statements.append(tuple(statement(number, question, run.tool).values()))
                at = (next(numbers) * ROW_POSITIONS, number, question.line)
                if isinstance(record, Answer):
                    answers.append((*at, self.models[record.model], *_answer_fields(record)))
                elif isinstance(record, Rating):
                    ratings.append((*at, self.name(record.rater).strip(), storable(record.text).strip()))
            self.database.insert("statements", statements)
            self.database.insert("run_answers", answers)
            self.database.insert("run_ratings", ratings)
        self.n_numbered = next(numbers)
        self.finish_run(run, "from run_answers", self.database.one("from run_ratings") and "from run_ratings")
        self.database.empty("run_answers")
        self.database.empty("run_ratings")

    def _counted(self, record: Question | Answer | Rating) -> Question | Answer | Rating:
        if isinstance(record, Answer):
            try:
                self.add_model(record.model)
            except DataError as error:
                raise DataError(error.cause, line=record.question.line) from None
            record.model = self.name(record.model)
            self.tally.of(record.model).n_read += 1
        return record

    def finish_run(self, run: Run, answers: str | None = None, ratings: str | None = None) -> None:
        """Aligns the `statements`, and adds the rows of the two queries under their questions."""
        self._respell()
        align(self.database, run, self.tally)
        is_shuffled = self.database.one("from links where option_order is not null")
        constants = {"run": run.number, "is_error": "false", "is_swapped": "false", "is_bare": "true"}
        for table, rows in (("answers", answers), ("ratings", ratings)):
            if rows:
                sql = f"""
                    select given.* replace (coalesce(links.question, given.question) as question)
                        {", option_order" if is_shuffled else ""}
                    from ({rows}) as given left join links on links.number = given.question
                """
                self.database.extend(table, sql, constants)
        if answers and (
            long := self.database.one(
                "select line from answers where run = $1 and strlen(concat(text, reply)) > $2"
                " and length(concat(text, reply)) > $2 order by position",
                [run.number, limits.MAX_TEXT_CHARACTERS],
            )
        ):
            cause = f"an answer is over the limit of {limits.MAX_TEXT_CHARACTERS:,} characters"
            raise DataError(cause, run.path, long.line)
        self.database.empty("statements")

    def _respell(self) -> None:
        names = ", ".join(_NAMES)
        found = self.database.rows(f"""
            select name from (
                select number, unnest([{names}]) as name, unnest(range({len(_NAMES)})) as place
                from statements where strlen(concat({names})) != length(concat({names}))
            )
            where strlen(name) != length(name) group by name order by min(number * {len(_NAMES)} + place)
        """)
        others = ((name, self.name(name)) for (name,) in found if self.name(name) != name)
        if self.database.fill("respelled", "spelling varchar, name varchar", others):
            for column in _NAMES:
                self.database.run(
                    f"update statements set {column} = name from respelled where {column} = spelling"
                )


def statement(number: int, question: Question, tool: str) -> dict[str, Any]:
    """A row of `statements`."""
    content, gold_key = (
        digests(question.text, question.options, question.gold) if question.record else (None, None)
    )
    return {
        "number": number,
        "line": question.line,
        "n_rows": 1,
        "last_number": None,
        "task": storable(question.task),
        "id": storable(question.id),
        "text": storable(question.text),
        "options": to_json(question.options),
        "n_options": len(question.options) or question.n_options,
        "task_class": storable(question.task_class),
        "category": storable(question.category),
        "difficulty": question.difficulty,
        "twin_id": storable(question.twin_id),
        "group_id": storable(question.group_id),
        "system": storable(question.system),
        "answer_type": question.answer_type,
        "tolerance": question.tolerance,
        "scale": scale_text(question.scale),
        "gold": to_json(question.gold),
        "gold_cell": storable(question.gold_cell),
        "metadata": "",
        "record": question.record and storable(str(question.record)),
        "content": content,
        "gold_key": gold_key,
        "tool": tool,
        "question_id": None,
        "stored": None,
    }


def _answer_fields(answer: Answer) -> tuple[Any, ...]:
    return (
        *(storable(answer.text or "").strip() or None, answer.grade, answer.grade and answer.grader),
        *(answer.is_error, None, None, answer.reply and storable(answer.reply)),
        *(not (answer.question.options or answer.question.n_options), False, None),
    )
