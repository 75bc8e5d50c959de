"""Two judges side by side, in plain words."""

from panelaudit.types import RowView
from panelaudit.wording import plural

_LOOKS_CLEAR = 2  # A gap of this many standard errors makes a reader ask why it is not called clear.


def sides(row: RowView) -> tuple[str, str]:
    """The two judges of a row of `judge_comparison`, the better one first."""
    better, worse = (
        f"the panel “{row[f'judge_{side}']}”" if row[f"is_panel_{side}"] else row[f"judge_{side}"]
        for side in "ab"
    )
    return better, worse


def pair_sentence(row: RowView) -> str:
    better, worse = sides(row)
    mended, broken = row["n_only_a_right"], row["n_only_b_right"]
    if not (mended or broken):
        return f"Beside {worse}, {better} is right and wrong on the very same items."
    conclusion = "that is more than chance" if row["is_different"] else "that may be chance"
    if not row["is_different"] and mended - broken > _LOOKS_CLEAR * (mended + broken) ** 0.5:
        conclusion = "with items in groups or many judges to compare, even that may be chance"
    if row["is_different"] and mended <= broken:
        conclusion = "it is clearly better all the same, since those that it mends stand for more items"
    return f"Beside {worse}, {better} mends {plural(mended, 'item')} and breaks {broken:,}; {conclusion}."
