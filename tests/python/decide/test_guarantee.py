import random
from dataclasses import replace
from statistics import mean

import duckdb
import numpy as np
import pytest
from scipy import stats

from panelaudit.decide.calibration import Calibration
from panelaudit.decide.examples import Labelled
from panelaudit.decide.labelled import Selection, read_warehouse
from panelaudit.errors import DataError
from panelaudit.simulate import Task
from panelaudit.stats import risk_control
from support.routing import coverage_and_error, simulated_examples

pytestmark = pytest.mark.slow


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
    _, second = honest._parts()
    ids = {each.ballot.case.question_id for each in second}
    flattered = calibration(
        replace(e, is_right=e.is_right or e.ballot.case.question_id in ids) for e in population
    )
    assert flattered._fitted[:2] == honest._fitted[:2]
    assert flattered._fitted.steps[-1].error == 0 < honest._fitted.steps[-1].error


def test_small_and_one_sided_calibrations(population):
    assert calibration(population[:30]).policy(0.1) is None
    assert not any(calibration(replace(each, is_right=False) for each in population[:300]).curve())
    flawless = calibration(replace(each, is_right=True) for each in population[:300]).policy(0.1)
    n_agreed = sum(each.ballot.votes >= 2 for each in population)
    assert coverage_and_error(flawless, population)[0] == pytest.approx(n_agreed / len(population), abs=0.02)
    with pytest.raises(DataError, match="no error level can be met"):
        calibration([])


def step(wrong, unseen_rate=0):
    return risk_control.Step(0, len(wrong), len(wrong), sum(wrong), mean(wrong), len(wrong), unseen_rate)


def test_a_target_just_out_of_reach_is_passed_at_most_one_time_in_twenty():
    """The worst case: scores that say nothing, and an error just above the target at every threshold."""
    rng = np.random.default_rng(1)
    n_passed = 0
    for _ in range(2000):
        wrong = (rng.random(400) < 0.101).tolist()
        n_passed += risk_control.last_safe((step(wrong[:n]) for n in (200, 300, 400)), 0.1, 0.05) is not None
    assert 20 < n_passed <= 100


def test_the_bound_is_the_exact_binomial_one():
    def passes(n_wrong, n, unseen_rate=0):
        return bool(
            risk_control.last_safe([step([1] * n_wrong + [0] * (n - n_wrong), unseen_rate)], 0.1, 0.05)
        )

    assert (passes(0, 28), passes(0, 29), risk_control.fewest_to_certify(0.1, 0.05)) == (False, True, 29)
    assert [passes(k, 200) for k in range(20)] == [stats.binom.cdf(k, 200, 0.1) <= 0.05 for k in range(20)]
    assert not passes(0, 29, 0.01) and not passes(0, 10_000, 0.1)


def test_the_votes_alone_are_tested_on_every_label(population):
    unanimous = [replace(each, is_right=True) for each in population if each.ballot.votes == 3]
    assert calibration(unanimous[:30]).policy(0.1) is None
    policy = calibration(unanimous[:31]).policy(0.1)
    assert (policy.calibration.n_certified, policy.scope.required_confidences) == (31, [])
    # No label speaks for two votes.
    assert policy.min_votes == 3


def test_a_group_is_never_split(population):
    grouped = [replace(each, group_id=str(n % 50)) for n, each in enumerate(population)]
    first, second = ({each.group_id for each in part} for part in calibration(grouped)._parts())
    assert first.isdisjoint(second) and 15 <= len(first) <= 20


@pytest.mark.parametrize(("panel", "max_error", "least"), [("us", 0.05, 20), ("us-local", 0.1, 29)])
def test_two_hundred_real_labels_often_give_a_policy(shared_warehouse, panel, max_error, least):
    with duckdb.connect(shared_warehouse, read_only=True) as warehouse:
        labelled, _ = read_warehouse(warehouse, Selection(panel), "ikp16")
    examples = sorted(labelled.examples, key=lambda each: each.ballot.case.question_id)
    samples = (random.Random(draw).sample(examples, 200) for draw in range(50))
    policies = [Calibration(replace(labelled, examples=sample)).policy(max_error) for sample in samples]
    assert sum(policy is not None for policy in policies) >= least
    assert sum(coverage_and_error(policy, examples)[1] > max_error for policy in policies) <= 1


@pytest.mark.parametrize(
    ("scouts", "least"), [([], 0.4), (["gemini-1.5-flash-002", "jamba-1.5-large"], 0.52)]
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
