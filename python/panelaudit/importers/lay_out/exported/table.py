"""Makes a table with a row for each speaker on each item, and columns for each criterion."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from panelaudit.errors import Ambiguity, DataError, Hint
from panelaudit.files.json import as_text
from panelaudit.files.tables import Table
from panelaudit.files.tables.headers import TEXT_FIELDS
from panelaudit.files.tables.table import check_columns, in_blocks
from panelaudit.importers.lay_out.columns.mapped import parts_of
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.importers.lay_out.exported import tidying
from panelaudit.importers.lay_out.exported.annotated import annotated_columns
from panelaudit.importers.lay_out.exported.pairing import is_named_in, may_differ
from panelaudit.importers.lay_out.exported.votes import Record, Vote, own_columns, read_records
from panelaudit.importers.read.exports import COLUMN, Export
from panelaudit.importers.settings import Settings
from panelaudit.types import Row
from panelaudit.wording import listed

_JUDGE, _PERSON = "judge_name", "annotator"
_SAMPLE_RECORDS = 2000

Part = tuple[str, str]  # This is a criterion, and one of verdict, human, explanation and error.
Meanings = dict[str, tuple[str | None, str]]  # See `Table.parts`.


def as_table(table: Table, export: Export, settings: Settings) -> Table:
    left_out: Counter[str] = Counter()
    export, kept = _with_kept_columns(table, export, settings)
    records = read_records(table, export, kept, left_out)
    notes = tidying.tidy(records, export, settings, left_out)
    judged, labelled = tidying.criteria_of(records)
    _check_has_verdicts(records, export, settings, table)

    items = _filled_columns(record.item for record in records)
    own = _own_names(items, export)
    # These columns are known for certain, so a reference such as "yes" is never taken for a label, nor a
    # person for a judge.
    known = {name: name for name in TEXT_FIELDS if name in export.item} | {"rater": _PERSON}
    parts = _column_names(records, items, export)
    columns = [*items, *[_JUDGE] * bool(judged), *[_PERSON] * bool(labelled), *parts.values()]
    check_columns(columns, table.path, None)
    _ask_about_parts(records, settings, table)
    if not {"gold", "answer", "models"} & settings.columns.keys():
        _ask_what_is_labelled(judged, labelled, parts, table)
    if not judged and "gold" not in settings.columns:
        _ask_which_labels(records, items, parts, table)

    def rows() -> Iterator[tuple[int, list[Any]]]:
        for record in records:
            for cells in _rows_of(record, parts):
                yield record.line, [cells.get(column, "") for column in columns]

    return replace(
        table,
        columns=columns,
        read_blocks=lambda: in_blocks(rows()),
        notes=[*table.notes, *_notes(export, left_out, labelled), *notes],
        nested=list(own),
        shaped=items,
        parts=own | _meanings(parts, judged, labelled, settings),
        known=known,
    )


def as_questions(table: Table, export: Export, settings: Settings) -> Table:
    """Gives a row for each item, with a list of people's labels. The verdicts come from other files."""
    left_out: Counter[str] = Counter()
    export, kept = _with_kept_columns(table, export, settings)
    records = read_records(table, export, kept, left_out)
    left_out["the judges' verdicts"] += tidying.keep(records, lambda vote: vote.is_from_person)
    tidying.tidy(records, export, settings, left_out)
    _, labelled = tidying.criteria_of(records)
    items = _filled_columns(record.item for record in records)
    parts = _column_names(records, items, export)
    if len(labelled) > 1 and "gold" not in settings.columns:
        raise _several_labels(labelled, parts, table)
    columns = [*items, *parts.values()]
    check_columns(columns, table.path, None)

    def rows() -> Iterator[tuple[int, list[Any]]]:
        for group in tidying.by_item(records, export):
            labels = defaultdict(list)
            for vote in (vote for record in group for vote in record.votes):
                labels[parts[vote.criterion, "human"]].append(vote.value)
            cells = group[0].item | labels
            yield group[0].line, [cells.get(column, "") for column in columns]

    return replace(
        table,
        columns=columns,
        read_blocks=lambda: in_blocks(rows()),
        notes=[*table.notes, *_notes(export, left_out, labelled)],
        nested=(),
        shaped=columns,
        parts={name: (None, _name_for_rules(part, name)) for part, name in parts.items()},
    )


