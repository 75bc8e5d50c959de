"""The columns that name who speaks in a row, and those that part the rows of one id."""

from collections.abc import Sequence
from itertools import combinations

from panelaudit.errors import Hint
from panelaudit.files.tables.headers import CRITERIA, NAMES, REPLIES, SCORES
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.people import is_human
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.importers.settle.questions import DEFAULT_TASK_CLASS

_PEOPLE = NAMES["rater"]
_JUDGES = tuple(header for header in NAMES["model"] if header.startswith(("judge", "evaluat", "grader")))
_MODELS = tuple(header for header in NAMES["model"] if header not in (*_JUDGES, *_PEOPLE))
_MAX_CANDIDATES = 12
_MAX_PARTS = 3
_MANY_ITEMS = 0.1  # A slip of the hand makes fewer of the items differ.


def set_speakers_aside(draft: Draft) -> None:
    """A column `judge` may hold the judges' names, or one judge's verdicts."""
    speakers = draft.find((*_JUDGES, *_MODELS, *_PEOPLE), lambda column: _holds_names(column, draft))
    draft.passed_over |= {column.name for column in speakers}


def take_speakers(draft: Draft) -> None:
    judge, model, person = (
        draft.find(headers, lambda column: column.name in draft.passed_over)
        for headers in (_JUDGES, _MODELS, _PEOPLE)
    )
    has_own_labels = bool(draft.labels) or any(part.column("gold") for part in draft.layout.criteria.values())
    has_one_column = (
        all(len(part.answer_columns()) < 2 for part in draft.layout.criteria.values())
        and len(draft.judges) < 2
    )
    is_named = any(names.names_a_model(column.label) for column in draft.judges)
    if judge and has_one_column and (len(judge[0].counts) > 1 or not is_named):
        draft.give("model", judge[:1])
    is_judged = any(column.is_judge_named or column.header in names.VERDICTS for column in draft.judges)
    if (
        person
        and has_own_labels
        and (
            is_judged
            or model
            or judge
            or not has_one_column
            or draft.layout.criteria
            or _labels_differ(draft, person[0])
        )
    ):
        if (
            _repeats(draft, draft.layout.fields.get("model", ()))
            or draft.sheet.table.parts
            or any(not cell for cell in person[0].sample)
            and draft.layout.column("model")
        ):
            draft.give("rater", person[:1])
    elif person and has_one_column and not model:
        draft.give("model", person[:1])
    if model and (
        draft.layout.column("model") or not has_one_column or is_named or _names_systems(model[0], draft)
    ):
        draft.give("system", draft.find(("system",), _is_a_name) or model[:1])
    else:
        draft.give("model", model[:1])
    if draft.layout.column("model") and len(draft.judges) > 1:
        draft.judges = [draft.one_of("answer", draft.judges)]
    draft.take("system", ("system",))


def part_repeated_ids(draft: Draft) -> None:
    """Rows that share an id may be about other criteria, or about other systems' outputs."""
    fields, settings = draft.layout.fields, draft.settings
    if (
        not draft.identity
        or draft.is_questions
        and not draft.find(CRITERIA)
        or (settings.duplicates and not settings.scale)
    ):
        return
    # A policy for one criterion must not route another's rows, even where they come alone.
    is_expected = settings.expected_task_class not in (None, DEFAULT_TASK_CLASS) and not fields.get(
        "task_class"
    )
    criteria = draft.find(CRITERIA) + [each for each in draft.free() if _names_criteria(each)]
    if (
        criteria
        and "task_class" not in settings.columns
        and (is_expected and criteria[0].header in CRITERIA or _parts_rows(draft, criteria[0]))
    ):
        fields["task_class"] = [*fields.get("task_class", ()), criteria[0].name]
    if not fields.get("question_id") or "question_id" in settings.columns or draft.is_questions:
        return
    systems = draft.of("system") or draft.find(names.SYSTEMS, _is_a_name) * draft.layout.has_verdicts
    if systems and _parts_rows(draft, systems[0]) and _repeats(draft, _speaking(draft)):
        fields.setdefault("group_id", fields["question_id"])
        fields["question_id"], fields["system"] = [*fields["question_id"], systems[0].name], [systems[0].name]


