from pathlib import Path

import click

from panelaudit.cli.options import CollectionPath, import_option
from panelaudit.errors import UsageError
from panelaudit.wording import counts_in_words, printable


@click.command("seal")
@click.argument("collection", type=CollectionPath())
@click.option("--force", is_flag=True, help="Seal again although the files have changed.")
@import_option("collected_at")
def command(collection: Path, force: bool, collected_at: str | None) -> None:
    """Write the manifest of a collection made by hand.

    The manifest records each file's hash and rows, and a build refuses files that differ from it.
    On a sealed collection, this says what has changed.
    """
    from panelaudit.collection.sealing import seal_by_hand

    sealing = seal_by_hand(collection, force, collected_at)
    if sealing.changes:
        click.echo("Since it was sealed:")
    for change in sealing.changes:
        click.echo(f"  {printable(change)}")
    for stray in sealing.strays:
        click.echo(f"Warning: {printable(stray)} has no place in a collection, and is not sealed", err=True)
    if sealing.changes and not sealing.is_written:
        raise UsageError(
            "the collection is sealed and has changed; --force seals it as it is now", collection
        )
    counts = counts_in_words(sealing.manifest["counts"])
    click.echo(f"{'Sealed' if sealing.is_written else 'Nothing has changed in'} {collection}: {counts}.")