def _notes(export: Export, left_out: Counter[str], labelled: Sequence[str]) -> list[str]:
    notes = [f"it is an export of {export.tool}"]
    notes += [f"{what} were left out ({n:,})" for what, n in left_out.items() if n]
    if export.caution and labelled:
        notes.append(export.caution)
    return notes


def _with_kept_columns(table: Table, export: Export, settings: Settings) -> tuple[Export, list[str]]:
    """Gives the columns that stay as they are. Those that people filled in become votes instead."""
    mapped = [part for wanted in settings.columns.values() for part in parts_of(wanted)]
    kept = own_columns(table, export)
    annotated = []
    if export.votes[0].each == COLUMN:
        annotated = annotated_columns(table, kept, settings.columns)
        export = replace(export, votes=[replace(export.votes[0], only={COLUMN: annotated})])
    kept += [name for name in mapped if name in table.columns and name not in (*export.item, _PERSON)]
    return export, [name for name in kept if name not in annotated]


def _filled_columns(rows: Iterable[Row]) -> list[str]:
    is_filled: dict[str, bool] = {}
    for row in rows:
        for name, cell in row.items():
            is_filled[name] = is_filled.get(name) or bool(cell)
    return [name for name in is_filled if is_filled[name]]


def _cells(vote: Vote) -> dict[str, str]:
    if vote.is_from_person:
        return {"human": vote.value}
    return {"verdict": vote.value, "explanation": vote.explanation, "error": vote.error}


def _column_names(records: Sequence[Record], items: Sequence[str], export: Export) -> dict[Part, str]:
    found: dict[str, set[str]] = defaultdict(set)
    for record in records:
        for vote in record.votes:
            found[vote.criterion].update(part for part, cell in _cells(vote).items() if cell)
    # A flat export's columns keep their names, so that the user can map them as the file spells them.
    plain = "human" if export.votes[0].each == COLUMN else "verdict"
    names = {}
    for criterion, parts in found.items():
        for part in ("verdict", "explanation", "error", "human"):
            if part in parts:
                is_plain = part == plain and criterion not in (*items, _JUDGE, _PERSON)
                names[criterion, part] = criterion if is_plain else f"{criterion} ({part})"
    return names


def _rows_of(record: Record, parts: Mapping[Part, str]) -> list[Row]:
    rows: dict[tuple[str, str], Row] = {}
    for vote in record.votes:
        speaker = _PERSON if vote.is_from_person else _JUDGE, vote.speaker
        if speaker not in rows:
            rows[speaker] = record.item | dict([speaker])
        rows[speaker].update(
            (parts[vote.criterion, part], cell) for part, cell in _cells(vote).items() if cell
        )
    return list(rows.values()) or [record.item]


def _own_names(items: Sequence[str], export: Export) -> Meanings:
    """Strips the tool's prefix, so that the column rules see `data.judge_reason` as `judge_reason`."""
    return {
        name: (None, name.partition(".")[2])
        for name in items
        if name.startswith(tuple(f"{path}." for path in export.own))
    }


def _meanings(
    parts: Mapping[Part, str], judged: Sequence[str], labelled: Sequence[str], settings: Settings
) -> Meanings:
    """Gives each column its criterion, if that is known, and the name that the rules for columns go by."""
    if not judged or {"answer", "models"} & settings.columns.keys():
        return {name: (None, _name_for_rules(part, name)) for part, name in parts.items()}
    # Labels under another name than the verdicts belong to no criterion yet, and the rules will place them.
    is_paired = not set(judged).isdisjoint(labelled)
    return {
        name: (criterion, part) if criterion in judged or is_paired else (None, part)
        for (criterion, part), name in parts.items()
    }


def _name_for_rules(part: Part, column: str) -> str:
    """Adds the word "human" to a label's name, since the column rules find people's labels by it."""
    criterion, kind = part
    return f"{criterion} (human)" if kind == "human" else column


