"""Works out what each column of a table holds, and whether it is long (a row an answer) or wide."""

import re
from collections.abc import Sequence
from itertools import islice

from panelaudit.errors import DataError, UsageError
from panelaudit.files.json import as_text
from panelaudit.files.tables import Table, plain_name
from panelaudit.files.tables.headers import (
    ANSWER_FIELDS,
    MODEL_LABELS,
    NAMES,
    REPLIES,
    SCORES,
    option_columns,
)
from panelaudit.files.tables.nested import leaves, with_paths
from panelaudit.importers.lay_out.judging import take_order_and_criterion, take_raters
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.lay_out.models import (
    SAMPLE_ROWS,
    Sample,
    answer_columns,
    likely_models,
    model_columns,
)
from panelaudit.importers.settings import Settings
from panelaudit.wording import listed

FIELDS = (*NAMES, "models", "raters", "order", "metadata", *MODEL_LABELS)

_SEVERAL = ("question_id", "question", "model", "models", "options", "raters", "metadata")
# In a wide table, these are the gold if they hold the models' labels.
_KEYS = ("answer_key", "key", "correct", "actual")


def with_mapped_paths(table: Table, settings: Settings) -> Table:
    paths = [part for wanted in settings.columns.values() for part in _parts(wanted)]
    return with_paths(table, [*paths, error_beside(settings.columns.get("answer", ""))])


def error_beside(path: str) -> str:
    """DeepEval logs a judge's failure as a verdict of `false`, with an error beside it."""
    return f"{path.rpartition('.')[0]}.error"


def _parts(wanted: str) -> list[str]:
    return [part.strip() for part in re.split("," if "," in wanted else r"\+", wanted)]


def find_layout(table: Table, settings: Settings, is_questions: bool = False) -> Layout:
    layout = _known_columns(table, settings, is_questions)
    take_raters(table, layout, settings, is_questions)
    take_order_and_criterion(table, layout, settings)
    return layout


def _known_columns(table: Table, settings: Settings, is_questions: bool) -> Layout:
    layout, wide = _mapped(table, settings, is_questions)
    is_long = bool(layout.column("model") or layout.column("answer"))
    if not (wide or is_questions or is_long):
        wide = answer_columns(settings.expected_models, table)

    def take(name: str, headers: Sequence[str]) -> None:
        if name in layout.fields:
            return
        free = [column for column in table.columns if column not in layout.used() and column not in wide]
        for header in headers:
            if found := [column for column in free if plain_name(column) == header]:
                if len(found) > 1:
                    cause = f"{' and '.join(found)} may each be the {name}; choose with --map {name}=COLUMN"
                    raise DataError(cause, table.path, table.header_line)
                layout.fields[name] = found[:1]
                return

    plain = {plain_name(column) for column in table.columns}
    if not is_questions and not wide:
        if "model" not in layout.fields and {"model", "judge"} <= plain:
            cause = "either of the columns model and judge may be who answers; choose with --map model=COLUMN"
            raise DataError(cause, table.path, table.header_line)
        take("model", NAMES["model"])
    if "task" in plain and _holds_prose(table, "task"):
        take("question", (*NAMES["question"], "task"))
    else:
        take("task_class", ("task_class", "task"))
    for name in [name for name in NAMES if name not in ("model", *ANSWER_FIELDS)]:
        take(name, NAMES[name])
    for stem, series in option_columns(table.columns, ("option", "choice", "")):
        is_free = "options" not in layout.fields and (is_long or set(series).isdisjoint(wide))
        if is_free and (stem or (not settings.scale and _are_options(table, layout, series))):
            layout.fields["options"] = series
    if is_questions:
        take("gold", ("answer", "answer_key", "label"))
        take("aliases", ("answers",))
        take("system", ("system", "model") if settings.judges else ("system",))
        take("gold", (*SCORES, "verdict", "grade") if settings.judges or settings.scale else ())
        return layout
    if (wide and not is_long) or ("model" not in layout.fields and "answer" not in layout.fields):
        sample = Sample(table)
        layout.models = model_columns(wide or likely_models(table, layout, sample, settings), table, settings)
        if layout.models:
            columns = [each["answer"] for each in layout.models.values() if "answer" in each]
            # Beside judges' verdicts, `answer` may be what they judged.
            take("gold", [name for name in ("label", "answer") if sample.fits(name, columns)])
            take("gold", [name for name in _KEYS if sample.is_key(name, columns)])
            take("system", ("system",))
            layout.doubtful = [column for column in layout.doubtful if column not in layout.used()]
            return layout
    scores = SCORES if settings.has_scores else ()
    # Beside a judge's verdict, `answer` is what was judged. Beside a prediction, it may be the gold.
    is_judged = plain_name(layout.column("model") or "").startswith(("judge", "rater", "evaluator"))
    first = ("answer",) if layout.column("gold") and not is_judged else ()
    take("answer", (*scores, *first, *NAMES["answer"]))
    if not layout.column("gold") and plain_name(layout.column("answer") or "").startswith(("pred", "model_")):
        take("gold", ("answer",))
    if layout.column("gold"):
        take("answer", ("label", *SCORES, "grade") if is_judged else ())
    take("answer", (*REPLIES, "label", *SCORES))
    take("gold", ("label",))
    for name in ANSWER_FIELDS[1:]:
        take(name, NAMES[name])
    for name in (*MODEL_LABELS, "system"):
        take(name, [name])
    return layout


