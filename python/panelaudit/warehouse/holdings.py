"""Reads which collections a warehouse holds, and whether anyone has edited them since the build."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from panelaudit.warehouse.files import CATALOG, Connection, connect, sql_name

FACTS = "internal.int_build_facts"
_CHECKSUMS = "internal.panel_audit_checksums"
# The checksum of the file's structure is stored under this name, which no collection can have.
_STRUCTURE = ""

Table = tuple[str, str]  # schema and name
File = tuple[str | None, str | None, bool]  # path, SHA-256, and whether the manifest lists it


@dataclass(frozen=True)
class Held:
    """A collection in a warehouse."""

    manifest_sha256: str
    folder: Path | None  # where it lay when it was built
    facts: dict[tuple[str, str], str]  # by kind and name
    files: set[File]
    is_edited: bool  # its rows may have changed since they were built
    is_checked: bool  # its rows match their checksum

    @property
    def method(self) -> str | None:
        return None if self.is_edited else self.facts.get(("method", "method"))

    @property
    def variables(self) -> dict[str, Any]:
        return {name: json.loads(value) for (kind, name), value in self.facts.items() if kind == "variable"}


@dataclass(frozen=True)
class Holdings:
    collections: dict[str, Held] = field(default_factory=dict)
    # This is the method that made the file's columns and functions. It is None if they have changed since.
    method: str | None = None


def read_holdings(warehouse: Path) -> Holdings:
    if not warehouse.exists():
        return Holdings()
    with connect(warehouse) as connection:
        tables = own_tables(connection)
        if ("main", "collections") not in tables:
            return Holdings()
        manifests = dict(
            connection.execute("select collection, manifest_sha256 from main.collections").fetchall()
        )
        facts = _facts(connection, tables)
        recorded = dict(_rows(connection, tables, _CHECKSUMS, "*"))
        found = _checksums(connection) if recorded else {}
        folders = {
            name: Path(folder)
            for name, folder in _rows(connection, tables, "staging.stg_manifests", "collection, folder")
        }
        files = defaultdict(set)
        for name, *file in _rows(
            connection, tables, "staging.stg_files", "collection, file, sha256, is_listed"
        ):
            files[name].add(tuple(file))

    is_unfinished = ("internal", "panel_audit_unfinished") in tables
    changed = {
        name for name in (*manifests, _STRUCTURE) if is_unfinished or found.get(name) != recorded.get(name)
    }
    collections = {
        name: Held(
            manifest,
            folders.get(name),
            facts[name],
            files[name],
            name in changed,
            bool(recorded) and name not in changed,
        )
        for name, manifest in manifests.items()
    }
    return Holdings(collections, None if _STRUCTURE in changed else facts[None].get(("method", "method")))


def own_tables(connection: Connection, catalog: str = CATALOG) -> dict[Table, dict[str, str]]:
    """The types of the columns of each table that a build made."""
    found = connection.execute(
        "select schema_name, table_name, list((column_name, data_type) order by column_index)"
        " from duckdb_columns() semi join duckdb_tables() using (database_name, schema_name, table_name)"
        f" semi join (select schema_name, name as table_name from {catalog}.internal.panel_audit_objects)"
        " using (schema_name, table_name) where database_name = ? group by all order by all",
        [catalog],
    )
    return {(schema, name): dict(columns) for schema, name, columns in found.fetchall()}


def record_checksums(connection: Connection) -> None:
    """Lets the next build see whether anyone has changed our tables since."""
    connection.execute(
        f"create or replace table {_CHECKSUMS} (subject varchar, checksum varchar);"
        " insert into internal.panel_audit_objects values ('table', 'internal', 'panel_audit_checksums')"
        " except from internal.panel_audit_objects"
    )
    connection.execute(
        f"insert into {_CHECKSUMS} select unnest(?), unnest(?)",
        list(map(list, zip(*_checksums(connection).items(), strict=True))),
    )


def _checksums(connection: Connection) -> dict[str, str]:
    """Computes a checksum of each collection's public rows, and one of the file's columns and functions."""
    tables = own_tables(connection)
    sums = " union all ".join(
        f"select collection::varchar as subject, hash(sum(hash(*columns(*))), '{name}') as checksum"
        f" from {sql_name(schema, name)} group by all"
        for (schema, name), columns in tables.items()
        # build_info is left out, since a collection's rows in it change as other collections come and go.
        if schema == "main" and "collection" in columns and name != "build_info"
    )
    by_collection = (
        f"select subject, sum(checksum)::varchar from ({sums}) where subject is not null group by all"
    )
    described = connection.execute(
        "select table_name, comment from duckdb_tables() where database_name = current_database()"
        " and (schema_name, table_name) in (select (schema_name, name) from internal.panel_audit_objects)"
        # Sorted, since DuckDB shuffles the lists after EXCLUDE and REPLACE each time it saves the file.
        " union select function_name, md5(list_sort(split(macro_definition, ''))::varchar)"
        " from duckdb_functions() where not internal"
        " and (schema_name, function_name) in (select (schema_name, name) from internal.panel_audit_objects)"
        " order by all"
    ).fetchall()
    facts = _rows(connection, tables, "main.build_info", "sum(hash(*columns(*)))")
    structure = hashlib.sha256(ascii((tables, described, facts)).encode()).hexdigest()
    return {**dict(connection.execute(by_collection).fetchall()), _STRUCTURE: structure}


def _facts(connection: Connection, tables: dict[Table, Any]) -> dict[str | None, dict[tuple[str, str], str]]:
    facts: dict[str | None, dict[tuple[str, str], str]] = defaultdict(dict)
    for collection, kind, name, value in _rows(connection, tables, FACTS, "collection, kind, name, value"):
        facts[collection][kind, name] = value
    return facts


def _rows(connection: Connection, tables: dict[Table, Any], table: str, columns: str) -> list[Any]:
    is_there = tuple(table.split(".")) in tables
    return connection.execute(f"select {columns} from {table}").fetchall() if is_there else []
