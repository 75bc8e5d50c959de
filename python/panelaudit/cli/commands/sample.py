from pathlib import Path

import click

from panelaudit.cli.options import UserPath


@click.command("sample")
@click.argument("questions", type=UserPath())
@click.option("--n", "-n", "n", type=click.IntRange(min=1), required=True, help="How many questions to draw.")
@click.option("--seed", type=int, default=1, show_default=True, help="Decides which are drawn.")
@click.option(
    "--output",
    "-o",
    type=UserPath(dir_okay=False),
    required=True,
    help="A .csv or .jsonl file.",
)
@click.option(
    "--map",
    "columns",
    multiple=True,
    metavar="ROLE=COLUMN",
    help="The column that has a role, such as question=Frage; ROLE= if none has. Repeatable.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
def command(
    questions: Path, n: int, seed: int, output: Path, columns: tuple[str, ...], sheet: str | None
) -> None:
    """Draw a seeded subsample of questions, with its SHA-256."""
    from panelaudit.collect.question_table import COLUMN_NAMES
    from panelaudit.collect.sampling import sample

    named = [column.partition("=") for column in columns]
    if any(role not in COLUMN_NAMES or not equals for role, equals, _ in named):
        raise click.UsageError(f"--map takes ROLE=COLUMN, where ROLE is one of: {', '.join(COLUMN_NAMES)}")
    sample(questions, output, n, seed, {role: name or None for role, _, name in named}, sheet)
