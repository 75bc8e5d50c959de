"""Rows that share an id. They may be about other things, or about one thing that was judged again."""

from collections.abc import Sequence
from enum import Enum, auto

from panelaudit.errors import Hint
from panelaudit.files.tables.headers import BATTLE_FIELDS
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.profile import Column

_MAX_CANDIDATES = 20
_MAX_PARTS = 4
_TELLING = 3  # If chance alone would have made this many rows differ, it means something that none does.
# If fewer rows differ than this share of what chance would give, the differences are taken for typos.
_SLIPS = 0.1
_OF_THE_VERDICT = (
    names.EXPLANATIONS | names.REMARKS | names.COMPARISONS | names.FLAGS | {"confidence", "status"}
)
_AMOUNTS = {
    "latency",
    "duration",
    "time",
    "timestamp",
    "date",
    "at",
    "tokens",
    "cost",
    "ms",
    "length",
    "score",
}


class Rows(Enum):
    """How the rows that share a key compare in some columns."""

    DIFFERENT = auto()
    NEARLY_ALIKE = auto()
    ALIKE = auto()
    UNKNOWN = auto()  # They are alike, but so few that it may be chance.


def compare_rows(draft: Draft, columns: Sequence[Column], key: Sequence[str]) -> Rows:
    found = set()
    for column in columns:
        n_repeats, n_differing = draft.sheet.count_repeats(column.name, key)
        n_by_chance = n_repeats * column.variety
        if n_differing:
            found.add(Rows.DIFFERENT if n_differing >= _SLIPS * n_by_chance else Rows.NEARLY_ALIKE)
        elif n_by_chance >= _TELLING:
            found.add(Rows.ALIKE)
    return next((rows for rows in Rows if rows in found), Rows.UNKNOWN)


def judged_texts(draft: Draft) -> list[Column]:
    """The columns that are named like an output, and are not a judge's own reply."""
    return [
        column
        for column in (*draft.free(), *draft.of("output", "output_a", "output_b"))
        if column.says(names.OUTPUTS)
        and not (column.is_verdicts or column.says(names.ROLES | {"id"}))
        and not any(column.quoting(judge) >= 0.8 for judge in draft.judges)
    ]


def parting_columns(draft: Draft, key: Sequence[str]) -> list[Column]:
    """Finds a few columns that make every row unique when added to the key, or none if that is impossible."""
    if not ((candidates := spare_columns(draft, key)) and draft.repeats(key)):
        return []
    candidates = [
        column for column in candidates[: 5 * _MAX_CANDIDATES] if draft.sheet.differs(column.name, key)
    ]
    # A column that is unique in every row would separate any rows, so it says least about why they repeat.
    recurring = [each for each in candidates if 2 * draft.sheet.n_distinct([each.name]) <= draft.sheet.n_rows]
    names_first = [column for column in recurring if not column.is_wordy]
    for columns in (names_first, recurring, candidates):
        if parts := _fewest(columns[:_MAX_CANDIDATES], key, draft):
            return sorted(parts, key=draft.columns.index)
    return []


def spare_columns(draft: Draft, key: Sequence[str]) -> list[Column]:
    """The columns outside the key that may describe an item, and not its verdict."""
    described = [
        *draft.of("system", *BATTLE_FIELDS, "category", "question", "output", "metadata"),
        *draft.free(),
    ]
    return [column for column in described if column.name not in key and _may_part(column)]


def _may_part(column: Column) -> bool:
    if column.says(_OF_THE_VERDICT) or column.says(_AMOUNTS) or column.criterion:
        return False
    return not (
        column.says(names.ROLES | names.PEOPLE) and (column.scores or column.is_two_sided or column.is_wordy)
    )


def _fewest(columns: Sequence[Column], key: Sequence[str], draft: Draft) -> list[Column]:
    """Greedily picks columns until every row is unique. A tie goes to the column that is more like a name."""
    parts: list[Column] = []

    def n_parted(more: Sequence[Column]) -> int:
        return draft.sheet.n_distinct([*key, *(column.name for column in more)])

    def merit(column: Column) -> tuple[int, bool, bool, int]:
        return (
            n_parted([*parts, column]),
            column.header in names.SYSTEMS,
            not column.is_wordy,
            -len(column.counts),
        )

    if n_parted(columns) < draft.sheet.n_rows:
        return []
    while n_parted(parts) < draft.sheet.n_rows:
        if len(parts) == _MAX_PARTS:
            return []
        parts.append(max(columns, key=merit))
    return parts


def readings_of_repeats(draft: Draft) -> tuple[str, list[Hint]] | None:
    """Returns a message that says how rows with one id differ, and the options for each explanation."""
    if not (draft.identity and draft.repeats(draft.row_key)):
        return None
    ids = draft.names_of("question_id") or draft.names_of("question")
    if not (parts := parting_columns(draft, draft.row_key)):
        return _readings_of_bare_repeats(ids, draft)
    columns = [column.name for column in parts]
    readings = [Hint("if each is another item", map={"question_id": "+".join([*ids, *columns])})]
    for column in parts:
        others = [name for name in columns if name != column.name]
        item = {"question_id": "+".join([*ids, *others])} if others else {}
        if len(column.counts) <= draft.sheet.n_rows / 2 and column in draft.of("metadata"):
            readings += [
                Hint(f"if each {column.name} is {what}", map=item | {field: "+".join([*own, column.name])})
                for field, own, what in _roles(draft)
            ]
    return f"rows that share an id differ in {' and '.join(columns)}", readings


def _roles(draft: Draft) -> list[tuple[str, list[str], str]]:
    """Lists what a column that tells rows apart may be: a field, its present columns, and words for it."""
    verdicts, labels = (
        compare_rows(draft, own, draft.row_key) for own in (draft.all_verdicts, draft.all_labels)
    )
    roles = [("task_class", draft.names_of("task_class"), "another criterion")]
    if labels is not Rows.DIFFERENT:
        roles.append(("model", draft.names_of("model"), "another judge"))
        roles.append(("epoch", [], "another run, of which only the first is taken"))
    if verdicts is not Rows.DIFFERENT and draft.all_labels:
        roles.append(("rater", [], "another person"))
    return roles


def _readings_of_bare_repeats(ids: Sequence[str], draft: Draft) -> tuple[str, list[Hint]] | None:
    """Suggests an interpretation for repeated ids whose rows differ only in their verdicts and labels."""
    rows = compare_rows(draft, draft.all_labels, draft.row_key)
    n_repeats = draft.sheet.n_rows - draft.sheet.n_distinct(draft.row_key)
    if draft.layout.is_long or rows is not Rows.DIFFERENT or n_repeats < _TELLING:
        return None
    reading = Hint("if each row is another item", map={"question_id": "", "group_id": ids[0]})
    return f"rows with one {ids[0]} have different labels", [reading]
