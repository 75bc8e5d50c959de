"""How the systems of a sheet of battles rank, and where the judges' own order is off."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil, floor
from statistics import median

from panelaudit.report.findings.finding import Finding, in_words, share
from panelaudit.report.systems import MIN_WORTH, judges_say
from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.wording import listed, plural

_MOST_LISTED = 10
_MOST_NAMED = 5
_WHY_UNRATED = {
    "too_few_labels": "too few labelled battles",
    "uneven_labels": "the labels favour some systems’ battles",
    "unseen": "battles unlike any labelled one",
    "one_sided": "only wins or only losses against those that have one",
}
_SIDES = {"first": ("first", "second"), "longer": ("longer", "shorter")}


def on_board(task: Task) -> Iterator[Finding]:
    if not (rows := task.board):
        return
    says = judges_say(len(task.members(rows[0]["panel"])))
    rated = [row for row in rows if row["rating"] is not None]
    yield _ranking(task, rated, says) if rated else _judges_alone(task, says)
    yield from _apart(rows)
    if rated:
        yield from (*_unrated(rows), *_biases(task, rated), *_worth(rated))


def rating_line(row: RowView, says: str | None = None) -> str:
    """Words one system's rating. Without `says` it omits the judges' own, which a labeller must not see."""
    judged = f"; {says} {row['judged_rating']:,.0f}" if says and row["judged_rating"] is not None else ""
    return f"{row['system']}: {row['rating']:,.0f} ({rating_range(row)}), {places(row)}{judged}"


def rating_range(row: RowView) -> str:
    return f"{floor(row['rating_low']):,} to {ceil(row['rating_high']):,}"


def places(row: RowView) -> str:
    low, high = row["rank_low"], row["rank_high"]
    return f"place {low}" if low == high else f"place {low} to {high}"


def why_unrated(row: RowView) -> str:
    return _WHY_UNRATED[row["doubt"]]


def _ranking(task: Task, rated: Sequence[RowView], says: str) -> Finding:
    league = rated[0]["league"]
    own = [row for row in rated if row["league"] == league]
    best = [row["system"] for row in own if row["rank_low"] == 1]
    among = " of those with a rating" * (len(own) < len(task.board))
    if any(row["league"] != league for row in task.board):
        among = f" of the {len(own):,} that can be compared here"
    if len(best) == 1:
        code, text = "best_system", f"The best system{among} is {best[0]}."
    elif len(best) == len(own):
        code, text = "tied_systems", f"No system{among} is clearly ahead of another."
    else:
        code = "tied_systems"
        text = f"No system{among} is clearly the best. {listed(best, _MOST_NAMED)} could each be."
    settled = [row["system"] for row in own if row["rank_low"] == row["rank_high"]]
    details = [
        _settled(settled, len(own)),
        "Each line has the rating that people would give, and the range and the places that it very likely"
        " lies in. A lead of 100 points wins 64% of the battles.",
        *(rating_line(row, says) for row in own[:_MOST_LISTED]),
        *_rest(task, min(len(own), _MOST_LISTED)),
    ]
    return Finding(code, text, details, {"best_systems": best, "settled": settled}, is_decision=True)


def _settled(names: Sequence[str], n_rated: int) -> str:
    if len(names) == n_rated:
        return "Every place is settled."
    if not names:
        return "No single place is settled, so quote the ranges."
    whose = listed(names, _MOST_NAMED)
    return (
        f"Only the place of {whose} is settled." if len(names) == 1 else f"The places of {whose} are settled."
    )


def _judges_alone(task: Task, says: str) -> Finding:
    rows = [row for row in task.board if row["league"] == 1 and row["judged_rating"] is not None]
    if not any(row["n_labelled"] for row in task.board):
        code, why = (
            "unchecked_board",
            "No label has checked this order, and judges often favour some systems.",
        )
    elif any(row["doubt"] == "uneven_labels" for row in task.board):
        code = "uneven_labels"
        why = (
            "The labels cannot check this order, because some systems’ battles were labelled far more often"
            " than others’. Label battles at random."
        )
    else:
        cause = Counter(map(why_unrated, task.board)).most_common(1)[0][0]
        code, why = "unchecked_board", f"The labels cannot check this order yet: the systems have {cause}."
    text = (
        f"{says.capitalize()} that {rows[0]['system']} leads, but do not rely on that yet."
        if rows
        else "The judges’ verdicts are too few to rank the systems."
    )
    details = [f"{row['system']}: {row['judged_rating']:,.0f}" for row in rows[:_MOST_LISTED]]
    details = [why, *details, *_rest(task, len(details))] if rows else []
    return Finding(code, text, details, {"order": [row["system"] for row in rows]}, is_decision=True)


def _rest(task: Task, n_listed: int) -> Iterator[str]:
    if cut := task.cut("leaderboard", task.leading_panel):
        yield f"The table leaderboard has all {cut['n_total']:,} systems."
    elif len(task.board) > n_listed:
        yield f"The report lists all {len(task.board):,} systems."


def _apart(rows: Sequence[RowView]) -> Iterator[Finding]:
    if (n_leagues := len({row["league"] for row in rows})) > 1:
        others = [row["system"] for row in rows if row["league"] > 1]
        text = f"No chain of battles connects {listed(others, _MOST_NAMED)} with {rows[0]['system']}."
        detail = (
            f"The report has {in_words(n_leagues)} boards, whose ratings cannot be compared with each other."
        )
        yield Finding("never_met", text, [detail], {"n_leagues": n_leagues})


def _unrated(rows: Sequence[RowView]) -> Iterator[Finding]:
    if unrated := [row for row in rows if row["doubt"]]:
        details = [
            f"{listed((row['system'] for row in unrated if row['doubt'] == doubt), _MOST_NAMED)}: {why}."
            for doubt, why in _WHY_UNRATED.items()
            if any(row["doubt"] == doubt for row in unrated)
        ]
        has = "has" if len(unrated) == 1 else "have"
        text = (
            f"{plural(len(unrated), 'system')} {has} no rating, and could be better or worse than any other."
        )
        yield Finding("unrated_systems", text, details, {row["system"]: row["doubt"] for row in unrated})


def _biases(task: Task, rated: Sequence[RowView]) -> Iterator[Finding]:
    by_gap = sorted(rated, key=lambda row: -abs((row["judged_rating"] or 0) - row["rating"]))
    found = {
        bias: [row["system"] for row in by_gap if row["judged_bias"] == bias]
        for bias in ("overrated", "underrated")
    }
    is_alone = rated[0]["panel"] in task.lone_judges
    parts = [
        f"{bias.removesuffix('d')}{'s' * is_alone} {listed(names, _MOST_NAMED)}"
        for bias, names in found.items()
        if names
    ]
    if parts:
        text = f"The {'judge' if is_alone else 'judges'} clearly {', and '.join(parts)}."
        yield Finding("judges_are_off", text, (), found)


def _worth(rated: Sequence[RowView]) -> Iterator[Finding]:
    worths = [
        row["label_worth"] for row in rated if row["label_worth"] and row["n_labelled"] < row["n_battles"]
    ]
    if worths and (worth := median(worths)) < MIN_WORTH:
        text = "The judges add next to nothing here: the labels alone would pin the ratings down as well."
        yield Finding("judges_add_nothing", text, (), {"label_worth": worth})
    elif worths:
        text = f"Beside these judges, a label is worth about {worth:.1f} labels alone."
        yield Finding("label_worth", text, (), {"label_worth": worth}, is_main=False)


def pair_leans(task: Task) -> Iterator[Finding]:
    """Names the judges that favour a slot or a length. The pairs' systems need not be named for that."""
    rows = sorted(task.rows("pair_leans", is_leaning=True), key=lambda row: -abs(row["lean"]))
    for row in rows[:_MOST_NAMED]:
        side, rate = _SIDES[row["side"]][row["lean"] < 0], "pick_rate" if row["lean"] > 0 else "other_rate"
        text = (
            f"{row['model']} picks the {side} output in {share(row[rate])} of the labelled pairs, and people"
            f" in {share(row[f'peoples_{rate}'])}."
        )
        advice = ["Have it judge every pair in both orders."] * (row["side"] == "first")
        yield Finding(f"prefers_{side}", text, advice, {"judge": row["model"], "rate": row[rate]})
