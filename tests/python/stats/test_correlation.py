from itertools import combinations, permutations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from panelaudit.simulate import Model, Settings, Task, draw
from panelaudit.stats.correlation import bootstrap_phi
from panelaudit.stats.draws import Draws
from panelaudit.stats.labels import permute_labels
from panelaudit.stats.resampling import stream

BLOCS = np.array([0, 1, 0, 1, 2, 0, 1, 0, 1])


def errors(n_models, n_questions, **settings):
    truth = draw(Settings(n_models, [Task(n_questions, n_options=4)], **settings))["choice"]
    return (truth.is_graded & ~truth.is_correct).T, truth.is_graded.T


def difference(matrix, codes):
    pairs = [(a, b) for a, b in combinations(range(len(codes)), 2) if min(codes[a], codes[b]) >= 0]
    same = [matrix[pair] for pair in pairs if codes[pair[0]] == codes[pair[1]]]
    return np.nanmean(same) - np.nanmean([matrix[pair] for pair in pairs if codes[pair[0]] != codes[pair[1]]])


@pytest.mark.parametrize(
    ("n_models", "n_questions", "missing_rate", "uses_blocks"),
    [(4, 200, 0, False), (4, 300, 0, False), (4, 300, 0.2, False), (60, 4000, 0.05, True)],
)
def test_the_interval_of_phi_is_scipys(n_models, n_questions, missing_rate, uses_blocks):
    wrong, graded = errors(n_models, n_questions, missing_rate=missing_rate)
    ours = bootstrap_phi(wrong, graded, [], Draws(2000, 1))
    shared = wrong[-2:, graded[-2:].all(axis=0)].astype(float)
    theirs = stats.bootstrap(
        shared,
        lambda a, b, axis: stats.pearsonr(a, b, axis=axis).statistic,
        paired=True,
        method="percentile",
        n_resamples=2000,
        rng=1,
    )
    assert (ours.n_blocks is not None) == uses_blocks
    tolerance = 0.3 * theirs.standard_error
    assert (ours.low[-1], ours.high[-1]) == approx(tuple(theirs.confidence_interval), abs=tolerance)


def test_the_interval_of_a_label_difference_is_a_plain_bootstraps():
    wrong, graded = errors(5, 300)
    codes, rng = np.array([0, 0, 1, 1, -1]), stream(2)
    plain = [difference(np.corrcoef(wrong[:, rng.integers(300, size=300)]), codes) for _ in range(2000)]
    ours = bootstrap_phi(wrong, graded, [codes], Draws(2000, 2)).differences[0]["phi"]
    assert (ours.low, ours.high) == approx(np.quantile(plain, [0.025, 0.975]), abs=0.3 * np.std(plain))


def test_the_exact_label_test_against_brute_force():
    matrix = np.corrcoef(errors(7, 200)[0])
    matrix[0, 1] = matrix[1, 0] = np.nan
    codes = [2, 0, 1, 0, 1, 0, -1]
    differences = [difference(matrix, [*dealt, -1]) for dealt in set(permutations(codes[:-1]))]
    found = permute_labels(matrix, np.array(codes), 10, stream(1))
    assert found == (approx(np.mean(differences >= difference(matrix, codes) - 1e-12)), 60, True, 6)


def test_four_four_and_one_have_630_assignments():
    assert permute_labels(np.eye(9), BLOCS, 10, stream(1)) == (1, 630, True, 9)


def test_a_sampled_label_test_is_never_zero():
    codes = np.arange(40) % 2
    found = permute_labels((codes[:, None] == codes).astype(float), codes, 999, stream(1))
    assert (found.p_value, found.is_exact) == (0.001, False)


def label_p_value(seed, bloc_effect):
    # Dealt afresh each time, so that the label says nothing about accuracy.
    codes = stream(seed).permutation(BLOCS)
    models = [Model(f"m{n}", 0.4 + 0.04 * n, {"bloc": str(code)}) for n, code in enumerate(codes)]
    wrong, _ = errors(models, 600, seed=seed, bloc_effect=bloc_effect)
    return permute_labels(np.corrcoef(wrong), codes, 10, stream(seed)).p_value


def test_a_label_without_an_effect_is_seldom_found():
    n_rejected = sum(label_p_value(seed, 0) <= 0.05 for seed in range(300))
    assert stats.binomtest(n_rejected, 300, 0.05, alternative="greater").pvalue > 0.05


def test_a_planted_bloc_effect_is_found():
    assert all(label_p_value(seed, 0.5) <= 0.05 for seed in range(10))
