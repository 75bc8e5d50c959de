"""What `import` prints: the account of each model's rows, and its score beside the tool's."""

from collections import Counter

from panelaudit.auditing.readings import shown_readings
from panelaudit.cli.terminal import console, table
from panelaudit.importers.tally import ModelTally, Tally
from panelaudit.wording import percent, plural, printable

_UNGRADED = {
    "unlabelled": "unlabelled",
    "error": "failed",
    "unparsed": "unreadable",
    "unresolved": "unresolved",
}
_MAX_NOTES = 30


def show_import(tally: Tally, *, is_brief: bool = False) -> None:
    """If `is_brief`, the account of each model's rows is shown only where it has something to tell."""
    out = console()

    def say(text: str, style: str = "") -> None:
        for line in text.split("\n"):
            out.print(printable(line), style=style, soft_wrap=True)

    say("Read " + ", ".join(f"{plural(n, 'file')} ({tool})" for tool, n in tally.files.items()) + ".")
    # In a log or a pipe, a row stays one line.
    out.width = out.width if out.is_terminal else 1000
    for headers, rows, remarks in shown_readings(tally):
        grid = table(headers, rows)
        grid.collapse_padding = False
        out.print("", grid, sep="\n")
        for remark in remarks:
            say(remark)
    columns = {
        "model": list(tally.models),
        "read": [f"{each.n_read:,}" for each in tally.models.values()],
        "kept": [f"{each.n_kept:,}" for each in tally.models.values()],
        "left out": [_reasons(each.left_out) for each in tally.models.values()],
        "our score": [_our_score(each) for each in tally.models.values()],
        "tool's score": [_tools_score(each) for each in tally.models.values()],
        "kept, not graded": [_ungraded(each) for each in tally.models.values()],
        "disputed": [
            f"{each.n_contradicted:,}" * bool(each.n_contradicted) for each in tally.models.values()
        ],
    }
    columns["left out"] = [cell or "0" for cell in columns["left out"]]
    shown = {header: cells for header, cells in columns.items() if any(cells)}
    if tally.models and not (is_brief and all(map(_is_plain, tally.models.values()))):
        right = [at for at, header in enumerate(shown) if header in ("read", "kept", "disputed")]
        grid = table(list(shown), zip(*shown.values(), strict=True), right=right)
        grid.collapse_padding = False
        out.print("", grid, "", sep="\n")
    if n := sum(each.n_contradicted for each in tally.models.values()):
        say(f"Disputed: the string rules contradict {plural(n, 'logged grade')}. The logged grades stand.")
        for example in tally.contradictions:
            say(f"  {example}")
    for kind, style, notes in (("Note", "", tally.notes), ("Warning", "yellow", tally.warnings)):
        for text in tally.worded(notes)[:_MAX_NOTES]:
            say(f"{kind}: {text}", style)
        if len(notes) > _MAX_NOTES:
            say(f"{kind}: and {len(notes) - _MAX_NOTES:,} more", style)


def _is_plain(model: ModelTally) -> bool:
    n_troubled = sum(model.grades[grade] for grade in _UNGRADED if grade != "unlabelled")
    return not (model.left_out or n_troubled or model.n_contradicted) and model.reported_score is None


def _reasons(counts: Counter[str]) -> str:
    return ", ".join(f"{n:,} ({reason})" for reason, n in counts.items())


def _ungraded(model: ModelTally) -> str:
    return ", ".join(f"{n:,} {words}" for grade, words in _UNGRADED.items() if (n := model.grades[grade]))


def _our_score(model: ModelTally) -> str:
    n_correct = model.grades["correct"]
    return (
        f"{n_correct:,}/{model.n_graded:,} = {percent(n_correct / model.n_graded)}"
        if model.n_graded
        else "none"
    )


def _tools_score(model: ModelTally) -> str:
    score = model.reported_score
    if score is None:
        return ""
    shown = percent(score) if 0 <= score <= 1 and not model.score_surplus else f"mean {score:.4g}"
    return f"{shown} of {model.n_reported:,}{', differs' * model.differs_from_tool}"
