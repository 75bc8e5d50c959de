"""Makes a flat table of one whose verdicts or labels lie inside its cells."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from panelaudit.files.json import as_text
from panelaudit.files.tables import Table, plain_name
from panelaudit.files.tables.headers import NAMES, REPLIES
from panelaudit.files.tables.nested import EACH, Steps, leaves, steps_of, with_paths
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.mapped import error_beside, parts_of
from panelaudit.importers.lay_out.exported.table import as_questions, as_table
from panelaudit.importers.lay_out.exported.votes import export_of, own_columns
from panelaudit.importers.read.exports import Export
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
    export = export_of(table)
    if export and not _is_read_by_hand(table, export, settings, is_questions):
        # The export's own objects become columns anyway, under the names that are their paths.
        deeper = [path for path in mapped if len(steps_of(path)) > 2 or steps_of(path)[0] not in export.own]
        read = as_questions if is_questions else as_table
        return read(with_paths(table, deeper), export, settings)
    has_paths = any(EACH in path for path in mapped) or "." in settings.columns.get("model", "")
    if is_questions or has_paths or settings.columns.keys() & {"answer", "models", "grade"}:
        return with_paths(table, mapped)
    roots = [root for root in _telling_roots(table) if root not in mapped]
    paths = _paths(table, roots) if roots else {}
    return with_paths(table, [*(path for own in paths.values() for path in own), *mapped], list(paths))


def _is_read_by_hand(table: Table, export: Export, settings: Settings, is_questions: bool) -> bool:
    """Whether the user mapped the tool's own field of votes, which overrides our description of the tool."""
    tools = set(table.columns) - {*own_columns(table, export), *export.own}
    fields = ("gold",) if is_questions else ("answer", "models", "model")
    wanted = [part for name in fields for part in parts_of(settings.columns.get(name, ""))]
    return any(path in tools or steps_of(path)[0] in tools for path in wanted)


def _telling_roots(table: Table) -> list[str]:
    """The columns inside which something is named and spelled like a verdict or a label."""
    found: dict[str, set[Steps]] = defaultdict(set)
    texts = set()
    for _, row in islice(table, _SAMPLE_ROWS):
        for steps, value in leaves(row):
            if _is_telling(steps, as_text(value)):
                root = steps[0]
                found[root].add(steps)
                if isinstance(row[root], str) and row[root].startswith("{"):
                    texts.add(root)
    # An object in a text may be a model's reply, which the string rules read even where its JSON is broken.
    replies = [root for root in texts if _is_single_judge_reply(root, found[root])]
    return [root for root in found if root not in replies]


def _is_telling(steps: Steps, value: str) -> bool:
    if len(value) > _MAX_VERDICT_LENGTH or plain_name(steps[0]) in _WHOLE:
        return False
    return _says(steps, _TELLING)


def _is_single_judge_reply(root: str, paths: set[Steps]) -> bool:
    is_plural = plain_name(root).endswith("s") and plain_name(root) in names.VALUES
    return not is_plural and not any(_says(steps, names.PEOPLE) for steps in paths)


def _says(steps: Steps, words: frozenset[str]) -> bool:
    return not words.isdisjoint(names.words_of(" ".join(steps)))


def _paths(table: Table, roots: Sequence[str]) -> dict[str, list[str]]:
    """Lists every path under each root. The first list that names its speakers is spread into rows."""
    found: dict[str, dict[Steps, None]] = {root: {} for root in roots}
    for _, row in table:
        for steps, _ in leaves({root: row[root] for root in found}):
            found[steps[0]][steps] = None
        # A cell with this many paths is a document, and stays whole.
        found = {root: own for root, own in found.items() if len(own) <= _MAX_LEAVES}
    if spread := next((root for root, own in found.items() if any(map(_names_second_speaker, own))), None):
        found[spread] = dict.fromkeys((spread, EACH, *steps[2:]) for steps in found[spread])
    return {root: [".".join(steps) for steps in own] for root, own in found.items()}


def _names_second_speaker(steps: Steps) -> bool:
    """Whether the path is like `judgments.1.model`."""
    return len(steps) == 3 and steps[1] == "1" and plain_name(steps[2]) in _SPEAKERS
