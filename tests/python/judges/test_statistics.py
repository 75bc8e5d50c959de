"""The scorecard against the usual libraries, on simulated judges."""

import krippendorff
import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from panelaudit.inference.judges import _draws
from panelaudit.simulate import Judging, draw_judges
from panelaudit.stats.judges import label_figures, raters_beaten, score_figures
from support.handmade import pick
from support.judging import SIMULATED

TRUTH = {name: draw_judges(settings)["quality"] for name, settings in SIMULATED.items()}


def test_spearman_and_the_distances(judged):
    truth = TRUTH["scores"]
    gold, given = truth.ratings.mean(axis=1), [*truth.answers.T, np.median(truth.answers, axis=1)]
    for judge, scores in zip(("sharp", "kind", "noisy", "flat", "jury"), given, strict=True):
        row = judged.one("judge_quality", collection="scores", judge=judge)
        is_correct = abs(scores - gold) <= 1 + 1e-9
        wanted = {
            "spearman": stats.spearmanr(scores, gold).statistic,
            "mean_offset": np.mean(scores - gold),
            "mean_distance": np.mean(abs(scores - gold)),
            "accuracy": is_correct.mean(),
        }
        drawn = score_figures(np.ones((1, len(gold))), scores, gold, is_correct)
        for name, value in wanted.items():
            assert row[name] == pytest.approx(value) == drawn[name][0]
            assert row[f"{name}_low"] <= row[name] <= row[f"{name}_high"]
        assert row["constant_accuracy"] == max(
            np.mean(abs(whole - gold) <= 1 + 1e-9) for whole in range(1, 6)
        )
        assert row["hardly_varies"] == (judge == "flat")


def test_kappa_and_what_is_caught(judged):
    truth = TRUTH["verdicts"]
    is_settled = truth.ratings.mean(axis=1) != 0.5
    gold = truth.ratings.mean(axis=1).round().astype(int)[is_settled]
    for judge, said in zip(("sharp", "kind", "noisy"), truth.answers[is_settled].T.astype(int), strict=True):
        row = judged.one("judge_quality", collection="verdicts", judge=judge)
        drawn = label_figures(np.ones((1, len(gold))), said, gold, said == gold)
        assert row["kappa"] == pytest.approx(metrics.cohen_kappa_score(gold, said)) == drawn["kappa"][0]
        balanced = pytest.approx(metrics.balanced_accuracy_score(gold, said))
        assert row["balanced_accuracy"] == balanced == drawn["balanced_accuracy"][0]
        failures = judged.one("class_errors", collection="verdicts", judge=judge, gold="fail")
        precision, recall, *_ = metrics.precision_recall_fscore_support(gold, said, labels=[0])
        assert pick(failures, "precision recall") == pytest.approx((precision[0], recall[0]))


@pytest.mark.parametrize(("collection", "level"), [("scores", "interval"), ("verdicts", "nominal")])
def test_alpha(judged, collection, level):
    for among, values in (("raters", TRUTH[collection].ratings), ("jury", TRUTH[collection].answers)):
        row = judged.one("rater_agreement", collection=collection, among=among)
        assert row["alpha"] == pytest.approx(krippendorff.alpha(values.T, level_of_measurement=level))


def test_alpha_with_gaps(judged):
    values = [[1, 1, 1, 0], [1, 1, 0, np.nan], [0, 1, np.nan, np.nan]]
    row = judged.one("rater_agreement", collection="raters", among="raters")
    assert row["n_questions"] == 3
    assert row["alpha"] == pytest.approx(krippendorff.alpha(values, level_of_measurement="nominal"))


def test_the_test_against_raters_is_scipys():
    rng, outcomes = np.random.default_rng(1), set()
    for _ in range(100):
        leads = rng.choice([-1, 0, 1], (5, 60), p=rng.dirichlet([8, 20, 6]))
        p_values = stats.ttest_1samp(leads, 0.1, axis=1, alternative="less").pvalue
        found = raters_beaten(np.full(5, 60), (leads < 0).sum(axis=1), (leads > 0).sum(axis=1), 0.1)
        assert found.tolist() == (stats.false_discovery_control(p_values, method="by") <= 0.05).tolist()
        outcomes.add(found.sum())
    assert len(outcomes) == 6
    assert raters_beaten(np.array([30, 30]), np.array([0, 0]), np.array([0, 30]), 0.1).tolist() == [
        True,
        False,
    ]


def test_only_a_judge_as_good_as_a_rater_stands_in(judged):
    rows = judged.rows("replacement_test", collection="scores", epsilon=0.1, is_panel=False)
    assert [row["judge"] for row in rows if row["can_stand_in"]] == ["sharp"]


def test_a_planted_lean_to_the_first_slot_is_found(judged):
    rows = judged.rows("position_bias", collection="pairs")
    assert [row["model"] for row in rows if row["p_value"] < 0.01] == ["kind"]
    for row in rows:
        assert row["p_value"] == pytest.approx(
            stats.binomtest(row["n_first"], row["n_first"] + row["n_second"]).pvalue
        )


def test_the_bootstrap_draws_whole_groups():
    truth = draw_judges(Judging(n_documents=60, systems={"s": 0}))["quality"]
    rows = {"said": truth.answers[:, 0], "gold": truth.ratings[:, 0], "is_correct": np.ones(60, bool)}
    rows["weight"] = np.ones(60)

    def spread(n_copies, group_ids):
        more = {"n": np.full(60, n_copies), "is_scale": np.ones(60, bool), "group_id": np.array(group_ids)}
        (drawn,) = _draws(rows | more, 2000, np.random.default_rng(1))
        return drawn["mean_offset"].std()

    assert spread(9, list(map(str, range(60)))) == pytest.approx(spread(1, [""] * 60), rel=0.1)
    assert spread(9, [""] * 60) == pytest.approx(spread(1, [""] * 60) / 3, rel=0.1)
