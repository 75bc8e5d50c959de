from pathlib import Path

import click

from panelaudit.cli.options import UserPath, encoding_option
from panelaudit.wording import plural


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
@encoding_option
def command(
    questions: Path, n: int, seed: int, output: Path, columns: tuple[str, ...], sheet: str | None
) -> None:
    """Draw a seeded subsample of questions, with its SHA-256."""
    from panelaudit.cli.terminal import say
    from panelaudit.collect.sampling import sample
    from panelaudit.files.tables.headers import STUDY_NAMES

    named = [column.partition("=") for column in columns]
    if any(role not in STUDY_NAMES or not equals for role, equals, _ in named):
        raise click.UsageError(f"--map takes ROLE=COLUMN, where ROLE is one of: {', '.join(STUDY_NAMES)}")
    table, sha256 = sample(questions, output, n, seed, {role: name or None for role, _, name in named}, sheet)
    for note in table.notes:
        say(f"{questions.name}: {note}")
    say(f"Wrote {n:,} of {plural(len(table.items), 'question')} to {output}, with seed {seed}.")
    say(f"SHA-256: {sha256}")
