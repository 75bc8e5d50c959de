"""What `panel-audit review` says of a sheet that it wrote or read."""

import shlex
from pathlib import Path

import click

from panelaudit.collection.audits import audited_names
from panelaudit.review.export import NO_TEXT, RANDOM, Selection
from panelaudit.review.intake import Imported
from panelaudit.review.items import UNLABELLED
from panelaudit.wording import DEFAULT_TASK_CLASS, printable

_JOINING_TEXT = """\
Some questions have no text in the collection. Join it on by question_id in the spreadsheet. Or store it:
save a table with the columns question_id and question, run this, then build and export again.
  panel-audit import TEXTS.csv --append -o COLLECTION_FOLDER"""


def show_exported(selection: Selection, output: Path, warehouse: Path, *, is_planned: bool) -> None:
    name = printable(selection.collection)
    click.echo(
        f"Wrote {output}, for {name}:"
        if selection.rows
        else f"Nothing to review in {name}; no sheet was written."
    )
    for kind, n_available in selection.n_available.items():
        if not is_planned or kind == UNLABELLED or selection.n_written[kind]:
            click.echo(f"  {kind}: {selection.n_written[kind]:,} of {n_available:,}")
    for task, (first, *others) in selection.expectations.items():
        heading = first if task == DEFAULT_TASK_CLASS else f"{task}: {first}"
        click.echo("\n  ".join(map(printable, [heading, *others])))
    for note in selection.notes:
        click.echo(printable(note))
    if selection.n_written[RANDOM]:
        click.echo(
            "The random labels look like the suspects, on purpose. Give each a verdict, also when it is ok."
        )
    if selection.rows:
        click.echo("Fill in each row as its column to_do says; empty rows are skipped. Then run:")
        is_audit = selection.collection in audited_names(warehouse.parent)
        folder = str(warehouse.parent) if is_audit else "COLLECTION_FOLDER"
        click.echo(f"  panel-audit review import {shlex.join([str(output), folder])} --reviewer NAME")
    if any(NO_TEXT in row["to_do"] for row in selection.rows):
        click.echo(_JOINING_TEXT)


def show_imported(imported: Imported) -> None:
    for note in imported.notes:
        click.echo(f"Note: {printable(note)}", err=True)
    click.echo(
        f"Sealed {imported.file}"
        if imported.file
        else "The sheet holds nothing new; the collection is unchanged."
    )
    counts = {
        "reviews added": len(imported.reviews),
        "of them first labels, which always apply": imported.n_first_labels,
        "of them golds drawn at random": sum("is_random" in review for review in imported.reviews),
        "of them second opinions (scores are averaged; other labels must agree)": imported.n_second_opinions,
        "rows already imported": imported.n_repeated,
        "rows left empty": imported.n_blank,
    }
    for meaning, count in counts.items():
        if count:
            click.echo(f"  {meaning}: {count:,}")
