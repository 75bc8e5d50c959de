"""What must hold of every public table."""

import functools
import json
import shutil
import subprocess
import sys

import jinja2
import pytest
import yaml

from panelaudit.project import DEMO_DIR, PROJECT_DIR
from panelaudit.report import data
from panelaudit.warehouse.dbt import user_nodes
from support.dbt import run_dbt
from support.handmade import query

DESCRIBED = {
    model["name"]: model
    for path in sorted((PROJECT_DIR / "models").glob("*/*.yml"))
    for model in yaml.safe_load(path.read_text()).get("models", [])
    if "columns" in model and not model["name"].startswith(("stg_", "int_"))
}
RESULTS = sorted(set(DESCRIBED) - {"data_issues", "build_info", "collection_builds"})
ANALYSES = sorted((PROJECT_DIR / "analyses").glob("*.sql"))


def columns(warehouse, table):
    listed = (
        "select * from duckdb_columns() where schema_name = 'main' and table_name = ? order by column_index"
    )
    return query(warehouse, listed, table)


def test_every_expected_row_of_the_real_collections_matches(shared, shared_warehouse):
    expected = sorted((shared / "data" / "expected").glob("*.jsonl"))
    command = [sys.executable, shared / "tools" / "compare.py", shared_warehouse, *expected]
    compared = subprocess.run(command, capture_output=True, text=True, check=False)
    assert compared.returncode == 0, compared.stdout


def test_the_public_tables_are_those_described(demo):
    tables = query(
        demo.warehouse, "select table_name, comment from duckdb_tables() where schema_name = 'main'"
    )
    assert {table["table_name"] for table in tables if table["comment"]} == set(DESCRIBED)
    assert len(tables) == len(DESCRIBED)


@pytest.mark.parametrize("table", DESCRIBED)
def test_columns_are_as_the_yaml_promises(demo, table):
    found = columns(demo.warehouse, table)
    promised = [(column["name"], column["data_type"]) for column in DESCRIBED[table]["columns"]]
    assert [(column["column_name"], column["data_type"].lower()) for column in found] == promised
    assert all(column["comment"] for column in found)


@pytest.mark.parametrize("table", RESULTS)
def test_keys_are_unique_and_no_figure_is_nan(cases, table):
    key = ", ".join(DESCRIBED[table]["config"]["meta"]["key"])
    assert query(cases.warehouse, f"select {key} from {table} group by all having count(*) > 1") == []
    doubles = [column["name"] for column in DESCRIBED[table]["columns"] if column["data_type"] == "double"]
    # Only a lift can be infinite.
    tests = [
        f"{'isnan' if name.startswith(('lift_', 'value_')) else 'not isfinite'}({name})" for name in doubles
    ]
    assert query(cases.warehouse, f"select * from {table} where {' or '.join(tests) or 'false'}") == []


# Its options differ by question, and it is read well. tests/python/judges shuffles a collection of judges.
EMPTY_IN_THE_DEMO = {
    "consensus_error_by_gold",
    "reading_issues",
    "class_errors",
    "judge_errors",
    "judge_leans",
    "judge_quality",
    "leaderboard",
    "pair_leans",
    "position_bias",
    "rater_agreement",
    "ratings",
    "replacement_test",
    "system_comparison",
    "system_scores",
}


@pytest.mark.parametrize("table", sorted(set(RESULTS) - {"collections"}))
def test_row_order_threads_and_other_collections_change_no_figure(cases, demo, table):
    found = demo.rows(table)
    assert found or table in EMPTY_IN_THE_DEMO
    assert cases.rows(table, collection="simulated-demo") == found


@pytest.mark.parametrize("path", ANALYSES, ids=lambda path: path.stem)
def test_each_analysis_answers_its_question(demo, path):
    sql = jinja2.Template(path.read_text()).render(ref=lambda name: f"main.{name}")
    assert query(demo.warehouse, sql)


@pytest.fixture(scope="module")
def dbt_in_root(tmp_path_factory, demo_warehouse):
    """Runs dbt as a user does, in the root with no flag, on a copy of the demo's warehouse."""
    folder = tmp_path_factory.mktemp("bare")
    warehouse = shutil.copy(demo_warehouse, folder)

    def run(*arguments):
        done = run_dbt(*arguments, collections=DEMO_DIR, warehouse=warehouse)
        assert done.returncode == 0, done.stdout
        return folder / "target"

    return run


@pytest.fixture(scope="module")
def graph(dbt_in_root):
    return json.loads((dbt_in_root("docs", "generate") / "manifest.json").read_text())


