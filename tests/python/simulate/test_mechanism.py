"""Other tests lean on the simulator's truth, so each setting is checked against what it promises."""

import numpy as np
import pytest

from panelaudit.errors import UsageError
from panelaudit.simulate import Model, Outcome, Panel, Settings, Task, draw
from panelaudit.simulate.mechanism import ARMS, NO_ANSWER

N = 40_000


def choice(**settings):
    return draw(Settings(tasks=[Task(N, n_options=4)], **settings))["choice"]


def residual_correlation(truth):
    return np.corrcoef((truth.is_correct - truth.p_correct).T)


def test_models_reach_their_accuracies_and_are_independent_given_difficulty():
    truth = choice(models=5)
    assert truth.is_correct.mean(axis=0) == pytest.approx([0.8, 0.7, 0.6, 0.5, 0.4], abs=0.01)
    assert np.abs(residual_correlation(truth) - np.eye(5)).max() < 0.02
    assert np.corrcoef(truth.is_correct.T).min() > 0.2


def test_an_accuracy_of_none_or_all_is_exact():
    truth = choice(models=[Model("never", 0), Model("always", 1)])
    assert truth.is_correct.mean(axis=0).tolist() == [0, 1]


def test_blocs_and_twins_correlate_only_their_own_and_keep_accuracy():
    models = [
        Model("a", 0.5, {"bloc": "x"}),
        Model("b", 0.6, {"bloc": "x"}),
        Model("c", 0.5, {"bloc": "y"}),
        Model("d", 0.7),
        Model("e", 0.6, twin_of="d"),
    ]
    truth = choice(models=models, bloc_effect=0.6)
    assert np.argwhere(np.triu(residual_correlation(truth), 1) > 0.03).tolist() == [[0, 1], [3, 4]]
    assert truth.is_correct.mean(axis=0) == pytest.approx([m.accuracy for m in models], abs=0.01)


@pytest.mark.parametrize(("decoy_rate", "agreement"), [(0, 1 / 3), (0.5, 0.5), (1, 1)])
def test_wrong_answers_agree_by_chance_unless_there_is_a_decoy(decoy_rate, agreement):
    truth = choice(models=2, decoy_rate=decoy_rate)
    both_wrong = truth.answer[~truth.is_correct.any(axis=1)]
    assert (both_wrong[:, 0] == both_wrong[:, 1]).mean() == pytest.approx(agreement, abs=0.02)


def test_flaws_come_at_their_rates_and_change_no_other_answer():
    rates = {"unparsed_rate": 0.1, "error_rate": 0.05, "missing_rate": 0.2, "refusal_rate": 0.5}
    clean, flawed = choice(), choice(**rates, unlabelled_rate=0.3, wrong_gold_rate=0.1)
    shares = np.bincount(flawed.outcome.ravel()) / flawed.outcome.size
    assert shares == pytest.approx([0.65 * 0.8, 0.65 * 0.2, 0.1, 0.05, 0.2], abs=0.01)
    assert flawed.is_labelled.mean() == pytest.approx(0.7, abs=0.01)
    assert (flawed.gold != flawed.true_answer).mean() == pytest.approx(0.1, abs=0.01)
    answered = flawed.outcome == Outcome.ANSWERED
    assert (flawed.answer[answered] == clean.answer[answered]).all()


def test_a_conformist_flips_more_and_a_repeat_only_drifts():
    truth = choice(
        models=[Model("usual"), Model("conformist", flip_rate=0.9)],
        exposure_rate=1,
        reverse_flip_rate=0.5,
        drift_rate=0,
    )
    disagreed = (truth.shown != NO_ANSWER) & (truth.shown != truth.answer[..., None])
    rates = (disagreed & (truth.second_answer == truth.shown)).sum(axis=0) / disagreed.sum(axis=0)
    assert ARMS == ("peer", "direct", "reverse", "repeat")
    assert rates == pytest.approx(np.array([[0.2, 0.2, 0.5, 0], [0.9, 0.9, 0.9, 0]]), abs=0.015)


def test_twin_questions_share_their_difficulty_across_blocks():
    truth = draw(Settings(models=200, tasks=[Task(2500), Task(1500, n_options=4, twin_of="open")]))
    assert (truth["choice"].difficulty == truth["open"].difficulty[:1500]).all()
    assert len(set(truth["open"].difficulty)) == 2500


def test_the_seed_decides_the_draw():
    assert (choice(seed=2).answer == choice(seed=2).answer).all()
    assert (choice(seed=2).answer != choice(seed=3).answer).any()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"decoy_rate": 30}, "decoy_rate must be between 0 and 1"),
        ({"models": 5, "panels": 2}, "2 trios need 6 models"),
        ({"panels": [Panel("p", ["m01", "nobody"])]}, "no model is named nobody"),
        ({"models": [Model("a", twin_of="b"), Model("b")]}, "must come after its twin"),
        ({"tasks": [Task(), Task()]}, "two tasks are named open"),
        ({"tasks": [Task(5), Task(9, n_options=2, twin_of="open")]}, "at least as large"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(UsageError, match=message):
        Settings(**settings)
