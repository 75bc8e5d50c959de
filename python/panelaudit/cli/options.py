"""Options that several commands share."""

from pathlib import Path

import click

from panelaudit.project import default_warehouse

warehouse_option = click.option(
    "--warehouse",
    "-w",
    type=click.Path(path_type=Path),
    metavar="FILE",
    callback=lambda _context, _option, path: path.expanduser() if path else default_warehouse(),
    help="The warehouse file.  [default: $PANEL_AUDIT_WAREHOUSE, or warehouse.duckdb]",
)
