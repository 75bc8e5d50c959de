"""Hands a data frame to the importer, as an Arrow table."""

from typing import Any

import pandas as pd
import pyarrow as pa

from panelaudit.errors import DataError, UsageError
from panelaudit.files.json import as_text
from panelaudit.files.tables import Frame
from panelaudit.files.tables.headers import INDEX
from panelaudit.files.tables.records import as_cell
from panelaudit.files.text import storable


def as_frame(data: Any, name: str) -> Frame:
    """Takes pandas, and whatever else speaks Arrow's stream protocol, such as Polars."""
    if not (hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")):
        raise UsageError(f"give a path, or a pandas, Polars or Arrow table; this is a {type(data).__name__}")
    try:
        return Frame(name, _from_pandas(data) if isinstance(data, pd.DataFrame) else pa.table(data))
    except pa.ArrowException as error:
        raise DataError(f"the frame is no table that Arrow can hold ({error})") from None


def _from_pandas(frame: pd.DataFrame) -> Any:
    if frame.columns.nlevels > 1:
        raise DataError("the frame's columns have several levels; give each column one name")
    if any(frame.index.names):
        frame = frame.reset_index([name for name in frame.index.names if name and name not in frame.columns])
    elif frame.index.nlevels == 1 and not pd.api.types.is_integer_dtype(frame.index) and "id" not in frame:
        frame = frame.reset_index(names="id")
    elif frame.index.nlevels == 1 and INDEX not in frame:
        frame = frame.reset_index(names=INDEX)
    columns = [_column(values) for _, values in frame.items()]
    return pa.table(columns, names=[str(name) for name in frame.columns])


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
