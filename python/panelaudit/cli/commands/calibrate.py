from pathlib import Path

import click

from panelaudit.cli.options import CollectionPath, UserPath, cost_option
from panelaudit.errors import DataError, UsageError
from panelaudit.importers import option_values

_FILE = UserPath(dir_okay=False)
_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


@click.command("calibrate")
@click.argument("collection", type=CollectionPath())
@click.option("--panel", metavar="NAME", help="The panel to route for. Needed where there are several.")
@click.option(
    "--max-error",
    type=float,
    default=0.1,
    show_default=True,
    help="The share of accepted answers that may be wrong.",
)
@click.option(
    "--scouts", multiple=True, metavar="A,B", help="Models outside the panel that also answer each question."
)
@click.option("--task-class", metavar="NAME", help="Needed where the panel answered several.")
@cost_option
@click.option("--no-category", is_flag=True, help="Ignore categories, for new questions that will have none.")
@click.option("--apply-reviews", is_flag=True, help="Use the grades and golds as the reviews correct them.")
@click.option(
    "--seed", type=int, default=1, show_default=True, help="Splits the questions. Don't shop for one."
)
@click.option("--plot", type=_FILE, help="Draw coverage against error in this .png, .svg or .pdf file.")
@click.option(
    "--output", "-o", type=_FILE, default="policy.json", show_default=True, help="The policy to write."
)
def command(
    collection: Path,
    panel: str | None,
    max_error: float,
    scouts: tuple[str, ...],
    task_class: str | None,
    costs: tuple[str, ...],
    no_category: bool,
    apply_reviews: bool,
    seed: int,
    plot: Path | None,
    output: Path,
) -> None:
    """Learn when to accept a panel's answer, within an error bound.

    With 95% confidence, at most --max-error of the answers that the policy accepts are wrong, on questions
    like COLLECTION's labelled ones. Where that can't be shown, it writes no policy and exits with 1.
    """
    from panelaudit.warehouse.variables import parse_variables

    variables = parse_variables(["apply_reviews=true"] * apply_reviews, max_error)
    if plot and plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise UsageError(f"--plot must end in one of {', '.join(_PLOT_SUFFIXES)}", plot)
    for path in filter(None, (output, plot)):
        if not path.parent.is_dir():
            raise UsageError("no such folder", path.parent)

    from panelaudit.cli import calibrate_view, terminal
    from panelaudit.decide.calibration import Calibration
    from panelaudit.decide.labelled import Selection, read_collection

    names = [name for listed in scouts for name in option_values.names(listed)]
    selection = Selection(panel, names, task_class, uses_category=not no_category, costs=costs)
    with terminal.console(stderr=True).status("Checking the collection and grading its answers"):
        labelled, notes = read_collection(collection, selection, variables)
    calibrate_view.show_data(labelled, notes)
    calibration = Calibration(labelled, seed)
    policy = calibration.policy(max_error)
    calibrate_view.show_curve(calibration, max_error)
    if plot:
        from panelaudit.decide.curve import draw_curve

        draw_curve(calibration, policy, plot)
    if policy is None:
        raise DataError(calibrate_view.shortfall(calibration, max_error))
    policy.save(output)
    calibrate_view.show_policy(policy, output)
    calibrate_view.show_cost(policy, labelled)
