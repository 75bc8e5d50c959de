import numpy as np
import pytest
from pytest import approx
from scipy import stats

from panelaudit.simulate import Settings, Task, draw
from panelaudit.simulate.mechanism import ARMS
from panelaudit.stats.proportions import (
    bootstrap_difference,
    bootstrap_paired_difference,
    mcnemar_asymptotic,
    mcnemar_exact,
    same_mix_p,
)
from panelaudit.stats.resampling import stream


@pytest.mark.parametrize("discordant", [(104, 70), (0, 5), (3, 3), (1, 0)])
def test_mcnemar_is_scipys(discordant):
    assert mcnemar_exact(*discordant) == approx(stats.binomtest(discordant[0], sum(discordant)).pvalue)
    assert mcnemar_asymptotic(*discordant) == approx(stats.chisquare(discordant).pvalue)


def test_the_papers_second_mcnemar_figure():
    assert round(mcnemar_exact(94, 60), 6) == 0.007628


def conformity_p_value(seed, **rates):
    truth = draw(Settings(5, [Task(200, n_options=4)], seed=seed, exposure_rate=1, **rates))["choice"]
    arms = [ARMS.index("direct"), ARMS.index("reverse")]
    shown, second = truth.shown[..., arms], truth.second_answer[..., arms]
    direct, reverse = (second == shown)[(truth.answer[..., None] != shown).all(axis=-1)].T
    return mcnemar_exact(np.sum(direct & ~reverse), np.sum(reverse & ~direct))


def test_mcnemar_on_simulated_conformity():
    assert np.mean([conformity_p_value(seed) <= 0.05 for seed in range(200)]) <= 0.06
    assert all(conformity_p_value(seed, flip_rate=0.5, reverse_flip_rate=0.2) <= 0.05 for seed in range(10))


def test_the_mix_test_is_scipys():
    expected = stats.chi2_contingency([[10, 40, 50], [200, 300, 500]]).pvalue
    assert same_mix_p([10, 0, 40, 50], [200, 0, 300, 500]) == approx(expected)
    assert np.isnan(same_mix_p([10, 40], [0, 0]))


@pytest.mark.parametrize("is_paired", [False, True])
def test_the_interval_of_a_difference_is_scipys(is_paired):
    first, second = np.repeat([[1, 0, 1, 0], [0, 1, 1, 0]], [60, 20, 70, 350], axis=1)
    theirs = stats.bootstrap(
        (first, second),
        lambda a, b, axis: a.mean(axis) - b.mean(axis),
        paired=is_paired,
        method="percentile",
        rng=1,
    )
    if is_paired:
        ours = bootstrap_paired_difference(60, 20, 500, 10_000, stream(1))
    else:
        ours = bootstrap_difference(130, 500, 90, 500, 10_000, stream(1))
    assert (ours.low, ours.high) == approx(tuple(theirs.confidence_interval), abs=0.003)
