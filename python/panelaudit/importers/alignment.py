"""Makes questions of a run's statements. All that is said of one question must agree."""

import json
from collections.abc import Iterator
from typing import Any

from panelaudit import limits
from panelaudit.errors import DataError
from panelaudit.files.cells import plain_label
from panelaudit.files.json import as_text
from panelaudit.importers.matching import add_contents, link_by_content, link_by_id
from panelaudit.importers.records import LETTERS, Run, option_index, show_gold, tidy, to_json
from panelaudit.importers.scratch import Row, Scratch
from panelaudit.importers.tally import Tally
from panelaudit.wording import shorten

# A request's text is the question inside a prompt, so it may differ from the question's own.
REQUESTS = "OpenAI Batch input"

# What a later statement fills in, where the first left it out.
_TEXTS = (
    *("task", "text", "options", "task_class", "category", "twin_id", "group_id", "system", "answer_type"),
    *("scale", "gold_cell", "metadata", "content", "record", "gold_key"),
)
_NUMBERS = ("n_options", "difficulty", "tolerance")
_PAIRS = "links join statements as new using (number) join questions as old on old.number = links.question"


class RepeatedId(DataError):
    """Two rows have one id, and say different things."""


def conflict(question_id: str, what: str, one: Any, place: str, other: Any, other_place: str) -> str:
    shown = [as_text(value) for value in (one, other)]
    same = next((at for at, (a, b) in enumerate(zip(*shown, strict=False)) if a != b), min(map(len, shown)))
    first, second = (shorten(f"…{text[same - 40 :]}" if same > 70 else text) for text in shown)
    return (
        f"question {shorten(question_id)} has two {what}:\n  {first} in {place}\n  {second} in {other_place}"
    )


def align(database: Scratch, run: Run, tally: Tally) -> None:
    """Leaves in `links` the question of each statement that is not the first of its own."""
    _check_statements(database, run)
    database.run("create or replace table links (number bigint, question bigint, option_order varchar)")
    has_ids, has_positions, has_earlier, may_repeat = database.one("""
        select count(record) < count(*), count(record) > 0, exists (from questions),
            count(distinct hash(id)) < count(*)
        from statements
    """)
    if has_ids and (has_earlier or may_repeat) and run.number > 0:
        link_by_id(database, run)
    if has_positions and run.number > 0:
        link_by_content(database, run, tally, has_earlier)
    in_run = {"run": run.number, "last_run": run.number}
    if not database.one("from links"):
        database.move("statements", "questions", in_run)
    else:
        database.run(f"""
            insert into questions
            select *, {run.number}, {run.number} from statements anti join links using (number)
        """)
        _fill_in(database)
        _compare(database, run, tally)
        _add_golds(database, run)
    if has_positions and has_earlier and run.number > 0:
        _check_positions(database, run, tally)


def _check_statements(database: Scratch, run: Run) -> None:
    most = limits.MAX_TEXT_CHARACTERS
    # The JSON of a list is longer than its texts, and a blank id has no letter or digit.
    for row in database.rows(f"""
        select line, id, text, options, gold, n_options from statements
        where n_options > {limits.MAX_OPTIONS} or not regexp_matches(id, '[\\pL\\pN]')
            or strlen(text) + coalesce(strlen(options), 0) + coalesce(strlen(gold), 0) > {most}
        order by number
    """):
        if not row.id.strip() and run.number > 0:
            raise DataError("the question has no id", run.path, row.line)
        if (row.n_options or 0) > limits.MAX_OPTIONS:
            cause = f"the question's {row.n_options} options are over the limit of {limits.MAX_OPTIONS}"
            raise DataError(cause, run.path, row.line)
        if sum(map(len, (row.text, *json.loads(row.options or "[]"), *json.loads(row.gold or "[]")))) > most:
            raise DataError(f"a question is over the limit of {most:,} characters", run.path, row.line)


def _fill_in(database: Scratch) -> None:
    gaps = {name: f"coalesce(old.{name}, '') = '' and new.{name} != ''" for name in _TEXTS}
    gaps |= {name: f"old.{name} is null and new.{name} is not null" for name in _NUMBERS}
    found = database.one(f"select {', '.join(f'bool_or({gap})' for gap in gaps.values())} from {_PAIRS}")
    gaps = {name: gap for (name, gap), is_found in zip(gaps.items(), found, strict=True) if is_found}
    if "options" in gaps:  # a question's content is what the statement that brought its text said
        add_contents(database, "options is null and number in (select question from links)")
    for name, gap in gaps.items():
        database.run(f"""
            update questions set {name} = statements.{name}
            from (select question, min(new.number) as first from {_PAIRS} where {gap} group by question)
            join statements on statements.number = first
            where question = questions.number
        """)
    if "text" in gaps:
        add_contents(database, "record is not null")


