"""Reads a panel's labelled questions from a warehouse, so that the build's checks and grades apply."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from panelaudit.collection.columns import Columns, recorded_columns
from panelaudit.collection.layout import find_collections
from panelaudit.collection.manifest import SPELLINGS, Manifest, read_manifest
from panelaudit.decide import calibration_notes
from panelaudit.decide.ballots import Ballot, read_ballots
from panelaudit.decide.cases import make_case
from panelaudit.decide.costs import given_costs, stored_costs
from panelaudit.decide.examples import Example, Labelled
from panelaudit.decide.reading import Reading, Spelling
from panelaudit.decide.slices import Slice
from panelaudit.errors import DataError, UsageError
from panelaudit.files.database import open_database
from panelaudit.warehouse.files import Connection, fetch_rows
from panelaudit.warehouse.runner import temporary_warehouse
from panelaudit.warehouse.scope import use_model
from panelaudit.wording import task_phrase

_BY_QUESTION = (
    "select * exclude (model, given_answer), list(given_answer) as answers from int_given_answers"
    " where collection = $collection and task_class = $task_class and model in $voters group by all"
)
_MISREAD = (
    "select message from reading_issues"
    " where collection = $collection and task_class = $task_class and withholds_certificates"
)
_OF_PANEL = "collection = $collection and task_class = $task_class and panel = $panel"
_LENIENT = (
    "select votes, n_members, leniency from internal.int_leniency"
    " join internal.int_vote_bands using (collection, task_class, panel, votes_from)"
    f" where {_OF_PANEL} order by votes desc"
)
_UNCORRELATED = (
    "from (select *, judge as panel from internal.int_judge_figures where is_panel)"
    f" where {_OF_PANEL} and not follows_gold"
)
_LABELS = f"from int_router_labels where {_OF_PANEL}"
_TAKEN_OUT = (
    "select slice_kind as kind, slice as name, nullif(max(votes), max(n_members)) as max_votes,"
    " case when max(n_members) = 1 and min(band) > 1 then coalesce(max(confidence_to), 0) end"
    " as max_confidence, any_value(allowed_error) as allowed_error from internal.int_accept_rule"
    " join internal.int_vote_bands using (collection, task_class, panel, band)"
    f" where {_OF_PANEL} and is_taken_out group by all order by all"
)
TABLES = ("int_accept_rule", "model_summary")


@dataclass(frozen=True)
class Selection:
    """Whose answers to calibrate on. A panel or task class may be left out where there is only one."""

    panel: str | None = None
    scouts: Sequence[str] = ()
    task_class: str | None = None
    uses_category: bool = True
    costs: Sequence[str] = ()  # These are the values of --cost.


def read_collection(
    folder: Path, selection: Selection, variables: Mapping[str, Any] | None = None
) -> tuple[Labelled, list[str]]:
    """The labelled questions, and notes on those that were set aside or could not be graded."""
    if len(found := find_collections(folder)) > 1:
        raise UsageError(f"this folder holds {len(found)} collections; name one of them", folder)
    with (
        temporary_warehouse(folder, TABLES, variables) as path,
        open_database(path, read_only=True) as warehouse,
    ):
        return read_warehouse(warehouse, selection, manifest=read_manifest(found[0]))


def read_warehouse(
    warehouse: Connection,
    selection: Selection,
    collection: str | None = None,
    manifest: Manifest | None = None,
) -> tuple[Labelled, list[str]]:
    """Does what `read_collection` does, from a warehouse that is already built."""
    collection = _one_of(_names(warehouse, "collection", "collections"), collection, "collection")
    where = {"collection": collection}
    panel = _one_of(_names(warehouse, "panel", "panel_members", **where), selection.panel, "panel")
    task_classes = _names(warehouse, "task_class", "panel_members", panel=panel, **where)
    where["task_class"] = task_class = _one_of(task_classes, selection.task_class, "task class")
    members = _names(warehouse, "model", "panel_members", panel=panel, **where)
    outsiders = set(_names(warehouse, "model", "model_summary", **where)) - set(members)
    scouts = sorted(set(selection.scouts))
    for scout in scouts:
        if scout in members:
            raise UsageError(f"{scout!r} is a member of {panel!r}; a scout is a model outside the panel")
        _one_of(outsiders, scout, "scout")

    costs, cost_notes = _costs(warehouse, collection, [*members, *scouts], selection.costs)
    of_panel = where | {"panel": panel}
    lenient_votes = _check_doubts(warehouse, of_panel)
    use_model(warehouse, "int_given_answers")
    use_model(warehouse, "int_router_labels")
    rows = fetch_rows(warehouse.execute(_BY_QUESTION, {**where, "voters": members + scouts}))
    labels = {row["question_id"]: row for row in fetch_rows(warehouse.execute(_LABELS, of_panel))}
    cases = [
        make_case(row if selection.uses_category else {**row, "category": None}, row["answers"])
        for row in rows
    ]
    reading = Reading.of(
        [case.question for case in cases],
        any(row["has_both_orders"] for row in rows),
        _spellings(manifest or {}, task_class, [*members, *scouts]),
        _columns(manifest or {}, task_class),
    )
    ballots = read_ballots(reading.read(cases, are_raw=False), members, scouts)
    counted = [
        (ballot, row)
        for ballot in ballots
        if ballot.votes is not None and (row := labels.get(ballot.case.question_id))
    ]
    examples = [_example(ballot, row) for ballot, row in counted]
    all_task_classes = set(_names(warehouse, "task_class", "model_summary", collection=collection))
    doubtful = fetch_rows(warehouse.execute(_TAKEN_OUT, of_panel))
    ignored = [row for row in doubtful if row["kind"] == "category" and not selection.uses_category]
    labelled = Labelled(
        collection=collection,
        task_class=task_class,
        panel=panel,
        examples=[each for each in examples if each.is_right is not None],
        unlabelled=[each for each in examples if each.is_right is None],
        reading=reading,
        lenient_votes=lenient_votes,
        other_task_classes=sorted(all_task_classes - {task_class}),
        has_categories=any(row["category"] not in (None, task_class) for row in rows),
        taken_out=[Slice.model_validate(row) for row in doubtful if row not in ignored],
        audited_error=max((row["allowed_error"] for row in doubtful), default=0),
        costs=costs,
    )
    notes = [
        *calibration_notes.on_counts(ballots, [row for _, row in counted]),
        *calibration_notes.on_ignored_categories([row["name"] for row in ignored]),
        *cost_notes,
        *calibration_notes.on_labels(labelled),
    ]
    return labelled, notes


def _check_doubts(warehouse: Connection, of_panel: Mapping[str, str]) -> int:
    """Raises DataError if the audit has a doubt that rules out any policy.

    Otherwise it returns the highest number of votes at which the panel is lenient, or 0 if it never is.
    """
    of_task = {name: of_panel[name] for name in ("collection", "task_class")}
    for (message,) in warehouse.execute(_MISREAD, of_task).fetchall():
        items = task_phrase(of_panel["task_class"])
        raise DataError(f"no policy can rest on the string rules' grades of {items}. {message}")
    lenient_votes = _lenient_votes(warehouse, of_panel)
    if warehouse.execute(_UNCORRELATED, of_panel).fetchall():
        raise DataError(
            f"no policy was written, since the scores of the panel {of_panel['panel']!r} are not shown to "
            "rise with people's. They may be near only by the tolerance. Label more, or use other judges."
        )
    return lenient_votes


def _costs(
    warehouse: Connection, collection: str, voters: Sequence[str], given: Sequence[str]
) -> tuple[dict[str, float], list[str]]:
    """A policy needs no costs, so a fault in the stored ones is only noted."""
    costs = given_costs(given, voters)
    try:
        return stored_costs(warehouse, collection, set(voters) - costs.keys()) | costs, []
    except DataError as error:
        return costs, [f"The costs in models.csv are not used, since {error.cause}."]


def _example(ballot: Ballot, row: Mapping[str, Any]) -> Example:
    """Makes an example from a row of `int_router_labels`."""
    outcome = row["outcome"]
    return Example(
        ballot,
        None if outcome is None else outcome == 0,
        **{name: row[name] for name in ("stratum", "layer", "group_id", "answer", "is_stratum_seen")},
        tie_credit=1 - outcome if row["is_disputed"] else 0,
    )


def _lenient_votes(warehouse: Connection, where: Mapping[str, str]) -> int:
    for votes, n_members, leniency in warehouse.execute(_LENIENT, where).fetchall():
        if votes < n_members:
            return int(votes)
        raise DataError(
            f"no policy was written, since the panel {where['panel']!r} is lenient: "
            f"{'with all its votes, ' * (n_members > 1)}it {leniency}. Its error may be low only because "
            "those are rare. Use stricter judges."
        )
    return 0


def _spellings(manifest: Manifest, task_class: str, voters: Sequence[str]) -> list[Spelling]:
    try:
        entries = [entry for entry in manifest.get(SPELLINGS, ()) if entry["task_class"] == task_class]
        found = [Spelling.model_validate(entry) for entry in entries]
    except (ValueError, TypeError, KeyError):
        raise DataError(f"the manifest's `{SPELLINGS}` is not as `import` writes it") from None
    return [
        spelling.model_copy(update={"models": models})
        for spelling in found
        if (models := [model for model in spelling.models if model in voters])
    ]


def _columns(manifest: Manifest, task_class: str) -> list[Columns]:
    """Returns the recorded columns, with those of this task class first.

    Other criteria's columns are included, so that their verdicts are never mistaken for this criterion's.
    """
    found = sorted(recorded_columns(manifest), key=lambda each: not each.covers(task_class))
    return found if found and found[0].covers(task_class) else []


def _names(warehouse: Connection, column: str, table: str, **where: str) -> list[str]:
    conditions = " and ".join(["true", *(f"{name} = ${name}" for name in where)])
    rows = warehouse.execute(
        f"select distinct {column} from main.{table} where {conditions}", where
    ).fetchall()
    return sorted(name for (name,) in rows)


def _one_of(names: Collection[str], wanted: str | None, noun: str) -> str:
    if wanted in names or (wanted is None and len(names) == 1):
        return wanted or min(names)
    choices = f"choose from: {', '.join(sorted(names))}" if names else "the collection has none to choose"
    problem = f"there is no {noun} {wanted!r}" if wanted else f"--{noun.replace(' ', '-')} is needed"
    raise UsageError(f"{problem}; {choices}")
