"""The tables that are there for people's own SQL."""

import json

import pytest

from panelaudit.warehouse.runner import temporary_warehouse
from support.handmade import Tables, query
from support.importing import run


def test_the_votes_add_up_to_the_verdicts(cases):
    counted = """
        select collection, task_class, panel, votes, verdict,
            count(*) filter (where status = 'graded') as n_questions,
            count(*) filter (where status = 'unlabelled') as n_unlabelled,
            count(*) filter (where not is_right) as n_wrong
        from panel_votes where votes > 1 and collection in ('simulated-demo', 'three_judges')
        group by all order by all
    """
    stated = """
        select collection, task_class, panel, votes, verdict, n_questions, n_unlabelled, n_wrong
        from agreement_verdict
        where votes > 1 and slice_kind = 'all' and collection in ('simulated-demo', 'three_judges')
        order by all
    """
    assert query(cases.warehouse, counted) == query(cases.warehouse, stated)
    assert (
        query(
            cases.warehouse, "from panel_votes where (votes >= least(2, n_members)) != (answer is not null)"
        )
        == []
    )


def test_a_vote_has_its_answer_in_words_and_the_verdict_on_that_answer(cases):
    row = cases.one("panel_votes", collection="three_judges", question_id="t100")
    assert (row["votes"], row["answer_key"], row["answer"], row["is_right"]) == (3, "B", "fail", True)
    on_fails = cases.one(
        "agreement_verdict", collection="three_judges", votes=3, slice_kind="answer", slice="fail"
    )
    assert row["answer_verdict"] == on_fails["verdict"]


def test_the_cells_with_their_quintiles_give_the_ladder(demo):
    for ranking in ("population", "leave_panel_out"):
        counted = f"""
            select task_class, panel, {ranking}_quintile::bigint as quintile,
                count(*) filter (where is_replicated and is_correct) as k_replicated
            from panel_answers where coding = 'protocol' group by all order by all
        """
        ladder = f"""
            select task_class, panel, quintile, k_replicated from lift_ladder
            where coding = 'protocol' and ranking = '{ranking}' and not is_pool order by all
        """
        assert query(demo.warehouse, counted) == query(demo.warehouse, ladder)


def test_exposures_show_each_flip(cases):
    flips = cases.rows("exposures", collection="open_exposures", is_flip=True)
    assert [(row["blind_answer"], row["answer"]) for row in flips] == [
        ("Ottawa", "It is Toronto."),
        ("I don't know", "Toronto"),
    ]


@pytest.mark.slow
def test_unread_columns_are_kept_as_metadata(tmp_path):
    (tmp_path / "long.csv").write_text(
        "id,model,answer,gold,grade,latency,prompt version\n"
        "1,a,Lyon,Paris,correct,1.50,v'2\n1,b,Paris,Paris,,,\n"
    )
    rows = [
        {"id": n, "gold": "pass", "judge-a": "pass", "judge-b": "fail", "notes": {"by": ["x"]}} for n in "12"
    ]
    (tmp_path / "wide.json").write_text(json.dumps(rows))
    for name in ("long.csv", "wide.json"):
        assert run("import", tmp_path / name, "-o", tmp_path / "c" / name[:4]).exit_code == 0
    assert (
        run("import", tmp_path / "long.csv", "-o", tmp_path / "c/bare", "--map", "metadata=").exit_code == 0
    )
    with temporary_warehouse(tmp_path / "c", ["questions"]) as path:
        a, b = Tables(path).rows("answer_grid", collection="long")
        assert json.loads(a["metadata"]) == {"latency": "1.50", "prompt version": "v'2"}
        assert (a["supplied_grade"], a["rule_grade"], b["supplied_grade"], b["metadata"]) == (
            "correct",
            "incorrect",
            None,
            None,
        )
        assert (
            query(path, "select metadata ->> '$.notes.by[0]' as by from questions where collection = 'wide'")
            == [{"by": "x"}] * 2
        )
        assert {row["metadata"] for row in Tables(path).rows("answer_grid", collection="bare")} == {None}


def test_no_stored_function_calls_what_older_clients_lack(demo):
    """`.ci/check-install` has a real one call them."""
    found = "from duckdb_functions() where not internal and regexp_matches(macro_definition, ?)"
    assert query(demo.warehouse, found, r'\bif"?\(') == []


@pytest.mark.slow
def test_the_judged_texts_can_be_queried_and_tell_copies_apart(tmp_path):
    rows = [
        {"id": n, "question": f"Why {n // 4}?", "response": f"It is so in case {n // 2}.", "judge": verdict}
        | {"judge_reason": f"Reason {n} seems a good one.", "human": verdict}
        for n, verdict in enumerate(["pass"] * 4 + ["fail"] * 4)
    ]
    (tmp_path / "sheet.json").write_text(json.dumps(rows))
    assert run("import", tmp_path / "sheet.json", "-o", tmp_path / "c").exit_code == 0
    with temporary_warehouse(tmp_path / "c", ["questions"]) as path:
        sql = "select output, explanation, group_id from questions join answer_grid using (question_id)"
        assert query(path, f"{sql} where question_id = '3'") == [
            {
                "output": "It is so in case 1.",
                "explanation": "Reason 3 seems a good one.",
                "group_id": "copies of 2",
            }
        ]
