"""The one way to connect to DuckDB."""

from pathlib import Path
from typing import Any

import duckdb


def open_database(
    path: Path | str = ":memory:", *, read_only: bool = False, **config: Any
) -> duckdb.DuckDBPyConnection:
    """A connection that downloads no extension and prints nothing."""
    connection = duckdb.connect(path, read_only, {"autoinstall_known_extensions": False, **config})
    connection.execute("set enable_progress_bar = false")  # it is on in a notebook, and `config` refuses it
    return connection
