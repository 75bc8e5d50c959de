"""What to do with a task class's items, and how sure that is."""

from collections.abc import Iterator
from itertools import takewhile

from panelaudit.report.findings import rule
from panelaudit.report.findings.finding import Finding, at_most, in_words, share
from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.wording import plural, setting

_MOST_NAMED = 4
_MOST_EARLIER = 3
_NUMBERS = ("n_items", "n_unlabelled", "n_accepted", "error_rate", "error_bound")
_PAST = {
    "certify": "within your limit",
    "escalate": "wrong too often",
    "inconclusive": "not shown to be safe",
}


def decision(task: Task) -> Finding:
    """Words the column `decision` of `task_summary`, which is also the finding's code."""
    summary = task.summary
    assert summary
    code, panel = summary["decision"], summary["panel"]
    if code == "no_panel":
        text = (
            f"Nothing can be accepted, since no panel has {task.noun}s that all answered these {task.item}s."
        )
        details = ["Name one that did, as in --panel solo=NAME. A single judge will do."]
    elif code == "no_labels":
        text, details = "There are no labels yet, so nothing can be accepted.", list(_agreement(task, panel))
    elif code == "accept":
        text = _work(task, panel)
        details = [*rule.rule_sentences(task, panel, _MOST_NAMED), _error(task), *_exceptions(task, panel)]
    else:
        text, details = _refusal(task, code, panel), list(_reasons(task, code, panel))
    return Finding(code, text, details, {name: summary[name] for name in _NUMBERS}, is_decision=True)


def _limit(task: Task) -> str:
    return f"Your limit is {setting(task.allowed_error)} (--max-error)."


def _agreement(task: Task, panel: str) -> Iterator[str]:
    counts = [row["n_questions"] + row["n_unlabelled"] + row["n_unresolved"] for row in task.votes(panel)]
    if not counts:
        yield f"No {task.item} has a readable answer from {task.called(panel)}."
    elif panel in task.juries and (surest := task.unanimous(panel)):
        agreed = share(counts[0] / sum(counts))
        which = " that they all answered" * (sum(counts) < task.facts["n_questions"])
        condition = rule.when(task, [surest]).capitalize()
        yield f"{condition} on {agreed} of the {task.item}s{which}. That does not show that they are right."


def _work(task: Task, panel: str) -> str:
    work = task.row("acceptance", panel)
    assert work
    waiting, accepted = work["n_unlabelled"], work["n_accepted"]
    items = plural(waiting, f"unlabelled {task.item}")
    if not waiting:
        part = work["n_acceptable"] / work["n_questions"]
        how_many = f"about {share(part)}, and send the rest to a person" if part < 1 else "all"
        return f"Of new {task.item}s like these, you can accept {how_many}."
    if accepted == waiting:
        return f"Accept {'all ' if waiting > 1 else 'the '}{items}."
    return f"Accept {accepted:,} of the {items}, and send the other {waiting - accepted:,} to a person."


def _error(task: Task) -> str:
    """The estimate still counts any category or system that was taken out, so the truth is likely lower."""
    summary = task.summary
    assert summary
    bound, rate = at_most(summary["error_bound"]), share(summary["error_rate"], task.allowed_error)
    sent = task.rows("agreement_verdict", summary["panel"], exception="send")
    likely = (
        f"probably {rate} or fewer"
        if any(row["slice_kind"] != "answer" for row in sent)
        else f"probably about {rate}"
    )
    if not summary["error_rate"]:
        likely = "the labels show no such error"
    verdicts = "verdicts" if task.is_judging else "answers"
    return f"At most {bound} of the accepted {verdicts} are wrong, and {likely}. {_limit(task)}"


def _exceptions(task: Task, panel: str) -> Iterator[str]:
    """Gives the reason for the largest exception, which a reader would otherwise wonder at."""
    sent = task.rows("agreement_verdict", panel, exception="send")
    row = max(sent, key=lambda row: row["n_unlabelled"] + row["n_questions"], default=None)
    if row is None:
        return
    where = {
        "answer": "The verdict “{}”",
        "category": "In “{}”, even then the verdict",
        "system": "For “{}”, even then the verdict",
    }
    subject = where[row["slice_kind"]].format(row["slice"])
    if (row["error_rate"] or 0) > task.allowed_error:
        yield f"{subject} is wrong about {share(row['error_rate'], task.allowed_error)} of the time."
    elif row["slice_kind"] == "answer":
        yield f"{subject} has too few labels to go by."


def _refusal(task: Task, code: str, panel: str) -> str:
    assert task.summary
    members = task.members(panel)
    who = task.called(panel)
    if len(members) > 1:
        runs = task.runs_of(panel)
        who = (
            f"{runs}, even over {in_words(len(members))} runs"
            if runs
            else f"these {task.noun}s, even where they agree"
        )
    too_few = f"there are too few {task.item}s"
    too_few += " for more labels to be worth the work" * bool(task.summary["n_unlabelled"])
    lead = {
        "too_wrong": f"Do not rely on {who}.",
        "withheld": f"Do not rely on {who}.",
        "too_few_labels": "There are not enough labels yet to accept anything.",
        "too_few_items": f"Nothing can be accepted, since {too_few}.",
        "too_near": "Nothing can be accepted: the error is near your limit, or over it.",
    }[code]
    if waiting := task.summary["n_unlabelled"]:
        send = "For now, send" if code == "too_few_labels" else "Send"
        return f"{lead} {send} the {plural(waiting, f'unlabelled {task.item}')} to a person."
    return lead


