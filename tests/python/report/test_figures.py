"""Reads each mark back through the figure's own axis, and compares it with the warehouse."""

import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from panelaudit.report.figures import svg
from support.reports import query

NAMES = {"": "http://www.w3.org/2000/svg"}


def figure(report, name):
    return ElementTree.fromstring(report.page.figures[f"simulated-demo_{name}.svg"])


def groups(parent, kind):
    return parent.findall(f"g[@class='{kind}']", NAMES)


def texts(parent):
    return [text.text for text in parent.findall("text", NAMES)]


def axis(parent, direction, scale=float):
    """A function from a coordinate to the value that a reader would give it."""
    ticks = {float(tick[0].get(f"{direction}1")): tick[1].text for tick in groups(parent, "tick")}
    places = sorted(ticks)
    if scale is float:
        return lambda place: np.interp(place, places, [float(ticks[at][:-1]) / 100 for at in places])
    inner = places[1:-1]
    ends = {places[0]: math.inf, places[-1]: 0}
    logs = [math.log(float(ticks[at])) for at in inner]
    return lambda place: ends.get(place, math.exp(np.interp(place, inner, logs)))


def drawn(group, direction, read):
    """The mark's value, and the ends of its line."""
    line, mark = group.find("line", NAMES), group.find("*[@class='mark']", NAMES)
    place = None
    if mark is not None and mark.get("d"):
        x, top = map(float, re.match(r"M(\S+) ([\d.]+)", mark.get("d")).groups())
        place = x if direction == "x" else top + 4.5
    elif mark is not None:
        place = float(mark.get(f"c{direction}") or float(mark.get(direction)) + 3.5)
    ends = [None if line is None else float(line.get(f"{direction}{end}")) for end in (1, 2)]
    return [None if at is None else read(at) for at in (place, *ends)]


@pytest.mark.parametrize(
    ("name", "sql"),
    [
        (
            "open_verdicts",
            "select panel, error_rate, error_low, error_high from agreement_verdict"
            " where task_class = 'open' and slice_kind = 'all' and votes = 3",
        ),
        (
            "choice_unanimous-error",
            "select panel, unanimous_wrong_rate, unanimous_wrong_low, unanimous_wrong_high, expected_rate"
            " from consensus_error where task_class = 'choice'",
        ),
        (
            "choice_local_unanimous-error-by_category",
            "select category, unanimous_wrong_rate, unanimous_wrong_low, unanimous_wrong_high, expected_rate"
            " from consensus_error_by_category where task_class = 'choice' and panel = 'local'",
        ),
        (
            "open_flips_direct",
            "select coalesce(model, 'All models'), flipped_rate, flipped_low, flipped_high"
            " from (from conformity union all by name from conformity_summary)"
            " where task_class = 'open' and arm = 'direct'",
        ),
    ],
)
def test_rates_are_drawn_where_the_table_has_them(demo_warehouse, demo_report, name, sql):
    root = figure(demo_report, name)
    read = axis(root, "x")
    expected = {label: values for label, *values in (row.values() for row in query(demo_warehouse, sql))}
    lines = {texts(group)[0]: group for group in groups(root, "rate")}
    assert lines.keys() == expected.keys() and len(lines) > 3
    for label, group in lines.items():
        chance = [drawn(ring, "x", read)[0] for ring in groups(group, "expected")]
        assert drawn(group, "x", read) + chance == pytest.approx(expected[label], abs=read(9999) / 1000)
        assert texts(group)[1] == f"{expected[label][0]:.1%}"


def test_every_ladder_equals_its_rows(demo_warehouse, demo_report):
    steps = query(demo_warehouse, "from lift_ladder where coding = 'protocol' order by quintile")
    seen = set()
    for key in {(row["task_class"], row["panel"], row["ranking"]) for row in steps}:
        rows = [row for row in steps if (row["task_class"], row["panel"], row["ranking"]) == key]
        root = figure(demo_report, f"{key[0]}_{key[1]}_ladder_{key[2].replace('_', '-')}")
        [precisions], [lifts] = groups(root, "precisions"), groups(root, "lifts")
        read_rate, read_lift = axis(precisions, "y"), axis(lifts, "y", math.log)
        assert read_lift(float(lifts.find("line", NAMES).get("y1"))) == pytest.approx(1)
        for row, rate, lift in zip(
            rows, groups(precisions, "replicated"), groups(lifts, "lift"), strict=False
        ):
            rates = [row["p_replicated"], row["p_low_clustered"], row["p_high_clustered"]]
            assert drawn(rate, "y", read_rate) == pytest.approx(rates, abs=0.001)
            value = math.inf if row["lift_is_infinite"] else row["lift"]
            ends = (value, row["lift_score_low"], row["lift_score_high"])
            assert drawn(lift, "y", read_lift) == [end and pytest.approx(end, 0.01) for end in ends]
            assert texts(lift) == [{None: "undefined", math.inf: "infinite"}.get(value) or f"{value:,.2f}"]
            seen.update(texts(lift))
        assert texts(root).count("forced 0") == sum(row["zero_is_forced"] for row in rows)
        assert texts(root).count("tied") == sum(row["is_tied"] for row in rows)
        seen.update(texts(root))
    assert {"undefined", "infinite", "forced 0", "tied"} <= seen


@pytest.mark.parametrize("measure", ["phi", "phi_residual"])
def test_the_heatmap_has_each_pair_twice_and_no_diagonal(demo_warehouse, demo_report, measure):
    root = figure(demo_report, f"open_{measure.replace('_', '-')}")
    [rows], [columns], [numbers], [cells], [tiers] = (
        groups(root, kind) for kind in ("rows", "columns", "numbers", "cells", "tiers")
    )

    def nearest(labels, place):
        return min(labels, key=lambda label: abs(float(label.get("y")) - float(place))).text

    shown = {
        (nearest(rows, text.get("y")), nearest(columns, text.get("x"))): float(text.text.replace("−", "-"))
        for text in numbers
    }
    pairs = query(demo_warehouse, "from error_correlation where task_class = 'open' and scope = 'pairwise'")
    expected = {
        (row[a], row[b]): row[measure]
        for row in pairs
        for a, b in (("model_a", "model_b"), ("model_b", "model_a"))
    }
    assert shown == pytest.approx(expected, abs=0.0051)
    assert sum(path.get("d").count("M") for path in cells) == 16 * 15
    assert texts(tiers) == ["frontier", "local"]
    gaps = np.diff([float(label.get("y")) for label in rows])
    assert list(np.flatnonzero(gaps > gaps.min() + 1)) == [8]


def test_every_figure_of_simulated_data_says_so(demo_report):
    assert len(demo_report.page.figures) > 50
    for drawing in demo_report.page.figures.values():
        assert texts(ElementTree.fromstring(drawing))[1].startswith("Simulated data")


def test_long_names_keep_both_ends():
    short = svg.fitted("meta-llama/Meta-Llama-3.1-405B-Instruct-Turbo-v2", 12, 150)
    assert short.startswith("meta-llama") and short.endswith("Turbo-v2")
    assert svg.text_width(short, 12) <= 150
