import numpy as np
import pytest
from pytest import approx
from scipy import stats

from panelaudit.stats.draws import Draws
from panelaudit.stats.lift import bootstrap_lift, flip_grades
from panelaudit.stats.resampling import percentile_interval, stream

# A trio's questions: n_replicated, k_replicated, n_unreplicated, k_unreplicated, and the true share of each.
PATTERNS = np.array([[3, 3, 0, 0], [2, 2, 1, 0], [0, 0, 3, 1], [2, 0, 1, 1], [3, 0, 0, 0], [0, 0, 3, 0]]).T
SHARES = np.array([0.2, 0.2, 0.2, 0.1, 0.1, 0.2])


def lift(n_replicated, k_replicated, n_unreplicated, k_unreplicated, axis=-1):
    return (k_replicated.sum(axis) / n_replicated.sum(axis)) / (
        k_unreplicated.sum(axis) / n_unreplicated.sum(axis)
    )


@pytest.mark.parametrize("n_questions", [40, 600], ids=["shared draws", "multinomial"])
def test_the_interval_is_scipys(n_questions):
    counts = (SHARES * n_questions).astype(int)
    questions = np.repeat(PATTERNS, counts, axis=1)
    theirs = stats.bootstrap(questions, lift, paired=True, method="percentile", n_resamples=10_000, rng=1)
    ours = bootstrap_lift(PATTERNS, counts, Draws(10_000, 1))
    assert (ours.low, ours.high) == approx(tuple(theirs.confidence_interval), rel=0.03)


@pytest.mark.parametrize("size", [200, 300], ids=["shared draws", "own draws"])
def test_the_interval_covers_the_true_lift_95_times_in_100(size):
    rng, truth = stream(1), lift(*(PATTERNS * SHARES))
    intervals = [
        bootstrap_lift(PATTERNS, rng.multinomial(size, SHARES), Draws(2000, 1, n)) for n in range(600)
    ]
    assert 0.925 <= np.mean([low <= truth <= high for low, high, _ in intervals]) <= 0.975


def test_a_zero_denominator_is_infinite_and_an_undefined_draw_is_dropped():
    assert bootstrap_lift(PATTERNS[:, 1:3], np.array([30, 1]), Draws(2000, 1)).high == np.inf
    # One draw in four holds no replicated answer, and one in four no unreplicated one.
    assert bootstrap_lift(PATTERNS[:, [0, 2]], np.array([1, 1]), Draws(2000, 1)).n_dropped == approx(
        1000, abs=70
    )


def test_the_ends_are_order_statistics():
    assert percentile_interval(np.r_[np.arange(1.0, 2001), np.nan]) == (50, 1951, 1)
    assert np.isnan(percentile_interval(np.array([np.nan])).low)


@pytest.mark.parametrize("counts", [[1, 2, 3], [255], [254, 1], [2] * 200, [100, 200, 300]])
def test_a_draw_is_as_large_as_the_sample(counts):
    drawn = np.vstack(list(Draws(2000, 1).resamples(np.array(counts))))
    assert set(drawn.sum(axis=1)) == {sum(counts)}
    assert drawn.mean(axis=0) == approx(counts, rel=0.06)


def test_a_stream_depends_on_the_seed_and_the_key():
    firsts = [stream(*key).random() for key in [(1, "a", "b"), (1, "a", "b"), (2, "a", "b"), (1, "ab", "")]]
    assert firsts[0] == firsts[1] and len(set(firsts)) == 3


def test_flipped_grades_are_binomial():
    # 342 wrong replicated answers can turn right, and 89 right unreplicated ones wrong.
    changes = np.array([1, 0]), np.array([0, -1])
    found = flip_grades([342, 0, 2286, 89], changes, np.array([342, 89]), 0.1, 4000, stream(1))
    quantiles = stats.binom.ppf([0.5, 0.025, 0.975], 342, 0.1)
    assert (found.k_replicated_median, found.k_replicated_low, found.k_replicated_high) == approx(
        quantiles, abs=1
    )
    assert found.lift_median == approx(0.1 / (0.9 * 89 / 2286), rel=0.02)
