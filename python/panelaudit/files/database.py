"""The one way to connect to DuckDB."""

import os
import tempfile
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb

from panelaudit.errors import UsageError

_MEMORY_LIMIT = "PANEL_AUDIT_MEMORY_LIMIT"
OUT_OF_MEMORY = f"memory ran out; {_MEMORY_LIMIT}, such as 8GB, allows more"


def open_database(
    path: Path | str = ":memory:", *, read_only: bool = False, **config: Any
) -> duckdb.DuckDBPyConnection:
    """A connection that downloads no extension, prints nothing, and keeps to the user's limit on memory."""
    if path == ":memory:":
        # By default, all connections spill into one folder under the current one, where their files clash.
        config.setdefault("temp_directory", str(Path(tempfile.gettempdir(), f"panel-audit-{uuid4().hex}")))
    if limit := os.environ.get(_MEMORY_LIMIT):
        config.pop("memory_limit", None)
    connection = duckdb.connect(path, read_only, {"autoinstall_known_extensions": False, **config})
    connection.execute("set enable_progress_bar = false")  # it is on in a notebook, and `config` refuses it
    if limit:
        try:
            connection.execute("set memory_limit = ?", [limit])
        except duckdb.Error:
            connection.close()
            raise UsageError(f"{_MEMORY_LIMIT} is {limit!r}; give a size such as 800MB or 8GB") from None
    return connection


def is_out_of_memory(error: Exception) -> bool:
    """A full disk also makes DuckDB raise OutOfMemoryException. Its message then says "offload"."""
    return isinstance(error, duckdb.OutOfMemoryException | MemoryError) and "offload" not in str(error)
