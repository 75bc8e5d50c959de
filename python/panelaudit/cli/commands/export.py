from pathlib import Path

import click

from panelaudit.cli.options import UserPath, warehouse_option


@click.command("export")
@warehouse_option
@click.option("--output", "-o", required=True, type=UserPath(), metavar="FOLDER", help="Where to write.")
@click.option("--force", is_flag=True, help="Replace files of the same names that no export wrote.")
def command(warehouse: Path, output: Path, force: bool) -> None:
    """Write the public tables as Parquet, with a dbt sources.yml."""
    from panelaudit.warehouse.export import SOURCES, export
    from panelaudit.warehouse.freshness import warn_of_stale
    from panelaudit.warehouse.reader import Warehouse

    with Warehouse(warehouse) as opened:
        warn_of_stale(opened)
        tables = export(opened, output, force=force)
    click.echo(f"Wrote {len(tables)} tables and {SOURCES} to {output}")
