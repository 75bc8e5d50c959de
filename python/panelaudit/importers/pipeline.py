"""An import from start to end: find the files, stage their rows, settle the questions, write, seal, swap."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from panelaudit.collection.layout import MANIFEST, data_files
from panelaudit.collection.manifest import FORMER_NAMES, SPELLINGS, Manifest, Written, read_manifest, seal
from panelaudit.collection.rows import write_lines
from panelaudit.errors import DataError, PanelAuditError, UsageError
from panelaudit.files.tables import plain_name
from panelaudit.importers import questions, stored
from panelaudit.importers.alignment import RepeatedId
from panelaudit.importers.answer_lines import answer_lines
from panelaudit.importers.answer_types import settle_answer_types
from panelaudit.importers.answers import settle_answers
from panelaudit.importers.cautions import add_cautions
from panelaudit.importers.destination import check_destination, fresh, replacing
from panelaudit.importers.duplicates import drop_repeated_answers, drop_repeated_ratings
from panelaudit.importers.formats import table
from panelaudit.importers.grading import count_grades
from panelaudit.importers.kept_labels import keep_labels
from panelaudit.importers.label_sets import find_labels, recorded_labels
from panelaudit.importers.orders import settle_orders
from panelaudit.importers.panels import read_labels, write_labels, write_panels
from panelaudit.importers.positions import assign_positions, stated_randomness
from panelaudit.importers.ratings import rating_lines, settle_ratings
from panelaudit.importers.records import texts
from panelaudit.importers.score_scales import settle_scales, warn_of_scores
from panelaudit.importers.scratch import Scratch, scratch_database
from panelaudit.importers.settings import Settings
from panelaudit.importers.sources import QUESTIONS, TABLE, Source, find_sources
from panelaudit.importers.staging import Staging
from panelaudit.importers.survey import count_what_is_said
from panelaudit.importers.tally import Tally
from panelaudit.rules.labels import Labels


def import_collection(
    paths: Sequence[Path], folder: Path, settings: Settings, replaced: Path | None = None
) -> tuple[Manifest, Tally]:
    """Writes the collection `folder`, or fails and leaves everything as it was.

    `replaced` is a neighbour of `folder` whose place, and whose labels, it takes.
    """
    replaced = replaced or folder
    _check_flags(settings)
    tally = Tally()
    sources = find_sources(paths, settings, tally)
    check_destination(replaced, [source.path for source in sources], settings)
    model_labels = read_labels(settings.models) if settings.models else {}
    inputs = [source.path for source in sources]
    inputs += [folder / file for file in data_files(folder) if settings.append]
    with (
        replacing(replaced, folder, settings.append) as new,
        scratch_database(new.parent / "staging", inputs) as database,
    ):
        staging = Staging(database, settings, tally)
        if settings.append:
            _stage_collection(folder, staging)
        deque(stage(sources, staging), 0)
        _check_raters(database, settings)
        models = [
            name
            for (name,) in database.rows(
                "select name from models semi join answers using (model) order by name"
            )
        ]
        write_labels(new, model_labels, models, tally)
        write_panels(new, settings.panels, models)
        labels = _settle(staging)
        written = _write_rows(new, database, tally, settings.append)
        fields: Manifest = {} if settings.append else {"name": folder.resolve().name}
        if settings.collected_at:
            fields["collected_at"] = settings.collected_at
        earlier = read_manifest(folder) if settings.append else {}
        fields |= stated_randomness(earlier, settings, tally)
        if spellings := recorded_labels(database, labels):
            kept = earlier.get(SPELLINGS)
            fields[SPELLINGS] = [*(kept if isinstance(kept, list) else ()), *spellings]
        if not settings.append and (replaced / MANIFEST).is_file():
            keep_labels(replaced, new, fields, folder, tally)
            fields |= _former_names(replaced, fields["name"])
        add_cautions(database, settings, tally)
        manifest = seal(new, written, **fields)
    return manifest, tally


def _former_names(replaced: Path, name: str) -> Manifest:
    """The manifest's field by which a review sheet that is still out finds its collection."""
    earlier = read_manifest(replaced)
    names = [
        former
        for former in (*texts(earlier.get(FORMER_NAMES)), *texts(earlier.get("name")))
        if former != name
    ]
    return {FORMER_NAMES: names} if names else {}


def _check_flags(settings: Settings) -> None:
    if settings.append and settings.force:
        raise UsageError("--append adds to a collection and --force replaces it; give one of them")
    if (
        sum(map(bool, (settings.scale, settings.pass_at is not None, settings.labels, settings.is_open_form)))
        > 1
    ):
        raise UsageError(
            "give only one of --scale, --pass-at, --labels and --open-form, which --answer-type implies"
        )
    if settings.tolerance is not None and settings.answer_type in ("text", "exact"):
        raise UsageError("--tolerance is for --scale, and the answer types number and math")


