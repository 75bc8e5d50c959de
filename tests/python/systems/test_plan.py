from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from panelaudit.files.tables import read_table
from panelaudit.review.allocation import Aim, Stratum, Waiting, draw, share_out
from panelaudit.wording import labelling_advice
from support.importing import run
from support.reports import findings, task_of
from support.systems import ITEMS

pytestmark = pytest.mark.slow


@pytest.fixture
def plan(scored, tmp_path):
    """Gives the output, and the items on the sheet."""

    def export(collection, size, *flags):
        sheet = tmp_path / "sheet.csv"
        where = ("-w", scored.warehouse, "--collection", collection, "-o", sheet, "--force")
        result = run("review", "export", "--plan", size, *where, *flags)
        assert result.exit_code == 0, result.output
        rows = [row for _, row in read_table(sheet)]
        assert {(row["kind"], row["answer"]) for row in rows} == {("unlabelled", "")}
        items = ITEMS.get(collection, ITEMS["unlabelled"])
        return result.output, [items[int(row["question_id"].lstrip("'"))] for row in rows]

    return export


def n_unanimous(items):
    return sum(len(set(item["said"])) == 1 for item in items)


def test_a_plan_reaches_every_stratum_and_spends_most_on_unanimity(plan):
    _, items = plan("unlabelled", 300)
    # The first 50 are spread evenly, and four in five of the others are aimed.
    assert len(items) == 300 and n_unanimous(items) == pytest.approx(25 + 200, abs=3)
    assert min(Counter(tuple(item["said"]) for item in items).values()) >= 5


def test_a_plan_for_scores_keeps_to_the_items_own_proportions(plan):
    _, items = plan("unlabelled", 300, "--for", "scores")
    assert n_unanimous(items) == pytest.approx(0.3 * n_unanimous(ITEMS["unlabelled"]), abs=4)


def test_a_verdict_that_has_failed_gets_no_more_than_the_fifth_that_is_not_aimed(plan):
    _, items = plan("fails_are_wrong", 100)
    assert Counter(item["said"][0] for item in items) == {"pass": 80, "fail": 20}


def test_one_plan_covers_the_criteria_that_need_labels(plan, scored):
    needs = scored.rows("label_needs", collection="three_criteria", is_default=True)
    assert {row["task_class"]: row["labels_needed"] for row in needs} == {
        "new": 50,
        "begun": 30,
        "done": None,
    }
    _, items = plan("three_criteria", 40)
    assert Counter(item["task_class"] for item in items) == {"new": 25, "begun": 15}


def test_a_budget_above_the_needs_goes_where_items_wait():
    assert share_out(100, {"a": 20, "b": 0, "c": 50}, {"a": 20, "b": 500, "c": 10}) == {
        "a": 20,
        "b": 70,
        "c": 10,
    }


def test_the_summary_and_the_plan_quote_one_estimate(plan, scored):
    need = scored.one("label_needs", collection="fails_are_wrong", is_default=True)
    advice = labelling_advice(need)
    assert f"About {need['labels_needed']} more" in advice and advice in plan("fails_are_wrong", 10)[0]
    assert advice in findings(task_of(scored.warehouse, "fails_are_wrong"))["label"].text


def test_the_sheet_is_shuffled_and_the_seed_decides_the_draw(plan):
    _, items = plan("unlabelled", 300)
    assert n_unanimous(items[-100:]) < 98 and n_unanimous(items[:100]) > 70
    assert plan("unlabelled", 300)[1] == items != plan("unlabelled", 300, "--seed", 2)[1]


@pytest.mark.parametrize(("collection", "system"), [("new_system", "new"), ("rare_system", "rare")])
def test_a_system_gets_the_labels_that_it_lacks(plan, collection, system):
    output, items = plan(collection, 40)
    assert len(items) == 40 and sum(item["system"] == system for item in items) >= 10
    assert not any(item["gold"] for item in items) and "Still too few" not in output


def test_a_budget_too_small_for_the_systems_says_so(plan):
    assert "Still too few for a score" in plan("no_scores_yet", 12)[0]


def test_several_panels_get_one_random_sample(plan):
    assert 120 < n_unanimous(plan("two_panels", 300)[1]) < 180


def test_a_plan_stops_at_the_last_item_and_says_how_to_join_the_text(plan):
    output, items = plan("no_scores_yet", 500)
    assert len(items) == 60 and "import TEXTS.csv --append" in output


def test_a_plan_and_a_random_sample_exclude_each_other(scored, tmp_path):
    flags = ("--plan", 5, "--unlabelled", 5, "-w", scored.warehouse, "-o", tmp_path / "s.csv")
    assert run("review", "export", *flags).exit_code == 2


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 9), st.lists(st.sampled_from("abc"), max_size=30)), min_size=1, max_size=6
    ),
    st.integers(1, 90),
    st.integers(1, 50),
)
def test_the_whole_budget_is_spent_and_no_item_twice(sizes, budget, n_before):
    strata = [
        Stratum(
            1,
            "pass",
            max(1, n_labels + len(systems)),
            n_labels,
            len(systems),
            [Waiting(f"{at}-{place}", place, system, 10) for place, system in enumerate(systems, 1)],
        )
        for at, (n_labels, systems) in enumerate(sizes)
    ]
    drawn = [item.question_id for item in draw(strata, Aim(strata[:2], n_before), budget, True)]
    assert len(drawn) == len(set(drawn)) == min(budget, sum(stratum.n_waiting for stratum in strata))
