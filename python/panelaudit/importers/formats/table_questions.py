"""Reads what a table's rows say of their questions, into `statements`."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from panelaudit.errors import DataError
from panelaudit.files.cells import number, read_difficulty, read_list, read_options
from panelaudit.files.json import as_text
from panelaudit.importers.formats.table_loading import Cells, cell_of
from panelaudit.importers.records import LETTERS, digest, digests, texts, tidy, to_json
from panelaudit.importers.scratch import Scratch
from panelaudit.importers.staging import UNSTATED, Staging
from panelaudit.rules.coder import ANSWER_TYPES
from panelaudit.wording import shorten

_TOTALS = ["total", "totals", "grand total", "sum", "average", "mean", "accuracy", "pass rate"]
_NAMES = ("category", "twin_id", "group_id", "system")
_PLACE = re.compile(r"\d\d?")


def read_questions(
    cells: Cells, staging: Staging, tool: str, states: str, has_metadata: bool
) -> tuple[str, int | None]:
    """`states` is the condition under which a row states its question.

    Gives the SQL of the rows, each with the number of its statement as `question` and its `n_options`;
    and, where golds are the options' numbers, whether these count from 0 or from 1.
    """
    database, layout = staging.database, cells.layout
    said = {"id": cells.joined("question_id", "/"), "text": cells.joined("question", "\n\n")}
    said |= {"task": cells.joined("task_class", "/"), "states": states}
    said["metadata"] = cells.metadata if has_metadata else "null::varchar"
    for name in (*_NAMES, "n_options", "difficulty", "answer_type", "tolerance", "gold", "aliases"):
        said[f"{name}_text"] = cells.filled(layout.column(name))
    for name in ("gold", "aliases"):
        said[f"{name}_has_shape"] = cells.has_shape(layout.column(name))
    options = {
        f"option_{at}_{part}": sql(column)
        for at, column in enumerate(layout.fields.get("options", ()))
        for part, sql in (("text", cells.text), ("has_shape", cells.has_shape))
    }
    said |= options
    selected = ", ".join(f"{sql} as {name}" for name, sql in said.items())
    if is_long := bool(layout.column("model")):
        database.create(
            "distinct_cells",
            f"select min(number) as number, min(line) as line, count(*) as n_rows,"
            " max(number) as last_number,"
            f" {selected} from cells group by all",
        )
        rows = "distinct_cells"
    else:
        rows = f"(select number, line, 1 as n_rows, null as last_number, {selected} from cells)"
    stated = _Stated(database, cells, rows)
    first_option = _read_cells(stated, list(options), staging)
    _check_ids(stated, cells)
    _add_ids(stated, cells, is_long)
    # By a field's name, its SQL, if the table has the field.
    fields = {name: f"{name}_text" for name in _NAMES if layout.column(name)}
    fields |= {name: name for name in ("id", "text", "task") if said[name] != "''"}
    fields |= {name: f"coalesce({name}, '')" if name in UNSTATED else name for name in stated.added}
    fields |= {"id": fields.pop("own_id")} if "own_id" in fields else {}
    fields |= {"n_rows": "n_rows", "last_number": "last_number"} if is_long else {}
    fields |= {"metadata": "coalesce(metadata, '')"} if has_metadata and layout.column("metadata") else {}
    named = [staging.settings.task_class] if staging.settings.task_class else []
    fields |= {"task_class": "?" if named else "task"} if named or "task" in fields else {}
    selected = ", ".join(f"{sql} as {name}" for name, sql in fields.items())
    constants = UNSTATED | {"n_rows": "1", "tool": f"'{tool}'"}
    database.extend(
        "statements", f"select number, line, {selected} from {stated.rows} where states", constants, named
    )
    if not is_long:
        own = f"(select number, n_options from {stated.rows})"
        if layout.column("options") or layout.column("n_options"):
            return f"(select *, number as question from cells join {own} using (number))", first_option
        return "(select *, number as question, null::integer as n_options from cells)", first_option
    key = [name for name, sql in said.items() if sql not in ("''", "true", "false", "null::varchar")]
    own = f"(select number as question, n_options, {', '.join(key)} from {stated.rows}) as own"
    alike = " and ".join(f"own.{name} = ({said[name]})" for name in key)
    return f"(select cells.*, question, n_options from cells join {own} on {alike})", first_option


class _Stated:
    """The SQL of the distinct statements, to which each rule adds its columns."""

    def __init__(self, database: Scratch, cells: Cells, rows: str) -> None:
        self.database, self._cells, self.layout = database, cells, cells.layout
        self.given = self.rows = rows
        self.added: list[str] = []  # the columns that a rule gave

    def distinct(self, inputs: Sequence[str]) -> Iterator[Any]:
        return self.database.rows(
            f"select {', '.join(inputs)}, min(line) as line from {self.rows}"
            " group by all order by min(number)"
        )

    def add(
        self, columns: str, rule: Callable[..., Sequence[Any]], inputs: Sequence[str], is_given: Any
    ) -> None:
        """The columns that the rule gives for each distinct value of the inputs; null if none is given."""
        typed = [column.split() for column in columns.split(", ")]
        if not is_given:
            self.rows = (
                f"(select *, {', '.join(f'null::{kind} as {name}' for name, kind in typed)} from {self.rows})"
            )
            return

        def results() -> Iterator[tuple[Any, ...]]:
            for row in self.distinct(inputs):
                try:
                    yield *row[:-1], *rule(*row[:-1])
                except DataError as error:
                    raise self._cells.fault(error.cause, row) from None

        table = f"read_{typed[0][0]}"
        kinds = self.database.rows(f"describe select {', '.join(inputs)} from {self.rows}")
        self.database.fill(
            table, ", ".join([*(f"{name} {kind}" for name, kind, *_ in kinds), columns]), results()
        )
        alike = " and ".join(f"own.{name} is not distinct from {table}.{name}" for name in inputs)
        self.added += [name for name, _ in typed]
        added = ", ".join(name for name, _ in typed)
        self.rows = f"(select own.*, {added} from {self.rows} as own join {table} on {alike})"


def _read_cells(stated: _Stated, options: list[str], staging: Staging) -> int | None:
    column = stated.layout.column
    has_options = options or column("n_options")
    stated.add("options varchar, n_options integer", _options, ["n_options_text", *options], has_options)
    stated.add(
        "difficulty double", lambda text: [read_difficulty(text)], ["difficulty_text"], column("difficulty")
    )
    for name, kind, rule in (("answer_type", "varchar", _answer_type), ("tolerance", "double", _tolerance)):
        stated.add(f"{name} {kind}", rule, [f"{name}_text"], column(name))
        unfit = f"select sum(n_rows) from {stated.rows} where {name}_text != '' and {name} is null"
        if column(name) and (n := stated.database.one(unfit)[0]):
            staging.tally.warn(
                f"a value of {column(name)} that does not fit is ignored; --map {name}= leaves it out", n
            )
    gold = ["gold_text", "gold_has_shape", "aliases_text", "aliases_has_shape"]
    first_option = _first_option_number(stated, gold) if column("gold") and has_options else None

    def read_gold(*cells: Any) -> tuple[str | None, str]:
        accepted, cell = _gold(*cells[:4])
        return to_json([as_letter(each, cells[-1], first_option) for each in accepted]), cell

    inputs = gold if first_option is None else [*gold, "n_options"]
    stated.add("gold varchar, gold_cell varchar", read_gold, inputs, column("gold") or column("aliases"))
    return first_option


def _options(n_text: str, *cells: Any) -> tuple[str | None, int | None]:
    options = read_options(list(map(cell_of, cells[::2], cells[1::2])))
    n_options = number(n_text)
    if n_text and (n_options is None or n_options < 2 or not n_options.is_integer()):
        raise DataError(f"n_options is {shorten(n_text)}, and must be a whole number from 2")
    return to_json(options), len(options) or (n_options and int(min(n_options, 2**31 - 1))) or None


def _answer_type(text: str) -> list[str | None]:
    return [text.lower() if text.lower() in ANSWER_TYPES else None]


def _tolerance(text: str) -> list[float | None]:
    return [distance if (distance := number(text)) is not None and distance >= 0 else None]


def _gold(text: str, has_shape: bool, aliases: str, aliases_have_shape: bool) -> tuple[list[str], str]:
    """The accepted answers, and the gold's text if it lists several."""
    cell = cell_of(text, has_shape and bool(text))
    listed = read_list(cell, quoted_only=True)
    accepted = texts(listed or cell)
    if more := aliases and cell_of(aliases, aliases_have_shape):
        accepted += texts(read_list(more) or as_text(more).replace("|", ";").split(";"))
    return list(dict.fromkeys(accepted)), text if listed and not has_shape else ""


