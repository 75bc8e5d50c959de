"""A log turned round: each output that was judged is an item, and the model that wrote it is its system."""

import json
from collections import Counter
from collections.abc import Sequence, Sized

from panelaudit.errors import DataError
from panelaudit.importers.records import Question, digest, tidy, to_json
from panelaudit.importers.staging import UNSTATED, Staging
from panelaudit.importers.tally import Tally
from panelaudit.wording import shorten

VERDICTS = {"C": "correct", "I": "incorrect", "P": "partial", "N": "incorrect"}


def judged_item(
    asked: Question, system: str, output: str, criterion: str, part: str = "", reference: str = ""
) -> Question:
    """`asked` is what the system was asked. `part` names one of the criteria, where there are several.

    The reference is the gold of `asked`, unless the criterion has one of its own.
    """
    parts = {"Task": asked.text, "Output": output, "Criterion": criterion}
    task = "/".join(filter(None, (asked.task, part)))
    return Question(
        f"{system}/{asked.id}",
        task,
        "\n\n".join(f"{name}: {text}" for name, text in parts.items() if text),
        task_class=task,
        category=asked.category,
        group_id=(asked.record or digest(tidy(asked.text)))[:12],
        system=system,
        line=asked.line,
        output=output,
        reference=reference or "\n".join(asked.gold),
    )


def distinct_names(names: Sequence[tuple[str, str]]) -> list[str]:
    """For (model, its scorer): a model that judges twice is two judges."""
    n_scorers = Counter(model for model, _ in set(names))
    full = [f"{model} [{scorer}]" if n_scorers[model] > 1 else model for model, scorer in names]
    seats = [full[: at + 1].count(name) for at, name in enumerate(full)]
    return [name if seat == 1 else f"{name} #{seat}" for name, seat in zip(full, seats, strict=True)]


def tell_of_judges(judges: Sized, tally: Tally) -> None:
    if len(judges) > 1:
        tally.note(
            f"the single votes of {len(judges)} graders are in the log, and are not imported; "
            "--judges imports the graders in place of the models that they judged"
        )


def tell_of_edit(tally: Tally) -> None:
    """Counts an output whose score a person changed, and says why that is not taken as a label.

    People edit a score where they disagree with it. Edits of a judge that was outvoted would all side with
    the panel, and would make it look flawless. No weighting can undo a choice made by the label itself.
    """
    tally.warn(
        "where a person edited a score, the judge's own vote was taken. Edits are no random sample, "
        "so they are left out; give labels with --questions",
        1,
    )


def put_on_items(staging: Staging, ratings: str) -> str:
    """Puts a table's labels on the items, which it names by their ids here, or by the log's id and system.

    Restates the `statements` so, and gives the SQL of the `ratings` that are left.
    """
    database = staging.database
    n_found = database.create(
        "items",
        """
        select distinct own.number, own.line, own.id as name, item.number as item,
            item.id, item.task, item.system
        from statements as own
        join (
            select *, unnest([id, task || '/' || id, substr(id, length(system) + 2)]) as name from questions
        ) as item on item.name = own.id
        where own.system in ('', item.system) and own.task in ('', item.task, item.task_class)
        """,
    )
    several = "from items qualify count(*) over (partition by number) > 1 order by number, item limit 2"
    if items := list(database.rows(several)):
        column = "system" if items[0].system != items[1].system else "task_class"
        both = " and ".join(repr(item.system if column == "system" else item.task) for item in items)
        raise DataError(
            f"the id {shorten(items[0].name)} is that of several outputs, in {both}; add a column `{column}`",
            line=items[0].line,
        )
    stranger, n = database.one(
        "select arg_min(id, number), count(*) from statements anti join items using (number)"
    )
    if not n_found:
        (known,) = database.one("select min(id) from questions")
        raise DataError(
            f"no judged output has an id of this file: it has {shorten(stranger)}, and they have ids like "
            f"{shorten(known or '')}. Give that, or its two parts in the columns `system` and `id`"
        )
    if n:
        staging.tally.warn(f"labels of no judged output, such as {shorten(stranger)}", n)
    golds = database.rows("select distinct gold from statements where gold is not null")
    spelled = ((gold, to_json([VERDICTS.get(each, each) for each in json.loads(gold)])) for (gold,) in golds)
    database.fill("verdict_golds", "gold varchar, verdicts varchar", spelled)
    database.fill("verdicts", "text varchar, verdict varchar", VERDICTS.items())
    database.create(
        "labelled",
        """
        select number, own.line, n_rows, items.id, items.task, verdicts as gold, category, difficulty, tool
        from statements as own join items using (number) left join verdict_golds using (gold)
        """,
    )
    database.empty("statements")
    database.extend("statements", "from labelled", UNSTATED)
    return (
        ratings
        and f"""
        select own.* replace (coalesce(verdict, text) as text)
        from ({ratings}) as own left join verdicts using (text) where question in (select number from items)
    """
    )
