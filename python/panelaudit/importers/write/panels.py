"""Writes models.csv and panels.csv from the options, and keeps what those files already hold."""

import difflib
from collections.abc import Collection
from pathlib import Path

from panelaudit import limits
from panelaudit.collection.layout import data_files
from panelaudit.collection.rows import write_csv
from panelaudit.errors import DataError, Hint, UsageError
from panelaudit.files.json import as_text
from panelaudit.files.tables import Input, plain_name, read_table
from panelaudit.files.tables.headers import NAMES
from panelaudit.files.text import check_size
from panelaudit.importers.repeats import runs_by_judge
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.importers.write.destination import fresh

ModelFacts = dict[str, dict[str, str]]


def read_model_facts(path: Input) -> ModelFacts:
    if isinstance(path, Path):
        check_size(path, limits.MAX_SMALL_FILE_BYTES)
    table = read_table(path, ("model", "tier", "vendor", "bloc", "lineage"))
    columns = {plain_name(column): column for column in table.columns}
    key = next((name for name in (*NAMES["model"], "name") if name in columns), None)
    if key is None:
        raise DataError(
            f"there is no column `model` among {', '.join(table.columns)}", path, table.header_line
        )
    facts: ModelFacts = {}
    for line, row in table:
        cells = {name: as_text(row[column]).strip() for name, column in columns.items()}
        model = cells.pop(key)
        if not model or facts.setdefault(model, cells) != cells:
            raise DataError(
                f"{model} has two rows that differ" if model else "the row names no model", path, line
            )
    return facts


def write_model_facts(folder: Path, given: ModelFacts, models: Collection[str], tally: Tally) -> None:
    if given and models:
        given = _with_runs(given, models)
        if unknown := [model for model in given if model not in models]:
            if len(unknown) == len(given):
                raise DataError(
                    f"the table of models names no model that has answers: {_suggest(unknown[0], models)}"
                )
            tally.warn(f"the table of models has rows for models with no answers: {', '.join(unknown)}")
        if unlisted := [model for model in tally.models if model not in given]:
            tally.note(f"the table of models has no row for {', '.join(unlisted)}")
    from_tables = {model: each.facts for model, each in tally.models.items() if each.facts}
    if not (given or from_tables):
        return
    path = _path_of(folder, "models")
    facts = read_model_facts(path) if path.exists() else {}
    for model, cells in (*from_tables.items(), *given.items()):
        facts.setdefault(model, {}).update({name: value for name, value in cells.items() if value})
    columns = dict.fromkeys(name for cells in facts.values() for name in cells)
    write_csv(fresh(path), ["model", *columns], ({"model": model, **cells} for model, cells in facts.items()))


def write_panels(folder: Path, settings: Settings, models: Collection[str], tally: Tally) -> None:
    panels, runs = settings.panels, runs_by_judge(models) if settings.takes_all_epochs else {}
    if settings.takes_all_epochs and not (runs or settings.judges):
        tally.note("the files hold no repeats", 0, Hint("to name their column", map={"epoch": "COLUMN"}))
    if not (panels or runs):
        return
    path, columns = _path_of(folder, "panels"), ["panel", "model", "pool"]
    rows = []
    for _, row in read_table(path, columns) if path.exists() else ():
        cells = {plain_name(column): cell.strip() for column, cell in row.items()}
        rows.append({column: cells.get(column, "") for column in columns})
    for name, members in panels.items():
        if any(name in (row["panel"], row["pool"]) for row in rows):
            raise UsageError(f"the collection has a panel or a pool named {name!r} already")
        for model in members:
            if model not in models:
                raise UsageError(f"a member of the panel {name} has no answers: {_suggest(model, models)}")
    # A run that is appended later joins its judge's panel.
    rows = [row for row in rows if row["model"] not in runs.get(row["panel"], ())]
    rows += [
        {"panel": name, "model": model, "pool": ""}
        for name, members in {
            **panels,
            **{judge: own for judge, own in runs.items() if judge not in panels},
        }.items()
        for model in members
    ]
    if len({row["panel"] for row in rows}) > limits.MAX_PANELS:
        raise DataError(f"the panels are over the limit of {limits.MAX_PANELS:,}")
    write_csv(fresh(path), columns, rows)


def _with_runs(facts: ModelFacts, models: Collection[str]) -> ModelFacts:
    """Copies a judge's facts to each of its runs."""
    runs = runs_by_judge(models)
    shared = {run: cells for name, cells in facts.items() for run in runs.get(name, ())}
    return shared | {name: cells for name, cells in facts.items() if name in models or name not in runs}


def _path_of(folder: Path, kind: str) -> Path:
    return folder / next(iter(data_files(folder, kind)), f"{kind}.csv")


def _suggest(name: str, models: Collection[str]) -> str:
    nearest = difflib.get_close_matches(name, list(models), n=5, cutoff=0)
    return f"{name!r}; the nearest names are {', '.join(nearest) or 'none'}"
