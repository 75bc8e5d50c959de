"""Corrupts 3% of each collection's gold, and counts how much of it `suspect_gold` puts at the top.

Usage: python benchmarks/suspect_gold.py COLLECTION...
"""

import sys
import tempfile
from pathlib import Path

import duckdb

from panelaudit.collection.layout import MANIFEST
from panelaudit.warehouse.runner import temporary_warehouse

sys.path.append(str(Path(__file__).parents[1] / "tests" / "python"))
from support.corruption import corrupt, n_found, rankings

SEED = 3


def main(sources: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        planted = {}
        for source in sources:
            for kind in ("random", "plausible"):
                name = f"{source.name}, {kind}"
                planted[name] = corrupt(source, Path(folder) / name, seed=SEED, plausible=kind == "plausible")
        with temporary_warehouse(Path(folder), ["suspect_gold"]) as path, duckdb.connect(path) as connection:
            print("With k corrupted: precision in the top k / recall in the top 3k")
            for name, corrupted in planted.items():
                k = len(corrupted)
                figures = (
                    f"{by} " + " / ".join(f"{n_found(ranking, corrupted, top) / k:.0%}" for top in (k, 3 * k))
                    for by, ranking in rankings(connection, name).items()
                )
                print(f"{name}: k {k}", *figures, sep=" | ")


if __name__ == "__main__":
    folders = [Path(argument) for argument in sys.argv[1:]]
    if not folders or not all((folder / MANIFEST).is_file() for folder in folders):
        sys.exit(__doc__)
    main(folders)
