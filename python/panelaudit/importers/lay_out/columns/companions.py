"""Makes models of the judges' columns, and gives each its confidence, grade, explanation and failures."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial

from panelaudit.errors import Hint, UsageError
from panelaudit.files.cells import is_nothing, number, truth
from panelaudit.files.tables.headers import ANSWER_FIELDS, MODEL_LABELS, NAMES
from panelaudit.importers.lay_out import answer_cells
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.candidates import answer_headers
from panelaudit.importers.lay_out.columns.described import read_by
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.mapped import error_beside
from panelaudit.importers.lay_out.columns.profile import Column, key_of

# These fields say more about a judge's verdict.
COMPANIONS = (*ANSWER_FIELDS[1:], "explanation", "success")

_FITS = {
    "grade": read_by(partial(answer_cells.read_grade, column="")),
    "grader": read_by(answer_cells.read_grader),
    "confidence": read_by(lambda cell: answer_cells.read_confidence(cell, float("inf"))),
}
_AGREEING = frozenset(("agree", "agrees", "agreed"))
_GENERIC_JUDGE_WORDS = {"judge", "llm", "model", "grader", "evaluator", "predicted", "pred", "auto", "ai"}


def name_models(draft: Draft) -> None:
    """Names the model behind each column of answers.

    A lone column with a documented header holds the answers of the row's model, or of the file's.
    """
    judges, layout = draft.judges, draft.layout
    if layout.criteria or layout.models:
        return
    is_plain = (
        len(judges) == 1
        and judges[0].header in answer_headers(draft)
        and "models" not in draft.settings.columns
        and not (draft.is_part and judges[0].says(names.ROLES))
    )
    if len(judges) > 1 and "grade" not in draft.settings.columns:
        layout.release(layout.column("grade") or "")  # Nothing says which of the judges this column grades.
    is_graded = len(judges) == 1 and layout.column("grade")
    if layout.column("model") or layout.column("answer") or is_plain or is_graded:
        draft.give("answer", judges)
        return
    stems = [names.split_part(judge.label)[0] for judge in judges]
    roots = {stem.partition(".")[0] for stem in stems}
    for judge, stem in zip(judges, stems, strict=True):
        # `verdicts.claude` beside `verdicts.gemini` is `claude`.
        is_path = (
            judge.name in draft.sheet.table.nested and len(roots) == 1 and "." in stem and len(judges) > 1
        )
        name = (
            judge.label
            if stems.count(stem) > 1 or stem.isdigit()
            else stem.partition(".")[2]
            if is_path
            else stem
        )
        layout.models[name] = {"answer": judge.name}
    # A table may tell only whether each model was right.
    graded = [
        stem for stem, part in (names.split_part(each.label) for each in draft.free()) if part == "grade"
    ]
    if not judges and len(graded) > 1:
        layout.models = {stem: {} for stem in graded}


def take_companions(draft: Draft) -> None:
    layout = draft.layout
    if not draft.is_part:
        _give_mapped(draft)
    if layout.criteria:
        return
    by_name = {column.name: column for column in draft.columns}
    left_out = {name for name, column in draft.settings.columns.items() if not column}
    for name, own in layout.models.items():
        for column in draft.free():
            verdict = by_name.get(own.get("answer", ""))
            field = _field(column, names.words_of(name), len(layout.models) == 1, verdict, draft)
            if field and field not in left_out:
                own.setdefault(field, column.name)
    if not layout.models:
        verdict = next(iter(draft.judges), None)
        _ask_about_grade(draft, verdict)
        draft.take("grade", NAMES["grade"], lambda column: _is_grade_of(verdict, column, draft))
        for name in ("grader", "confidence", "status", "answer_key", "swapped_answer"):
            draft.take(name, NAMES[name], _FITS.get(name))
        for name in MODEL_LABELS:
            draft.take(name, [name], lambda column: bool(layout.column("model")) or len(column.counts) < 2)
        for column in draft.free():
            if field := _field(column, (), True, verdict, draft):
                draft.give(field, [column])
        if verdict is None:
            draft.take("error", NAMES["error"])
    _take_confidence_scale(draft)
    _notice_faults(draft)


def _give_mapped(draft: Draft) -> None:
    """Gives each companion that the user mapped to its judge, where the judges have a column each."""
    parts = draft.layout.criteria or {"": draft.layout}
    for field in COMPANIONS:
        if not (field in draft.settings.columns and (column := draft.layout.column(field))):
            continue
        for models in (parts[criterion].models for criterion in _named_in(column, parts)):
            if len(owners := _named_in(column, models)) > 1:
                raise UsageError(
                    f"nothing says whose {field} is in {column}; put one judge's name in its header, "
                    f"as in {owners[0]}_{field}"
                )
            for owner in owners:
                models[owner][field] = column


def _named_in(column: str, candidates: Collection[str]) -> list[str]:
    """Returns the longest of the names that the header holds, or all of them if it holds none."""
    words = Counter(names.words_of(column))
    sizes = {
        name: len(own) * (Counter(own) <= words) for name in candidates for own in [names.words_of(name)]
    }
    return [name for name, size in sizes.items() if size == max(sizes.values())]


def _field(
    column: Column, judge: Sequence[str], is_only: bool, verdict: Column | None, draft: Draft
) -> str | None:
    """Returns the field that the column gives for this judge's answers, or None if it is not about them."""
    rest = list(column.words)
    if is_own := bool(judge) and Counter(judge) <= Counter(rest):
        for word in judge:
            rest.remove(word)
    elif not is_only:
        return None
    is_own |= any(word in _GENERIC_JUDGE_WORDS for word in rest)
    rest = [word for word in rest if word not in _GENERIC_JUDGE_WORDS]
    if rest in (["confidence"], ["conf"]) and _FITS["confidence"](column):
        # Confidences up to 10 are on an unclear scale. If the column names no judge, it is skipped, since it
        # is not worth asking the user about.
        is_clear = not 1 < max(column.scores, default=0) <= 10
        return "confidence" if (is_own and draft.layout.models) or is_clear else None
    if rest in (["correct"], ["is", "correct"], ["grade"]):
        return "grade" if is_own and _is_grade_of(verdict, column, draft) else None
    if verdict is None or not column.counts:
        return None
    if rest == ["status"] and any(map(answer_cells.says_error, column.counts)):
        return "status"
    if (field := names.failure_field(rest)) and _marks_failures(column, field, verdict):
        return field
    is_remark = bool(rest) and all(
        word in names.EXPLANATIONS or (is_own and word in names.NOTES - {"prompt", "rubric"}) for word in rest
    )
    is_reply = (
        is_own and column.says(names.ROLES) and set(rest) <= {"raw", "response", "output", "reply", "text"}
    )
    return "explanation" if (is_remark or is_reply) and verdict.is_verdicts and not column.scores else None


