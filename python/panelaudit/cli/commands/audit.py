from pathlib import Path
from typing import Any

import click

from panelaudit.cli.options import UserPath, import_option, import_options, max_error_option, variables_option
from panelaudit.importers.settings import OPTIONS, Settings


@click.command("audit")
@click.argument("paths", nargs=-1, required=True, type=UserPath(), metavar="PATH...")
@click.option(
    "--output",
    "-o",
    type=UserPath(),
    metavar="FOLDER",
    help="Where the collection, the warehouse and the report go.  [default: NAME-audit]",
)
@click.option("--name", metavar="NAME", help="The collection's name.  [default: that of the first PATH]")
@max_error_option
@variables_option
@import_option("append", help="Add to the earlier audit's answers, and do not replace them.")
@import_option("force", help="Replace an earlier audit's files even if you changed them.")
@import_options(name for name in OPTIONS if name not in ("append", "force"))
def command(
    paths: tuple[Path, ...],
    output: Path | None,
    name: str | None,
    max_error: float | None,
    assignments: tuple[str, ...],
    **flags: Any,
) -> None:
    """Go from a table or logs to the verdicts and a report.

    It runs `import`, `build` and `report`, and says in plain words what to accept. Run it again when the file
    changes: it replaces only what it wrote, and keeps the labels that people added.

    \b
      panel-audit audit verdicts.csv
      panel-audit audit scores.xlsx --scale 1-5
      panel-audit audit logs/ --max-error 0.05
    """
    from panelaudit.auditing.folder import folder_for, name_for
    from panelaudit.auditing.steps import build_and_report, first_screen, import_answers
    from panelaudit.cli.asking import importing
    from panelaudit.cli.build_view import progress
    from panelaudit.cli.import_view import show_import
    from panelaudit.cli.summary_view import show_lines
    from panelaudit.warehouse.variables import parse_variables

    variables, name = parse_variables(assignments, max_error), name or name_for(paths[0])
    settings = Settings(**flags)
    folder = folder_for(output or Path(f"{name}-audit"), name, append=settings.append)
    with folder.held():
        with importing() as ask:
            tally = import_answers(paths, folder, settings, ask)
        show_import(tally, is_brief=True)
        with progress(quiet=False) as on_progress:
            summary = build_and_report(folder, variables, on_progress)
    show_lines(first_screen(summary, folder))
