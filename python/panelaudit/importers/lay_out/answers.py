"""Reads a table's answers and ratings, long or wide."""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.errors import DataError, Hint, UsageError, leaving_out
from panelaudit.files.tables.headers import ANSWER_FIELDS, MODEL_LABELS
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.lay_out import answer_cells
from panelaudit.importers.lay_out.cells import TEXT, Array, Cells, is_filled, or_null
from panelaudit.importers.lay_out.fields import error_beside
from panelaudit.importers.lay_out.judging import is_rater_row
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.lay_out.questions import Columns, as_letter, metadata_of
from panelaudit.importers.records import ROW_POSITIONS


class AnswerReader:
    """Its methods take some rows, and their statements as `said`."""

    def __init__(
        self, layout: Layout, staging: Staging, only_model: str | None, first_option: int | None
    ) -> None:
        self._layout, self._staging, self._first_option = layout, staging, first_option
        own = {name: columns[0] for name, columns in layout.fields.items() if columns}
        self._columns: list[Mapping[str, str]] = list(layout.models.values()) or [own]
        self._fields = {name for name in ANSWER_FIELDS if any(name in each for each in self._columns)}
        names = () if layout.is_long else layout.models or filter(None, [only_model])
        self._models = [staging.add_model(staging.settings.model or name) for name in names]
        self._first_speaker = ""
        self._highest_confidence: dict[int, float] = {}  # by model

    def speakers(self, cells: Cells) -> list[Array]:
        """For each row of a long table, the number of its model, or else the name of its rater."""
        names = cells.joined(self._layout.fields["model"], " / ")
        return list(cells.each(self._speaker, [pa.int16(), TEXT], names))

    def leave_out(self, n_rows: int, models: Array | None) -> None:
        """Counts the rows of other epochs."""
        for model in [models] if models is not None else [pa.repeat(each, n_rows) for each in self._models]:
            self._count(model, "another epoch")

    def answers(self, cells: Cells, said: Columns, models: Array | None) -> list[pa.Table]:
        tables = []
        for slot, columns in enumerate(self._columns):
            own = _placed(said, 2 * slot)
            own["model"] = cells.constant(self._models[slot], pa.int16()) if models is None else models
            texts = {name: cells.text(columns.get(name)) for name in self._fields}
            own |= self._described(cells, said, columns, texts, own["model"])
            rows = pa.table(own)
            if self._layout.models:
                is_given = reduce(pc.or_, map(is_filled, texts.values()))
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

    def rating_columns(self, cells: Cells, said: Columns) -> list[pa.Table]:
        return [
            _ratings(said, slot + 1, cells.constant(self._staging.name(column).strip()), cells.text(column))
            for slot, column in enumerate(self._layout.fields.get("raters", ()))
        ]

    def rating_rows(self, cells: Cells, said: Columns, raters: Array) -> pa.Table:
        """For the rows of a long table that are people's."""
        if (is_swapped := self._is_swapped(cells)).true_count:
            rater = raters.filter(is_swapped)[0]
            cells.refuse(is_swapped, f"{rater} is a rater, whose labels must be stated in the order AB")
        return _ratings(said, 0, raters, cells.text(self._layout.column("answer")))

    def check_confidences(self) -> None:
        """Call this once every row is read."""
        names = list(self._staging.models)
        for model, highest in self._highest_confidence.items():
            answer_cells.check_confidence_scale(names[model], highest)

    def _speaker(self, name: str) -> tuple[int | None, str | None]:
        settings = self._staging.settings
        if not name:
            raise DataError("the row names no model")
        if is_rater_row(name, settings):
            return None, self._staging.name(name)
        self._first_speaker = self._first_speaker or name
        if settings.model and name != self._first_speaker:
            cause = f"one model was named, but the table has {self._first_speaker} and {name}"
            raise UsageError(cause, hints=[Hint(model=...)])
        return self._staging.add_model(settings.model or name), None

    def _described(
        self, cells: Cells, said: Columns, columns: Mapping[str, str], texts: Columns, models: Array
    ) -> Columns:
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
        failures = [read("status", answer_cells.says_error, pa.bool_())] if "status" in texts else []
        if "error" in texts:
            failures.append(read("error", answer_cells.has_error, pa.bool_()))
            # Some tools also fill it for an answer that is merely wrong, but not beside a nested verdict.
            if (answer := columns.get("answer")) and columns.get("error") != error_beside(answer):
                failures[-1] = pc.and_(failures[-1], pc.invert(is_filled(cells.filled(answer))))
        if failures:
            own["is_error"] = reduce(pc.or_kleene, failures)
        if self._layout.column("order") or "swapped_answer" in texts:
            own["is_swapped"] = self._is_swapped(cells)
        for name in (name for name in columns if name in MODEL_LABELS):
            cells.each(partial(self._label, name), pa.null(), models, cells.text(columns[name]))
        return own

    def _is_swapped(self, cells: Cells) -> Array:
        column = self._layout.column("order")
        return cells.each(
            partial(answer_cells.read_order, column=column or ""), pa.bool_(), cells.text(column)
        )

    def _confidence(self, cell: str, model: int) -> float | None:
        scale = self._staging.settings.confidence_scale
        confidence = answer_cells.read_confidence(cell, scale)
        if confidence is not None and scale is None and not cell.endswith("%"):
            self._highest_confidence[model] = max(confidence, self._highest_confidence.get(model, 0))
        return confidence

    def _label(self, name: str, model: int, cell: str) -> None:
        own = list(self._staging.models)[model]
        if cell and self._staging.tally.of(own).labels.setdefault(name, cell) != cell:
            raise DataError(f"{own} has two values of {name}", hints=[leaving_out(name)])

    def _count(self, models: Array, reason: str | None = None) -> None:
        """Adds answers to the tally. Those with a reason are left out."""
        names = list(self._staging.models)
        for counted in pc.value_counts(models).to_pylist():
            account = self._staging.tally.of(names[counted["values"]])
            account.n_read += counted["counts"]
            if reason:
                account.left_out[reason] += counted["counts"]


def _placed(said: Columns, slot: int) -> Columns:
    position = pc.add(pc.multiply(said["number"], ROW_POSITIONS), slot)
    return {"key": said["key"], "position": position, "run": said["run"], "line": said["line"]}


def _ratings(said: Columns, slot: int, raters: Array, texts: Array) -> pa.Table:
    return pa.table(_placed(said, slot) | {"rater": raters, "text": texts}).filter(is_filled(texts))
