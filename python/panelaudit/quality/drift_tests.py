"""Carries the counts of int_drift_tests to the permutation tests."""

import math
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa

from panelaudit.quality.findings import DriftTest
from panelaudit.quality.sides import Sides
from panelaudit.stats.drift import METRICS, N_COUNTS, Comparison, find_shifts, n_draws_for
from panelaudit.stats.resampling import Floats, stream

_SIDES = ("baseline", "checked")


def run_tests(sides: Sides, alpha: float, seed: int) -> list[DriftTest]:
    """Tests every figure that is defined in both collections."""
    sides.store("int_drift_units", "int_drift_panel_questions", "int_drift_seats", "int_drift_pairs")
    sides.store("int_drift_labelled_counts", "int_drift_answer_counts")
    table = sides.table("int_drift_tests")
    counted = sides.connection.sql(
        "select task_class, needs_labels, is_paired, side, max(unit) + 1 from int_drift_units group by all"
    )
    n_units = {row[:-1]: row[-1] for row in counted.fetchall()}
    subjects = table.drop_columns(list(_SIDES)).to_pylist()
    comparisons, start = [], 0
    for (task_class, is_paired, metric), group in groupby(
        subjects, itemgetter("task_class", "is_paired", "metric")
    ):
        part = table.slice(start, len(list(group)))
        start += part.num_rows
        units = (task_class, METRICS[metric].needs_labels, is_paired)
        baseline, current = (_dense(part[side], n_units[*units, side]) for side in _SIDES)
        rng = stream(seed, "drift", task_class, is_paired)
        comparisons.append((Comparison(metric, baseline, current, is_paired), rng))

    shifts = find_shifts(comparisons, n_draws_for(alpha))
    results = (
        result
        for (comparison, _), found in zip(comparisons, shifts, strict=True)
        for result in zip(
            comparison.baseline[0].sum(axis=-1), comparison.current[0].sum(axis=-1), *found, strict=True
        )
    )
    return [
        DriftTest(
            **subject,
            n_baseline=int(n_baseline),
            n_current=int(n_current),
            baseline=_finite(baseline_figure),
            current=_finite(current_figure),
            z=round(float(z), 4) + 0.0,
            p_adjusted=round(float(p), 8),
            is_significant=round(float(p), 8) <= alpha,
        )
        for subject, (n_baseline, n_current, baseline_figure, current_figure, z, p) in zip(
            subjects, results, strict=True
        )
        if not math.isnan(p)
    ]


def _dense(lists: pa.ChunkedArray, n_units: int) -> Floats:
    counts = np.zeros((N_COUNTS, len(lists), n_units), np.float32)
    for test, numbers in enumerate(lists):
        rows = numbers.values.to_numpy().reshape(-1, 1 + N_COUNTS)
        counts[:, test, rows[:, 0]] = rows[:, 1:].T
    return counts


def _finite(figure: float) -> float | None:
    return float(figure) if math.isfinite(figure) else None
