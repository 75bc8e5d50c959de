"""Tables of answers, long or wide, and tables of questions."""

from pathlib import Path

from panelaudit.errors import DataError, UsageError
from panelaudit.files.tables import Table, read_table
from panelaudit.files.tables.headers import HEADERS
from panelaudit.importers.formats.table_answers import (
    Replies,
    in_epoch,
    name_speakers,
    rating_columns,
    rating_rows,
)
from panelaudit.importers.formats.table_doubts import check_nesting, refuse_totals
from panelaudit.importers.formats.table_fields import find_layout, with_mapped_paths
from panelaudit.importers.formats.table_layout import Layout
from panelaudit.importers.formats.table_loading import Cells
from panelaudit.importers.formats.table_questions import read_questions
from panelaudit.importers.formats.table_repeats import advice_on_repeats
from panelaudit.importers.judged import put_on_items
from panelaudit.importers.records import Run
from panelaudit.importers.settings import Settings
from panelaudit.importers.staging import Staging
from panelaudit.importers.tally import Tally


def stage(run: Run, staging: Staging, is_questions: bool) -> str:
    """Gives the SQL of each row's place in the table and the number of its question, until the next run."""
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
        tally.note(f"{path.name} names no model, so its answers are those of {_stem(path)!r} (--model)")
    cells = Cells(table, layout, staging)
    if not cells.n_rows:
        raise DataError("the table has a header and no rows", path)
    is_taken = in_epoch(cells, staging) if has_answers else "true"
    for note in table.notes:
        tally.note(f"{path.name}: {note}")
    if has_answers:
        rows, answers, ratings = _with_answers(cells, staging, run, is_taken)
    else:
        rows, answers = read_questions(cells, staging, run.tool, "true", has_metadata=True)[0], None
        ratings = " union all ".join(rating_columns(cells, staging, rows))
    if is_questions and settings.judges:
        ratings = put_on_items(staging, ratings)
    staging.finish_run(run, answers, ratings)
    return f"""
        select own.number - {cells.n_before}, coalesce(links.question, own.question)
        from {rows} as own left join links on links.number = own.question
    """


def _with_answers(cells: Cells, staging: Staging, run: Run, is_taken: str) -> tuple[str, str, str]:
    """The SQL of the rows that state a question, of the answers, and of the ratings."""
    layout, plain_rows, has_raters = cells.layout, "cells", False
    states = "true" if layout.models else is_taken
    if layout.column("model"):
        speaker = name_speakers(cells, staging)
        plain_rows = f"(from cells join speakers on speaker = {speaker} where rater is null)"
        if has_raters := bool(staging.database.one("from speakers where rater is not null")):
            is_rater = f"{speaker} in (select speaker from speakers where rater is not null)"
            staging.database.create("cells", f"select *, {is_rater} as is_rater from cells")
            states += " or is_rater"
    rows, first_option = read_questions(cells, staging, run.tool, states, has_metadata=bool(layout.models))
    models_rows, ratings = rows, []
    if layout.column("model"):
        spoken = f"from {rows} join speakers on speaker = {speaker}"
        models_rows = f"({spoken} where rater is null)"
        ratings += rating_rows(cells, staging, f"({spoken} where rater is not null)") if has_raters else []
    answers = Replies(cells, staging, models_rows, is_taken, _stem(run.path)).read(plain_rows, first_option)
    ratings += rating_columns(cells, staging, f"(from {models_rows} where {is_taken})")
    return f"(from {rows} where {states})", answers, " union all ".join(ratings)


def on_repeats(path: Path, settings: Settings) -> str | None:
    """What to do about a table whose rows share ids."""
    table = open_table(path, settings)
    return advice_on_repeats(table, find_layout(table, settings))


def open_table(path: Path, settings: Settings, is_questions: bool = False) -> Table:
    expected = {*HEADERS, *settings.columns.values(), *settings.expected_models} - {""}
    table = read_table(path, expected, None if is_questions else settings.sheet)
    table.refuses_cut_rows = True
    return with_mapped_paths(table, settings)


def _open(path: Path, settings: Settings, tally: Tally, is_questions: bool) -> tuple[Table, Layout]:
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
    cause = f"no column of {', '.join(table.columns)} is the {name}; name it with --map {name}=COLUMN"
    return DataError(cause, table.path, table.header_line)


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem
