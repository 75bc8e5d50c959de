"""Tests the differences between systems, and between judges."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from panelaudit.inference.frames import TASK, ColumnArrays, groups, schema, to_arrow
from panelaudit.stats.differences import holm, two_sided_p
from panelaudit.stats.proportions import mcnemar_exact, paired_interval

_SIGNIFICANCE = 0.05
_FIGURES = "difference difference_low difference_high uncorrected_p_value p_value"


def compared_systems(differences: DuckDBPyRelation) -> pa.Table:
    def test(pairs: ColumnArrays) -> ColumnArrays:
        plain = two_sided_p(pairs["t"].astype(float), pairs["df"].astype(float))
        return {"uncorrected_p_value": plain, "p_value": holm(plain)}

    family = (*TASK, "panel", "outcome")
    names = " ".join((*family, "system_a", "system_b"))
    columns = schema(text=names, integer="n_shared_groups", double=_FIGURES, boolean="is_different")
    return _tested(differences, family, test, columns)


def compared_judges(contests: DuckDBPyRelation) -> pa.Table:
    def test(pairs: ColumnArrays) -> ColumnArrays:
        only_a, only_b = pairs["effective_only_a"], pairs["effective_only_b"]
        plain = np.nan_to_num(list(map(mcnemar_exact, only_a, only_b)), nan=1)
        low, high = paired_interval(only_a, only_b, pairs["effective_size"])
        # If only the best judge is compared with the others, it was still picked from all the pairs, so the
        # correction counts them all.
        corrected = holm(plain, pairs["n_possible_pairs"][0])
        return {
            "difference_low": low,
            "difference_high": high,
            "uncorrected_p_value": plain,
            "p_value": corrected,
        }

    columns = schema(
        text="collection task_class judge_a judge_b leading_model",
        integer="n_questions n_only_a_right n_only_b_right",
        double=_FIGURES,
        boolean="is_different is_panel_a is_panel_b",
    )
    return _tested(contests, TASK, test, columns)


def _tested(
    relation: DuckDBPyRelation,
    family: Sequence[str],
    test: Callable[[ColumnArrays], ColumnArrays],
    columns: pa.Schema,
) -> pa.Table:
    """The pairs with the columns that `test` gives for each family of them."""
    rows = []
    for key, pairs in groups(relation, family):
        pairs |= test(pairs)
        pairs["is_different"] = pairs["p_value"] < _SIGNIFICANCE
        values = zip(*map(np.ndarray.tolist, pairs.values()), strict=True)
        rows += [key._asdict() | dict(zip(pairs, row, strict=True)) for row in values]
    return to_arrow(rows, columns)
