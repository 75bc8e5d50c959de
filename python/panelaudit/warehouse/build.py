"""Builds what has changed, and puts it together with what the warehouse keeps."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from panelaudit.collection.layout import find_collections
from panelaudit.errors import PanelAuditError
from panelaudit.warehouse import merge
from panelaudit.warehouse.cluster import build_parts
from panelaudit.warehouse.dbt import build_user_nodes, user_nodes
from panelaudit.warehouse.files import connect
from panelaudit.warehouse.holdings import Holdings, read_holdings, record_checksums
from panelaudit.warehouse.method_hash import installed_method
from panelaudit.warehouse.migration import migrate
from panelaudit.warehouse.plan import BuildRequest, Plan, make_plan
from panelaudit.warehouse.runner import OnProgress, Variables, build_tables, explain_failure
from panelaudit.warehouse.swap import carry_user_objects, copy_whole, settled_state, staged, swap_in
from panelaudit.warehouse.variables import default_variables


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    removed: Collection[str]  # the names that --remove gave
    replaced: list[str]  # These were built, and replace a collection of the same name.
    outdated: list[str]
    with_other_variables: list[str]


def build_warehouse(
    collections: Sequence[Path],
    warehouse: Path,
    variables: Variables = None,
    on_progress: OnProgress | None = None,
    *,
    add: bool = False,
    remove: Collection[str] = (),
    superseded: Collection[str] = (),
    full_refresh: bool = False,
    scheduler: str | None = None,
) -> Outcome:
    """Makes `warehouse` hold `collections`.

    With `add` or `remove`, it also keeps the other collections that it holds. The `superseded` collections
    are removed if they are there.
    """
    folders = list(dict.fromkeys(found.resolve() for root in collections for found in find_collections(root)))
    settings = default_variables() | dict(variables or {})
    with staged(warehouse) as new:
        before = read_holdings(warehouse)
        removed = [*remove, *(name for name in superseded if name in before.collections)]
        plan = make_plan(BuildRequest(folders, settings, add or bool(remove), removed, full_refresh), before)
        try:
            if not plan.built:
                parts = []
            elif scheduler:
                parts = build_parts(scheduler, plan.built, new.parent, variables, on_progress)
            else:
                changed = [folder for alike in plan.built.values() for folder in alike]
                parts = [new.with_name("part.duckdb")]
                build_tables(changed, parts[0], variables, on_progress)
            if parts or plan.dropped or user_nodes():
                state = settled_state(warehouse)
                _assemble(new, warehouse, before, plan, parts)
                build_user_nodes(new, variables)
                swap_in(new, warehouse, state)
        except PanelAuditError as error:
            outcome = f"{warehouse} is as it was." if warehouse.exists() else "No warehouse was written."
            raise type(error)(f"{error}\n{outcome}") from None
        held = before.collections
        return Outcome(
            plan,
            remove,
            replaced=[name for name in plan.built if name in held],
            outdated=[name for name in plan.kept if held[name].method != installed_method()],
            with_other_variables=[
                name
                for name in plan.kept
                if plan.named
                and any(settings.get(key) != value for key, value in held[name].variables.items())
            ],
        )


def _assemble(new: Path, old: Path, before: Holdings, plan: Plan, parts: list[Path]) -> None:
    """Starts from a file with today's layout and the user's own tables, and adds the parts' rows to it."""
    leaving = before.collections.keys() - set(plan.carried)
    if not plan.carried:
        first, *parts = parts
        first.rename(new)
        if old.exists():
            carry_user_objects(old, new)
    elif before.method == installed_method():
        copy_whole(old, new)
    else:
        migrate(old, new, leaving)
    try:
        with connect(new, read_only=False) as connection:
            if not plan.carried:
                # No row is deleted, so closing the file need not write the staged answers again.
                connection.execute("set max_vacuum_tasks = 0")
            elif leaving:
                merge.drop(connection, leaving)
            for part in parts:
                merge.take(connection, part)
            merge.describe_builds(
                connection, [name for name in plan.carried if before.collections[name].is_edited]
            )
            record_checksums(connection)
    except duckdb.Error as error:
        raise PanelAuditError(explain_failure(error)) from None
