"""Gathers the runs' questions, answers and ratings in the scratch database, a run at a time."""

import unicodedata
from collections.abc import Iterable

import pyarrow as pa

from panelaudit import limits
from panelaudit.errors import DataError, Hint, place
from panelaudit.files.tables import Input
from panelaudit.files.text import storable
from panelaudit.importers.align.alignment import align
from panelaudit.importers.explanations import Explanations
from panelaudit.importers.records import Batch, Run
from panelaudit.importers.repeats import runs_by_judge
from panelaudit.importers.scratch import Scratch, step
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally

_READ = tuple(f"read_{name}" for name in Batch._fields)


class Staging:
    def __init__(self, database: Scratch, settings: Settings, tally: Tally) -> None:
        self.database, self.settings, self.tally = database, settings, tally
        self.explanations = Explanations(database)
        self.paths: dict[int, Input] = {}  # by run
        self.models: dict[str, int] = {}  # each one's number
        self.n_numbered = 0  # A run numbers its rows from above this.
        # If this is false, raters are only guessed from their columns' names, so a misfit is not an error.
        self.expects_raters = bool(
            settings.raters or settings.scale or settings.judges or settings.columns.get("raters")
        )
        self.has_verdicts = False  # whether a table has judges' verdicts or scores
        self.has_scores = False  # whether a table's names show that its numbers are scores
        self.has_criteria = False  # whether a table has columns for several criteria
        self.unscored: set[str] = set()  # the criteria that are pass or fail, beside others with scores
        self.rater_runs: set[int] = set()  # These have a row for each rater, and so repeat each verdict.
        self._spellings: dict[str, str] = {}
        database.view("statements", "questions", "answers")

    def place(self, run: int, line: int | None) -> str:
        return storable(place(self.paths[run], line=line))

    def start_run(self, path: Input, tool: str) -> Run:
        """Numbers a file: from 1 up if it is imported, or from 0 down if it is stored, and so has no tool."""
        number = max([0, *self.paths]) + 1 if tool else min([1, *self.paths]) - 1
        self.paths[number] = path
        return Run(number, path, tool)

    def next_number(self) -> int:
        self.n_numbered += 1
        return self.n_numbered

    def name(self, text: str) -> str:
        """Returns the name in the Unicode form that it first had, since é may be one character or two."""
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
        """Enters a model in this import's tally, and returns its number."""
        if not name.strip():
            raise DataError("the model has no name", hints=[Hint(model=...)])
        self.tally.of(self.name(name))
        return self.model_number(self.name(name))

    @property
    def inverted_models(self) -> list[str]:
        """The models that --invert names. A judge's name covers all its runs."""
        runs = runs_by_judge(self.tally.models)
        return list(dict.fromkeys(run for name in self.settings.invert for run in runs.get(name, [name])))

    def add(self, run: Run, batches: Iterable[Batch], is_long: bool = False) -> None:
        """Aligns the run's statements, and adds its answers and ratings under their questions.

        In a long run, several statements may share a key. In any other, a statement's key is its number.
        """
        database, n_rows = self.database, dict.fromkeys(_READ, 0)
        for batch in batches:
            for table, rows in zip(_READ, batch, strict=True):
                if rows:
                    lightened = self._without_remarks(rows) if table == "read_answers" else rows
                    n_rows[table] += database.load(table, lightened, is_first=not n_rows[table])
        if not n_rows["read_statements"]:
            return
        database.build("run_statements", is_long=is_long)
        align(database, run, self.place, self.tally)
        database.build("question_keys", is_long=is_long)
        if n_rows["read_answers"]:
            database.extend("stated_answers", is_long=is_long)
            self._check_lengths(run)
            if database.one("from shuffles"):
                database.extend("option_orders")
        if n_rows["read_ratings"]:
            database.extend("stated_ratings", is_long=is_long)
        database.clear("run_statements", *(table for table in _READ[1:] if n_rows[table]))

    def finish(self) -> None:
        """Stores the models' names and frees the tables of the last run. Call this after that run."""
        self.database.fill("models", ((number, name) for name, number in self.models.items()))
        self.database.clear("read_statements", "question_keys", "links")

    def _without_remarks(self, answers: pa.Table) -> pa.Table:
        if self.settings.is_routing:  # No policy reads these.
            return answers.drop_columns([*{"explanation", "metadata"} & {*answers.column_names}])
        return self.explanations.put_aside(answers) if "explanation" in answers.column_names else answers

    def _check_lengths(self, run: Run) -> None:
        most = limits.MAX_TEXT_CHARACTERS
        if long := self.database.one(step("long_answers"), run=run.number, most=most):
            raise DataError(f"an answer is over the limit of {most:,} characters", run.path, long.line)
