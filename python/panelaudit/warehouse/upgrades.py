"""Lets today's commands read a warehouse that an earlier release built, without changing the file."""

from panelaudit.rules.functions import create_functions
from panelaudit.warehouse.files import CATALOG, Connection, sql_name

_LIFT = {"lift_score_low": "lift_low", "lift_score_high": "lift_high"}

# What stands in for each column that an earlier release lacks.
STAND_INS = {
    "agreement_verdict": {
        "doubt": "null::varchar",
        "votes_from": "votes",
        "votes_to": "votes",
        "error_bound": "error_high",
        "is_taken_out": "verdict = 'escalate' and slice_kind != 'all'",
        "n_disputed": "0",
    },
    "judge_quality": {"unseen_rate": "0"},
    "panel_summary": {
        "labels_differ_in": "[]::varchar[]",
        "gold_review": "null::varchar",
        "best_member_beats_constant": "null::boolean",
        "best_member_hardly_varies": "null::boolean",
    },
    "answer_grid": {"score": "null::double", "score_offset": "null::double"},
    "model_summary": {f"strict_accuracy{end}": "null::double" for end in ("", "_low", "_high")},
    "suspect_gold": {
        "n_same_gold": "null::bigint",
        "n_same_gold_suspect": "null::bigint",
        "is_lean": "false",
    },
    "questions": {
        "group_id": "null::varchar",
        "scale": "null::double[]",
        "tolerance": "null::double",
        "n_ratings": "0",
        "is_disputed": "false",
    },
    "paper_comparison": {"paper_subject": "null::varchar"},
    "panel_votes": {"is_accepted": "null::boolean"},
    "lift_ladder": _LIFT,
    "pooled_lift": _LIFT,
}

# The columns of each table that it lacks.
_NEW_TABLES = {
    "acceptance": "collection task_class panel",
    "reading_issues": "collection task_class issue n_found n_checked withholds_certificates message",
    "judge_quality": "collection task_class judge is_panel rank accuracy hardly_varies beats_constant",
    "rater_agreement": "collection task_class among is_panel",
    "class_errors": "collection task_class judge is_panel",
    "replacement_test": "collection task_class judge",
    "position_bias": "collection task_class model",
    "system_scores": "collection task_class panel system outcome estimate",
    "system_comparison": "collection task_class panel outcome system_a system_b p_value is_different",
    "panel_votes": "collection task_class panel question_id votes status answer is_right is_accepted"
    " leave_panel_out_quintile",
}


def add_missing_columns(connection: Connection) -> None:
    """Hides each table that lacks a column behind a temporary view that has it. A missing table is empty."""
    stored = connection.execute(
        "select table_name, list(column_name) from duckdb_columns()"
        " where database_name = ? and schema_name = 'main' group by all",
        [CATALOG],
    ).fetchall()
    for table in _NEW_TABLES.keys() - dict(stored).keys():
        nulls = ", ".join(f"null as {name}" for name in _NEW_TABLES[table].split())
        connection.execute(f"create or replace temp view {table} as select {nulls} where false")
    # The first release and a build of a few tables keep no record of their method. The second release's
    # record calls its verdicts current, though they have no bound.
    has_old_verdicts = any(table == "agreement_verdict" and "error_bound" not in own for table, own in stored)
    if "collection_builds" not in dict(stored) or has_old_verdicts:
        connection.execute(
            "create or replace temp view collection_builds as"
            f" select collection, {'build_info' in dict(stored)} as is_outdated from collections"
        )
    for table, columns in stored:
        stand_ins = STAND_INS.get(table, {})
        if added := [f"{sql} as {name}" for name, sql in stand_ins.items() if name not in columns]:
            connection.execute(
                f"create or replace temp view {table} as"
                f" select *, {', '.join(added)} from {sql_name(CATALOG, 'main', table)}"
            )


def add_missing_functions(connection: Connection) -> None:
    """The first release stored no string rules, so they are made in memory beside it."""
    if not connection.execute("from duckdb_schemas() where schema_name = 'rules'").fetchall():
        connection.execute("use memory")
        create_functions(connection)
        path = f"{CATALOG}.main,{CATALOG}.internal,memory.main,memory.internal,memory.rules"
        connection.execute(f"set search_path = '{path}'")
