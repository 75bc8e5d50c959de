import json

import duckdb
import pytest

from panelaudit.errors import UsageError
from panelaudit.quality.requirements import _public_tables, check_requirement, parse_requirement


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    path = tmp_path_factory.mktemp("requirements") / "warehouse.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute(
            """
            create table consensus_error as
            from (values
                ('quiz', 'good', 100, 2, 1.5), ('quiz', 'where: 8b', 100, 9, 'inf'::double),
                ('quiz', 'empty', 0, 0, null)
            ) as rows (task_class, panel, n_questions, n_unanimous_wrong, excess);
            create table conformity (task_class text, model text, arm text, n_flipped bigint)
            """
        )
    return path


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("consensus_error: n_unanimous_wrong <= 9", []),
        ("consensus_error: n_unanimous_wrong / n_questions <= 0.05 where panel = 'good'", []),
        (" Consensus_Error :N_QUESTIONS::double > 1 WHERE panel in ('good', 'where: 8b') -- why", []),
        ("consensus_error: n_questions = 0 or excess > 1", []),
        (
            "consensus_error: n_unanimous_wrong / n_questions <= 0.05",
            [("requirement_failed", ["where: 8b"]), ("requirement_null", ["empty"])],
        ),
        # 0/0 is NaN in DuckDB, and NaN >= 0.
        ("consensus_error: n_unanimous_wrong / n_questions >= 0", [("requirement_null", ["empty"])]),
        ("consensus_error: 1 / (1 / n_questions) >= 0", [("requirement_null", ["empty"])]),
        ("consensus_error: excess < 2 where n_questions > 0", [("requirement_failed", ["where: 8b"])]),
        ("consensus_error: n_questions > 0 where panel = 'god'", [("requirement_no_rows", [])]),
        ("conformity: n_flipped = 0", [("requirement_no_rows", [])]),
    ],
)
def test_a_condition_must_be_true_of_every_row_and_of_some(warehouse, text, expected):
    findings = check_requirement(parse_requirement(text), warehouse)
    assert [(f.rule, [row["panel"] for row in f.details["rows"]]) for f in findings] == expected
    json.dumps([f.details for f in findings], allow_nan=False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n_questions > 0", "a table, a colon and a condition"),
        ("consensus_error:", "a table, a colon and a condition"),
        ("consensus_eror: n_questions > 0", "Did you mean consensus_error"),
        ("stg_answers: true", "no table"),
        ("consensus_error: n_question > 0", "Did you mean n_questions"),
        ("consensus_error: n_questions > 0 where pannel = 'a'", "Did you mean panel"),
        ("consensus_error: n_questions", "not true or false"),
        ("consensus_error: n_questions > 0 where panel", "not true or false"),
        ("consensus_error: n_questions >", "not one SQL condition"),
        ("consensus_error: n_questions > 0 where", "not one SQL condition"),
        ("consensus_error: true; true", "not one SQL condition"),
        ("consensus_error: true) or (true", "not one SQL condition"),
        ("consensus_error: panel = 'open", "not closed"),
        ("consensus_error: true; drop table questions", "only its own"),
        ("consensus_error: panel in (select model from model_summary where accuracy > 0)", "no subquery"),
        ("consensus_error: max(n_questions) > 0", "no aggregate"),
        ("consensus_error: product(n_questions) > 0", "aggregate"),
        ("consensus_error: row_number() over () = 1", "window"),
        ("consensus_error: n_questions > ?", "name each column"),
        ("consensus_error: random() < 0.5", "same answer"),
        ("consensus_error: no_such_function(panel)", "does not exist"),
    ],
)
def test_wrong_use_is_found_without_a_build(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_requirement(text)


def test_a_condition_on_a_real_table_names_the_rows_that_fail(demo_warehouse):
    text = "lift_ladder: lift > 1000 where panel = 'local' and coding = 'protocol' and quintile = 3"
    (finding,) = check_requirement(parse_requirement(text), demo_warehouse)
    assert finding.details["n_failed"] == finding.details["n_rows"] > 0
    assert list(finding.details["rows"][0]) == [
        "task_class",
        "panel",
        "coding",
        "ranking",
        "quintile",
        "lift",
    ]


def test_conditions_are_tried_on_the_columns_that_a_build_gives(demo_warehouse):
    with duckdb.connect(demo_warehouse, read_only=True) as connection:
        for name, table in _public_tables().items():
            built = connection.sql(f"from {name}").columns
            assert set(table.key) <= set(table.types) == set(built), name
