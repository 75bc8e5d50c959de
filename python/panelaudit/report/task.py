"""The report's rows, sorted into what the reader picks from: a task class, then a panel."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from panelaudit.report import systems, verdicts
from panelaudit.types import RowView
from panelaudit.wording import label_caution, lean_notes

_MOST_UNANSWERED = 0.05


@dataclass
class Task:
    facts: RowView  # its row of `task_classes`
    collection: RowView
    variables: dict[str, Any]
    cuts: list[RowView]
    tables: dict[str, list[RowView]] = field(default_factory=lambda: defaultdict(list))
    by_panel: dict[tuple[str, str], list[RowView]] = field(default_factory=lambda: defaultdict(list))

    @property
    def key(self) -> tuple[str, str]:
        return self.facts["collection"], self.facts["task_class"]

    @property
    def name(self) -> str:
        return " · ".join(self.key) if self.has_siblings else str(self.facts["collection"])

    @property
    def caption(self) -> str:
        """What a figure says of its source, since it may be seen apart from the page."""
        return f"Simulated data · {self.name}" if self.collection["is_simulated"] else self.name

    @property
    def allowed_error(self) -> float:
        return 1 - float(self.variables["min_precision"])

    @property
    def label_caution(self) -> str | None:
        return label_caution(self.rows("panel_summary"))

    @property
    def lean_notes(self) -> list[str]:
        return lean_notes(self.rows("suspect_gold"))

    @property
    def panels(self) -> list[str]:
        return [row["panel"] for row in self.rows("panels", is_pool=False)]

    @property
    def lone_judges(self) -> dict[str, str]:
        """The judge of each panel of one."""
        return {panel: members[0] for panel in self.panels if len(members := self.members(panel)) == 1}

    @property
    def juries(self) -> list[str]:
        """The panels of two or more."""
        return [panel for panel in self.panels if len(self.members(panel)) > 1]

    @property
    def detailed(self) -> list[RowView]:
        return self.rows("panels", is_detailed=True)

    @property
    def summary(self) -> RowView | None:
        """Its row of `task_summary`, which an outdated warehouse lacks until it is built again."""
        return self.row("task_summary")

    @property
    def leading_panel(self) -> str | None:
        """The panel that the decision and the systems' scores go by."""
        return self.summary["panel"] if self.summary else next(iter(self.panels), None)

    @property
    def is_judging(self) -> bool:
        """Whether the models give verdicts on something. Four unnamed options are taken for an exam."""
        facts = self.facts
        return bool(
            facts["scale"] or facts["options"] or facts["n_options"] == 2 or self.rows("position_bias")
        )

    @property
    def leading_scores(self) -> list[RowView]:
        """The leading panel's rows for the task class's own outcome: all the items, and then each system."""
        return next(iter(self.scores(self.leading_panel or "").values()), [])

    @property
    def board(self) -> list[RowView]:
        """The leading panel's rows of `leaderboard`, by league and from the top."""
        return self.rows("leaderboard", self.leading_panel) if self.leading_panel else []

    @property
    def best_systems(self) -> list[str]:
        return (self.summary and self.summary["best_systems"]) or []

    @property
    def n_systems(self) -> int:
        return len(self.board) or int(self.facts["n_systems"])

    @property
    def n_scored_systems(self) -> int:
        """The number of systems among which the best is sought. The others lack a score or a rating."""
        rated = [row for row in self.board if row["league"] == 1 and row["rating"] is not None]
        return len(rated) if self.board else int(self.facts["n_scored_systems"])

    @property
    def noun(self) -> str:
        return "judge" if self.is_judging else "model"

    @property
    def item(self) -> str:
        return "item" if self.is_judging else "question"

    @property
    def unanswered(self) -> dict[str, float]:
        """For each judge of the leading panel that left many items without an answer, their share."""
        members = self.members(self.leading_panel) if self.leading_panel else []
        rates = {
            row["model"]: (row["n_error"] + row["n_unparsed"] + row["n_missing"]) / self.facts["n_questions"]
            for row in self.rows("model_summary")
            if row["model"] in members
        }
        return {model: rate for model, rate in rates.items() if rate > _MOST_UNANSWERED}

    @property
    def surest(self) -> str:
        """How a sentence names the verdicts of the leading panel's first band."""
        panel = self.leading_panel or ""
        if panel in self.juries:
            return f"the verdicts on which all the {self.noun}s agree"
        return f"the {'most confident ' * (len(self.votes(panel)) > 1)}verdicts of {self.called(panel)}"

    @property
    def has_siblings(self) -> bool:
        return bool(self.facts["n_task_classes"] > 1)

    @property
    def title(self) -> str:
        """The criterion's own name. A collection's only task class goes by the collection's."""
        return str(self.facts["task_class"] if self.has_siblings else self.facts["collection"])

    @property
    def models(self) -> list[str]:
        return [row["model"] for row in self.rows("model_summary")]

    @property
    def judges(self) -> list[RowView]:
        """The scorecard's rows, the best first. A panel of one is left out, since it repeats its member."""
        rows = self.rows("judge_quality") if self.is_judging else []
        return [row for row in rows if not (row["is_panel"] and len(self.members(row["judge"])) == 1)]

    @property
    def closest_pair(self) -> RowView | None:
        """The leading model's row of `judge_comparison` with its nearest rival."""
        best = (self.summary and self.summary["best_judges"]) or []
        pairs = [
            row
            for row in self.rows("judge_comparison", is_panel_a=False, is_panel_b=False)
            if best and {row["judge_a"], row["judge_b"]} >= set(best[:2])
        ]
        return min(pairs, key=lambda row: row["difference"], default=None)

    def scores(self, panel: str) -> dict[str, list[RowView]]:
        """The scores by outcome. Battles have none, as how often the first output wins is no one's score."""
        rows = [] if self.board else self.rows("system_scores", panel)
        return systems.by_outcome(rows, self.facts, self.summary)

    def runs_of(self, panel: str) -> str | None:
        """The judge whose runs the panel's members are, if they are that."""
        row = self.row("panel_independence", panel)
        return row["runs_of"] if row else None

    def called(self, panel: str) -> str:
        """How a sentence names the panel: by its judge, or as the judges where it has them all."""
        members = self.members(panel)
        if len(members) == 1:
            return "the judge" if members[0] == "judge" else members[0]
        return f"the {self.noun}s" if len(members) == self.facts["n_models"] else f"the panel “{panel}”"

    def members(self, panel: str) -> list[str]:
        return [row["model"] for row in self.rows("panel_members", panel)]

    def rows(self, table: str, panel: str | None = None, /, **equal: Any) -> list[RowView]:
        rows = self.tables[table] if panel is None else self.by_panel[table, panel]
        return [row for row in rows if all(row[name] == value for name, value in equal.items())]

    def row(self, table: str, panel: str | None = None, /, **equal: Any) -> RowView | None:
        return next(iter(self.rows(table, panel, **equal)), None)

    def cut(self, table: str, panel: str | None = None) -> RowView | None:
        return next((cut for cut in self.cuts if (cut["table"], cut["panel"]) == (table, panel)), None)

    def cut_note(self, table: str, things: str, panel: str | None = None) -> str:
        """What a figure adds to its caption when it holds only part of a list."""
        cut = self.cut(table, panel)
        return f" · {cut['n_shown']:,} of {cut['n_total']:,} {things}" if cut else ""

    def n_errors(self, judge: str) -> int:
        """How many labelled items the judge got wrong."""
        return sum(row["n_graded"] - row["n_correct"] for row in self.rows("model_summary", model=judge))

    def votes(self, panel: str) -> list[RowView]:
        """The panel's verdicts over all questions, from the surest band down."""
        return verdicts.overall_rows(self.rows("agreement_verdict", panel))

    def unanimous(self, panel: str) -> RowView | None:
        return next((row for row in self.votes(panel) if verdicts.is_surest(row)), None)

    def slices(self, panel: str, kind: str) -> dict[str, dict[int, RowView]]:
        """The verdicts by slice and band: exceptions to the overall verdict first, then the largest."""
        slices: dict[str, dict[int, RowView]] = defaultdict(dict)
        for row in self.rows("agreement_verdict", panel, slice_kind=kind):
            slices[row["slice"]][row["band"]] = row

        def order(name: str) -> tuple[bool, int, str]:
            rows = slices[name].values()
            is_usual = not any(row["exception"] for row in rows)
            return is_usual, -sum(row["n_questions"] for row in rows), name

        return {name: slices[name] for name in sorted(slices, key=order)}

    def rankings(self, panel: str) -> list[str]:
        """The rankings that the panel has a ladder for, with the one that its verdicts rest on first."""
        present = {row["ranking"] for row in self.rows("lift_ladder", panel)}
        return [name for name in ("leave_panel_out", "supplied", "population") if name in present]


def tasks_of(data: dict[str, Any]) -> list[Task]:
    tables = data["tables"]
    collections = {row["collection"]: row for row in tables["collections"]}
    recorded = [row for row in tables["build_info"] if row["kind"] == "variable"]
    tasks = {}
    for facts in tables["task_classes"]:
        key = facts["collection"], facts["task_class"]
        cuts = [cut for cut in data["cuts"] if (cut["collection"], cut["task_class"]) == key]
        variables = {r["name"]: json.loads(r["value"]) for r in recorded if r["collection"] in (None, key[0])}
        tasks[key] = Task(facts, collections[facts["collection"]], variables, cuts)
    for name, rows in tables.items():
        for row in verdicts.bands(rows) if name == "agreement_verdict" else rows:
            if name == "trend":
                keys = [key for key in tasks if key[1] == row["task_class"]]
            else:
                # A gap between formats belongs to both of them.
                keys = [(row["collection"], row.get(column)) for column in ("task_class", "open_task_class")]
            for task in (tasks[key] for key in keys if key in tasks):
                task.tables[name].append(row)
                if row.get("panel") is not None:
                    task.by_panel[name, row["panel"]].append(row)
    return list(tasks.values())
