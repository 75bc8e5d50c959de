"""What to do next."""

from collections.abc import Iterator, Sequence

from panelaudit.report.findings.finding import Finding
from panelaudit.report.task import Task
from panelaudit.wording import plural

_SHEET = ("-o", "to-label.xlsx")
_PURPOSES = {
    "first_estimate": "That gives a first estimate.",
    "coverage": "They will be drawn from the kinds that lack labels.",
    "scores": "Some systems have too few for a score.",
    "verdict": "That will probably settle whether the error is over your limit.",
}


def next_steps(task: Task) -> Iterator[Finding]:
    summary = task.summary
    assert summary
    decision, judge = summary["decision"], task.lone_judges.get(summary["panel"])
    if judge and (n_errors := task.n_errors(judge)) and task.is_judging:
        items = plural(n_errors, "item")
        text = f"To improve its prompt, read the {items} that it got wrong. The report lists them."
        yield Finding("read_errors", text, (), {"n_errors": n_errors})
    elif decision in ("too_wrong", "too_near") and task.is_judging and not summary["labels_needed"]:
        allow = ", or allow more error with --max-error" * (decision == "too_near")
        yield Finding("improve", f"Next, improve the judges{allow}. The report lists what each got wrong.")
    if summary["labels_needed"]:
        yield _labelling(task)
    elif decision == "too_few_items":
        text = f"Next, audit more {task.item}s with labels, or allow more error with --max-error."
        yield Finding("add_items", text)


def _labelling(task: Task) -> Finding:
    summary = task.summary
    assert summary
    size, purpose = summary["labels_needed"], summary["label_for"]
    why = _PURPOSES.get(purpose) or _promise(
        task, summary["promising_slice_kind"], summary["promising_slice"]
    )
    # `labels_needed` is worked out for a random sample. A plan goes where labels are lacking.
    is_random = purpose in ("accepting", "verdict")
    draw = (
        ("--unlabelled", str(size), "--suspects", "0", "--unresolved", "0")
        if is_random
        else ("--plan", str(size))
    )
    return Finding(
        "label",
        f"Next, label {_more(task, size)}. {why}",
        numbers={"labels_needed": size, "label_for": purpose},
        export=(*_scope([task]), *draw, *_SHEET),
    )


def _more(task: Task, size: int) -> str:
    has_labels = task.facts["n_to_label"] < task.facts["n_questions"]
    return plural(size, f"{'more ' * has_labels}{task.item}")


def _promise(task: Task, kind: str, name: str | None) -> str:
    which = {
        "all": task.surest,
        "answer": f"the verdict “{name}”",
        "category": f"verdicts in “{name}”",
    }[kind]
    return f"That will probably show whether {which} can be accepted."


def _scope(tasks: Sequence[Task]) -> Iterator[str]:
    """Names only what the warehouse would otherwise leave open."""
    first = tasks[0]
    if first.facts["n_collections"] > 1:
        yield from ("--collection", first.facts["collection"])
    if len(tasks) == 1 and first.has_siblings:
        yield from ("--task-class", first.facts["task_class"])


def common_step(tasks: Sequence[Task]) -> Iterator[Finding]:
    """One step for all the criteria of a collection."""
    summaries = [(task, task.summary) for task in tasks if task.summary]
    wanting = [(task, row["labels_needed"]) for task, row in summaries if row["labels_needed"]]
    if len(wanting) == 1:
        finding = _labelling(wanting[0][0])
        text = finding.text.replace(".", f" on {wanting[0][0].title}.", 1)
        yield Finding(finding.code, text, (), finding.numbers, export=finding.export)
    elif wanting:
        size = sum(n for _, n in wanting)
        text = f"Next, label {_more(tasks[0], size)}. This spreads them over the criteria that need them."
        yield Finding(
            "label", text, (), {"labels_needed": size}, export=(*_scope(tasks), "--plan", str(size), *_SHEET)
        )
    elif tasks[0].is_judging and any(
        row["decision"] in ("too_wrong", "too_near", "withheld") for _, row in summaries
    ):
        yield Finding("improve", "Next, improve the judges’ prompts. The report lists what each got wrong.")
