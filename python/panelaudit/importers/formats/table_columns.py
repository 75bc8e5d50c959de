"""Works out what each column of a table holds, and whether it is long (a row an answer) or wide."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from panelaudit.errors import DataError, UsageError
from panelaudit.importers.labels import label_key, one_spelling, opening_word, score_in
from panelaudit.importers.records import LETTERS
from panelaudit.importers.settings import Settings
from panelaudit.importers.verdicts import MAX_LABELS
from panelaudit.jsonfiles import as_text
from panelaudit.tables import Table, plain_name

# For each field, the headers that mean it, the most certain first.
_NAMES = {
    "question_id": "question_id qid q_id item_id sample_id example_id case_id test_id doc_id instance_id "
    "custom_id prompt_id problem_id trace_id id task_id uid uuid",
    "model": "model judge model_name judge_name judge_model model_id judge_id llm rater evaluator annotator",
    "answer": "verdict judge_verdict judgment judgement decision vote prediction predicted pred model_answer "
    "predicted_answer predicted_label judge_label answer winner preference",
    "gold": "gold gold_answer gold_label gold_verdict ground_truth groundtruth truth true_label true_answer "
    "human_label human_verdict human human_score human_rating human_judgment human_judgement human_grade "
    "human_preference expert_label expert_verdict expert sme_label sme_verdict sme manual_label "
    "manual_verdict actual_label correct_answer correct_label correct_option correct_choice correct_letter "
    "expected expected_answer expected_label "
    "expected_output reference reference_answer target best_answer",
    "aliases": "aliases correct_answers accepted_answers gold_answers golds",
    "question": "question question_text prompt query problem instruction input claim text",
    "options": "options choices",
    "n_options": "n_options num_options",
    "task_class": "task_class",
    "category": "category subject topic domain subset",
    "difficulty": "difficulty",
    "twin_id": "twin_id",
    "group_id": "group_id",
    "grade": "grade is_correct correct",
    "grader": "grader",
    "confidence": "confidence conf",
    "status": "status",
    "error": "error",
    "answer_key": "answer_key",
    "epoch": "epoch trial repeat",
}
NAMES = {name: tuple(headers.split()) for name, headers in _NAMES.items()}
MODEL_LABELS = ("tier", "vendor", "bloc", "lineage")
FIELDS = (*NAMES, "models", *MODEL_LABELS)
HEADERS = {header for headers in NAMES.values() for header in headers}

# These hold the answer only if nothing surer does: in a table of judges, `response` is what was judged.
_REPLIES = ("model_response", "model_output", "response", "output", "completion", "reply")
_KEYS = (
    "answer_key",
    "key",
    "correct",
    "actual",
)  # in a wide table, the gold if they hold the models' labels
_SCORES = ("score", "judge_score", "rating")
_ANSWER_FIELDS = ("answer", "grade", "grader", "confidence", "status", "error", "answer_key")
_PARTS = {
    **dict.fromkeys(
        ("answer", "verdict", "label", "prediction", "pred", "vote", "judgment", "decision"), "answer"
    ),
    **dict.fromkeys(("score", "rating"), "score"),
    **dict.fromkeys(("response", "output"), "reply"),
    **dict.fromkeys(("confidence", "conf"), "confidence"),
    **dict.fromkeys(("is_correct", "correct", "grade"), "grade"),
}
_DERIVED = re.compile(
    r"(?:^|_)(?:human\d*|annotator\d*|gold|majority|consensus|agree\w*|disagree\w*|unanimous|mean|average|"
    r"avg|median|total|sum|count|match|expected|reference|incorrect|index|id)(?:_|$)|^(?:column|unnamed)_\d+$"
)
# These may hold verdicts, but a person's, or on another matter.
_NO_MODEL = re.compile(
    r"^(?:is|has|needs)_|(?:^|_)(?:expert|sme|manual|reviewer|reviewed|truth|actual|flag|flagged|checked|"
    r"verified|done|key)\d*(?:_|$)"
)
_ABOUT = re.compile(
    r"(?:^|_)(?:notes?|comments?|reason(?:ing)?|rationale|explanation|source|url|date|time(?:stamp)?|latency|"
    r"tokens|cost|split|type|version|language|context|final|answers|best|prompt|temperature)(?:_|$)"
)
_MODEL_LIKE = re.compile(
    r"judge|model|llm|gpt|claude|sonnet|opus|haiku|gemini|gemma|llama|mistral|qwen|deepseek"
)
_SAMPLE_ROWS = 2000
_FEW_ROWS = 20


@dataclass
class Layout:
    """The columns of each field. An id may be made of several, and so may the options."""

    fields: dict[str, list[str]] = field(default_factory=dict)
    models: dict[str, dict[str, str]] = field(default_factory=dict)  # if wide: each model's columns, by field
    doubtful: list[str] = field(default_factory=list)  # columns that might have been meant as models

    def column(self, name: str) -> str | None:
        return self.fields[name][0] if self.fields.get(name) else None

    def used(self) -> set[str]:
        wide = {column for columns in self.models.values() for column in columns.values()}
        return wide | {column for columns in self.fields.values() for column in columns}

    def describe(self) -> str:
        parts = [
            name if columns == [name] else f"{name}={'+'.join(columns)}"
            for name, columns in self.fields.items()
            if columns
        ]
        return ", ".join(parts) + (
            f"; a column for each model: {', '.join(self.models)}" if self.models else ""
        )


def find_layout(table: Table, settings: Settings, is_questions: bool = False) -> Layout:
    layout, wide = _mapped(table, settings, is_questions)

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
    for name in [name for name in NAMES if name not in ("model", *_ANSWER_FIELDS)]:
        take(name, NAMES[name])
    _take_option_columns(table, layout)
    if is_questions:
        take("gold", ("answer", "answer_key", "label"))
        take("aliases", ("answers",))
        return layout
    if "model" not in layout.fields and "answer" not in layout.fields:
        sample = _Sample(table)
        layout.models = _model_columns(
            wide or _likely_models(table, layout, sample, settings), table, settings
        )
        if layout.models:
            columns = [each["answer"] for each in layout.models.values() if "answer" in each]
            # Beside judges' verdicts, `answer` may be what they judged.
            take("gold", [name for name in ("label", "answer") if sample.fits(name, columns)])
            take("gold", [name for name in _KEYS if sample.is_key(name, columns)])
            layout.doubtful = [column for column in layout.doubtful if column not in layout.used()]
            return layout
    scores = _SCORES if settings.pass_at is not None else ()
    # Beside a judge's verdict, `answer` is what was judged. Beside a prediction, it may be the gold.
    is_judged = plain_name(layout.column("model") or "").startswith(("judge", "rater", "evaluator"))
    first = ("answer",) if layout.column("gold") and not is_judged else ()
    take("answer", (*scores, *first, *NAMES["answer"]))
    if not layout.column("gold") and plain_name(layout.column("answer") or "").startswith(("pred", "model_")):
        take("gold", ("answer",))
    if layout.column("gold"):
        take("answer", ("label", *_SCORES, "grade") if is_judged else ())
    take("answer", (*_REPLIES, "label", *_SCORES))
    take("gold", ("label",))
    for name in _ANSWER_FIELDS[1:]:
        take(name, NAMES[name])
    for name in MODEL_LABELS:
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
        parts = [wanted] * bool(wanted) if is_one else re.split("," if "," in wanted else r"\+", wanted)
        found = [by_name.get(part.strip()) or by_name.get(plain_name(part)) or "" for part in parts]
        is_of_answers = name in ("models", "model", *_ANSWER_FIELDS)
        if is_questions and is_of_answers:
            continue
        if not all(found):
            if settings.questions and not is_of_answers:
                continue
            cause = (
                f"there is no column {parts[found.index('')]!r}; the columns are {', '.join(table.columns)}"
            )
            raise UsageError(cause, table.path)
        if len(found) > 1 and name not in ("question_id", "question", "model", "models", "options"):
            raise UsageError(f"--map {name} takes one column")
        if name == "models":
            wide = found
        else:
            layout.fields[name] = found
    return layout, wide


def _take_option_columns(table: Table, layout: Layout) -> None:
    columns = {plain_name(column).replace("_", ""): column for column in table.columns}
    numbers = [str(n) for n in range(len(LETTERS) + 1)]
    for stem in ("option", "choice", ""):
        for marks in (LETTERS.lower(), *((numbers, numbers[1:]) if stem else ())):
            found: list[str] = []
            while len(found) < len(marks) and (column := columns.get(stem + marks[len(found)])):
                found.append(column)
            if (
                len(found) > 1
                and "options" not in layout.fields
                and (stem or _are_options(table, layout, found))
            ):
                layout.fields["options"] = found


def _are_options(table: Table, layout: Layout, columns: list[str]) -> bool:
    """Columns named A, B and C may also be models, which often say the same in a row."""
    if layout.column("model"):
        return True
    rows, gold = [row for _, row in islice(table, _SAMPLE_ROWS)], layout.column("gold")
    filled = [[as_text(row[column]) for column in columns if row[column]] for row in rows]
    are_different = sum(len(set(cells)) < len(cells) for cells in filled) <= len(rows) / 20
    return are_different and not (gold and any(len(as_text(row[gold]).strip()) > 1 for row in rows))


def _holds_prose(table: Table, header: str) -> bool:
    column = next(column for column in table.columns if plain_name(column) == header)
    return any(len(as_text(row[column]).split()) > 4 for _, row in islice(table, _SAMPLE_ROWS))


class _Sample:
    """The labels in each column, over the table's first rows."""

    def __init__(self, table: Table) -> None:
        self.cells: dict[str, list[str | bool]] = {column: [] for column in table.columns}
        self.n_rows = 0
        for _, row in islice(table, _SAMPLE_ROWS):
            self.n_rows += 1
            for column, cell in row.items():
                if cell:
                    self.cells[column].append(label_key(opening_word(as_text(cell)) or as_text(cell)[:100]))
        self._labels = {column: set(cells) for column, cells in self.cells.items()}

    def share(self, column: str, others: Sequence[str]) -> float:
        """Of the column's cells, those that also occur in one of the others."""
        shared = {
            label
            for label in self._labels[column]
            if any(label in self._labels[each] for each in others if each != column)
        }
        return sum(cell in shared for cell in self.cells[column]) / max(1, len(self.cells[column]))

    def is_labels(self, column: str) -> bool:
        return 0 < len(self._labels[column]) <= min(MAX_LABELS, len(self.cells[column]) / 2)

    def is_numbers(self, column: str) -> bool:
        n_numbers = sum(isinstance(cell, bool) or score_in(cell) is not None for cell in self.cells[column])
        return n_numbers > len(self.cells[column]) / 2

    def is_key(self, header: str, models: Sequence[str]) -> bool:
        column = next((column for column in self.cells if plain_name(column) == header), None)
        if column is None or (header == "correct" and self._labels[column] <= {True, False}):
            return False
        return self.share(column, models) >= 0.5

    def is_candidate(self, column: str) -> bool:
        """Whether verdicts name the column, as they do `model_a`, which holds what was compared."""
        naming = [each for each, labels in self._labels.items() if one_spelling(column) in labels]
        return bool(naming) and column not in naming and not self.share(column, naming)

    def fits(self, header: str, models: Sequence[str]) -> bool:
        column = next((column for column in self.cells if plain_name(column) == header), None)
        if column is None or header == "label" or not all(map(self.is_labels, models)):
            return True
        return self.share(column, models) >= 0.5


