"""The rows of `int_correlation_draws`."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from duckdb import DuckDBPyRelation

from panelaudit.inference.bits import Grades, grades_by_task
from panelaudit.inference.frames import TASK, ColumnArrays, groups, records
from panelaudit.stats.correlation import METRICS, bootstrap_phi
from panelaudit.stats.draws import Draws
from panelaudit.stats.labels import permute_labels
from panelaudit.stats.resampling import Counts, Floats, stream

_SCOPE = (*TASK, "scope")


def correlation_rows(
    pairs: DuckDBPyRelation,
    model_bits: DuckDBPyRelation,
    differences: DuckDBPyRelation,
    labels: DuckDBPyRelation,
    settings: Any,
) -> Iterator[dict[str, Any]]:
    grades = dict(grades_by_task(model_bits))
    values = {(row["collection"], row["label"], row["model"]): row["value"] for row in records(labels)}
    tested = defaultdict(list)
    for *scope, label in differences.select(*_SCOPE, "label").distinct().order("all").fetchall():
        tested[tuple(scope)].append(label)

    for scope, found in groups(pairs.select(*_SCOPE, "model_a", "model_b", *METRICS), _SCOPE):
        task = grades.get(scope[:2])
        models = sorted({*found["model_a"], *found["model_b"]} & set(task.rows if task else ()))
        if task and len(models) > 1:
            codes = {
                label: _codes([values.get((scope.collection, label, model)) for model in models])
                for label in tested[scope]
            }
            yield from _scope_rows(scope, models, task, found, codes, settings)


def pair_matrix(models: list[str], pairs: ColumnArrays, metric: str) -> Floats:
    """A metric as a symmetric matrix, NaN where it is undefined."""
    rows = {model: row for row, model in enumerate(models)}
    matrix = np.full((len(models), len(models)), np.nan)
    for a, b, value in zip(pairs["model_a"], pairs["model_b"], pairs[metric], strict=True):
        if a in rows and b in rows:
            matrix[rows[a], rows[b]] = matrix[rows[b], rows[a]] = value
    return matrix


def _codes(values: list[str | None]) -> Counts:
    known = {value: code for code, value in enumerate(sorted(set(filter(None, values))))}
    return np.array([known[value] if value else -1 for value in values])


def _scope_rows(
    scope: Any, models: list[str], task: Grades, pairs: ColumnArrays, codes: dict[str, Counts], settings: Any
) -> Iterator[dict[str, Any]]:
    rows = [task.rows[model] for model in models]
    graded, correct = task.graded[rows], task.correct[rows]
    kept = graded.any(axis=0) if scope.scope == "pairwise" else graded.all(axis=0)
    graded, correct = graded[:, kept], correct[:, kept]
    draws = Draws(settings.n_bootstrap, settings.seed, "phi", *scope)
    drawn = bootstrap_phi(graded & ~correct, graded, list(codes.values()), draws)

    shared = scope._asdict() | {"n_blocks": drawn.n_blocks}
    for (a, b), low, high in zip(
        combinations(models, 2), drawn.low.tolist(), drawn.high.tolist(), strict=True
    ):
        yield shared | {"model_a": a, "model_b": b, "low": low, "high": high}

    for metric in METRICS if codes else ():
        matrix = pair_matrix(models, pairs, metric)
        for (label, labelled), intervals in zip(codes.items(), drawn.differences, strict=True):
            rng = stream(settings.seed, "label", *scope, label, metric)
            test = permute_labels(matrix, labelled, settings.n_permutations, rng)
            yield shared | {"label": label, "metric": metric} | intervals[metric]._asdict() | test._asdict()
