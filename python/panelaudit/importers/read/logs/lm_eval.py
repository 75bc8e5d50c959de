"""lm-evaluation-harness: a samples file for each task, beside a results file with the same time stamp."""

import re
from collections import Counter
from pathlib import Path

from panelaudit.errors import Hint, UsageError
from panelaudit.files.json import as_text, read_document, read_objects
from panelaudit.importers.read.logs.failures import stopped
from panelaudit.importers.read.logs.lm_eval_rows import read_row
from panelaudit.importers.read.logs.scores import grade_of
from panelaudit.importers.records import Answer, LogRecords
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.types import Row

_STAMP = r"(?P<stamp>\d{4}-\d\d-\d\dT[\d.:-]+)"
SAMPLES_NAME = re.compile(rf"samples_(?P<task>.+)_{_STAMP}\.jsonl(?:\.gz)?")
RESULTS_NAME = re.compile(rf".+_{_STAMP}\.json")  # `--output_path a.json` gives a_STAMP.json
RESULTS_KEYS = {"results", "model_name", "configs"}


_NO_METRICS = {"doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics"}
_PREFERRED_METRICS = ("acc", "exact_match", "em")
# These remote backends log a filtered or truncated call with no content as an empty reply.
_REMOTE = re.compile("completions|anthropic|litellm")


def samples_of(results: Path) -> list[Path]:
    stamp = results.stem.rpartition("_")[2]
    matches = ((path, SAMPLES_NAME.fullmatch(path.name)) for path in sorted(results.parent.iterdir()))
    return [path for path, match in matches if match and match["stamp"] == stamp]


def read(path: Path, settings: Settings, tally: Tally) -> LogRecords:
    name = SAMPLES_NAME.fullmatch(path.name)
    task = name["task"] if name else path.name.partition(".")[0].removeprefix("samples_")
    results = _results_beside(path, name["stamp"]) if name else {}
    is_remote = _REMOTE.search(as_text(results.get("model_source")))
    model = settings.model or as_text(results.get("model_name"))
    if not model:
        model = path.resolve().parent.name
        tally.warn(
            f"no results file names the model, so it is named {model!r}, after its folder", 0, Hint(model=...)
        )
    config = (results.get("configs") or {}).get(task) or {}
    configured = [as_text(each["name"]) for each in config.get("filter_list") or ()]
    group = _group_of(task, results.get("group_subtasks") or {})
    chosen, metric, n_kept = settings.filter, None, 0
    filters = dict.fromkeys(configured)
    n_rows_of: Counter[str] = Counter()
    for line, row in read_objects(path):
        row_filter = row.get("filter")
        if row_filter is None:
            # Old rows do not name their filter: a question comes again for each, in the task's order.
            at = n_rows_of[as_text(row["doc_id"])]
            n_rows_of[as_text(row["doc_id"])] += 1
            row_filter = configured[at] if at < len(configured) else str(at + 1) if at else "none"
        filters[row_filter] = None
        chosen = chosen or row_filter
        if row_filter != chosen:
            tally.leave_out(model, "another filter")
            continue
        metric = metric or _choose_metric(row, path, settings, tally)
        question, text, is_error = read_row(row, metric, as_text(config.get("target_delimiter", " ")))
        question.task, question.task_class, question.line = task, group, line
        if group != task:
            question.category = task.removeprefix(f"{group}_")
        n_kept += 1
        if is_error:
            yield Answer(question, model, is_error=True)
        elif is_remote and text == "" and row.get("resps") == [[""]]:
            yield stopped(question, model, "", "an API's filter or limit", tally)
        else:
            yield Answer(question, model, text, grade_of(row.get(metric), model, settings, tally), "string")
    if settings.filter and not n_kept:
        raise UsageError(
            f"no row has the filter {settings.filter!r}; the task has {', '.join(filters)}", path
        )
    if len(filters) > 1:
        tally.note(f"the filter {chosen} was taken, of {', '.join(filters)}", 0, Hint(filter=...))
    n_reported = ((results.get("n-samples") or {}).get(task) or {}).get("effective", n_kept)
    tally.report(model, (results.get("results") or {}).get(task, {}).get(f"{metric},{chosen}"), n_reported)


def _results_beside(samples: Path, stamp: str) -> Row:
    documents = map(read_document, sorted(samples.parent.glob(f"[!.]*_{stamp}.json")))
    return next((each for each in documents if isinstance(each, dict) and each.keys() & RESULTS_KEYS), {})


def _choose_metric(row: Row, path: Path, settings: Settings, tally: Tally) -> str:
    named = row.get("metrics") or [key for key in row if key not in _NO_METRICS and not key.endswith("_hash")]
    if settings.metric and settings.metric not in named:
        raise UsageError(f"there is no metric {settings.metric!r}; the rows have {', '.join(named)}", path)
    # Others, such as BLEU or perplexity, say nothing of right and wrong unless the user sets a bar.
    graded = [
        name for name in named if re.search("acc|match|pass|^em$", name) and not isinstance(row[name], list)
    ]
    metric = settings.metric or next(
        (name for name in (*_PREFERRED_METRICS, *graded) if name in graded), None
    )
    if metric is None:
        tally.note(
            f"no metric of {', '.join(named)} is a grade, so the string rules grade", 0, Hint(metric=...)
        )
    elif len(named) > 1:
        tally.note(f"the metric {metric} was taken, of {', '.join(named)}", 0, Hint(metric=...))
    return metric or "none"


def _group_of(task: str, subtasks: Row) -> str:
    """The outermost group that holds the task."""
    for _ in subtasks:
        task = next((group for group, members in subtasks.items() if task in members), task)
    return task