def _likely_models(table: Table, layout: Layout, sample: _Sample, settings: Settings) -> list[str]:
    """The columns that no name explains, and that hold what the gold or the other such columns hold."""
    known = HEADERS | {*_REPLIES, *_SCORES, *MODEL_LABELS, "label"}
    free = [column for column in table.columns if column not in layout.used()]
    answers = [column for column in free if plain_name(column) in (*NAMES["answer"], *_REPLIES)]
    unknown = [
        column
        for column in free
        if plain_name(column) not in known
        and not _DERIVED.search(plain_name(column))
        and (not _ABOUT.search(plain_name(column)) or _MODEL_LIKE.search(column.lower()))
        and _split_part(column)[1] not in ("confidence", "grade")
    ]
    others = [*unknown, *layout.fields.get("gold", ())]
    others += [column for column in free if plain_name(column) in ("label", "answer")]
    is_verdicts = any(map(sample.is_labels, others))

    def is_likely(column: str) -> bool:
        share, is_named = sample.share(column, others), _MODEL_LIKE.search(column.lower())
        if sample.is_candidate(column) or (_NO_MODEL.search(plain_name(column)) and not is_named):
            return False
        if _ABOUT.search(plain_name(column)):
            return share >= 0.5 and sample.share(column, layout.fields.get("gold", ())) > 0
        if sample.is_numbers(column) and (is_named or (settings.pass_at and sample.is_labels(column))):
            return True
        return share >= 0.5 if is_verdicts else bool(share or is_named)

    likely = list(filter(is_likely, unknown))
    is_one_judge = is_verdicts and any(_MODEL_LIKE.search(column.lower()) for column in likely)
    if answers and len(likely) < 2 and not (is_one_judge and not any(map(sample.is_labels, answers))):
        return []
    if sample.n_rows < _FEW_ROWS and not is_verdicts and not answers:
        unknown = [each for each in unknown if each in likely or not _NO_MODEL.search(plain_name(each))]
        return [column for column in unknown if column in likely or not _ABOUT.search(plain_name(column))]
    layout.doubtful = [each for each in unknown if each not in likely and not _ABOUT.search(plain_name(each))]
    return likely


