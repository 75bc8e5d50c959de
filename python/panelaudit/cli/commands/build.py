from pathlib import Path

import click

from panelaudit.cli.options import UserPath, variables_option, warehouse_option
from panelaudit.project import default_collections


@click.command("build")
@click.argument("collections", required=False, type=UserPath())
@warehouse_option
@variables_option
@click.option("--quiet", "-q", is_flag=True, help="Print nothing but errors.")
def command(collections: Path | None, warehouse: Path, assignments: tuple[str, ...], quiet: bool) -> None:
    """Build the warehouse, and print the verdicts and the ladder.

    COLLECTIONS is a collection's folder, or a folder of them. The default is $PANEL_AUDIT_COLLECTIONS, or the
    simulated demo. The old warehouse is replaced only when the new one is whole, and your own tables in it
    are kept.
    """
    import signal

    from panelaudit.cli.build_view import progress, show_summary
    from panelaudit.warehouse.build import build_warehouse
    from panelaudit.warehouse.variables import parse_variables

    variables = parse_variables(assignments)
    # A polite kill cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with progress(quiet) as on_progress:
        kept = build_warehouse(collections or default_collections(), warehouse, variables, on_progress)
    if not quiet:
        show_summary(warehouse, kept)
