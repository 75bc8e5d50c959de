"""Carries small tables between SQL and the dbt Python models."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

ColumnArrays = dict[str, NDArray[Any]]

TASK = ("collection", "task_class")
LADDER_ROW = (*TASK, "panel", "coding", "ranking", "quintile")
LADDER_COUNTS = ("n_replicated", "k_replicated", "n_unreplicated", "k_unreplicated")

_TYPES = {
    "text": pa.string(),
    "integer": pa.int64(),
    "double": pa.float64(),
    "boolean": pa.bool_(),
}


def records(relation: DuckDBPyRelation) -> list[dict[str, Any]]:
    return [dict(zip(relation.columns, row, strict=True)) for row in relation.order("all").fetchall()]


def only_row(relation: DuckDBPyRelation) -> SimpleNamespace:
    (row,) = records(relation)
    return SimpleNamespace(**row)


def groups(relation: DuckDBPyRelation, keys: Sequence[str]) -> Iterator[tuple[Any, ColumnArrays]]:
    """Each key, as a named tuple, with its other columns as arrays.

    The rows are sorted, so that no draw depends on the order in which SQL wrote them.
    """
    key_type = namedtuple("key_type", keys)  # type: ignore[misc]
    values = [name for name in relation.columns if name not in keys]
    table = relation.select(*keys, *values).order("all").to_arrow_table()
    starts = np.arange(table.num_rows) == 0
    for name in keys:
        codes = table[name].combine_chunks().dictionary_encode(null_encoding="encode").indices.to_numpy()
        starts[1:] |= codes[1:] != codes[:-1]
    arrays = {name: table[name].to_numpy() for name in values}
    firsts = np.flatnonzero(starts)
    found = zip(*(table[name].take(firsts).to_pylist() for name in keys), strict=True)
    for key, (start, end) in zip(found, pairwise([*firsts.tolist(), table.num_rows]), strict=True):
        yield key_type(*key), {name: array[start:end] for name, array in arrays.items()}


def schema(**names_by_type: str) -> pa.Schema:
    """`schema(text="a b", double="c")`. An empty result needs its types spelled out too."""
    return pa.schema((name, _TYPES[kind]) for kind, names in names_by_type.items() for name in names.split())


def to_arrow(rows: Iterable[Mapping[str, Any]], columns: pa.Schema) -> pa.Table:
    """The rows as a table. A missing value or NaN becomes NULL."""
    # The rows are computed here. Their matrices are small, and idle BLAS threads spin on DuckDB's cores.
    with threadpool_limits(1, "blas"):
        listed = list(rows)
    arrays = [
        pa.array([row.get(field.name) for row in listed], field.type, from_pandas=True) for field in columns
    ]
    return pa.table(arrays, schema=columns)


def with_columns(
    relation: DuckDBPyRelation, columns: pa.Schema, compute: Callable[[dict[str, Any]], Mapping[str, Any]]
) -> pa.Table:
    """The relation with more columns, computed from each row."""
    table = relation.order("all").to_arrow_table()
    added = to_arrow(map(compute, table.to_pylist()), columns)
    return pa.table([*table.columns, *added.columns], [*table.column_names, *added.column_names])
