"""Chooses what goes on a review sheet."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from panelaudit.errors import UsageError
from panelaudit.files.cells import goes_by_name
from panelaudit.files.tables.headers import TEXT_FIELDS
from panelaudit.review import items
from panelaudit.review.columns import Columns, choose_columns, further_texts
from panelaudit.review.items import SUSPECT, UNLABELLED, UNRESOLVED, ItemCode, option_line, whole_scores
from panelaudit.review.plan import read_planner
from panelaudit.review.sheet import CRITERION, FURTHER, NAMES
from panelaudit.warehouse.files import fetch_rows
from panelaudit.warehouse.scope import build_settings, task_classes, use_model
from panelaudit.wording import DEFAULT_TASK_CLASS, lean_notes

_TO_DO = {
    SUSPECT: "Is the gold right? Verdict: ok, disputed or wrong. If wrong, put the right answer in new_gold.",
    UNRESOLVED: "Does the answer match the gold? Verdict: correct, incorrect or refused.",
    UNLABELLED: "Put the right answer in new_gold. If you cannot tell, write disputed under verdict.",
}
NO_TEXT = "The collection has no text for this item: join yours on by question_id, in a new column."
# The sheet shows a random gold as a suspect one, so the reviewer cannot tell them apart.
RANDOM = "random_gold"
OFFERS = (SUSPECT, RANDOM, UNRESOLVED, UNLABELLED)


@dataclass(frozen=True)
class Selection:
    collection: str
    rows: list[dict[str, str]]
    n_written: Counter[str]  # by offer
    n_available: dict[str, int]
    notes: list[str]
    # This says, for each task class, what the planned labels should settle.
    expectations: dict[str, list[str]]


def select_rows(
    connection: duckdb.DuckDBPyConnection,
    limits: Mapping[str, int],
    collection: str | None = None,
    task_class: str | None = None,
    seed: int | None = None,
    include_reviewed: bool = False,
    draws_alone: bool = False,
    is_planned: bool = False,
    folders: Mapping[str, Path] | None = None,
    purpose: str | None = None,
    show: Collection[str] = (),
    hide: Collection[str] = (),
) -> Selection:
    """Chooses the rows of a sheet.

    `limits` holds the most rows of each offer. Random golds are included only along with suspect ones, unless
    `draws_alone` is set. The unlabelled questions are a simple random sample, unless `is_planned` is set.
    A plan serves the `purpose`, or else each task class's default one.
    `folders` says where the collections lie, so that a row can be tied to the output that was judged.
    """
    tasks = task_classes(connection, collection, task_class)
    names = sorted({name for name, _ in tasks})
    if len(names) != 1:
        raise UsageError(f"a sheet is for one collection; choose with --collection: {', '.join(names)}")
    use_model(connection, "int_review_candidates")
    scope = {
        "collection": names[0],
        "task_classes": [name for _, name in tasks],
        "seed": build_settings(connection, names[0])["seed"] if seed is None else seed,
        "include_reviewed": include_reviewed,
    }
    planned, expectations = [], {}
    if is_planned:
        planner = read_planner(connection, scope, purpose, limits[UNLABELLED])
        drawn = planner.draw(limits[UNLABELLED])
        planned = [item.question_id for own in drawn.values() for item in own]
        expectations = planner.expectations(drawn)
    result = connection.execute(
        Path(__file__).with_name("offered.sql").read_text("utf-8"),
        scope | {"kinds": list(OFFERS), "limits": [limits[kind] for kind in OFFERS], "planned": planned},
    )
    found = fetch_rows(result)
    chosen = [row for row in found if row["place"] <= limits[row["kind"]]]
    suspect_ids = [row["question_id"] for row in chosen if row["kind"] == SUSPECT]
    if not suspect_ids and not draws_alone:
        chosen = [row for row in chosen if row["kind"] != RANDOM]
    suspects = connection.execute(
        "from main.suspect_gold where collection = ? and question_id in ? order by task_class, rank",
        [names[0], suspect_ids],
    )
    notes = lean_notes(fetch_rows(suspects))
    folder = (folders or {}).get(names[0])
    ids = {row["question_id"] for row in chosen}
    judged = items.judged_items(folder, ids) if folder else {}
    digests = {name: items.judged_digest(item) for name, item in judged.items()}
    columns = choose_columns(connection, folder, names[0], show, hide) if folder and ids else Columns()
    further = further_texts(folder, ids, columns) if folder else {}
    return Selection(
        names[0],
        [
            _sheet_row(names[0], row, digests.get(row["question_id"]), further.get(row["question_id"], {}))
            for row in chosen
        ],
        Counter(row["kind"] for row in chosen),
        dict.fromkeys(OFFERS, 0) | {row["kind"]: row["n_available"] for row in found},
        [*notes, *filter(None, [columns.note()])],
        expectations,
    )


def _sheet_row(
    collection: str, row: Mapping[str, Any], judged: str | None, further: Mapping[str, str]
) -> dict[str, str]:
    # The judges' explanations stay off the sheet, since they would sway a label.
    texts = {name: row[name] for name in TEXT_FIELDS if row[name]}
    texts |= {name + FURTHER: text for name, text in further.items()}
    kind = row["kind"]
    subject = items.question_digest(row["question_id"], row["question"], row["options"], row["stored_golds"])
    if kind == UNRESOLVED:
        subject = items.answer_digest(subject, row["model"], row["answer"])
    elif kind == RANDOM:
        kind, subject = SUSPECT, items.drawn_digest(subject)
    options = row["options"] or [None] * (row["n_options"] or 0)
    lines = {option_line(place, None): option_line(place, option) for place, option in enumerate(options)}
    golds = [lines.get(gold, gold) for gold in row["gold"] or ()]
    to_do, names = _TO_DO[kind], []
    if goes_by_name(row["options"]):
        names = [" ".join((option or "").split()) for option in options]
        lines, golds = {"": " | ".join(names)}, row["gold_names"] or []
    elif row["has_fixed_options"] and row["options"]:
        # A label such as "B" could be taken for another option's letter, so it then comes with its own.
        has_letters = any(len(name := (option or "").strip()) == 1 and name.isalpha() for option in options)
        names = [" ".join((name or "").split()) for name in (lines.values() if has_letters else options)]
    if row["scale"]:
        to_do = to_do.replace("the right answer", "your score")
        names = list(map(str, whole_scores(row["scale"])))
        lines, golds = {"": "A score from {:g} to {:g}".format(*row["scale"])}, row["gold_names"] or []
    return {
        "kind": kind,
        CRITERION: row["task_class"] * (row["task_class"] != DEFAULT_TASK_CLASS),
        "question_id": row["question_id"],
        "question": row["question"] or "",
        **texts,
        "options": "\n".join(lines.values()),
        NAMES: "\n".join(names),
        "gold": "\n".join(golds),
        "answer": row["answer"] or "",
        "given_by": row["model"] or "",
        "to_do": " ".join([to_do, *[NO_TEXT] * (not (row["question"] or texts))]),
        "item": str(ItemCode(kind, items.collection_digest(collection), subject, judged)),
    }
