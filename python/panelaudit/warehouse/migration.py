"""Copies any warehouse into today's layout. No other code knows what earlier releases stored."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import duckdb

from panelaudit.errors import PanelAuditError
from panelaudit.warehouse import merge
from panelaudit.warehouse.files import Connection, attach, connect, fetch_rows
from panelaudit.warehouse.holdings import FACTS
from panelaudit.warehouse.runner import build_tables, explain_failure
from panelaudit.warehouse.swap import carry_user_objects
from panelaudit.warehouse.variables import default_variables

_LIFT = {"lift_score_low": "lift_low", "lift_score_high": "lift_high"}

# The columns that came later, and that mean something other than null in an earlier release's rows.
_FILLERS = {
    "agreement_verdict": {
        "votes_from": "votes",
        "votes_to": "votes",
        "error_bound": "error_high",
        "is_taken_out": "verdict = 'escalate' and slice_kind != 'all'",
        "n_disputed": "0",
        "exception": "case when is_taken_out then 'send' end",
        "band": "dense_rank() over (partition by collection, task_class, panel order by votes_from desc)",
    },
    "judge_quality": {"unseen_rate": "0"},
    "panel_summary": {"labels_differ_in": "[]::varchar[]"},
    "suspect_gold": {"is_lean": "false"},
    "questions": {"n_ratings": "0", "is_disputed": "false"},
    "lift_ladder": _LIFT,
    "pooled_lift": _LIFT,
}


def migrate(old: Path, new: Path, left_behind: Collection[str] = (), *, users_win: bool = False) -> None:
    """Fills an empty warehouse of today's with the rows of `old`, which is not changed.

    A user's table that has a name which we now need is a UsageError, unless `users_win`.
    """
    build_tables([], new)
    try:
        with connect(new, read_only=False) as connection:
            merge.take(connection, old, left_behind, _FILLERS)
            attach(connection, old, "old", read_only=True)
            # A run of dbt that was cut short, or that built only some tables, may lack what these read.
            for recover in (_recover_settings, _recover_facts):
                with suppress(duckdb.CatalogException):
                    recover(connection)
            merge.describe_builds(connection)
            connection.execute("checkpoint")
    except duckdb.Error as error:
        raise PanelAuditError(explain_failure(error), old) from None
    carry_user_objects(old, new, users_win=users_win)


def _recover_settings(connection: Connection) -> None:
    """The last run's variables stand in for those of a collection that has none on record."""
    for settings in fetch_rows(connection.execute("from old.staging.settings")):
        for name in settings.keys() & default_variables().keys():
            connection.execute(f"update staging.settings set {name} = ?", [settings[name]])


def _recover_facts(connection: Connection) -> None:
    """The first release kept its facts in build_info alone, and each once for all the collections."""
    connection.execute(f"""
        insert into {FACTS}
        select kind, held.collection, name, value
        from main.collections as held
        anti join {FACTS} using (collection)
        inner join old.main.build_info as facts on coalesce(facts.collection = held.collection, true)
    """)
