"""Reads a table's answers and ratings, long or wide."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from panelaudit.errors import DataError, UsageError
from panelaudit.files.cells import is_nothing, number, truth
from panelaudit.files.tables.headers import ANSWER_FIELDS, MODEL_LABELS
from panelaudit.importers.formats.table_cells import (
    check_confidence_scale,
    read_confidence,
    read_grade,
    read_grader,
    says_error,
)
from panelaudit.importers.formats.table_fields import error_beside
from panelaudit.importers.formats.table_judging import is_rater_row
from panelaudit.importers.formats.table_loading import Cells
from panelaudit.importers.formats.table_questions import as_letter
from panelaudit.importers.orders import is_swapped
from panelaudit.importers.staging import ROW_POSITIONS, Staging
from panelaudit.wording import shorten


def in_epoch(cells: Cells, staging: Staging) -> str:
    """The condition that a row is of the chosen epoch. A table may count its epochs from 0, or name them."""
    database, chosen, column = staging.database, staging.settings.epoch, cells.layout.column("epoch")
    found = (
        {text for (text,) in database.rows(f"select distinct {cells.text(column)} from cells")}
        if column
        else {""}
    )
    epochs = sorted(found - {""} or {""}, key=lambda epoch: (number(epoch) or 0, epoch))
    if chosen > len(epochs):
        raise UsageError(f"there is no epoch {chosen}; the table has {len(epochs)}", cells.table.path)
    if len(epochs) == 1:
        return "true"
    staging.tally.note(f"the rows with {column} {epochs[chosen - 1]} were taken, of {len(epochs)} (--epoch)")
    database.fill("epochs", "epoch varchar", [(epochs[chosen - 1],), ("",)])
    database.create("cells", f"select *, {cells.text(column)} in (from epochs) as in_epoch from cells")
    return "in_epoch"


def name_speakers(cells: Cells, staging: Staging) -> str:
    """Fills `speakers` with the model or rater of each name in a long table. Gives the SQL of that name."""
    settings, name = staging.settings, cells.joined("model", " / ")

    def speakers() -> Iterator[tuple[str, int | None, str | None]]:
        only_model = None
        for row in staging.database.rows(
            f"select {name} as name, min(line) as line from cells group by 1 order by min(number)"
        ):
            if not row.name:
                raise cells.fault("the row names no model", row)
            if is_rater_row(row.name, settings):
                yield row.name, None, staging.name(row.name)
                continue
            only_model = only_model or row.name
            if settings.model and row.name != only_model:
                cause = f"--model names one model, but the table has {only_model} and {row.name}"
                raise UsageError(cause, cells.table.path, row.line)
            try:
                yield row.name, staging.add_model(settings.model or row.name), None
            except DataError as error:
                raise cells.fault(error.cause, row) from None

    staging.database.fill("speakers", "speaker varchar, model smallint, rater varchar", speakers())
    return name


class Replies:
    """A row for each model's reply: a long table's own rows, or a wide table's cells.

    `rows` is the SQL of the table's rows, with `question` and `n_options`, and in a long table `model`.
    """

    def __init__(self, cells: Cells, staging: Staging, rows: str, is_taken: str, only_model: str) -> None:
        self._cells, self._staging, self._database = cells, staging, staging.database
        layout = cells.layout
        own = {name: columns[0] for name, columns in layout.fields.items() if columns}
        self._own = own
        self._columns: list[Mapping[str, str]] = list(layout.models.values()) or [own]
        self._fields = [name for name in ANSWER_FIELDS if any(name in each for each in self._columns)]
        said = {name: [cells.text(each.get(name)) for each in self._columns] for name in self._fields}
        said["slot"] = [f"{at}::smallint" for at in range(len(self._columns))]
        if not layout.column("model"):
            names = [staging.settings.model or name for name in layout.models or [only_model]]
            said["model"] = [f"{staging.add_model(name)}::smallint" for name in names]
        spread = ", ".join(
            f"unnest([{', '.join(each)}]) as {name}" if len(each) > 1 else f"{each[0]} as {name}"
            for name, each in said.items()
        )
        is_empty = " and ".join(f"{name} = ''" for name in self._fields) if layout.models else "false"
        self._all = (
            f"(select *, {is_taken} as is_taken, {is_empty} as is_empty from (select *, {spread} from {{}}))"
        )
        self._rows = rows

    def read(self, plain_rows: str, first_option: int | None) -> str:
        """The SQL of the answers. `plain_rows` are the rows without their questions, and quicker to read."""
        cells, staging = self._cells, self._staging
        self._taken = f"(from {self._all.format(plain_rows)} where is_taken and not is_empty)"
        self._count(self._all.format(plain_rows))
        self._joins: list[str] = []
        scale = staging.settings.confidence_scale
        grade = self._read(
            "varchar", ("grade", "slot"), lambda cell, at: read_grade(cell, self._columns[at]["grade"])
        )
        grader = self._read("varchar", ("grader",), read_grader)
        confidence = self._read("double", ("confidence",), lambda cell: read_confidence(cell, scale))
        has_failed = self._read("boolean", ("status",), says_error)
        has_error = self._read(
            "boolean", ("error",), lambda cell: not (is_nothing(cell) or truth(cell) is False)
        )
        # Some tools also fill it for an answer that is merely wrong, but not beside a nested verdict.
        if (answer := self._own.get("answer")) and self._own.get("error") != error_beside(answer):
            has_error += f" and {cells.filled(answer)} = ''"
        swapped = read_orders(cells, staging, self._taken)
        self._read_labels()
        if "confidence" in self._fields and scale is None:
            self._check_confidences()
        text = "nullif(answer, '')" if "answer" in self._fields else "null"
        source = f"(from {self._all.format(self._rows)} where is_taken and not is_empty) as own"
        if first_option is not None and "answer" in self._fields:
            places = self._database.rows(
                f"select distinct answer, n_options from {source} where length(answer) in (1, 2)"
            )
            letters = ((*row, as_letter(row.answer, row.n_options, first_option)) for row in places)
            self._database.fill("letters", "answer varchar, n_options integer, letter varchar", letters)
            self._joins.append("left join letters using (answer, n_options)")
            text = f"coalesce(letter, {text})"
        # Only the fields that the table has are stored.
        shared = {
            "position": f"number * {ROW_POSITIONS} + 2 * slot",
            "question": "question",
            "line": "line",
            "model": "model",
        }
        if cells.layout.column("options") or cells.layout.column("n_options"):
            shared["is_bare"] = "n_options is null"
        fields = {
            "text": (text, {"answer"}),
            "grade": (grade, {"grade"}),
            "grader": (f"case when {grade} is not null then {grader} end", {"grader"}),
            "confidence": (confidence, {"confidence"}),
            "is_error": (
                f"coalesce({has_failed}, false) or coalesce({has_error}, false)",
                {"status", "error"},
            ),
            "answer_key": ("nullif(answer_key, '')", {"answer_key"}),
        }
        own = {name: sql for name, (sql, sources) in fields.items() if sources & set(self._fields)}
        own |= {"is_swapped": swapped} if swapped != "false" or "swapped_answer" in self._fields else {}
        own |= {"metadata": "metadata"} if "metadata" in self._own and not cells.layout.models else {}
        answers = f"select {_selected(shared | own)} from {source} {' '.join(self._joins)}"
        if "swapped_answer" in self._fields:
            other = {
                "position": f"{shared['position']} + 1",
                "text": "swapped_answer",
                "is_swapped": f"not {swapped}",
            }
            other |= {"is_error": "false"} if "is_error" in own else {}
            answers += f" union all by name select {_selected(shared | other)}"
            answers += f" from {source} where swapped_answer != ''"
        return answers

    def _count(self, rows: str) -> None:
        names = list(self._staging.models)
        n_swapped = "count(*) filter (swapped_answer != '')" if "swapped_answer" in self._fields else "0"
        for model, is_taken, is_empty, n, n_more in self._database.rows(
            f"select model, is_taken, is_empty, count(*), {n_swapped} from {rows}"
            " group by 1, 2, 3 order by min(number)"
        ):
            counts = self._staging.tally.of(names[model])
            counts.n_read += n + n_more * is_taken
            if is_empty or not is_taken:
                counts.left_out["empty cell" if is_taken else "another epoch"] += n

    def _read(self, kind: str, inputs: tuple[str, ...], rule: Callable[..., Any]) -> str:
        """The SQL of what the rule gives for a field's cell; null where that is empty."""
        field, key = inputs[0], ", ".join(inputs)
        if field not in self._fields:
            return f"null::{kind}"

        def results() -> Iterator[tuple[Any, ...]]:
            for row in self._database.rows(f"""
                select {key}, min(line) as line from {self._taken} where {field} != ''
                group by all order by min(number), min(slot)
            """):
                try:
                    yield *row[:-1], rule(*row[:-1])
                except DataError as error:
                    raise self._cells.fault(error.cause, row) from None

        columns = [f"{field} varchar", *(f"{name} smallint" for name in inputs[1:]), f"{field}_read {kind}"]
        self._database.fill(f"read_{field}", ", ".join(columns), results())
        self._joins.append(f"left join read_{field} using ({key})")
        return f"{field}_read"

    def _check_confidences(self) -> None:
        names = list(self._staging.models)
        for model, highest in self._database.rows(f"""
            select model, max(confidence_read) from {self._taken} join read_confidence using (confidence)
            where confidence_read is not null and not ends_with(confidence, '%')
            group by model order by min(number), min(slot)
        """):
            check_confidence_scale(names[model], highest)

    def _read_labels(self) -> None:
        names = list(self._staging.models)
        found = " union all ".join(
            f"select model, '{name}' as name, {self._cells.text(column)} as cell, min(line) as line,"
            f" min(number) as first, {at} as turn from {self._taken} where cell != '' group by all"
            for at, (name, column) in enumerate(self._columns[0].items())
            if name in MODEL_LABELS
        )
        for row in self._database.rows(f"{found} order by first, turn") if found else ():
            model, name = names[row.model], row.name
            if self._staging.tally.of(model).labels.setdefault(name, row.cell) != row.cell:
                cause = f"{model} has two values of {name}; if it is no label of models, --map {name}="
                raise self._cells.fault(cause, row)


