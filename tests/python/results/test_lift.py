import pytest
from pytest import approx

from support.handmade import pick, query


@pytest.mark.parametrize(
    ("quintile", "k", "n", "low", "high", "lift"),
    [
        (1, 0, 342, 0.0, 1.1, 0.0),
        (2, 46, 359, 9.7, 16.7, 0.82),
        (3, 272, 473, 53.0, 61.9, 2.68),
        (4, 732, 904, 78.3, 83.4, 3.09),
        (5, 1700, 1788, 94.0, 96.0, 4.56),
    ],
)
def test_the_papers_intervals_and_lifts_follow_from_its_counts(cases, quintile, k, n, low, high, lift):
    key = {"panel": "both", "coding": "protocol", "ranking": "supplied", "quintile": quintile}
    row = cases.one("lift_ladder", collection="paper_ladder", **key)
    assert pick(row, "k_replicated n_replicated") == (k, n)
    assert (round(100 * row["p_low"], 1), round(100 * row["p_high"], 1)) == (low, high)
    assert round(row["lift"], 2) == lift
    assert row["lift_low"] <= row["lift"] <= row["lift_high"]
    assert row["p_low_clustered"] <= row["p_low"] and row["p_high_clustered"] > row["p_high"]


def test_four_questions_leave_the_fifth_quintile_empty(cases):
    rows = cases.rows("lift_ladder", collection="four_questions", coding="protocol")
    assert [pick(row, "ranking quintile n_replicated k_replicated zero_is_forced") for row in rows] == [
        ("population", 1, 0, 0, True),
        ("population", 2, 2, 0, True),
        ("population", 3, 2, 2, False),
        ("population", 4, 3, 3, False),
        ("population", 5, 0, 0, False),
    ]
    assert [row["lift"] for row in rows] == [None, 0, None, None, None]
    assert [row["lift_is_infinite"] for row in rows] == [False, False, True, False, False]
    assert pick(rows[4], "n_answers p_replicated p_low lift_low") == (0, None, None, None)


def test_no_wrong_answer_gives_nulls_and_tied_quintiles(cases):
    rows = cases.rows("lift_ladder", collection="no_wrong_answer")
    assert {pick(row, "p_replicated lift lift_low lift_is_infinite is_tied") for row in rows} == {
        (1, None, None, False, True)
    }
    assert {row["phi"] for row in cases.rows("error_correlation", collection="no_wrong_answer")} == {None}


def test_one_model_has_a_summary_and_no_ladder(cases):
    assert cases.one("model_summary", collection="one_model")["accuracy"] == 0.5
    assert cases.rows("lift_ladder", collection="one_model") == []


def test_the_pooled_lift_sums_the_ladder(real):
    rows = real.rows("pooled_lift", collection="mmlu-pro")
    assert rows
    for pooled in rows:
        key = {name: pooled[name] for name in ("collection", "panel", "coding")}
        ladder = real.rows("lift_ladder", ranking="population", **key)
        for count in ("n_replicated", "k_replicated", "n_unreplicated", "k_unreplicated"):
            assert pooled[count] == sum(row[count] for row in ladder)


@pytest.mark.parametrize(("table", "macro"), [("lift_ladder", "lift"), ("consensus_error", "consensus")])
@pytest.mark.parametrize("panel", ["frontier-west", "local-mixed"])
def test_a_stored_macro_equals_the_table_for_a_declared_panel(demo, table, macro, panel):
    members = sorted({row["model"] for row in demo.rows("panel_members", panel=panel)})
    found = query(demo.warehouse, f"select * exclude (panel) from {macro}(?) order by all", members)
    assert found
    assert (
        table in query(demo.warehouse, "from duckdb_functions() where function_name = ?", macro)[0]["comment"]
    )
    assert found == [{name: row[name] for name in found[0]} for row in demo.rows(table, panel=panel)]


@pytest.mark.parametrize(
    ("models", "message"),
    [(["heron-max", "heron"], "No such model: heron"), (["heron-max"] * 2, "two or more")],
)
def test_a_stored_macro_refuses_what_is_no_panel(demo, models, message):
    with pytest.raises(Exception, match=message):
        query(demo.warehouse, "from lift(?)", models)


def test_the_selection_null_counts_and_ranks_as_the_ladder_does(demo):
    rows = demo.rows("lift_nulls", null_model="selection")
    assert {row["ranking"] for row in rows} == {"population", "leave_panel_out"}
    for row in rows:
        key = {name: row[name] for name in ("task_class", "panel", "coding", "ranking", "quintile")}
        assert pick(row, "observed n_questions") == pick(
            demo.one("lift_ladder", **key), "k_replicated n_questions"
        )


def test_a_large_task_is_subsampled_and_says_so(real):
    rows = real.rows(
        "lift_nulls", collection="mmlu-pro", panel="pair", ranking="population", null_model="selection"
    )
    assert all(row["is_subsample"] for row in rows)
    assert 1900 < sum(row["n_questions"] for row in rows) <= 2000


def test_the_base_rate_null_is_the_unreplicated_rate(cases):
    key = {"collection": "paper_ladder", "panel": "both", "ranking": "supplied", "quintile": 1}
    assert cases.one("lift_nulls", null_model="base_rate", **key)["expected"] == approx(342 * 89 / 2286)


def test_flipping_a_tenth_of_the_grades(real):
    key = {"collection": "ikp16", "panel": "frontier", "ranking": "population", "quintile": 5}
    row = real.one("grader_sensitivity", **key)
    assert row["flippable_rate"] == 1
    assert row["k_replicated_median"] == approx(0.9 * row["k_replicated"], rel=0.01)
    assert row["worst_certified_error_rate"] > 1 - row["k_replicated_low"] / row["n_replicated"]
    assert real.rows("grader_sensitivity", collection="evouna-nq") == []  # people graded it


def test_wrong_consensus_lists_the_cases(cases):
    row = cases.one("wrong_consensus", collection="four_questions")
    assert pick(row, "question_id gold answer models is_unanimous") == ("t1", ["A"], "B", ["a", "b"], False)
    assert cases.one("wrong_consensus", collection="codings")["answer"] == "Paris"


def test_the_profile_of_questions_that_every_outsider_fails(cases):
    row = cases.one("hard_question_profile", collection="undisciplined", stratum="all_others_wrong")
    assert pick(row, "n_questions n_replicated k_replicated common_wrong_rate") == (20, 60, 0, 1)


def test_panels_of_a_pool_that_certify_one_wrong_answer(real):
    counted = """
        with certified as (
            select question_id, panel, min(answer_key) as answer, bool_or(cells.is_correct) as is_right
            from panel_answers as cells join answer_grid using (collection, question_id, model)
            where collection = 'duet' and coding = 'protocol' and is_replicated group by all
        )
        select count(*) as n from (
            select question_id from certified group by all
            having count(*) > 1 and count(distinct answer) = 1 and not bool_or(is_right)
        )
    """
    rows = real.rows("hard_question_profile", collection="duet", panel="all", ranking="population")
    assert sum(row["n_same_wrong"] for row in rows) == query(real.warehouse, counted)[0]["n"] > 0
