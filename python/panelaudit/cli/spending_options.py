"""Options of the commands that call endpoints."""

import click

from panelaudit.cli.options import CollectionPath, UserPath

dry_run = click.option("--dry-run", is_flag=True, help="Count the calls and tokens; send and write nothing.")
max_calls = click.option(
    "--max-calls",
    type=click.IntRange(min=1),
    metavar="N",
    help="Send at most N requests in this run, retries included.",
)
study_file = click.option(
    "--study",
    "study_file",
    type=UserPath(),
    metavar="FILE",
    help="A study file that names the endpoints. [default: the one the collection was made with]",
)
collection = click.argument("collection", type=CollectionPath(exists=True, file_okay=False))
