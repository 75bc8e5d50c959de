import numpy as np
import pytest
from scipy.stats import fisher_exact

from panelaudit.stats.drift import N_COUNTS, Comparison, find_shifts, n_draws_for
from panelaudit.stats.proportions import mcnemar_exact
from panelaudit.stats.resampling import stream


def accuracy(is_correct, is_graded=True):
    """Counts from models × questions."""
    is_correct = np.atleast_2d(is_correct)
    counts = np.zeros((N_COUNTS, *is_correct.shape), np.float32)
    counts[0], counts[1] = is_graded, is_correct & is_graded
    return counts


def first(k, n):
    return np.arange(n) < k


def p_values(baseline, current, is_paired, n_draws=20_000, seed=1):
    comparison = Comparison("accuracy", baseline, current, is_paired)
    return find_shifts([(comparison, stream(seed))], n_draws)[0].p_adjusted


def test_one_paired_accuracy_is_mcnemars_test():
    baseline, current = first(50, 100), np.roll(first(42, 100), 12)  # 12 lost, 4 gained
    assert p_values(accuracy(baseline), accuracy(current), True) == pytest.approx(
        mcnemar_exact(12, 4), abs=0.006
    )


def test_one_unpaired_accuracy_is_fishers_test():
    expected = fisher_exact([[40, 20], [29, 31]]).pvalue
    assert p_values(accuracy(first(40, 60)), accuracy(first(29, 60)), False) == pytest.approx(
        expected, abs=0.006
    )


def test_copies_of_one_test_cost_nothing():
    baseline, current = first(40, 60), first(29, 60)
    copies = (accuracy(np.tile(side, (30, 1))) for side in (baseline, current))
    assert set(p_values(*copies, False, 2000)) == set(
        p_values(accuracy(baseline), accuracy(current), False, 2000)
    )


@pytest.mark.parametrize(("is_paired", "graded_rate"), [(True, 1), (False, 1), (False, 0.2)])
def test_unchanged_models_are_flagged_at_the_stated_rate(is_paired, graded_rate):
    rng, n_runs, n_flagged = stream(2), 250, 0
    for run in range(n_runs):
        ease = rng.random((2, 1, 120))
        baseline, current = rng.random((2, 10, 120)) < (ease[0] if is_paired else ease)
        is_graded = rng.random((10, 120)) < graded_rate
        n_flagged += (
            p_values(accuracy(baseline), accuracy(current, is_graded), is_paired, 199, run).min() <= 0.1
        )
    assert 0.04 < n_flagged / n_runs < 0.15


def test_an_undefined_figure_is_not_tested():
    always_right = np.zeros((N_COUNTS, 1, 30), np.float32)
    always_right[0] = 1
    (shifts,) = find_shifts([(Comparison("phi", always_right, always_right, True), stream(1))], 100)
    assert np.isnan(shifts.p_adjusted).all()


@pytest.mark.parametrize("alpha", [0.001, 0.01, 0.5])
def test_the_draws_can_reach_any_allowed_alpha(alpha):
    assert 4 / (1 + n_draws_for(alpha)) < alpha / 10
