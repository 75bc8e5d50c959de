"""Opens a warehouse file, whatever its name, and says why when it cannot."""

from pathlib import Path

import duckdb

from panelaudit.errors import UsageError
from panelaudit.files.database import OUT_OF_MEMORY, is_out_of_memory, open_database
from panelaudit.types import Row

Connection = duckdb.DuckDBPyConnection

# DuckDB would otherwise name the catalog after the file, which may clash with a schema's name.
CATALOG = "warehouse"
# dbt always names the catalog after the file, and fails on many names, so every build uses this file name.
BUILD_NAME = f"{CATALOG}.duckdb"
_MEMORY_LIMIT = "2GB"


def sql_text(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def sql_name(*parts: str) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def fetch_rows(result: Connection) -> list[Row]:
    """An executed query's rows, as dictionaries of plain values."""
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def connect(path: Path, *, read_only: bool = True, is_for_users: bool = False) -> Connection:
    """Connects to a panel-audit warehouse, and raises UsageError if the file is anything else.

    DuckDB caches what it reads until it nears its memory limit, so we set a low one. A connection that
    `is_for_users` runs their own queries, and keeps DuckDB's usual limit.
    """
    if not path.exists():
        raise UsageError("there is no warehouse here; `panel-audit build` makes one", path)
    if not path.is_file():
        raise UsageError("this is not a panel-audit warehouse", path)
    connection = open_database() if is_for_users else open_database(memory_limit=_MEMORY_LIMIT)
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


def public_schema(connection: Connection) -> str:
    """Where the public tables are. As a dbt package, we put them in the schema of the user's target."""
    found = connection.execute(
        "select schema_name from internal.panel_audit_objects where name = 'collections' order by rowid"
    ).fetchall()
    return str(found[-1][0]) if found else "main"


def attach(connection: Connection, path: Path, name: str, *, read_only: bool) -> None:
    """Attaches a database file, and explains a failure.

    Only DuckDB may open the file: if other code in this process opens and closes it, the process loses its
    lock.
    """
    try:
        # Without the type, DuckDB would open a CSV or SQLite file as if it were a database.
        connection.execute(
            f"attach {sql_text(path.resolve())} as {name} (type duckdb, read_only {read_only})"
        )
    except duckdb.Error as error:
        message = str(error).replace(str(path.resolve()), "").lower()
        if is_out_of_memory(error):
            cause = OUT_OF_MEMORY
        elif "not a valid duckdb database" in message:
            cause = "this is not a panel-audit warehouse"
        elif "file handle conflict" in message:
            cause = "this program has the file open for writing; close that connection, or open it read-only"
        elif "lock" in message.split():
            cause = "another program has this file open for writing; close it there, or open it read-only"
        else:
            cause = f"DuckDB cannot open this file ({error})"
        raise UsageError(cause, path) from None
