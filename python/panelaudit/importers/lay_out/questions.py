"""Reads what a table's rows say of their questions."""

import json
import re
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from panelaudit import limits
from panelaudit.errors import DataError, leaving_out
from panelaudit.files.cells import OPTION_KEYS, number, read_difficulty, read_list, read_options
from panelaudit.files.json import as_text
from panelaudit.files.tables.headers import BATTLE_FIELDS, PAIR_FIELDS, TEXT_FIELDS
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.lay_out.battles import in_order_ab
from panelaudit.importers.lay_out.cells import TEXT, Array, Arrays, Cells, cell_of, concat, is_filled, or_null
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.importers.lay_out.sheet import Sheet
from panelaudit.importers.records import Run, digest, digests, texts, tidy, to_json
from panelaudit.rules.coder import ANSWER_TYPES
from panelaudit.wording import shorten

_TOTAL = "(?i)^(?:totals?|grand total|sum|average|mean|accuracy|pass rate):*$"
_NAMES = ("category", "twin_id", "group_id", "system")
_PLACE = re.compile(r"\d{1,3}")
_MAX_REMEMBERED = 400_000


class QuestionReader:
    def __init__(
        self, sheet: Sheet, layout: Layout, criterion: str | None, run: Run, staging: Staging
    ) -> None:
        self._layout, self._criterion, self._run, self._staging = layout, criterion, run, staging
        # Where the rows name who gave each label, it is a rating.
        self._gold_column = None if layout.column("rater") else layout.column("gold")
        self._has_options = bool(layout.column("options") or layout.column("n_options"))
        # In a table without ids, a row of totals says so in its first cell, unless that holds a criterion.
        self._first_column = (
            None if sheet.columns[0] in layout.fields.get("task_class", ()) else sheet.columns[0]
        )
        self._known: dict[tuple[Any, ...], Any] = {}
        # Where golds are the options' numbers, this tells whether they count from 0 or from 1.
        self.first_option = self._first_option(sheet) if self._has_options and self._gold_column else None

    def read(self, cells: Cells, numbers: Array) -> Arrays:
        """A statement for each row, with only the fields that the table has."""
        layout, fields = self._layout, self._layout.fields
        said = {
            name: or_null(cells.joined(fields[field], separator))
            for name, field, separator in (
                ("id", "question_id", "/"),
                ("text", "question", "\n\n"),
                ("task", "task_class", "/"),
            )
            if fields.get(field)
        }
        said |= {name: or_null(cells.filled(column)) for name in _NAMES if (column := layout.column(name))}
        said |= self._pair(cells, BATTLE_FIELDS)
        for name in said.keys() - {"text"}:
            if not pc.all(pc.string_is_ascii(said[name]), min_count=0).as_py():
                said[name] = cells.each(lambda text: text and self._staging.name(text), TEXT, said[name])
        said |= {
            name: or_null(cells.joined(fields[name], "\n\n")) for name in TEXT_FIELDS if fields.get(name)
        }
        if PAIR_FIELDS in layout.pairs_as_shown:
            said |= self._pair(cells, PAIR_FIELDS)
        if self._criterion:
            own = cells.constant(self._criterion)
            said["task"] = pc.coalesce(concat(said["task"], "/", own), own) if "task" in said else own
        said |= self._described(cells)
        self._check_ids(cells, said)
        if "id" not in said:
            said |= self._made_ids(cells, said)
        elif layout.id_texts:
            endings = cells.each(self._remembering(_id_ending), TEXT, *map(cells.text, layout.id_texts))
            said["id"] = concat(said["id"], "/", endings)
        if layout.is_long:
            said["key"] = _key([said[name] for name in ("id", "task", "options") if name in said])
        if (task_class := self._staging.settings.task_class) or "task" in said:
            said["task_class"] = cells.constant(task_class) if task_class else said["task"]
        run = {"run": cells.constant(self._run.number, pa.int32()), "tool": cells.constant(self._run.tool)}
        return {"key": numbers, "number": numbers, "line": cells.line, **run, **said}

    def _pair(self, cells: Cells, pair: tuple[str, str]) -> Arrays:
        if not all(map(self._layout.column, pair)):
            return {}
        return dict(zip(pair, map(or_null, in_order_ab(cells, self._layout, pair)), strict=True))

    def _described(self, cells: Cells) -> Arrays:
        column, said = self._layout.column, {}
        if self._has_options:
            said["options"], said["n_options"] = self._options(cells)
        if column("difficulty"):
            said["difficulty"] = cells.each(read_difficulty, pa.float64(), cells.filled(column("difficulty")))
        for name, kind, rule in (
            ("answer_type", TEXT, _answer_type),
            ("tolerance", pa.float64(), _tolerance),
        ):
            if column(name):
                said[name] = cells.each(rule, kind, given := cells.filled(column(name)))
                if n := pc.and_(is_filled(given), said[name].is_null()).true_count:
                    self._staging.tally.warn(
                        f"a value of {column(name)} that does not fit is ignored", n, leaving_out(name)
                    )
        if self._gold_column or column("aliases"):
            inputs = [*self._gold_cells(cells), *([] if self.first_option is None else [said["n_options"]])]
            said["gold"], lists = cells.each(self._remembering(self._gold), [TEXT, TEXT], *inputs)
            if lists.null_count < len(lists):  # An empty column would take as much room as a full one.
                said["gold_cell"] = lists
        return said

    def _options(self, cells: Cells) -> list[Array]:
        inputs = [cells.filled(self._layout.column("n_options"))]
        for column in self._layout.fields.get("options", ()):
            inputs += [cells.text(column), cells.has_shape(column)]
        return list(cells.each(self._remembering(_options), [TEXT, pa.int32()], *inputs))

    def _gold_cells(self, cells: Cells) -> list[Array]:
        columns = (self._gold_column, self._layout.column("aliases"))
        return [part for column in columns for part in (cells.filled(column), cells.has_shape(column))]

    def _gold(self, *cells: Any) -> tuple[str | None, str | None]:
        accepted, cell = _accepted(*cells[:4])
        return to_json([as_letter(each, cells[-1], self.first_option) for each in accepted]), cell

    def _remembering(self, rule: Callable[..., Any]) -> Callable[..., Any]:
        """Caches a rule for a long table, which repeats each question for every model."""

        def remembered(*values: Any) -> Any:
            if (result := self._known.get(key := (rule, *values))) is None:
                result = rule(*values)
                if len(self._known) < _MAX_REMEMBERED:
                    self._known[key] = result
            return result

        return remembered if self._layout.is_long else rule

    def _first_option(self, sheet: Sheet) -> int | None:
        # `first_line` is the line of the first gold that is no option's text.
        starts, first_line = set(), None
        for cells in sheet:
            _, rows = cells.distinct(*self._gold_cells(cells), *self._options(cells))
            for line, *gold, options, n_options in rows:
                for text in _accepted(*gold)[0] if n_options else ():
                    if not _PLACE.fullmatch(text):
                        return None
                    if text not in json.loads(options or "[]"):
                        first_line = first_line or line
                    starts |= {0} if int(text) == 0 else {1} if int(text) == n_options else set()
        if first_line and len(starts) != 1:
            cause = "the golds are numbers, and may count the options from 0 or from 1; write them as letters"
            raise DataError(cause, line=first_line)
        return starts.pop() if first_line else None

    def _check_ids(self, cells: Cells, said: Arrays) -> None:
        names = [said[name] for name in ("id", "text") if name in said]
        if not self._layout.is_long and (self._layout.models or self._layout.has_verdicts):
            cause = "this looks like a row of totals, not a question; delete it or rename it"
            name = pc.coalesce(*names) if names else cells.text(self._first_column)
            cells.refuse(pc.match_substring_regex(name, _TOTAL).fill_null(False), cause)
        if not names:
            return
        no_id = "the row has no id; a merged cell leaves the rows under its first empty"
        no_question = "the row has no question, and the table has no ids"
        cells.refuse(names[0].is_null(), no_id if "id" in said else no_question)

    def _made_ids(self, cells: Cells, said: Arrays) -> Arrays:
        """Makes ids for a table that has none, from each row's content or its position."""
        text, options, gold = (said.get(name, cells.constant(None)) for name in ("text", "options", "gold"))
        if self._layout.is_long:
            outputs = map(cells.text, self._layout.id_texts)
            return {"id": cells.each(self._remembering(_id_by_content), TEXT, text, options, *outputs)}

        def identify(place: int, text: str | None, options: str | None, gold: str | None) -> tuple[Any, ...]:
            names = json.loads(options or "[]")
            # Rows of different files are never matched by their place alone.
            record = digest(tidy(text or "") or (str(self._run.path), place), sorted(names))
            return str(place), record, *digests(text or "", names, json.loads(gold or "[]"))

        made = cells.each(identify, [TEXT] * 4, cells.place, text, options, gold)
        named = {}
        if column := self._layout.column("row_name"):
            # A row has an item for each criterion, but a policy routes only one.
            is_shared = self._criterion and not self._staging.settings.expected_task_class
            names = cells.text(column)
            named["question_id"] = concat(f"{self._criterion}/", names) if is_shared else names
        return dict(zip(("id", "record", "content", "gold_key"), made, strict=True)) | named


