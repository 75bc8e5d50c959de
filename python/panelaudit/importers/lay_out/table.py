"""Tables of answers, long or wide, and tables of questions."""

from collections.abc import Iterator, Mapping
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.errors import Ambiguity, DataError, Hint, UsageError
from panelaudit.files.cells import number
from panelaudit.files.tables import Input, Table, read_table
from panelaudit.files.tables.headers import HEADERS
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.lay_out.answers import AnswerReader
from panelaudit.importers.lay_out.cells import Array, Arrays, Cells, is_filled
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.repeats import readings_of_repeats
from panelaudit.importers.lay_out.columns.rules import lay_out
from panelaudit.importers.lay_out.judged_labels import on_items
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.lay_out.nesting import flattened
from panelaudit.importers.lay_out.questions import QuestionReader, metadata_of
from panelaudit.importers.lay_out.reading import describe
from panelaudit.importers.lay_out.sheet import Sheet
from panelaudit.importers.read.epochs import check_epochs
from panelaudit.importers.records import Batch, Run
from panelaudit.importers.settings import Settings
from panelaudit.importers.write.own_rows import note_rows


def stage(run: Run, staging: Staging, is_questions: bool) -> None:
    draft = _laid_out(run.path, staging, is_questions)
    sheet, layout = draft.sheet, draft.layout
    staging.tally.readings.append(describe(draft))
    staging.tally.columns += layout.recorded()
    _check(draft, staging)
    staging.has_verdicts |= layout.has_verdicts
    staging.has_scores |= layout.has_scores
    staging.has_criteria |= bool(layout.criteria)
    staging.unscored |= {name for name, part in layout.criteria.items() if part.is_pass_or_fail}
    if layout.column("rater"):
        staging.rater_runs.add(run.number)
        staging.expects_raters = True
    elif any("rater" in known.fields for known in staging.settings.expected_columns):
        # The rows may still repeat, though they no longer name the raters.
        staging.rater_runs.add(run.number)
    batches = _batches(sheet, layout, _epochs(draft, staging), run, staging)
    is_of_logs = is_questions and staging.settings.judges
    staging.add(run, on_items(batches, staging) if is_of_logs else batches, layout.is_long)
    if (
        staging.settings.kept_rows
        and not is_questions
        and (layout.has_answers or staging.settings.is_routing)
    ):
        note_rows(
            sheet, staging.database, run.number, staging.n_numbered, [name or "" for name in layout.parts()]
        )
    staging.n_numbered += sheet.n_rows * len(layout.parts())


def ask_about_repeats(path: Input, staging: Staging) -> None:
    """Asks what the rows that share an id are, if some column tells them apart."""
    if found := readings_of_repeats(_laid_out(path, staging, False)):
        raise Ambiguity(found[0], path, None, found[1])


def open_table(path: Input, settings: Settings, is_questions: bool = False) -> Table:
    expected = {*HEADERS, *settings.columns.values(), *settings.expected_models} - {""}
    table = read_table(path, expected, None if is_questions else settings.sheet)
    table.refuses_cut_rows = True
    return flattened(table, settings, is_questions)


def _laid_out(path: Input, staging: Staging, is_questions: bool) -> Draft:
    sheet = Sheet(open_table(path, staging.settings, is_questions), staging.database)
    return lay_out(sheet, staging.settings, is_questions)


def _check(draft: Draft, staging: Staging) -> None:
    """Stops if a needed column is missing, and notes what was assumed."""
    layout, table, settings, tally = draft.layout, draft.sheet.table, draft.settings, staging.tally
    name, has_answers = table.path.name, layout.has_answers and not draft.is_questions
    if not (layout.column("question_id") or layout.column("question") or layout.id_texts):
        if layout.is_long or not has_answers or settings.append:
            raise _no_column("question_id", table)
        if not layout.column("row_name"):
            tally.note(
                f"{name} has no id and no question, so each row is an item of its own",
                0,
                Hint("if a column holds the ids", map={"question_id": "COLUMN"}),
            )
    if settings.model and len(layout.models) > 1:
        raise UsageError(
            "one model was named, but the table has a column for each of several", hints=[Hint(model=...)]
        )
    if not (has_answers or draft.is_questions):
        if layout.column("model"):
            raise _no_column("answer", table)
        tally.note(
            f"{name} has no answers, and was read as questions",
            0,
            Hint("to name them", map={"answer": "COLUMN"}),
        )
    elif has_answers and not (
        settings.model or any(own.column("model") or own.models for own in layout.parts().values())
    ):
        tally.note(
            f"{name} names no model, so its answers are those of {_stem(table.path)!r}", 0, Hint(model=...)
        )
    if settings.columns.get("models") and not (draft.is_questions or layout.models):
        cause = "the columns named as models are ignored, since each row has one answer"
        tally.warn(cause, 0, Hint(map=...))
    if layout.doubtful:
        judges = ",".join([*layout.answer_columns(), *layout.doubtful])
        hint = Hint(
            "to take them too", map={"models": judges} | ({"model": ""} if layout.column("model") else {})
        )
        tally.warn(f"not taken as judges, though they may be: {', '.join(layout.doubtful)}", 0, hint)
    for note in table.notes:
        tally.note(f"{name}: {note}")