def _reasons(task: Task, code: str, panel: str) -> Iterator[str]:
    surest = task.votes(panel)[0]
    rate, is_whole = surest["error_rate"], surest["n_members"] == 1 and len(task.votes(panel)) == 1
    subject = "Its verdict" if is_whole else f"When {rule.when(task, [surest])}, the verdict"
    is_constant = code == "too_wrong" and (surest["error_low"] or 0) <= task.allowed_error
    if rate is None and code == "too_wrong" and not is_constant:
        yield f"{subject} is wrong at least {share(surest['error_low'])} of the time. {_limit(task)}"
    elif rate is None:
        unseen = share(surest["unseen_rate"])
        yield f"{subject} cannot be judged yet: {unseen} of those {task.item}s are unlike any labelled one."
    elif code == "too_few_labels" and surest["verdict"] == "certify":
        yield f"{subject} is right often enough for your limit."
        if task.rows("agreement_verdict", panel, band=surest["band"], exception="send"):
            yield "But some answers, categories or systems still have to go to a person."
            yield from _exceptions(task, panel)
        else:
            yield f"But none of the unlabelled {task.item}s has so sure a verdict."
    elif code == "withheld" or surest["doubt"] == "one_label" or is_constant:
        yield _doubt(task, surest)
    elif code == "too_wrong":
        yield f"{subject} is wrong about {share(rate, task.allowed_error)} of the time. {_limit(task)}"
    else:
        bound = at_most(surest["error_bound"])
        seen = f"has matched every label, but could still be wrong {bound} of the time"
        if rate:
            about = share(rate, task.allowed_error)
            seen = f"is wrong about {about} of the time, but it could be as much as {bound}"
        yield f"{subject} {seen}. {_limit(task)}"
        if surest["doubt"] == "too_few_groups":
            yield "That is because errors come in groups, such as documents, and few groups have labels."


def _doubt(task: Task, surest: RowView) -> str:
    """The warehouse words these rarer reasons, each with its own figures and its cure."""
    rows = [surest, *task.rows("agreement_verdict", surest["panel"], band=surest["band"], exception="send")]
    return str(rows[-1 if surest["verdict"] == "certify" else 0]["reason"])


def changes(task: Task) -> Iterator[Finding]:
    """Says whether the leading panel's verdict has changed since the dated collection before this one."""
    trend = task.rows("trend", task.leading_panel) if task.leading_panel else []
    dated = [row for row in trend if row["verdict"]]
    earlier = list(takewhile(lambda row: row["collection"] != task.facts["collection"], dated))
    if not 0 < len(earlier) < len(dated):
        return
    before, now = earlier[-1], dated[len(earlier)]
    if now["error_rate"] is None:
        text = f"To see without labels whether a {task.noun} has changed since {before['collected_at']}, use"
        yield Finding("not_compared", f"{text} `panel-audit check` with --baseline.")
        return
    numbers, details = {"before": before["error_rate"], "now": now["error_rate"]}, []
    if None not in numbers.values():
        known = [row for row in earlier[-_MOST_EARLIER:] if row["error_rate"] is not None]
        rates = ", ".join(f"{share(row['error_rate'])} on {row['collected_at']}" for row in known)
        details = [f"Their error was {rates}, and is {share(now['error_rate'])} now."]
    if now["verdict"] == before["verdict"]:
        text = f"On {before['collected_at']} too, {task.surest} were {_PAST[before['verdict']]}."
        yield Finding("unchanged", text, details, numbers)
    else:
        text = (
            f"This has changed. On {before['collected_at']}, {task.surest} were {_PAST[before['verdict']]}."
        )
        if before["verdict"] == "certify":
            details.append("Find out what changed: a judge, the items, or the way that people label.")
        yield Finding("changed", text, details, numbers)


def other_panels(task: Task) -> Iterator[Finding]:
    """Named panels do not share the risk, so one that only looks best must be confirmed."""
    works = {row["panel"]: row for row in task.rows("acceptance")}
    own = works.get(task.leading_panel)
    best = max(works.values(), key=lambda row: row["n_acceptable"], default=None)
    if own and best and best["n_acceptable"] > own["n_acceptable"]:
        part = share(best["n_acceptable"] / best["n_questions"])
        yield Finding(
            "better_panel",
            f"The panel “{best['panel']}” would accept more: about {part} of the {task.item}s.",
            ["The best of several panels may owe that to luck. Confirm it on fresh labels first."],
            {"panel": best["panel"], "n_acceptable": best["n_acceptable"]},
        )
