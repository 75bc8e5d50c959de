"""Gives each open-form task class its answer type: the one asked for, or the one that its golds show."""

from panelaudit.errors import Hint, UsageError
from panelaudit.importers.scratch import Scratch, step
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.rules.coder import likely_type
from panelaudit.wording import task_phrase

_MAX_GOLDS = 5000  # This many golds of one task class are enough to infer its answer type.
_AS = {
    "text": "as text",
    "number": "as numbers",
    "math": "as formulas",
    "exact": "exactly, as code",
}


def settle_answer_types(database: Scratch, settings: Settings, tally: Tally) -> None:
    """Settles the answer types, and builds the table `kinds`."""
    classes = list(database.rows(step("open_classes")))
    if classes and not settings.answer_type:
        database.build("sampled_golds", most=_MAX_GOLDS)
        # A stored task class keeps its type, so that its grades stay the same. New questions take that type.
        stored = [(row.task_class, row.stated_type, True) for row in classes if row.has_stored_golds]
        untyped = [row.task_class for row in classes if not (row.has_stored_golds or row.is_typed)]
        inferred = [(name, _infer(database, name, settings, tally), False) for name in untyped]
        database.fill("class_types", [*stored, *inferred])
    database.build("kinds", answer_type=settings.answer_type, tolerance=settings.tolerance)
    if settings.tolerance is not None and (row := database.one(step("classes_without_numbers"))):
        hint = Hint(f"if the answers of {task_phrase(row.task_class)} are numbers", answer_type="number")
        raise UsageError("a tolerance is for numbers", hints=[hint])
    is_given = settings.answer_type or settings.tolerance is not None
    if is_given and not (classes or database.one("from kinds where scale is not null")):
        tally.warn("an answer type and a tolerance change nothing, as every question has options")


def _infer(database: Scratch, task_class: str, settings: Settings, tally: Tally) -> str | None:
    sampled = database.rows("select gold from sampled_golds where task_class = $name", name=task_class)
    if not (golds := [gold for (gold,) in sampled]):
        return "number" if settings.tolerance is not None else None
    found = likely_type(golds)
    how = _AS[found or "text"]
    tally.note(
        f"by its golds, the answers of {task_phrase(task_class)} are compared {how}", 0, Hint(answer_type=...)
    )
    return found
