"""Verdicts on two candidates that were shown in the order AB, the order BA, or both."""

import json
import re
from collections.abc import Mapping

from panelaudit import rules
from panelaudit.errors import DataError
from panelaudit.files.cells import truth
from panelaudit.files.tables import plain_name
from panelaudit.importers.scratch import Scratch
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.rules.judging import are_pairs, joint_grades
from panelaudit.rules.labels import Labels

_ORDERS = {
    **dict.fromkeys(("ab", "original", "normal", "forward"), False),
    **dict.fromkeys(("ba", "swapped", "flipped", "reverse", "reversed", "backward"), True),
}
_MAX_CHECKED = 2000
_SWAPPED = "join asked using (question) join kinds using (kind) where is_swapped and run > 0"


def is_swapped(cell: str, column: str) -> bool | None:
    """None if the cell names no order."""
    if re.search("swap|flip|revers", plain_name(column)) and truth(cell) is not None:
        return truth(cell)
    return _ORDERS.get(re.sub(r"[\W_]", "", cell.casefold()))


def settle_orders(database: Scratch, labels: Mapping[str, Labels], settings: Settings, tally: Tally) -> None:
    """With no pair in both orders, verdicts are restated only if asked for, or if the golds show it."""
    sets = list(database.rows(f"select distinct options, n_options from answers {_SWAPPED}"))
    if not sets:
        return
    has_pairs = database.one(
        "from answers as ba join answers as ab using (question, model)"
        " where ba.is_swapped and not ab.is_swapped and ba.run > 0"
    )
    is_wanted = has_pairs or settings.columns.get("order")
    if not all(are_pairs([rules.Question(None, json.loads(names or "[]"), n) for names, n in sets])):
        if is_wanted:
            raise DataError(
                "both orders need verdicts that name one of two candidates, or a tie. Say which do, as in "
                "--labels A=first,B=second,tie, or keep the orders apart with --map model=judge+order"
            )
        database.run("update answers set is_swapped = false where run > 0")
        return
    n_as_given, n_restated = _matches(database, labels)
    evidence = f"{n_as_given:,} of them match the gold as given, and {n_restated:,} once restated"
    if not is_wanted and n_restated <= n_as_given:
        database.run("update answers set is_swapped = false where run > 0")
        tally.warn(
            f"no pair is in both orders, and the verdicts in the order BA are taken as they are: {evidence}. "
            "If A there means the candidate that was shown first, give --map order=COLUMN"
        )
        return
    if n_as_given - n_restated > 2 * (n_as_given + n_restated) ** 0.5:
        tally.warn(
            f"the verdicts in the order BA seem to be restated already: {evidence}. Give the judge's own"
        )
    tally.note(
        "in the order BA, the first slot is the other candidate; a judge whose two orders differ says tie"
    )
    if n := database.run(
        "update answers set grade = null, grader = null where grade is not null"
        " and (question, model) in (select (question, model) from answers where is_swapped and run > 0)"
    ):
        tally.note("the logged grades of single orders are left out", n)


def _matches(database: Scratch, labels: Mapping[str, Labels]) -> tuple[int, int]:
    """Of some verdicts in the order BA, those that are right only as given, and only once restated."""
    asked = []
    for task_class, options, n_options, gold, text in database.rows(f"""
        select task_class, options, n_options, coalesce(gold, '[' || json_text(rating) || ']') as known, text
        from (select *, row_number() over (order by position) as place from answers)
        left join (select question, arg_min(text, rater) as rating from ratings group by 1) using (question)
        {_SWAPPED} and known is not null and text is not null
        order by scattered(place), place limit {_MAX_CHECKED}
    """):
        question = rules.Question(None, json.loads(options or "[]"), n_options, json.loads(gold))
        asked.append((question, labels[task_class].of_answer(text) if task_class in labels else text))
    as_given = joint_grades([(question, text, None) for question, text in asked])
    restated = joint_grades([(question, None, text) for question, text in asked])
    pairs = [(one == "correct", other == "correct") for one, other in zip(as_given, restated, strict=True)]
    return pairs.count((True, False)), pairs.count((False, True))