def _first_option_number(stated: _Stated, gold: list[str]) -> int | None:
    starts, line = set(), None  # of the first gold that is no option's text
    for row in stated.distinct([*gold, "options", "n_options"]):
        for text in _gold(*row[:4])[0] if row.n_options else ():
            if not _PLACE.fullmatch(text):
                return None
            if text not in json.loads(row.options or "[]"):
                line = line or row.line
            starts |= {0} if int(text) == 0 else {1} if int(text) == row.n_options else set()
    if line and len(starts) != 1:
        cause = "the golds are numbers, and may count the options from 0 or from 1; write them as letters"
        raise DataError(cause, line=line)
    return starts.pop() if line else None


def as_letter(text: str, n_options: int | None, first_option: int | None) -> str:
    if first_option is None or not _PLACE.fullmatch(text):
        return text
    index = int(text) - first_option
    return LETTERS[index] if 0 <= index < min(len(LETTERS), n_options or 0) else text


def _check_ids(stated: _Stated, cells: Cells) -> None:
    rows = stated.given
    if cells.layout.models:
        is_total = f"regexp_full_match(coalesce(nullif(id, ''), text), '(?i)(?:{'|'.join(_TOTALS)}):*')"
        cause = "this looks like a row of totals, not a question; delete it or rename it"
        cells.refuse(f"{rows} where {is_total}", cause)
    if cells.layout.column("question_id"):
        cause = "the row has no id; a merged cell leaves the rows under its first empty"
        cells.refuse(f"{rows} where id = ''", cause)
    elif cells.layout.column("question"):
        cells.refuse(f"{rows} where text = ''", "the row has no question, and the table has no ids")


def _add_ids(stated: _Stated, cells: Cells, is_long: bool) -> None:
    """For a table without ids."""

    def identify(at: int, text: str, options: str | None, gold: str | None) -> tuple[str | None, ...]:
        names, place = json.loads(options) if options else [], at - cells.n_before
        if is_long:
            return f"q-{digest(tidy(text), sorted(names))[:12]}", None, None, None
        # Rows of different files are never matched by their place alone.
        record = digest(tidy(text) or (str(cells.table.path), place), sorted(names))
        return str(place), record, *digests(text, names, json.loads(gold) if gold else ())

    columns = "own_id varchar, record varchar, content varchar, gold_key varchar"
    stated.add(
        columns, identify, ["number", "text", "options", "gold"], not cells.layout.column("question_id")
    )
