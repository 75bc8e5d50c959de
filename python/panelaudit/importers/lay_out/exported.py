"""Turns a tool's export into a table with a row for each vote, and columns for each criterion."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from panelaudit.errors import DataError
from panelaudit.files.json import as_text
from panelaudit.files.tables import Table
from panelaudit.files.tables.nested import ABSENT, Bound, follow, matches, opened, steps_of
from panelaudit.files.tables.table import Row, check_columns, in_blocks
from panelaudit.importers.read.exports import EXPORTS, Export, Paths, Votes

_SAMPLE_ROWS = 50
_JUDGE, _PERSON = "judge_name", "annotator"
_UNNAMED = "judge"


class _Vote(NamedTuple):
    is_persons: bool
    criterion: str
    speaker: str
    time: str
    cells: Row  # by part


def export_of(table: Table) -> Export | None:
    rows = [row for _, row in islice(table, _SAMPLE_ROWS)]

    def shows(sign: str) -> bool:
        return any(
            True for path in sign.split("|") for row in rows for _ in islice(matches(row, steps_of(path)), 1)
        )

    return next((export for export in EXPORTS if all(map(shows, export.signs))), None)


def as_table(table: Table, export: Export, mapped: Sequence[str]) -> Table:
    """`mapped` are the columns that the user named, which stay."""
    items: dict[str, None] = {}
    parts: dict[tuple[str, str], None] = {}
    speakers: dict[str, None] = {}
    latest: dict[tuple[object, ...], tuple[str, int]] = {}
    left_out: Counter[str] = Counter()
    n_votes = 0
    for _, item, votes in _records(table, export, mapped, left_out):
        items |= dict.fromkeys(name for name, cell in item.items() if cell)
        for vote in votes:
            parts |= dict.fromkeys((vote.criterion, part) for part, cell in vote.cells.items() if cell)
            speakers |= (
                {_PERSON if vote.is_persons else _JUDGE: None} if vote.speaker or vote.is_persons else {}
            )
            n_votes += 1
            if vote.time:
                slot = item["id"], *vote[:3]
                latest[slot] = max(latest.get(slot, ("", 0)), (vote.time, n_votes))
    judged, rated = ({criterion for criterion, part in parts if part == own} for own in ("verdict", "human"))
    # Where the judges' criteria have other names than people's, the rules for columns pair them.
    is_paired = bool(judged) and (not rated or bool(judged & rated))
    named = {key: _column_name(*key) for key in parts}
    columns = [*items, *speakers, *named.values()]
    check_columns(columns, table.path, None)

    def rows() -> Iterator[tuple[int, list[Any]]]:
        n_seen = 0
        for line, item, votes in _records(table, export, mapped, Counter()):
            own = []
            for vote in votes:
                n_seen += 1
                if not vote.time or latest[item["id"], *vote[:3]][1] == n_seen:
                    speaker = (
                        {_PERSON: vote.speaker or "human"}
                        if vote.is_persons
                        else {_JUDGE: vote.speaker or _UNNAMED}
                    )
                    own.append(
                        speaker
                        | {named.get((vote.criterion, part), ""): cell for part, cell in vote.cells.items()}
                    )
            for cells in own or [{}] * bool(export.votes[0].each):
                yield line, [(item | cells).get(column, "") for column in columns]

    left_out["votes that a later one replaces"] = n_votes - len(latest) if latest else 0
    notes = [
        f"it is an export of {export.tool}",
        *(f"{why} were left out ({n:,})" for why, n in left_out.items() if n),
    ]
    notes += [export.advice] * bool(export.advice and not judged)
    labels = {
        name: (criterion, part) if is_paired else (None, name) for (criterion, part), name in named.items()
    }
    return replace(
        table,
        columns=columns,
        read_blocks=lambda: in_blocks(rows()),
        notes=[*table.notes, *notes],
        nested=(),
        shaped=columns,
        parts=labels,
    )


def _column_name(criterion: str, part: str) -> str:
    return criterion if part == "verdict" else f"{criterion} ({part})"


def _records(
    table: Table, export: Export, mapped: Sequence[str], left_out: Counter[str]
) -> Iterator[tuple[int, Row, list[_Vote]]]:
    for line, row in table:
        try:
            votes = [vote for kind in export.votes for vote in _votes(row, kind, export, left_out)]
            item = {name: _first(row, paths, {}) for name, paths in export.item.items()}
            item["id"] = "/".join(filter(None, map(as_text, (item["id"], _first(row, export.id_parts, {})))))
        except DataError as error:
            raise DataError(error.cause, table.path, line) from None
        for path in export.rest:
            own = (
                opened(_first(row, [path], {}))
                if path
                else {key: cell for key, cell in row.items() if not _is_of_votes(key)}
            )
            for key, cell in own.items() if isinstance(own, dict) else ():
                item[f"{path}.{key}" if path else key] = cell
        yield line, item | {name: row[name] for name in mapped if name in row}, votes


def _is_of_votes(column: str) -> bool:
    return ".responses" in column or ".suggestion" in column


def _votes(row: Row, kind: Votes, export: Export, left_out: Counter[str]) -> Iterator[_Vote]:
    seats: Counter[tuple[str, str]] = Counter()
    for bound in matches(row, steps_of(kind.each)) if kind.each else [{}]:
        criterion, speaker, time = (
            as_text(_first(row, paths, bound)) for paths in (kind.criterion, kind.speaker, kind.time)
        )
        cells = {
            "human" if kind.are_peoples else "verdict": _first(row, kind.value, bound),
            "error": _first(row, kind.error, bound),
        }
        if not any(cells.values()):
            continue
        if barred := [path for path, values in kind.unless.items() if _first(row, [path], bound) in values]:
            # A vote that one kind leaves to another is not lost.
            if not any(
                barred[0] in other.unless
                for other in export.votes
                if other.are_peoples != kind.are_peoples and other.each == kind.each
            ):
                name = next(step for step in reversed(steps_of(barred[0])) if not step.startswith("$"))
                left_out[f"votes whose {name} is {_first(row, barred[:1], bound)}"] += 1
            continue
        # Several people may share one account.
        seats[criterion, speaker] += not time
        if (seat := seats[criterion, speaker]) > 1:
            speaker = f"{speaker or 'human' if kind.are_peoples else speaker or _UNNAMED} #{seat}"
        cells["explanation"] = "" if kind.are_peoples else _first(row, kind.explanation, bound)
        yield _Vote(kind.are_peoples, criterion, speaker, time, cells)


def _first(row: Row, paths: Paths, bound: Bound) -> Any:
    for path in paths:
        value = bound[path] if path in bound else follow(row, steps_of(path), bound)
        if value is not ABSENT and value:
            return value
    return ""
