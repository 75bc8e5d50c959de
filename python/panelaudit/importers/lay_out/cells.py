"""Some rows of a sheet as Arrow arrays, and the way to run a rule once for each distinct value in them."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.errors import DataError
from panelaudit.importers.records import to_json

Array = Any  # an Arrow array
Arrays = dict[str, Array]  # arrays of one length, by the name of their field

TEXT = pa.large_string()
_NO_TEXT = pa.scalar(None, TEXT)


class Cells:
    def __init__(self, rows: Any, places: Mapping[str, int]) -> None:
        self._rows, self._places = rows, places
        self.line, self.place = rows["line"], rows["place"]  # The first row under the header has the place 1.

    def __len__(self) -> int:
        return len(self._rows)

    def where(self, mask: Array) -> "Cells":
        return self if mask.true_count == len(self) else Cells(self._rows.filter(mask), self._places)

    def take(self, indexes: Any) -> "Cells":
        return Cells(self._rows.take(indexes), self._places)

    def with_texts(self, column: str, texts: Array) -> "Cells":
        name = f"text_{self._places[column]}"
        return Cells(
            self._rows.set_column(self._rows.schema.get_field_index(name), name, texts), self._places
        )

    def constant(self, value: object, kind: pa.DataType = TEXT) -> Array:
        return pa.repeat(pa.scalar(value, kind), len(self))

    def whole(self, column: str) -> Array:
        """Returns the cells untrimmed. A list or an object is given as its JSON."""
        return self._rows[f"text_{self._places[column]}"]

    def text(self, column: str | None) -> Array:
        """The cells without the white space around them. A column that the table lacks is empty."""
        return self.constant("") if column is None else pc.utf8_trim(self.whole(column), _white_space())

    def has_shape(self, column: str | None) -> Array:
        """Whether each cell is a list or an object."""
        name = column and f"shape_{self._places[column]}"
        return self._rows[name] if name in self._rows.schema.names else self.constant(False, pa.bool_())

    def filled(self, column: str | None) -> Array:
        """Like `text`, but an empty list or object counts as an empty cell."""
        texts, has_shape = self.text(column), self.has_shape(column)
        if not has_shape.true_count:
            return texts
        return pc.if_else(pc.and_(has_shape, pc.equal(pc.binary_length(texts), 2)), "", texts)

    def joined(self, columns: Sequence[str], separator: str) -> Array:
        if len(columns) < 2:
            return self.text(next(iter(columns), None))
        return _join([or_null(self.text(column)) for column in columns], separator)

    def as_json(self, columns: Sequence[str]) -> Array:
        """An object of each row's filled cells in these columns, or null if it has none."""
        members = []
        for column in columns:
            texts = self.whole(column)
            values = pc.if_else(self.has_shape(column), texts, _json_texts(or_null(texts)))
            members.append(concat(f"{to_json(column)}: ", values))
        return concat("{", or_null(_join(members, ", ")), "}")

    def distinct(self, *arrays: Array) -> tuple[Array, Iterator[tuple[Any, ...]]]:
        """Finds the distinct combinations of values in `arrays`.

        Returns each row's index among the combinations, and each combination's first line and values.
        """
        codes = arrays[0].dictionary_encode("encode").indices
        for array in arrays[1:]:
            own = array.dictionary_encode("encode")
            combined = codes.to_numpy().astype(np.int64) * len(own.dictionary) + own.indices.to_numpy()
            codes = pa.array(combined).dictionary_encode().indices
        # Arrow numbers values in order of first appearance, so the running maximum rises at each new one.
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes.to_numpy()), prepend=-1))
        return codes, zip(*(array.take(firsts).to_pylist() for array in (self.line, *arrays)), strict=True)

    def each(self, rule: Callable[..., Any], kind: Any, *arrays: Array) -> Array:
        """Applies `rule` once to each distinct combination of values, and returns an array of results by row.

        If `kind` is a list of types, the rule returns a tuple, and this returns a list of arrays.
        """
        codes, rows = self.distinct(*arrays)
        results = []
        for line, *values in rows:
            try:
                results.append(rule(*values))
            except DataError as error:
                error.line = line
                raise
        if isinstance(kind, list):
            return [
                pa.array([parts[at] for parts in results], own).take(codes) for at, own in enumerate(kind)
            ]
        return pa.array(results, kind).take(codes)

    def refuse(self, mask: Array, cause: str) -> None:
        """Raises DataError at the first row that the mask selects, if there is one."""
        if mask.true_count:
            raise DataError(cause, line=self.line.filter(mask)[0].as_py())


def is_filled(texts: Array) -> Array:
    return pc.greater(pc.binary_length(texts), 0)


def or_null(texts: Array) -> Array:
    mask = is_filled(texts)
    return pc.if_else(mask, texts, _NO_TEXT) if mask.false_count else texts


def concat(*parts: Array | str) -> Array:
    """Concatenates the parts row by row. The result is null wherever any part is null."""
    texts = (pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, ""))
    return pc.binary_join_element_wise(*texts)


def cell_of(text: str, has_shape: bool) -> Any:
    """The cell as the table's reader gave it."""
    return json.loads(text) if has_shape else text


def _join(parts: Sequence[Array], separator: str) -> Array:
    """Joins the parts row by row, skipping nulls."""
    marked = (concat(separator, part).fill_null("") for part in parts)
    return pc.binary_replace_slice(concat(*marked), 0, len(separator), "")


def _json_texts(texts: Array) -> Array:
    needs_escapes = pc.match_substring_regex(texts, r'["\\\x00-\x1f]').fill_null(False)
    escaped = pa.array(map(to_json, texts.filter(needs_escapes).to_pylist()), TEXT)
    return pc.replace_with_mask(concat('"', texts, '"'), needs_escapes, escaped)


@cache
def _white_space() -> str:
    """What `str.strip` takes off."""
    return "".join(filter(str.isspace, map(chr, range(0x3001))))
