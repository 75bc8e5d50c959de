"""Works out which columns of a wide table are models, from their names and what they hold."""

import re
from collections.abc import Sequence
from itertools import islice

from panelaudit.files.cells import is_nothing
from panelaudit.files.json import as_text
from panelaudit.files.tables import Table, plain_name
from panelaudit.files.tables.headers import HEADERS, MODEL_LABELS, NAMES, REPLIES, SCORES
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.settings import Settings
from panelaudit.rules.judging import given_scores
from panelaudit.rules.labels import MAX_LABELS, label_key, one_spelling, score_in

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
    r"duration|elapsed|tokens|cost|split|type|version|language|context|final|answers|best|prompt|temperature)"
    r"(?:_|$)"
)
# Small numbers that are no scores.
_COUNTER = re.compile(
    r"(?:^|_)(?:turn|round|run|seed|fold|batch|rank|order|position|level|length|row|item|doc)(?:_|$)"
)
_MODEL_LIKE = re.compile(
    r"judge|model|llm|gpt|claude|sonnet|opus|haiku|gemini|gemma|llama|mistral|qwen|deepseek"
)
# Enough to tell a column of verdicts with their reasons from one of prose. No answer is read by it.
_FIRST_WORD = re.compile(
    r"\W*(?:(?:\w+ )?(?:verdict|answer|result|label|decision|judge?ment|grade)\W*:\W*)?"
    r"([^\W\d_]{2,})[*_\]\"' ]*(?:$|[.,:;!\n–—]|- )",
    re.I,
)
SAMPLE_ROWS = 2000
_FEW_ROWS = 20
_SCORES_READ = 100


class Sample:
    """The labels in each column, over the table's first rows."""

    def __init__(self, table: Table) -> None:
        self.cells: dict[str, list[str | bool]] = {column: [] for column in table.columns}
        self.n_rows = 0
        for _, row in islice(table, SAMPLE_ROWS):
            self.n_rows += 1
            for column, cell in row.items():
                if cell:
                    word = _FIRST_WORD.match(text := as_text(cell)[:100])
                    self.cells[column].append(label_key(word[1] if word else text))
        self._labels = {column: set(cells) for column, cells in self.cells.items()}

    def share(self, column: str, others: Sequence[str]) -> float:
        """Of the column's cells, those that also occur in one of the others."""
        shared = {
            label
            for label in self._labels[column]
            # A judge that always says the opposite still gives verdicts.
            for side in ((True, False) if isinstance(label, bool) else (label,))
            if any(side in self._labels[each] for each in others if each != column)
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


def likely_models(table: Table, layout: Layout, sample: Sample, settings: Settings) -> list[str]:
    """The columns that no name explains, and that hold what the gold or the other such columns hold."""
    known = HEADERS | {*REPLIES, *SCORES, *MODEL_LABELS, "label"}
    free = [column for column in table.columns if column not in layout.used()]
    answers = [column for column in free if plain_name(column) in (*NAMES["answer"], *REPLIES)]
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

    scored = _columns_of_scores(table, unknown, settings.scale) if settings.scale else set()

    def is_likely(column: str) -> bool:
        share, is_named = sample.share(column, others), _MODEL_LIKE.search(column.lower())
        if sample.is_candidate(column) or (_NO_MODEL.search(plain_name(column)) and not is_named):
            return False
        if _ABOUT.search(plain_name(column)) and settings.scale:
            return False
        if _ABOUT.search(plain_name(column)):
            return share >= 0.5 and sample.share(column, layout.fields.get("gold", ())) > 0
        if settings.scale:
            return bool(is_named) or (not _COUNTER.search(plain_name(column)) and column in scored)
        if sample.is_numbers(column) and (is_named or (settings.pass_at and sample.is_labels(column))):
            return True
        return share >= 0.5 if is_verdicts else bool(share or is_named)

    likely = list(filter(is_likely, unknown))
    is_one_judge = is_verdicts and any(_MODEL_LIKE.search(column.lower()) for column in likely)
    if answers and len(likely) < 2 and not (is_one_judge and not any(map(sample.is_labels, answers))):
        return []
    if sample.n_rows < _FEW_ROWS and not (is_verdicts or answers or settings.scale):
        unknown = [each for each in unknown if each in likely or not _NO_MODEL.search(plain_name(each))]
        return [column for column in unknown if column in likely or not _ABOUT.search(plain_name(column))]
    layout.doubtful = [each for each in unknown if each not in likely and not _ABOUT.search(plain_name(each))]
    return likely


def _columns_of_scores(table: Table, columns: Sequence[str], scale: Sequence[float]) -> set[str]:
    """Those in which most of the first cells give a score on the scale."""
    cells: dict[str, list[str]] = {column: [] for column in columns}
    for _, row in islice(table, SAMPLE_ROWS):
        for column in columns:
            if len(cells[column]) < _SCORES_READ and not is_nothing(text := as_text(row[column])):
                cells[column].append(text)
    scores = iter(given_scores([(text, scale) for texts in cells.values() for text in texts]))
    return {
        column for column, texts in cells.items() if 2 * sum(bool(next(scores)) for _ in texts) > len(texts)
    }


def _split_part(column: str) -> tuple[str, str | None]:
    """`gpt-4 confidence` and `confidence_gpt-4` are the confidence of `gpt-4`."""
    for word, part in _PARTS.items():
        spelled = word.replace("_", "[ _]?")
        for pattern in (rf"(.+?)[\s_.:(-]+{spelled}\)?", rf"{spelled}[\s_.:(-]+(.+?)\)?"):
            if match := re.fullmatch(pattern, column, re.IGNORECASE):
                return match[1], part
    return column, None


def answer_columns(models: Sequence[str], table: Table) -> list[str]:
    """Those of models that are known by name."""
    parts = {column: _split_part(column) for column in table.columns}
    return [
        column
        for column, (model, part) in parts.items()
        if model in models and part not in ("confidence", "grade")
    ]


def model_columns(columns: Sequence[str], table: Table, settings: Settings) -> dict[str, dict[str, str]]:
    parts: dict[str, dict[str | None, str]] = {}
    for column in columns:
        model, part = _split_part(column)
        parts.setdefault(model, {})[part] = column
    preferred = [*(["score"] if settings.has_scores else []), None, "answer", "reply", "score"]
    models = {
        model: {
            "answer": next((found[part] for part in preferred if part in found), next(iter(found.values())))
        }
        for model, found in parts.items()
    }
    if all(column in table.nested for column in columns):
        models = _named_by_difference(models)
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


def _named_by_difference(models: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """`verdicts.claude` beside `verdicts.gemini` is `claude`."""
    roots = {name.partition(".")[0] for name in models}
    if len(roots) > 1 or not all("." in name for name in models):
        return models
    return {name.partition(".")[2]: fields for name, fields in models.items()}
