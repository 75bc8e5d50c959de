"""Reads a table's answers and ratings, long or wide."""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.errors import DataError, Hint, UsageError, leaving_out
from panelaudit.files.cells import read_list, split_votes, truth
from panelaudit.files.tables.headers import MODEL_LABELS
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.lay_out import answer_cells
from panelaudit.importers.lay_out.battles import are_swapped
from panelaudit.importers.lay_out.cells import TEXT, Array, Arrays, Cells, cell_of, is_filled, or_null
from panelaudit.importers.lay_out.columns.companions import COMPANIONS
from panelaudit.importers.lay_out.columns.names import names_a_person
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.lay_out.questions import as_letter, metadata_of
from panelaudit.importers.records import ROW_POSITIONS
from panelaudit.importers.records import texts as texts_of
from panelaudit.importers.repeats import ALL, run_name, runs_among
from panelaudit.wording import listed

_FIELDS = ("answer", *COMPANIONS)


class AnswerReader:
    """Reads answers and ratings from a table. In its methods, `said` holds the rows' statements."""

    def __init__(
        self,
        layout: Layout,
        staging: Staging,
        only_model: str | None,
        first_option: int | None,
        epochs: Mapping[str, int],
    ) -> None:
        self._layout, self._staging, self._first_option, self._epochs = layout, staging, first_option, epochs
        self._are_runs_models = bool(epochs) and staging.settings.takes_all_epochs
        own = {name: columns[0] for name, columns in layout.fields.items() if columns}
        self._columns: list[Mapping[str, str]] = list(layout.models.values()) or [own]
        self._fields = {name for name in _FIELDS if any(name in each for each in self._columns)}
        names = () if layout.column("model") else layout.models or filter(None, [only_model])
        self._names = [staging.settings.model or name for name in self._as_runs(list(names))]
        self._models = [self._model(name, "") for name in self._names]
        self._first_speaker = ""
        self._confidences: dict[int, set[float]] = {}  # These are the values seen for each model.

    def speakers(self, cells: Cells) -> list[Array]:
        """Returns two arrays for a long table: each row's model number, or else its rater's name."""
        names = cells.joined(self._layout.fields["model"], " / ")
        return list(
            cells.each(self._speaker, [pa.int16(), TEXT], names, self.is_given(cells), self._runs(cells))
        )

    def is_taken(self, cells: Cells) -> Array:
        """Whether each row belongs to an imported epoch. A row that names no epoch is always imported."""
        taken = [cell for cell, epoch in self._epochs.items() if self._staging.settings.takes(epoch)]
        if len(taken) == len(self._epochs):
            return cells.constant(True, pa.bool_())
        return pc.is_in(cells.text(self._layout.column("epoch")), pa.array([*taken, ""], TEXT))

    def is_given(self, cells: Cells) -> Array:
        """Whether each row holds any part of an answer."""
        columns = [own[name] for own in self._columns for name in self._fields & own.keys()]
        return reduce(pc.or_, (is_filled(cells.text(column)) for column in columns))

    def leave_out(self, n_rows: int, models: Array | None) -> None:
        """Counts the rows of other epochs."""
        for model in [models] if models is not None else [pa.repeat(each, n_rows) for each in self._models]:
            self._count(model, "another epoch")

    def answers(self, cells: Cells, said: Arrays, models: Array | None) -> list[pa.Table]:
        tables = []
        for slot, columns in enumerate(self._columns):
            own = _placed(said, 2 * slot)
            own["model"] = self._models_of(cells, slot) if models is None else models
            texts = {name: cells.text(columns.get(name)) for name in self._fields}
            own |= self._described(cells, said, columns, texts, own["model"])
            rows = pa.table(own)
            if self._layout.models or self._layout.column("rater"):
                is_given = reduce(pc.or_, map(is_filled, texts.values()))
                if not self._layout.column("rater"):  # Otherwise the row is a person's.
                    self._count(own["model"].filter(pc.invert(is_given)), "empty cell")
                rows = rows.filter(is_given) if is_given.false_count else rows
            tables.append(rows)
            if "swapped_answer" in texts:
                own |= _placed(said, 2 * slot + 1)
                own |= {"text": texts["swapped_answer"], "is_swapped": pc.invert(own["is_swapped"])}
                own |= {"is_error": cells.constant(False, pa.bool_())} if "is_error" in own else {}
                tables.append(pa.table(own).filter(is_filled(own["text"])))
        for rows in tables:
            self._count(rows["model"])
        return tables

    def rating_columns(self, cells: Cells, said: Arrays) -> list[pa.Table]:
        layout = self._layout
        given = [
            (cells.constant(column.strip()), cells.text(column)) for column in layout.fields.get("raters", ())
        ]
        if (gold := layout.column("gold")) and (rater := layout.column("rater")):
            given.append((pc.coalesce(or_null(cells.text(rater)), cells.constant(gold)), cells.text(gold)))
        if column := layout.column("votes"):
            votes = cells.each(_votes, pa.list_(TEXT), cells.filled(column), cells.has_shape(column))
            for seat in range(pc.max(pc.list_value_length(votes)).as_py() or 0):
                vote = pc.list_slice(votes, seat, seat + 1, return_fixed_size_list=True).values
                given.append((cells.constant(f"{column} {seat + 1}"), vote.fill_null("")))
        return [
            _ratings(said, slot, cells.each(self._staging.name, TEXT, raters), texts)
            for slot, (raters, texts) in enumerate(given, 1)
        ]

    def rating_rows(self, cells: Cells, said: Arrays, raters: Array) -> pa.Table:
        """Reads ratings from the rows of a long table that people gave."""
        if (is_swapped := are_swapped(cells, self._layout)).true_count:
            rater = raters.filter(is_swapped)[0]
            cells.refuse(is_swapped, f"{rater} is a rater, whose labels must be stated in the order AB")
        return _ratings(said, 0, raters, cells.text(self._layout.column("answer")))

    def check_confidences(self) -> None:
        """Asks about confidences whose scale is unclear. Call this once every row is read."""
        names = list(self._staging.models)
        for model, confidences in self._confidences.items():
            answer_cells.check_confidence_scale(names[model], confidences)

    def _as_runs(self, names: list[str]) -> list[str]:
        """Renames columns that are repeated runs of one model, if all runs are wanted, or else notes them."""
        runs = {} if self._epochs else runs_among(names)
        if self._staging.settings.takes_all_epochs:
            return [runs.get(name, name) for name in names]
        if runs:
            hint = Hint("if they are, and to see what asking again is worth", epoch=ALL)
            self._staging.tally.note(f"{listed(runs)} count as judges, though they may be runs", 0, hint)
        return names

    def _runs(self, cells: Cells) -> Array:
        return cells.text(self._layout.column("epoch") if self._are_runs_models else None)

    def _model(self, name: str, run: str) -> int:
        is_run = self._are_runs_models
        return self._staging.add_model(run_name(name, self._epochs.get(run, 1)) if is_run else name)

    def _models_of(self, cells: Cells, slot: int) -> Array:
        if not self._are_runs_models:
            return cells.constant(self._models[slot], pa.int16())
        return cells.each(partial(self._model, self._names[slot]), pa.int16(), self._runs(cells))

    def _speaker(self, name: str, has_answer: bool, run: str) -> tuple[int | None, str | None]:
        settings, layout = self._staging.settings, self._layout
        if not name and has_answer:
            raise DataError("the row names no model")
        # If there is a gold, a person's rows may be answers to the questions, like a model's, and not
        # ratings.
        may_be_people = (settings.scale or not layout.column("gold")) and "raters" not in settings.columns
        may_be_people = may_be_people and name not in settings.expected_models
        if not name or (
            name in settings.raters if settings.raters else may_be_people and names_a_person(name)
        ):
            return None, self._staging.name(name) or None
        self._first_speaker = self._first_speaker or name
        if settings.model and name != self._first_speaker:
            cause = f"one model was named, but the table has {self._first_speaker} and {name}"
            raise UsageError(cause, hints=[Hint(model=...)])
        return self._model(settings.model or name, run), None

    def _described(
        self, cells: Cells, said: Arrays, columns: Mapping[str, str], texts: Arrays, models: Array
    ) -> Arrays:
        def read(name: str, rule: Callable[[str], Any], kind: pa.DataType) -> Array:
            return cells.each(lambda cell: rule(cell) if cell else None, kind, texts[name])

        own = {"has_options": said["n_options"].is_valid()} if "n_options" in said else {}
        own |= {"answer_key": or_null(texts["answer_key"])} if "answer_key" in texts else {}
        own |= {} if self._layout.models else metadata_of(cells, self._layout, self._staging)
        if "answer" in texts:
            own["text"] = or_null(texts["answer"])
        if "answer" in texts and self._first_option is not None:
            lettered = partial(as_letter, first_option=self._first_option)
            own["text"] = or_null(cells.each(lettered, TEXT, texts["answer"], said["n_options"]))
        if "grade" in texts:
            own["grade"] = read("grade", lambda cell: answer_cells.read_grade(cell, columns["grade"]), TEXT)
        if {"grade", "grader"} <= texts.keys():
            graders = read("grader", answer_cells.read_grader, TEXT)
            own["grader"] = pc.if_else(own["grade"].is_valid(), graders, cells.constant(None))
        if "confidence" in texts:
            own["confidence"] = cells.each(self._confidence, pa.float64(), texts["confidence"], models)
        own |= self._failures(cells, columns, texts)
        own |= {"explanation": or_null(texts["explanation"])} if "explanation" in texts else {}
        if self._layout.column("order") or "swapped_answer" in texts:
            own["is_swapped"] = are_swapped(cells, self._layout)
        for name in (name for name in columns if name in MODEL_LABELS):
            cells.each(partial(self._note_fact, name), pa.null(), models, cells.text(columns[name]))
        return own

    def _failures(self, cells: Cells, columns: Mapping[str, str], texts: Arrays) -> Arrays:
        answers, signs = cells.filled(columns.get("answer")), []
        if "status" in texts:
            signs.append(cells.each(answer_cells.says_error, pa.bool_(), texts["status"]))
        if "success" in texts:
            signs.append(cells.each(lambda cell: truth(cell) is False, pa.bool_(), texts["success"]))
        if "error" in texts:
            rule = partial(
                answer_cells.is_failure, are_errors_faults=columns.get("error") in self._layout.faults
            )
            signs.append(
                cells.each(
                    rule, pa.bool_(), texts["error"], pc.if_else(is_filled(texts["error"]), answers, "")
                )
            )
        if "explanation" in texts:
            openings = pc.utf8_slice_codeunits(texts["explanation"], 0, 30)
            signs.append(cells.each(answer_cells.tells_of_failure, pa.bool_(), openings))
        return {"is_error": reduce(pc.or_, signs)} if signs else {}

    def _confidence(self, cell: str, model: int) -> float | None:
        scale = self._staging.settings.confidence_scale or self._layout.confidence_scale
        confidence = answer_cells.read_confidence(cell, scale)
        if confidence is not None and scale is None and not cell.endswith("%"):
            self._confidences.setdefault(model, set()).add(round(confidence, 3))
        return confidence

    def _note_fact(self, name: str, model: int, cell: str) -> None:
        own = list(self._staging.models)[model]
        if cell and self._staging.tally.of(own).facts.setdefault(name, cell) != cell:
            raise DataError(f"{own} has two values of {name}", hints=[leaving_out(name)])

    def _count(self, models: Array, reason: str | None = None) -> None:
        """Adds answers to the tally. Those with a reason are left out."""
        names = list(self._staging.models)
        for counted in pc.value_counts(models).to_pylist():
            account = self._staging.tally.of(names[counted["values"]])
            account.n_read += counted["counts"]
            if reason:
                account.left_out[reason] += counted["counts"]


def _votes(text: str, has_shape: bool) -> list[str]:
    """Splits a cell of votes. A missing vote keeps its position, so that each position stays one person's."""
    given = read_list(cell_of(text, has_shape and bool(text)))
    return split_votes(text) if given is None else ["".join(texts_of(vote)) for vote in given]


def _placed(said: Arrays, slot: int) -> Arrays:
    position = pc.add(pc.multiply(said["number"], ROW_POSITIONS), slot)
    return {"key": said["key"], "position": position, "run": said["run"], "line": said["line"]}


def _ratings(said: Arrays, slot: int, raters: Array, texts: Array) -> pa.Table:
    return pa.table(_placed(said, slot) | {"rater": raters, "text": texts}).filter(is_filled(texts))
