"""What the report says first: one answer for a task class, gathered from the verdicts on its panels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from panelaudit.report import advice, comparisons, formats, lone_judge, scorecard
from panelaudit.report.lean import Lean, largest_lean
from panelaudit.report.task import Task
from panelaudit.report.verdicts import (
    SLICE_WORDS,
    Finding,
    Row,
    against_best_member,
    best_member_flaw,
    departure,
    has_grave_doubt,
    is_band,
)
from panelaudit.wording import VERDICTS, listed, outdated_caution, plural, setting, votes_phrase

_MANY_PANELS = 20
_MOST_OF_A_KIND = 3  # lone judges, or judges with several runs
_BEYOND_LABELS = ("too_near", "too_few_questions")
_VERDICT_WORDS = {
    "certify": "trusted",
    "escalate": "to be escalated",
    "inconclusive": VERDICTS["inconclusive"],
}


@dataclass(frozen=True)
class Opening:
    verdict: str  # the best panel's on unanimous answers, or `partly` where only other cases are trusted
    conclusion: str  # the same in a sentence
    findings: Sequence[Finding]
    cautions: Sequence[Finding] = ()  # reasons to doubt all of it
    lean: Lean | None = None  # where it is the largest finding

    @property
    def headline(self) -> str:
        return self.lean.sentence if self.lean else self.conclusion

    @property
    def points(self) -> list[Finding]:
        """What stands under the headline."""
        return [*self.cautions, *[(self.conclusion, "")] * bool(self.lean), *self.findings]


def summarise(task: Task) -> Opening:
    cautions = [*_on_reading(task), *_on_blindness(task)]
    if not task.panels:
        more = "Name one of the models that did, as in --panel solo=NAME. A single judge will do."
        findings = [
            ("No panel has members that all answered these items.", more),
            *_on_judges(task),
            *_on_standing(task),
        ]
        return Opening("not_assessable", "There is no panel to audit.", findings, cautions)
    if not any(row["n_questions"] for row in task.rows("panel_summary")):
        more = "Give a random sample of the questions a gold answer, have it graded, and build again."
        whose = "a whole panel" if task.juries else listed(task.lone_judges.values())
        conclusion = f"Nothing can be trusted yet: no question has a graded answer from {whose}."
        lead = (
            "Agreement alone cannot show that it is right."
            if task.juries
            else "Only labels can check a judge."
        )
        findings = [(lead, more), *_on_repeats(task)]
        return Opening("inconclusive", conclusion, findings, cautions)
    topics = (
        _on_labels,
        _on_work,
        _on_votes,
        _on_cure,
        _on_splits,
        _on_slices,
        _on_lone_judges,
        _on_repeats,
        _on_change,
        _on_judges,
        _on_standing,
        _on_difficulty,
        _on_best_members,
        _on_luck,
    )
    findings = [finding for topic in topics for finding in topic(task)]
    lean = largest_lean(task)
    if lean and not lean.is_large:
        findings.insert(0, (lean.sentence, ""))
    return Opening(*_conclusion(task), findings, cautions, lean if lean and lean.is_large else None)


def _conclusion(task: Task) -> tuple[str, str]:
    if not task.juries:
        return lone_judge.conclusion(task, _lone_panels(task)[0])
    if trusted := _unanimous(task, "certify"):
        but = ", with exceptions" if _of_juries(task, is_taken_out=True) else ""
        kind = "unanimous and nearly unanimous" if any(map(is_band, trusted)) else "unanimous"
        if _is_only_jury(task):
            return "certify", f"The panel’s {kind} answers can be trusted{but}."
        return (
            "certify",
            f"{kind.capitalize()} answers can be trusted from {_share(task, len(trusted))}{but}.",
        )
    if _of_juries(task, verdict="certify"):
        return "partly", "Agreement can be trusted only in some cases."
    if len(_unanimous(task, "escalate")) == len(task.juries):
        return "escalate", "Agreement is not enough: even unanimous answers must be checked."
    return "inconclusive", "Agreement has not been shown to be safe to trust."


def _of_juries(task: Task, **equal: object) -> list[Row]:
    return [row for panel in task.juries for row in task.rows("agreement_verdict", panel, **equal)]


def _lone_panels(task: Task) -> list[str]:
    """The one that accepts the most comes first."""
    n_acceptable = {row["panel"]: row["n_acceptable"] for row in task.rows("acceptance")}
    return sorted(task.lone_judges, key=lambda panel: -n_acceptable.get(panel, 0))


def _is_only_jury(task: Task) -> bool:
    return len(task.juries) == 1 and len(task.panels) == task.facts["n_panels"]


def _unanimous(task: Task, verdict: str) -> list[Row]:
    return [row for panel in task.juries if (row := task.unanimous(panel)) and row["verdict"] == verdict]


def _safer_slices(task: Task) -> list[Row]:
    """Those that are trusted where all the questions with their votes are not."""
    found = []
    for panel in task.juries:
        overall = {row["band"]: row for row in task.votes(panel)}
        rows = task.rows("agreement_verdict", panel)
        found += [row for row in rows if departure(row, overall[row["band"]]) == "certify"]
    return found


def _share(task: Task, number: int) -> str:
    total = len(task.juries)
    shown = " shown" if len(task.panels) < task.facts["n_panels"] else ""
    if number < total:
        return f"{number:,} of the {total:,} panels{shown}"
    return {1: "the panel", 2: "both panels"}.get(total, f"all {total:,} panels") + shown


def _for(task: Task, number: int) -> str:
    """Where there is one panel, there is no need to say which."""
    return "" if _is_only_jury(task) else f" for {_share(task, number)}"


def _error_range(rows: Sequence[Row]) -> str:
    rates = [row["error_rate"] for row in rows]
    return " to ".join(dict.fromkeys(map(formats.percent, (min(rates), max(rates)))))


def _on_reading(task: Task) -> Iterator[Finding]:
    if task.rows("outdated", has_moved_on=True):
        yield (
            "These figures are outdated.",
            "The collection has changed since they were made, as by new labels. Audit or build it again.",
        )
    elif task.rows("outdated"):
        yield (
            "These figures are outdated.",
            f"T{outdated_caution([task.facts['collection']])[1:]}".replace("`", ""),
        )
    for row in task.rows("reading_issues"):
        is_field = row["issue"] == "ignored_field"
        yield "A field was ignored." if is_field else "The answers may be misread.", row["message"]


def _on_blindness(task: Task) -> Iterator[Finding]:
    if task.rows("discipline_audit", rule=3, status="fail"):
        yield "The answers were not blind.", "Members may have echoed each other."


def _on_labels(task: Task) -> Iterator[Finding]:
    inconclusive = (row for row in _unanimous(task, "inconclusive") if row["doubt"] != "misread")
    if doubted := list(filter(has_grave_doubt, inconclusive)):
        lead = f"The labels cannot vouch for the unanimous answers of {_share(task, len(doubted))}."
        yield lead, f"“{doubted[0]['panel']}”: {doubted[0]['reason']}"
    for panel in _lone_panels(task)[:_MOST_OF_A_KIND]:
        if (row := task.unanimous(panel)) and has_grave_doubt(row) and row["doubt"] != "misread":
            yield f"The labels cannot vouch for {task.called(panel)}.", row["reason"]


def _on_cure(task: Task) -> Iterator[Finding]:
    """The cheapest way to accept something, where nothing is certified and labels are left to give."""
    has_unlabelled = any(row["n_unlabelled"] for row in task.rows("acceptance"))
    if task.rows("agreement_verdict", verdict="certify") or not has_unlabelled:
        return
    if row := advice.nearest_certificate(task):
        where = f" {SLICE_WORDS[row['slice_kind']]} “{row['slice']}”" if row["slice"] else ""
        when = f", {'if' if where else 'when'} {votes_phrase(row)}"
        when *= row["n_members"] > 1 or row["confidence_from"] is not None
        yield (
            f"Label {plural(row['labels_needed'], 'more item')}, drawn at random.",
            f"That would probably show whether {task.called(row['panel'])} can be trusted{where}{when}.",
        )
    elif stuck := [
        row
        for row in map(task.unanimous, task.juries or task.panels)
        if row and row["doubt"] in _BEYOND_LABELS
    ]:
        yield (
            f"Labelling what is left may not settle it{_for(task, len(stuck)) if task.juries else ''}.",
            "Improve the judges, or allow more error.",
        )


def _on_work(task: Task) -> Iterator[Finding]:
    if work := advice.best_workload(task):
        yield work


def _on_votes(task: Task) -> Iterator[Finding]:
    rows = [row for panel in task.juries if (row := task.unanimous(panel)) and row["error_rate"] is not None]
    if not rows:
        return
    rest = f"Your limit is {setting(task.allowed_error)} (--max-error)."
    if len(rows) == 1 and rows[0]["verdict"] == "escalate":
        rest = f"It is at least {formats.percent(rows[0]['error_low'])}. {rest}"
    elif len(rows) == 1:
        rest = f"It could be as much as {formats.percent(rows[0]['error_bound'])}. {rest}"
    if unsettled := _unanimous(task, "inconclusive"):
        rest += f" The verdict is {VERDICTS['inconclusive']}{_for(task, len(unsettled))}."
    who = "all or nearly all" if any(map(is_band, rows)) else "all"
    whose = f" of {_share(task, len(rows))}" * (len(rows) < len(task.juries))
    yield f"When {who} members{whose} agree, they are wrong {_error_range(rows)} of the time.", rest


def _on_splits(task: Task) -> Iterator[Finding]:
    split = [row for row in _of_juries(task, slice_kind="all") if row["votes"] < row["n_members"]]
    trusted, escalated, unsettled = (
        [row for row in split if row["verdict"] == verdict]
        for verdict in ("certify", "escalate", "inconclusive")
    )
    rated = [row for row in escalated if row["error_rate"] is not None]
    wrong = f"wrong {_error_range(rated)} of the time" if rated else "wrong too often"

    def for_panels(rows: Sequence[Row]) -> str:
        return _for(task, len({row["panel"] for row in rows}))

    if trusted:
        yield f"Some answers short of unanimous can be trusted{for_panels(trusted)}.", ""
    elif escalated and unsettled:
        rest = f"The verdict on others is not yet known{for_panels(unsettled)}."
        yield "Some split votes must be escalated:", f"their answer is {wrong}. {rest}"
    elif escalated:
        but = ", but for some safer cases" * any(
            row["votes"] < row["n_members"] for row in _safer_slices(task)
        )
        yield f"Escalate when members disagree{but}.", f"The panel’s answer is then {wrong}."
    elif unsettled:
        yield "Whether a split vote can be trusted is not yet known.", ""


def _on_slices(task: Task) -> Iterator[Finding]:
    """Names the first case of each sort. The lines on each panel have them all."""
    taken_out = _of_juries(task, is_taken_out=True)
    for rows, lead, fate in (
        (_safer_slices(task), "Some cases are safer.", "can be trusted"),
        (taken_out, "Trust has exceptions.", "must be escalated"),
    ):
        if not rows:
            continue
        first = max((row for row in rows if row["panel"] == rows[0]["panel"]), key=lambda row: row["votes"])
        alike = [
            row for row in rows if all(row[key] == first[key] for key in ("panel", "votes", "slice_kind"))
        ]
        where = SLICE_WORDS[first["slice_kind"]] + " " + listed([f"“{row['slice']}”" for row in alike])
        more = " The panels’ verdicts have more." if len(alike) < len(rows) else ""
        yield lead, f"When {votes_phrase(first)}, the panel “{first['panel']}” {fate} {where}.{more}"


def _on_lone_judges(task: Task) -> Iterator[Finding]:
    """Where there are other panels too, a lone judge's errors are left to the report's own section."""
    for panel in _lone_panels(task)[:_MOST_OF_A_KIND]:
        yield from lone_judge.on_acceptance(task, panel)
        if len(task.panels) == 1:
            yield from lone_judge.on_errors(task, panel)


def _on_repeats(task: Task) -> Iterator[Finding]:
    findings = comparisons.repeat_findings(task.rows("panel_independence"), task.rows("consensus_error"))
    yield from islice(findings, _MOST_OF_A_KIND)


def _on_change(task: Task) -> Iterator[Finding]:
    lone = task.lone_judges
    changes = [
        (f"The surest verdicts of {lone[panel]}" if panel in lone else f"Unanimous answers of “{panel}”")
        + f" were {_VERDICT_WORDS[before['verdict']]}"
        f" on {before['collected_at']}, and are {_VERDICT_WORDS[now['verdict']]} here."
        for panel in task.panels
        for before, now in pairwise(row for row in task.rows("trend", panel) if row["verdict"])
        if now["collection"] == task.facts["collection"] and now["verdict"] != before["verdict"]
    ]
    if changes:
        whose = "" if lone else f" for {_share(task, len(changes))}"
        yield f"The verdict has changed{whose}.", changes[0]


def _on_judges(task: Task) -> Iterator[Finding]:
    judges = [row for row in task.judges if not row["is_panel"]]
    if judges and not task.cut("judge_quality") and all(row["beats_constant"] is False for row in judges):
        answer, accuracy = judges[0]["constant_answer"], formats.percent(judges[0]["constant_accuracy"])
        who = "No judge does" if len(judges) > 1 else f"{judges[0]['judge']} does no"
        yield f"{who} better than always answering “{answer}”,", f"which is right on {accuracy}."
    if leaning := scorecard.leaning_judges(task.rows("position_bias")):
        names = listed((row["model"] for row in leaning), 3)
        yield f"The order of a pair sways {names}.", "Show every pair both ways."


def _on_standing(task: Task) -> Iterator[Finding]:
    if task.standing:
        yield task.standing.finding


def _on_difficulty(task: Task) -> Iterator[Finding]:
    statuses = Counter(row["status"] for row in task.rows("discipline_audit", rule=4))
    if statuses["fail"]:
        is_trusted = task.rows("agreement_verdict", verdict="certify")
        again = " Audit again if your questions get harder." if is_trusted else ""
        yield (
            "Agreement does not make every question safe.",
            "At some level of difficulty, an answer that two members share is wrong too often"
            f"{_for(task, statuses['fail'])}.{again}",
        )
    elif statuses["unknown"]:
        yield (
            f"Whether agreement holds on hard questions is not yet known{_for(task, statuses['unknown'])}.",
            "",
        )
    elif statuses["pass"] == len(task.juries) > 0:
        yield "Agreement holds at every level of difficulty,", "the hardest included."


def _unfit_best_members(task: Task) -> list[Row]:
    """The rows of `panel_summary` whose best member the opening warns against. It names the first."""
    rows = [row for row in task.rows("panel_summary") if row["n_members"] > 1]
    outcomes = Counter(map(against_best_member, rows))
    is_tempting = set(outcomes) - {None} and outcomes["better"] <= outcomes["worse"]
    return [row for row in rows if is_tempting and best_member_flaw(row)]


def _on_best_members(task: Task) -> Iterator[Finding]:
    outcomes = Counter(against_best_member(row) for row in task.rows("panel_summary"))
    if set(outcomes) == {None}:
        return
    better, worse = outcomes["better"], outcomes["worse"]
    # Which answer wins a tie is arbitrary, and can decide this comparison.
    has_ties = not task.facts["scale"] and any(
        row["n_questions"]
        for summary in task.rows("panel_summary")
        if against_best_member(summary) == "worse"
        for row in task.rows("agreement_verdict", summary["panel"], votes_from=1)
    )
    ties = " That counts tied votes, which are drawn by lot." * has_ties
    if flawed := _unfit_best_members(task):
        model, flaw = flawed[0]["best_member"], best_member_flaw(flawed[0])
        yield f"The best member is no judge to use alone{_for(task, len(flawed))}:", f"{model} {flaw}."
    elif better > worse:
        alone = f" For {_share(task, worse)} that model alone does better.{ties}" if worse else ""
        yield f"The majority beats the best member{_for(task, better)}.", alone.strip()
    elif worse:
        together = f" For {_share(task, better)} the majority does better." if better else ""
        yield f"The best member alone beats the majority{_for(task, worse)}.", (ties + together).strip()
    else:
        yield "The majority does not clearly beat the best member.", "One model may do as well."


def _on_luck(task: Task) -> Iterator[Finding]:
    if task.facts["n_panels"] >= _MANY_PANELS and _unanimous(task, "certify"):
        yield "Among this many panels, some pass by luck.", "Confirm the one you pick on fresh questions."
