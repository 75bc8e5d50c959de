"""The bootstrap of the scorecard: over groups, and over the questions that are in none."""

from collections import defaultdict
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
from duckdb import DuckDBPyRelation
from scipy import sparse
from threadpoolctl import threadpool_limits

from panelaudit.inference.frames import TASK, ColumnArrays, groups
from panelaudit.stats.judges import label_figures, score_figures
from panelaudit.stats.resampling import Floats, batches, order_statistics, resample_counts, stream

JUDGE = (*TASK, "judge", "is_panel")
FIGURES = ("accuracy", "balanced_accuracy", "kappa", "mean_offset", "mean_distance", "spearman")

# With fewer, resampling shows little of how the figure varies.
_MIN_UNITS = 5
_NUMBERED = (
    "coalesce(group_id, '') as group_id, scale is not null as is_scale, is_correct, n,"
    " coalesce(score, rules.option_place(said), 0) as said,"
    " coalesce(gold_score, rules.option_place(gold)) as gold, weight::double as weight"
)


def judge_intervals(cells: DuckDBPyRelation, settings: SimpleNamespace) -> dict[Any, dict[str, float]]:
    """For each judge of `int_judge_cells`, the ends of each figure's interval."""
    intervals: dict[Any, dict[str, float]] = {}
    with threadpool_limits(1, "blas"):
        for judge, rows in groups(cells.select(f"{', '.join(JUDGE)}, {_NUMBERED}"), JUDGE):
            rng = stream(settings.seed, "judge_quality", judge.collection, judge.task_class)
            drawn = defaultdict(list)
            for figures in _draws(rows, settings.n_bootstrap, rng):
                for name, values in figures.items():
                    drawn[name].append(values)
            intervals[judge] = {
                f"{name}_{end}": float(value)
                for name, values in drawn.items()
                for end, value in zip(("low", "high"), order_statistics(np.concatenate(values)), strict=True)
            }
    return intervals


def _draws(rows: ColumnArrays, n_draws: int, rng: np.random.Generator) -> Iterator[dict[str, Floats]]:
    cells, cell_of = np.unique([rows["said"], rows["gold"], rows["is_correct"]], axis=1, return_inverse=True)
    said, gold, is_correct = cells
    # The unit that is resampled is a whole group, or a single question if it has no group.
    is_alone = rows["group_id"] == ""
    unit_of = np.cumsum(is_alone | (rows["group_id"] != np.roll(rows["group_id"], 1)))
    unit_of -= unit_of[0]
    n_alike = np.ones(unit_of[-1] + 1, np.int64)
    n_alike[unit_of[is_alone]] = rows["n"][is_alone]
    unit_weights = rows["weight"] * np.where(is_alone, 1, rows["n"])
    units = sparse.csr_array((unit_weights, (unit_of, cell_of.ravel())))
    if n_alike.sum() < _MIN_UNITS:
        return
    for size in batches(n_draws, 8 * max(units.shape)):
        weights = resample_counts(n_alike, size, rng) @ units
        if rows["is_scale"][0]:
            yield score_figures(weights, said, gold, is_correct == 1)
        else:
            yield label_figures(weights, said.astype(int), gold.astype(int), is_correct == 1)
