"""Tables of answers, long or wide, and tables of questions."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.errors import DataError, Hint, UsageError
from panelaudit.files.cells import number
from panelaudit.files.tables import Input, Table, read_table
from panelaudit.files.tables.headers import HEADERS
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.lay_out.answers import AnswerReader
from panelaudit.importers.lay_out.cells import TEXT, Array, Cells
from panelaudit.importers.lay_out.doubts import check_nesting, refuse_totals
from panelaudit.importers.lay_out.fields import find_layout, with_mapped_paths
from panelaudit.importers.lay_out.judged_labels import on_items
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.lay_out.questions import Columns, QuestionReader, metadata_of
from panelaudit.importers.lay_out.repeats import advice_on_repeats
from panelaudit.importers.lay_out.sheet import Sheet
from panelaudit.importers.records import Batch, Run
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally


def stage(run: Run, staging: Staging, is_questions: bool) -> None:
    settings, tally, path = staging.settings, staging.tally, run.path
    table, layout = _open(path, settings, tally, is_questions)
    has_answers = not is_questions and bool(
        layout.models or layout.column("answer") or layout.column("grade")
    )
    if settings.model and len(layout.models) > 1:
        raise UsageError("--model names one model, but the table has a column for each of several", path)
    if not (has_answers or is_questions):
        if layout.column("model"):
            raise _no_column("answer", table)
        tally.note(
            f"{path.name} has no answers, and was read as questions; --map answer=COLUMN says otherwise"
        )
    elif has_answers and not (layout.column("model") or layout.models or settings.model):
        tally.note(
            f"{path.name} names no model, so its answers are those of {_stem(path)!r}", 0, Hint(model=...)
        )
    sheet = Sheet(table, staging.database.folder / "sheet.arrow")
    for note in table.notes:
        tally.note(f"{path.name}: {note}")
    batches = _batches(sheet, layout, run, staging, has_answers)
    staging.add(
        run, on_items(batches, staging) if is_questions and settings.judges else batches, layout.is_long
    )
    staging.n_numbered += sheet.n_rows


def _batches(sheet: Sheet, layout: Layout, run: Run, staging: Staging, has_answers: bool) -> Iterator[Batch]:
    questions = QuestionReader(sheet, layout, run, staging)
    answers = AnswerReader(layout, staging, _stem(run.path) if has_answers else None, questions.first_option)
    epochs = _taken_epochs(sheet, layout, staging) if has_answers else None
    for cells in sheet:
        is_taken = cells.constant(True, pa.bool_())
        if epochs:
            is_taken = pc.is_in(cells.text(layout.column("epoch")), epochs)
        said = questions.read(cells, pc.add(cells.place, staging.n_numbered))
        if layout.models or not has_answers:
            said |= metadata_of(cells, layout, staging)
        models, ratings, states = None, [], cells.constant(True, pa.bool_()) if layout.models else is_taken
        if layout.is_long:
            models, raters = answers.speakers(cells)
            if (is_rater := raters.is_valid()).true_count:
                ratings.append(answers.rating_rows(*_part(cells, said, is_rater), raters.drop_null()))
                is_taken, states = pc.and_not(is_taken, is_rater), pc.or_(states, is_rater)
            answers.leave_out(0, models.filter(pc.invert(is_taken)).drop_null())
            models = models.filter(is_taken)
        else:
            answers.leave_out(is_taken.false_count, None)
        taken = _part(cells, said, is_taken)
        given = answers.answers(*taken, models) if has_answers else []
        ratings += answers.rating_columns(*taken)
        statements = pa.table(_part(cells, said, states)[1])
        yield Batch(
            statements, *(pa.concat_tables(tables) if tables else None for tables in (given, ratings))
        )
    answers.check_confidences()


def _part(cells: Cells, said: Columns, mask: Array) -> tuple[Cells, Columns]:
    if not mask.false_count:
        return cells, said
    return cells.where(mask), {name: values.filter(mask) for name, values in said.items()}


def _taken_epochs(sheet: Sheet, layout: Layout, staging: Staging) -> Array | None:
    """The cells of the chosen epoch, if there are several. A table may count them from 0, or name them."""
    chosen, column = staging.settings.epoch, layout.column("epoch")
    found = {text for cells in sheet for text in cells.text(column).unique().to_pylist()} if column else set()
    epochs = sorted(found - {""} or {""}, key=lambda epoch: (number(epoch) or 0, epoch))
    if chosen > len(epochs):
        raise UsageError(f"there is no epoch {chosen}; the table has {len(epochs)}")
    if len(epochs) == 1:
        return None
    staging.tally.note(
        f"the rows with {column} {epochs[chosen - 1]} were taken, of {len(epochs)}", 0, Hint(epoch=...)
    )
    return pa.array([epochs[chosen - 1], ""], TEXT)


def on_repeats(path: Input, settings: Settings) -> str | None:
    """What to do about a table whose rows share ids."""
    table = open_table(path, settings)
    return advice_on_repeats(table, find_layout(table, settings))


def open_table(path: Input, settings: Settings, is_questions: bool = False) -> Table:
    expected = {*HEADERS, *settings.columns.values(), *settings.expected_models} - {""}
    table = read_table(path, expected, None if is_questions else settings.sheet)
    table.refuses_cut_rows = True
    return with_mapped_paths(table, settings)


def _open(path: Input, settings: Settings, tally: Tally, is_questions: bool) -> tuple[Table, Layout]:
    table = open_table(path, settings, is_questions)
    layout = find_layout(table, settings, is_questions)
    if not is_questions:
        check_nesting(table, layout, settings, tally)
    if not (layout.column("question_id") or layout.column("question")):
        if layout.column("model") or is_questions or not layout.models or settings.append:
            raise _no_column("question_id", table)
        refuse_totals(table, layout, settings)
        tally.note(f"{path.name} has no id and no question, so each row is a question of its own")
    tally.note(f"columns read: {layout.describe()}")
    if unused := [column for column in table.columns if column not in layout.used()]:
        kept = "" if "metadata" in layout.fields else ", and only kept as metadata"
        tally.note(f"columns not read{kept}: {', '.join(unused)} (--map)")
        layout.fields.setdefault("metadata", unused)
    if settings.columns.get("models") and not (is_questions or layout.models):
        tally.warn(
            "--map models is ignored beside --map model or --map answer, which are for a table with a row "
            "for each answer; give it alone for a table with a column for each model"
        )
    if layout.doubtful:
        names = ", ".join(layout.doubtful)
        tally.warn(f"not taken as models, by their names or values: {names}; --map models=A,B,C names all")
    return table, layout


def _no_column(name: str, table: Table) -> DataError:
    cause = f"no column of {', '.join(table.columns)} is the {name}"
    return DataError(cause, table.path, table.header_line, [Hint("to name it", map={name: "COLUMN"})])


def _stem(path: Input) -> str:
    return Path(path.name.removesuffix(".gz")).stem