def readings_of_repeats(draft: Draft) -> tuple[str, list[Hint]] | None:
    """Which columns tell apart the rows that still share an id, and what those rows may then be."""
    key, sheet, layout = [*draft.identity, *_speaking(draft)], draft.sheet, draft.layout
    if not draft.identity or not _repeats(draft, _speaking(draft)):
        return None
    described = draft.of("metadata", "system", "category", "group_id", "question", "output")
    varying = [
        each
        for each in described
        if each.name not in key
        and _parts_rows(draft, each)
        and not each.says(names.EXPLANATIONS | names.NOTES - {"prompt", "rubric"})
    ]
    candidates = sorted(varying, key=lambda each: (each.is_wordy, len(each.counts)))[:_MAX_CANDIDATES]
    for size in range(1, _MAX_PARTS + 1):
        for columns in combinations((each.name for each in candidates), size):
            if sheet.n_distinct([*key, *columns]) == sheet.n_rows:
                ids = layout.fields.get("question_id") or layout.fields["question"]
                readings = [Hint("if each is another item", map={"question_id": "+".join([*ids, *columns])})]
                if (
                    size == 1
                    and len(candidates[0].counts) <= sheet.n_rows / 2
                    and columns[0] in layout.fields.get("metadata", ())
                ):
                    readings.append(
                        Hint(
                            "if each is another criterion",
                            map={"task_class": "+".join([*layout.fields.get("task_class", ()), *columns])},
                        )
                    )
                    readings.append(
                        Hint(
                            "if each is another judge",
                            map={"model": "+".join([*layout.fields.get("model", ()), *columns])},
                        )
                    )
                    readings.append(
                        Hint("if each is another run, of which the first is taken", map={"epoch": columns[0]})
                    )
                return f"rows that share an id differ in {' and '.join(columns)}", readings
    return None


def _holds_names(column: Column, draft: Draft) -> bool:
    if not column.is_verdicts or len(column.words) > 1:
        return True
    said = (*NAMES["answer"], *SCORES, "grade")
    if column.header in _MODELS and draft.find((*said, *REPLIES)):
        return True
    is_person = column.header in _PEOPLE
    has_values = bool(draft.find((*said, "label") if is_person or column.scores else said)) or (
        is_person and any(other is not column and is_human(other) for other in draft.columns)
    )
    if column.scores or all(len(text) == 1 for text in column.values):
        return has_values
    return (
        not column.is_two_sided
        and column.share_in(other for other in draft.columns if other.header not in NAMES["model"]) < 0.5
    )


def _is_a_name(column: Column) -> bool:
    return not (column.is_wordy or column.is_two_sided)


def _names_criteria(column: Column) -> bool:
    qualities = [text for text in column.counts if not names.QUALITIES.isdisjoint(names.words_of(text))]
    return column.is_few and 2 * len(qualities) > len(column.counts) and not column.is_wordy


def _speaking(draft: Draft) -> list[str]:
    return [
        name for field in ("model", "rater", "order", "epoch") for name in draft.layout.fields.get(field, ())
    ]


def _repeats(draft: Draft, more: Sequence[str]) -> bool:
    """Whether two rows are alike in their item and in these columns."""
    return bool(draft.identity) and draft.sheet.n_distinct([*draft.identity, *more]) < draft.sheet.n_rows


def _parts_rows(draft: Draft, column: Column) -> bool:
    return draft.sheet.share_differing(column.name, [*draft.identity, *_speaking(draft)]) > 0


def _labels_differ(draft: Draft, person: Column) -> bool:
    return any(is_human(label) for label in draft.labels) and bool(draft.identity) and len(person.counts) > 1


def _names_systems(model: Column, draft: Draft) -> bool:
    """Whether the column names those whose outputs were judged, and not those who answer."""
    verdicts = [each for each in draft.judges if each.is_verdicts]
    is_judged = any(
        each.is_judge_named
        and not each.header.startswith(("pred", "model_"))
        or each.header in names.VERDICTS
        for each in verdicts
    )
    if "model" in draft.layout.fields or draft.layout.criteria:
        return len(model.counts) > 1 and not draft.sheet.table.parts
    if (
        len(model.counts) < 2
        or not draft.identity
        or not (is_judged or (verdicts and any(map(is_human, draft.labels))))
    ):
        return False
    outputs = [
        each
        for each in draft.free()
        if each.says(frozenset(names.OUTPUTS)) and not each.is_verdicts and each.quoting(verdicts[0]) < 0.8
    ]
    if not _repeats(draft, ()):
        return bool(outputs) or any(each.says(names.ROLES) for each in verdicts)
    differing = max(
        (draft.sheet.share_differing(each.name, draft.identity) for each in (*draft.labels, *outputs)),
        default=0,
    )
    if 0 < differing < _MANY_ITEMS:
        ids = "+".join([*draft.identity[:1], model.name])
        readings = [
            Hint(
                "if it names those who were judged",
                map={"model": "", "system": model.name, "question_id": ids},
            ),
            Hint("if it names the judges", map={"model": model.name}),
        ]
        raise draft.ambiguity(
            f"the rows of one id differ in {model.name}, and a few of them in their label", readings
        )
    return differing > 0
