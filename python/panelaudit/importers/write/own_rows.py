"""Keeps each imported table as it was written, with the item of each row, for an audit's decisions.csv."""

import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from panelaudit.importers.lay_out.sheet import Sheet
from panelaudit.importers.scratch import Scratch, step


def note_rows(sheet: Sheet, database: Scratch, run: int, n_before: int, criteria: list[str]) -> None:
    """Call this once the table's rows are aligned. Its statements are numbered from `n_before`."""
    schema = pa.schema((column, pa.large_string()) for column in sheet.columns)
    with pq.ParquetWriter(database.folder / f"{run}.rows.parquet", schema) as writer:
        for cells in sheet.as_written():
            writer.write_table(pa.table([cells.whole(column) for column in sheet.columns], schema=schema))
    database.extend("row_items", run=run, n_before=n_before, criteria=criteria)


def keep_rows(database: Scratch, folder: Path) -> None:
    """Adds the noted tables to those in the folder. Call this once the questions have their ids."""
    noted = sorted(
        (int(path.name.partition(".")[0]), path) for path in database.folder.glob("*.rows.parquet")
    )
    for number, (run, path) in enumerate(noted, len(kept_tables(folder)) + 1):
        shutil.move(path, folder / f"{number:06}.rows.parquet")
        pq.write_table(database.table(step("named_rows"), run=run), folder / f"{number:06}.items.parquet")


def kept_tables(folder: Path) -> list[tuple[Path, Path]]:
    """The files of each table's rows and of their items, in the order of the imports."""
    return list(zip(*(sorted(folder.glob(f"*.{kind}.parquet")) for kind in ("rows", "items")), strict=True))
