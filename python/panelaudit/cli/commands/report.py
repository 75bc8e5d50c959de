from pathlib import Path

import click

from panelaudit.cli.options import warehouse_option

_PATH = click.Path(path_type=Path)


@click.command("report")
@warehouse_option
@click.option(
    "--output",
    "-o",
    type=_PATH,
    metavar="FILE",
    default="report.html",
    show_default=True,
    help="The page. Its JSON twin is written beside it.",
)
@click.option("--figures", type=_PATH, metavar="FOLDER", help="Also write each figure here, as SVG.")
@click.option("--collection", "collections", multiple=True, metavar="NAME", help="Only this one. Repeatable.")
@click.option(
    "--task-class", "task_classes", multiple=True, metavar="NAME", help="Only this one. Repeatable."
)
@click.option("--panel", "panels", multiple=True, metavar="NAME", help="Only this panel or pool. Repeatable.")
@click.option("--force", is_flag=True, help="Replace a page or twin that no report wrote.")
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
    from panelaudit.report.output import twin_path, write_report
    from panelaudit.report.twin import Choice
    from panelaudit.warehouse.reader import Warehouse

    page, folder = output.expanduser(), figures and figures.expanduser()
    with Warehouse(warehouse) as opened:
        choice = Choice(collections, task_classes, panels)
        n_figures = write_report(opened, page, choice, figures=folder, force=force)
    click.echo(f"Wrote {click.format_filename(page)} and its twin {click.format_filename(twin_path(page))}")
    if folder:
        click.echo(f"Wrote {n_figures} figure{'s' * (n_figures != 1)} to {click.format_filename(folder)}")