def metadata_of(cells: Cells, layout: Layout, staging: Staging) -> Arrays:
    """Returns each row's metadata cells as one JSON object, if the table has such columns."""
    if not (columns := layout.fields.get("metadata")):
        return {}
    objects, most = cells.as_json(columns), limits.MAX_TEXT_CHARACTERS
    if "metadata" in columns and (has_shape := cells.has_shape("metadata")).true_count:
        objects = cells.each(_opened, TEXT, objects, has_shape)
    if n := (is_long := pc.greater(pc.utf8_length(objects), most)).true_count:
        staging.tally.warn(f"metadata of over {most:,} characters is not kept", n)
        objects = pc.if_else(is_long, cells.constant(None), objects)
    return {"metadata": objects}


def _opened(text: str | None, has_shape: bool) -> str | None:
    """Merges the object in a column named `metadata` into the row's metadata, instead of nesting it."""
    cells = json.loads(text) if text and has_shape else {}
    return to_json(cells.pop("metadata") | cells) if isinstance(cells.get("metadata"), dict) else text


def _key(parts: list[Array]) -> Array:
    """Builds a long table's key, which rows share if they have the same question and order of options."""
    return (
        concat(parts[0], *(concat("\0", part.fill_null("")) for part in parts[1:])) if parts[1:] else parts[0]
    )


