"""A ridge logistic regression. Importing scikit-learn for one would add a second to `calibrate`."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from panelaudit.stats.resampling import Floats


def fit_logistic(table: Any, successes: Floats, failures: Floats) -> tuple[float, Floats]:
    """The intercept and the weights. Each weight has a standard normal prior, and the intercept has none.

    `table` is dense or sparse, and each of its rows has a count of successes and one of failures.
    """

    def loss_and_slope(values: Floats) -> tuple[float, Floats]:
        weights = values[1:]
        odds = values[0] + table @ weights
        loss = successes @ np.logaddexp(0, -odds) + failures @ np.logaddexp(0, odds) + weights @ weights / 2
        surplus = (successes + failures) * expit(odds) - successes
        return loss, np.concatenate([[surplus.sum()], table.T @ surplus + weights])

    found = minimize(loss_and_slope, np.zeros(table.shape[1] + 1), jac=True, method="L-BFGS-B", tol=1e-11).x
    return float(found[0]), found[1:]
