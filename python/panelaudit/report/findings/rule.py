"""The rule by which a panel's items are accepted, in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from panelaudit.report.findings.finding import in_words
from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.wording import listed

_SLICES = {"answer": "it is", "category": "the category is", "system": "the system is"}


def rule_sentences(task: Task, panel: str, most_named: int | None = None) -> Iterator[str]:
    """Yields a sentence for each run of neighbouring bands that are accepted on the same terms."""
    bands = [row for row in task.votes(panel) if row["votes"] >= min(2, row["n_members"])]
    n_said = 0
    for terms, run in groupby(bands, lambda band: _terms(task, band, most_named)):
        if terms is None:
            continue
        joined, (wanted, unwanted) = list(run), terms
        is_every_verdict = len(joined) == len(bands) and joined[0]["n_members"] == 1
        conditions = " and ".join(filter(None, ("" if is_every_verdict else when(task, joined), wanted)))
        # To accept is to take the verdict, and a reader may think that it means to pass the item.
        verdict = "the verdict" if task.is_judging else "the answer"
        whichever = ", whichever it is," * (task.is_judging and _SLICES["answer"] not in wanted + unwanted)
        what = (
            f"{verdict}{whichever} when {conditions}"
            if conditions
            else f"each verdict of {task.called(panel)}"
        )
        yield f"{'Also accept' if n_said else 'Accept'} {what}{f', unless {unwanted}' * bool(unwanted)}."
        n_said += 1


def open_slices(task: Task, panel: str) -> Iterator[str]:
    """Names the slices that are accepted with their band, though their own labels have not settled them."""
    for band in task.votes(panel):
        rows = task.rows("agreement_verdict", panel, band=band["band"], is_accepted=True)
        if names := [_named(row) for row in rows if row["slice"] and row["verdict"] != "certify"]:
            yield (
                f"When {when(task, [band])}, that includes {listed(names, 40)}. The labels do not settle"
                " these one by one. They show no sign of trouble there, and the bound holds for all the"
                " accepted items together."
            )


def _named(row: RowView) -> str:
    return f"the {'verdict' if row['slice_kind'] == 'answer' else row['slice_kind']} “{row['slice']}”"


def _terms(task: Task, band: RowView, most_named: int | None) -> tuple[str, str] | None:
    """What an accepted item of the band must be, and must not be. None means that none is accepted."""
    accepted, sent = (
        task.rows("agreement_verdict", band["panel"], band=band["band"], exception=way)
        for way in ("accept", "send")
    )
    if not (band["is_accepted"] or accepted):
        return None
    # Where only certain answers are accepted, there is no need to name the other answers.
    kinds = {row["slice_kind"] for row in accepted}
    sent = [row for row in sent if kinds != {row["slice_kind"]}]
    wanted = _any_of(accepted, most_named)
    return f"either {wanted}" if len(kinds) > 1 else wanted, _any_of(sent, most_named)


def _any_of(slices: Sequence[RowView], most_named: int | None) -> str:
    parts = []
    for kind, words in _SLICES.items():
        if names := [f"“{row['slice']}”" for row in slices if row["slice_kind"] == kind]:
            if n_more := len(names) - len(names[:most_named]):
                names[most_named:] = [f"one of {n_more:,} more that the report lists"]
            parts.append(f"{words} {' or '.join(names)}")
    return ", or ".join(parts)


def when(task: Task, bands: Sequence[RowView]) -> str:
    """Says when an item lies in one of these neighbouring bands, which are given from the surest down."""
    first, last = bands[0], bands[-1]
    size, fewest, most = first["n_members"], last["votes_from"], first["votes_to"]
    if size == 1:
        return _confidence(task.called(first["panel"]), bands)
    members = f"{in_words(size)} {'runs' if task.runs_of(first['panel']) else task.noun + 's'}"
    if fewest == size:
        return f"both {members.split()[1]} agree" if size == 2 else f"all {members} agree"
    if most == 1:
        return "no verdict leads the vote"
    votes = f"at least {fewest}" if most == size else " to ".join(map(str, sorted({fewest, most})))
    return f"{votes} of the {members} agree"


def _confidence(judge: str, bands: Sequence[RowView]) -> str:
    stated = [row for row in bands if row["confidence_from"] is not None]
    if not stated:
        return f"{judge} gives a verdict" if bands[0]["band"] == 1 else f"{judge} states no confidence"
    low, high = stated[-1]["confidence_from"], stated[0]["confidence_to"]
    span = (
        f"{low:g} or more"
        if bands[0]["band"] == 1
        else " to ".join(f"{end:g}" for end in sorted({low, high}))
    )
    return f"the confidence of {judge} is {span}{', or is not stated' * (len(stated) < len(bands))}"
