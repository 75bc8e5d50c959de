"""Reads each mark back through the figure's own axis, and compares it with the warehouse."""

import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from panelaudit.errors import PanelAuditWarning
from panelaudit.report.figures import rates, sheet
from panelaudit.report.figures.forest import Block, Line, Point, forest
from panelaudit.report.figures.saving import as_pdf, as_svg
from support.reports import query, task_of

SVG = "{http://www.w3.org/2000/svg}"


def texts(root, **attributes):
    found = (text for text in root.iter(f"{SVG}text") if attributes.items() <= text.attrib.items())
    return [(text.text, float(text.get("x")), float(text.get("y"))) for text in found]


def read_back(svg, block=0):
    """By a line's label: its marks and its intervals' ends, sorted, and the words beside it."""
    root = ElementTree.fromstring(svg)
    ticks = texts(root, **{"text-anchor": "middle", "fill": sheet.MUTED})
    axes = sorted({y for _, _, y in ticks})
    labels, places = zip(*((label, x) for label, x, y in ticks if y == axes[block]), strict=True)

    def value(x):
        if labels[-1] != "∞":
            return np.interp(x, places, [float(at.rstrip("%")) / (100 if "%" in at else 1) for at in labels])
        ends = {places[0]: 0, places[-1]: math.inf}
        return ends.get(x, math.exp(np.interp(x, places[1:-1], [math.log(float(at)) for at in labels[1:-1]])))

    points = []
    for group in root.iter(f"{SVG}g"):
        if group.get("class") == "marks":
            points += [(float(mark.get("x")), float(mark.get("y"))) for mark in group.iter(f"{SVG}use")]
        elif group.get("class") == "intervals":
            points += [tuple(map(float, end)) for end in re.findall(r"[ML] (\S+) (\S+)", group[0].get("d"))]
    ended = [
        text for text in texts(root, **{"text-anchor": "end"}) if [0, *axes][block] < text[2] < axes[block]
    ]
    return {
        label: (
            sorted(value(x) for x, y in points if abs(y + 4 - middle) < 12),
            [word for word, x, y in ended if x > places[-1] and abs(y - middle) < 12],
        )
        for label, left, middle in ended
        if left < places[0]
    }


@pytest.mark.parametrize(
    ("name", "sql"),
    [
        (
            "open_verdicts",
            "select panel, n_wrong, n_questions, error_rate, error_low, error_bound from agreement_verdict"
            " where task_class = 'open' and slice_kind = 'all' and votes = 3",
        ),
        (
            "choice_unanimous-error",
            "select panel, n_unanimous_wrong, n_questions, unanimous_wrong_rate, unanimous_wrong_low,"
            " unanimous_wrong_high, expected_rate from consensus_error where task_class = 'choice'",
        ),
        (
            "choice_local_unanimous-error-by_category",
            "select category, n_unanimous_wrong, n_questions, unanimous_wrong_rate, unanimous_wrong_low,"
            " unanimous_wrong_high, expected_rate"
            " from consensus_error_by_category where task_class = 'choice' and panel = 'local'",
        ),
        (
            "open_flips_direct",
            "select coalesce(model, 'All models'), n_flipped, n_disagreed, flipped_rate, flipped_low,"
            " flipped_high from (from conformity union all by name from conformity_summary)"
            " where task_class = 'open' and arm = 'direct'",
        ),
    ],
)
def test_rates_are_drawn_where_the_table_has_them_with_their_counts(demo_warehouse, demo_report, name, sql):
    lines = read_back(demo_report.svg(f"simulated-demo_{name}"))
    expected = {label: values for label, *values in (row.values() for row in query(demo_warehouse, sql))}
    assert lines.keys() == expected.keys() and len(lines) > 3
    for label, (part, whole, *shares) in expected.items():
        assert lines[label] == (
            pytest.approx(sorted(shares), abs=1e-3),
            [f"{shares[0]:.1%}", f"{part:,} of {whole:,}"],
        )


def test_a_systems_raw_score_stands_beside_its_corrected_one(judged_report):
    lines = read_back(judged_report.svg("scores_relevance_all_scores_score"))
    rows = judged_report.rows("system_scores", collection="scores", task_class="relevance")
    assert len(lines) == len(rows) == 5
    for row in rows:
        values = sorted(row[name] for name in ("judged", "estimate", "estimate_low", "estimate_high"))
        words = [f"{row['estimate']:.2f}", f"{row['n_labelled']} labels"]
        assert lines[row["system"] or "All items"] == (pytest.approx(values, abs=1e-3), words)


def test_a_verdict_that_is_taken_out_is_not_drawn_as_accepted(odd_warehouse):
    task = task_of(odd_warehouse, "verdicts")
    row = task.unanimous("all")

    def colour():
        root = ElementTree.fromstring(as_svg(rates.unanimous_verdicts(task, [row]), "a"))
        return root.find(f".//{SVG}g[@class='intervals']")[0].get("stroke")

    assert (row["verdict"], colour()) == ("certify", sheet.BLUE)
    row["exception"] = "send"
    assert colour() == sheet.VERMILION


