from pathlib import Path

import click


@click.command("sample")
@click.argument("questions", type=click.Path(path_type=Path))
@click.option("--n", "-n", "n", type=click.IntRange(min=1), required=True, help="How many questions to draw.")
@click.option("--seed", type=int, default=1, show_default=True, help="Decides which are drawn.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="A .csv or .jsonl file.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=NAME",
    help="The column that has a role, such as question=Frage; ROLE= if none has. May be repeated.",
)
@click.option("--sheet", help="The sheet of a workbook.")
def command(
    questions: Path, n: int, seed: int, output: Path, columns: tuple[str, ...], sheet: str | None
) -> None:
    """Draw a seeded subsample of a table of questions, with its SHA-256."""
    from panelaudit.collect.question_table import COLUMN_NAMES
    from panelaudit.collect.sampling import sample

    named = [column.partition("=") for column in columns]
    if any(role not in COLUMN_NAMES or not equals for role, equals, _ in named):
        raise click.UsageError(f"--column takes ROLE=NAME, where ROLE is one of: {', '.join(COLUMN_NAMES)}")
    sample(questions, output, n, seed, {role: name or None for role, _, name in named}, sheet)
