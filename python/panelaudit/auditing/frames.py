"""Hands a data frame to the importer, as an Arrow table."""

from typing import Any

import pandas as pd
import pyarrow as pa

from panelaudit.errors import DataError, UsageError
from panelaudit.files.json import as_text
from panelaudit.files.tables import Frame, Input, plain_name
from panelaudit.files.tables.headers import INDEX, NAMES
from panelaudit.files.tables.records import as_cell
from panelaudit.files.text import storable
from panelaudit.importers.tally import Tally


def as_frame(data: Any, name: str, names_rows: bool = True) -> Frame:
    """Takes pandas, and whatever else speaks Arrow's stream protocol, such as Polars.

    With `names_rows`, the index is handed on as the column `INDEX`, which is the id if no other column is.
    """
    if not (hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")):
        raise UsageError(f"give a path, or a pandas, Polars or Arrow table; this is a {type(data).__name__}")
    try:
        return Frame(
            name, _from_pandas(data, names_rows) if isinstance(data, pd.DataFrame) else pa.table(data)
        )
    except pa.ArrowException as error:
        raise DataError(f"the frame is no table that Arrow can hold ({error})") from None


def caution_about_index(source: Input, tally: Tally) -> str | None:
    """Where the index cannot be the id, the rows' numbers are, and those are easily mistaken for it."""
    if not (isinstance(source, Frame) and INDEX in source.rows.column_names):
        return None
    taken = {each.taken_for for table, columns in tally.readings if table == source.name for each in columns}
    is_long = any(each.column("model") or each.column("rater") for each in tally.columns)
    if "the id" in taken or is_long or len(source.rows[INDEX].unique()) == len(source.rows):
        return None
    return (
        f"the index of {source} has repeats, so the ids are the rows' numbers from 1, and not the index; "
        "call `reset_index(drop=True)` first, or add a column `id`"
    )


def _from_pandas(frame: pd.DataFrame, names_rows: bool) -> Any:
    if frame.columns.nlevels > 1:
        raise DataError("the frame's columns have several levels; give each column one name")
    index, is_empty = frame.index, frame.isna().all(axis="columns").to_numpy(bool)
    if any(frame.index.names):
        frame = frame.reset_index([name for name in frame.index.names if name and name not in frame.columns])
    elif _is_text(index) and not _has_ids(frame):
        frame, names_rows = frame.reset_index(names="id"), False
    names, columns = [str(name) for name in frame.columns], [_column(values) for _, values in frame.items()]
    if names_rows and INDEX not in names:
        names, columns = [INDEX, *names], [_row_names(index, is_empty), *columns]
    return pa.table(columns, names=names)


def _is_text(index: pd.Index) -> bool:
    """Such an index was set on purpose, so it is an id even where it repeats, as in a long table."""
    return index.nlevels == 1 and not pd.api.types.is_integer_dtype(index)


def _has_ids(frame: pd.DataFrame) -> bool:
    return any(plain_name(str(name)) in NAMES["question_id"] for name in frame.columns)


def _row_names(index: pd.Index, is_empty: Any) -> Any:
    """An empty row gets none, so that it is skipped as an empty line of a file is."""
    if index.nlevels == 1 and index.dtype.kind in "iu" and not index.hasnans:
        return pa.array(index.to_numpy(), mask=is_empty)
    labels = (label if isinstance(label, tuple) else (label,) for label in index)
    texts = [storable("/".join(map(str, parts))) for parts in labels]
    return pa.array(texts, pa.string(), mask=is_empty)


def _column(values: pd.Series) -> Any:
    if isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    if isinstance(values.dtype, pd.CategoricalDtype | pd.IntervalDtype | pd.PeriodDtype):
        values = values.astype(object).map(
            lambda value: str(value) if isinstance(value, pd.Interval | pd.Period) else value
        )
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeEncodeError):
        # Such as numbers among texts. Each is spelled as it would be in a column of its own kind.
        texts = values.map(lambda value: storable(as_text(as_cell(value))), na_action="ignore")
        return pa.array(texts, pa.string(), from_pandas=True)
