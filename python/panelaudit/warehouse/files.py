"""Opens a warehouse file, whatever its name, and says why when it cannot."""

from pathlib import Path
from typing import Any

import duckdb

from panelaudit.errors import UsageError
from panelaudit.files.database import open_database

Connection = duckdb.DuckDBPyConnection

# The name that dbt built it under. DuckDB would otherwise take the file's, which may clash with a schema's.
CATALOG = "warehouse"


def sql_text(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def sql_name(*parts: str) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def fetch_rows(result: Connection) -> list[dict[str, Any]]:
    """An executed query's rows, as dictionaries of plain values."""
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def connect(path: Path, *, read_only: bool = True) -> Connection:
    """A connection to a panel-audit warehouse. Anything else is a UsageError."""
    if not path.exists():
        raise UsageError("there is no warehouse here; `panel-audit build` makes one", path)
    if not _has_duckdb_header(path):
        raise UsageError("this is not a panel-audit warehouse", path)
    connection = open_database()
    try:
        attach(connection, path, CATALOG, read_only=read_only)
        connection.execute(f"use {CATALOG}")
        if not connection.execute(
            "from duckdb_tables() where schema_name = 'internal' and table_name = 'panel_audit_objects'"
        ).fetchall():
            raise UsageError("this is a DuckDB database, but not a panel-audit warehouse", path)
    except BaseException:
        connection.close()
        raise
    return connection


def attach(connection: Connection, path: Path, name: str, *, read_only: bool) -> None:
    try:
        connection.execute(f"attach {sql_text(path.resolve())} as {name} (read_only {read_only})")
    except duckdb.Error as error:
        if "lock" in str(error).replace(str(path.resolve()), "").lower().split():
            cause = "another program has this file open for writing; close it there, or open it read-only"
        else:
            cause = f"DuckDB cannot open this file ({error})"
        raise UsageError(cause, path) from None


def _has_duckdb_header(path: Path) -> bool:
    """DuckDB itself would open a CSV or SQLite file as if it were a database."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"
