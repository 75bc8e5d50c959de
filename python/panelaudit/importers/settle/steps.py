"""The order in which things are settled."""

from panelaudit.importers.align.staging import Staging
from panelaudit.importers.settle import questions
from panelaudit.importers.settle.answer_types import settle_answer_types
from panelaudit.importers.settle.answers import invert_judges, settle_answers
from panelaudit.importers.settle.label_sets import find_labels
from panelaudit.importers.settle.orders import are_restated
from panelaudit.importers.settle.ratings import settle_ratings
from panelaudit.importers.settle.scales import notice_scores, settle_scales
from panelaudit.rules.labels import Labels
from panelaudit.wording import DEFAULT_TASK_CLASS


def settle(staging: Staging) -> dict[str, Labels]:
    """Builds `named_questions`, `kinds`, `kept` and `ratings`, and returns each task class's labels."""
    database, settings, tally = staging.database, staging.settings, staging.tally
    questions.sort_into_kinds(database, DEFAULT_TASK_CLASS)
    settle_scales(staging)
    labels = find_labels(staging)
    notice_scores(staging, labels)
    questions.settle_golds(staging, labels)
    settle_ratings(staging, labels)
    questions.split_mixed_classes(database, tally)
    settle_answer_types(database, settings, tally)
    questions.assign_ids(database)
    database.view("swapped_answers")
    invert_judges(staging, labels)
    settle_answers(database, labels, are_restated(database, labels, settings, tally), tally)
    return labels


def leave_as_given(staging: Staging) -> None:
    """Builds what `settle` does except `ratings`, but infers nothing, since a policy has its own labels."""
    database = staging.database
    questions.sort_into_kinds(database, None)
    database.build("class_scales", scale=None, tolerance=None, has_scales=False, unscored=[])
    database.view("scaled_kinds", "labelled_kinds")
    database.build("formed_kinds", splits_classes=False)
    database.build("kinds", answer_type=None, tolerance=None)
    questions.assign_ids(database)
    database.view("swapped_answers")
    settle_answers(database, {}, True, staging.tally)
