"""Hands a data frame to the importer, as a Parquet file."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from panelaudit.errors import DataError, UsageError
from panelaudit.files.json import as_text
from panelaudit.files.tables.records import as_cell
from panelaudit.files.text import storable


def write_frame(frame: Any, path: Path) -> Path:
    """Takes pandas, and whatever else speaks Arrow's stream protocol, such as Polars."""
    if not (hasattr(frame, "__arrow_c_stream__") or hasattr(frame, "__arrow_c_array__")):
        raise UsageError(f"give a path, or a pandas, Polars or Arrow table; this is a {type(frame).__name__}")
    try:
        table = _from_pandas(frame) if isinstance(frame, pd.DataFrame) else pa.table(frame)
        if repeated := [name for name in table.column_names if table.column_names.count(name) > 1]:
            raise DataError(f"two columns of the frame are named {repeated[0]!r}")
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(table, path)
    except pa.ArrowException as error:
        raise DataError(f"the frame is no table that Arrow can hold ({error})") from None
    return path


def naming_frames(message: str, files: Iterable[Path]) -> str:
    """With each frame and its rows, from 1, in place of the file that stood in for it and its lines."""
    for path in files:
        file = rf"(?:{re.escape(str(path))}|(?<!\S){re.escape(path.name)})"
        message = re.sub(file, path.stem, re.sub(rf"{file}, line\b", f"{path.stem}, row", message))
    return message


def _from_pandas(frame: pd.DataFrame) -> Any:
    if frame.columns.nlevels > 1:
        raise DataError("the frame's columns have several levels; give each column one name")
    # An index that only counts the rows is no data.
    if any(frame.index.names):
        frame = frame.reset_index([name for name in frame.index.names if name and name not in frame.columns])
    elif not pd.api.types.is_integer_dtype(frame.index) and frame.index.nlevels == 1 and "id" not in frame:
        frame = frame.reset_index(names="id")
    columns = [_column(values) for _, values in frame.items()]
    return pa.table(columns, names=[str(name) for name in frame.columns])


def _column(values: pd.Series) -> Any:
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError, UnicodeEncodeError):
        # Such as numbers among texts. Each is spelled as it would be in a column of its own kind.
        texts = values.map(lambda value: storable(as_text(as_cell(value))), na_action="ignore")
        return pa.array(texts, pa.string(), from_pandas=True)
