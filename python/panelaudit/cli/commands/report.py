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
@click.option(
    "--figures", type=UserPath(), metavar="FOLDER", help="Also write each figure here, as SVG and PDF."
)
@click.option(
    "--no-titles", is_flag=True, help="Leave the titles off those figures, for a paper's own captions."
)
@click.option(
    "--tables",
    type=UserPath(),
    metavar="FOLDER",
    help="Also write the paper's tables here, as LaTeX and Markdown.",
)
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
    no_titles: bool,
    tables: Path | None,
    collections: tuple[str, ...],
    task_classes: tuple[str, ...],
    panels: tuple[str, ...],
    force: bool,
) -> None:
    """Write the audit as one HTML file that works offline."""
    from panelaudit.report.data import Choice, json_path
    from panelaudit.report.output import write_report
    from panelaudit.warehouse.freshness import warn_of_stale
    from panelaudit.warehouse.reader import Warehouse

    if no_titles and not figures:
        raise click.UsageError("--no-titles is for the files of --figures; name a folder for them")
    with Warehouse(warehouse) as opened:
        choice = Choice(collections, task_classes, panels)
        warn_of_stale(opened, collections)
        written = write_report(
            opened, output, choice, figures=figures, tables=tables, titled=not no_titles, force=force
        )
    click.echo(
        f"Wrote {click.format_filename(output)} and its JSON file {click.format_filename(json_path(output))}"
    )
    for folder, number, noun in ((figures, written.n_figures, "figure"), (tables, written.n_tables, "table")):
        if folder:
            click.echo(f"Wrote {plural(number, noun)} to {click.format_filename(folder)}")
