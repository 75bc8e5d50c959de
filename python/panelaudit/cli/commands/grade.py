from pathlib import Path

import click

from panelaudit.cli import spending_options


@click.command("grade")
@spending_options.collection
@click.option("--grader", required=True, metavar="NAME", help="One of the study's `graders`.")
@click.option(
    "--review",
    is_flag=True,
    help="Give a second opinion on the hardest quintile's replicated answers and on a random sample.",
)
@click.option(
    "--sample",
    type=click.IntRange(min=0),
    default=50,
    show_default=True,
    help="The size of the review's sample.",
)
@spending_options.study_file
@spending_options.dry_run
@spending_options.max_calls
def command(
    collection: Path,
    grader: str,
    review: bool,
    sample: int,
    study_file: Path | None,
    dry_run: bool,
    max_calls: int | None,
) -> None:
    """Have a model grade what the string rules leave unresolved."""
    from panelaudit.cli.collect_view import Printer
    from panelaudit.collect import grading
    from panelaudit.collect.spending import Budget

    if review:
        grading.review(collection, grader, Budget(max_calls, dry_run), Printer(), sample, study_file)
    else:
        grading.grade(collection, grader, Budget(max_calls, dry_run), Printer(), study_file)
