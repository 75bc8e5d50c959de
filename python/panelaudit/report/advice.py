"""What to do next: how much work a panel takes off people, and what to label."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from panelaudit.report import systems
from panelaudit.report.task import Task
from panelaudit.report.verdicts import Row, is_surest
from panelaudit.warehouse.files import sql_text
from panelaudit.wording import listed, percent, plural, votes_phrase

_FIRST_PLAN = 100  # labels, where nothing tells yet how many it takes


@dataclass(frozen=True)
class Step:
    what: str
    why: str
    command: str


def best_workload(task: Task) -> tuple[str, str] | None:
    """That of the panel which accepts the most, and which that is. None where there is no work to share."""
    rows = [row for panel in task.panels for row in task.rows("acceptance", panel)]
    row = max(rows, key=lambda row: (row["n_accepted"], row["n_acceptable"]), default=None)
    if row is None or not (row["n_acceptable"] or row["n_unlabelled"]):
        return None
    rest = []
    if len(task.panels) > 1 and row["error_bound"] is not None:
        rest.append(f"That is with “{row['panel']}”, the panel that accepts the most.")
    return workload_sentence(row), " ".join([*rest, error_sentence(task, row)]).strip()


def workload_sentence(row: Row) -> str:
    """From a row of `acceptance`."""
    if waiting := row["n_unlabelled"]:
        accepted, items = row["n_accepted"], plural(waiting, "unlabelled item")
        if 0 < accepted < waiting:
            return f"Accept {accepted:,} of the {items}, and send {waiting - accepted:,} to a person."
        return f"Accept the {items}." if accepted else f"Send the {items} to a person."
    total, accepted = row["n_questions"], row["n_acceptable"]
    if not accepted:
        return f"Without their labels, all {plural(total, 'item')} would go to a person."
    return (
        f"Without their labels, {accepted:,} of these {total:,} items could be accepted,"
        f" and {total - accepted:,} would go to a person."
    )


def error_sentence(task: Task, row: Row) -> str:
    """How wrong the items are that a row of `acceptance` accepts. Empty where it accepts none."""
    if row["error_bound"] is None:
        return ""
    rate, bound = percent(row["error_rate"]), percent(row["error_bound"])
    sentence = f"About {rate} of the accepted items are wrong, and at most {bound}."
    if not row["error_rate"]:
        sentence = (
            f"At most {bound} of the accepted items are wrong; no label on items like them shows an error."
        )
    taken_out = task.rows("agreement_verdict", row["panel"], is_taken_out=True)
    if any(each["slice_kind"] != "answer" for each in taken_out):
        sentence += " Both figures still count the exceptions, to be safe."
    return sentence


def open_verdicts(task: Task) -> list[Row]:
    """Those on all the questions, with unanimity first."""
    rows = [row for panel in task.panels for row in task.votes(panel) if row["verdict"] == "inconclusive"]
    return sorted(rows, key=lambda row: (row["n_members"] - row["votes"], row["band"]))


def nearest_certificate(task: Task) -> Row | None:
    """Of the verdicts on unanimous answers that look safe, the one that lacks the fewest labels.

    One on all such answers comes before one on a part of them.
    """
    rows = [
        row
        for row in task.rows("agreement_verdict", doubt="too_few_labels")
        if is_surest(row)
        and row["slice_kind"] != "system"
        and row["labels_needed"]
        and row["error_rate"] < task.allowed_error
    ]
    return min(rows, key=lambda row: (row["slice_kind"] != "all", row["labels_needed"]), default=None)


def labelling_steps(task: Task) -> list[Step]:
    return [*_new_labels(task), *_second_looks(task)]


def listing_command(task: Task, pair: Row) -> str:
    """For the items that only one judge of a row of `judge_comparison` gets right."""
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
    waiting, unsettled = task.facts["n_to_label"], open_verdicts(task)
    if not waiting:
        return
    if row := next((row for row in unsettled if row["labels_needed"]), None):
        yield Step(
            f"Label {plural(row['labels_needed'], 'more item')}, drawn at random.",
            f"That would probably settle whether to trust {task.called(row['panel'])}"
            f" when {votes_phrase(row)}.",
            _export(task, f"--unlabelled {row['labels_needed']} --suspects 0 -o random.xlsx"),
        )
    reasons = []
    if any(row["doubt"] in ("no_labels", "unseen", "too_few_questions") for row in unsettled):
        reasons.append("Some verdicts lack the labels that they need.")
    panel = task.scoring_panel
    scores = next(iter(task.scores(panel).values())) if panel else []
    if lacking := [row["system"] for row in scores if row["system"] and row["estimate"] is None]:
        reasons.append(f"There is no corrected score for {listed(lacking)}.")
    elif not reasons and not row and systems.have_news(scores):
        reasons.append("More labels narrow the intervals of the scores.")
    if reasons:
        size = min(waiting, _FIRST_PLAN)
        what = f"Label {plural(size, 'item')}, chosen where they settle most."
        yield Step(what, " ".join(reasons), _export(task, f"--plan {size} -o plan.xlsx"))


def _second_looks(task: Task) -> Iterator[Step]:
    if unresolved := task.facts["n_unresolved"]:
        yield Step(
            f"Grade the {plural(unresolved, 'unresolved answer')}.",
            "The string rules cannot tell whether they match the gold, so no figure counts them.",
            _export(
                task, f"--unresolved {min(unresolved, 100_000)} --suspects 0 --unlabelled 0 -o grades.xlsx"
            ),
        )
    if any(not row["is_lean"] for row in task.rows("suspect_gold")):
        yield Step(
            "Look again at the golds that the models dispute most.",
            "The sheet mixes in undisputed golds, since correcting only disputed ones flatters the panel.",
            _export(task, "--unlabelled 0 --unresolved 0 -o golds.xlsx"),
        )
