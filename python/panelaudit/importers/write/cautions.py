"""Warns of what makes a valid collection misleading, such as models that share few questions."""

import json

from panelaudit.errors import DataError, Hint
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.lay_out.columns.names import names_a_person
from panelaudit.importers.records import show_gold
from panelaudit.importers.repeats import judge_of
from panelaudit.importers.scratch import Scratch, step
from panelaudit.importers.settings import Settings
from panelaudit.importers.settle.doubts import as_option
from panelaudit.importers.tally import Tally
from panelaudit.wording import listed, shorten, task_phrase


def add_cautions(staging: Staging) -> None:
    database, settings, tally = staging.database, staging.settings, staging.tally
    if settings.questions and not settings.judges:
        _check_join(database, settings, tally)
    if n := database.one(
        "select count(*) from questions anti join answered on question = number where run > 0"
    )[0]:
        tally.note("some items have no answer from any model", n)
    _check_overlap(database, staging.has_criteria, tally)
    _warn_of_opposites(database, settings, tally)
    _warn_of_twins(database, tally)
    differing = {name: model for name, model in tally.models.items() if model.differs_from_tool}
    if trimmed := [name for name, model in differing.items() if model.n_reported > model.n_read]:
        tally.warn(f"the tool scored more questions than the files hold, for {listed(trimmed)}")
    if others := [name for name in differing if name not in trimmed and not differing[name].left_out]:
        tally.warn(f"our score is not the tool's, though no row was left out, for {listed(others)}")
    if tally.models and not (tally.n_labels_kept or any(model.n_graded for model in tally.models.values())):
        tally.warn(
            "no item has a label from a person, so only agreement can be measured",
            0,
            Hint("if a column holds such labels", map={"gold": "COLUMN"}),
            Hint("if another file does", questions=...),
        )


def refuse_nonsense(database: Scratch, settings: Settings, tally: Tally) -> None:
    """Stops if hardly any answer matches its gold, since the columns were then most likely mistaken."""
    if tally.readings and not settings.is_open_form and (row := database.one(step("unmatched_classes"))):
        gold = show_gold(json.loads(row.golds), json.loads(row.options or "[]"))
        cause = (
            f"of {row.n_labelled:,} answers with a gold in {task_phrase(row.task_class)}, {row.n_correct:,} "
            f"match it: {shorten(row.answer or '', 40)} stands against {shorten(gold, 40)}"
        )
        hints = [
            Hint("if the columns were mistaken", map={"answer": "COLUMN", "gold": "COLUMN"}),
            Hint("if the answers are really so wrong", open_form=True),
        ]
        raise DataError(cause, hints=hints)


def _warn_of_opposites(database: Scratch, settings: Settings, tally: Tally) -> None:
    for name, task_class, n_correct, n in database.rows(step("opposed_judges")):
        judge = name if name in settings.invert else judge_of(name)
        inverted = [each for each in settings.invert if each != judge] + [judge] * (
            judge not in settings.invert
        )
        tally.warn(
            f"{name} runs against the labels of {task_phrase(task_class)}, and agrees with only "
            f"{n_correct:,} of {n:,}",
            0,
            Hint("if its verdicts mean the opposite", invert=as_option(inverted)),
        )


def _warn_of_twins(database: Scratch, tally: Tally) -> None:
    """Warns of models that give identical answers. One judge's runs are exempt, since they may well agree."""
    for names, n in database.rows(step("twin_models")):
        if len(set(map(judge_of, names))) > 1:
            tally.warn(
                f"{listed(names)} give the same answer to all {n:,} items, so their agreement is no evidence."
                " If one is a copy, leave it out: one judge is enough for an audit"
            )


def _check_join(database: Scratch, settings: Settings, tally: Tally) -> None:
    n_answered, n_unknown, unknown = database.one(step("unlisted"))
    if n_answered and n_unknown == n_answered:
        (known,) = database.one("select id from questions order by id")
        raise DataError(
            f"no answer has an id of this file: the answers have ids like {shorten(unknown)}, "
            f"and it has {shorten(known)}",
            settings.questions,
        )
    if n_unknown:
        tally.warn(
            f"answered questions that are not in {settings.questions}, such as {shorten(unknown)}", n_unknown
        )


def _check_overlap(database: Scratch, has_criteria: bool, tally: Tally) -> None:
    """Warns of doubtful model names, and of models that share few questions with the others.

    A table with several criteria is exempt from the second, since each criterion may have its own judge.
    """
    models = list(database.rows(step("overlaps")))
    if people := [model for model in tally.models if names_a_person(model)]:
        tally.warn(
            f"{listed(people)} may be people, and count as models", 0, Hint("to name people", raters="A,B,C")
        )
    spellings: dict[str, str] = {}
    for model, _, _ in models:
        if (other := spellings.setdefault(model.casefold(), model)) != model:
            tally.warn(f"{other!r} and {model!r} differ only in case, and count as two models")
    lonely = [model for model, n, n_shared in models if model in tally.models and n_shared < n / 2]
    if len(models) > 1 and lonely and not has_criteria:
        tally.warn(
            f"no other model answers most of the questions of {listed(lonely)}; check ids and task names"
        )
