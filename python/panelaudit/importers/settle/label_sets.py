"""Turns a task class into choice questions if its answers come from a small set of labels."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from panelaudit.errors import Hint
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.records import to_json
from panelaudit.importers.scratch import Scratch, step
from panelaudit.importers.settle.label_choice import (
    choose_labels,
    given_labels,
    labels_fit,
    set_failures_aside,
    set_marks_aside,
    with_raters_labels,
)
from panelaudit.importers.settle.pass_marks import settle_scale
from panelaudit.importers.settle.survey import Survey, take_surveys
from panelaudit.importers.tally import Tally
from panelaudit.rules.labels import (
    FEW_LABELS,
    Labels,
    is_mark,
    is_no_label,
    score_in,
)
from panelaudit.wording import listed

_MANY_GOLDS = 20  # With this many golds, every label should occur among them.


def find_labels(staging: Staging) -> dict[str, Labels]:
    """The labels of each task class that has them. Its questions get them as their options."""
    database, tally, found = staging.database, staging.tally, {}
    database.build("said", reads_scores=staging.settings.pass_at is not None)
    surveys = take_surveys(database)
    inferred: dict[tuple[str, ...], list[str]] = defaultdict(list)
    has_sealed_answers = database.one("from answers where run <= 0")
    for row in database.rows(step("class_forms")):
        task_class, n_questions, n_bare, n_stored_bare, n_sets, options, n_options, is_typed = row
        survey, settings = surveys[task_class], staging.settings
        if task_class in staging.unscored:
            settings = replace(settings, scale=None, pass_at=None, tolerance=None)
        survey.n_questions = n_questions
        if (
            n_sets > 1
            or settings.is_open_form
            or (is_typed and not n_sets)
            or (n_stored_bare and has_sealed_answers)
        ):
            continue
        set_marks_aside(survey, settings)
        if staging.has_verdicts and not (settings.labels or settings.has_scores):
            set_failures_aside(survey)
        labels: Labels | None
        if n_sets:
            labels = given_labels(json.loads(options or "[]"), n_options, survey, settings)
            labels = labels if not n_bare or labels_fit(labels, survey) else None
        else:
            labels = choose_labels(survey, settings)
            if labels and not settings.labels and labels.pass_at is None:
                labels = with_raters_labels(labels, survey)
        if labels is None:
            for text, n in survey.non_golds.items():
                if n_bare and n > max(5, n_questions / 20):
                    tally.warn(f"the gold {text!r} is read as a right answer; for no gold, empty the cell", n)
            for text, n in survey.answers.items():
                if (
                    n_bare
                    and is_no_label(text)
                    and text not in survey.non_golds
                    and n > max(2, n_questions / 50)
                ):
                    tally.warn(f"{text!r} is read as an answer; if the call failed, empty the cell", n)
            continue
        if labels.pass_at is not None:
            labels.gold_is_score = any(score_in(gold) not in (None, 0, 1) for gold in survey.golds)
            settle_scale(database, task_class, labels, survey, tally)
        doubtful = survey.non_golds if labels.pass_at is not None else [*survey.non_golds, *survey.golds]
        labels.marks = {text for text in doubtful if is_mark(text) and not labels.knows(text)}
        found[task_class] = labels
        _tell(task_class, labels, survey, tally, is_new=not n_sets)
        if labels.pass_at is None and not n_sets:
            inferred[tuple(labels.options)].append(task_class)
    _tell_options(inferred, len(surveys), tally)
    database.fill(
        "class_labels",
        (
            (
                name,
                None if own.are_letters else to_json(own.options),
                len(own.options),
                own.pass_at is not None,
            )
            for name, own in found.items()
        ),
    )
    return found


def recorded_labels(
    database: Scratch, labels: Mapping[str, Labels], inverted: Sequence[str]
) -> list[dict[str, Any]]:
    """For each task class with labels, the models whose replies this import spelled, and how."""
    models = defaultdict(list)
    for task_class, model in database.rows(
        "select distinct task_class, name from said join models using (model) order by all"
    ):
        if task_class in labels:
            models[task_class, model in inverted].append(model)
    return [
        {"task_class": name, "models": own} | replace(labels[name], is_inverted=is_inverted).recorded()
        for (name, is_inverted), own in models.items()
    ]


def _tell_options(
    inferred: Mapping[tuple[str, ...], Sequence[str]], n_task_classes: int, tally: Tally
) -> None:
    """Notes the options that were inferred. `inferred` holds the task classes that have each list of them."""
    for options, names in inferred.items():
        which = "" if len(names) == n_task_classes else f" of {listed(map(repr, names))}"
        shown = (
            ", ".join(options)
            if len(options) <= FEW_LABELS
            else f"{len(options):,} classes: {listed(options)}"
        )
        tally.note(f"the possible verdicts{which} are {shown}", 0, Hint("to name others", labels=...))


def _tell(task_class: str, labels: Labels, survey: Survey, tally: Tally, is_new: bool) -> None:
    if labels.pass_at is not None:
        which = "an answer or a label" if labels.gold_is_score else "an answer"
        tally.note(f"{which} of {labels.pass_at:g} or more is {labels.spellings[True]!r}")
    elif is_new:
        for text, n in survey.non_golds.items():
            if labels.of_gold(text):
                tally.warn(
                    f"people and judges both say {text!r}, so it is a label",
                    n,
                    Hint("to name the true ones", labels=...),
                )
        # Some of many classes are always rare, and so are the ends of a scale.
        scores = set(map(score_in, labels.options))
        if len(labels.options) > FEW_LABELS or not (None in scores or scores <= {0, 1}):
            return
        given = {labels.of_answer(text) for text in survey.answers}
        is_telling = survey.n_answers > 100 or (len(labels.options) > 2 and survey.share({True, False}) == 1)
        for gold, n in survey.golds.items() if is_telling and not labels.are_letters else ():
            if labels.of_gold(gold) not in (None, *given):
                tally.warn(
                    f"no model ever answers {gold!r}, so all are wrong where it is the gold",
                    n,
                    Hint("if it spells another label", labels=...),
                )
        right = {labels.of_gold(gold) for gold in survey.golds}
        for option in (
            labels.options if survey.golds.total() >= _MANY_GOLDS and not labels.are_letters else ()
        ):
            if option in given and option not in right and option != "tie":
                tally.warn(
                    f"{option!r} is never the gold; if it spells another label, pair them",
                    0,
                    Hint(labels=...),
                )
