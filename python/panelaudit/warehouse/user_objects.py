"""Carries what a user added to a warehouse (tables, views, macros, schemas...) into its next build."""

from dataclasses import dataclass
from pathlib import Path

import duckdb

from panelaudit.errors import UsageError
from panelaudit.warehouse.files import CATALOG, Connection, attach, connect, sql_name

_DROP_AS = {"table macro": "macro table"}
_PRIVATE_SCHEMAS = ("internal", "staging", "rules")
_INDEXES = "select sql from duckdb_indexes() where database_name = current_database()"


@dataclass(frozen=True)
class CatalogObject:
    kind: str
    namespace: str
    schema: str
    name: str
    has_comment: bool
    is_listed: bool  # The build that made the file recorded this object as its own.

    @property
    def key(self) -> tuple[str, str, str]:
        return self.namespace, self.schema.lower(), self.name.lower()

    def __str__(self) -> str:
        is_plain = self.kind == "schema" or self.schema == "main"
        return f"{self.kind} {self.name}" if is_plain else f"{self.kind} {self.schema}.{self.name}"


def list_objects(connection: Connection) -> list[CatalogObject]:
    query = Path(__file__).with_name("objects.sql").read_text(encoding="utf-8")
    return [CatalogObject(*row) for row in connection.execute(query).fetchall()]


def unlisted_objects(warehouse: Path) -> list[CatalogObject]:
    """Lists the user's own objects in a warehouse that was just built."""
    with connect(warehouse) as connection:
        return [thing for thing in list_objects(connection) if not thing.is_listed]


def find_user_objects(old: Path, new: Path, users_win: bool) -> list[CatalogObject]:
    """Lists the objects in `old` that no build made.

    Raises UsageError if `new` needs one of their names, unless `users_win` is set.
    """
    with connect(new) as connection:
        built = {thing.key: thing for thing in list_objects(connection)}
    with connect(old) as connection:
        theirs = [
            thing for thing in list_objects(connection) if _belongs_to_user(thing, built.get(thing.key))
        ]
    clashes = [str(thing) for thing in theirs if thing.key in built]
    if clashes and not users_win:
        raise UsageError(
            f"your own {', '.join(clashes)} would be overwritten, since the build makes one of the same name."
            " Rename or drop yours, then build again. Nothing was changed",
            old,
        )
    return theirs


def _belongs_to_user(thing: CatalogObject, successor: CatalogObject | None) -> bool:
    if thing.kind in ("schema", "index"):
        return not thing.is_listed and successor is None
    # We never withdraw a public table. If the new build lacks one, it is kept as the user's, even if the old
    # file lists it as ours.
    if successor is None and thing.schema not in _PRIVATE_SCHEMAS and "__dbt_" not in thing.name:
        return True
    # If a user runs `create or replace` on a public table, it stays on our list but loses its description.
    was_replaced = thing.schema == "main" and successor and successor.has_comment and not thing.has_comment
    return not thing.is_listed or bool(was_replaced)


def copy_user_objects(theirs: list[CatalogObject], spare: Path, new: Path) -> None:
    """Strips `spare`, a copy of the old warehouse, down to `theirs`, and copies that into `new`.

    Only a copy of a whole database keeps constraints, defaults, indexes, sequences and comments as they were.
    """
    with connect(spare, read_only=False) as connection:
        try:
            indexes = connection.execute(_INDEXES).fetchall()
            _drop(connection, [thing for thing in list_objects(connection) if thing not in theirs])
            attach(connection, new, "rebuilt", read_only=False)
            connection.execute("use rebuilt")
            names = {thing.key for thing in theirs}
            _drop(connection, [thing for thing in list_objects(connection) if thing.key in names])
            connection.execute(f"copy from database {CATALOG} to rebuilt")
            # A user's index on one of our tables was dropped with that table, so it is created again.
            for (definition,) in set(indexes) - set(connection.execute(_INDEXES).fetchall()):
                connection.execute(definition)
        except duckdb.Error as error:
            raise UsageError(
                f"your own tables could not be carried over, so nothing was changed: {error}"
            ) from None


def _drop(connection: Connection, things: list[CatalogObject]) -> None:
    for thing in things:
        if thing.kind not in ("schema", "index"):
            kind = _DROP_AS.get(thing.kind, thing.kind)
            connection.execute(f"drop {kind} {sql_name(thing.schema, thing.name)}")
