from pathlib import Path

import click

from panelaudit.cli.options import cost_option, warehouse_option


@click.command("recommend")
@warehouse_option
@click.option("--collection", metavar="NAME", help="Only this collection.")
@click.option("--task-class", metavar="NAME", help="Only this task class.")
@click.option("--size", default=3, show_default=True, help="The number of models in a panel.")
@click.option("--budget", type=float, help="The most that a panel's judges may cost together.")
@click.option(
    "--cheapest", is_flag=True, help="Find the cheapest panel within the error limit, of up to --size judges."
)
@cost_option
@click.option(
    "--min-coverage",
    default=0.25,
    show_default=True,
    help="The least share of the questions that unanimity must accept.",
)
@click.option(
    "--min-precision",
    type=float,
    help="The share of accepted answers that must be right.  [default: the build's]",
)
@click.option("--seed", type=int, help="Decides which questions are held out.  [default: the build's]")
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
def command(
    warehouse: Path,
    collection: str | None,
    task_class: str | None,
    size: int,
    budget: float | None,
    cheapest: bool,
    costs: tuple[str, ...],
    min_coverage: float,
    min_precision: float | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Find the best panel, and say whether it beats one model.

    Panels are chosen on half of the labelled questions, under majority and under unanimity, and measured on
    the other half, beside the best single model, the most accurate models and a panel of different vendors.
    """
    import json

    from panelaudit.cli.recommend_view import show
    from panelaudit.decide.recommend import Request, recommend
    from panelaudit.warehouse.freshness import warn_of_stale
    from panelaudit.warehouse.reader import Warehouse

    request = Request(size, budget, min_coverage, min_precision, seed, cheapest, costs)
    with Warehouse(warehouse) as opened:
        warn_of_stale(opened, [collection] if collection else ())
        advice = recommend(opened.connection, request, collection, task_class)
    if as_json:
        click.echo(json.dumps(advice, indent=2, allow_nan=False))
    else:
        show(advice)
