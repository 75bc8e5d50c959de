"""What to do next: how much work a panel takes off people, and what to label."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.warehouse.files import sql_text
from panelaudit.wording import labelling_advice, plural

MOST_ROWS = 100_000  # No command that we advise asks for a longer review sheet.


@dataclass(frozen=True)
class Step:
    what: str
    why: str
    command: str


def workload_sentence(row: RowView) -> str:
    """What a row of `acceptance` comes to, for a panel's card."""
    if not row["n_acceptable"]:
        return "It accepts nothing."
    if waiting := row["n_unlabelled"]:
        return f"It accepts {row['n_accepted']:,} of the {plural(waiting, 'unlabelled item')}."
    return f"It would accept {row['n_acceptable']:,} of these {plural(row['n_questions'], 'item')}."


def open_verdicts(task: Task) -> list[RowView]:
    """Returns the unsliced verdicts that are not settled yet, with the unanimous ones first."""
    rows = [row for panel in task.panels for row in task.votes(panel) if row["verdict"] == "inconclusive"]
    return sorted(rows, key=lambda row: (row["n_members"] - row["votes"], row["band"]))


def labelling_steps(task: Task) -> list[Step]:
    return [*_new_labels(task), *_second_looks(task)]


def listing_command(task: Task, pair: RowView) -> str:
    """Returns a command that lists the items which only one judge of the `pair` gets right."""
    collection, task_class, *judges = map(sql_text, (*task.key, pair["judge_a"], pair["judge_b"]))
    where = f"collection = {collection} and task_class = {task_class}"
    query = f"from judge_differences([{', '.join(judges)}]) where {where}"
    # Double quotes are easier to read around SQL, but a shell still acts on a few characters inside them.
    quoted = shlex.quote(query) if re.search(r'["$`\\!]', query) else f'"{query}"'
    return f"panel-audit sql -o differences.csv {quoted}"


def _export(task: Task, options: str) -> str:
    collection, task_class = map(shlex.quote, task.key)
    return f"panel-audit review export --collection {collection} --task-class {task_class} {options}"


def _new_labels(task: Task) -> Iterator[Step]:
    for need in sorted(task.rows("label_needs"), key=lambda row: not row["is_default"]):
        if (size := need["labels_needed"]) and (need["purpose"] == "accept" or task.is_judging):
            what = "Label to accept items." if need["purpose"] == "accept" else "Label for the scores."
            options = f"--for {need['purpose']} --plan {min(size, MOST_ROWS)} -o {need['purpose']}.xlsx"
            yield Step(what, labelling_advice(need), _export(task, options))


def _second_looks(task: Task) -> Iterator[Step]:
    if unresolved := task.facts["n_unresolved"]:
        yield Step(
            f"Grade the {plural(unresolved, 'unresolved answer')}.",
            "The string rules cannot tell whether they match the right answer, so no figure counts them.",
            _export(
                task, f"--unresolved {min(unresolved, MOST_ROWS)} --suspects 0 --unlabelled 0 -o grades.xlsx"
            ),
        )
    if any(not row["is_lean"] for row in task.rows("suspect_gold")):
        yield Step(
            "Look again at the labels that the judges dispute most.",
            "The sheet mixes in undisputed labels, since correcting only disputed ones flatters the judges.",
            _export(task, "--unlabelled 0 --unresolved 0 -o second-look.xlsx"),
        )
