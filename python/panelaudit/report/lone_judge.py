"""What the opening says of a panel of one: which of its judge's verdicts to accept, and where it errs."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from panelaudit.report import mistakes, scorecard
from panelaudit.report.task import Task
from panelaudit.report.verdicts import Finding, Row
from panelaudit.wording import listed, percent, plural, setting, votes_phrase

_SLICES = {"answer": "it says", "category": "the category is", "system": "the system is"}
_MOST_NAMED = 3


def conclusion(task: Task, panel: str) -> tuple[str, str]:
    """The verdict as an `Opening` has it, and the same in a sentence."""
    judge, work = task.called(panel), task.row("acceptance", panel)
    answered = [row for row in task.votes(panel) if row["votes"]]
    if work and work["n_acceptable"]:
        is_whole = all(row["verdict"] == "certify" for row in answered)
        if is_whole and not task.rows("agreement_verdict", panel, is_taken_out=True):
            return "certify", f"The verdicts of {judge} can be accepted."
        return "partly", f"Some verdicts of {judge} can be accepted."
    surest = task.unanimous(panel)
    if surest and surest["verdict"] == "escalate":
        return "escalate", f"Do not rely on {judge} alone: it is wrong too often."
    return "inconclusive", f"The verdicts of {judge} have not been shown to be safe to accept."


def on_acceptance(task: Task, panel: str) -> Iterator[Finding]:
    judge, summary = task.called(panel), task.row("panel_summary", panel)
    if rules := list(_rules(task, panel)):
        yield f"Accept the verdict of {judge}{'; and'.join(rules)}.", ""
    if summary and summary["majority_accuracy"] is not None:
        rate, least, most = (percent(1 - summary[f"majority_accuracy{end}"]) for end in ("", "_high", "_low"))
        limit = f"Your limit for accepted items is {setting(task.allowed_error)} (--max-error)."
        parts = list(_by_band(task.votes(panel))) or _by_answer(task, judge)
        yield (
            f"Over all the items, {judge} is wrong {rate} of the time ({least} to {most}).",
            " ".join([*parts, limit]),
        )


def on_errors(task: Task, panel: str) -> Iterator[Finding]:
    judge, facts = task.called(panel), task.facts
    for row in task.judges:
        if (row["judge"], row["is_panel"]) == (judge, False):
            first, *rest = scorecard.catch_sentences(row, task.rows("class_errors"), facts["tolerance"])
            yield first, " ".join(rest)
    if leans := mistakes.clearest_leans(task.rows("judge_leans"), judge):
        yield "Its errors lean.", " ".join(mistakes.lean_sentence(row, facts["options"]) for row in leans)
    if n_errors := task.n_errors(judge):
        yield (
            f"To improve its prompt, read the {plural(n_errors, 'item')} that it got wrong.",
            "They are in the report, and in the table judge_errors.",
        )


def _by_band(bands: Sequence[Row]) -> Iterator[str]:
    rated = [row for row in bands if row["votes"] and row["error_rate"] is not None]
    if len(rated) > 1:
        first, last = rated[0], rated[-1]
        yield (
            f"It is wrong {percent(first['error_rate'])} of the time when {_when([first])},"
            f" and {percent(last['error_rate'])} when {_when([last])}."
        )


def _by_answer(task: Task, judge: str) -> Iterator[str]:
    said = [
        row for row in task.rows("class_errors", judge=judge, is_panel=False) if row["precision"] is not None
    ]
    if task.judges and 1 < len(said) <= _MOST_NAMED:
        said.sort(key=lambda row: -row["precision"])
        rates = (f"{percent(1 - row['precision'])} of its “{row['gold']}” verdicts" for row in said)
        yield f"It is wrong on {listed(rates)}."


def _rules(task: Task, panel: str) -> Iterator[str]:
    """The conditions under which a verdict is accepted. Neighbouring bands with the same ones are joined."""
    bands = [row for row in task.votes(panel) if row["votes"]]
    for conditions, run in groupby(bands, lambda band: _conditions(task, band)):
        if conditions is not None:
            joined, (wanted, unwanted) = list(run), conditions
            when = " and ".join(filter(None, ("" if len(joined) == len(bands) else _when(joined), wanted)))
            if rule := ",".join(filter(None, (when and f" when {when}", unwanted and f" unless {unwanted}"))):
                yield rule


def _conditions(task: Task, band: Row) -> tuple[str, str] | None:
    """What an accepted item of the band must be, and must not be. None where none is accepted."""
    slices = [row for row in task.rows("agreement_verdict", band["panel"], band=band["band"]) if row["slice"]]
    taken_out = [row for row in slices if row["is_taken_out"]]
    if band["verdict"] == "certify":
        return "", _any_of(taken_out)
    certified = [row for row in slices if row["verdict"] == "certify" and not row["is_taken_out"]]
    if not certified:
        return None
    # Where only some answers are accepted, there is no need to name the others.
    kinds = {row["slice_kind"] for row in certified}
    return _any_of(certified), _any_of([row for row in taken_out if kinds != {row["slice_kind"]}])


def _any_of(slices: Sequence[Row]) -> str:
    parts = []
    for kind, words in _SLICES.items():
        if names := [f"“{row['slice']}”" for row in slices if row["slice_kind"] == kind]:
            more = [f"one of {len(names) - _MOST_NAMED:,} more"] * (len(names) > _MOST_NAMED)
            parts.append(f"{words} {' or '.join([*names[:_MOST_NAMED], *more])}")
    return " or ".join(parts)


def _when(bands: Sequence[Row]) -> str:
    """For neighbouring bands, the surest first."""
    stated = [row for row in bands if row["confidence_from"] is not None]
    whole = {**bands[0], "confidence_from": stated[-1]["confidence_from"]} if stated else bands[0]
    phrase = votes_phrase(whole).replace("the judge’s", "its").replace("the judge", "it")
    return phrase + " or not stated" * (0 < len(stated) < len(bands))
