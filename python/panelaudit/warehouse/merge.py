"""Moves collections between warehouses. No figure spans two collections, so copying rows is enough."""

from collections.abc import Collection, Mapping
from pathlib import Path

from panelaudit.rules.macros import render_model
from panelaudit.warehouse.files import CATALOG, Connection, attach, sql_name
from panelaudit.warehouse.holdings import FACTS, own_tables

_FROM_FACTS = ("build_info", "collection_builds")
_AMONG = "collection in (select unnest($names::varchar[]))"


def drop(connection: Connection, names: Collection[str]) -> None:
    for table, columns in own_tables(connection).items():
        if "collection" in columns:
            connection.execute(f"delete from {sql_name(*table)} where {_AMONG}", {"names": list(names)})
    _mark_as_merged(connection)


def take(
    connection: Connection,
    source: Path,
    left_behind: Collection[str] = (),
    fillers: Mapping[str, Mapping[str, str]] | None = None,
) -> None:
    """Copies the rows of the source's collections, from the tables of the same name in whatever schema.

    A column that the source lacks is null, unless `fillers` has an expression for it under its table's name.
    """
    attach(connection, source, "source", read_only=True)
    theirs = {name: (schema, columns) for (schema, name), columns in own_tables(connection, "source").items()}
    for (schema, table), columns in own_tables(connection).items():
        their_schema, their_columns = theirs.get(table, ("", {}))
        # The gate's table holds the faults of a failed run of dbt, which changed no result.
        if "collection" in columns and "collection" in their_columns and table != "data_issues":
            shared = [name for name, kind in columns.items() if their_columns.get(name) == kind]
            filled = [
                f"{sql} as {name}"
                for name, sql in (fillers or {}).get(table, {}).items()
                if name not in shared
            ]
            connection.execute(
                f"insert into {sql_name(CATALOG, schema, table)} by name"
                f" select {', '.join([*map(sql_name, shared), *filled])}"
                f" from {sql_name('source', their_schema, table)}"
                f" where collection is not null and not {_AMONG}",
                {"names": list(left_behind)},
            )
    connection.execute("detach source")
    _mark_as_merged(connection)


def describe_builds(connection: Connection, edited: Collection[str] = ()) -> None:
    """Rebuilds the public provenance tables from the build facts, which move with each collection.

    A collection in `edited` loses its method hash, since its rows may no longer be what that method made.
    """
    connection.execute(f"delete from {FACTS} where kind = 'method' and {_AMONG}", {"names": list(edited)})
    for name in _FROM_FACTS:
        connection.execute(f"delete from main.{name}; insert into main.{name} {render_model(name)}")


def _mark_as_merged(connection: Connection) -> None:
    """Records that the file was merged.

    Internal keys now repeat between collections, so dbt must not rebuild only some of the tables.
    """
    connection.execute(
        f"insert into {FACTS} select 'warehouse', null, 'is_merged', 'true' except from {FACTS}"
    )
    # The string rules' steps hold the texts of one build, and nothing reads them after it.
    for (schema, table), columns in own_tables(connection).items():
        if table.startswith("int_") and "collection" not in columns:
            connection.execute(f"delete from {sql_name(schema, table)}")