def _compare(database: Scratch, run: Run, tally: Tally) -> None:
    same_tool = "old.tool = $tool"
    checked = {"category": same_tool, "difficulty": same_tool, "twin_id": same_tool}
    checked["text"] = "(old.tool = $requests) = ($tool = $requests)"
    differences = " union all ".join(
        f"""
        select new.number, {at} as turn, '{name}' as name, old.{name}::varchar as one,
            new.{name}::varchar as other, new.id, old.run, old.line as old_line, new.line
        from {_PAIRS} where new.record is null and old.{name} != new.{name} and other != '' and {condition}
        """
        for at, (name, condition) in enumerate(checked.items())
    )
    for row in database.rows(f"{differences} order by 1, 2", {"tool": run.tool, "requests": REQUESTS}):
        fold = tidy if row.name == "text" else plain_label
        if fold(row.one) != fold(row.other):
            what = "texts" if row.name == "text" else f"values of {row.name}"
            raise _conflict(row, what, row.one, row.other, run)
    names = ("group_id", "system")
    counts = ", ".join(f"sum(new.n_rows) filter (new.{name} not in ('', old.{name}))" for name in names)
    for name, n_rows in zip(names, database.one(f"select {counts} from {_PAIRS}"), strict=True):
        if n_rows:
            tally.warn(f"rows whose {name} differs from their question's first, which was kept", n_rows)


def _conflict(row: Row, what: str, one: Any, other: Any, run: Run) -> RepeatedId:
    first, here = run.place(row.run, row.old_line), run.place(run.number, row.line)
    return RepeatedId(conflict(row.id, what, one, first, other, here), run.path, row.line)


def _add_golds(database: Scratch, run: Run) -> None:
    columns = "number bigint, option_order varchar, gold varchar"
    if database.fill("shuffled", columns, _shuffles(database, run)):
        database.run(
            "update links set option_order = shuffled.option_order from shuffled"
            " where shuffled.number = links.number"
        )
    database.run(f"""
        insert into other_golds
        select question, coalesce(shuffled.gold, new.gold) as stated, {run.number}, new.line, new.number
        from {_PAIRS} left join shuffled on shuffled.number = new.number
        where new.gold is not null and stated is distinct from old.gold
    """)


def _shuffles(database: Scratch, run: Run) -> Iterator[tuple[int, str, str | None]]:
    """Where a statement has its options in another order: their places in the first, and its gold there."""
    for row in database.rows(f"""
        select new.number, new.id, new.line, new.options, new.n_options, new.gold,
            old.run, old.line as old_line, old.options as old_options, old.n_options as old_n_options
        from {_PAIRS} where new.options != old.options or new.n_options != old.n_options order by new.number
    """):
        options = json.loads(row.options or "[]")
        old, new = list(map(tidy, json.loads(row.old_options or "[]"))), list(map(tidy, options))
        if row.old_n_options != row.n_options or sorted(old) != sorted(new):
            raise _conflict(row, "sets of options", old or row.old_n_options, options or row.n_options, run)
        if old != new:
            places = {option: [at for at, each in enumerate(old) if each == option] for option in old}
            order = [places[option].pop(0) for option in new]
            named = ((text, option_index(text, options)) for text in json.loads(row.gold or "[]"))
            gold = [text if at is None else LETTERS[order[at]] for text, at in named]
            yield row.number, json.dumps(order), to_json(gold)


def _check_positions(database: Scratch, run: Run, tally: Tally) -> None:
    """Looks at the run's new questions beside the earlier ones that it did not claim."""
    example, n_moved = "", 0
    for key in ("record", "id"):
        for pair in database.rows(f"""
            select new.id, new.text, new.options, new.line, new.number, new.content = old.content as is_same,
                old.text as old_text, old.options as old_options, old.run, old.line as old_line,
                old.number as old_number
            from questions as new join questions as old using (task, {key})
            where new.run = {run.number} and new.record is not null and old.last_run < {run.number}
            order by new.number, old.number
        """):
            if key == "record" or pair.is_same:
                golds = (_stated_gold(database, number) for number in (pair.old_number, pair.number))
                raise DataError(_conflict(pair, "golds", next(golds), next(golds), run).cause)
            if pair.options != pair.old_options and tidy(pair.text) == tidy(pair.old_text):
                sets = (pair.old_options or "none", pair.options or "none")
                raise DataError(_conflict(pair, "sets of options", *sets, run).cause)
            n_moved += 1
            example = example or _conflict(pair, "texts", pair.old_text, pair.text, run).cause
    if n_moved:
        tally.warn(
            f"{n_moved:,} id(s) of {run.path.name} name other questions than in an earlier run. "
            f"They are positions, so the questions were kept apart. For example, {example}"
        )


def _stated_gold(database: Scratch, number: int) -> str:
    gold, options = database.one(
        "select coalesce(gold, (select min(gold) from other_golds where question = $1)), options"
        " from questions where number = $1",
        [number],
    )
    return show_gold(json.loads(gold or "[]"), json.loads(options or "[]"))
