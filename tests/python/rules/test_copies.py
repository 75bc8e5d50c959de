"""Where Python keeps its own copy of a definition, for speed or for words, it is held to the SQL."""

import numpy as np
import pytest

from panelaudit.files.cells import OPTION_KEYS, goes_by_name, option_index_of
from panelaudit.rules.functions import query
from panelaudit.stats.proportions import wilson
from panelaudit.wording import lift, percent


def test_the_wilson_interval():
    k, n = np.array([(k, n) for n in (1, 7, 342, 10**7) for k in (0, 1, n // 2, n)]).T
    in_sql = query("select wilson_low(k, n), wilson_high(k, n) from counts", counts={"k": k, "n": n})
    assert pytest.approx(np.array(wilson(k, n)), abs=1e-12) == np.array(in_sql).T


def test_the_options_keys():
    places = list(range(1, len(OPTION_KEYS) + 1))
    sql = (
        "select rules.option_key(place) as key, rules.option_place(key), rules.key_in_range(key, place),"
        " rules.key_in_range(key, place - 1), rules.goes_by_name([''], place) from places"
    )
    assert query(sql, places={"place": places}) == [
        (key, option_index_of(key) + 1, key, None, goes_by_name(OPTION_KEYS[:place]))
        for place, key in zip(places, OPTION_KEYS, strict=True)
    ]
    assert (OPTION_KEYS[25:27], OPTION_KEYS[-1]) == (("Z", "#27"), "#1000")


def test_a_percentage():
    rates = [0.0, 1e-9, 0.00049, 0.0005, 0.1234, 0.99949, 0.9995, 1.0]
    assert query("select internal.percent(rate) from rates", rates={"rate": rates}) == [
        (percent(rate),) for rate in rates
    ]


def test_a_lift():
    rows = [{"lift": value, "lift_is_infinite": False} for value in (0.0, 0.914, 1234.5, None)]
    rows.append({"lift": None, "lift_is_infinite": True})
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    in_sql = query("select internal.lift_in_words(lift, lift_is_infinite) from lifts", lifts=columns)
    assert in_sql == [(lift(row),) for row in rows]
