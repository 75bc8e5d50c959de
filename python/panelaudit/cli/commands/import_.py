import shlex
from pathlib import Path
from typing import Any

import click

from panelaudit.cli.options import CollectionPath, UserPath, import_options
from panelaudit.collection.audits import CHOICES, audited_collection
from panelaudit.importers.settings import OPTIONS, Settings
from panelaudit.wording import counts_in_words


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=UserPath(), metavar="PATH...")
@click.option(
    "--output",
    "-o",
    required=True,
    type=CollectionPath(),
    metavar="COLLECTION",
    help="The folder to write. The collection takes its name.",
)
@import_options(OPTIONS)
def command(paths: tuple[Path, ...], output: Path, **flags: Any) -> None:
    """Make a collection from evaluation logs or tables.

    Each PATH is a file or a folder. The format is detected: Inspect AI, lm-evaluation-harness, promptfoo,
    HELM, OpenAI Batch output, or a table (CSV, TSV, xlsx, JSON, JSONL, Parquet) with a row for each answer
    or a column for each model.

    \b
      panel-audit import logs/ -o collections/mmlu
      panel-audit import scores.csv --scale 1-5 -o collections/scores
      panel-audit import verdicts.xlsx --pass-at 4 -o collections/judges
    """
    from panelaudit.cli.asking import importing
    from panelaudit.cli.import_view import show_import
    from panelaudit.cli.terminal import say
    from panelaudit.importers.choosing import Chooser
    from panelaudit.importers.pipeline import import_collection

    audit_choices = output.parent / CHOICES if audited_collection(output.parent) == output else None
    with importing() as ask:
        chooser = Chooser(ask, audit_choices)
        manifest, tally = import_collection(list(paths), output, Settings(**flags), chooser=chooser)
    show_import(tally)
    counts = counts_in_words(manifest["counts"])
    click.echo()
    say(f"Sealed {output}: {counts}.", "bold")
    say(f"Next: panel-audit build {shlex.quote(str(output))}")
