"""What the judged items and systems would score if people labelled them all."""

from collections.abc import Iterator, Sequence

from panelaudit.report.findings.finding import Finding, between, share
from panelaudit.report.systems import judges_say
from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.wording import listed

_MOST_LISTED = 8
_MOST_NAMED = 5
_VERBS = {"pass": ("passes", "pass"), "fail": ("fails", "fail")}


def overall(task: Task) -> Iterator[Finding]:
    rows = task.leading_scores
    if task.leading_panel and task.is_judging and rows and rows[0]["judged"] is not None:
        yield _overall(task, task.leading_panel, rows[0])


def by_system(task: Task) -> Iterator[Finding]:
    systems = task.leading_scores[1:]
    if task.leading_panel and task.is_judging and any(row["estimate_low"] is not None for row in systems):
        yield _systems(task, task.leading_panel, systems)


def _overall(task: Task, panel: str, row: RowView) -> Finding:
    scale, is_alone = task.facts["scale"], panel in task.lone_judges
    who, label = task.called(panel) if is_alone else "The judges", row["outcome"]
    who = "The judge" if who == "the judge" else who
    if scale:
        own, verb = (
            f"{who} {'gives' if is_alone else 'give'} {row['judged']:.2f} of {scale[1]:g} on average",
            "give",
        )
    else:
        singular, verb = _VERBS.get(label.lower(), (f"says “{label}” to", f"say “{label}” to"))
        own = f"{who} {singular if is_alone else verb} {share(row['judged'])} of the items"
    numbers = {name: row[name] for name in ("outcome", "judged", "estimate", "estimate_low", "estimate_high")}
    if row["estimate"] is None:
        return Finding(
            "unchecked_score", f"{own}, but the labels cannot check that yet.", (), numbers, is_alone
        )
    true = f"{row['estimate']:.2f}" if scale else share(row["estimate"])
    if row["n_labelled"] < row["n_items"]:
        verb, true = (
            f"would {verb}",
            f"about {true} ({between(row['estimate_low'], row['estimate_high'], scale)})",
        )
    if task.unanswered:
        text = f"{own}, leaving out those without a verdict. With those, people {verb} {true}."
        return Finding("score", text, (), numbers, is_alone)
    code, but = ("score_is_off", "but") if row["is_judged_off"] else ("score", "and")
    return Finding(code, f"{own}, {but} people {verb} {true}.", (), numbers, is_alone or row["is_judged_off"])


def _systems(task: Task, panel: str, rows: Sequence[RowView]) -> Finding:
    assert task.summary
    scale, best, label = task.facts["scale"], task.summary["best_systems"], rows[0]["outcome"]
    what = "mean score that people would give" if scale else f"share that people would label “{label}”"
    details = [f"The first figure is the {what}, with the range that it very likely lies in."]
    details += [system_line(row, scale, len(task.members(panel))) for row in rows[:_MOST_LISTED]]
    if task.n_systems > _MOST_LISTED:
        where = "The report lists" if len(rows) == task.n_systems else "The table system_scores has"
        details.append(f"{where} all {task.n_systems:,} systems.")
    code, text = _ranking(task)
    return Finding(code, text, details, {"best_systems": best, "outcome": label})


def _ranking(task: Task) -> tuple[str, str]:
    assert task.summary
    best, good, n_scored = task.best_systems, task.summary["good_label"], task.n_scored_systems
    if good is None:
        return (
            "unranked_systems",
            "The systems are not ranked. To rank them, say which label is good with --good.",
        )
    if n_scored < 2:
        return "unranked_systems", "There are not enough labels yet to rank the systems."
    scale = task.facts["scale"]
    by = f"by its share of “{good}”" if not scale else f"where {good} is best"
    among = f" of the {n_scored:,} that have a score" * (n_scored < task.n_systems)
    if len(best) == 1:
        return "best_system", f"The best system{among} is {best[0]}, {by}."
    if len(best) == n_scored:
        return (
            "tied_systems",
            f"Of the {n_scored:,} systems{' with a score' * bool(among)}, none is clearly ahead.",
        )
    return "tied_systems", f"No system is clearly the best. {listed(best, _MOST_NAMED)} could each be."


def system_line(row: RowView, scale: Sequence[float] | None, n_judges: int) -> str:
    def shown(value: float) -> str:
        return f"{value:.2f}" if scale else share(value)

    unit = f"of {scale[1]:g}" if scale else f"“{row['outcome']}”"
    judged = "" if row["judged"] is None else f"; {judges_say(n_judges)} {shown(row['judged'])}"
    if row["estimate_low"] is None:
        unchecked = f"{judged} {unit}" if judged else ""
        return f"{row['system']}: too few labels of its own ({row['n_labelled']:,}){unchecked}"
    span = between(row["estimate_low"], row["estimate_high"], scale)
    if row["estimate"] is None:
        return f"{row['system']}: anywhere from {span} {unit}, since some items are unlike any labelled one"
    return f"{row['system']}: {shown(row['estimate'])} {unit} ({span}){judged}"
