from pathlib import Path
from typing import Any

import click

from panelaudit.cli.options import UserPath, max_error_option, variables_option, warehouse_option
from panelaudit.project import default_collections


@click.command("build")
@click.argument("collections", nargs=-1, type=UserPath())
@warehouse_option
@click.option(
    "--add", is_flag=True, help="Keep the warehouse's other collections. Their files are not needed."
)
@click.option(
    "--remove", multiple=True, metavar="NAME", help="Drop this collection, and keep the others. Repeatable."
)
@click.option("--full-refresh", is_flag=True, help="Build the COLLECTIONS even where nothing has changed.")
@click.option(
    "--scheduler", metavar="ADDRESS", help="Build on this Dask cluster, which shares your file system."
)
@max_error_option
@variables_option
@click.option("--quiet", "-q", is_flag=True, help="Print only errors and warnings.")
def command(
    collections: tuple[Path, ...],
    warehouse: Path,
    max_error: float | None,
    assignments: tuple[str, ...],
    quiet: bool,
    **choices: Any,
) -> None:
    """Build the warehouse, and print the verdicts and the ladder.

    Each of COLLECTIONS is a collection's folder, or a folder of them. The default is
    $PANEL_AUDIT_COLLECTIONS, or the simulated demo. Only those that have changed are built. The old warehouse
    is replaced only when the new one is whole, and your own tables in it are kept.

    \b
      panel-audit build this-week --add
    """
    from panelaudit.cli.build_view import progress, show_summary, show_warnings
    from panelaudit.warehouse.build import build_warehouse
    from panelaudit.warehouse.variables import parse_variables

    variables = parse_variables(assignments, max_error)
    if not collections and (choices["add"] or not choices["remove"]):
        collections = (default_collections(),)
    with progress(quiet) as on_progress:
        outcome = build_warehouse(collections, warehouse, variables, on_progress, **choices)
    if not quiet:
        show_summary(warehouse, outcome)
    show_warnings(warehouse, outcome)
