"""The JSON file: the rows of the public tables that the report shows. The page is made from it alone."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path
from typing import Any

import duckdb

from panelaudit.errors import UsageError
from panelaudit.rules.macros import render
from panelaudit.types import Row
from panelaudit.warehouse.files import fetch_rows
from panelaudit.warehouse.freshness import moved_on
from panelaudit.warehouse.reader import Warehouse
from panelaudit.warehouse.results import json_value

FORMAT = 1
TASK = ("collection", "task_class")
PANEL = (*TASK, "panel")

_QUERIES = Path(__file__).with_name("queries")


@dataclass(frozen=True)
class Choice:
    """The names to report on. None of a kind means all of it."""

    collections: Sequence[str] = ()
    task_classes: Sequence[str] = ()
    panels: Sequence[str] = ()


@dataclass(frozen=True)
class Room:
    """How much one report holds, so that it can be mailed and opened on a phone."""

    max_tasks: int = 30  # no more than max_detailed, so that each has a panel in detail
    max_panels: int = 400
    max_verdicts: int = 20_000
    max_detailed: int = 36
    max_matrix_side: int = 100
    max_full_matrices: int = 8  # with more task classes, the heatmaps shrink to the same number of cells
    max_pairs: int = 50
    max_flippers: int = 30
    max_suspects: int = 30
    max_systems: int = 40
    max_differences: int = 200
    max_text: int = 600  # in `wrong_consensus`, which only programs read
    max_searched: int = 20_000
    max_case_bytes: int = 2_400_000
    max_erring: int = 5  # judges whose mistakes are listed, in a task class
    max_errors: int = 1000  # of a judge
    max_error_bytes: int = 1_200_000
    max_leans: int = 10  # of a judge, for each kind of slice


@dataclass(frozen=True)
class _Table:
    """A table's rows for the task classes or panels in `within`, at most `limit` for each `per`."""

    within: str
    order: str = ""
    limit: int | None = None
    per: Sequence[str] = TASK
    where: str = "true"

    def query(self, name: str) -> str:
        rows = f"from {name} semi join {self.within} where {self.where}"
        if self.limit is None:
            return f"select * {rows} order by all"
        group = f"partition by {', '.join(self.per)}"
        return (
            f"select *, count(*) over ({group}) as n_total {rows}"
            f" qualify row_number() over ({group} order by {self.order}) <= {self.limit}"
            f" order by {', '.join(self.per)}, {self.order}"
        )


_MAX_JUDGES = 60
_MAX_RATED = 500
_SHOWN = "shown_tasks using (collection, task_class)"
_LISTED = "listed_panels using (collection, task_class, panel)"
_DETAILED = "(from detailed_panels where is_detailed) using (collection, task_class, panel)"
_IS_DETAILED = (
    "(collection, task_class, {}) in"
    " (select (collection, task_class, panel) from detailed_panels where is_detailed)"
)

# None stands for the query of that name in the folder `queries`.
_TABLES: dict[str, _Table | None] = {
    "task_classes": None,
    "panels": None,
    "heatmap_models": None,
    "trend": None,
    "collections": _Table("shown_tasks using (collection)"),
    "outdated": None,
    "task_summary": _Table(_SHOWN),
    "label_needs": _Table(_SHOWN),
    "reading_issues": _Table(_SHOWN),
    "panel_members": _Table(_LISTED),
    "panel_summary": _Table(_LISTED),
    "agreement_verdict": _Table(_LISTED),
    "discipline_audit": _Table(_LISTED),
    "panel_independence": _Table(_LISTED),
    "consensus_error": _Table(_LISTED),
    "acceptance": _Table(_LISTED),
    "format_gap": _Table("listed_panels using (collection, panel)"),
    "lift_ladder": _Table(_DETAILED),
    "pooled_lift": _Table(_DETAILED),
    "escalation_policy": _Table(_DETAILED),
    "lift_nulls": _Table(_DETAILED),
    "grader_sensitivity": _Table(_DETAILED),
    "hard_question_profile": _Table(_DETAILED),
    "consensus_error_by_category": _Table(_DETAILED, "unanimous_wrong_rate desc, category", 25, PANEL),
    "consensus_error_by_gold": _Table(_DETAILED, "unanimous_wrong_rate desc, gold", 26, PANEL),
    "wrong_consensus": None,
    "counted_errors": None,
    "system_scores": None,
    "system_comparison": None,
    "leaderboard": _Table(
        _DETAILED, "league, rating desc nulls last, judged_rating desc, system", _MAX_RATED, PANEL
    ),
    "judge_quality": _Table(_SHOWN, "rank, accuracy desc, judge, is_panel", _MAX_JUDGES),
    "class_errors": _Table(
        f"(from judge_quality semi join {_SHOWN} where rank <= {_MAX_JUDGES})"
        " using (collection, task_class, judge, is_panel)",
        "recall nulls last, n_gold desc, gold",
        26,
        (*TASK, "judge", "is_panel"),
    ),
    "judge_comparison": _Table(
        _SHOWN, "is_panel_a or is_panel_b, p_value desc, judge_a, judge_b, is_panel_a", 200
    ),
    "judge_errors": None,
    "judge_leans": None,
    "rater_agreement": _Table(_SHOWN, where=f"not is_panel or {_IS_DETAILED.format('among')}"),
    "replacement_test": _Table(_SHOWN),
    "position_bias": _Table(_SHOWN),
    "pair_leans": _Table(_SHOWN),
    "review_agreement": _Table(_SHOWN, where=f"panel is null or {_IS_DETAILED.format('panel')}"),
    "error_correlation": None,
    "shared_correlation": None,
    "error_correlation_summary": _Table(_SHOWN),
    "label_effect": _Table(_SHOWN, "metric, scope, label", 100),
    "lineage_rank": _Table(_SHOWN, "rank, metric, model_a, model_b", 50, where="scope = 'pairwise'"),
    "conformity": None,
    "conformity_summary": _Table(_SHOWN),
    "conformity_test": _Table(_SHOWN, "excluded_model is not null, p_exact desc, excluded_model", 51),
    "suspect_gold": None,
    "model_summary": _Table(
        _SHOWN, "n_error + n_unparsed + n_unresolved + n_missing desc, accuracy desc, model", 100
    ),
    "paper_comparison": _Table(
        _SHOWN,
        where=f"subject is null or figure similar to '(phi|bloc)_.*' or {_IS_DETAILED.format('subject')}",
    ),
}
_CUT_PER = {
    "task_classes": (),
    "wrong_consensus": PANEL,
    "counted_errors": PANEL,
    "system_scores": PANEL,
    "judge_errors": (*TASK, "judge"),
}


