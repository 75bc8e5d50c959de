"""What `panel-audit review import` says of a sheet."""

import click

from panelaudit.review.intake import Imported
from panelaudit.wording import printable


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