def _mapped(table: Table, settings: Settings, is_questions: bool) -> tuple[Layout, list[str]]:
    """What --map says. With --questions, a column need be in only one of the two tables."""
    by_name = {plain_name(column): column for column in table.columns} | {
        each: each for each in table.columns
    }
    layout, wide = Layout(), []
    for name, wanted in settings.columns.items():
        is_one = wanted in by_name or not wanted
        parts = [wanted] * bool(wanted) if is_one else _parts(wanted)
        found = [by_name.get(part) or by_name.get(plain_name(part)) or "" for part in parts]
        is_of_answers = name in ("models", "model", "order", *ANSWER_FIELDS)
        if is_questions and is_of_answers:
            continue
        if not all(found):
            if settings.questions and not is_of_answers:
                continue
            cause = (
                f"there is no column {parts[found.index('')]!r}; the columns are {', '.join(table.columns)}"
            )
            nested = dict.fromkeys(
                ".".join(steps) for _, row in islice(table, 5) for steps, _ in leaves(table, row)
            )
            raise UsageError(cause + f", and inside them {listed(nested, 20)}" * bool(nested), table.path)
        if len(found) > 1 and name not in _SEVERAL:
            raise UsageError(f"--map {name} takes one column")
        if name == "models":
            wide = found
        else:
            layout.fields[name] = found
    if (error := error_beside(layout.column("answer") or "")) in table.columns:
        layout.fields.setdefault("error", [error])
    if settings.raters:  # in a long table, they may name rows instead
        named = (by_name.get(name) or by_name.get(plain_name(name)) for name in settings.raters)
        layout.fields["raters"] = [column for column in named if column]
    return layout, wide


def _are_options(table: Table, layout: Layout, columns: list[str]) -> bool:
    """Columns named A, B and C may also be models, which often say the same in a row."""
    if layout.column("model"):
        return True
    rows, gold = [row for _, row in islice(table, SAMPLE_ROWS)], layout.column("gold")
    filled = [[as_text(row[column]) for column in columns if row[column]] for row in rows]
    are_different = sum(len(set(cells)) < len(cells) for cells in filled) <= len(rows) / 20
    return are_different and not (gold and any(len(as_text(row[gold]).strip()) > 1 for row in rows))


def _holds_prose(table: Table, header: str) -> bool:
    column = next(column for column in table.columns if plain_name(column) == header)
    return any(len(as_text(row[column]).split()) > 4 for _, row in islice(table, SAMPLE_ROWS))
