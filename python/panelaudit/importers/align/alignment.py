"""Merges a run's statements into questions, and checks that the statements about one question agree."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from panelaudit import limits
from panelaudit.errors import DataError, Hint
from panelaudit.files.cells import plain_label
from panelaudit.files.json import as_text
from panelaudit.files.tables.headers import PAIR_FIELDS
from panelaudit.importers.align.matching import add_contents, link_by_content, link_mixed_ids
from panelaudit.importers.records import Run, option_at, option_index, show_gold, tidy, to_json
from panelaudit.importers.scratch import Fetched, Scratch, step
from panelaudit.importers.tally import Tally
from panelaudit.wording import plural, shorten

REQUESTS, TABLE = "OpenAI Batch input", "table"

LineNamer = Callable[[int, int | None], str]  # It names a file and a line, given the number of the run.


class RepeatedId(DataError):
    """Two rows have one id, and say different things."""

    is_across_files = False


def conflict(question_id: str, what: str, one: Any, place: str, other: Any, other_place: str) -> str:
    shown = [as_text(value) for value in (one, other)]
    same = next((at for at, (a, b) in enumerate(zip(*shown, strict=False)) if a != b), min(map(len, shown)))
    first, second = (shorten(f"…{text[same - 40 :]}" if same > 70 else text) for text in shown)
    return (
        f"question {shorten(question_id)} has two {what}:\n  {first} in {place}\n  {second} in {other_place}"
    )


def align(database: Scratch, run: Run, place: LineNamer, tally: Tally) -> None:
    """Fills `links`, which points each later statement about a question to the question's first statement."""

    def differing(row: Fetched, what: str, one: Any, other: Any) -> RepeatedId:
        first, here = place(row.old_run, row.old_line), place(run.number, row.line)
        error = RepeatedId(conflict(row.id, what, one, first, other, here), run.path, row.line)
        error.is_across_files = row.old_run != run.number
        return error

    _check_statements(database, run)
    facts = database.one(step("run_facts"))
    may_share_ids, seeks_content = (
        facts.may_share_ids and run.number > 0,
        facts.has_positions and facts.has_earlier,
    )
    link_mixed_ids(database, run, may_share_ids)
    if seeks_content:
        link_by_content(database, run, tally)
    database.clear("shuffles")
    has_links = database.build(
        "links", may_share_ids=may_share_ids, has_positions=facts.has_positions and run.number > 0
    )
    database.extend("first_statements")
    if has_links:
        _fill_in(database)
        _compare(database, differing, tally)
        database.fill("shuffles", _shuffles(database, differing))
        database.extend("other_golds")
    if seeks_content:
        _check_positions(database, run, differing, tally)


def _check_statements(database: Scratch, run: Run) -> None:
    most = limits.MAX_TEXT_CHARACTERS
    for row in database.rows(
        step("doubtful_statements"), max_options=limits.MAX_OPTIONS, max_characters=most
    ):
        if not (row.id or "").strip() and run.number > 0:
            raise DataError("the question has no id", run.path, row.line)
        if (row.n_options or 0) > limits.MAX_OPTIONS:
            cause = f"the question's {row.n_options:,} options are over the limit of {limits.MAX_OPTIONS:,}"
            raise DataError(cause, run.path, row.line)
        texts = (row.texts, *json.loads(row.options or "[]"), *json.loads(row.gold or "[]"))
        if sum(map(len, texts)) > most:
            raise DataError(f"a question is over the limit of {most:,} characters", run.path, row.line)


def _fill_in(database: Scratch) -> None:
    # A question's content digest must match the statement that gave its text, so the digest is made before a
    # later statement adds options.
    add_contents(database, "gaining options")
    database.build("additions", fills_in=True)
    add_contents(database, "positioned")


def _compare(database: Scratch, differing: Callable[..., RepeatedId], tally: Tally) -> None:
    for row in database.rows(step("differences"), requests=REQUESTS):
        is_text = row.name in ("text", "output", *PAIR_FIELDS)
        fold, what = (tidy, f"{row.name}s") if is_text else (plain_label, f"values of {row.name}")
        if fold(row.one) == fold(row.other):
            continue
        if row.name not in PAIR_FIELDS:
            raise differing(row, what, row.one, row.other)
        if tidy(row.other) not in map(tidy, filter(None, row.old_pair)):
            raise differing(row, f"values of {row.name}", row.one, row.other)
        if row.name == PAIR_FIELDS[0]:
            tally.warn(
                "some rows show a pair's outputs the other way round from its first row, so their verdicts "
                "are misread unless a column `order` gives the order of each",
                1,
            )
    for name, n_rows in database.one(step("regrouped"))._asdict().items():
        if n_rows:
            tally.warn(f"rows whose {name} differs from their question's first, which was kept", n_rows)


def _shuffles(
    database: Scratch, differing: Callable[..., RepeatedId]
) -> Iterator[tuple[int, str, str | None]]:
    for row in database.rows(step("other_options")):
        options = json.loads(row.options or "[]")
        old, new = list(map(tidy, json.loads(row.old_options or "[]"))), list(map(tidy, options))
        if row.old_n_options != row.n_options or sorted(old) != sorted(new):
            raise differing(row, "sets of options", old or row.old_n_options, options or row.n_options)
        if old != new:
            places = {option: [at for at, each in enumerate(old) if each == option] for option in old}
            order = [places[option].pop(0) for option in new]
            named = ((text, option_index(text, options)) for text in json.loads(row.gold or "[]"))
            gold = [text if at is None else option_at(order[at], old) for text, at in named]
            yield row.number, json.dumps(order), to_json(gold)


def _check_positions(database: Scratch, run: Run, differing: Callable[..., RepeatedId], tally: Tally) -> None:
    """Compares the run's new questions with the earlier ones that it did not match, to catch conflicts."""
    example, moved = "", set()
    for pair in database.rows(step("moved_positions"), run=run.number):
        if pair.is_same:
            golds = (_stated_gold(database, number) for number in (pair.old_number, pair.number))
            raise DataError(differing(pair, "golds", *golds).cause)
        if pair.options != pair.old_options and tidy(pair.text or "") == tidy(pair.old_text or ""):
            sets = (pair.old_options or "none", pair.options or "none")
            raise DataError(differing(pair, "sets of options", *sets).cause)
        moved.add(pair.number)
        example = example or differing(pair, "texts", pair.old_text, pair.text).cause
    if moved and run.tool == TABLE:
        # Two tables without ids are expected to hold other items in their first rows.
        tally.note(
            f"{run.path.name} has no ids, so each row is a new item unless an earlier file has its question",
            0,
            Hint("if a column holds ids that the files share", map={"question_id": "COLUMN"}),
        )
    elif moved:
        tally.warn(
            f"{run.path.name} has other questions than an earlier file under {plural(len(moved), 'id')}. "
            f"Its ids are only positions, so the questions were kept apart. For example, {example}"
        )


def _stated_gold(database: Scratch, number: int) -> str:
    gold, options = database.one("select gold, options from questions where number = $at", at=number)
    gold = gold or database.one("select min(gold) from other_golds where question = $at", at=number)[0]
    return show_gold(json.loads(gold or "[]"), json.loads(options or "[]"))
