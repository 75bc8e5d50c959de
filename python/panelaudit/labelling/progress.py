"""How far the labels have come, in words that give no verdict away."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from panelaudit.report.findings.leaderboard import rating_line
from panelaudit.report.findings.scores import system_line
from panelaudit.types import Row, RowView
from panelaudit.warehouse.files import Connection, fetch_rows
from panelaudit.wording import labelling_advice, plural

# A warehouse must have these tables for the progress to be read from it.
TABLES = ("task_summary", "system_scores", "leaderboard", "rater_agreement")
_MOST_SYSTEMS = 20


@dataclass(frozen=True)
class Standing:
    """How far the labelling of one task class has come."""

    title: str | None
    status: str  # This is the column of `label_needs`.
    labels_needed: int | None
    advice: str
    figures: list[str]


def read_standings(connection: Connection, needs: Mapping[str, RowView]) -> list[Standing]:
    return [
        Standing(
            task if len(needs) > 1 else None,
            need["status"],
            need["labels_needed"],
            labelling_advice(need),
            list(_figures(connection, need)),
        )
        for task, need in needs.items()
    ]


def _figures(connection: Connection, need: RowView) -> Iterator[str]:
    def rows(table: str, rest: str = "", *values: Any) -> list[Row]:
        sql = f"from main.{table} where collection = ? and task_class = ? {rest}"
        return fetch_rows(connection.execute(sql, [need["collection"], need["task_class"], *values]))

    (summary,), (item,) = rows("task_summary"), rows("questions", "limit 1")
    board = rows("leaderboard", "and panel = ? order by league, rating desc, system", summary["panel"])
    if summary["n_unlabelled"] and (not board or need["purpose"] == "accept"):
        waiting = plural(summary["n_unlabelled"], "unlabelled item")
        yield f"Accepted so far: {summary['n_accepted']:,} of the {waiting}."
    scores = rows(
        "system_scores", "and panel = ? and outcome = ? order by system", summary["panel"], summary["outcome"]
    )
    systems = [row for row in scores if row["system"]] or (scores if need["purpose"] == "scores" else [])
    lines = (
        [rating_line(row) for row in board if row["rating"] is not None]
        if board
        else [
            system_line(row | {"system": row["system"] or "All the items", "judged": None}, item["scale"], 0)
            for row in systems
        ]
    )
    yield from lines[:_MOST_SYSTEMS]
    if len(lines) > _MOST_SYSTEMS:
        yield f"These are {_MOST_SYSTEMS} of the {len(board or systems):,} systems."
    for row in rows("rater_agreement", "and not is_panel and alpha is not null"):
        yield (
            f"On the {plural(row['n_questions'], 'item')} with two labels, people’s agreement is"
            f" {row['alpha']:.2f}, where 1 is full agreement and 0 is chance."
        )