def _selected(columns: Mapping[str, str]) -> str:
    return ", ".join(f"{sql} as {name}" for name, sql in columns.items())


def read_orders(cells: Cells, staging: Staging, rows: str, table: str = "swapping") -> str:
    """The condition that one of the rows is in the order BA."""
    if not (column := cells.layout.column("order")):
        return "false"
    text, swapping = cells.text(column), []
    for row in staging.database.rows(
        f"select {text} as cell, min(line) as line from {rows} where cell != ''"
        " group by 1 order by min(number)"
    ):
        if (swapped := is_swapped(row.cell, column)) is None:
            cause = f"the order {shorten(row.cell)} is neither AB nor BA; --map order= leaves the column out"
            raise cells.fault(cause, row)
        swapping += [(row.cell,)] * swapped
    staging.database.fill(table, "cell varchar", swapping)
    return f"({text} in (from {table}))"


def rating_columns(cells: Cells, staging: Staging, rows: str) -> list[str]:
    """The SQL of the ratings in the columns of raters, if there are any."""
    if not (columns := cells.layout.fields.get("raters")):
        return []
    raters = [(at, staging.name(column).strip()) for at, column in enumerate(columns)]
    staging.database.fill("raters", "slot bigint, rater varchar", raters)
    texts = ", ".join(map(cells.text, columns))
    return [
        f"""
        select number * {ROW_POSITIONS} + slot + 1 as position, question, line, rater, text
        from (
            select number, question, line, unnest([{texts}]) as text, unnest(range({len(columns)})) as slot
            from {rows}
        )
        join raters using (slot) where text != ''
        """
    ]


def rating_rows(cells: Cells, staging: Staging, rows: str) -> list[str]:
    """Likewise, of a long table's rows that are raters'."""
    swapped = read_orders(cells, staging, rows, "raters_swapping")
    if row := staging.database.one(f"select speaker, line from {rows} where {swapped} order by number"):
        raise cells.fault(f"{row.speaker} is a rater, whose labels must be stated in the order AB", row)
    text = cells.text(cells.layout.column("answer"))
    return [
        f"select number * {ROW_POSITIONS} as position, question, line, rater, {text} as text"
        f" from {rows} where {text} != ''"
    ]
