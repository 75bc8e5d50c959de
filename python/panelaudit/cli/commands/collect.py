from pathlib import Path

import click

from panelaudit.cli import spending_options
from panelaudit.cli.options import UserPath, encoding_option


@click.command("collect")
@click.argument("study", type=UserPath())
@click.option(
    "--output",
    "-o",
    type=UserPath(file_okay=False),
    required=True,
    metavar="COLLECTION",
    help="The collection's folder.",
)
@click.option("--twins", is_flag=True, help="Ask each question both in open form and as a choice.")
@spending_options.dry_run
@spending_options.max_calls
@click.option(
    "--close", is_flag=True, help="Make no more calls: record those with no reply as errors, and seal."
)
@encoding_option
def command(
    study: Path, output: Path, twins: bool, dry_run: bool, max_calls: int | None, close: bool
) -> None:
    """Ask the models of a study blind, and commit to their answers.

    Run it again to resume: no stored call is repeated.
    """
    from panelaudit.cli.collect_view import Printer
    from panelaudit.collect.blind import collect
    from panelaudit.collect.spending import Budget

    collect(study, output, Budget(max_calls, dry_run), Printer(), twins=twins, close=close)