def _marks_failures(column: Column, field: str, verdict: Column) -> bool:
    """Whether the column marks failed calls, beside which a script leaves no verdict or one fixed verdict."""
    if field == "error" and not column.is_two_sided:
        return True
    is_set = [truth(cell) is (field == "error") for cell in column.sample]
    beside = {
        key_of(cell) for cell, has_failed in zip(verdict.sample, is_set, strict=True) if has_failed and cell
    }
    # A column that is set for every "fail" verdict just repeats the verdict.
    is_echo = sum(is_set) > 0.2 * len(is_set) and is_set == [
        bool(cell) and key_of(cell) in beside for cell in verdict.sample
    ]
    return column.is_two_sided and len(beside & verdict.keys.keys()) < 2 and not is_echo


def _is_grade_of(verdict: Column | None, column: Column, draft: Draft) -> bool:
    """Whether the column can be a grade. Given verdicts and labels, a grade must say whether they match."""
    if not (verdict and verdict.is_few and draft.of("gold") and draft.layout.has_verdicts):
        return True
    cells = zip(verdict.sample, draft.of("gold")[0].sample, column.sample, strict=True)
    fits = [
        truth(grade) == (key_of(said) == key_of(gold))
        for said, gold, grade in cells
        if said and gold and grade
    ]
    return sum(fits) >= 0.8 * len(fits)


def _ask_about_grade(draft: Draft, verdict: Column | None) -> None:
    is_judged = verdict and verdict.is_two_sided and verdict.is_verdict_named
    if not is_judged or draft.labels or {"grade", "gold"} & draft.layout.fields.keys():
        return
    for column in draft.find(NAMES["grade"], lambda each: each.is_two_sided):
        readings = [
            Hint("if it says whether the judged output is right", map={"gold": column.name}),
            Hint("if it says whether the judge is right", map={"grade": column.name}),
        ]
        raise draft.ambiguity(f"{column.name} may be people's label, or a grade of the judge", readings)
    agreeing = (
        each
        for each in draft.free()
        if each.says(names.PEOPLE) and each.says(_AGREEING) and each.is_two_sided
    )
    draft.give("grade", list(agreeing)[:1])


def _take_confidence_scale(draft: Draft) -> None:
    """Takes confidences that never exceed 1 as fractions, and not as percentages."""
    taken = {
        *draft.layout.fields.get("confidence", ()),
        *(own.get("confidence") for own in draft.layout.models.values()),
    }
    values = [
        number(text)
        for column in draft.columns
        if column.name in taken
        for text in column.values
        if not text.endswith("%")
    ]
    if values and all(value is not None and 0 <= value <= 1 for value in values):
        draft.layout.confidence_scale = 1


def _notice_faults(draft: Draft) -> None:
    """Records which error columns mark failed calls.

    An error column may instead say why an answer is wrong. Such a column is filled for every "fail" verdict,
    whereas failed calls explain only some of them.
    """
    by_name, layout = {column.name: column for column in draft.columns}, draft.layout
    own_fields = {name: columns[0] for name, columns in layout.fields.items() if columns}
    for own in layout.models.values() or [own_fields]:
        if "error" in own and "answer" in own:
            error, verdict = by_name[own["error"]], by_name[own["answer"]]
            is_exported = error.name in draft.sheet.table.parts or error.name == error_beside(verdict.name)
            if is_exported or (verdict.is_verdicts and _has_one_fallback(error, verdict)):
                layout.faults.add(error.name)


def _has_one_fallback(error: Column, verdict: Column) -> bool:
    rows = [
        (is_nothing(cell) or truth(cell) is False, key_of(said))
        for cell, said in zip(error.sample, verdict.sample, strict=True)
        if said
    ]
    fallbacks = {said for is_sound, said in rows if not is_sound}
    return len(fallbacks) == 1 and (
        error.is_two_sided or any(is_sound and said in fallbacks for is_sound, said in rows)
    )
