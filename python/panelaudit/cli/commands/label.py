import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from panelaudit.cli.options import UserPath, columns_options, purpose_option
from panelaudit.errors import UsageError

if TYPE_CHECKING:
    from panelaudit.labelling.session import Start


@click.command("label")
@click.argument("folder", type=UserPath(exists=True))
@purpose_option
@click.option("--task-class", metavar="NAME", help="Label only this criterion.")
@click.option(
    "--overlap",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="SHARE",
    help="The share of the items that a second person labels too, such as 0.2.",
)
@columns_options
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port.  [default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def command(folder: Path, port: int, no_browser: bool, **options: Any) -> None:
    """Label an audit's items in the browser, until it is settled.

    FOLDER is the folder that `audit` wrote. Each label is saved at once. To stop, press Finish on the page,
    or Ctrl-C here. The report and decisions.csv are then brought up to date.
    """
    from panelaudit.auditing.folder import AuditFolder
    from panelaudit.cli.audit_refresh import refresh_and_show
    from panelaudit.cli.build_view import progress
    from panelaudit.cli.terminal import say
    from panelaudit.collection.audits import audited_collection
    from panelaudit.labelling.session import Options, prepare
    from panelaudit.wording import plural

    if not folder.is_dir() or (collection := audited_collection(folder)) is None:
        raise UsageError("this is no audit's folder; run `panel-audit audit` on your sheet first", folder)
    audit = AuditFolder(folder, collection.name)
    with audit.held():
        with progress(quiet=False) as on_progress:
            start = prepare(audit, Options(**options), on_progress)
        if start.n_recovered:
            say(f"Added {plural(start.n_recovered, 'label')} from a labelling that was cut short.")
        if start.first.cards or start.labelled_once:
            _serve(start, port, opens_browser=not no_browser)
        else:
            say("Every item has a label already.")
        refresh_and_show(audit, start.batches.variables)


def _serve(start: "Start", port: int, opens_browser: bool) -> None:
    import webbrowser

    from panelaudit.cli.terminal import say
    from panelaudit.labelling.server import serving
    from panelaudit.labelling.session import open_desk

    if note := start.batches.columns.note():
        say(note)
    with open_desk(start) as desk, serving(desk, start.batches.audit.name, port) as addresses:
        # Ctrl-C is a usual way to end this command, so it finishes the work and is no failure.
        with suppress(KeyboardInterrupt):
            click.echo(f"Label at {addresses.page}")
            click.echo(
                "Whoever has this address can label. To stop, press Finish on the page, or Ctrl-C here."
            )
            if opens_browser:
                threading.Thread(target=webbrowser.open, args=(addresses.one_time,), daemon=True).start()
            while not desk.closed.wait(0.5):
                pass
        click.echo(
            "The labels are saved, and are now added to the audit. If that is stopped, run this again."
        )