def _id_by_content(text: str | None, options: str | None, *outputs: str | None) -> str:
    names = sorted(json.loads(options or "[]"))
    return "q-" + digest(tidy(text or ""), names, *(tidy(output or "") for output in outputs))[:12]


def _id_ending(*texts: str) -> str:
    return digest(*map(tidy, texts))[:8]


def _options(n_text: str, *cells: Any) -> tuple[str | None, int | None]:
    options = read_options(list(map(cell_of, cells[::2], cells[1::2])))
    n_options = number(n_text)
    if n_text and (n_options is None or n_options < 2 or not n_options.is_integer()):
        raise DataError(f"n_options is {shorten(n_text)}, and must be a whole number from 2")
    return to_json(options), len(options) or (n_options and int(min(n_options, 2**31 - 1))) or None


def _answer_type(text: str) -> str | None:
    return text.lower() if text.lower() in ANSWER_TYPES else None


def _tolerance(text: str) -> float | None:
    return distance if (distance := number(text)) is not None and distance >= 0 else None


def _accepted(
    text: str, has_shape: bool, aliases: str, aliases_have_shape: bool
) -> tuple[list[str], str | None]:
    """The accepted answers, and the gold's text if it lists several."""
    cell = cell_of(text, has_shape and bool(text))
    listed = read_list(cell, quoted_only=True)
    accepted = texts(listed or cell)
    if more := aliases and cell_of(aliases, aliases_have_shape):
        accepted += texts(read_list(more) or as_text(more).replace("|", ";").split(";"))
    return list(dict.fromkeys(accepted)), text if listed and not has_shape else None


def as_letter(text: str, n_options: int | None, first_option: int | None) -> str:
    if first_option is None or not _PLACE.fullmatch(text):
        return text
    index = int(text) - first_option
    return OPTION_KEYS[index] if 0 <= index < min(len(OPTION_KEYS), n_options or 0) else text