@pytest.mark.slow
def test_the_dbt_unit_tests_pass(dbt_in_root):
    results = json.loads((dbt_in_root("test", "--select", "test_type:unit") / "run_results.json").read_text())
    assert {result["status"] for result in results["results"] if "unit_test" in result["unique_id"]} == {
        "pass"
    }


def test_every_result_descends_from_the_gate(graph):
    @functools.cache
    def ancestors(node):
        parents = set(graph["parent_map"][node])
        return parents.union(*map(ancestors, parents))

    gate = "model.panel_audit.data_issues"
    public = [
        name
        for name, node in graph["nodes"].items()
        if name.startswith("model.") and node["schema"] == "main"
    ]
    assert [name for name in public if gate not in ancestors(name)] == [gate]
    assert graph["parent_map"]["test.panel_audit.collections_pass_the_gate"] == [gate]


def test_every_model_is_described_and_compiles_to_a_readable_size(graph):
    models = [node for node in graph["nodes"].values() if node["resource_type"] == "model"]
    assert [node["name"] for node in models if not node["description"]] == []
    # The plan of exposures reads texts that no build has seen, and so holds all the steps of the rules.
    sizes = {node["name"]: len(node["compiled_code"].encode()) for node in models}
    assert sizes.pop("int_exposure_plan") < 43_000
    assert max(sizes.values()) < 40_000


def test_no_step_of_a_model_makes_many_more_rows_than_there_are_answers(graph, demo):
    """A join that is planned too early pairs every "A" with every "A", and still gives the right table."""

    def most_rows(step):
        return max([step["intermediate_rows"], *map(most_rows, step.get("children", []))])

    def of_model(node):
        (plan,) = query(demo.warehouse, f"explain (analyze, format json) {node['compiled_code']}")
        return max(map(most_rows, json.loads(plan["explain_value"])["operator"]))

    readers = {
        name
        for table in ("stg_answers", "answer_grid")
        for name in graph["child_map"][f"model.panel_audit.{table}"]
        if graph["nodes"].get(name, {}).get("config", {}).get("materialized") == "panel_audit_table"
    }
    rows = {name: of_model(graph["nodes"][name]) for name in readers | {"model.panel_audit.answer_grid"}}
    (n_answers,) = query(demo.warehouse, "select count(*) from answer_grid")[0].values()
    assert rows["model.panel_audit.answer_grid"] >= n_answers
    assert {name: n for name, n in rows.items() if n > 10 * n_answers} == {}


def test_no_model_reads_a_later_folder(graph):
    order = (
        "functions staging gate coding difficulty correlation consensus conformity lift labels judges"
        " systems audit commands"
    )
    place = {
        name: order.split().index(node["fqn"][1])
        for name, node in graph["nodes"].items()
        if node["resource_type"] == "model"
    }
    assert [(a, b) for a in place for b in graph["parent_map"][a] if place.get(b, 0) > place[a]] == []


def test_users_can_call_the_stored_functions(demo):
    called = "select round(wilson_high(0, 106), 5) as high, same('twain', 'mark twain') as is_same"
    assert query(demo.warehouse, called) == [{"high": 0.03497, "is_same": True}]


def test_only_the_comparison_reads_the_papers_figures(graph):
    assert graph["child_map"]["seed.panel_audit.paper_figures"] == ["model.panel_audit.paper_comparison"]
    assert not [
        name for name in graph["child_map"]["model.panel_audit.paper_comparison"] if name.startswith("model.")
    ]


def test_the_lineage_runs_from_the_files_to_the_commands(graph):
    assert [name for name in graph["sources"] if not graph["child_map"][name]] == []
    read = {
        exposure["name"]: {ref["name"] for ref in exposure["refs"]}
        for exposure in graph["exposures"].values()
    }
    assert set(read) == {"report", "router", "gate"}
    assert set(data._TABLES) & set(DESCRIBED) <= read["report"]


def test_every_public_table_has_its_key_tested_and_in_sql_a_contract(graph):
    tested = {name.split(".")[-1] for name in graph["parent_map"]["test.panel_audit.keys_are_unique"]}
    assert tested == set(DESCRIBED) - {"data_issues"}
    nodes = [graph["nodes"][f"model.panel_audit.{name}"] for name in DESCRIBED]
    assert [
        node["name"] for node in nodes if node["language"] == "sql" and not node["contract"]["enforced"]
    ] == []
    assert user_nodes() == []
