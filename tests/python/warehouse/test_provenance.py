import tempfile
from pathlib import Path

import pytest

import panelaudit
from panelaudit.collection.manifest import read_manifest, sha256_of
from panelaudit.project import DEMO_DIR, PROJECT_DIR
from panelaudit.warehouse.method_hash import method_hashes
from panelaudit.warehouse.variables import default_variables

FILES = {
    "dbt_project.yml": "name: panel_audit",
    "models/a.sql": "{% set n = 5 %}\n"
    "select x + {{ f(n, 'a b') }} as y, 'It -- is' from {{ ref('t') }} group by x",
    "models/_panel_audit__all.yml": "models:\n  - name: a\n",
    "seeds/_panel_audit__all.yml": "seeds:\n  - name: words\n",
    "models/a_users_own.sql": "select 1",
    "macros/f.sql": "{% macro f(n, s) -%}\n{% if n > 1 %}'{{ s }}_1'{% endif %}\n{%- endmacro %}",
    "seeds/words.csv": "word\nthe\n",
    "stats/s.py": 'def f(x):\n    """Doubles."""\n    return g(x * 2, "a")\n',
}


def hash_after(root, file=None, old="", new="", added="models/mine.sql"):
    folder = Path(tempfile.mkdtemp(dir=root))  # a project's files are read once in a process
    assert file is None or old in FILES[file]
    for name, text in (FILES | {added: "select 1"}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text.replace(old, new) if name == file else text, newline="")
    return method_hashes(folder, folder)["method"]


@pytest.mark.parametrize(
    "edit",
    [
        ("models/a.sql", "select x + ", "-- it's new\nSELECT /* why */\r\n    x+"),
        ("models/a.sql", "group by", "group {# why #}\n  by"),
        ("models/a.sql", "{{ f(n, 'a b') }}", '{{f( n,\n"a b" )}}'),
        ("macros/f.sql", "{% if n > 1 %}", "  {%- if n>1 -%}\n  "),
        ("seeds/words.csv", "\nthe\n", '\r\n"the"\r\n\r\n'),
        ("models/a_users_own.sql", "1", "2"),
        ("stats/s.py", "Doubles.", "Twice."),
        ("stats/s.py", 'g(x * 2, "a")', "g(  # why\n        (x*2),\n        'a',\n    )"),
    ],
)
def test_comments_and_layout_leave_the_method_hash(tmp_path, edit):
    assert hash_after(tmp_path, *edit) == hash_after(tmp_path)


@pytest.mark.parametrize(
    "edit",
    [
        ("models/a.sql", "x +", "x -"),
        ("models/a.sql", "n = 5", "n = 6"),
        ("models/a.sql", "It -- is", "it -- is"),
        ("models/a.sql", "-- is", "-- was"),
        ("models/a.sql", "'a b'", "'a  b'"),
        ("models/a.sql", "ref('t')", "ref('u')"),
        ("macros/f.sql", "n > 1", "n >= 1"),
        ("macros/f.sql", "}}_1", "}} _1"),
        ("seeds/words.csv", "the", "a"),
        ("stats/s.py", "* 2", "* 2.0"),
        ("stats/s.py", '"a"', "a"),
    ],
)
def test_a_definition_changes_it(tmp_path, edit):
    assert hash_after(tmp_path, *edit) != hash_after(tmp_path)


def test_a_users_model_does_not_hide_a_module_of_its_name(tmp_path):
    assert hash_after(tmp_path, added="models/s.sql") == hash_after(tmp_path)


def test_build_info_holds_the_method_versions_variables_and_inputs(demo_warehouse):
    with panelaudit.open(demo_warehouse) as warehouse:
        rows = warehouse.rows("build_info")

    def facts(kind):
        return {row["name"]: row["value"] for row in rows if row["kind"] == kind}

    assert facts("method") == method_hashes(PROJECT_DIR)
    assert {"panel-audit", "dbt-core", "duckdb", "numpy", "python"} <= set(facts("version"))
    assert facts("variable").keys() == default_variables().keys()
    assert (facts("variable")["n_bootstrap"], facts("variable")["apply_reviews"]) == ("2000", "false")
    sealed = {file["path"]: file["sha256"] for file in read_manifest(DEMO_DIR)["files"]}
    assert facts("input") == {**sealed, "manifest.json": sha256_of(DEMO_DIR / "manifest.json")}
