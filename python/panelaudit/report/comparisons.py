"""Which judge is the better one, and what asking again is worth, in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from panelaudit.report.verdicts import Finding, Row
from panelaudit.wording import listed, percent, plural

_MOST_NAMED = 4


@dataclass(frozen=True)
class Standing:
    finding: Finding
    closest: Row  # the leading model's row of `judge_comparison` with its nearest rival


def sides(row: Row) -> tuple[str, str]:
    """The two judges of a row of `judge_comparison`, the better one first."""
    better, worse = (
        f"the panel “{row[f'judge_{side}']}”" if row[f"is_panel_{side}"] else row[f"judge_{side}"]
        for side in "ab"
    )
    return better, worse


def pair_sentence(row: Row) -> str:
    better, worse = sides(row)
    mended, broken = row["n_only_a_right"], row["n_only_b_right"]
    if not (mended or broken):
        return f"Beside {worse}, {better} is right and wrong on the very same items."
    conclusion = "that is more than chance" if row["is_different"] else "that may be chance"
    if row["is_different"] and mended <= broken:
        conclusion = "it is clearly better all the same, since those that it mends stand for more items"
    return f"Beside {worse}, {better} mends {plural(mended, 'item')} and breaks {broken:,}; {conclusion}."


def standing(
    comparisons: Sequence[Row],
    judges: Sequence[Row],
    panels: Sequence[Row],
    n_models: int,
    is_cut: bool = False,
) -> Standing | None:
    """From rows of `judge_comparison`, `judge_quality` and `panel_independence`.

    If the first `is_cut`, it holds the closest pairs. The runs of one judge have no best.
    """
    if any(row["runs_of"] and row["n_members"] == n_models for row in panels):
        return None
    rows = [
        row
        for row in comparisons
        if row["leading_model"] in (row["judge_a"], row["judge_b"])
        and not (row["is_panel_a"] or row["is_panel_b"])
    ]
    if not rows:
        return None
    leader, noun = rows[0]["leading_model"], "judge" if judges else "model"

    def lead(row: Row) -> float:
        return float(row["difference"] if row["judge_a"] == leader else -row["difference"])

    rows.sort(
        key=lambda row: (row["is_different"] and lead(row) > 0, lead(row), row["judge_a"], row["judge_b"])
    )
    unbeaten = [row for row in rows if not row["is_different"] or lead(row) < 0]
    leaders = [leader, *(row["judge_b" if row["judge_a"] == leader else "judge_a"] for row in unbeaten)]
    evidence = " ".join(filter(None, (pair_sentence(rows[0]), _flaw(leader, judges))))
    if ahead := [row for row in unbeaten if row["is_different"]]:
        rest = f"{leader} follows the labels best, but {ahead[0]['judge_a']} is right more often."
        return Standing((f"No {noun} is clearly the best.", f"{rest} {pair_sentence(ahead[0])}"), ahead[0])
    if unbeaten:
        return Standing((f"{listed(leaders, _MOST_NAMED)} can’t be told apart.", evidence), rows[0])
    others = "" if is_cut or len(rows) + 1 >= n_models else " of those that share labelled items"
    return Standing((f"The best {noun}{others} is {leader}.", evidence), rows[0])


def _flaw(model: str, judges: Sequence[Row]) -> str:
    for row in judges:
        if row["judge"] == model and not row["is_panel"]:
            if row["hardly_varies"]:
                return f"{model} is still no judge to rely on: it nearly always gives one answer."
            if not row["beats_constant"]:
                return f"{model} is still no judge to rely on: a constant answer is right as often."
    return ""


def repeat_findings(panels: Sequence[Row], consensus: Sequence[Row]) -> Iterator[Finding]:
    """From rows of `panel_independence` and `consensus_error`, for the panels that are one judge's runs."""
    agreements = {row["panel"]: row for row in consensus if row["n_unanimous"]}
    for row in panels:
        if not (row["runs_of"] and row["n_answered"]):
            continue
        changes = "never changes its mind"
        if row["n_split"]:
            items, share = plural(row["n_answered"], "item"), percent(row["n_split"] / row["n_answered"])
            changes = f"changes its mind on {row['n_split']:,} of {items} ({share})"
        rest = [_worth_of_runs(row)]
        if agreed := agreements.get(row["panel"]):
            items = plural(agreed["n_unanimous"], "labelled item")
            rest.append(
                f"They all agree on {items}, and are wrong on {agreed['n_unanimous_wrong']:,} of those."
            )
        yield f"In {row['n_members']:,} runs, {row['runs_of']} {changes}.", " ".join(rest)


def _worth_of_runs(row: Row) -> str:
    votes = row["effective_votes"] if row["n_split"] else 1
    if votes is None:
        return "What the runs are worth will show once the labels reveal some of their errors."
    return f"The {row['n_members']:,} runs count as {votes:.1f} independent votes."
