import tempfile
from pathlib import Path
from typing import Any

import click

from panelaudit.cli.options import UserPath, encoding_option, import_options
from panelaudit.errors import UsageError
from panelaudit.importers.settings import OPTIONS

_FILE = UserPath(exists=True, dir_okay=False)


@click.command("route")
@click.argument("policy_file", metavar="POLICY", type=_FILE)
@click.argument("tables", nargs=-1, type=UserPath(exists=True), metavar="[TABLE]...")
@click.option("--questions", type=_FILE, help="The questions, joined by id. No gold is needed.")
@click.option("--answers", multiple=True, type=_FILE, help="JSONL rows as in a collection. Repeatable.")
@click.option(
    "--output",
    "-o",
    type=UserPath(dir_okay=False),
    metavar="FILE",
    help="Write to a .csv, beside the tables' own rows, or to a .jsonl.",
)
@import_options(name for name, option in OPTIONS.items() if option.is_for_routing)
@encoding_option
def command(
    policy_file: Path,
    tables: tuple[Path, ...],
    questions: Path | None,
    answers: tuple[Path, ...],
    output: Path | None,
    **flags: Any,
) -> None:
    """Accept new items or send them to a person, by a policy.

    Give tables as `import` takes them, or a collection's rows with --questions and --answers. Prints one
    JSON line for each item, in their order. Its `decision` is `certify` to accept the item, or `escalate` to
    send it to a person. The summary and any warnings go to stderr.

    \b
      panel-audit route policy.json this-week.csv -o decided.csv
    """
    if bool(tables) == bool(answers and questions) or (tables and answers):
        raise UsageError("give either tables, or both --questions and --answers")
    if output and output.suffix.lower() not in (".csv", ".jsonl"):
        raise UsageError("--output must end in .csv or .jsonl", output)
    inputs = (*tables, *answers, *filter(None, [questions]))
    if output and output.exists() and any(map(output.samefile, inputs)):
        raise UsageError("--output would replace an input; give another name", output)

    from panelaudit.cli import route_view, routing
    from panelaudit.decide import Policy

    policy, is_csv = Policy.load(policy_file), output is not None and output.suffix.lower() == ".csv"
    with tempfile.TemporaryDirectory(prefix="panel-audit-") as folder:
        if questions and answers:
            routed = routing.route_rows(policy, questions, answers)
        else:
            kept_rows = Path(folder) if is_csv else None
            routed = routing.route_tables(policy, tables, questions=questions, kept_rows=kept_rows, **flags)
        if output and is_csv:
            route_view.write_csv(routed.decisions, Path(folder), output)
        else:
            route_view.write_lines(routed.decisions, output)
    route_view.show_summary(policy, routed)
