from pathlib import Path

import click

from panelaudit.cli import spending_options

ARMS = ("peer", "direct", "reverse", "repeat")


@click.command("expose")
@spending_options.collection
@click.option("--arms", default=",".join(ARMS), show_default=True, help="The arms to run, joined by commas.")
@click.option(
    "--max-questions", type=click.IntRange(min=1), metavar="N", help="Use a seeded sample of N questions."
)
@spending_options.study_file
@spending_options.dry_run
@spending_options.max_calls
def command(
    collection: Path,
    arms: str,
    max_questions: int | None,
    study_file: Path | None,
    dry_run: bool,
    max_calls: int | None,
) -> None:
    """Show models an answer that they disagreed with, and ask again."""
    from panelaudit.cli.collect_view import Printer
    from panelaudit.collect.exposing import expose
    from panelaudit.collect.spending import Budget

    chosen = {arm.strip().lower() for arm in arms.split(",")}
    if not chosen <= set(ARMS):
        raise click.UsageError(f"--arms takes one or more of: {', '.join(ARMS)}")
    expose(collection, chosen, Budget(max_calls, dry_run), Printer(), max_questions, study_file)
