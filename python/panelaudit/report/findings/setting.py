"""What was read, and any reason to doubt all that follows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from panelaudit.report.findings.finding import Finding, share
from panelaudit.report.task import Task
from panelaudit.wording import listed, outdated_caution, plural

_MOST_NAMED = 6


def what_was_read(tasks: Sequence[Task]) -> Finding:
    """Describes one task class, or several of one collection together."""
    first, n_items = tasks[0], sum(task.facts["n_questions"] for task in tasks)
    n_labelled = n_items - sum(task.facts["n_to_label"] for task in tasks)
    models = sorted({name for task in tasks for name in task.models})
    n_models = max(len(models), *(task.facts["n_models"] for task in tasks))
    is_judging = all(task.is_judging for task in tasks)
    who = listed(models, _MOST_NAMED) or "no model"
    if n_models > _MOST_NAMED:
        who = plural(n_models, "judge" if is_judging else "model")
    items = plural(n_items, "item" if is_judging else "question")
    n_in_all = first.facts["n_task_classes"]
    n_tasks = f"{len(tasks):,}" + f" of the {n_in_all:,}" * (len(tasks) < n_in_all)
    if len(tasks) > 1 and is_judging and len({task.facts["n_questions"] for task in tasks}) == 1:
        items += f" ({first.facts['n_questions']:,} on each of {n_tasks} criteria)"
    elif len(tasks) > 1:
        items += f" on {n_tasks} criteria" if is_judging else f" in {n_tasks} sets"
    how_many = "all" if n_labelled == n_items else f"{n_labelled:,}"
    labels = (
        f"People labelled {how_many} of them."
        if is_judging
        else f"The right answer is known for {how_many} of them."
    )
    opening = "Simulated data: " * first.collection["is_simulated"]
    text = f"{opening}{items}, {'judged' if is_judging else 'answered'} by {who}. {labels * bool(n_labelled)}"
    details = [*dict.fromkeys(sentence for task in tasks for sentence in _on_scale(task)), *_on_panels(tasks)]
    return Finding("read", text.strip(), details, {"n_items": n_items, "n_labelled": n_labelled})


def _on_scale(task: Task) -> Iterator[str]:
    if scale := task.facts["scale"]:
        distance = f"{task.facts['tolerance']:g} point{'s' * (task.facts['tolerance'] != 1)}"
        agree = ", and judges agree if their scores are that close" * bool(task.juries)
        yield (
            f"Scores run from {scale[0]:g} to {scale[1]:g}. A score counts as right if it is within"
            f" {distance} of people’s{agree} (--tolerance)."
        )


def _on_panels(tasks: Sequence[Task]) -> Iterator[str]:
    """Says who decides, unless that is plainly all of them."""
    titles = defaultdict(list)
    for task in tasks:
        if (panel := task.leading_panel) and len(members := task.members(panel)) < task.facts["n_models"]:
            who = members[0] + " alone" if len(members) == 1 else listed(members, _MOST_NAMED)
            is_dealt = task.rows("panel_members", panel, pool="auto")
            why = "one of several trios; choose your own with --panel" if is_dealt else f"the panel “{panel}”"
            titles[f"{who} ({why})"].append(task.title)
    for who, own in titles.items():
        where = "The" if len(own) == len(tasks) else f"For {listed(own, _MOST_NAMED)}, the"
        yield f"{where} figures below go by {who}."


def cautions(task: Task) -> Iterator[Finding]:
    if task.rows("outdated", has_moved_on=True):
        advice = "The collection has changed since they were made, as by new labels. Audit or build it again."
        yield Finding("outdated", "These figures are outdated.", [advice])
    elif task.rows("outdated") or not task.summary:
        advice = outdated_caution([task.facts["collection"]]).replace("`", "")
        yield Finding("outdated", "These figures are outdated.", [advice[0].upper() + advice[1:]])
    for row in task.rows("reading_issues"):
        if row["issue"] == "ignored_field":
            yield Finding("ignored_field", "A field was ignored.", [row["message"]])
        else:
            yield Finding("misread", "The answers may have been misread.", [row["message"]])
    yield from _unanswered(task)
    if task.rows("discipline_audit", rule=3, status="fail"):
        yield Finding("not_blind", "The models saw each other’s answers, so they may only echo each other.")


def _unanswered(task: Task) -> Iterator[Finding]:
    if rates := task.unanswered:
        who = listed((f"{model} on {share(rate)}" for model, rate in rates.items()), _MOST_NAMED)
        text = f"Some answers are missing or cannot be read: those of {who} of the {task.item}s."
        detail = f"None of those is accepted, and what is said of the {task.noun}s below leaves them out."
        yield Finding("unanswered", text, [detail], rates)
