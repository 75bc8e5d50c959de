"""Counts the grades for the tally. Each distinct case is graded once, by the warehouse's macros."""

import json
from typing import Any

import pyarrow as pa

from panelaudit.importers.records import show_gold
from panelaudit.importers.scratch import Scratch, batches_for_rules, step
from panelaudit.importers.tally import Tally
from panelaudit.rules.functions import repeated_query
from panelaudit.rules.macros import render
from panelaudit.wording import shorten

_MAX_EXAMPLES = 5
_CASE = pa.schema(
    [
        *((name, pa.int64()) for name in ("number", "question_key")),
        *((name, pa.large_string()) for name in ("question", "options")),
        ("n_options", pa.int32()),
        *((name, pa.large_string()) for name in ("gold", "ratings", "answer_type")),
        ("tolerance", pa.float64()),
        *((name, pa.large_string()) for name in ("scale", "answer", "answer_key", "swapped_answer")),
        ("is_error", pa.bool_()),
        ("logged", pa.large_string()),
    ]
)


def prepare_grading() -> None:
    """Warms up the grading query. That takes half a second, so it is done while the files are read."""
    _grade(_CASE.empty_table())


def _grade(cases: pa.Table) -> list[tuple[Any, ...]]:
    return repeated_query(render(step("grades")), cases=cases)


def count_grades(database: Scratch, tally: Tally) -> None:
    database.build("outcomes")
    database.build("cases")
    for batch in batches_for_rules(database.rows(step("cases_to_grade"))):
        cases = pa.table(list(zip(*batch, strict=True)), schema=_CASE)
        database.insert("case_grades", _grade(cases))
    database.build("graded")
    database.clear("outcomes", "cases", "case_grades")
    counts = (
        "select name, grade, sum(n), sum(n) filter (is_contradicted) from graded group by all order by all"
    )
    for name, grade, n, n_contradicted in database.rows(counts):
        tally.of(name).grades[grade] += n
        tally.of(name).n_contradicted += n_contradicted or 0
    if any(model.n_contradicted for model in tally.models.values()):
        for row in database.rows(step("contradictions"), most=_MAX_EXAMPLES):
            gold = show_gold(json.loads(row.golds or "[]"), json.loads(row.options or "[]"))
            tally.contradictions.append(
                f"{row.name}, question {row.question_id}: {shorten(row.answer or '', 70)} "
                f"is logged as {row.logged} against {shorten(gold, 50)}"
            )
    unread: dict[str, None] = {}
    for (answer,) in database.rows(
        "select answer from graded where grade = 'unparsed' and answer != '' order by question, name"
    ):
        unread[shorten(answer, 40)] = None
        if len(unread) == _MAX_EXAMPLES:
            break
    if unread:
        tally.warn(
            f"no option or score can be read in answers such as {', '.join(unread)}; no figure counts them"
        )
