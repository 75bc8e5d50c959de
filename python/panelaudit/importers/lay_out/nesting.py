"""Makes a flat table of one whose verdicts or labels lie inside its cells."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from panelaudit.files.json import as_text
from panelaudit.files.tables import Table, plain_name
from panelaudit.files.tables.headers import NAMES, REPLIES
from panelaudit.files.tables.nested import EACH, Steps, leaves, with_paths
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.mapped import error_beside, parts_of
from panelaudit.importers.lay_out.exported import as_table, export_of
from panelaudit.importers.settings import Settings

_SAMPLE_ROWS = 200
_MAX_LEAVES = 300
_MAX_VERDICT_LENGTH = 60
_TELLING = (
    names.VALUES - {"value", "raw", "class", "labels"}
    | names.PEOPLE
    | names.ROLES
    | {"success", "gold", "votes"}
)
_WHOLE = {*REPLIES, "answer", "answers", *NAMES["options"], *NAMES["aliases"], *NAMES["question"]}
_SPEAKERS = {*NAMES["model"], *NAMES["rater"]}


def flattened(table: Table, settings: Settings, is_questions: bool) -> Table:
    mapped = [part for wanted in settings.columns.values() for part in parts_of(wanted)]
    mapped.append(error_beside(settings.columns.get("answer", "")))
    is_read_by_path = any(
        part not in table.columns and "." in part
        for name in ("answer", "models", "model")
        for part in parts_of(settings.columns.get(name, ""))
    )
    if is_questions or is_read_by_path:
        return with_paths(table, mapped)
    if export := export_of(table):
        return as_table(with_paths(table, mapped), export, mapped)
    if any(EACH in path for path in mapped) or settings.columns.keys() & {"answer", "models", "grade"}:
        return with_paths(table, mapped)
    roots = [root for root in _telling_roots(table) if root not in mapped]
    paths = _paths(table, roots) if roots else {}
    return with_paths(table, [*(path for own in paths.values() for path in own), *mapped], list(paths))


def _telling_roots(table: Table) -> list[str]:
    """The columns inside which something is named and spelled like a verdict or a label."""
    found: dict[str, set[Steps]] = defaultdict(set)
    are_texts: dict[str, bool] = {}
    for _, row in islice(table, _SAMPLE_ROWS):
        for steps, value in leaves(row):
            is_named = not _TELLING.isdisjoint(names.words_of(" ".join(steps)))
            if is_named and len(as_text(value)) <= _MAX_VERDICT_LENGTH and plain_name(steps[0]) not in _WHOLE:
                found[steps[0]].add(steps)
                are_texts[steps[0]] = isinstance(row[steps[0]], str) and row[steps[0]].startswith("{")
    # An object in a text may be a model's reply, which the string rules read even where its JSON is broken.
    return [root for root in found if not are_texts[root] or not _is_one_judges(root, found[root])]


def _is_one_judges(root: str, paths: set[Steps]) -> bool:
    is_plural = plain_name(root).endswith("s") and plain_name(root) in names.VALUES
    return not is_plural and not any(names.PEOPLE & set(names.words_of(" ".join(steps))) for steps in paths)


def _paths(table: Table, roots: Sequence[str]) -> dict[str, list[str]]:
    """Every path under each root. A list whose items name who speaks gives a row for each."""
    found: dict[str, dict[Steps, None]] = {root: {} for root in roots}
    for _, row in table:
        for steps, _ in leaves({root: row[root] for root in found}):
            found[steps[0]][steps] = None
        found = {root: own for root, own in found.items() if len(own) <= _MAX_LEAVES}
    spoken = [
        root
        for root, own in found.items()
        if any(len(steps) == 3 and steps[1] == "1" and plain_name(steps[2]) in _SPEAKERS for steps in own)
    ]
    return {
        root: list(
            dict.fromkeys(
                ".".join((root, EACH, *steps[2:]) if root in spoken[:1] else steps) for steps in own
            )
        )
        for root, own in found.items()
    }
