"""Where Python keeps its own copy of a definition, for speed or for words, it is held to the SQL."""

import numpy as np
import pytest

from panelaudit.rules.functions import query
from panelaudit.stats.proportions import wilson
from panelaudit.wording import percent


def test_the_wilson_interval():
    k, n = np.array([(k, n) for n in (1, 7, 342, 10**7) for k in (0, 1, n // 2, n)]).T
    in_sql = query("select wilson_low(k, n), wilson_high(k, n) from counts", counts={"k": k, "n": n})
    assert pytest.approx(np.array(wilson(k, n)), abs=1e-12) == np.array(in_sql).T


def test_a_percentage():
    rates = [0.0, 1e-9, 0.00049, 0.0005, 0.1234, 0.99949, 0.9995, 1.0]
    assert query("select internal.percent(rate) from rates", rates={"rate": rates}) == [
        (percent(rate),) for rate in rates
    ]
