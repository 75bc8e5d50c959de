import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from panelaudit.stats.logistic import fit_logistic


def test_the_fit_is_scikit_learns():
    rng = np.random.default_rng(1)
    table = rng.normal(size=(400, 6)) * (rng.random((400, 6)) < 0.5)
    is_right = rng.random(400) < 1 / (1 + np.exp(-1 - table @ np.arange(-3, 3)))
    counts = rng.random(400) * 2
    theirs = LogisticRegression(tol=1e-10, max_iter=1000).fit(table, is_right, sample_weight=counts)
    intercept, weights = fit_logistic(csr_array(table), counts * is_right, counts * ~is_right)
    assert [intercept, *weights] == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-4)
