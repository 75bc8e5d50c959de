"""`panelaudit.audit`: the command `audit` as a function."""

import atexit
import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from panelaudit.auditing import readings
from panelaudit.auditing.folder import AuditFolder, folder_for, name_for
from panelaudit.auditing.frames import as_frame, caution_about_index
from panelaudit.auditing.steps import build_and_report, first_screen, import_answers
from panelaudit.errors import Ambiguity, Hint, PanelAuditError, UsageError, sending_warnings_to
from panelaudit.files.tables import Input
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.report.page import environment
from panelaudit.report.summary import Line, Summary
from panelaudit.warehouse.reader import Warehouse
from panelaudit.warehouse.variables import default_variables, parse_variables
from panelaudit.wording import listed, plural

_WIDTH = 100


class Audit(Warehouse):
    """The tables as DataFrames, such as `audit.agreement_verdict`, and the paths of the files."""

    def __init__(
        self,
        folder: AuditFolder,
        summary: Summary,
        notes: list[str],
        cautions: list[str],
        shown: Sequence[readings.Shown] = (),
    ) -> None:
        super().__init__(folder.warehouse)
        self.collection, self.warehouse, self.report = folder.collection, folder.warehouse, folder.report
        self.notes = notes  # what the import chose, such as the columns that it read
        self.warnings = cautions  # what may make the figures wrong
        self.decisions = folder.decisions
        self.findings = summary.findings  # what the summary says, each with a code and its numbers
        self._lines, self._shown = first_screen(summary, folder), shown

    def __repr__(self) -> str:
        lines = [Line(f"Warning: {warning}") for warning in self.warnings] + self._lines
        lines += (Line(f"Note: {note}") for note in self._other_notes())
        summary = "\n".join(line.wrapped(_WIDTH) for line in lines).strip()
        return "\n\n".join([*map(readings.as_text, self._shown), summary])

    def _repr_html_(self) -> str:
        template = environment().get_template("notebook.html")
        summary = template.render(lines=self._lines, warnings=self.warnings, notes=self._other_notes())
        return "\n".join([*map(readings.as_html, self._shown), summary])

    def _other_notes(self) -> list[str]:
        """The first notes say in words what the tables of columns show."""
        return self.notes[len(self._shown) :]


def audit(
    data: Any,
    *,
    output: str | PathLike[str] | None = None,
    name: str | None = None,
    max_error: float | None = None,
    variables: Mapping[str, object] | None = None,
    questions: Any = None,
    models: Any = None,
    **options: Any,
) -> Audit:
    """Imports `data`, builds a warehouse and writes its report. Nothing is printed.

    `data` is a pandas, Polars or Arrow table, the path of a file or a folder, or a list of those; `questions`
    and `models` are one table or path each. The files go to the folder `output`, or else to a temporary one
    that lasts until Python exits. `max_error` is the share of the accepted items that may be wrong, 0.1 by
    default. `variables` are the build's, as in `{"seed": 2}`. The other options are those of `panel-audit
    import`, as in `scale=(1, 5)`, `map={"gold": "truth"}` or `panel={"jury": ["a", "b", "c"]}`. Wrong data
    raises `DataError`, and wrong use `UsageError`. Where the data can be read in several ways, the
    `DataError` gives the keywords for each, which are also the `options` of each of its `hints`.
    """
    for key in options.keys() & default_variables().keys():
        raise UsageError(f"{key} is a variable: give variables={{{key!r}: {options[key]!r}}}")
    typed = parse_variables((f"{key}={value}" for key, value in (variables or {}).items()), max_error)
    tables = {"questions": questions, "models": models}
    settings = Settings().given(
        options | {key: _as_input(table, key) for key, table in tables.items() if table is not None}
    )
    sources = list(data) if isinstance(data, list | tuple) else [data]
    if not sources:
        raise UsageError("there is nothing to audit in an empty list")
    names = ["frame"] if len(sources) == 1 else [f"frame-{n}" for n in range(1, len(sources) + 1)]
    inputs = list(map(_as_input, sources, names))
    home = Path(output).expanduser().absolute() if output else _lasting_folder()
    folder = folder_for(home, name or name_for(inputs[0]), append=settings.append)
    warned: list[str] = []
    try:
        with sending_warnings_to(lambda message: warned.append(str(message))), folder.held():
            tally = import_answers(inputs, folder, settings)
            summary = build_and_report(folder, typed)
            cautions = [*warned, *tally.worded(tally.warnings, Hint.as_keywords), *_left_out(tally)]
            cautions += filter(None, (caution_about_index(each, tally) for each in inputs))
            notes = [*readings.in_words(tally), *tally.worded(tally.notes, Hint.as_keywords)]
            return Audit(folder, summary, notes, cautions, readings.shown_readings(tally))
    except PanelAuditError as error:
        if isinstance(error, Ambiguity):
            error.hints = [_with_map(hint, settings.columns) for hint in error.hints]
        error.spell = Hint.as_keywords
        raise


def _with_map(reading: Hint, given: Mapping[str, str]) -> Hint:
    """A call takes one `map`, so a reading's must repeat what the user has given."""
    if "map" not in reading.options:
        return reading
    return Hint(reading.purpose, **reading.options | {"map": {**given, **reading.options["map"]}})


def _left_out(tally: Tally) -> list[str]:
    """What the command shows in its table of models."""
    reasons = sum((model.left_out for model in tally.models.values()), Counter[str]())
    lines = [f"{plural(number, 'answer')} left out: {reason}" for reason, number in reasons.items()]
    if differing := [name for name, model in tally.models.items() if model.differs_from_tool]:
        lines.append(f"the score in the logs differs from ours for {listed(differing)}")
    if number := sum(model.n_contradicted for model in tally.models.values()):
        lines.append(f"the string rules contradict {plural(number, 'logged grade')}; the logged grades stand")
    return lines


def _as_input(source: Any, name: str) -> Input:
    return (
        Path(source).expanduser()
        if isinstance(source, str | PathLike)
        else as_frame(source, name, names_rows=name != "models")
    )


def _lasting_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="panel-audit-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
