import random
from dataclasses import replace
from statistics import mean

import duckdb
import numpy as np
import pytest

from panelaudit.decide.calibration import Calibration, Labelled
from panelaudit.decide.labelled import Selection, read_warehouse
from panelaudit.errors import DataError
from panelaudit.simulate import Task
from panelaudit.stats import risk_control
from support.routing import coverage_and_error, simulated_examples


def calibration(examples, seed=1):
    return Calibration(Labelled("simulated", "any", "all", list(examples)), seed)


@pytest.fixture(scope="module", params=[4, None], ids=["choice", "open"])
def population(request, tmp_path_factory):
    return simulated_examples(
        tmp_path_factory.mktemp("simulated") / "c", Task(2000, request.param, name="any")
    )


def test_the_true_error_is_within_the_bound(population):
    samples = (random.Random(draw).sample(population, 500) for draw in range(30))
    results = [
        coverage_and_error(calibration(sample, seed).policy(0.1), population)
        for seed, sample in enumerate(samples)
    ]
    assert mean(not each.is_right for each in population if each.ballot.votes > 1) > 0.15
    assert sum(error > 0.1 for _, error in results) <= 2
    assert mean(coverage for coverage, _ in results) > 0.3


def test_the_order_of_the_questions_changes_nothing(population):
    assert calibration(population).policy(0.1) == calibration(population[::-1]).policy(0.1)


def test_the_second_parts_labels_choose_only_the_threshold(population):
    honest = calibration(population)
    second = sorted(population, key=honest._place)[honest.policy(0.1).calibration.n_fitted :]
    ids = {each.ballot.case.question_id for each in second}
    flattered = calibration(
        replace(e, is_right=e.is_right or e.ballot.case.question_id in ids) for e in population
    )
    assert (flattered.policy(0.1).score, flattered.policy(0.1).scope) == (
        honest.policy(0.1).score,
        honest.policy(0.1).scope,
    )
    assert flattered.policy(0.1).threshold < honest.policy(0.1).threshold


def test_small_and_one_sided_calibrations(population):
    assert calibration(population[:30]).policy(0.1) is None
    assert calibration(replace(each, is_right=False) for each in population[:300]).curve() == []
    assert calibration(replace(each, is_right=True) for each in population[:300]).policy(0.1).threshold == 0
    with pytest.raises(DataError, match="no error level can be met"):
        calibration([])


def test_a_target_just_out_of_reach_is_passed_at_most_one_time_in_twenty():
    """The worst case: tied scores that say nothing, and an error just above the target at every threshold."""
    rng = np.random.default_rng(1)
    n_passed = 0
    for _ in range(2000):
        fitted, tested = (rng.choice([0.8, 0.9, 0.93, 0.97], size) for size in (200, 400))
        order = risk_control.testing_order(fitted, 2, 0.1)
        n_passed += (
            risk_control.lowest_safe_threshold(order, tested, rng.random(400) < 0.101, 0.1) is not None
        )
    assert 20 < n_passed <= 100


def test_the_bound_is_the_exact_binomial_one():
    def threshold(n):
        return risk_control.lowest_safe_threshold(np.zeros(1), np.ones(n), np.zeros(n, bool), 0.1)

    assert (threshold(28), threshold(29), risk_control.fewest_to_certify(0.1)) == (None, 0, 29)


@pytest.mark.parametrize(
    ("scouts", "least"), [([], 0.35), (["gemini-1.5-flash-002", "jamba-1.5-large"], 0.52)]
)
def test_coverage_on_unseen_halves_of_real_answers(shared_warehouse, scouts, least):
    with duckdb.connect(shared_warehouse, read_only=True) as warehouse:
        labelled, _ = read_warehouse(warehouse, Selection("us", scouts), "mmlu-pro")
    examples = sorted(labelled.examples, key=lambda each: each.ballot.case.question_id)
    half, results = len(examples) // 2, []
    for split in range(20):
        shuffled = random.Random(split).sample(examples, len(examples))
        policy = Calibration(replace(labelled, examples=shuffled[:half])).policy(0.1)
        results.append(coverage_and_error(policy, shuffled[half:]))
    assert mean(coverage for coverage, _ in results) >= least
    assert sum(error > 0.1 for _, error in results) <= 1
