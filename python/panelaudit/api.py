"""`panelaudit.audit`: the command `audit` as a function."""

import atexit
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from panelaudit.auditing.folder import AuditFolder, folder_for, name_for
from panelaudit.auditing.frames import naming_frames, write_frame
from panelaudit.auditing.keywords import on_flags, read_keywords
from panelaudit.auditing.steps import build_and_report, import_answers
from panelaudit.errors import PanelAuditError, UsageError, sending_warnings_to
from panelaudit.files.text import legacy_encoding
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally, with_counts
from panelaudit.report.summary import Summary
from panelaudit.warehouse.reader import Warehouse
from panelaudit.warehouse.variables import parse_variables
from panelaudit.wording import listed, plural


class Audit(Warehouse):
    """The tables as DataFrames, such as `audit.agreement_verdict`, and the paths of the files."""

    def __init__(self, folder: AuditFolder, summary: Summary, notes: list[str], cautions: list[str]) -> None:
        super().__init__(folder.warehouse)
        self.collection, self.warehouse, self.report = folder.collection, folder.warehouse, folder.report
        self.notes = notes  # what the import chose, such as the columns that it read
        self.warnings = cautions  # what may make the figures wrong
        self._summary = summary

    def __repr__(self) -> str:
        return self._summary.as_text(self.warnings, self.notes, self.report)

    def _repr_html_(self) -> str:
        return self._summary.as_html(self.warnings, self.notes, self.report)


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
    raises `DataError`, and wrong use `UsageError`.
    """
    read = read_keywords(options | {"max_error": max_error})
    assignments = (f"{key}={value}" for key, value in (variables or {}).items())
    typed = parse_variables(assignments, read.pop("max_error", None))
    sources = list(data) if isinstance(data, list | tuple) else [data]
    if not sources:
        raise UsageError("there is nothing to audit in an empty list")
    warned: list[str] = []
    with (
        _frames_folder() as scratch,
        sending_warnings_to(lambda message: warned.append(str(message))),
        legacy_encoding(read.pop("encoding", None)),
    ):
        stems = ["frame"] if len(sources) == 1 else [f"frame-{n}" for n in range(1, len(sources) + 1)]
        paths = [_as_path(source, scratch, stem) for source, stem in zip(sources, stems, strict=True)]
        for option, table in (("questions", questions), ("models", models)):
            if table is not None:
                read[option] = _as_path(table, scratch, option)
        home = Path(output).expanduser().absolute() if output else _lasting_folder()
        settings = Settings(**read)
        folder = folder_for(home, name or name_for(paths[0]), append=settings.append)
        with folder.held():
            tally = import_answers(paths, folder, settings)
            summary = build_and_report(folder, typed)
            notes, cautions = (
                [naming_frames(line, scratch.iterdir()) for line in lines]
                for lines in (
                    with_counts(tally.notes),
                    [*warned, *with_counts(tally.warnings), *_left_out(tally)],
                )
            )
            return Audit(folder, summary, [*notes, *on_flags(*cautions, *notes)], cautions)


def _left_out(tally: Tally) -> list[str]:
    """What the command shows in its table of models."""
    reasons = sum((model.left_out for model in tally.models.values()), Counter[str]())
    lines = [f"{plural(number, 'answer')} left out: {reason}" for reason, number in reasons.items()]
    if differing := [name for name, model in tally.models.items() if model.differs_from_tool]:
        lines.append(f"the score in the logs differs from ours for {listed(differing)}")
    if number := sum(model.n_contradicted for model in tally.models.values()):
        lines.append(f"the string rules contradict {plural(number, 'logged grade')}; the logged grades stand")
    return lines


def _as_path(source: Any, scratch: Path, stem: str) -> Path:
    if isinstance(source, str | PathLike):
        return Path(source).expanduser()
    return write_frame(source, scratch / f"{stem}.parquet")


def _lasting_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="panel-audit-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@contextmanager
def _frames_folder() -> Iterator[Path]:
    """An error names a frame's row, and not the file that stood in for it."""
    with tempfile.TemporaryDirectory(prefix="panel-audit-") as folder:
        try:
            yield Path(folder)
        except PanelAuditError as error:
            files = list(Path(folder).iterdir())
            if error.file and Path(error.file) in files:
                reworded = type(error)(naming_frames(str(error), files))
            else:
                reworded = type(error)(naming_frames(error.cause, files), error.file, error.line)
            for line in on_flags(error.cause):
                reworded.add_note(line)
            raise reworded from None
