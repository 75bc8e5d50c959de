"""Settles each question's task class, gold and id, once every run has been read.

Questions that differ only in such things as id and text are of one kind, and are settled together.
`asked` has each question's kind, and `kinds` what is settled.
"""

import json
from collections.abc import Iterator, Mapping
from itertools import chain, count, groupby

from panelaudit.collection.items import IS_GOLD_APPENDED
from panelaudit.collection.rows import json_line
from panelaudit.errors import DataError
from panelaudit.files.cells import number, plain_label
from panelaudit.importers.alignment import conflict
from panelaudit.importers.records import LETTERS, option_index, show_gold, tidy, to_json
from panelaudit.importers.scratch import Row, Scratch
from panelaudit.importers.staging import Staging
from panelaudit.importers.tally import Tally
from panelaudit.rules.labels import Labels
from panelaudit.wording import shorten

DEFAULT_TASK_CLASS = "default"

_KIND = ("task_class", "options", "n_options", "answer_type", "tolerance", "scale", "gold", "gold_cell")


def sort_into_kinds(database: Scratch) -> None:
    """A kind goes by the number of its first question. `golds` has each way in which its gold was stated."""
    described = f"""(
        select number, {", ".join(_KIND)}, run > 0 as is_new, text = '' as is_blank,
            case when number in (select question from other_golds) then number end as alone
        from questions
    )"""
    key = (*_KIND, "is_new", "alone")
    database.create(
        "kinds", f"select min(number) as kind, count(*) as n, {', '.join(key)} from {described} group by all"
    )
    alike = " and ".join(f"own.{name} is not distinct from kinds.{name}" for name in key)
    database.create(
        "asked", f"select number as question, kind, is_blank from {described} as own join kinds on {alike}"
    )
    database.create(
        "golds",
        """
        select kind, kinds.gold, run, line, kind as number from kinds join questions on number = kind
        where kinds.gold is not null
        union all
        from other_golds qualify number = min(number) over (partition by question, gold)
        """,
    )
    database.run("alter table kinds drop gold; alter table kinds add gold varchar")


def name_task_classes(database: Scratch) -> None:
    stored = list(database.rows("select distinct task_class from kinds where not is_new limit 2"))
    name = stored[0][0] if len(stored) == 1 else DEFAULT_TASK_CLASS
    database.run("update kinds set task_class = ? where task_class = ''", [name])


def split_mixed_classes(database: Scratch, tally: Tally) -> None:
    """A task class is all choice or all open form: the form that came later gets a class of its own."""
    for task_class, is_choice, n_choices, n_all in database.rows("""
        select task_class, arg_min(n_options is not null, kind), sum(n) filter (n_options is not null), sum(n)
        from kinds group by 1 having count(n_options) not in (0, count(*)) order by 1
    """):
        name = f"{task_class}-{'open' if is_choice else 'choice'}"
        database.run(
            "update kinds set task_class = ? where task_class = ? and (n_options is not null) != ?",
            [name, task_class, is_choice],
        )
        n_moved = n_all - n_choices if is_choice else n_choices
        tally.note(f"{task_class} mixes choice and open form; questions moved to {name}", n_moved)


def settle_golds(staging: Staging, labels: Mapping[str, Labels]) -> None:
    database = staging.database
    # The one gold of an open-form question has nothing to be read against.
    is_plain = "n_options is null and alone is null"
    stated = database.rows(f"""
        select kind, n, task_class, options, n_options, golds.gold, run, line
        from golds join kinds using (kind) where not ({is_plain}) order by kind
    """)
    settled = (_settle(list(rows), staging, labels) for _, rows in groupby(stated, lambda row: row.kind))
    database.fill("settled", "kind bigint, gold varchar", filter(None, settled))
    database.run(
        f"insert into settled select kind, golds.gold from golds join kinds using (kind) where {is_plain}"
    )
    database.create(
        "kinds", "select kinds.* replace (settled.gold as gold) from kinds left join settled using (kind)"
    )
    database.drop("settled", "golds")


def _settle(
    stated: list[Row], staging: Staging, labels: Mapping[str, Labels]
) -> tuple[int, str | None] | None:
    kind, options = stated[0], json.loads(stated[0].options or "[]")
    if len(stated) > 1:
        stated.sort(key=lambda row: json.dumps(json.loads(row.gold)))
    read = [
        (row, gold)
        for row in stated
        if (gold := _read_gold(row, options, labels.get(kind.task_class), staging))
    ]
    if not read:
        staging.tally.note(f"the gold {json.loads(stated[0].gold)[0]!r} means that there is none", kind.n)
        return None
    first = read[0][1]
    for other in read[1:]:
        if _gold_key(other[1], options) != _gold_key(first, options):
            (name,) = staging.database.one("select id from questions where number = ?", [kind.kind])
            one, two = (
                (show_gold(gold, options), staging.place(row.run, row.line)) for row, gold in (read[0], other)
            )
            raise DataError(conflict(name, "golds", *one, *two))
    if kind.n_options and len(first) > 1:
        note = "questions with several right options have no gold, only the grades that were logged"
        staging.tally.note(note, kind.n)
        return None
    return kind.kind, to_json(first)


