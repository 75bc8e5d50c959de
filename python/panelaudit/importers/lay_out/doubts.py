"""Tables whose columns would be guessed wrongly: the verdicts are nested, or there are only totals."""

import shlex
from collections.abc import Mapping
from itertools import islice

from panelaudit.errors import DataError
from panelaudit.files.cells import number
from panelaudit.files.json import as_text
from panelaudit.files.tables import Table, plain_name
from panelaudit.files.tables.headers import NAMES, REPLIES, SCORES
from panelaudit.files.tables.nested import EACH, Steps, leaves
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally

_SAMPLE_ROWS = 50
_VERDICTS = {*NAMES["answer"], "success", "pass", "passed", "choices"}
_BY_MODEL = {f"{name}s" for name in NAMES["answer"]} - {"answers"}
_MODELS = {*NAMES["model"], "model_version", "evaluation_model"}
_MEASURES = {"metric", "metrics", "metric_name", "measure", "statistic"}


def check_nesting(table: Table, layout: Layout, settings: Settings, tally: Tally) -> None:
    if settings.columns.keys() & {"answer", "models", "grade"}:
        return
    taken = plain_name(layout.column("answer") or "")
    if layout.column("grade") or taken not in ("", "label", *REPLIES, *SCORES):
        return
    answer, models = layout.column("answer"), {own.get("answer") for own in layout.models.values()}
    found = {
        steps: text
        for _, row in islice(table, _SAMPLE_ROWS)
        for steps, text in leaves(table, row)
        # The string rules read a verdict in an object, but not one of several.
        if steps[0] != answer
        and (steps[0] not in models or steps[1] == "0" or plain_name(steps[0]) in _BY_MODEL)
    }
    if not (advice := _advice(found, has_model=bool(layout.column("model")))):
        return
    is_judged = plain_name(layout.column("model") or "").startswith(("judge", "rater", "evaluator"))
    if answer and (taken == "label" or is_judged):
        raise DataError(f"{advice}; or give --map answer={shlex.quote(answer)} if that is meant", table.path)
    is_only_overall = len(layout.models) == 1 and plain_name(*layout.models) in _VERDICTS
    if is_only_overall or any(steps[0] in models and _is_verdict(steps) for steps in found):
        raise DataError(advice, table.path)
    tally.warn(f"{table.path.name}: {advice}")


def _advice(found: Mapping[Steps, str], has_model: bool) -> str | None:
    verdicts = [steps for steps, text in found.items() if len(text) < 100 and _is_verdict(steps)]
    if not verdicts:
        return None
    people = [steps for steps in verdicts if steps[0] == "annotations"]
    best = min(verdicts, key=lambda steps: (steps in people, _name(steps) not in _VERDICTS))
    flags = {"answer": ".".join(best)}
    named = (steps for steps in found if steps[:2] == best[:2] and _name(steps) in _MODELS)
    if _name(best) not in _VERDICTS:
        flags = {"models": ",".join(".".join(steps) for steps in verdicts if steps[:-1] == best[:-1])}
    elif not has_model and best[1] == "0" and (model := next(named, None)):
        flags = {
            name: ".".join([steps[0], EACH, *steps[2:]])
            for name, steps in (("answer", best), ("model", model))
        }
    if people and best not in people:
        flags["gold"] = ".".join(people[0])
    given = " ".join(f"--map {shlex.quote(f'{name}={path}')}" for name, path in flags.items())
    return f"the answers seem to be nested in {best[0]}; read them with {given}"


def _name(steps: Steps) -> str:
    return plain_name(next((step for step in reversed(steps) if not step.isdecimal()), ""))


def _is_verdict(steps: Steps) -> bool:
    """`judgments.0.decision`, or `verdicts.claude`. A dataset's own `choices` are its options."""
    if _name(steps) == "choices":
        return "value" in steps
    if len(steps) == 2 and not steps[1].isdecimal() and plain_name(steps[0]) in _BY_MODEL:
        return True
    return _name(steps) in _VERDICTS and _name(steps) != plain_name(steps[0])


def refuse_totals(table: Table, layout: Layout, settings: Settings) -> None:
    """For a wide table with no ids and no questions."""
    if layout.column("gold") or layout.column("raters") or "models" in settings.columns:
        return
    rows = [[as_text(cell).strip() for cell in row.values()] for _, row in islice(table, _SAMPLE_ROWS)]
    figures = [number(cell.removesuffix("%")) for row in rows for cell in row[1:] if cell]
    are_named = len({row[0] for row in rows if number(row[0]) is None}) == len(rows)
    are_shares = None not in figures and any(figure % 1 for figure in figures if figure)
    if _MEASURES & set(map(plain_name, table.columns)) or (
        are_named and are_shares and not settings.has_scores
    ):
        raise DataError(
            "this looks like a table of totals, and an audit needs each model's answer to each question. "
            "If its rows are questions, name their ids with --map question_id=COLUMN",
            table.path,
        )
