from pathlib import Path

import click

from panelaudit.cli.options import UserPath, warehouse_option
from panelaudit.wording import plural


@click.command("report")
@warehouse_option
@click.option(
    "--output",
    "-o",
    type=UserPath(),
    metavar="FILE",
    default="report.html",
    show_default=True,
    help="The page. Its JSON file is written beside it.",
)
@click.option("--figures", type=UserPath(), metavar="FOLDER", help="Also write each figure here, as SVG.")
@click.option("--collection", "collections", multiple=True, metavar="NAME", help="Only this one. Repeatable.")
@click.option(
    "--task-class", "task_classes", multiple=True, metavar="NAME", help="Only this one. Repeatable."
)
@click.option("--panel", "panels", multiple=True, metavar="NAME", help="Only this panel or pool. Repeatable.")
@click.option("--force", is_flag=True, help="Replace a page or JSON file that no report wrote.")
def command(
    warehouse: Path,
    output: Path,
    figures: Path | None,
    collections: tuple[str, ...],
    task_classes: tuple[str, ...],
    panels: tuple[str, ...],
    force: bool,
) -> None:
    """Write the audit as one HTML file that works offline."""
    from panelaudit.report.data import Choice
    from panelaudit.report.output import json_path, write_report
    from panelaudit.warehouse.reader import Warehouse

    with Warehouse(warehouse) as opened:
        choice = Choice(collections, task_classes, panels)
        n_figures = write_report(opened, output, choice, figures=figures, force=force)
    click.echo(
        f"Wrote {click.format_filename(output)} and its JSON file {click.format_filename(json_path(output))}"
    )
    if figures:
        click.echo(f"Wrote {plural(n_figures, 'figure')} to {click.format_filename(figures)}")
