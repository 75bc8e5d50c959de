"""Checks that one pass mark can mean the same for every model's scores and for the golds."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate
from math import inf

from panelaudit.errors import DataError
from panelaudit.importers.scratch import Scratch, batches_for_rules, step
from panelaudit.importers.settle.survey import Survey
from panelaudit.importers.tally import Tally
from panelaudit.rules.labels import Labels, Score, cell_score, score_in
from panelaudit.wording import shorten

_MANY_SCORES = 20  # With this many scores, the top of the scale should occur among them.


@dataclass
class _Range:
    lowest: float = inf
    highest: float = -inf
    n: int = 0

    def add(self, score: float, n: int) -> None:
        self.lowest, self.highest, self.n = min(self.lowest, score), max(self.highest, score), self.n + n


def settle_scale(database: Scratch, task_class: str, labels: Labels, survey: Survey, tally: Tally) -> None:
    """Sets the top of the labels' scale, and warns of scores that are not on that scale."""
    if (pass_at := labels.pass_at) is None:
        return
    given: dict[str, Counter[Score]] = defaultdict(Counter)
    examples: dict[Score, str] = {}
    said = database.rows(step("models_texts"), task_class=task_class)
    for batch in batches_for_rules(said):
        scores = labels.scores((row.text for row in batch), keep=True)
        for text, model, n in batch:
            if score := scores.get(text):
                given[model][score] += n
                if score not in examples:
                    examples[score] = f"{shorten(text, 60)} from {model}"
    labels.top = _top(given, examples, survey, pass_at, tally)
    ranges: dict[str, _Range] = defaultdict(_Range)
    unread: Counter[Score] = Counter()
    for model, counts in given.items():
        for score, n in counts.items():
            if score.value is not None and labels.is_on_scale(score):
                ranges[model].add(score.value, n)
            else:
                unread[score] += n
    if unread:
        tally.warn(
            f"answers with several scores, or one on another scale, are read as no answer, such as "
            f"{examples[unread.most_common(1)[0][0]]}",
            unread.total(),
        )
    gold_scores = {value for value in map(score_in, survey.golds) if value is not None}
    if gold_scores == {1} and pass_at > 1:
        tally.warn("a gold of 1 is read as a pass; if it is the lowest score, write fail in its place")
    for value in gold_scores if gold_scores - {0, 1} else ():
        ranges["the gold"].add(value, 1)
    _check_ranges(ranges, pass_at, tally)


def _top(
    given: dict[str, Counter[Score]], examples: dict[Score, str], survey: Survey, pass_at: float, tally: Tally
) -> float | None:
    """Finds the top of the scale: what the scores say they are out of, or else the highest score."""
    of_people = {
        score.out_of: f"{shorten(text)} from people"
        for text in (*survey.golds, *survey.ratings)
        if (score := cell_score(text)) and score.out_of is not None
    }
    stated = dict(of_people)
    bare: Counter[float] = Counter()
    for counts in given.values():
        n_out_of: Counter[float | None] = Counter()
        for score, n in counts.items():
            n_out_of[score.out_of] += n
        for score, n in counts.items():
            if score.out_of is None and score.value is not None:
                bare[score.value] += n
            # In a reply, a rare fraction may be anything, such as "2/3 of the claims".
            elif score.out_of is not None and (
                not score.is_in_reply or 2 * n_out_of[score.out_of] > n_out_of.total()
            ):
                stated.setdefault(score.out_of, examples[score])
    if len(stated) > 1:
        raise DataError(
            f"a pass mark needs one scale, but there are {' and '.join(list(stated.values())[:2])}"
        )
    highest = _highest(bare, pass_at)
    if not stated:
        return highest
    [(top, example)] = stated.items()
    if highest is not None and 2 * highest <= top and 2 * pass_at < top and not of_people:
        return highest
    if not top / 4 <= pass_at <= top or (highest is not None and highest > top):
        tally.warn(f"check that the pass mark {pass_at:g} and all scores are on the scale of {example}")
    return top


def _highest(scores: Counter[float], pass_at: float) -> float | None:
    """Returns the highest score, ignoring the few that are far above the rest."""
    if not scores:
        return None
    values, most = sorted(scores), 0.9 * scores.total()
    usual = next(
        value
        for value, n in zip(values, accumulate(map(scores.__getitem__, values)), strict=True)
        if n >= most
    )
    return max(pass_at, *(value for value in values if value <= 2 * max(usual, pass_at, 1)))


def _check_ranges(ranges: dict[str, _Range], pass_at: float, tally: Tally) -> None:
    highest = max((each.highest for each in ranges.values()), default=0)
    for name, each in ranges.items():
        scores = f"the scores of {name} run from {each.lowest:g} to {each.highest:g}"
        if each.lowest < 1 and 0 < each.highest <= 1 < pass_at:
            raise DataError(
                f"{scores}, so none would reach the pass mark {pass_at:g}; "
                "put all scores on one scale, or write these as pass and fail"
            )
        if each.n >= _MANY_SCORES and (each.highest < pass_at or each.highest <= highest / 2):
            tally.warn(f"{scores}; check that the pass mark {pass_at:g} is on their scale")
        if each.lowest < 0 < pass_at:
            tally.warn(f"{scores}; a negative one is a fail, so empty the cell if it marks a failed call")
