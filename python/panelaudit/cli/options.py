"""Options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from panelaudit.collection.audits import audited_collection, warehouse_at
from panelaudit.importers import options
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


def read_by(reader: Callable[[Any], Any], default: Any = None) -> Callable[..., Any]:
    """An option's callback, from a function that raises ValueError."""

    def callback(_context: click.Context, _option: click.Parameter, value: Any) -> Any:
        try:
            return default if value is None else reader(value)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def _use_encoding(context: click.Context, option: click.Parameter, name: str | None) -> None:
    from panelaudit.files.text import legacy_encoding

    context.with_resource(legacy_encoding(read_by(options.encoding)(context, option, name or None)))


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_use_encoding,
    expose_value=False,
    help="The encoding of files that are not Unicode, such as cp1251.  [default: cp1252, with a warning]",
)


collected_at_option = click.option(
    "--collected-at",
    metavar="DATE",
    callback=read_by(options.collected_at),
    help="When the answers were gathered, such as 2026-03-31. The report shows trends over it.",
)
