from pathlib import Path

import click

from panelaudit.cli.options import CollectionPath, UserPath, variables_option


def _print_defaults(context: click.Context, _option: click.Parameter, is_given: bool) -> None:
    if is_given:
        from panelaudit.quality.config import DEFAULTS

        click.echo(DEFAULTS.read_text("utf-8"), nl=False)
        context.exit()


@click.command("check")
@click.argument("collection", type=CollectionPath())
@click.option(
    "--baseline",
    type=CollectionPath(),
    metavar="COLLECTION",
    help="The last accepted collection, to test for drift from it.",
)
@click.option(
    "--require",
    "conditions",
    multiple=True,
    metavar="CONDITION",
    help="A table and what must hold for each of its rows, or for those after `where`:"
    " \"consensus_error: unanimous_wrong_rate <= 0.05 where panel = 'judges'\". Repeatable.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option(
    "--config",
    type=UserPath(exists=True, dir_okay=False),
    help="A YAML file of thresholds, severities and conditions.",
)
@click.option(
    "--print-defaults",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_defaults,
    help="Print the default settings, as a file for --config, and exit.",
)
@click.option(
    "--docs",
    type=UserPath(),
    default="data-docs",
    show_default=True,
    metavar="FOLDER",
    help="Where to write the check's page, as index.html.",
)
@click.option("--no-docs", is_flag=True, help="Write no page.")
@click.option(
    "--summary",
    type=UserPath(dir_okay=False),
    help="Append the findings to this file as Markdown; in GitHub Actions, give $GITHUB_STEP_SUMMARY.",
)
@variables_option
def command(
    collection: Path,
    baseline: Path | None,
    conditions: tuple[str, ...],
    as_json: bool,
    config: Path | None,
    docs: Path,
    no_docs: bool,
    summary: Path | None,
    assignments: tuple[str, ...],
) -> None:
    """Stop a collection that is corrupt, unfit or has drifted.

    Exits with 1 if any finding is an error, and with 0 if there are only warnings. It builds what it needs in
    a temporary folder, and touches no warehouse of yours.
    """
    from contextlib import nullcontext

    from panelaudit.cli.check_view import show_report
    from panelaudit.cli.terminal import console
    from panelaudit.errors import UsageError
    from panelaudit.files.writing import naming
    from panelaudit.quality.check import check_collection
    from panelaudit.quality.config import load_config
    from panelaudit.quality.summary import to_markdown
    from panelaudit.warehouse.variables import parse_variables

    if summary and not summary.parent.is_dir():
        raise UsageError("there is no such folder for --summary", summary.parent)
    progress = console(stderr=True)
    with progress.status("Building and checking") if progress.is_terminal else nullcontext():
        report = check_collection(
            collection,
            load_config(config),
            baseline=baseline,
            conditions=conditions,
            variables=parse_variables(assignments),
            docs=None if no_docs else docs,
        )
    if summary:
        with naming(summary), summary.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(to_markdown(report))
    if as_json:
        click.echo(report.to_json())
    else:
        show_report(report)
    click.get_current_context().exit(0 if report.passed else 1)