# The first screen needs none of these, and they take most of the time on a large warehouse.
_EVIDENCE = (
    "wrong_consensus",
    "counted_errors",
    "judge_errors",
    "suspect_gold",
    "error_correlation",
    "shared_correlation",
)


def json_path(page: Path) -> Path:
    return page.with_suffix(".json") if page.suffix.lower() in (".html", ".htm") else Path(f"{page}.json")


def read_data(
    warehouse: Warehouse, choice: Choice | None = None, room: Room | None = None, *, has_cases: bool = True
) -> str:
    """The JSON file's text. The same warehouse and collections give the same bytes."""
    choice = choice or Choice()
    settings = asdict(room or Room()) | {kind: list(names) for kind, names in asdict(choice).items()}
    settings["moved_on"] = list(moved_on(warehouse))
    try:
        _check_names(warehouse, choice)
        for statement in _query("choose").split(";\n"):
            _fetch(warehouse, statement, settings)
        tables = {
            name: _fetch(warehouse, table.query(name) if table else _query(name), settings)
            for name, table in _TABLES.items()
            if has_cases or name not in _EVIDENCE
        }
        tables["build_info"] = _fetch(warehouse, _query("build_info"), settings)
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        cause = str(error).splitlines()[0]
        raise UsageError(
            f"this warehouse lacks something that the report reads; run `panel-audit build` again ({cause})",
            warehouse.path,
        ) from None
    if not tables["task_classes"]:
        raise UsageError("no task class has all of the names that were asked for", warehouse.path)
    if not any(row["kind"] == "variable" for row in tables["build_info"]):
        raise UsageError("dbt built only a part of this warehouse; build all of it", warehouse.path)
    head = {
        "format": FORMAT,
        "generator": f"panel-audit {version('panel-audit')}",
        "choice": asdict(choice),
        "max_searched": settings["max_searched"],
        "cuts": [cut for name, rows in tables.items() for cut in _take_cuts(name, rows)],
    }
    return _as_text(head, tables)


def _query(name: str) -> str:
    return render(_QUERIES / f"{name}.sql")


def _fetch(warehouse: Warehouse, query: str, settings: dict[str, Any]) -> list[Row]:
    result = warehouse.connection.execute(
        query, {name: settings[name] for name in re.findall(r"\$(\w+)", query)}
    )
    return [json_value(row) for row in fetch_rows(result)]


def _check_names(warehouse: Warehouse, choice: Choice) -> None:
    for kind, names, query in (
        ("collection", choice.collections, "select collection from collections"),
        ("task class", choice.task_classes, "select distinct task_class from questions"),
        ("panel or pool", choice.panels, "select distinct unnest([panel, pool]) from panel_members"),
    ):
        known = sorted(name for (name,) in warehouse.connection.execute(query).fetchall() if name is not None)
        for name in names:
            if name not in known:
                nearest = ", ".join(map(repr, get_close_matches(name, known, n=5, cutoff=0)))
                hint = f"; the nearest: {nearest}" if nearest else ""
                raise UsageError(f"no {kind} is named {name!r}{hint}", warehouse.path)


def _take_cuts(name: str, rows: list[Row]) -> Iterator[Row]:
    """Takes `n_total` out of the rows, and describes each list that is shorter than that."""
    table = _TABLES.get(name)
    key = table.per if table else _CUT_PER.get(name, TASK)
    shown = Counter(
        (tuple(row[column] for column in key), row.pop("n_total")) for row in rows if "n_total" in row
    )
    for (values, n_total), n_shown in shown.items():
        if n_shown < n_total:
            place = dict.fromkeys(PANEL) | dict(zip(key, values, strict=True))
            yield {"table": name, **place, "n_shown": n_shown, "n_total": n_total}


def _as_text(head: dict[str, Any], tables: dict[str, list[Row]]) -> str:
    """A row on each line, so that two reports can be compared with diff."""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
    fields = "".join(f"{encode(key)}:{encode(value)},\n" for key, value in head.items())
    lists = (f"{encode(name)}:[\n" + ",\n".join(map(encode, rows)) + "\n]" for name, rows in tables.items())
    return "{\n" + fields + '"tables":{\n' + ",\n".join(lists) + "\n}\n}\n"
