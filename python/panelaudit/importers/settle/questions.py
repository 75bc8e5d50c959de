"""Settles each question's task class, gold and id, once every run has been read.

Questions that differ only in such things as id and text are of one kind, and are settled together.
"""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain, count, groupby

from panelaudit.errors import DataError
from panelaudit.files.cells import OPTION_KEYS, is_nothing, number, plain_label
from panelaudit.importers.align.alignment import conflict
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.records import option_at, option_index, show_gold, tidy, to_json
from panelaudit.importers.scratch import Fetched, Scratch, step
from panelaudit.importers.settle.doubts import as_a_class
from panelaudit.importers.settle.scales import is_off_scale_mark
from panelaudit.importers.tally import Tally
from panelaudit.rules.labels import Labels
from panelaudit.wording import listed, shorten


def sort_into_kinds(database: Scratch, default_task_class: str | None) -> None:
    database.view("described_questions")
    database.build("stated_kinds", default=default_task_class)
    database.build("asked")
    database.build("golds")


def split_mixed_classes(database: Scratch, tally: Tally) -> None:
    database.build("formed_kinds", splits_classes=True)
    for task_class, name, n_moved in database.rows(step("moved_questions")):
        tally.note(f"{task_class} mixes choice and open form; questions moved to {name}", n_moved)


def tell_of_mark(text: str, what: str, n_rows: int, labels: Labels | None, tally: Tally) -> None:
    if is_nothing(text):
        tally.note(f"the {what} {text!r} means that there is none", n_rows)
    else:
        hints = [as_a_class(text, labels)] if labels and labels.pass_at is None else []
        tally.warn(f"the {what} {text!r} is read as a mark for no label", n_rows, *hints)


def settle_golds(staging: Staging, labels: Mapping[str, Labels]) -> None:
    stated = groupby(staging.database.rows(step("golds_to_read")), lambda row: row.kind)
    settled = ((kind, _settle(list(rows), staging, labels)) for kind, rows in stated)
    staging.database.fill("settled_golds", settled)


def _settle(stated: list[Fetched], staging: Staging, labels: Mapping[str, Labels]) -> str | None:
    kind, options = stated[0], _options(stated[0].options)
    if len(stated) > 1:
        stated.sort(key=lambda row: json.dumps(json.loads(row.gold)))
    read = [
        (row, gold)
        for row in stated
        if (gold := _read_gold(row, options, labels.get(kind.task_class), staging))
    ]
    if not read:
        tell_of_mark(json.loads(kind.gold)[0], "gold", kind.n, labels.get(kind.task_class), staging.tally)
        return None
    first = read[0][1]
    for other in read[1:]:
        if _gold_key(other[1], options) != _gold_key(first, options):
            (name,) = staging.database.one("select id from questions where number = $at", at=kind.kind)
            one, two = (
                (show_gold(gold, options), staging.place(row.run, row.line)) for row, gold in (read[0], other)
            )
            raise DataError(conflict(name, "golds", *one, *two))
    if kind.n_options and len(first) > 1:
        note = "questions with several right options have no gold, only the grades that were logged"
        staging.tally.note(note, kind.n)
        return None
    return to_json(first)


@lru_cache(maxsize=16)
def _options(text: str | None) -> list[str]:
    return list(json.loads(text or "[]"))


def _read_gold(row: Fetched, options: list[str], labels: Labels | None, staging: Staging) -> list[str]:
    gold: list[str] = json.loads(row.gold)
    if not row.n_options:
        return [] if row.scale and is_off_scale_mark(" | ".join(gold), json.loads(row.scale)) else gold
    named = set()
    for text in filter(None, map(labels.of_gold, gold)) if labels else gold:
        index = option_index(text, options, row.n_options)
        if index is None:
            among = (
                listed((shorten(option, 40) for option in options), 26)
                or f"A to {OPTION_KEYS[row.n_options - 1]}"
            )
            cause = f"the gold {shorten(text)} is not among the options ({among})"
            raise DataError(cause, staging.paths[row.run], row.line)
        named.add(option_at(index, options))
    return sorted(named)


def _gold_key(gold: list[str], options: list[str]) -> set[str]:
    if options:
        return {tidy(show_gold([named], options, with_letter=False)) for named in gold}
    return {tidy(text).casefold() if number(text) is None else plain_label(text) for text in gold}


def assign_ids(database: Scratch) -> None:
    """Gives each question its logged id, prefixed by its task if tasks share ids.

    Any that still clash get `~2` and so on.
    """
    database.build("id_facts")
    database.view("named_questions")
    if database.one("from id_facts where may_clash"):
        alike = groupby(database.rows(step("clashing_ids")), lambda row: row.stem)
        database.insert("renamed", list(chain.from_iterable(_numbered(rows) for _, rows in alike)))


def _numbered(rows: Iterator[Fetched]) -> Iterator[tuple[int, str]]:
    taken = set()
    for row in rows:
        tried = chain([row.question_id], (f"{row.question_id}~{attempt}" for attempt in count(2)))
        taken.add(name := next(each for each in tried if each not in taken))
        yield row.number, name
