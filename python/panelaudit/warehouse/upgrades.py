"""Lets today's commands read a warehouse that an earlier release built, without changing the file."""

from panelaudit.rules.functions import create_functions
from panelaudit.warehouse.files import CATALOG, Connection, sql_name

_LIFT = {"lift_score_low": "lift_low", "lift_score_high": "lift_high"}

# What stands in for each column that the first release lacks.
_STAND_INS = {
    "agreement_verdict": {"doubt": "null::varchar", "votes_from": "votes", "votes_to": "votes"},
    "panel_summary": {"labels_differ_in": "[]::varchar[]", "gold_review": "null::varchar"},
    "model_summary": {f"strict_accuracy{end}": "null::double" for end in ("", "_low", "_high")},
    "suspect_gold": {
        "n_same_gold": "null::bigint",
        "n_same_gold_suspect": "null::bigint",
        "is_lean": "false",
    },
    "questions": {"group_id": "null::varchar"},
    "lift_ladder": _LIFT,
    "pooled_lift": _LIFT,
}


def add_missing_columns(connection: Connection) -> None:
    """Hides each table that lacks a column behind a temporary view that has it."""
    stored = connection.execute(
        "select table_name, list(column_name) from duckdb_columns()"
        " where database_name = ? and schema_name = 'main' group by all",
        [CATALOG],
    )
    for table, columns in stored.fetchall():
        stand_ins = _STAND_INS.get(table, {})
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
        connection.execute(f"set search_path = '{CATALOG}.main,memory.main,memory.rules'")
