"""Finds the files to import, and tells their formats by what they hold."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from panelaudit.collection.layout import MANIFEST, data_files
from panelaudit.errors import DataError, UsageError
from panelaudit.files.json import Keys, walk
from panelaudit.files.text import open_unpacked, open_zip
from panelaudit.importers.alignment import REQUESTS
from panelaudit.importers.formats import helm, inspect_ai, lm_eval, openai_batch, promptfoo
from panelaudit.importers.records import Records
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.wording import listed

INSPECT, LM_EVAL, PROMPTFOO, HELM = "Inspect AI", "lm-evaluation-harness", "promptfoo", "HELM"
BATCH, TABLE, QUESTIONS = "OpenAI Batch", "table", "questions"

_READERS: dict[str, Callable[[Path, Settings, Tally], Records]] = {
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
    path: Path
    tool: str

    def read(self, sources: Sequence["Source"], settings: Settings, tally: Tally) -> Records:
        """For a log."""
        if self.tool == BATCH:
            batch = [source.path for source in sources if source.tool in (BATCH, REQUESTS)]
            return openai_batch.read(self.path, batch, settings, tally)
        if settings.judges and self.tool == INSPECT:
            return inspect_ai.read_judges(self.path, settings, tally)
        return _READERS[self.tool](self.path, settings, tally)


def find_sources(paths: Sequence[Path], settings: Settings, tally: Tally) -> list[Source]:
    """Each file once, those that state questions first."""
    sources = []
    if settings.questions:
        is_requests = _detect(settings.questions) == REQUESTS
        sources.append(Source(settings.questions, REQUESTS if is_requests else QUESTIONS))
    for path in paths:
        sources += _in_folder(path, tally) if path.is_dir() else _in_file(path)
    unique: dict[Path, Source] = {}
    for source in sources:
        unique.setdefault(source.path.resolve(), source)
    if settings.models:
        unique.pop(settings.models.resolve(), None)
    retried = inspect_ai.retried([source.path for source in unique.values() if source.tool == INSPECT])
    for path in retried:
        tally.note(f"{path.name} was skipped: a later log retries it, and holds its samples")
    kept = [source for source in unique.values() if source.path not in retried]
    if settings.judges:  # the labels find their items, so the logs come first
        if other := next((each for each in kept if each.tool not in (INSPECT, PROMPTFOO, QUESTIONS)), None):
            cause = "--judges is for Inspect AI and promptfoo logs; a table of judges needs no flag"
            raise UsageError(cause, other.path)
        return sorted(kept, key=lambda source: source.tool == QUESTIONS)
    return sorted(kept, key=lambda source: (source.tool != QUESTIONS, source.tool != REQUESTS))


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
    for source in found:
        if source.tool == _LM_EVAL_RESULTS and not lm_eval.samples_of(source.path):
            tally.warn(f"{source.path} has no samples files; lm_eval writes them with --log_samples")
    skipped = [each for each in tables if logs or each.path.name.lower() in ("models.csv", "panels.csv")]
    if skipped:
        names = [str(source.path.relative_to(folder)) for source in skipped]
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
        # The first object tells. A fault in it or after it is for the format's reader to report.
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
