"""What to do next."""

from collections.abc import Iterator, Sequence

from panelaudit.report.findings.finding import Finding
from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.wording import labelling_advice, listed, plural


def next_steps(task: Task) -> Iterator[Finding]:
    summary = task.summary
    assert summary
    decision, judge, need = summary["decision"], task.lone_judges.get(summary["panel"]), _open_need([task])
    if judge and (n_errors := task.n_errors(judge)) and task.is_judging:
        items = plural(n_errors, "item")
        text = f"To improve its prompt, read the {items} that it got wrong. The report lists them."
        yield Finding("read_errors", text, (), {"n_errors": n_errors})
    elif decision in ("too_wrong", "too_near") and task.is_judging and not need:
        allow = ", or allow more error with --max-error" * (decision == "too_near")
        yield Finding("improve", f"Next, improve the judges{allow}. The report lists what each got wrong.")
    if need:
        yield _labelling([task], need)
    elif decision in ("too_few_items", "too_few_labels") and not task.board:
        text = f"To accept some, audit a sheet with more {task.item}s, or allow more error with --max-error."
        yield Finding("add_items", text)


def common_step(tasks: Sequence[Task]) -> Iterator[Finding]:
    """One step for all the criteria of a collection."""
    decisions = {task.summary["decision"] for task in tasks if task.summary}
    if needs := _open_need(tasks):
        yield _labelling(tasks, needs)
    elif tasks[0].is_judging and decisions & {"too_wrong", "too_near", "withheld"}:
        yield Finding("improve", "Next, improve the judges’ prompts. The report lists what each got wrong.")


def _open_need(tasks: Sequence[Task]) -> list[RowView]:
    """The rows of `label_needs` to act on: those of the default purpose, or else those of accepting."""
    rows = [row for task in tasks for row in task.rows("label_needs") if row["labels_needed"]]
    return [row for row in rows if row["is_default"]] or [row for row in rows if row["purpose"] == "accept"]


def _labelling(tasks: Sequence[Task], needs: Sequence[RowView]) -> Finding:
    first = tasks[0]
    # The advice is worded for the least settled need: the status "first" sorts before "open".
    need = {
        **min(needs, key=lambda row: row["status"]),
        "labels_needed": sum(row["labels_needed"] for row in needs),
    }
    where = f" on {listed(row['task_class'] for row in needs)}" * (len(needs) < len(tasks))
    options = [
        *(("--collection", first.facts["collection"]) if first.facts["n_collections"] > 1 else ()),
        *(("--task-class", first.facts["task_class"]) if len(tasks) == 1 and first.has_siblings else ()),
        *(() if need["is_default"] else ("--for", need["purpose"])),
    ]
    return Finding(
        "label",
        f"Next, label some {first.item}s{where}. {labelling_advice(need)}",
        numbers={name: need[name] for name in ("labels_needed", "purpose", "status")},
        labelling=options,
    )
