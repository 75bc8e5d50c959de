"""Options that several commands share."""

import os
from collections.abc import Callable, Iterable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from panelaudit.collection.audits import audited_collection, warehouse_at
from panelaudit.importers.settings import OPTIONS, Settings
from panelaudit.project import default_warehouse


class UserPath(click.Path):
    """A `Path` with its `~` expanded, which a shell leaves alone in `--output=~/file`."""

    def __init__(self, **checks: Any) -> None:
        super().__init__(path_type=Path, **checks)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from panelaudit.collection.swap import recover_around

        path = os.path.expanduser(value)  # noqa: PTH111 (Path.expanduser fails on a name such as ~old.csv)
        recover_around(Path(path))
        return super().convert(path, param, ctx)


class CollectionPath(UserPath):
    """A collection's folder. An audit's folder stands for its collection."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        return audited_collection(path) or path


warehouse_option = click.option(
    "--warehouse",
    "-w",
    type=UserPath(),
    metavar="FILE",
    callback=lambda _context, _option, path: warehouse_at(path or default_warehouse()),
    help="The warehouse file, or an audit's folder.  [default: $PANEL_AUDIT_WAREHOUSE, or warehouse.duckdb]",
)
variables_option = click.option(
    "--var",
    "assignments",
    multiple=True,
    metavar="NAME=VALUE",
    help="Set a variable, such as seed=2 or apply_reviews=true. Repeatable.",
)
max_error_option = click.option(
    "--max-error",
    type=float,
    metavar="SHARE",
    help="The share of the accepted items that may be wrong, such as 0.05 for 5%.  [default: 0.1]",
)


def import_option(name: str, **changes: Any) -> Callable[..., Any]:
    """The flag for one of an import's `OPTIONS`."""
    option = OPTIONS[name]
    flags = (f"--{flag.replace('_', '-')}" for flag in option.flags or [name])
    usual = {
        "help": option.help,
        "metavar": option.metavar,
        "is_flag": None if option.metavar else True,  # With False, click would make the value optional.
        "multiple": option.is_repeatable,
        "type": UserPath(exists=True, dir_okay=False) if option.metavar == "FILE" else None,
        "callback": lambda _context, _flag, value: _read(name, value),
    }
    return click.option(*flags, name, **usual | changes)


def import_options(names: Iterable[str]) -> Callable[..., Any]:
    flags = [import_option(name) for name in names]
    return lambda command: reduce(lambda decorated, flag: flag(decorated), reversed(flags), command)


def _read(name: str, value: Any) -> Any:
    try:
        return getattr(Settings(), name) if value is None else OPTIONS[name].read(value)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _use_encoding(context: click.Context, _flag: click.Parameter, name: str | None) -> None:
    from panelaudit.files.text import legacy_encoding

    context.with_resource(legacy_encoding(_read("encoding", name or None)))


encoding_option = import_option("encoding", callback=_use_encoding, expose_value=False)


purpose_option = click.option(
    "--for",
    "purpose",
    type=click.Choice(["accept", "scores"]),
    help="What the labels are for: to accept items, or to score systems."
    "  [default: scores if the items name systems, else accept]",
)


def columns_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options that overrule which of a sheet's further columns a person sees."""
    for flag, text in (
        ("--hide", "Hide this further column of your sheet. Repeatable."),
        ("--show", "Show this further column of your sheet, though it may give a verdict away. Repeatable."),
    ):
        command = click.option(flag, multiple=True, metavar="COLUMN", help=text)(command)
    return command


cost_option = click.option(
    "--cost",
    "costs",
    multiple=True,
    metavar="JUDGE=NUMBER",
    help="What one call to a judge costs, in any unit. Repeatable.  [default: `cost` in models.csv]",
)
