"""Verdicts on two candidates that were shown in the order AB, the order BA, or both."""

import json
from collections.abc import Mapping

from panelaudit import rules
from panelaudit.errors import DataError, Hint
from panelaudit.importers.scratch import Scratch, step
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.rules.judging import are_pairs, joint_grades
from panelaudit.rules.labels import Labels

_MAX_CHECKED = 2000


def are_restated(database: Scratch, labels: Mapping[str, Labels], settings: Settings, tally: Tally) -> bool:
    """Decides whether verdicts in the order BA must be swapped back to name the candidates as in AB.

    If no pair is in both orders, they are swapped only if the user mapped the order, or the golds support it.
    """
    sets = list(database.rows("select distinct options, n_options from swapped_answers"))
    if not sets:
        return False
    has_pairs = database.one(
        "from answers semi join swapped_answers using (question, model) where not is_swapped"
    )
    is_wanted = has_pairs or settings.columns.get("order")
    if not all(are_pairs([rules.Question(None, json.loads(names or "[]"), n) for names, n in sets])):
        if is_wanted:
            raise DataError(
                "both orders need verdicts that name one of two candidates, or a tie",
                hints=[
                    Hint("to say which do", labels="A=first,B=second,tie"),
                    Hint("to keep the orders apart", map={"model": "judge+order"}),
                ],
            )
        return False
    n_as_given, n_restated = _matches(database, labels)
    evidence = f"{n_as_given:,} of them match the gold as given, and {n_restated:,} once restated"
    if not (is_wanted or n_as_given or n_restated):
        evidence = "no label shows whether that is right, and every figure depends on it"
    if not is_wanted and n_restated <= n_as_given:
        tally.warn(
            f"no pair is in both orders, and the verdicts in the order BA are taken as they are: {evidence}",
            0,
            Hint(
                "if A there was shown first, while your texts and labels are in the order AB",
                map={"order": "COLUMN"},
            ),
        )
        return False
    if n_as_given - n_restated > 2 * (n_as_given + n_restated) ** 0.5:
        tally.warn(
            f"the verdicts in the order BA seem to be restated already: {evidence}. Give the judge's own"
        )
    tally.note(
        "in the order BA, the first slot is the other candidate; a judge whose two orders differ says tie"
    )
    return True


def _matches(database: Scratch, labels: Mapping[str, Labels]) -> tuple[int, int]:
    """Counts the sampled BA verdicts that are right only as given, and those right only if swapped back."""
    asked = []
    for task_class, options, n_options, gold, text in database.rows(step("sampled_swaps"), most=_MAX_CHECKED):
        question = rules.Question(None, json.loads(options or "[]"), n_options, json.loads(gold))
        asked.append((question, labels[task_class].of_answer(text) if task_class in labels else text))
    as_given = joint_grades([(question, text, None) for question, text in asked])
    restated = joint_grades([(question, None, text) for question, text in asked])
    pairs = [(one == "correct", other == "correct") for one, other in zip(as_given, restated, strict=True)]
    return pairs.count((True, False)), pairs.count((False, True))
