"""Plans which questions to label, by the table `label_needs`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from panelaudit.errors import Hint, UsageError
from panelaudit.review.allocation import Aim, Stratum, Waiting, draw, lacking_systems, share_out
from panelaudit.types import RowView
from panelaudit.warehouse.files import Connection, fetch_rows
from panelaudit.warehouse.freshness import outdated
from panelaudit.warehouse.scope import use_model
from panelaudit.wording import labelling_advice, listed, plural

# A warehouse must have these tables, and what they read, for a plan to be made from it.
TABLES = ("label_needs", "suspect_gold", "build_info", "collection_builds")


@dataclass(frozen=True)
class Planner:
    needs: Mapping[str, RowView]  # These are the rows of `label_needs` for the purpose, by task class.
    strata: Mapping[str, list[Stratum]]

    def draw(self, budget: int) -> dict[str, list[Waiting]]:
        """Draws one plan for all the task classes."""
        shares = share_out(
            budget,
            {task: need["labels_needed"] or 0 for task, need in self.needs.items()},
            {task: sum(each.n_waiting for each in self.strata[task]) for task in self.needs},
        )
        return {task: self.draw_for(task, shares[task]) for task in self.needs}

    def draw_for(self, task: str, budget: int) -> list[Waiting]:
        return draw(self.strata[task], self._aim(task), budget, self.needs[task]["purpose"] == "scores")

    def _aim(self, task: str) -> Aim:
        need = self.needs[task]
        if need["band"] is None:
            return Aim()
        own = [
            each
            for each in self.strata[task]
            if each.band == need["band"] and need["answer"] in (None, each.answer)
        ]
        return Aim(own, need["labels_needed"] if need["status"] == "first" else 0)

    def expectations(self, drawn: Mapping[str, list[Waiting]]) -> dict[str, list[str]]:
        """Says for each task class how many labels it gets, and what they may settle."""
        return {task: list(self._expectation(task, items)) for task, items in drawn.items()}

    def _expectation(self, task: str, items: list[Waiting]) -> Iterator[str]:
        yield f"{plural(len(items), 'label')}. {labelling_advice(self.needs[task])}"
        if self.needs[task]["purpose"] == "scores":
            lacking = lacking_systems(self.strata[task])
            lacking.subtract(item.system for item in items if item.system)
            if short := +lacking:
                yield f"Still too few for a score, by {short.total():,} in all: {listed(sorted(short))}."


def read_planner(connection: Connection, scope: RowView, purpose: str | None, most: int) -> Planner:
    """Reads what plans of up to `most` labels need.

    `scope` has the `collection`, its `task_classes`, the `seed` and `include_reviewed`. Without a `purpose`,
    each task class has its default one.
    """
    if scope["collection"] in outdated(connection):
        raise UsageError(
            "a plan needs current verdicts, and these are outdated; run `panel-audit build` again"
        )
    found = connection.execute(
        "from main.label_needs where collection = ? and task_class in ?"
        " and coalesce(purpose = ?, is_default) order by task_class",
        [scope["collection"], scope["task_classes"], purpose],
    )
    needs = {row["task_class"]: row for row in fetch_rows(found)}
    if unscored := [task for task in scope["task_classes"] if task not in needs]:
        raise UsageError(
            f"a score takes a panel, and fixed labels or a scale, which {listed(unscored)} does not have",
            hints=[Hint("to label only one criterion", task_class="NAME")] * bool(needs),
        )
    use_model(connection, "int_review_candidates")
    use_model(connection, "int_plan_items")
    found = connection.execute(
        Path(__file__).with_name("strata.sql").read_text("utf-8"), {**scope, "budget": most}
    )
    strata = defaultdict(list)
    for row in fetch_rows(found):
        task, waiting = row.pop("task_class"), [Waiting(*item) for item in row.pop("waiting")]
        strata[task].append(Stratum(**row, waiting=waiting))
    return Planner(needs, strata)
