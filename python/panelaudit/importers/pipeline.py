"""An import from start to end: read the files, align their rows, settle the questions, write, seal, swap."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from panelaudit.collection.columns import with_columns
from panelaudit.collection.layout import MANIFEST, data_files
from panelaudit.collection.manifest import SPELLINGS, Manifest, read_manifest, seal
from panelaudit.errors import DataError, Hint, UsageError
from panelaudit.files.tables import Input, plain_name
from panelaudit.files.text import legacy_encoding
from panelaudit.importers.align.alignment import TABLE, RepeatedId
from panelaudit.importers.align.duplicates import drop_repeated_answers, drop_repeated_ratings
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.choosing import Chooser, Works, with_choices
from panelaudit.importers.lay_out import table
from panelaudit.importers.read.batches import log_batches
from panelaudit.importers.read.sources import (
    QUESTIONS,
    Source,
    files_of,
    find_sources,
    naming_the_place,
)
from panelaudit.importers.read.stored import stage_collection
from panelaudit.importers.scratch import Scratch, scratch_database
from panelaudit.importers.settings import Settings
from panelaudit.importers.settle.label_sets import recorded_labels
from panelaudit.importers.settle.steps import settle
from panelaudit.importers.tally import Tally
from panelaudit.importers.write.cautions import add_cautions, refuse_nonsense
from panelaudit.importers.write.destination import check_destination, replacing
from panelaudit.importers.write.grading import count_grades, prepare_grading
from panelaudit.importers.write.kept_labels import keep_labels
from panelaudit.importers.write.lines import write_rows
from panelaudit.importers.write.manifest import former_names, good_labels, stated_randomness
from panelaudit.importers.write.own_rows import keep_rows
from panelaudit.importers.write.panels import read_model_facts, write_model_facts, write_panels


def import_collection(
    paths: Sequence[Input],
    folder: Path,
    settings: Settings,
    replaced: Path | None = None,
    chooser: Chooser | None = None,
) -> tuple[Manifest, Tally]:
    """Writes the collection `folder`, or fails and leaves everything as it was.

    `replaced` is an earlier collection beside `folder`, under another name. It is removed, and the labels
    that people added to it are carried over.
    """
    attempt = partial(_import, paths, folder, replaced or folder)
    with legacy_encoding(settings.encoding):
        (manifest, tally), choices = with_choices(attempt, settings, chooser or Chooser())
    for text, hint in choices:
        tally.note(text, 0, hint)
    return manifest, tally


def _import(
    paths: Sequence[Input], folder: Path, replaced: Path, settings: Settings, is_trial: bool
) -> tuple[Manifest, Tally]:
    """A trial raises `Works` in place of writing anything."""
    _check_options(settings)
    tally = Tally()
    sources = find_sources(paths, settings, tally)
    check_destination(replaced, files_of(sources), settings)
    model_facts = read_model_facts(settings.models) if settings.models else {}
    n_bytes = sum(source.n_bytes for source in sources)
    n_bytes += sum((folder / file).stat().st_size for file in data_files(folder) if settings.append)
    with (
        replacing(replaced, folder, settings.append) as new,
        scratch_database(new.parent / "staging", n_bytes) as database,
        ThreadPoolExecutor(1) as aside,
    ):
        grading = aside.submit(prepare_grading)
        staging = Staging(database, settings, tally)
        if settings.append:
            stage_collection(folder, staging)
        stage(sources, staging)
        _check_raters(database, settings)
        models = [
            name
            for (name,) in database.rows(
                "select name from models semi join answers using (model) order by name"
            )
        ]
        write_model_facts(new, model_facts, models, tally)
        write_panels(new, settings, models, tally)
        _check_answers(database, settings, tally)
        grading.result()
        labels = settle(staging)
        count_grades(database, tally)
        refuse_nonsense(database, settings, tally)
        if is_trial:
            raise Works
        written = write_rows(new, staging)
        fields: Manifest = {} if settings.append else {"name": folder.resolve().name}
        if settings.collected_at:
            fields["collected_at"] = settings.collected_at
        earlier = read_manifest(folder) if settings.append else {}
        fields |= stated_randomness(earlier, settings, tally) | with_columns(earlier, tally.columns)
        fields |= good_labels(database, settings)
        if spellings := recorded_labels(database, labels, staging.inverted_models):
            kept = earlier.get(SPELLINGS)
            fields[SPELLINGS] = [*(kept if isinstance(kept, list) else ()), *spellings]
        if not settings.append and (replaced / MANIFEST).is_file():
            keep_labels(replaced, new, fields, folder, tally)
            fields |= former_names(replaced, fields["name"])
        add_cautions(staging)
        if settings.kept_rows:
            keep_rows(database, settings.kept_rows)
        manifest = seal(new, written, **fields)
    return manifest, tally


def stage(sources: Sequence[Source], staging: Staging) -> None:
    """Reads every file into the scratch database, and drops the repeated answers and ratings."""
    settings, tally = staging.settings, staging.tally
    try:
        for source in sources:
            tally.files[source.tool] += 1
            run = staging.start_run(source.path, source.tool)
            with naming_the_place(source.path, source.tool):
                if source.tool in (TABLE, QUESTIONS):
                    table.stage(run, staging, source.tool == QUESTIONS)
                else:
                    staging.add(run, log_batches(source.read(sources, settings, tally), run, staging))
        staging.finish()
        drop_repeated_answers(staging)
        drop_repeated_ratings(staging)
    except RepeatedId as error:
        for source in sources:
            if source.tool == TABLE and source.path == error.file:
                table.ask_about_repeats(source.path, staging)
                if error.is_across_files:
                    error.cause += "\nIf these are different items, give each an id that no other file uses"
                    error.cause += ", or route one file at a time" * settings.is_routing
        raise


def _check_options(settings: Settings) -> None:
    if settings.append and settings.force:
        cause = "one option adds to a collection and the other replaces it; give one of them"
        raise UsageError(cause, hints=[Hint(append=..., force=...)])
    ways = (settings.scale, settings.pass_at is not None, settings.labels, settings.is_open_form)
    if sum(map(bool, ways)) > 1:
        cause = "give only one way to read the answers; an answer type implies open form"
        raise UsageError(cause, hints=[Hint(scale=..., pass_at=..., labels=..., open_form=...)])
    if settings.tolerance is not None and settings.answer_type in ("text", "exact"):
        cause = "a tolerance is for a scale, and for the answer types number and math"
        raise UsageError(cause, hints=[Hint(tolerance=...)])


def _check_raters(database: Scratch, settings: Settings) -> None:
    raters = {rater for (rater,) in database.rows("select distinct rater from single_ratings")}
    for name in settings.raters:
        if plain_name(name) not in map(plain_name, raters):
            cause = f"{name!r} is named as a rater, but no column and no judge of that name has a rating"
            raise UsageError(cause, hints=[Hint(raters=...)])
    for name, members in settings.panels.items():
        if seated := raters.intersection(members):
            raise UsageError(f"{min(seated)} is a rater, and cannot sit on the panel {name}")


def _check_answers(database: Scratch, settings: Settings, tally: Tally) -> None:
    # An appended table needs no answers, since it may only bring labels that were given later.
    if database.one("from answers where run > 0") or (settings.append and not tally.models):
        return
    if reasons := sorted({reason for model in tally.models.values() for reason in model.left_out}):
        raise DataError(f"every answer was left out ({', '.join(reasons)})")
    hints = [
        Hint("to name a table's answers", map={"answer": "COLUMN"}),
        Hint("to name a column for each model", map={"models": "A,B,C"}),
        Hint("to add a table of questions to other files", questions="FILE"),
    ]
    raise DataError("\n".join(["the files hold no answers", *tally.warnings]), hints=hints)