def _check_has_verdicts(records: Sequence[Record], export: Export, settings: Settings, table: Table) -> None:
    """Refuses an export without verdicts. They may be judges' votes, or in a column of the user's own."""
    if {"answer", "models"} & settings.columns.keys():
        return
    if any(not vote.is_from_person for record in records for vote in record.votes):
        return
    labels = list(tidying.profiles(records, are_from_people=True).values())
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for record in records[:: 1 + len(records) // _SAMPLE_RECORDS]:
        for name, cell in record.item.items():
            if cell and name != "id":
                counts[name][as_text(cell)] += 1
    for name, own in counts.items():
        column = Column(name, name, own, [])
        is_named = column.is_judge_named and (column.is_verdicts or column.mentioning(labels) >= 0.5)
        if is_named or column.is_two_sided or (column.is_verdicts and column.share_in(labels) >= 0.5):
            return
    cause = f"this export of {export.tool} holds no judge's verdicts"
    raise DataError("; ".join(filter(None, (cause, export.if_no_verdicts))), table.path)


def _ask_about_parts(records: Sequence[Record], settings: Settings, table: Table) -> None:
    """Asks the user if judges scored steps of a trace while people labelled the trace, as in Langfuse."""
    if "question_id" in settings.columns:
        return
    ids: dict[bool, set[str]] = {True: set(), False: set()}
    groups: dict[bool, set[str]] = {True: set(), False: set()}
    for record in records:
        for vote in record.votes:
            ids[vote.is_from_person].add(as_text(record.item["id"]))
            groups[vote.is_from_person].add(as_text(record.item.get("group_id") or record.item["id"]))
    if ids[True].isdisjoint(ids[False]) and not groups[True].isdisjoint(groups[False]):
        readings = [
            Hint("if both speak of the same output", map={"question_id": "group_id"}),
            Hint("if they speak of different things", map={"question_id": "id"}),
        ]
        cause = "judges and people scored the same traces, but never the same observation in them"
        raise Ambiguity(cause, table.path, None, readings)


def _ask_what_is_labelled(
    judged: Sequence[str], labelled: Sequence[str], parts: Mapping[Part, str], table: Table
) -> None:
    """Asks the user if none of the labelled criteria has the name of a judged one."""
    if not (judged and labelled and set(judged).isdisjoint(labelled)):
        return
    if len(judged) == len(labelled) == 1 and not may_differ(judged[0], labelled[0]):
        return
    verdicts = ",".join(parts[name, "verdict"] for name in judged if (name, "verdict") in parts)
    readings = [Hint("if they label other things", map={"gold": ""})]
    for label in labelled:
        gold = parts[label, "human"]
        if len(judged) == 1:
            readings.append(Hint(f"if {label} labels {judged[0]}", map={"gold": gold}))
            continue
        purpose = f"if each is a judge of what {label} labels"
        readings.append(Hint(purpose, map={"models": verdicts, "gold": gold}))
        readings += [
            Hint(f"if {label} labels {name}, and the others can wait", map={"criteria": name, "gold": gold})
            for name in judged
        ]
    cause = f"the verdicts are on {listed(judged)}, but people's labels are on {listed(labelled)}"
    raise Ambiguity(cause, table.path, None, readings)


def _ask_which_labels(
    records: Sequence[Record], items: Sequence[str], parts: Mapping[Part, str], table: Table
) -> None:
    """Asks which labels are the gold, since verdicts in the user's own columns name no criterion."""
    labels = tidying.profiles(records, are_from_people=True)
    alike = [name for name, column in labels.items() if column.share_in(labels.values()) >= 0.5]
    if len(alike) > 1 and not all(is_named_in(name, items) for name in alike):
        raise _several_labels(alike, parts, table)


def _several_labels(labelled: Sequence[str], parts: Mapping[Part, str], table: Table) -> Ambiguity:
    readings = [Hint(f"if they judged {name}", map={"gold": parts[name, "human"]}) for name in labelled]
    cause = f"people labelled {listed(labelled)}, and it is not known which of these the judges judged"
    return Ambiguity(cause, table.path, None, readings)
