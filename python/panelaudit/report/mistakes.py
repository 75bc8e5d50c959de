"""Where a judge goes wrong, in plain words: pure functions from rows of `judge_leans` and `judge_errors`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from panelaudit.types import RowView
from panelaudit.wording import percent

_KINDS = {"system": "system", "category": "category", "length": "the length of the output"}


class Mistakes(NamedTuple):
    title: str
    rows: Sequence[RowView]


def clearest_leans(leans: Sequence[RowView], judge: str) -> list[RowView]:
    """For each kind of slice, the one clear lean of the judge that tells the most."""

    def order(row: RowView) -> tuple[bool, bool, float, str]:
        # Of a system, a reader wants to know which way the errors go. Elsewhere the plain rate is simpler.
        shows_direction = row["gold"] is not None or row["measure"] == "offset"
        has_fewer_errors = row["measure"] == "error" and row["z"] < 0
        return (
            shows_direction != (row["slice_kind"] == "system"),
            has_fewer_errors,
            -abs(row["z"]),
            row["slice"],
        )

    clear = sorted((row for row in leans if row["judge"] == judge and row["is_clear"]), key=order)
    firsts = (next((row for row in clear if row["slice_kind"] == kind), None) for kind in _KINDS)
    return [row for row in firsts if row]


def lean_sentence(row: RowView, options: Sequence[str] | None) -> str:
    where, elsewhere = {
        "system": (f"For the system “{row['slice']}”", "for the other systems"),
        "category": (f"In “{row['slice']}”", "in the other categories"),
        "length": (f"On the {row['slice']} third of the outputs", "on the rest"),
    }[row["slice_kind"]]
    judge, own, other = row["judge"], row["value"], row["other_value"]
    if row["measure"] == "offset":
        return f"{where}, {judge} scores {_offset(own)} than people do, against {_offset(other)} {elsewhere}."
    others = [option for option in options or () if option != row["gold"]]
    errs = f"says “{others[0]}” to" if row["gold"] and len(others) == 1 else "is wrong on"
    items = f"the items that people labelled “{row['gold']}”" if row["gold"] else "the items"
    return f"{where}, {judge} {errs} {percent(own)} of {items}, against {percent(other)} {elsewhere}."


def _offset(value: float) -> str:
    return f"{abs(value):.2f} {'lower' if value < 0 else 'higher'}"


def lean_sentences(leans: Sequence[RowView], judge: str, options: Sequence[str] | None) -> Iterator[str]:
    """The judge's clearest leans, and then what was searched in vain."""
    clearest = clearest_leans(leans, judge)
    yield from (lean_sentence(row, options) for row in clearest)
    searched = {row["slice_kind"] for row in leans if row["judge"] == judge}
    searched -= {row["slice_kind"] for row in clearest}
    if kinds := [words for kind, words in _KINDS.items() if kind in searched]:
        yield f"The errors of {judge} show no clear lean by {' or by '.join(kinds)}."


def lists_of(errors: Sequence[RowView], pair: RowView | None) -> list[Mistakes]:
    """A list for each judge. Where the only models are a `pair`, what one mends and breaks stands apart."""
    if pair is None:
        judges = dict.fromkeys(row["judge"] for row in errors)
        return [
            Mistakes(f"What {name} got wrong", [row for row in errors if row["judge"] == name])
            for name in judges
        ]
    better, worse = pair["judge_a"], pair["judge_b"]
    mended = [row for row in errors if better in row["right_judges"]]
    broken = [row for row in errors if worse in row["right_judges"]]
    others = [row for row in errors if row["judge"] == better and not row["right_judges"]]
    lists = (
        Mistakes(f"What {better} mends: only {worse} got these wrong", mended),
        Mistakes(f"What {better} breaks: {worse} got these right", broken),
        Mistakes(f"What else {better} got wrong", others),
    )
    return [each for each in lists if each.rows]
