import csv
import io
import json
import subprocess
import sys

import duckdb
import pyarrow.parquet as pq
import pytest
import yaml
from click.testing import CliRunner

import panelaudit
from panelaudit.cli import main
from panelaudit.errors import UsageError
from support.dbt import need_dbt


@pytest.fixture
def run(demo_warehouse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PANEL_AUDIT_WAREHOUSE", str(demo_warehouse))
    return lambda *arguments, **options: CliRunner().invoke(
        main, arguments, catch_exceptions=False, **options
    )


@pytest.mark.parametrize(
    "query",
    [
        "select n_models from collections;",
        "-- a comment\nfrom collections select n_models; -- another",
        "with c as (from collections) (select n_models from c) union select 16",
        "select n_models from collections where 'drop table x;' != ''",
        "pivot (select 'n_models' as k, 16 as v) on k using first(v)",
        "select list_transform([15], lambda x: x + 1)[1] as n_models",
    ],
)
def test_queries_run(run, query):
    assert json.loads(run("sql", "--format", "json", "--", query).output) == [{"n_models": 16}]


@pytest.mark.parametrize(
    "query", ["describe collections", "summarize collections", "show tables", "values ('collection')"]
)
def test_so_do_descriptions(run, query):
    result = run("sql", query)
    assert (result.exit_code, "collection" in result.output) == (0, True)


@pytest.mark.parametrize(
    "query",
    [
        "drop table collections",
        "delete from collections",
        "create temp table t as select 1",
        "select 1; drop table collections",
        "create temp table t as select 1; select 1",
        "with gone as (delete from collections returning *) select * from gone",
        "copy collections to 'out.csv'",
        "export database 'out'",
        "attach 'out.duckdb'",
        "explain analyze copy collections to 'out.csv'",
        "create temp table t as pivot collections on collection using count(*)",
        "set threads = 1",
        "pragma enable_profiling",
        "",
    ],
)
def test_nothing_else_runs(run, query, tmp_path):
    result = run("sql", query)
    assert (result.exit_code, "query" in result.output, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ("from lift_lader", "Did you mean lift_ladder?"),
        ("Lift_Lader", "Did you mean lift_ladder?"),
        ("from zzz", "with no query lists them"),
        ("from lifts(['a'])", "Did you mean lift?"),
        ("select acuracy from model_summary", "Did you mean accuracy?"),
        ("select m.acuracy from model_summary as m", "Did you mean accuracy?"),
        ("select phi from model_summary", "These tables have one: error_correlation"),
        ("select quintle from lift(['finch-9b', 'wren-3b'])", "quintile"),
        ("selct 1", "syntax error"),
    ],
)
def test_a_wrong_name_gets_the_nearest(run, query, hint):
    result = run("sql", query)
    assert result.exit_code == 2
    assert hint in result.output


def test_tables_and_columns_are_listed_with_descriptions(run):
    tables = {row["name"]: row["description"] for row in json.loads(run("sql", "--format", "json").output)}
    assert all(tables[name] for name in ("answer_grid", "lift_ladder", "build_info"))
    assert any(name.startswith("lift(") for name in tables)
    assert not any(name.startswith(("stg_", "int_")) for name in tables)
    assert "The collection's name" in run("sql", "collections").output


def test_csv_holds_no_formula_and_keeps_numbers(run):
    texts = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "-5", "a=b", "x\r=1", 'é,"\n']
    query = (
        f'select unnest($${json.dumps(texts)}$$::json::varchar[]) as "=name", -1.5 as number, null as nothing'
    )
    header, *rows = csv.reader(
        io.StringIO(run("sql", query, "--format", "csv").stdout_bytes.decode(), newline="")
    )
    assert header == ["'=name", "number", "nothing"]
    assert rows == [[f"'{text}", "-1.5", ""] for text in texts[:7]] + [
        [text, "-1.5", ""] for text in texts[7:]
    ]


def test_json_is_strict_and_keeps_infinity_apart_from_null(run):
    query = "select 'inf'::double as a, null as a, [1.5] as b, date '2020-01-02' as c, sum(2) as d"
    expected = [{"a": "Infinity", "a_1": None, "b": [1.5], "c": "2020-01-02", "d": 2}]
    assert json.loads(run("sql", "-", "--format", "json", input=query).output) == expected


def test_the_table_shows_markup_as_text_and_says_when_it_stops(run):
    printed = run("sql", "select '[red]x[/red] :smile:' || chr(27) from range(5)", "--max-rows", "2").output
    assert printed.count(r"[red]x[/red] :smile:\x1b") == 2
    assert "The first 2 rows" in printed
    assert "n_dropped_draws" in run("sql", "from lift_ladder limit 1").output


