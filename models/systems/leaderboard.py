"""One row per panel and system of a battle: its rating by the panel alone, and corrected by the labels."""

from typing import Any

from panelaudit.inference.leaderboard import leaderboard


def model(dbt: Any, session: Any) -> Any:
    return leaderboard(dbt.ref("int_battle_systems"), dbt.ref("int_battle_sums"))