def _check_raters(database: Scratch, settings: Settings) -> None:
    raters = {rater for (rater,) in database.rows("select distinct rater from ratings")}
    for name in settings.raters:
        if plain_name(name) not in map(plain_name, raters):
            raise UsageError(f"--raters names {name!r}, but no column and no judge of that name has a rating")
    for name, members in settings.panels.items():
        if seated := raters.intersection(members):
            raise UsageError(f"{min(seated)} is a rater, and cannot sit on the panel {name}")


def _stage_collection(folder: Path, staging: Staging) -> None:
    for file in data_files(folder, "questions"):
        with _naming_the_place(folder / file, "a collection's questions"):
            stored.stage_questions(folder / file, staging)
    stored.stage_answers_and_ratings(folder, staging)


def stage(sources: Sequence[Source], staging: Staging) -> Iterator[tuple[Path, str]]:
    """Adds the files' rows. After each table, gives what `table.stage` does."""
    settings, tally = staging.settings, staging.tally
    try:
        for source in sources:
            tally.files[source.tool] += 1
            run = staging.start_run(source.path, source.tool)
            with _naming_the_place(source.path, source.tool):
                if source.tool in (TABLE, QUESTIONS):
                    yield source.path, table.stage(run, staging, source.tool == QUESTIONS)
                else:
                    staging.add_records(source.read(sources, settings, tally), run)
        staging.database.drop("cells", "distinct_cells")
        staging.database.insert("models", ((number, name) for name, number in staging.models.items()))
        drop_repeated_answers(staging)
        drop_repeated_ratings(staging)
    except RepeatedId as error:
        is_table = Source(Path(error.file or ""), TABLE) in sources
        advice = table.on_repeats(Path(error.file or ""), settings) if is_table else None
        raise DataError(
            f"{error.cause}\n{advice}" if advice else error.cause, error.file, error.line
        ) from None
    questions.sort_into_kinds(staging.database)


@contextmanager
def _naming_the_place(path: Path, tool: str) -> Iterator[None]:
    try:
        yield
    except PanelAuditError as error:
        raise type(error)(error.cause, error.file or path, error.line) from None
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
        # Logs are deep and their tools change them, so a reader takes its fields unchecked.
        if tool in (TABLE, QUESTIONS):
            raise
        fault = f"a record lacks the field {error}" if isinstance(error, KeyError) else error
        raise DataError(f"the file does not have the shape of {tool} ({fault})", path) from None


def _settle(staging: Staging) -> dict[str, Labels]:
    database, settings, tally = staging.database, staging.settings, staging.tally
    has_answers = database.one("from answers where run > 0")
    # Appended to a collection, a table of questions alone brings golds that came later.
    if not has_answers and (tally.models or not settings.append):
        reasons = ", ".join(sorted({reason for model in tally.models.values() for reason in model.left_out}))
        raise DataError(
            f"every answer was left out ({reasons})"
            if reasons
            else "the files hold no answers. Name a table's answers with --map answer=COLUMN or --map "
            "models=A,B,C. A table of questions goes with --questions, or to `panel-audit sample`"
            + "".join(f"\n{warning}" for warning in tally.warnings)
        )
    questions.name_task_classes(database)
    settle_scales(staging)
    count_what_is_said(database)
    labels = find_labels(database, settings, tally)
    warn_of_scores(database, settings, tally)
    questions.settle_golds(staging, labels)
    settle_ratings(staging, labels)
    settle_orders(database, labels, settings, tally)
    questions.split_mixed_classes(database, tally)
    settle_answer_types(database, settings, tally)
    questions.assign_ids(database)
    assign_positions(database)
    if has_answers:
        settle_answers(database, labels, tally)
        count_grades(database, tally)
    return labels


def _write_rows(folder: Path, database: Scratch, tally: Tally, is_appended: bool) -> dict[Path, Written]:
    written = {}
    if kept := {name: n for name, model in tally.models.items() if (n := model.grades.total())}:
        write_lines(path := _next_file(folder / "answers", is_appended), answer_lines(database))
        written[path] = Written(sum(kept.values()), kept)
    if n_ratings := database.one("select count(*) from ratings where run > 0")[0]:
        write_lines(path := _next_file(folder / "ratings", is_appended), rating_lines(database))
        written[path] = Written(n_ratings)
    earlier = data_files(folder, "questions")
    for file in earlier:
        (folder / file).unlink()
    write_lines(
        path := fresh(folder / next(iter(earlier), "questions.jsonl")),
        questions.question_lines(database, is_appended),
    )
    return written | {path: Written(database.one("select count(*) from questions")[0])}


def _next_file(folder: Path, is_appended: bool) -> Path:
    """Only the sheet that makes a collection writes `import-1`, so what was added later can be told apart."""
    taken = {path.name.lower().partition(".")[0] for path in folder.glob("*")}
    return folder / next(f"import-{n}.jsonl" for n in count(1 + is_appended) if f"import-{n}" not in taken)