def test_files_are_written_whole_or_not_at_all(run, tmp_path, demo_warehouse):
    assert run("sql", "select model from model_summary", "-o", "m.parquet").exit_code == 0
    assert pq.read_table("m.parquet").num_rows == 16 + 7
    piped = run("sql", "select 1 as a", "--format", "parquet").stdout_bytes
    assert pq.read_table(io.BytesIO(piped)).to_pylist() == [{"a": 1}]
    assert (
        run("sql", "select if(range < 500000, 1, error('late')) from range(500001)", "-o", "m.csv").exit_code
        == 2
    )
    assert [path.name for path in tmp_path.iterdir()] == ["m.parquet"]
    assert (
        "the warehouse itself" in run("sql", "select 1", "--format", "csv", "-o", str(demo_warehouse)).output
    )


def test_a_query_imports_nothing_heavy(demo_warehouse):
    script = (
        "import sys; from panelaudit.cli import main;"
        "main(['sql', 'from collections', '-w', sys.argv[1]], standalone_mode=False);"
        "sys.exit(sorted({'pandas', 'numpy', 'pyarrow', 'dbt', 'scipy'} & set(sys.modules)) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", script, demo_warehouse], capture_output=True).stderr == b""


def test_open_gives_frames(demo_warehouse, tmp_path):
    with panelaudit.open(demo_warehouse) as warehouse:
        assert len(warehouse.questions) == len(warehouse["questions"]) == 2250
        assert "lift_ladder" in warehouse
        assert "lift_ladder" in dir(warehouse)
        assert len(warehouse.sql("from model_summary where model = ?", ["wren-3b"])) == 2
        with pytest.raises(AttributeError, match="Did you mean lift_ladder"):
            _ = warehouse.lift_lader
    with pytest.raises(UsageError, match="panel-audit build"):
        panelaudit.open(tmp_path / "none.duckdb")


@pytest.mark.slow
def test_another_dbt_project_reads_the_export(run, demo_warehouse, tmp_path):
    need_dbt()
    folder = tmp_path / "it's $a [1] {{x}}" / "model=x"
    assert run("export", "-o", str(folder)).exit_code == 0
    with panelaudit.open(demo_warehouse) as warehouse:
        assert {path.stem for path in folder.glob("*.parquet")} == set(warehouse)
        with (folder / "lift_ladder.parquet").open("rb") as file:
            assert pq.read_table(file).to_pylist() == warehouse.rows("lift_ladder")

    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "sources.yml").write_bytes((folder / "sources.yml").read_bytes())
    (tmp_path / "models" / "n.sql").write_text(
        "{{ config(materialized='table') }}"
        " select count(distinct model) from {{ source('panel_audit', 'answer_grid') }}"
    )
    (tmp_path / "dbt_project.yml").write_text(
        "{name: team, profile: team, flags: {send_anonymous_usage_stats: false}}"
    )
    profile = {"team": {"target": "t", "outputs": {"t": {"type": "duckdb", "path": "team.duckdb"}}}}
    (tmp_path / "profiles.yml").write_text(yaml.safe_dump(profile))
    dbt = subprocess.run([sys.executable, "-m", "dbt.cli.main", "run"], capture_output=True, text=True)
    assert dbt.returncode == 0, dbt.stdout
    with duckdb.connect("team.duckdb") as team:
        assert team.execute("from n").fetchall() == [(16,)]


def test_export_replaces_only_an_export(run, tmp_path):
    (tmp_path / "sources.yml").write_text("mine")
    assert "--force" in run("export", "-o", ".").output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert run("export", "-o", ".", "--force").exit_code == 0
    assert run("export", "-o", ".").exit_code == 0


def test_escape_codes_reach_only_a_file(demo_warehouse, tmp_path):
    def printed(*options):
        query = "select chr(27) || '[2J' || chr(155) as \"\x1b\""
        return CliRunner().invoke(main, ["sql", query, "-w", str(demo_warehouse), *options]).stdout

    assert printed("--format", "csv").split() == [r"\x1b", r"\x1b[2J\x9b"]
    as_json = printed("--format", "json")
    assert (as_json.isascii(), json.loads(as_json)) == (True, [{"\x1b": "\x1b[2J\x9b"}])
    printed("-o", str(tmp_path / "a.csv"))
    assert (tmp_path / "a.csv").read_text("utf-8").split() == ["\x1b", "\x1b[2J\x9b"]
