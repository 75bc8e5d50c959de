"""Keeps each imported table as it was written, with the item of each row, to write decisions beside it."""

import shutil
from pathlib import Path

import pyarrow.parquet as pq

from panelaudit.importers.lay_out.sheet import Sheet
from panelaudit.importers.scratch import Scratch, step


def note_rows(sheet: Sheet, database: Scratch, run: int, n_before: int, criteria: list[str]) -> None:
    """Notes the item of each of the table's rows, whose statements are numbered from above `n_before`.

    Call this once the rows are aligned. It moves the sheet's file, so the sheet cannot be read again.
    """
    sheet.spool.rename(database.folder / f"{run}.rows.arrow")
    database.extend("row_items", run=run, n_before=n_before, criteria=criteria)


def keep_rows(database: Scratch, folder: Path) -> None:
    """Adds the noted tables to those in the folder. Call this once the questions have their ids."""
    noted = sorted((int(path.name.partition(".")[0]), path) for path in database.folder.glob("*.rows.arrow"))
    for number, (run, path) in enumerate(noted, len(kept_tables(folder)) + 1):
        shutil.move(path, folder / f"{number:06}.rows.arrow")
        pq.write_table(database.table(step("named_rows"), run=run), folder / f"{number:06}.items.parquet")


def kept_tables(folder: Path) -> list[tuple[Path, Path]]:
    """The files of each table's rows and of their items, in the order of the imports."""
    found = sorted(folder.glob("*.rows.arrow"))
    return [(rows, rows.with_name(rows.name.replace("rows.arrow", "items.parquet"))) for rows in found]
