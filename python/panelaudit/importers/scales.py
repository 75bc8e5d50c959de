"""Checks that one `--pass-at` can mean the same for every model's scores and for the golds."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from math import inf

from panelaudit.errors import DataError
from panelaudit.importers.scratch import Scratch
from panelaudit.importers.tally import Tally
from panelaudit.rules.labels import score_in

_MANY_SCORES = 20  # enough to expect the top of a scale among them


@dataclass
class _Range:
    lowest: float = inf
    highest: float = -inf
    n: int = 0

    def add(self, score: float, n: int) -> None:
        self.lowest, self.highest, self.n = min(self.lowest, score), max(self.highest, score), self.n + n


def check_scales(
    database: Scratch, task_class: str, pass_at: float, golds: Collection[str], tally: Tally
) -> None:
    ranges: dict[str, _Range] = defaultdict(_Range)
    tops: dict[str, str] = {}
    said = database.rows(
        "select name, left(text, 100), sum(n) from said join models using (model)"
        " where task_class = ? and text is not null group by 1, 2 order by 1, 2",
        [task_class],
    )
    for model, text, n in said:
        if (score := score_in(text)) is not None:
            ranges[model].add(score, n)
            if top := re.search(r"/\s*(\d+)", text):
                tops.setdefault(top[1], f"{text} from {model}")
    gold_scores = {score for score in map(score_in, golds) if score is not None}
    if gold_scores == {1} and pass_at > 1:
        tally.warn("a gold of 1 is read as a pass; if it is the lowest score, write fail in its place")
    for score in gold_scores if gold_scores - {0, 1} else ():
        ranges["the gold"].add(score, 1)
    if len(tops) > 1:
        raise DataError(f"--pass-at needs one scale, but there are {' and '.join(list(tops.values())[:2])}")
    _check_ranges(ranges, pass_at, tally)


def _check_ranges(ranges: dict[str, _Range], pass_at: float, tally: Tally) -> None:
    highest = max((each.highest for each in ranges.values()), default=0)
    for name, each in ranges.items():
        scores = f"the scores of {name} run from {each.lowest:g} to {each.highest:g}"
        if each.lowest < 1 and 0 < each.highest <= 1 < pass_at:
            raise DataError(
                f"{scores}, so none would reach --pass-at {pass_at:g}; "
                "put all scores on one scale, or write these as pass and fail"
            )
        if each.n >= _MANY_SCORES and (each.highest < pass_at or each.highest <= highest / 2):
            tally.warn(f"{scores}; check that --pass-at {pass_at:g} is on their scale")
        if each.lowest < 0 < pass_at:
            tally.warn(f"{scores}; a negative one is a fail, so empty the cell if it marks a failed call")
