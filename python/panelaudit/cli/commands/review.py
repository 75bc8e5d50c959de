import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from panelaudit.cli.options import (
    UserPath,
    columns_options,
    encoding_option,
    purpose_option,
    warehouse_option,
)
from panelaudit.errors import DataError, UsageError
from panelaudit.project import default_collections

if TYPE_CHECKING:
    from panelaudit.auditing.folder import AuditFolder

_SECONDS_TO_WAIT = 60
_ROWS = click.IntRange(0, 100_000)
_RANDOM_GOLDS = 100


@click.group("review")
def command() -> None:
    """Have a person check gold, grade answers and label questions."""


@command.command("export")
@warehouse_option
@click.option(
    "--output",
    "-o",
    default="review.xlsx",
    show_default=True,
    type=UserPath(),
    metavar="FILE",
    help="The sheet to write: .xlsx or .csv.",
)
@click.option("--collection", metavar="NAME", help="Needed where the warehouse holds several.")
@click.option("--task-class", metavar="NAME", help="Only this task class.")
@click.option(
    "--suspects", default=50, show_default=True, type=_ROWS, help="Rows of the likeliest wrong golds."
)
@click.option(
    "--random-golds",
    type=_ROWS,
    help=f"Rows of undisputed golds, mixed in at random.  [default: {_RANDOM_GOLDS} beside suspects]",
)
@click.option(
    "--unresolved",
    default=100,
    show_default=True,
    type=_ROWS,
    help="Rows of answers that the rules could not grade.",
)
@click.option(
    "--unlabelled",
    default=100,
    show_default=True,
    type=_ROWS,
    help="Rows of questions without a gold, drawn at random.",
)
@click.option(
    "--plan",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Spend N labels where they settle most. The sheet then has no other rows, unless you ask for them.",
)
@purpose_option
@columns_options
@click.option("--seed", type=int, help="Decides the draw.  [default: the build's]")
@click.option(
    "--include-reviewed", is_flag=True, help="Offer what has been reviewed too, for a second opinion."
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def export(
    warehouse: Path,
    output: Path,
    collection: str | None,
    task_class: str | None,
    suspects: int,
    random_golds: int | None,
    unresolved: int,
    unlabelled: int,
    plan: int | None,
    purpose: str | None,
    show: tuple[str, ...],
    hide: tuple[str, ...],
    seed: int | None,
    include_reviewed: bool,
    force: bool,
) -> None:
    """Write a sheet to fill in within a spreadsheet."""
    from panelaudit.cli.review_view import show_exported
    from panelaudit.review.export import OFFERS, select_rows
    from panelaudit.review.sheet import check_target, write_sheet
    from panelaudit.warehouse.freshness import moved_on, sources, warn_of_stale
    from panelaudit.warehouse.reader import Warehouse

    check_target(output, force)
    if purpose and not plan:
        raise UsageError("--for says what a plan is for; give --plan N too")
    if plan:
        if _is_given("unlabelled"):
            raise UsageError("--plan and --unlabelled both choose the questions to label; give one")
        suspects, unresolved = suspects * _is_given("suspects"), unresolved * _is_given("unresolved")
    n_random = _RANDOM_GOLDS if random_golds is None else random_golds
    limits = dict(zip(OFFERS, (suspects, n_random, unresolved, plan or unlabelled), strict=True))
    with Warehouse(warehouse) as opened:
        # The sheet would offer again what was reviewed since the build.
        for name, caution in moved_on(opened).items():
            if collection in (None, name) and not include_reviewed:
                raise DataError(caution)
        warn_of_stale(opened, [collection] if collection else ())
        folders = {name: source.folder for name, source in sources(opened).items() if not source.has_moved_on}
        selection = select_rows(
            opened.connection,
            limits,
            collection,
            task_class,
            seed,
            include_reviewed,
            bool(random_golds),
            bool(plan),
            folders,
            purpose,
            show,
            hide,
        )
    if selection.rows:
        write_sheet(output, selection.rows)
    show_exported(selection, output, warehouse, is_planned=bool(plan))


def _is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


@command.command("import")
@click.argument("sheet", type=UserPath())
@click.argument("collection", required=False, type=UserPath())
@click.option(
    "--reviewer", metavar="NAME", help="Who filled in the sheet, where it has no column `reviewer`."
)
@click.option(
    "--grader",
    type=click.Choice(["human", "model"]),
    default="human",
    show_default=True,
    help="Whether the reviewer is a person or a model.",
)
@encoding_option
def import_(sheet: Path, collection: Path | None, reviewer: str | None, grader: str) -> None:
    """Check a filled sheet, and seal it into the collection's reviews/.

    COLLECTION is the collection's folder, or a folder that holds it. The default is $PANEL_AUDIT_COLLECTIONS.
    If any row is at fault, nothing is written. In an audit's folder, the warehouse and the report are built
    again.
    """
    from panelaudit.auditing.folder import audit_around
    from panelaudit.cli.review_view import show_imported
    from panelaudit.review.intake import import_sheet

    if collection is None and not os.environ.get("PANEL_AUDIT_COLLECTIONS"):
        raise UsageError("give the collection's folder after the sheet, or set PANEL_AUDIT_COLLECTIONS")
    root = collection or default_collections()
    imported = import_sheet(sheet, root, reviewer, grader)
    show_imported(imported)
    build = f"  panel-audit build {shlex.quote(str(root))}"
    if audit := audit_around(imported.folder):
        _refresh(audit, imported.n_needing_apply)
    elif imported.n_needing_apply:
        click.echo(
            f"Grades and gold corrections ({imported.n_needing_apply:,}) count only with apply_reviews:"
        )
        click.echo(f"{build} --var apply_reviews=true")
    elif imported.file:
        click.echo(f"Build again to see them:\n{build}")


def _refresh(audit: "AuditFolder", n_needing_apply: int) -> None:
    from panelaudit.auditing.steps import read_variables
    from panelaudit.cli.audit_refresh import refresh_and_show
    from panelaudit.cli.terminal import say, warn

    with audit.held(_SECONDS_TO_WAIT):
        if (variables := read_variables(audit)) is None:
            warn(f"the last audit in {audit.path} did not finish; run it again to see these labels")
            return
        refresh_and_show(audit, variables)
    if n_needing_apply and not variables["apply_reviews"]:
        say(
            f"Grades and gold corrections ({n_needing_apply:,}) count only if you run the audit again with"
            " --var apply_reviews=true"
        )
