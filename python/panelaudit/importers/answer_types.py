"""Gives each open-form task class its answer type: the one asked for, or the one that its golds show."""

from panelaudit.errors import UsageError
from panelaudit.importers.scratch import Scratch
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.rules.coder import likely_type

_OPEN = "task_class = ? and n_options is null and scale is null"
_MAX_GOLDS = 5000  # of one task class, which are enough to tell
_AS = {
    "text": "as text",
    "number": "as numbers",
    "math": "as formulas",
    "exact": "exactly, as code",
}


def settle_answer_types(database: Scratch, settings: Settings, tally: Tally) -> None:
    classes = list(
        database.rows("""
            select task_class, min(answer_type != ''), max(not is_new and gold is not null), max(answer_type)
            from kinds where n_options is null and scale is null group by 1 order by 1
        """)
    )
    has_scale = database.one("from kinds where scale is not null")
    if not (classes or has_scale) and (settings.answer_type or settings.tolerance is not None):
        tally.warn("--answer-type and --tolerance change nothing, as every question has options")
    if not classes:
        return
    _sample_golds(database)
    for task_class, is_typed, has_stored_golds, stated in classes:
        if settings.answer_type:
            database.run(
                f"update kinds set answer_type = ? where {_OPEN}", [settings.answer_type, task_class]
            )
        elif has_stored_golds:  # what the collection holds keeps its meaning, and new questions follow it
            _fill(database, task_class, stated, "is_new")
        elif not is_typed:
            _infer(database, task_class, settings, tally)
        typed = f"update kinds set tolerance = ? where {_OPEN} and answer_type in ('number', 'math')"
        if settings.tolerance is not None and not database.run(typed, [settings.tolerance, task_class]):
            raise UsageError(
                f"--tolerance is for numbers; add --answer-type number if {task_class!r} has them"
            )
    # There, ['a', 'b'] is one value and not two accepted answers.
    database.run(
        "update kinds set gold = '[' || json_text(gold_cell) || ']'"
        " where gold_cell != '' and answer_type in ('exact', 'math') and n_options is null"
    )


def _fill(database: Scratch, task_class: str, answer_type: str, condition: str = "true") -> None:
    database.run(
        f"update kinds set answer_type = ? where {_OPEN} and answer_type = '' and {condition}",
        [answer_type, task_class],
    )


def _sample_golds(database: Scratch) -> None:
    # A cell that lists texts is a literal if the models answer with lists too.
    database.create(
        "sampled_golds",
        f"""
        select task_class, case
            when gold is null
                or gold_cell != '' and question in (select question from answers where text like '%[%]%')
            then gold_cell else gold ->> 0
        end as gold
        from (select *, row_number() over (order by question) as place from asked) join kinds using (kind)
        where n_options is null and scale is null and answer_type = ''
            and (gold is not null or gold_cell != '')
        qualify row_number() over (partition by task_class order by scattered(place), place) <= {_MAX_GOLDS}
        """,
    )


def _infer(database: Scratch, task_class: str, settings: Settings, tally: Tally) -> None:
    golds = [
        gold for (gold,) in database.rows("select gold from sampled_golds where task_class = ?", [task_class])
    ]
    found = likely_type(golds) if golds else "number" if settings.tolerance is not None else None
    if found == "number":  # a gold that is no number is still compared as text
        _fill(database, task_class, found, "(gold is null or regexp_matches(gold, '[0-9[:^ascii:]]'))")
    elif found:
        _fill(database, task_class, found)
    if golds:
        tally.note(
            f"by its golds, the answers of {task_class!r} are compared {_AS[found or 'text']} (--answer-type)"
        )
