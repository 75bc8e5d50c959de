from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from panelaudit.simulate import Model, Settings, Task, draw
from panelaudit.stats.draws import Draws
from panelaudit.stats.lift_nulls import (
    Panel,
    base_rate_null,
    bivariate_null,
    permutation_null,
    replicated_per_question,
    summarise,
)
from panelaudit.stats.resampling import stream
from panelaudit.stats.selection import redraw, selection_draws

TRIO = np.arange(3)


@pytest.mark.parametrize(
    ("k", "n", "p"), [(4, 60, 0.2), (0, 0, 0.5), (3, 3, 1), (0, 9, 0), (9, 10**6, 1e-5), (49_900, 10**5, 0.5)]
)
def test_the_base_rate_null_is_the_binomial(k, n, p):
    assert base_rate_null(k, n, p) == approx(
        (n * p, *stats.binom.ppf([0.025, 0.975], n, p), stats.binom.cdf(k, n, p))
    )


def test_the_permutation_null_against_every_permutation():
    replicated, correct = stream(1).random((2, 3, 6)) < 0.5
    counts = np.array([(replicated & correct[:, order]).sum() for order in permutations(range(6))])
    null = permutation_null(correct, [Panel(TRIO, replicated, {})], np.ones((1, 6), bool), Draws(20_000, 1))
    assert null.expected == approx(counts.mean(), rel=0.01)
    assert null.p_value == approx(np.mean(counts <= counts[0]), abs=0.01)


@pytest.mark.parametrize(
    ("n_members", "n_questions"),
    [(1, 1300), (5, 500), (3, 100)],
    ids=["random tables", "rotations", "shared"],
)
def test_the_short_cuts_draw_as_plain_shuffles_do(n_members, n_questions):
    rng = stream(2)
    replicated, correct = rng.random((2, n_members, n_questions)) < 0.4
    counts = np.array([(replicated & rng.permutation(correct, axis=1)).sum() for _ in range(4000)])
    plain = summarise((replicated & correct).sum(), counts)
    panel = Panel(np.arange(n_members), replicated, {})
    null = permutation_null(correct, [panel], np.ones((1, n_questions), bool), Draws(4000, 2))
    assert null[:3] == approx(plain[:3], abs=1.1)
    assert null.p_value == approx(plain.p_value, abs=0.03)


def test_a_question_changes_places_only_with_those_of_the_same_panels():
    # The first panel is right on all its questions, and the second wrong on all of its own.
    strata = np.array([[True] * 4 + [False] * 4, [False] * 4 + [True] * 4])
    correct = np.tile(strata[0], (3, 1))
    panels = [Panel(TRIO, np.tile(inside, (3, 1)), {}) for inside in strata]
    assert permutation_null(correct, panels, strata, Draws(200, 1)) == (12, 12, 12, 1)


def test_blocks_of_one_size_are_shuffled_independently():
    # Twenty panels of two questions, each with one hit or none. Seven have theirs.
    strata = np.eye(20, dtype=bool).repeat(2, axis=1)
    replicated = np.tile([[True, False]], 20)
    correct = replicated ^ (np.arange(40) >= 14)
    panels = [Panel(np.arange(1), replicated, {})] * 20
    p_values = [permutation_null(correct, panels, strata, Draws(2000, seed)).p_value for seed in range(40)]
    assert np.mean(p_values) == approx(stats.binom.cdf(7, 20, 0.5), abs=0.01)
    assert np.std(p_values) < 0.02


def test_the_bivariate_null_takes_each_quintile_on_its_own():
    correct = np.array([[1, 1, 1, 0, 1, 0, 1], [1, 1, 1, 1, 0, 0, 1]], bool)
    quintiles, independent = np.array([5, 5, 2, 2, 2, 2, 0]), np.zeros((2, 2))
    assert bivariate_null(correct, np.arange(2), quintiles, independent) == approx([0, 2, 0, 0, 4])


def test_the_bivariate_null_is_exact_where_only_pairs_depend():
    # Two members share a 2 x 2 table, and the third is independent of both.
    table = {(1, 1): 0.3, (1, 0): 0.1, (0, 1): 0.2, (0, 0): 0.4}
    expected = sum(
        share * (0.6 if c else 0.4) * (a + b + c) * (a + b + c > 1)
        for (a, b), share in table.items()
        for c in (0, 1)
    )
    phi = np.full((3, 3), np.nan)
    phi[0, 1] = phi[1, 0] = (0.3 - 0.4 * 0.5) / np.sqrt(0.4 * 0.6 * 0.5 * 0.5)
    assert replicated_per_question(np.array([0.4, 0.5, 0.6]), phi) == approx(expected)


def test_the_bivariate_null_is_clipped_to_what_is_possible():
    assert replicated_per_question(np.array([0.5, 0.01]), np.full((2, 2), 0.9)) == approx(0.02)
    assert replicated_per_question(np.array([1.0, 0.0]), np.full((2, 2), 0.9)) == 0


def test_redrawing_is_uniform_over_the_matrices_with_the_same_margins():
    correct = np.array([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0]], bool)
    graded = np.ones((4, 4), bool)
    graded[3, 3] = False
    rows = [[row for row in product((0, 1), repeat=4) if sum(row) == total] for total in correct.sum(axis=1)]
    matrices = (np.array(matrix, bool) for matrix in product(*rows))
    possible = {m.tobytes() for m in matrices if (m.sum(0) == correct.sum(0)).all() and not m[3, 3]}
    every_fifth = np.concatenate(list(redraw(correct, graded, 12_000, stream(1)))[4::5])
    seen = Counter(matrix.tobytes() for matrix in every_fifth)
    assert set(seen) == possible
    assert stats.chisquare(list(seen.values())).pvalue > 0.001


def selection_p_values(seed, twin_of=None, n_questions=400):
    """For the weakest trio of twelve models: the population's quintiles, then leave-panel-out's."""
    models = [Model(f"m{n}", 0.15 + 0.03 * n, twin_of=twin_of if n == 1 else None) for n in range(12)]
    truth = draw(Settings(models, [Task(n_questions, n_options=4)], seed=seed, difficulty_sd=2))["choice"]
    correct = truth.is_correct.T
    quintiles = np.argsort(np.argsort(correct.sum(axis=0), kind="stable")) * 5 // n_questions + 1
    panel = Panel(TRIO, correct[:3], {"population": quintiles, "leave_panel_out": quintiles})
    ladders = [(panel, "population"), (panel, "leave_panel_out")]
    drawn = selection_draws(correct, truth.is_graded.T, ladders, 100, stream(seed))
    p_values = [
        summarise(drawn.observed[row], drawn.draws[:, *row], is_two_sided=True).p_value
        for row in np.ndindex(2, 5)
    ]
    return drawn.observed[0, 0], np.reshape(p_values, (2, 5))


@pytest.fixture(scope="module")
def independent_runs():
    zeros, p_values = zip(*map(selection_p_values, range(60)), strict=True)
    return np.array(zeros), np.array(p_values)


def test_the_selection_null_is_not_surprised_by_the_populations_zero(independent_runs):
    hardest_counts, p_values = independent_runs
    assert not hardest_counts.any()
    assert p_values[:, 0, 0].min() > 0.05


def test_the_selection_null_seldom_rejects_independent_models(independent_runs):
    assert np.mean(independent_runs[1] <= 0.05) <= 0.05


def test_the_selection_null_finds_twins():
    assert all(selection_p_values(seed, "m0", 2000)[1].min() <= 0.05 for seed in range(5))