def _batches(
    sheet: Sheet, whole: Layout, epochs: Mapping[str, int], run: Run, staging: Staging
) -> Iterator[Batch]:
    """Reads the rows into batches. Each criterion is read as if it were a separate table."""
    parts, readers = whole.parts(), []
    for criterion, layout in parts.items():
        questions = QuestionReader(sheet, layout, criterion, run, staging)
        only_model = _stem(run.path) if layout.has_answers else None
        answers = AnswerReader(layout, staging, only_model, questions.first_option, epochs)
        readers.append((layout, questions, answers))
    for cells in sheet:
        batches = []
        for at, (layout, questions, answers) in enumerate(readers):
            own = cells.where(_speaks_of(cells, whole, name)) if (name := list(parts)[at]) else cells
            if len(own):
                numbers = pc.add(
                    pc.multiply(pc.subtract(own.place, 1), len(parts)), staging.n_numbered + at + 1
                )
                batches.append(_batch(own, questions.read(own, numbers), layout, answers, staging))
        yield from batches
    for _, _, answers in readers:
        answers.check_confidences()


def _speaks_of(cells: Cells, whole: Layout, criterion: str) -> Array:
    columns = whole.criteria[criterion].used()
    if whole.column("rater"):  # A person's row may hold only a label that all the criteria share.
        columns.update(whole.fields.get("gold", ()))
    return reduce(pc.or_, (is_filled(cells.text(column)) for column in columns))


def _batch(cells: Cells, said: Arrays, layout: Layout, answers: AnswerReader, staging: Staging) -> Batch:
    everywhere = cells.constant(True, pa.bool_())
    is_taken = answers.is_taken(cells)
    if layout.models or not layout.has_answers:
        said |= metadata_of(cells, layout, staging)
    states, answering, models, ratings = everywhere if layout.models else is_taken, is_taken, None, []
    if layout.column("model"):
        models, raters = answers.speakers(cells)
        if (is_rater := raters.is_valid()).true_count:
            ratings.append(answers.rating_rows(*_part(cells, said, is_rater), raters.drop_null()))
            is_taken, states = pc.and_not(is_taken, is_rater), pc.or_(states, is_rater)
        answers.leave_out(0, models.filter(pc.invert(is_taken)).drop_null())
        answering = pc.and_(is_taken, models.is_valid())
        models = models.filter(answering)
    else:
        answers.leave_out(is_taken.false_count, None)
    has_rows = layout.has_answers and answering.true_count
    given = answers.answers(*_part(cells, said, answering), models) if has_rows else []
    ratings += answers.rating_columns(*_part(cells, said, is_taken)) if is_taken.true_count else []
    tables = (pa.concat_tables(own, promote_options="default") if own else None for own in (given, ratings))
    return Batch(pa.table(_part(cells, said, states)[1]), *tables)


def _part(cells: Cells, said: Arrays, mask: Array) -> tuple[Cells, Arrays]:
    if not mask.false_count:
        return cells, said
    return cells.where(mask), {name: values.filter(mask) for name, values in said.items()}


def _epochs(draft: Draft, staging: Staging) -> dict[str, int]:
    """Each epoch's number, from 1, by its cell. A table may count them from 0, or name them."""
    sheet, layout = draft.sheet, draft.layout
    if not layout.has_answers:
        return {}
    column = layout.column("epoch")
    found = {text for cells in sheet for text in cells.text(column).unique().to_pylist()} if column else set()
    in_order = sorted(found - {""}, key=lambda epoch: (number(epoch) or 0, epoch))
    epochs = {cell: place for place, cell in enumerate(in_order, 1)}
    noun, path = column or "epoch", sheet.table.path
    check_epochs(epochs.values() or [1], noun, path, staging.settings, staging.tally, is_log=False)
    others = [cell for cell, epoch in epochs.items() if not staging.settings.takes(epoch)]
    if others and (n_lost := _n_labels_only_in(sheet.rows_with(noun, others), draft)):
        cause = f"labels that stand only in the rows of another {noun} are left out; copy them to each row"
        staging.tally.warn(cause, n_lost)
    return epochs


def _n_labels_only_in(rows: np.ndarray, draft: Draft) -> int:
    """Counts the labels that are lost if these rows are left out. A wide table's golds never are."""
    sheet, key, n_lost = draft.sheet, [*draft.identity, *draft.names_of("rater")], 0
    kept = {part.column("gold") for part in draft.layout.parts().values() if part.models and not part.is_long}
    for label in (column.name for column in draft.all_labels if column.name not in kept):
        has_label = ~sheet.rows_with(label, [""])
        n_lost += sheet.n_distinct(key, has_label) - sheet.n_distinct(key, has_label & ~rows)
    return n_lost


def _no_column(name: str, table: Table) -> DataError:
    cause = f"no column of {', '.join(table.columns)} is the {name}"
    return DataError(cause, table.path, table.header_line, [Hint("to name it", map={name: "COLUMN"})])


def _stem(path: Input) -> str:
    return Path(path.name.removesuffix(".gz")).stem
