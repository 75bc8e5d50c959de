"""Times the import of a large table beside DuckDB copying the same file to sorted JSONL.

Usage: python benchmarks/importing.py [--rows N] [SHAPE...]
"""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path

import duckdb
from measure import best_seconds, show_ratio

from panelaudit.importers.pipeline import import_collection
from panelaudit.importers.settings import Settings

N_ROWS = 3_000_000

_GOLD = "if(hash(q) % 3 = 0, 'fail', 'pass')"
_VERDICT = f"if(hash(q * 10 + {{0}}) % 5 = 0, if(hash(q + {{0}}) % 2 = 0, 'fail', 'pass'), {_GOLD})"
# Model by model, so that no question's rows are neighbours.
_LONG = "from (select range // ($n // 10) as m, range % ($n // 10) as q from range($n))"
_DESCRIBED = """
    'q' || q as question_id, 'Which town is the seat of district ' || q || ' in 1950?' as question,
    'topic ' || q % 40 as category, 'model-' || m as model, 50 + hash(q * 10 + m) % 500 / 10 as confidence,
    hash(q + m) % 3000 as latency_ms
"""
SHAPES = {
    "long": f"select 'q' || q as question_id, 'judge-' || m as model, {_VERDICT.format('m')} as answer,"
    f" {_GOLD} as gold {_LONG}",
    "wide": f"select 'q' || q as question_id, {_GOLD} as gold, "
    + ", ".join(f"{_VERDICT.format(m)} as judge_{m}" for m in range(3))
    + " from range($n) as questions (q)",
    # These two have no target. In the second, most of the time is the string rules' grading.
    "described": f"select {_DESCRIBED}, {_VERDICT.format('m')} as answer, {_GOLD} as gold {_LONG}",
    "open": f"""
        select {_DESCRIBED}, 'Town ' || hex(q) as gold,
            if(hash(q * 10 + m) % 3 = 0, 'Village ' || hex(q + m % 4), 'Town ' || hex(q)) as answer {_LONG}
    """,
}
_READERS = {"csv": "read_csv($path, all_varchar = true)", "parquet": "read_parquet($path)"}


def importing(scratch: Path) -> None:
    for shape in ("long", "wide"):
        compare(shape, N_ROWS, scratch)


def compare(shape: str, n_rows: int, scratch: Path) -> None:
    for suffix, reader in _READERS.items():
        table, copy, folder = scratch / f"{shape}.{suffix}", scratch / "copy.jsonl", scratch / "collection"
        with duckdb.connect() as connection:
            connection.execute(f"copy ({SHAPES[shape]}) to $path", {"n": n_rows, "path": str(table)})
            sql = f"copy (from {reader} order by all) to $copy"
            beside = best_seconds(
                partial(connection.execute, sql, {"path": str(table), "copy": str(copy)}), 2
            )
        ours = best_seconds(partial(import_collection, [table], folder, Settings()), 1)
        show_ratio(f"import of {n_rows:,} rows, {shape} {suffix} / copy to sorted JSONL", ours, beside, 15, 5)
        shutil.rmtree(folder)
        table.unlink()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=["long", "wide"], help=", ".join(SHAPES))
    parser.add_argument("--rows", type=int, default=N_ROWS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="panel-audit-bench-") as temporary:
        for name in options.shapes:
            compare(name, options.rows, Path(temporary))