def test_a_long_trend_says_that_it_is_cut(odd_warehouse):
    task = task_of(odd_warehouse, "a")
    assert "the latest 24 of 30 collections" in rates.trend(task, task.rows("trend", "p1") * 10).note


def test_every_ladder_equals_its_rows(demo_warehouse, demo_report):
    steps = query(demo_warehouse, "from lift_ladder where coding = 'protocol' order by quintile")
    seen = set()
    for key in {(row["task_class"], row["panel"], row["ranking"]) for row in steps}:
        rows = [row for row in steps if (row["task_class"], row["panel"], row["ranking"]) == key]
        svg = demo_report.svg(f"simulated-demo_{key[0]}_{key[1]}_ladder_{key[2].replace('_', '-')}")
        precisions, lifts = read_back(svg), read_back(svg, 1)
        for row, label in zip(rows, precisions, strict=False):
            names = "replicated low_clustered high_clustered unreplicated unreplicated_low unreplicated_high"
            shares = [row[f"p_{name}"] for name in names.split() if row[f"p_{name}"] is not None]
            assert precisions[label][0] == pytest.approx(sorted(shares), abs=0.001)
            assert precisions[label][1][0] == f"{row['k_replicated']:,} of {row['n_replicated']:,}"
            value = math.inf if row["lift_is_infinite"] else row["lift"]
            ends = [end for end in (value, row["lift_score_low"], row["lift_score_high"]) if end is not None]
            drawn, words = lifts[label]
            assert drawn == pytest.approx(sorted(ends), 0.01)
            assert words[0] == ({None: "undefined", math.inf: "infinite"}.get(value) or f"{value:,.2f}")
            assert ("forced zero" in words, label.endswith("tied")) == (row["zero_is_forced"], row["is_tied"])
            seen.update((*words, label[-4:]))
    assert {"undefined", "infinite", "forced zero", "tied"} <= seen


@pytest.mark.parametrize(
    ("name", "scope", "measure"),
    [("phi", "pairwise", "phi"), ("phi-residual", "pairwise", "phi_residual"), ("phi-shared", "all", "phi")],
)
def test_the_heatmap_has_each_pair_twice_and_no_diagonal(demo_warehouse, demo_report, name, scope, measure):
    root = ElementTree.fromstring(demo_report.svg(f"simulated-demo_open_{name}"))
    models = [label for label, _, _ in texts(root, **{"text-anchor": "end"})]
    numbers = texts(root, **{"text-anchor": "middle", "font-size": "8px"})
    xs, ys = (sorted({number[axis] for number in numbers}) for axis in (1, 2))
    shown = {
        (models[ys.index(y)], models[xs.index(x)]): float(text.replace("−", "-")) for text, x, y in numbers
    }
    pairs = query(demo_warehouse, "from error_correlation where task_class = 'open' and scope = ?", scope)
    expected = {
        (row[a], row[b]): row[measure]
        for row in pairs
        for a, b in (("model_a", "model_b"), ("model_b", "model_a"))
    }
    assert shown == pytest.approx(expected, abs=0.0051)
    assert {"frontier", "local"} <= {text for text, _, _ in texts(root)}


def test_without_its_title_a_figure_keeps_its_counts_and_says_that_it_is_simulated(demo_report):
    assert len(demo_report.page.figures) > 50
    assert all(">Simulated data" in kept.svg for kept in demo_report.page.figures.values())
    chart = demo_report.page.figures["simulated-demo_open_phi-shared"].chart
    written = [text for text, _, _ in texts(ElementTree.fromstring(as_svg(chart, "bare", titled=False)))]
    assert chart.title not in written
    assert "Simulated data" in written and any(re.fullmatch(r"[\d,]+ questions", text) for text in written)


def test_a_pdf_is_the_same_each_time_and_tells_of_characters_that_it_lacks():
    def chart(label):
        return forest(
            "Title", "source", Block("Rate", [Line(label, [Point(0.5)], "50%")], {0: "0", 1: "1"}, [])
        )

    pdf = as_pdf(chart(r"$\notmath{$"), "a.pdf")
    assert pdf == as_pdf(chart(r"$\notmath{$"), "a.pdf") and b"/Type3" not in pdf
    with pytest.warns(PanelAuditWarning, match=r"a\.pdf lacks some characters"):
        as_pdf(chart("通义千问"), "a.pdf")
    assert ">通义千问<" in as_svg(chart("通义千问"), "a")


def test_long_names_are_wrapped_and_keep_both_ends():
    assert "".join(sheet.wrapped("high_school_government_and_politics", 11.5, 150)).count("_") == 4
    short = sheet.fitted("meta-llama/Meta-Llama-3.1-405B-Instruct-Turbo-v2", 12, 150)
    assert short.startswith("meta-llama") and short.endswith("Turbo-v2")
    assert sheet.text_width(short, 12) <= 150