def _split_part(column: str) -> tuple[str, str | None]:
    """`gpt-4 confidence` and `confidence_gpt-4` are the confidence of `gpt-4`."""
    for word, part in _PARTS.items():
        spelled = word.replace("_", "[ _]?")
        for pattern in (rf"(.+?)[\s_.:(-]+{spelled}\)?", rf"{spelled}[\s_.:(-]+(.+?)\)?"):
            if match := re.fullmatch(pattern, column, re.IGNORECASE):
                return match[1], part
    return column, None


def _model_columns(columns: Sequence[str], table: Table, settings: Settings) -> dict[str, dict[str, str]]:
    parts: dict[str, dict[str | None, str]] = {}
    for column in columns:
        model, part = _split_part(column)
        parts.setdefault(model, {})[part] = column
    preferred = [*(["score"] if settings.pass_at is not None else []), None, "answer", "reply", "score"]
    models = {
        model: {
            "answer": next((found[part] for part in preferred if part in found), next(iter(found.values())))
        }
        for model, found in parts.items()
    }
    # A table may tell only whether each model was right.
    graded = [model for model, part in map(_split_part, table.columns) if part == "grade"]
    if not models and len(graded) > 1:
        models = {model: {} for model in graded}
    by_name = {plain_name(model): fields for model, fields in models.items()}
    for column in table.columns:
        model, part = _split_part(column)
        if part in ("confidence", "grade") and plain_name(model) in by_name and column not in columns:
            by_name[plain_name(model)][part] = column
    return models
