"""Plans which questions to label, and says what that is expected to settle."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from panelaudit.errors import UsageError
from panelaudit.review.allocation import Demand, Stratum, Waiting, draw, lacking_systems
from panelaudit.warehouse.files import Connection, fetch_rows
from panelaudit.warehouse.freshness import outdated
from panelaudit.warehouse.scope import use_model
from panelaudit.wording import listed, percent, plural, votes_phrase

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Plan:
    question_ids: list[str]
    expectations: dict[str, list[str]]  # by task class


def plan_labels(connection: Connection, budget: int, scope: Row) -> Plan:
    """`scope` has the `collection`, its `task_classes`, the `seed` and `include_reviewed`."""
    if scope["collection"] in outdated(connection):
        raise UsageError(
            "a plan needs current verdicts, and these are outdated; run `panel-audit build` again"
        )
    use_model(connection, "int_plan_items")
    use_model(connection, "int_plan_verdicts")
    found = connection.execute(
        Path(__file__).with_name("strata.sql").read_text("utf-8"), {**scope, "budget": budget}
    )
    strata = [
        Stratum(**row | {"waiting": [Waiting(*item) for item in row["waiting"]]}) for row in fetch_rows(found)
    ]
    by_task = defaultdict(list)
    for stratum in strata:
        by_task[stratum.task_class].append(stratum)
    verdicts = fetch_rows(
        connection.execute(
            "from int_plan_verdicts where collection = ? and task_class in ?"
            " order by task_class, panel, band",
            [scope["collection"], scope["task_classes"]],
        )
    )
    demands = [
        Demand(_part(row, by_task[row["task_class"]]), row["n_wanted"], row["worth"]) for row in verdicts
    ]
    drawn = draw(strata, demands, budget)
    expectations = {}
    for task, own in by_task.items():
        if any(stratum.n_waiting for stratum in own):
            own_verdicts = [row for row in verdicts if row["task_class"] == task]
            own_drawn = [each for each in drawn if each[0].task_class == task]
            expectations[task] = list(_expectations(own, own_verdicts, own_drawn))
    return Plan([item.question_id for _, item in drawn], expectations)


def _part(verdict: Row, strata: Sequence[Stratum]) -> list[Stratum]:
    return [each for each in strata if verdict["is_one_of_several"] or each.band == verdict["band"]]


def _expectations(
    strata: Sequence[Stratum], verdicts: Sequence[Row], drawn: Sequence[tuple[Stratum, Waiting]]
) -> Iterator[str]:
    n_drawn = Counter(stratum for stratum, _ in drawn)
    if not drawn:
        yield "No label: they settle more elsewhere."
        return
    yield f"{plural(len(drawn), 'label')}."
    if any(row["is_one_of_several"] for row in verdicts):
        yield "They are one random sample, since following one panel's votes would bias the other panels."
    elif unseen := [stratum for stratum in strata if not stratum.n_labels]:
        n_items = sum(stratum.n_items for stratum in unseen if n_drawn[stratum])
        n_all = sum(stratum.n_items for stratum in unseen)
        yield f"They reach {n_items:,} of the {plural(n_all, 'item')} that are unlike any labelled one."
    for row in verdicts:
        if row["votes_to"] == row["n_members"] or not row["is_one_of_several"]:
            part = _part(row, strata)
            yield _prospect(row, sum(map(n_drawn.__getitem__, part)), sum(each.n_waiting for each in part))
    lacking = lacking_systems(strata)
    short = lacking - Counter((stratum.task_class, item.system or "") for stratum, item in drawn)
    if served := sorted(name for task, name in lacking if (task, name) not in short):
        yield f"Enough labels for a score of their own: {listed(served)}."
    if short:
        names = listed(sorted(name for _, name in short))
        yield f"Still too few for a score, by {short.total():,} in all: {names}."
    if not verdicts and not lacking:
        yield "No overall verdict waits for labels here, so they narrow the intervals."


def _prospect(verdict: Row, n_planned: int, n_waiting: int) -> str:
    where = "When" if verdict["panel"] == "all" else f"Panel {verdict['panel']}, when"
    who = f"{where} {votes_phrase(verdict)}: {plural(n_planned, 'label')}"
    assumed = verdict["assumed_error"]
    condition = "" if assumed is None else f", if its error is about {percent(assumed)}"
    if n_planned >= verdict["n_needed"]:
        return f"{who} should settle it{condition}."
    if verdict["n_needed"] > n_waiting:
        return f"{who}. Even all {n_waiting:,} that are left may not settle it{condition}."
    return f"{who}. To settle it would take about {verdict['n_needed']:,}{condition}."
