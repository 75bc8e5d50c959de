"""Finds the files to import, and tells their formats by what they hold."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from panelaudit.collection.layout import MANIFEST, data_files
from panelaudit.errors import DataError, Hint, PanelAuditError, UsageError
from panelaudit.files.json import Keys, walk
from panelaudit.files.tables import Frame, Input
from panelaudit.files.text import open_unpacked, open_zip
from panelaudit.importers.align.alignment import REQUESTS, TABLE
from panelaudit.importers.read.logs import helm, inspect_ai, lm_eval, openai_batch, promptfoo
from panelaudit.importers.records import LogRecords
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.wording import listed

INSPECT, LM_EVAL, PROMPTFOO, HELM = "Inspect AI", "lm-evaluation-harness", "promptfoo", "HELM"
BATCH, QUESTIONS = "OpenAI Batch", "questions"

_READERS: dict[str, Callable[[Path, Settings, Tally], LogRecords]] = {
    INSPECT: inspect_ai.read,
    LM_EVAL: lm_eval.read,
    PROMPTFOO: promptfoo.read,
    HELM: helm.read,
    REQUESTS: openai_batch.read_requests,
}
_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".json", ".jsonl", ".ndjson", ".parquet", ".eval"}
_LM_EVAL_RESULTS = "lm-evaluation-harness results"
_OPENED: list[Keys] = [(), ("results",), ("results", "results"), ("samples",), ("request_states",), ("data",)]


@dataclass(frozen=True)
class Source:
    path: Input
    tool: str

    @property
    def n_bytes(self) -> int:
        return int(self.path.rows.nbytes) if isinstance(self.path, Frame) else self.path.stat().st_size

    def read(self, sources: Sequence["Source"], settings: Settings, tally: Tally) -> LogRecords:
        """Reads the records of a log. Tables are read elsewhere."""
        (path,) = files_of([self])
        if self.tool == BATCH:
            return openai_batch.read(path, files_of(sources, BATCH, REQUESTS), settings, tally)
        if settings.judges and self.tool == INSPECT:
            return inspect_ai.read_judges(path, settings, tally)
        return _READERS[self.tool](path, settings, tally)


def files_of(sources: Sequence[Source], *tools: str) -> list[Path]:
    """The files of these tools, or of any tool if none is named."""
    return [
        each.path for each in sources if isinstance(each.path, Path) and each.tool in (tools or [each.tool])
    ]


def find_sources(paths: Sequence[Input], settings: Settings, tally: Tally) -> list[Source]:
    """Lists each file once, in the order of import. Files of questions usually come first."""
    sources = []
    if settings.questions:
        is_requests = isinstance(settings.questions, Path) and _detect(settings.questions) == REQUESTS
        sources.append(Source(settings.questions, REQUESTS if is_requests else QUESTIONS))
    for path in paths:
        if isinstance(path, Frame):
            sources.append(Source(path, TABLE))
        else:
            sources += _in_folder(path, tally) if path.is_dir() else _in_file(path)
    unique: dict[Input | None, Source] = {}
    for source in sources:
        unique.setdefault(_identity(source.path), source)
    unique.pop(_identity(settings.models), None)
    retried = inspect_ai.retried(files_of(list(unique.values()), INSPECT))
    for path in retried:
        tally.note(f"{path.name} was skipped: a later log retries it, and holds its samples")
    kept = [source for source in unique.values() if source.path not in retried]
    if settings.judges:  # Labels are matched to the judged items, so the logs must be read first.
        if other := next((each for each in kept if each.tool not in (INSPECT, PROMPTFOO, QUESTIONS)), None):
            cause = "only Inspect AI and promptfoo logs hold graders; a table of judges needs no option"
            raise UsageError(cause, other.path, hints=[Hint(judges=...)])
        return sorted(kept, key=lambda source: source.tool == QUESTIONS)
    return sorted(kept, key=lambda source: (source.tool != QUESTIONS, source.tool != REQUESTS))


@contextmanager
def naming_the_place(path: Input, tool: str) -> Iterator[None]:
    try:
        yield
    except PanelAuditError as error:
        error.file = error.file or path
        raise
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
        # Logs are deep and their tools change them, so a reader takes its fields unchecked.
        if tool in (TABLE, QUESTIONS):
            raise
        fault = f"a record lacks the field {error}" if isinstance(error, KeyError) else error
        raise DataError(f"the file does not have the shape of {tool} ({fault})", path) from None


def _identity(path: Input | None) -> Input | None:
    return path.resolve() if isinstance(path, Path) else path


def _in_file(path: Path) -> list[Source]:
    if not path.is_file():
        raise UsageError("no such file or folder" if not path.exists() else "this is no regular file", path)
    tool = _detect(path)
    if tool == _LM_EVAL_RESULTS:
        if samples := lm_eval.samples_of(path):
            return [Source(each, LM_EVAL) for each in samples]
        raise DataError("no samples files stand beside these totals; run lm_eval with --log_samples", path)
    return [
        Source(path.with_name(helm.STATE) if path.name in helm.OTHER_FILES and tool == HELM else path, tool)
    ]


def _in_folder(folder: Path, tally: Tally) -> list[Source]:
    found = [Source(path, _detect(path)) for path in _files(folder)]
    logs = [source for source in found if source.tool not in (TABLE, _LM_EVAL_RESULTS)]
    tables = [source for source in found if source.tool == TABLE]
    for path in files_of(found, _LM_EVAL_RESULTS):
        if not lm_eval.samples_of(path):
            tally.warn(f"{path} has no samples files; lm_eval writes them with --log_samples")
    skipped = [each for each in tables if logs or each.path.name.lower() in ("models.csv", "panels.csv")]
    if skipped:
        names = [str(path.relative_to(folder)) for path in files_of(skipped)]
        tally.warn(f"not read unless you name them: {listed(names, 8)}")
    sources = [source for source in logs if source.path.name not in helm.OTHER_FILES]
    sources += [source for source in tables if source not in skipped]
    if not sources:
        is_collection = (folder / MANIFEST).is_file()
        cause = "this is a collection already" if is_collection else "the folder holds no log and no table"
        raise UsageError(cause, folder)
    return sources


def _files(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        if MANIFEST in names and data_files(Path(parent), "questions"):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        for name in sorted(names):
            path = Path(parent, name)
            is_data = Path(name.lower().removesuffix(".gz")).suffix in _SUFFIXES
            if is_data and not name.startswith((".", "~$")) and path.is_file():
                yield path


def _detect(path: Path) -> str:
    with open_unpacked(path) as file:
        start = file.read(256)
    if start.startswith(b"PK\x03\x04") or path.suffix == ".eval":
        with open_zip(path) as archive:
            return INSPECT if set(inspect_ai.HEADERS) & set(archive.namelist()) else TABLE
    if path.name in helm.OTHER_FILES and path.with_name(helm.STATE).is_file():
        return HELM
    keys: set[Keys] = set()
    if start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        # The first object identifies the format. Any fault in the file is left for that format's reader to
        # report.
        with suppress(DataError):
            for found, _, value in islice(walk(path, _OPENED), 60):
                keys |= {found[:1], found[:2]}
                if isinstance(value, dict):
                    keys |= {(*found, key) for key in value}
    top = {found[0] for found in keys if found}
    if ("eval", "task") in keys or {"version", "status"} == top:
        return INSPECT
    if {"doc_id", "filtered_resps"} <= top or (lm_eval.SAMPLES_NAME.fullmatch(path.name) and "doc_id" in top):
        return LM_EVAL
    if ("results", "results") in keys or "evalId" in top or {"promptIdx", "success"} <= top:
        return PROMPTFOO
    is_dated = lm_eval.RESULTS_NAME.fullmatch(path.name) and top & lm_eval.RESULTS_KEYS
    if is_dated and (path.name.startswith("results_") or "configs" in top or lm_eval.samples_of(path)):
        return _LM_EVAL_RESULTS
    if "request_states" in top or path.name == helm.STATE:
        return HELM
    if ("body", "model") in keys and "custom_id" in top:
        return REQUESTS
    if "custom_id" in top and (("response", "status_code") in keys or {"response", "error"} <= top):
        return BATCH
    return TABLE
