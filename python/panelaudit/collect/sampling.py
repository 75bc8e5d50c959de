"""A seeded subsample of a table of questions."""

from collections.abc import Mapping
from pathlib import Path

from panelaudit.collect.hashing import shuffled
from panelaudit.collect.question_table import QuestionTable, read_question_table
from panelaudit.collection.manifest import sha256_of
from panelaudit.collection.rows import write_csv, write_jsonl
from panelaudit.errors import UsageError
from panelaudit.files.json import as_text
from panelaudit.files.writing import written_aside
from panelaudit.wording import plural


def sample(
    source: Path, target: Path, n: int, seed: int, columns: Mapping[str, str | None], sheet: str | None = None
) -> tuple[QuestionTable, str]:
    """Writes the rows with all their columns and an id. Returns the source's table and the file's SHA-256.

    A larger `n` keeps the rows of a smaller one.
    """
    if target.suffix.lower() not in (".csv", ".jsonl"):
        raise UsageError("the output's name must end in .csv or .jsonl", target)
    table = read_question_table(source, columns, sheet)
    if n > len(table.items):
        raise UsageError(f"--n is {n:,}, but the table has {plural(len(table.items), 'question')}", source)
    chosen = shuffled(table.items, seed, "sample", key=lambda item: item.question_id)[:n]
    names = list(dict.fromkeys(["question_id", *table.columns]))
    rows = [
        {name: item.cells.get(name, "") for name in names} | {"question_id": item.question_id}
        for item in chosen
    ]

    with written_aside(target) as aside:
        if target.suffix.lower() == ".jsonl":
            write_jsonl(aside, rows)
        else:
            write_csv(aside, names, ({name: _as_text(cell) for name, cell in row.items()} for row in rows))
        sha256 = sha256_of(aside)
        if target.exists() and sha256_of(target) != sha256:
            raise UsageError(
                "the file exists and holds something else; remove it or choose another name", target
            )
    target.with_name(f"{target.name}.sha256").write_text(f"{sha256}  {target.name}\n", encoding="utf-8")
    return table, sha256


def _as_text(cell: object) -> str:
    return as_text(cell).encode(errors="replace").decode()