def _read_gold(row: Row, options: list[str], labels: Labels | None, staging: Staging) -> list[str]:
    gold: list[str] = json.loads(row.gold)
    if not row.n_options:
        return gold
    letters = set()
    for text in filter(None, map(labels.of_gold, gold)) if labels else gold:
        index = option_index(text, options, row.n_options)
        if index is None:
            among = (
                ", ".join(shorten(option, 40) for option in options) or f"A to {LETTERS[row.n_options - 1]}"
            )
            cause = f"the gold {shorten(text)} is not among the options ({among})"
            raise DataError(cause, staging.paths[row.run], row.line)
        letters.add(LETTERS[index])
    return sorted(letters)


def _gold_key(gold: list[str], options: list[str]) -> set[str]:
    if options:
        return {tidy(options[LETTERS.index(letter)]) for letter in gold}
    return {tidy(text).casefold() if number(text) is None else plain_label(text) for text in gold}


def assign_ids(database: Scratch) -> None:
    """The logged id, with its task before it where tasks share ids, and `~2` after it where runs do."""
    has_tasks, is_one_run = database.one(
        "select min(task) != max(task), min(run) = max(run) and count(record) in (0, count(*)) from questions"
    )
    is_shared = has_tasks and database.one(
        "select id from questions group by id having min(task) != max(task)"
    )
    name = "case when task = '' then id else task || '/' || id end" if is_shared else "id"
    names = f"(select number, coalesce(question_id, {name}) as name from questions)"
    may_clash = bool(is_shared) or not is_one_run
    alike = database.rows(f"""
        with stems as (select *, split_part(name, '~', 1) as stem from {names} where {may_clash})
        from stems where stem in (select stem from stems group by stem, name having count(*) > 1)
        order by stem, number
    """)
    renamed = chain.from_iterable(_numbered(rows) for _, rows in groupby(alike, lambda row: row.stem))
    database.fill("renamed", "number bigint, question_id varchar", renamed)
    database.run(f"""
        create view named_questions as
        select questions.*
            replace (coalesce(renamed.question_id, questions.question_id, {name}) as question_id)
        from questions left join renamed using (number);
        create view ids as select number as question, question_id from named_questions
    """)


def _numbered(rows: Iterator[Row]) -> Iterator[tuple[int, str]]:
    taken = set()
    for row in rows:
        tried = chain([row.name], (f"{row.name}~{attempt}" for attempt in count(2)))
        taken.add(name := next(each for each in tried if each not in taken))
        yield row.number, name


def question_lines(database: Scratch, is_appended: bool = False) -> Iterator[bytes]:
    """The collection's questions, as JSONL."""
    in_origin = ", ".join(
        f"json_member('{name}', coalesce(json_text({name}), 'null'))"
        for name in ("task", "id", "content", "record", "gold_key")
    )
    line = f"""concat(
        '{{"question_id": ', json_text(question_id), text_member('task_class', kinds.task_class),
        text_member('question', text),
        coalesce(json_member('options', kinds.options), json_member('n_options', kinds.n_options)),
        json_member('gold', one_or_several),
        case when {is_appended} and one_or_several is not null then ', "{IS_GOLD_APPENDED}": true' end,
        text_member('category', category), json_member('difficulty', difficulty),
        text_member('twin_id', twin_id), text_member('group_id', group_id), text_member('system', system),
        json_member('scale', kinds.scale), json_member('position', position),
        -- What a later --append needs to find the question again.
        json_member('origin', case
            when record is not null then concat('{{"tool": ', json_text(tool), {in_origin}, '}}')
            when task != '' or id != question_id
                then concat('{{"task": ', json_text(task), json_member('id', json_text(id)), '}}')
        end),
        json_member('metadata', nullif(metadata, '')),
        text_member('answer_type', kinds.answer_type), json_member('tolerance', kinds.tolerance), '}}\n'
    )"""
    source = """
        from named_questions join asked on question = number join (
            select *, case when json_array_length(gold) = 1 then gold[2:-2] else gold end as one_or_several
            from kinds
        ) as kinds using (kind)
        left join positions using (number)
    """
    earlier = f"select {line}, stored {source} where run <= 0 order by number"
    for settled, stored in database.rows(earlier) if database.one("from kinds where not is_new") else ():
        row = json.loads(stored)
        filled = {
            name: value
            for name, value in json.loads(settled).items()
            if name in ("answer_type", "tolerance") or row.get(name) in (None, "", [])
        }
        if "gold" not in filled:
            filled.pop(IS_GOLD_APPENDED, None)
        yield json_line(row | filled)
    yield from database.lines(f"select {line} {source} where run > 0 order by number")
