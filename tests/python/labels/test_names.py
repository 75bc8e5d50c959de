"""No figure depends on what a model is called, or on its place in a file."""

import pytest

from panelaudit.decide.labelled import Selection, read_warehouse
from panelaudit.decide.recommend import Request, recommend
from panelaudit.warehouse.files import connect
from support.handmade import query
from support.labelling import N_RENAMED

# The columns that hold names or follow their order, and those from draws that a name seeds.
NAMED = "collection model judge best_member models rival_models least_correlated_pair most_correlated_pair"
NAMED += " judge_a judge_b leading_model members best_judges"
DRAWN = {
    "error_correlation": "phi_low phi_high model_a model_b n_wrong_a n_wrong_b",
    "lift_ladder": "lift_low lift_high n_dropped_draws",
    "pooled_lift": "lift_low lift_high n_dropped_draws",
    "format_gap": "difference_low difference_high",
    "judge_quality": " ".join(
        f"{name}_low {name}_high" for name in ("accuracy", "balanced_accuracy", "kappa")
    ),
    "lift_nulls": "expected null_low null_high p_value",
    "paper_comparison": "value_low value_high",
}


def figures(rows, table=""):
    left_out = f"{NAMED} {DRAWN.get(table, '')}".split()
    return sorted(
        repr([round(value, 9) + 0 if isinstance(value, float) else value for value in kept])
        for kept in ([row[name] for name in row if name not in left_out] for row in rows)
    )


@pytest.mark.parametrize("seed", range(N_RENAMED))
def test_every_public_table(built, seed):
    listed = "select table_name from duckdb_tables() where schema_name = 'main'"
    tables = {row["table_name"] for row in query(built.warehouse, listed)} - {"build_info", "collections"}
    assert built.rows("agreement_verdict", collection=f"named-{seed}", votes=1)
    for table in sorted(tables):
        named, renamed = (built.rows(table, collection=f"{side}-{seed}") for side in ("named", "renamed"))
        assert figures(named, table) == figures(renamed, table), table


@pytest.mark.parametrize("seed", range(N_RENAMED))
def test_the_router_and_the_search(built, seed):
    def decided(connection, collection):
        labelled, _ = read_warehouse(connection, Selection("of-4", task_class="open"), collection)
        ballots = [
            (each.ballot.case.question_id, each.ballot.answer, each.is_right) for each in labelled.examples
        ]
        advised = recommend(connection, Request(), collection)["task_classes"]
        panels = [panel for task in advised for rule in task["rules"] for panel in rule["panels"]]
        return sorted(ballots, key=str), [
            (panel["n_right"], panel["n_wrong"], panel["verdict"]) for panel in panels
        ]

    with connect(built.warehouse) as connection:
        assert decided(connection, f"named-{seed}") == decided(connection, f"renamed-{seed}")


@pytest.mark.parametrize("panel", ["of-3", "of-4", "of-6"])
def test_the_routers_vote_is_the_warehouses_where_agreement_is_tangled(built, panel):
    with connect(built.warehouse) as connection:
        labelled, _ = read_warehouse(connection, Selection(panel, task_class="open"), "named-0")
    # The router does not vote where a member's answer has a grade and no text.
    ours = {(each.ballot.case.question_id, each.ballot.votes, each.is_right) for each in labelled.examples}
    rows = query(
        built.warehouse,
        "select question_id, votes, is_right from internal.int_panel_questions"
        " where collection = 'named-0' and panel = ?",
        panel,
    )
    led = {vote for vote in ours if vote[1] > 1}
    assert len(led) >= 3 and led <= {tuple(row.values()) for row in rows}
